#include "gpu/driver/tree.h"

#include "gpu/driver/launch.h"

#include <stdlib.h>

/* CUDA's handles for a kernel's streams. Those below the first mean the block's. */
enum { THREADS_STREAM = 2, TAIL_STREAM, FIRE_AND_FORGET };

typedef struct {
    uint64_t grid_id;
    uint32_t row;
} Name;

/* A child's place in one of its parent's streams. */
typedef struct {
    uint64_t key[3];   /* the parent, the stream, and the block or thread whose own it is */
    uint64_t start_ns; /* which shows who won, where threads raced for their places */
    uint32_t operation;
} Turn;

typedef struct {
    uint64_t origin_ns; /* of its tree */
    uint32_t operation; /* counted from 1 */
} Grid;

typedef struct {
    Name names[WG_TREE_ROWS];
    Turn turns[WG_TREE_ROWS];
    Grid grids[WG_TREE_ROWS];
    size_t name_count, turn_count;
} Index;

static int by_id(const void *left, const void *right) {
    const uint64_t a = ((const Name *)left)->grid_id, b = ((const Name *)right)->grid_id;
    return (a > b) - (a < b);
}

static int by_stream(const Turn *a, const Turn *b) {
    for (size_t i = 0; i < WG_COUNT(a->key); i++) {
        if (a->key[i] != b->key[i]) {
            return a->key[i] < b->key[i] ? -1 : 1;
        }
    }
    return 0;
}

static int by_turn(const void *left, const void *right) {
    const Turn *a = left, *b = right;
    const int order = by_stream(a, b);
    return order != 0 ? order : (a->start_ns > b->start_ns) - (a->start_ns < b->start_ns);
}

static WgStatus add_operation(WgRecord *record, WgOperation operation, WgError *error) {
    WgOperation *added = wg_record_add_operation(record);
    if (added == NULL) {
        return WG_OUT_OF_MEMORY(error);
    }
    *added = operation;
    return WG_OK;
}

static WgStatus add_child(WgRecord *record, WgOperation operation, const WgKernelRecord *kernel,
                          WgError *error) {
    WgKernelRecord *added = wg_record_add_kernel(record);
    if (added == NULL) {
        return WG_OUT_OF_MEMORY(error);
    }
    *added = *kernel;
    operation.kernel = (uint32_t)record->kernel_count - 1;
    return add_operation(record, operation, error);
}

static WgStatus read_child(WgRecord *trees, const WgTreeRow *row, Grid parent,
                           const WgCubinKernel *about, WgError *error) {
    const WgOperation operation = {.kind = WG_OPERATION_KERNEL,
                                   .node = row->launcher,
                                   .parent = parent.operation - 1,
                                   .issued_ns = (double)(row->issued_ns - parent.origin_ns),
                                   .start_ns = (double)(~row->inverted_start_ns - parent.origin_ns),
                                   .end_ns = (double)(row->end_ns - parent.origin_ns)};
    WgKernelRecord kernel = {
        .placement_note =
            "a kernel launched it, so the probe followed its grid and not its blocks"};
    wg_launch_fill_entry(
        about, &(WgLaunch){.kernel = about->name, .grid = row->grid, .block = row->block}, &kernel);
    kernel.duration_ns = kernel.fastest_ns = kernel.slowest_ns = kernel.probed_duration_ns =
        operation.end_ns - operation.start_ns;
    return add_child(trees, operation, &kernel, error);
}

static Turn turn_of(const WgTreeRow *row, const WgTreeRow *parent, uint32_t parents_operation,
                    uint32_t operation) {
    const uint64_t owner = row->stream < THREADS_STREAM
                               ? row->launcher / WG_MAX(wg_volume(parent->block), 1)
                           : row->stream == THREADS_STREAM ? row->launcher
                                                           : 0;
    return (Turn){
        {parents_operation, WG_MAX(row->stream, 1), owner}, ~row->inverted_start_ns, operation};
}

static WgStatus add_order(WgRecord *trees, Index *index, WgError *error) {
    qsort(index->turns, index->turn_count, sizeof(Turn), by_turn);
    for (const Turn *turn = index->turns; turn < index->turns + index->turn_count; turn++) {
        const bool is_first = turn == index->turns || by_stream(turn - 1, turn) != 0;
        const bool is_tail = turn->key[1] == TAIL_STREAM;
        if (turn->key[1] != FIRE_AND_FORGET && (is_tail || !is_first)) {
            const uint32_t before = is_first ? (uint32_t)turn->key[0] : turn[-1].operation;
            WG_TRY(wg_record_note_dependency(
                trees,
                (WgDependency){before, turn->operation,
                               is_tail ? WG_DEPENDS_TAIL : WG_DEPENDS_STREAM},
                error));
        }
    }
    return WG_OK;
}

