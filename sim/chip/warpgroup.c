/* wgmma. A warp waits at each for the rest of its warpgroup, so one warp's wait for the result also
 * says that all four have read their operands, which kernels count on to release a buffer. */
#include "sim/chip/diagnosis.h"
#include "sim/chip/sm_matrix.h"
#include "sim/chip/warp_pool.h"
#include "sim/isa/matrix_decode.h"
#include "sim/isa/matrix_descriptor.h"
#include "sim/isa/matrix_product.h"
#include "sim/isa/matrix_tiles.h"

#include <string.h>

enum { A_TILES = 4, MOST_B_TILES = WG_WIDEST_MATRIX / WG_TILE_ROWS * WG_MOST_DEPTH_TILES };

/* A narrower product is over before another thread has unpacked A. */
enum { LEAST_SHARED_WIDTH = 64 };

typedef struct {
    WgSm *sm;
    WgResidentWarp *warps[WG_GROUP_WARPS];
    const WgInstruction *instruction;
    uint64_t now;
} Group;

/* Faults if the descriptor leads outside the block's shared memory. */
static void read_tile(const Group *group, const WgMatrixDescriptor *descriptor, uint32_t band,
                      uint32_t tile, WgRow out) {
    const WgResidentWarp *warp = group->warps[0];
    const WgGrid *grid = wg_grid_of(group->sm, warp);
    const uint8_t *shared = group->sm->blocks[warp->block].shared;
    uint32_t addresses[WG_TILE_ROWS];
    wg_tile_addresses(descriptor, band, tile, addresses);
    for (size_t row = 0; row < WG_TILE_ROWS; row++) {
        const uint32_t offset = addresses[row] - grid->shared_first;
        if (offset >= grid->shared_span) {
            wg_sm_fail(group->sm, warp, warp->issued_pc, group->now, WG_CAUSE_ILLEGAL_ADDRESS,
                       "out of bounds: a matrix descriptor leads to offset %d of %u shared bytes; "
                       "check its address, offsets and swizzle",
                       (int32_t)(addresses[row] - grid->shared_data_offset), grid->shared_bytes);
            return;
        }
        memcpy((uint8_t *)out + row * WG_TILE_ROW_BYTES, shared + offset, WG_TILE_ROW_BYTES);
    }
    if (descriptor->is_transposed) {
        wg_transpose_tile(out);
    }
}

static void join_in(void *product) {
    wg_multiply(product);
}

/* These come in bursts, for which other threads would otherwise wait at the epoch's end. */
static void work_out(const WgSm *sm, WgProduct product) {
    const WgInstruction *in = product.instruction;
    if (sm->crew == NULL || in->matrix.n < LEAST_SHARED_WIDTH || !wg_product_divides(in)) {
        wg_multiply(&product);
        return;
    }
    _Alignas(WG_HOST_LINE_BYTES) _Atomic uint32_t next_band = 0;
    product.next_band = &next_band;
    wg_crew_ask(sm->crew, sm->hand, (WgFavour){join_in, &product});
}

static void multiply(const Group *group) {
    const WgInstruction *in = group->instruction;
    const uint32_t depth = wg_matrix_depth_tiles(&in->matrix);
    uint32_t a[WG_GROUP_WARPS][A_TILES * WG_LANES], b[MOST_B_TILES * WG_LANES];
    WgProduct product = {.instruction = in, .b = b, .warp_count = WG_GROUP_WARPS};
    for (uint32_t member = 0; member < WG_GROUP_WARPS; member++) {
        const WgWarp *state = &group->warps[member]->state;
        product.shares[member] = wg_product_share(state, in);
        if (in->sources[WG_MATRIX_A].kind == WG_UNIFORM) {
            const WgMatrixDescriptor descriptor = wg_matrix_descriptor(state, in, WG_MATRIX_A);
            for (uint32_t i = 0; i < A_TILES; i++) {
                read_tile(group, &descriptor, 2 * member + i % 2, i / 2,
                          &a[member][(size_t)i * WG_LANES]);
            }
            product.shares[member].a = a[member];
        }
    }
    const WgMatrixDescriptor descriptor =
        wg_matrix_descriptor(&group->warps[0]->state, in, WG_MATRIX_B);
    for (uint32_t i = 0; i < in->matrix.n / WG_TILE_ROWS * depth; i++) {
        read_tile(group, &descriptor, i / depth, i % depth, &b[(size_t)i * WG_LANES]);
    }
    if (group->sm->fault.status == WG_OK) {
        work_out(group->sm, product);
    }
}

