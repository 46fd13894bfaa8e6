#include "sim/api/occupancy.h"

const char *wg_limit_name(WgLimit limit) {
#define NAME(id, name) name,
    static const char *const names[] = {WG_LIMITS(NAME)};
#undef NAME
    return names[limit];
}

static uint32_t how_many_fit(uint64_t available, uint64_t each) {
    return each == 0 ? UINT32_MAX : (uint32_t)(available / each);
}

static WgStatus explain_misfit(const WgMachine *machine, WgBlockNeeds needs,
                               const WgOccupancy *occupancy, WgError *error) {
    switch (occupancy->limited_by) {
    case WG_LIMIT_REGISTERS:
        if (needs.registers > WG_MAX_THREAD_REGISTERS) {
            return WG_FAIL(error, WG_BAD_INPUT, "a thread cannot have %u registers; use at most %d",
                           needs.registers, WG_MAX_THREAD_REGISTERS);
        }
        return WG_FAIL(error, WG_BAD_INPUT,
                       "%u threads of %u registers do not fit an SM's register files; use fewer "
                       "registers, or at most %u threads a block",
                       needs.threads, needs.registers,
                       machine->registers_rows / occupancy->rows_per_warp * WG_SUBCORES * WG_LANES);
    case WG_LIMIT_SHARED:
        return WG_FAIL(error, WG_BAD_INPUT,
                       "a block cannot have %u bytes of shared memory; use at most %u",
                       needs.shared_bytes, machine->shared_size - machine->shared_reserved);
    case WG_LIMIT_BARRIERS:
        return WG_FAIL(error, WG_BAD_INPUT, "a block cannot have %u barriers; use at most %u",
                       needs.barriers, WG_MIN(machine->sm_barriers, WG_BLOCK_BARRIERS));
    default:
        return WG_FAIL(error, WG_BAD_INPUT, "a block cannot have %u threads; use 1 to %u",
                       needs.threads,
                       WG_MIN(machine->sm_max_block_threads, machine->sm_max_warps * WG_LANES));
    }
}

WgStatus wg_occupancy(const WgMachine *machine, WgBlockNeeds needs, WgOccupancy *occupancy,
                      WgError *error) {
    const uint32_t warps = (uint32_t)wg_divide_up(needs.threads, WG_LANES);
    const uint64_t rows = wg_round_up(needs.registers, machine->registers_granule);
    const uint64_t shared = wg_round_up((uint64_t)needs.shared_bytes + machine->shared_reserved,
                                        machine->shared_granule);
    *occupancy = (WgOccupancy){.warps_per_block = warps,
                               .rows_per_warp = (uint32_t)WG_MIN(rows, UINT32_MAX),
                               .shared_bytes_per_block = (uint32_t)WG_MIN(shared, UINT32_MAX)};

    uint32_t *within = occupancy->blocks_within;
    if (warps > 0 && needs.threads <= machine->sm_max_block_threads) {
        within[WG_LIMIT_WARPS] = machine->sm_max_warps / warps;
    }
    within[WG_LIMIT_BLOCKS] = machine->sm_max_blocks;
    if (rows == 0) {
        within[WG_LIMIT_REGISTERS] = UINT32_MAX;
    } else if (needs.registers <= WG_MAX_THREAD_REGISTERS) {
        /* A warp's rows lie in one sub-core, so each sub-core wastes its own remainder. */
        within[WG_LIMIT_REGISTERS] =
            how_many_fit(machine->registers_rows / rows * WG_SUBCORES, warps);
    }
    within[WG_LIMIT_SHARED] = how_many_fit(machine->shared_size, shared);
    if (needs.barriers <= WG_BLOCK_BARRIERS) {
        within[WG_LIMIT_BARRIERS] = how_many_fit(machine->sm_barriers, needs.barriers);
    }

    for (uint32_t limit = 1; limit < WG_LIMIT_COUNT; limit++) {
        if (within[limit] < within[occupancy->limited_by]) {
            occupancy->limited_by = (WgLimit)limit;
        }
    }
    occupancy->blocks_per_sm = within[occupancy->limited_by];
    return occupancy->blocks_per_sm > 0 ? WG_OK : explain_misfit(machine, needs, occupancy, error);
}
