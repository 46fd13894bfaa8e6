#include "sim/check/instructions.h"

#include "sim/check/barriers.h"
#include "sim/check/order.h"
#include "sim/check/plain_accesses.h"
#include "sim/check/touch.h"
#include "sim/check/work.h"
#include "sim/isa/opcodes.h"

#include <stdlib.h>

static WgSpace space_of(const WgAccess *access, WgAddress address) {
    return access->space != WG_SPACE_GENERIC   ? access->space
           : address >> 32 == WG_SHARED_WINDOW ? WG_SPACE_SHARED
           : address >> 32 == WG_LOCAL_WINDOW  ? WG_SPACE_LOCAL
                                               : WG_SPACE_GLOBAL;
}

/* An atomic AND is how bits are cleared. A debug build, which reaches its stack through generic
 * addresses, copies a struct's unwritten members one by one. */
static bool needs_value(const WgExecution *run, WgSpace space) {
    const WgFunction function = run->instruction->modifiers.function;
    const bool overwrites = function == WG_FUNCTION_EXCHANGE || function == WG_FUNCTION_AND;
    return run->access.kind == WG_ATOMIC
               ? !overwrites
               : run->access.kind == WG_LOAD &&
                     (space != WG_SPACE_LOCAL || run->access.space == WG_SPACE_LOCAL);
}

static WgTouch touch_for(WgCheckedWarp *warp, const WgExecution *run, WgSpace space) {
    const WgInstruction *in = run->instruction;
    const WgAccessKind kind = run->access.kind;
    const bool is_shared = space == WG_SPACE_SHARED;
    const bool is_flag = is_shared && kind == WG_STORE && warp->has_just_fenced;
    WgTouch touch = {.warp = warp,
                     .stamp = wg_stamp(warp, 0, wg_pc_of(run)),
                     .needs_value = needs_value(run, space)};
    touch.stamp.writes = kind != WG_LOAD;
    touch.stamp.has_value = kind == WG_STORE && in->effect == WG_EFFECT_ACCESS;
    if (kind == WG_ATOMIC || is_flag || (in->system.flags & WG_SYSTEM_STRONG) != 0) {
        const bool is_wide = is_shared || (in->modifiers.flags & WG_FLAG_DEVICE_SCOPE) != 0;
        const WgScope fence = warp->block->cluster->fence;
        const bool arrives = (in->system.async & WG_ASYNC_ARRIVE) != 0;
        touch.stamp.manner = is_wide ? WG_STRONG : WG_STRONG_IN_BLOCK;
        touch.stamp.releases = (kind == WG_LOAD ? WG_SCOPE_NONE
                                : arrives       ? WG_SCOPE_CLUSTER
                                                : fence) &
                               3;
    }
    return touch;
}

static uint32_t pass_plain_lanes(WgCheckedWarp *warp, const WgExecution *run, uint32_t lanes) {
    static const WgStamp load = {.bytes = WG_WHOLE_WORD};
    static const WgStamp store = {.bytes = WG_WHOLE_WORD, .writes = true, .has_value = true};
    const WgAccess *access = &run->access;
    WgPlainAccess plain = {access->space, access->bytes, .addresses = access->addresses,
                           .values = access->data};
    if (access->kind == WG_LOAD && (run->instruction->system.flags & WG_SYSTEM_STRONG) == 0) {
        wg_stamp_like(&plain.stamp, &load, warp, wg_pc_of(run));
    } else if (access->kind == WG_LOAD) {
        plain.stamp = touch_for(warp, run, access->space).stamp;
        plain.stamp.bytes = WG_WHOLE_WORD;
    } else if (access->kind == WG_STORE && run->instruction->effect == WG_EFFECT_ACCESS &&
               !warp->has_just_fenced && (run->instruction->system.flags & WG_SYSTEM_STRONG) == 0) {
        wg_stamp_like(&plain.stamp, &store, warp, wg_pc_of(run));
    } else {
        return lanes;
    }
    return wg_pass_plain_lanes(warp, &plain, lanes);
}

