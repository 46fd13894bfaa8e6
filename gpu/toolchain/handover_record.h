/* The record that the drop-in runtime leaves in a request's folder.
 *
 * It lies there as it does in memory, so only the same build can read it. As a database it would
 * take longer to write and read back than a short kernel takes to run. */
#ifndef WG_TOOLCHAIN_HANDOVER_RECORD_H
#define WG_TOOLCHAIN_HANDOVER_RECORD_H

#include "sim/api/record.h"

WgStatus wg_handover_write_record(const char *folder, const WgRecord *record, WgError *error);

/* Leaves `record` empty if there is none. The caller frees it whatever the status. */
WgStatus wg_handover_read_record(const char *folder, WgRecord *record, WgError *error);

#endif