static WgGroupTurn book(const Group *group) {
    WgSm *sm = group->sm;
    const WgInstruction *in = group->instruction;
    const WgGroupTurn turn = wg_tensor_enqueue(&sm->tensor_queue, sm->machine, in, group->now);
    WgCounters *counters = wg_counters_of(group->warps[0]);
    counters->counts[WG_COUNTER_TENSOR_CYCLES] +=
        (uint64_t)WG_GROUP_WARPS * wg_tensor_cycles(sm->machine, &in->matrix);
    counters->counts[WG_COUNTER_SHARED_WAVEFRONTS] += turn.wavefronts;
    wg_lsu_yield(&sm->lsu, turn.passes, turn.start, turn.end);
    return turn;
}

/* A commit that has no wgmma to ride on is compiled to one without a result. */
static void run_group(const Group *group) {
    WgSm *sm = group->sm;
    const WgMatrixForm *form = &group->instruction->matrix;
    WgCounters *counters = wg_counters_of(group->warps[0]);
    WgGroupTurn turn = {0};
    if (group->instruction->destination.kind == WG_REGISTER) {
        multiply(group);
        counters->counts[WG_COUNTER_TENSOR_OPERATIONS] += UINT64_C(2) * form->m * form->n * form->k;
        turn = sm->is_timed ? book(group) : turn;
    }
    for (uint32_t member = 0; member < WG_GROUP_WARPS; member++) {
        WgResidentWarp *warp = group->warps[member];
        WgProductGroups *products = &warp->products;
        products->latest = WG_MAX(products->latest, turn.done_at);
        if ((form->flags & WG_MATRIX_ENDS_GROUP) != 0) {
            products->done_at[products->committed++ % WG_PRODUCT_GROUPS] = products->latest;
        }
        wg_scoreboard_hold(&warp->boards, WG_NO_SCOREBOARD, WG_STALL_GMMA, turn.done_at);
        wg_charge(&warp->boards, WG_STALL_GMMA, WG_MAX(group->now + 1, turn.room_at), counters);
        wg_warp_proceed(sm, warp);
    }
}

void wg_warp_join_group(WgSm *sm, WgResidentWarp *warp, const WgInstruction *in, uint64_t now) {
    const uint32_t first = warp->place.first_thread / WG_LANES / WG_GROUP_WARPS * WG_GROUP_WARPS;
    Group group = {.sm = sm, .instruction = in, .now = now};
    warp->awaiting = WG_AWAITS_WARPGROUP;
    if (first + WG_GROUP_WARPS > wg_grid_of(sm, warp)->occupancy.warps_per_block) {
        return;
    }
    for (uint32_t member = 0; member < WG_GROUP_WARPS; member++) {
        WgResidentWarp *other = &sm->warps[sm->blocks[warp->block].allotment.slots[first + member]];
        if (other->awaiting != WG_AWAITS_WARPGROUP || other->issued_pc != warp->issued_pc) {
            return;
        }
        group.warps[member] = other;
    }
    run_group(&group);
}

void wg_warp_await_products(WgResidentWarp *warp, const WgInstruction *in) {
    const WgProductGroups *products = &warp->products;
    const uint32_t pending = in->sources[0].value;
    if ((in->matrix.flags & WG_MATRIX_WAITS) != 0 && pending < WG_PRODUCT_GROUPS) {
        /* Nsight Compute counts this wait as a barrier's. */
        uint64_t *cycles = wg_counters_of(warp)->stall_cycles;
        const uint64_t before = cycles[WG_STALL_GMMA];
        wg_charge(&warp->boards, WG_STALL_GMMA,
                  products->done_at[(products->committed - 1 - pending) % WG_PRODUCT_GROUPS],
                  wg_counters_of(warp));
        cycles[WG_STALL_BARRIER] += cycles[WG_STALL_GMMA] - before;
        cycles[WG_STALL_GMMA] = before;
    }
}