static void touch_lanes(WgCheckedWarp *warp, const WgExecution *run, uint32_t rest) {
    const WgAccess *access = &run->access;
    WgSpace space = WG_SPACE_GENERIC;
    WgTouch touch = {0};
    WgScope released = WG_SCOPE_NONE;
    bool is_first = true;
    while (rest != 0) {
        const uint32_t lane = wg_first_lane(rest);
        const WgAddress address = access->addresses[lane];
        rest &= rest - 1;
        if (space != space_of(access, address)) {
            space = space_of(access, address);
            touch = touch_for(warp, run, space);
        }
        /* Of neighbours that read one address, the last stands for all. */
        if (access->kind == WG_LOAD && space != WG_SPACE_LOCAL && rest != 0 &&
            access->addresses[wg_first_lane(rest)] == address) {
            continue;
        }
        touch.stamp.thread = warp->serial * WG_LANES + lane;
        touch.values = &access->data[0][lane];
        if (space == WG_SPACE_GLOBAL) {
            wg_touch_global(&touch, address, access->bytes);
        } else if (space == WG_SPACE_SHARED) {
            wg_touch_shared(&touch, wg_owner_of(warp, (uint32_t)address),
                            wg_offset_of(warp, (uint32_t)address), access->bytes);
        } else {
            wg_touch_local(&touch, (uint32_t)address, access->bytes);
        }
        released = WG_MAX(released, touch.released);
        /* Often all that was missing was a table. */
        rest = is_first && rest != 0 ? pass_plain_lanes(warp, run, rest) : rest;
        is_first = false;
    }
    if (released != WG_SCOPE_NONE) {
        wg_release_flag(warp, released);
        warp->has_just_fenced = false;
    }
}

static void access_memory(WgCheckedWarp *warp, const WgExecution *run) {
    warp->latest_access = wg_pc_of(run);
    const uint32_t rest = pass_plain_lanes(warp, run, run->access.lanes);
    if (rest != 0) {
        touch_lanes(warp, run, rest);
    }
}

/* No barrier waits for lanes that have exited. */
static void leave(WgCheckedWarp *warp, const WgExecution *run) {
    WgObservedBlock *block = warp->block;
    wg_release_into(warp, &block->exited);
    if (run->warp->live != 0) {
        return;
    }
    block->running_warps--;
    wg_release_into(warp, &block->cluster->phases[(warp->cluster_arrivals + 1) % 2]);
}

/* The device runtime writes results wherever it is told to. */
static void call_out(WgCheckedWarp *warp, const WgExecution *run) {
    WgShadow *shared = &warp->block->shared;
    if (wg_linked_service(run->environment->code, wg_pc_of(run)) >= WG_SERVICE_COUNT) {
        warp->has_called_out = true;
        wg_shadow_mark(shared, 0, shared->words * WG_WORD_BYTES, WG_WRITTEN);
    }
}

/* After a fence of the system's scope, the host may learn of the kernel's work through memory. */
static void fence(WgCheckedWarp *warp, const WgInstruction *in) {
    const WgObservedLaunch *launch = warp->block->launch;
    const uint32_t flags = in->modifiers.flags;
    wg_fence(warp, (flags & WG_FLAG_DEVICE_SCOPE) != 0 ? WG_SCOPE_DEVICE : WG_SCOPE_CLUSTER);
    warp->has_just_fenced = true;
    if ((flags & WG_FLAG_SYSTEM_SCOPE) != 0) {
        wg_join_work(&launch->checker->host, &launch->work.after);
    }
}

/* Where lanes are known to run together, all that is left of __syncwarp() is a NOP. */
static bool gathers_lanes(const WgInstruction *in) {
    return in->opcode == WG_OP_NOP || in->opcode == WG_OP_WARPSYNC || in->opcode == WG_OP_VOTE ||
           in->opcode == WG_OP_VOTEU || in->effect == WG_EFFECT_SHUFFLE ||
           in->effect == WG_EFFECT_MATRIX;
}

