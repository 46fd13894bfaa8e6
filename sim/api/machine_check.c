/* Refuses a machine whose figures contradict each other. */
#include "sim/api/machine_entry.h"

/* The least that L1 keeps for itself beside the largest shared memory. */
enum { LEAST_CACHE_BYTES = 2048 };

static WgStatus check_topology(const WgTopology *topology, WgError *error) {
    WG_REQUIRE(
        topology->sm_count > 0 && topology->sm_count <= WG_MAX_SMS &&
            topology->gpc_count <= WG_MAX_GPCS,
        error,
        "[topology] must list 1 to %d SMs in at most %d GPCs; add a line such as gpc0 = 0-15",
        WG_MAX_SMS, WG_MAX_GPCS);
    for (uint32_t sm = 0; sm < topology->sm_count; sm++) {
        const uint32_t gpc = topology->gpc_of_sm[sm];
        WG_REQUIRE(gpc < topology->gpc_count || gpc == WG_GPC_UNKNOWN, error,
                   "[topology] leaves out SM %u; list every id from 0 to %u", sm,
                   topology->sm_count - 1);
    }
    for (uint32_t gpc = 0; gpc < topology->gpc_count; gpc++) {
        WG_REQUIRE(wg_gpc_size(topology, gpc) > 0, error,
                   "topology.gpc%u has no SMs; number the GPCs from 0 without gaps", gpc);
    }
    const uint32_t lone = wg_gpc_size(topology, WG_GPC_UNKNOWN);
    WG_REQUIRE(lone % 2 == 0, error,
               "topology.lone lists %u SMs; they come in pairs, so list an even number", lone);
    return WG_OK;
}

static WgStatus check_sm(const WgMachine *machine, WgError *error) {
    WG_REQUIRE(machine->sm_max_warps % WG_SUBCORES == 0, error,
               "sm.max_warps is %u, which %d sub-cores cannot share evenly; use a multiple of %d",
               machine->sm_max_warps, WG_SUBCORES, WG_SUBCORES);
    WG_REQUIRE(machine->registers_granule <= machine->registers_rows, error,
               "registers.granule is %u rows, so no warp fits registers.rows; use at most %u",
               machine->registers_granule, machine->registers_rows);
    WG_REQUIRE(machine->shared_reserved < machine->shared_size, error,
               "shared.reserved is %u B and leaves nothing of shared.size; use less than %u",
               machine->shared_reserved, machine->shared_size);
    WG_REQUIRE(machine->shared_granule <= machine->shared_size, error,
               "shared.granule is %u B, so no block fits shared.size; use at most %u",
               machine->shared_granule, machine->shared_size);
    WG_REQUIRE(machine->shared_size + LEAST_CACHE_BYTES <= machine->l1_size, error,
               "l1.size is %u B, but holds shared.size and %d B of cache; raise it to %u, or lower "
               "shared.size",
               machine->l1_size, LEAST_CACHE_BYTES, machine->shared_size + LEAST_CACHE_BYTES);
    WG_REQUIRE((machine->tlb_page & (machine->tlb_page - 1)) == 0, error,
               "tlb.page is %u MiB; use a power of two", machine->tlb_page);
    return WG_OK;
}

WgStatus wg_machine_check(const WgMachine *machine, WgError *error) {
    for (uint32_t id = 0; id < WG_FIGURE_COUNT; id++) {
        WG_TRY(wg_figure_check(machine, &wg_figures[id], error));
    }
    WG_TRY(check_topology(&machine->topology, error));
    WG_TRY(check_sm(machine, error));
    WG_REQUIRE(machine->l2_slices % machine->l2_partitions == 0, error,
               "l2.slices is %u, which l2.partitions cannot share evenly; use a multiple of %u",
               machine->l2_slices, machine->l2_partitions);
    WG_REQUIRE(machine->l2_partitions % machine->chip_dies == 0 &&
                   machine->dram_channels % machine->chip_dies == 0,
               error,
               "chip.dies is %u, so l2.partitions and dram.channels must be multiples of that",
               machine->chip_dies);
    const uint32_t gpcs = machine->topology.gpc_count;
    WG_REQUIRE(gpcs == 0 || machine->gigathread_first_gpc < gpcs, error,
               "gigathread.first_gpc is %u, but [topology] has no such GPC; use 0 to %u",
               machine->gigathread_first_gpc, gpcs - 1);
    return WG_OK;
}
