/* A private folder under TMPDIR, for the files of one piece of work. */
#ifndef WG_TOOLCHAIN_SCRATCH_H
#define WG_TOOLCHAIN_SCRATCH_H

#include "gpu/toolchain/bytes.h"

/* `folder` becomes an absolute path. */
WgStatus wg_scratch_make(char folder[WG_PATH_SIZE], WgError *error);

/* Removes the folder with all that is in it. */
void wg_scratch_remove(const char *folder);

/* `name` has no folders. */
WgStatus wg_scratch_write(const char *folder, const char *name, const void *data, size_t size,
                          WgError *error);
WgStatus wg_scratch_read(const char *folder, const char *name, WgBytes *bytes, WgError *error);

#endif
