/* What goes on beside a warp: cp.async, TMA, st.async and wgmma. Each leaves its stamps when it
 * starts, and those come before only what has waited for it. */
#include "sim/check/instructions.h"
#include "sim/check/order.h"
#include "sim/check/plain_accesses.h"
#include "sim/check/touch.h"
#include "sim/isa/async.h"
#include "sim/isa/matrix_decode.h"
#include "sim/isa/matrix_descriptor.h"
#include "sim/isa/opcodes.h"

void wg_commit_group(WgCheckedWarp *warp, WgGrouped kind, uint32_t board) {
    WgCommits *commits = &warp->commits[kind];
    commits->committed_at[commits->count++ % WG_REMEMBERED_GROUPS] =
        wg_tick(warp->block->launch->checker);
    commits->board = board;
    commits->is_open = true;
}

/* Makes the waiter come after all but the last `left` of the first `count` groups of `owner`. */
static void complete(WgCheckedWarp *waiter, const WgCheckedWarp *owner, WgGrouped kind,
                     uint32_t count, uint32_t left) {
    /* The owner of a wgmma may be one group ahead. */
    left = WG_MIN(left, WG_REMEMBERED_GROUPS - 2);
    if (count > left) {
        WgTick *done = &waiter->clock[wg_group_entry(waiter->block->launch, kind, owner->number)];
        *done = WG_MAX(
            *done, owner->commits[kind].committed_at[(count - 1 - left) % WG_REMEMBERED_GROUPS]);
    }
}

void wg_await_groups(WgCheckedWarp *warp, uint32_t boards, uint32_t left) {
    for (WgGrouped kind = WG_OF_COPIES; kind <= WG_OF_BULK_READS; kind++) {
        WgCommits *commits = &warp->commits[kind];
        if ((boards >> commits->board & 1) != 0) {
            complete(warp, warp, kind, commits->count, left);
            commits->is_open &= left > 0;
        }
    }
}

static WgTouch write_by(WgCheckedWarp *warp, uint32_t lane, uint32_t pc, WgManner manner) {
    WgTouch touch = {.warp = warp, .stamp = wg_stamp(warp, lane, pc)};
    touch.stamp.writes = true;
    touch.stamp.manner = manner & 7;
    return touch;
}

static void read_for_copy(WgCheckedWarp *warp, const WgExecution *run) {
    const WgAccess *access = &run->access;
    const uint32_t *read_bytes = access->data[WG_COPY_READ_BYTES];
    WgPlainAccess plain = {WG_SPACE_GLOBAL, access->bytes, wg_stamp(warp, 0, wg_pc_of(run)),
                           access->addresses, NULL};
    plain.stamp.bytes = WG_WHOLE_WORD;
    bool is_whole = true;
    WG_FOR_BITS_IN(lane, run->lanes) {
        is_whole &= read_bytes[lane] == access->bytes;
    }
    WG_FOR_BITS_IN(lane, is_whole ? wg_pass_plain_lanes(warp, &plain, run->lanes) : run->lanes) {
        WgTouch read = {
            .warp = warp, .stamp = wg_stamp(warp, lane, wg_pc_of(run)), .needs_value = true};
        if (read_bytes[lane] != 0) {
            wg_touch_global(&read, access->addresses[lane], read_bytes[lane]);
        }
    }
}

static void start_copy(WgCheckedWarp *warp, const WgExecution *run) {
    const WgAccess *access = &run->access;
    uint64_t targets[WG_LANES];
    for (uint32_t lane = 0; lane < WG_LANES; lane++) {
        targets[lane] = access->data[WG_COPY_DESTINATION][lane];
    }
    WgPlainAccess plain = {WG_SPACE_SHARED, access->bytes,
                           write_by(warp, 0, wg_pc_of(run), WG_BY_COPY).stamp, targets, NULL};
    plain.stamp.bytes = WG_WHOLE_WORD;
    read_for_copy(warp, run);
    WG_FOR_BITS_IN(lane, wg_pass_plain_lanes(warp, &plain, run->lanes)) {
        WgTouch write = write_by(warp, lane, wg_pc_of(run), WG_BY_COPY);
        wg_touch_shared(&write, warp->block, wg_offset_of(warp, (uint32_t)targets[lane]),
                        access->bytes);
    }
}