/* A parent's row comes before its children's. */
static WgStatus read_rows(WgRecord *trees, const WgTreeRow *rows, const WgCubin *cubin,
                          Index *index, WgError *error) {
    for (uint32_t number = WG_FIRST_HOST_ROW; number < WG_TREE_ROWS; number++) {
        const WgTreeRow *row = &rows[number];
        if (row->end_ns == 0 || row->kernel >= cubin->kernel_count) {
            continue;
        }
        const uint32_t operation = (uint32_t)trees->operation_count;
        if (number < WG_FIRST_CHILD_ROW) {
            WG_TRY(add_operation(
                trees, (WgOperation){.kernel = number - WG_FIRST_HOST_ROW, .parent = WG_NONE},
                error));
            index->grids[number] = (Grid){~row->inverted_start_ns, operation + 1};
            continue;
        }
        const Name *name = bsearch(&(Name){row->parent_id, 0}, index->names, index->name_count,
                                   sizeof(Name), by_id);
        const Grid parent = name != NULL ? index->grids[name->row] : (Grid){0};
        if (parent.operation != 0) {
            WG_TRY(read_child(trees, row, parent, &cubin->kernels[row->kernel], error));
            index->grids[number] = (Grid){parent.origin_ns, operation + 1};
            index->turns[index->turn_count++] =
                turn_of(row, &rows[name->row], parent.operation - 1, operation);
        }
    }
    return add_order(trees, index, error);
}

WgStatus wg_trees_add_log(WgRecord *trees, const WgTreeRow *rows, const WgCubin *untouched,
                          WgError *error) {
    Index *index = calloc(1, sizeof *index);
    if (index == NULL) {
        return WG_OUT_OF_MEMORY(error);
    }
    for (uint32_t row = WG_FIRST_HOST_ROW; row < WG_TREE_ROWS; row++) {
        if (rows[row].end_ns != 0) {
            index->names[index->name_count++] = (Name){rows[row].grid_id, row};
        }
    }
    qsort(index->names, index->name_count, sizeof(Name), by_id);
    const WgStatus status = read_rows(trees, rows, untouched, index, error);
    free(index);
    for (size_t i = trees->operation_count; i-- > 0;) {
        const WgOperation *child = &trees->operations[i];
        if (child->parent != WG_NONE) {
            double *end_ns = &trees->operations[child->parent].end_ns;
            *end_ns = WG_MAX(*end_ns, child->end_ns);
        }
    }
    return status;
}

/* Where an operation of `trees` has gone, and by how much later. */
typedef struct {
    uint32_t operation; /* counted from 1 */
    double shift_ns;
} Graft;

static Graft find_launch(const WgRecord *record, const WgOperation *launch, size_t *next) {
    for (size_t tried = 0; tried < record->operation_count; tried++) {
        *next = (*next + 1) % record->operation_count;
        const WgOperation *operation = &record->operations[*next];
        if (operation->kernel == launch->kernel) {
            return (Graft){(uint32_t)*next + 1, operation->start_ns - launch->start_ns};
        }
    }
    return (Graft){0};
}

static WgStatus graft_child(WgRecord *record, const WgRecord *trees, WgOperation child,
                            Graft parent, WgError *error) {
    const WgOperation *above = &record->operations[parent.operation - 1];
    WgKernelRecord kernel = trees->kernels[child.kernel];
    kernel.cycles = (uint64_t)(kernel.duration_ns * record->clock_mhz / 1000);
    child.parent = parent.operation - 1;
    child.stream = above->stream;
    child.urgency = above->urgency;
    child.issued_ns += parent.shift_ns;
    child.start_ns += parent.shift_ns;
    child.end_ns += parent.shift_ns;
    return add_child(record, child, &kernel, error);
}

static WgStatus graft(WgRecord *record, const WgRecord *trees, size_t repeated, Graft *grafts,
                      WgError *error) {
    size_t next = 0;
    for (size_t i = 0; i < trees->operation_count; i++) {
        const WgOperation *it = &trees->operations[i];
        if (it->parent == WG_NONE) {
            grafts[i] = it->kernel < repeated ? find_launch(record, it, &next) : (Graft){0};
        } else if (grafts[it->parent].operation != 0 &&
                   record->operation_count < WG_MAX_RECORDED_OPERATIONS) {
            WG_TRY(graft_child(record, trees, *it, grafts[it->parent], error));
            grafts[i] = (Graft){(uint32_t)record->operation_count, grafts[it->parent].shift_ns};
        }
    }
    for (size_t i = 0; i < trees->dependency_count; i++) {
        const WgDependency *it = &trees->dependencies[i];
        const uint32_t before = grafts[it->before].operation, after = grafts[it->after].operation;
        if (trees->operations[it->after].parent != WG_NONE && before != 0 && after != 0) {
            WG_TRY(wg_record_note_dependency(
                record, (WgDependency){before - 1, after - 1, it->kind}, error));
        }
    }
    return WG_OK;
}

WgStatus wg_record_adopt_trees(WgRecord *record, const WgRecord *trees, size_t repeated,
                               WgError *error) {
    Graft *grafts = calloc(trees->operation_count + 1, sizeof *grafts);
    if (grafts == NULL) {
        return WG_OUT_OF_MEMORY(error);
    }
    const WgStatus status = graft(record, trees, repeated, grafts, error);
    free(grafts);
    return status;
}
