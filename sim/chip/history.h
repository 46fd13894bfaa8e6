/* Snapshots of some regions of memory, which are restored in place so that pointers stay valid.
 *
 * A snapshot shares every unchanged page with the one before it. Past the budget, snapshots are
 * thinned out, most where they are far from the cycle of interest. The first is always kept. */
#ifndef WG_CHIP_HISTORY_H
#define WG_CHIP_HISTORY_H

#include "sim/api/base.h"
#include "sim/api/status.h"

typedef struct {
    uint8_t *bytes;
    size_t size;
} WgPageRange;

typedef struct WgPage WgPage;

typedef struct {
    uint64_t cycle;
    WgPage **pages; /* one for each range; NULL for one of zeros */
} WgSnapshot;

/* Zeroed but for its budget, it is empty. */
typedef struct {
    size_t budget_bytes, used_bytes;
    size_t range_count, snapshot_count;
    WgPageRange *ranges;
    WgSnapshot *snapshots; /* by cycle */
} WgHistory;

/* Regions are added before the first snapshot. */
WgStatus wg_history_cover(WgHistory *history, void *bytes, size_t size, WgError *error);

WgStatus wg_history_save(WgHistory *history, uint64_t cycle, WgError *error);

/* The last snapshot at or before `cycle`. There must be one. */
const WgSnapshot *wg_history_before(const WgHistory *history, uint64_t cycle);

void wg_history_restore(const WgHistory *history, const WgSnapshot *snapshot);
void wg_history_free(WgHistory *history);

#endif
