/* Adds the tree probe to a module whose kernels launch kernels, of which CUPTI sees none.
 *
 * The module gains a variable, WG_TREE_LOG, with a row for each grid. Every kernel gains a
 * parameter at one common offset: the number of its row. The host gives its own launches theirs.
 * A thread that launches takes the next free row, and adds its number to the child's arguments. */
#ifndef WG_DRIVER_TREE_PTX_H
#define WG_DRIVER_TREE_PTX_H

#include "gpu/toolchain/cubin.h"

#define WG_TREE_LOG "wg_tree_log"

/* Row 0 holds only `grid_id`, as the count of children. Row 1 takes all that have no room. The
 * host's launches come next, and then the children in the order of their launches. */
enum { WG_SPARE_ROW = 1, WG_FIRST_HOST_ROW, WG_FIRST_CHILD_ROW = 1 << 14, WG_TREE_ROWS = 1 << 16 };

/* Times are %globaltimer's. */
typedef struct {
    uint64_t grid_id, parent_id; /* %gridid */
    uint64_t issued_ns, stream;
    uint64_t inverted_start_ns, end_ns; /* of its first warp and its last; 0 if it never ran */
    uint32_t launcher;                  /* the low bits of that thread's number in its grid */
    uint32_t kernel;                    /* its place in the cubin */
    WgDim3 grid, block;
} WgTreeRow;

bool wg_ptx_launches_kernels(const char *ptx);

/* Why this module cannot have the probe; NULL if it can. */
const char *wg_tree_obstacle(const char *ptx, const WgCubin *untouched);

/* Of the row's number among any kernel's arguments. */
uint32_t wg_tree_argument_offset(const WgCubin *untouched);

/* `untouched` describes the same PTX as assembled. The caller frees `probed`. */
WgStatus wg_tree_ptx(const char *ptx, const WgCubin *untouched, WgBytes *probed, WgError *error);

#endif