/* Before sm_90, code waits for an mbarrier by loading it, as for a flag. */
static void arrive_after_copies(WgCheckedWarp *warp, const WgExecution *run) {
    const uint32_t lane = wg_first_lane(run->lanes);
    const uint32_t mbarrier = wg_offset_of(warp, (uint32_t)run->access.addresses[lane]);
    const WgObservedLaunch *launch = warp->block->launch;
    if (run->instruction->system.async == 0) {
        WgTouch flag = write_by(warp, lane, wg_pc_of(run), WG_STRONG);
        flag.stamp.releases = WG_SCOPE_CLUSTER;
        wg_touch_shared(&flag, warp->block, mbarrier, sizeof(uint64_t));
        warp->block->cluster->flagged[wg_group_entry(launch, WG_OF_COPIES, warp->number)] =
            wg_tick(launch->checker);
    }
    WgTick *arrived = wg_arrive_at_mbarrier(warp, warp->block, mbarrier);
    if (arrived != NULL) {
        arrived[wg_group_entry(launch, WG_OF_COPIES, warp->number)] = wg_tick(launch->checker);
    }
}

void wg_check_async_copy(WgCheckedWarp *warp, const WgExecution *run) {
    const WgInstruction *in = run->instruction;
    if (in->opcode == WG_OP_LDGSTS) {
        start_copy(warp, run);
    } else if (in->opcode == WG_OP_ARRIVES) {
        arrive_after_copies(warp, run);
    } else {
        wg_commit_group(warp, WG_OF_COPIES, in->control.write_scoreboard);
    }
}

/* A reduction may overlap others, so it is stamped as an atomic that its mbarrier releases. */
static void write_signalled(WgCheckedWarp *warp, WgStamp stamp, WgObservedBlock *owner,
                            const WgBulkFacts *copy) {
    WgTouch touch = write_by(warp, stamp.thread % WG_LANES, stamp.pc,
                             copy->reduces ? WG_STRONG : WG_BY_SIGNALLED_WRITE);
    touch.mbarrier_entry = wg_mbarrier_entry(owner, copy->mbarrier);
    if (copy->extent == copy->bytes) {
        wg_touch_shared(&touch, owner, copy->target, copy->bytes);
    } else if (!wg_shadow_mark(&owner->shared, copy->target, copy->target + copy->extent,
                               WG_WRITTEN)) {
        owner->launch->checker->verdict.is_given_up = true;
    }
    wg_arrive_at_mbarrier(warp, owner, copy->mbarrier);
}

void wg_check_signal(WgCheckedWarp *warp, const WgExecution *run) {
    const WgInstruction *in = run->instruction;
    const WgAccess *access = &run->access;
    const bool is_plain = in->opcode == WG_OP_SYNCS;
    WgAddress previous = UINT64_MAX;
    if (is_plain && (in->source_count == 0 || (in->system.async & WG_ASYNC_CHECK) != 0)) {
        return;
    }
    WG_FOR_BITS_IN(lane, run->lanes) {
        const WgAddress address = access->addresses[lane];
        const uint32_t offset = wg_offset_of(warp, (uint32_t)address);
        WgObservedBlock *owner = wg_owner_of(warp, (uint32_t)address);
        if (owner == NULL || address == previous) {
            continue;
        }
        previous = address;
        if (!is_plain) {
            const WgBulkFacts store = {.target = offset,
                                       .mbarrier =
                                           wg_offset_of(warp, wg_lane_mbarrier(access, lane)),
                                       .bytes = access->bytes,
                                       .extent = access->bytes,
                                       .reduces = access->kind == WG_ATOMIC};
            write_signalled(warp, wg_stamp(warp, lane, wg_pc_of(run)), owner, &store);
        } else if ((in->system.async & WG_ASYNC_ARRIVE) != 0) {
            wg_arrive_at_mbarrier(warp, owner, offset);
        } else {
            WgTouch made = write_by(warp, lane, wg_pc_of(run), WG_STRONG);
            wg_touch_shared(&made, owner, offset, sizeof(uint64_t));
        }
    }
}

