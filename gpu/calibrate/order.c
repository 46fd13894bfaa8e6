/* The benchmark of the order in which a first wave's blocks go to the SMs. */
#include "gpu/calibrate/benchmarks.h"
#include "sim/api/statistics.h"

/* The lone pairs' places vary from launch to launch on a card. */
enum { LEVELS = 4, LAUNCHES = 9, STAY_NS = 20000 };

typedef struct {
    uint32_t count, sms[LAUNCHES][LEVELS * WG_MAX_SMS];
} Waves;

static WgStatus launch_waves(WgDevice *device, void *results, WgError *error) {
    Waves *waves = results;
    WgAddress sms = 0;
    waves->count = LEVELS * WG_MIN(device->info.sm_count, WG_MAX_SMS);
    WG_TRY(wg_allocate(device, sizeof waves->sms[0], &sms, error));
    for (uint32_t i = 0; i < LAUNCHES; i++) {
        const WgLaunch launch =
            wg_bench_launch("note_sm", waves->count,
                            device->info.max_warps_per_sm / LEVELS * WG_LANES, sms, STAY_NS);
        WG_TRY(wg_launch(device, &launch, error));
        WG_TRY(wg_copy_to_host(device, waves->sms[i], sms, sizeof waves->sms[i], error));
    }
    return WG_OK;
}

typedef struct {
    uint32_t first_gpc;
    uint32_t lone_turns[LEVELS]; /* how many GPCs had been served when the first block's SM was */
} Order;

/* A GPC's turn is a run of blocks on its SMs. Lone pairs come first, where there are any. */
static Order read_order(const WgTopology *topology, const uint32_t *sms, uint32_t count) {
    Order order = {.first_gpc = WG_GPC_UNKNOWN};
    uint32_t turns = 0, level = 0, serving = WG_GPC_UNKNOWN;
    for (uint32_t block = 0; block < count; block++) {
        const uint32_t gpc = topology->gpc_of_sm[sms[block] % WG_MAX_SMS];
        if (gpc != WG_GPC_UNKNOWN && gpc != serving) {
            order.first_gpc = turns++ == 0 ? gpc : order.first_gpc;
            serving = gpc;
        }
        if (gpc == WG_GPC_UNKNOWN && sms[block] == sms[0] && level < LEVELS) {
            order.lone_turns[level++] = turns;
        }
    }
    return order;
}

WgStatus wg_benchmark_dispatch(WgBench *bench, WgError *error) {
    Waves waves;
    double firsts[LAUNCHES], first_gaps[LAUNCHES], gaps[LAUNCHES];
    WG_TRY(wg_bench_run(bench, WG_SIZE_KERNELS, launch_waves, &waves, error));
    if (bench->record.topology.gpc_count == 0) {
        return WG_OK;
    }
    for (uint32_t i = 0; i < LAUNCHES; i++) {
        const Order order = read_order(&bench->record.topology, waves.sms[i], waves.count);
        firsts[i] = order.first_gpc;
        first_gaps[i] = order.lone_turns[1];
        gaps[i] = ((double)order.lone_turns[LEVELS - 1] - order.lone_turns[1]) / (LEVELS - 2);
    }
    const char *method = "the SMs of nine first waves";
    /* This one is whatever earlier launches left, and no figure of the card. */
    wg_bench_note(bench, "the GPC that is served first", wg_quantile(firsts, LAUNCHES, 0.5), "");
    const double first_gap = wg_quantile(first_gaps, LAUNCHES, 0.5);
    if (first_gap > 0) {
        wg_bench_set(bench, WG_FIGURE_gigathread_lone_first_gap, first_gap, method);
        wg_bench_set(bench, WG_FIGURE_gigathread_lone_gap, wg_quantile(gaps, LAUNCHES, 0.5),
                     method);
    }
    return WG_OK;
}
