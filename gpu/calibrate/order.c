/* Benchmarks of the order and the pace in which a first wave's blocks go to the SMs. */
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

enum { MOST_STARTS = 32 * WG_MAX_SMS };

typedef struct {
    uint32_t sm, cycle;
} Start;

/* The mean time from one block's start to the next on its SM. */
static double mean_gap(const Start *starts, uint32_t count) {
    struct {
        uint32_t count, origin;
        int32_t earliest, latest;
    } sms[WG_MAX_SMS] = {0};
    for (const Start *start = starts; start < starts + count; start++) {
        const uint32_t sm = start->sm % WG_MAX_SMS;
        sms[sm].origin = sms[sm].count++ == 0 ? start->cycle : sms[sm].origin;
        sms[sm].earliest = WG_MIN(sms[sm].earliest, (int32_t)(start->cycle - sms[sm].origin));
        sms[sm].latest = WG_MAX(sms[sm].latest, (int32_t)(start->cycle - sms[sm].origin));
    }
    double spans = 0, gaps = 0;
    for (uint32_t sm = 0; sm < WG_MAX_SMS; sm++) {
        spans += sms[sm].latest - sms[sm].earliest;
        gaps += WG_MAX(sms[sm].count, 1) - 1;
    }
    return spans / gaps;
}

/* The first launch only brings the code into the SMs. */
static WgStatus time_starts(WgDevice *device, void *gap, WgError *error) {
    const WgDeviceInfo *info = &device->info;
    const uint32_t resident = WG_MIN(info->max_blocks_per_sm, info->max_warps_per_sm);
    const uint32_t count = WG_MIN(resident * info->sm_count, MOST_STARTS);
    Start starts[MOST_STARTS];
    WgAddress output = 0;
    WG_TRY(wg_allocate(device, sizeof starts, &output, error));
    WgLaunch launch = {.kernel = "note_start", .grid = {count, 1, 1}, .block = {WG_LANES, 1, 1}};
    wg_push_address(&launch, output);
    WG_TRY(wg_launch(device, &launch, error));
    WG_TRY(wg_launch(device, &launch, error));
    WG_TRY(wg_copy_to_host(device, starts, output, count * sizeof *starts, error));
    *(double *)gap = mean_gap(starts, count);
    return WG_OK;
}

/* The warps of a larger block hold up each other's first instructions, which hides their starts. */
WgStatus wg_benchmark_starts(WgBench *bench, WgError *error) {
    double gap = 0;
    WG_TRY(wg_bench_run(bench, WG_SIZE_KERNELS, time_starts, &gap, error));
    wg_bench_set(bench, WG_FIGURE_sm_block_start_interval,
                 gap - bench->machine.sm_warp_start_interval, "a first wave of one-warp blocks");
    return WG_OK;
}
