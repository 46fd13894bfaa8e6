/* The files that a build read, so that editing one of them is noticed. */
#ifndef WG_TOOLCHAIN_HEADERS_H
#define WG_TOOLCHAIN_HEADERS_H

#include "gpu/toolchain/bytes.h"

#include <time.h>

/* Turns make rules into a list of their prerequisites, each once and ending with a NUL, but for
 * those under the folder `left_out`. */
WgStatus wg_headers_list(const char *rules, const char *left_out, WgBytes *list, WgError *error);

/* Continues `hash` with a file's content. False if it cannot be read, or if it has changed since
 * `limit`, which may be NULL. */
bool wg_hash_file(uint64_t *hash, const char *path, const struct timespec *limit);

/* The same for each file of a list. */
bool wg_hash_headers(uint64_t *hash, const WgBytes *list, const struct timespec *limit);

#endif