void wg_check_bulk_copy(WgObservedBlock *block, uint32_t number, const WgBulkFacts *copy) {
    WgCheckedWarp *warp = &block->warps[number];
    if (copy->route == WG_BULK_PREFETCH || copy->bytes == 0 ||
        block->launch->checker->verdict.is_given_up) {
        return;
    }
    /* The warp issues it as one, whichever lane asked. */
    wg_sync_lanes(warp);
    WgTouch read = {.warp = warp, .stamp = wg_stamp(warp, 0, copy->pc)};
    read.stamp.manner = copy->route == WG_BULK_STORE ? WG_BY_BULK_READ : WG_PLAIN;
    if (copy->route != WG_BULK_LOAD && copy->extent == copy->bytes) {
        wg_touch_shared(&read, block, copy->source, copy->bytes);
    }
    WG_FOR_BITS_IN(rank, copy->route != WG_BULK_STORE ? copy->receivers : 0) {
        write_signalled(warp, read.stamp, &block->cluster->blocks[rank], copy);
    }
}

/* Its accesses to global memory count as made when it starts. */
void wg_check_copy_run(WgObservedBlock *block, uint32_t number, const WgBulkFacts *copy,
                       WgAddress address, uint32_t bytes) {
    WgCheckedWarp *warp = &block->warps[number];
    WgTouch touch =
        copy->route == WG_BULK_STORE
            ? write_by(warp, 0, copy->pc, copy->reduces ? WG_STRONG : WG_PLAIN)
            : (WgTouch){.warp = warp, .stamp = wg_stamp(warp, 0, copy->pc), .needs_value = true};
    for (uint32_t part; bytes > 0 && !block->launch->checker->verdict.is_given_up;
         address += part, bytes -= part) {
        part = WG_MIN(bytes, WG_PAGE_BYTES - (uint32_t)(address % WG_PAGE_BYTES));
        wg_touch_global(&touch, address, part);
    }
}

/* Reads every `step`th tile from `first` to before `end`. A row's first word stands for all of it.
 */
static void read_tiles(WgTouch *touch, const WgExecution *run, uint32_t source, uint32_t depth,
                       uint32_t first, uint32_t end, uint32_t step) {
    const WgMatrixDescriptor descriptor = wg_matrix_descriptor(run->warp, run->instruction, source);
    for (uint32_t i = first; i < end; i += step) {
        uint32_t addresses[WG_TILE_ROWS];
        wg_tile_addresses(&descriptor, i / depth, i % depth, addresses);
        for (uint32_t row = 0; row < WG_TILE_ROWS; row++) {
            wg_touch_shared(touch, touch->warp->block, wg_offset_of(touch->warp, addresses[row]),
                            WG_WORD_BYTES);
        }
    }
}

/* Each of the four warps reads its own rows of A, and answers for a quarter of B. */
void wg_check_wgmma(WgCheckedWarp *warp, const WgExecution *run) {
    enum { A_DEPTH = 2, A_TILES = 4 };
    const WgInstruction *in = run->instruction;
    const uint32_t member = run->place->first_thread / WG_LANES % WG_GROUP_WARPS;
    wg_sync_lanes(warp);
    WgTouch touch = {.warp = warp, .stamp = wg_stamp(warp, 0, wg_pc_of(run))};
    touch.stamp.manner = WG_BY_PRODUCT;
    if (in->destination.kind == WG_REGISTER) {
        const uint32_t depth = wg_matrix_depth_tiles(&in->matrix);
        read_tiles(&touch, run, WG_MATRIX_B, depth, member, in->matrix.n / WG_TILE_ROWS * depth,
                   WG_GROUP_WARPS);
        if (in->sources[WG_MATRIX_A].kind == WG_UNIFORM) {
            read_tiles(&touch, run, WG_MATRIX_A, A_DEPTH, member * A_TILES, (member + 1) * A_TILES,
                       1);
        }
    }
    if ((in->matrix.flags & WG_MATRIX_ENDS_GROUP) != 0) {
        wg_commit_group(warp, WG_OF_PRODUCTS, WG_NO_SCOREBOARD);
    }
}

/* The four warps meet at each wgmma, so one's wait says that all have read their operands. */
void wg_await_products(WgCheckedWarp *warp, const WgInstruction *in) {
    const WgObservedBlock *block = warp->block;
    const uint32_t first = (uint32_t)(warp - block->warps) / WG_GROUP_WARPS * WG_GROUP_WARPS;
    const uint32_t end = WG_MIN(first + WG_GROUP_WARPS, block->launch->block_warps);
    for (uint32_t i = first; i < end && (in->matrix.flags & WG_MATRIX_WAITS) != 0; i++) {
        complete(warp, &block->warps[i], WG_OF_PRODUCTS, warp->commits[WG_OF_PRODUCTS].count,
                 in->sources[0].value);
    }
}