static void apply(WgCheckedWarp *warp, const WgExecution *run) {
    const WgInstruction *in = run->instruction;
    switch (in->effect) {
    case WG_EFFECT_ACCESS:
        access_memory(warp, run);
        break;
    case WG_EFFECT_MATRIX_ACCESS:
        wg_sync_lanes(warp);
        access_memory(warp, run);
        wg_sync_lanes(warp);
        break;
    case WG_EFFECT_GROUP_MATRIX:
        wg_check_wgmma(warp, run);
        break;
    case WG_EFFECT_GROUP_WAIT:
        wg_await_products(warp, in);
        break;
    case WG_EFFECT_BARRIER:
        wg_check_arrival(warp, run);
        break;
    case WG_EFFECT_CLUSTER_ARRIVE:
        wg_release_into(warp, &warp->block->cluster->phases[++warp->cluster_arrivals % 2]);
        warp->has_just_fenced = false;
        break;
    case WG_EFFECT_CLUSTER_WAIT:
        warp->awaits_cluster = true;
        break;
    case WG_EFFECT_AWAIT_GRIDS:
        wg_await_prerequisites(warp->block->launch);
        break;
    case WG_EFFECT_FENCE:
        fence(warp, in);
        break;
    case WG_EFFECT_SERVICE:
        call_out(warp, run);
        break;
    case WG_EFFECT_COPY:
        wg_check_async_copy(warp, run);
        break;
    case WG_EFFECT_MBARRIER:
        wg_check_signal(warp, run);
        break;
    case WG_EFFECT_AWAIT_GROUPS:
        wg_await_groups(warp, 1U << in->sources[0].value, in->sources[1].value);
        break;
    default:
        if (in->opcode == WG_OP_WARPSYNC || wg_branches_on_mask(in)) {
            wg_check_mask(warp, run);
        }
        if (gathers_lanes(in)) {
            wg_sync_lanes(warp);
        } else if (in->opcode == WG_OP_EXIT) {
            leave(warp, run);
        } else if (in->opcode == WG_OP_UTMACMDFLUSH) {
            wg_commit_group(warp, WG_OF_BULK_READS, in->control.read_scoreboard);
        }
    }
}

static bool is_async(const WgInstruction *in) {
    return in->effect == WG_EFFECT_COPY || in->effect == WG_EFFECT_MBARRIER ||
           in->effect == WG_EFFECT_BULK_COPY || in->effect == WG_EFFECT_BULK_CONTROL ||
           in->effect == WG_EFFECT_GROUP_MATRIX;
}

static bool matters(const WgInstruction *in) {
    const bool only_computes = in->effect <= WG_EFFECT_UNIFORM_CONSTANT ||
                               (in->effect == WG_EFFECT_FLOW && in->opcode != WG_OP_EXIT);
    return !only_computes || gathers_lanes(in) || wg_branches_on_mask(in);
}

WgCheckedCode *wg_survey_code(const WgLinkedCode *code) {
    const size_t count = code->joined.line_count;
    WgCheckedCode *checked = calloc(1, sizeof *checked + count * sizeof checked->counters[0]);
    if (checked == NULL) {
        return NULL;
    }
    checked->code = code;
    checked->counter_count = 1;
    for (size_t pc = 0; pc < count; pc++) {
        checked->has_async_work |= is_async(&code->instructions[pc]);
        checked->counters[pc] = matters(&code->instructions[pc]) ? checked->counter_count++ : 0;
    }
    return checked;
}

/* A DEPBAR lets some groups of the scoreboard that it names go on. */
static uint32_t drained_boards(const WgInstruction *in) {
    const uint32_t counted = in->effect == WG_EFFECT_AWAIT_GROUPS ? 1U << in->sources[0].value : 0;
    return in->control.wait_mask & ~counted;
}

void wg_check_execute(WgObservedBlock *block, const WgExecution *run) {
    WgCheckedWarp *warp = &block->warps[run->place->first_thread / WG_LANES];
    const uint32_t counter = block->launch->checked->counters[wg_pc_of(run)];
    if (warp->awaits_cluster) {
        warp->awaits_cluster = false;
        wg_acquire(warp, block->cluster->phases[warp->cluster_arrivals % 2]);
    }
    if (warp->commits[WG_OF_COPIES].is_open || warp->commits[WG_OF_BULK_READS].is_open) {
        wg_await_groups(warp, drained_boards(run->instruction), 0);
    }
    if (counter == 0) {
        return;
    }
    warp->issues[counter]++;
    if (run->lanes != 0 && run->trap == WG_TRAP_NONE &&
        !block->launch->checker->verdict.is_given_up) {
        apply(warp, run);
    }
}
