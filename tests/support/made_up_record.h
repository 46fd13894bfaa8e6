/* Records with made-up figures, for tests of what stores, compares or prints a record. */
#ifndef WG_TESTS_MADE_UP_RECORD_H
#define WG_TESTS_MADE_UP_RECORD_H

#include "sim/api/record.h"

/* On a device with the H100's GPC map, and with no kernel yet. */
WgRecord made_up_record(WgSource source);

/* Its blocks go round-robin by SM id, in waves of eight to an SM, and take 10 us in all. */
WgKernelRecord *made_up_kernel(WgRecord *record, const char *name, uint32_t blocks,
                               uint32_t threads);

#endif
