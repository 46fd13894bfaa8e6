/* Turns the tree probe's log into a record's nested operations.
 *
 * A child's operation lasts from its first warp's start to the last warp's end in all that it
 * launched; the device runtime's bookkeeping after that cannot be seen. Nor can a kernel's copies,
 * fills and events. */
#ifndef WG_DRIVER_TREE_H
#define WG_DRIVER_TREE_H

#include "gpu/driver/tree_ptx.h"
#include "sim/api/record.h"

/* Adds a log of WG_TREE_ROWS rows to `trees`, which holds nothing else. A launch of the host's
 * becomes an operation that starts at 0, and names its kernel in the program's record. */
WgStatus wg_trees_add_log(WgRecord *trees, const WgTreeRow *rows, const WgCubin *untouched,
                          WgError *error);

/* Gives `record` the children that `trees` has under the first `repeated` of the host's kernels,
 * each as long after that kernel's start as it is there. A record without a timeline gets none. */
WgStatus wg_record_adopt_trees(WgRecord *record, const WgRecord *trees, size_t repeated,
                               WgError *error);

#endif
