#include "viz/report/findings.h"

#include "viz/report/layout.h"

#include <math.h>
#include <string.h>

/* A unit's use from which it is the limit, and below which latency is. Ramps at a kernel's start
 * and end keep any unit from reaching 1. */
#define SATURATED 0.8
#define BUSY 0.6
/* The least share of the time, or of some work, whose waste is worth a sentence. */
#define WORTH_SAYING 0.2
#define MOSTLY_OVERHEAD 0.45

/* What a change might save, as a share of the duration, and the sentences that suggest it. */
typedef struct {
    double saving;
    WgText text;
} Advice;

static uint64_t counted(const WgAnalysis *analysis, WgCounter counter) {
    return analysis->kernel->counters.counts[counter];
}

static double peak_use(const WgAnalysis *analysis) {
    return analysis->use[wg_busiest_unit(analysis)];
}

/* Whether the chip as a whole holds the kernel back, so that more SMs would only queue. */
static bool is_chip_busy(const WgAnalysis *analysis) {
    return peak_use(analysis) >= BUSY && !wg_unit_info[wg_busiest_unit(analysis)].is_in_sm;
}

/* The commonest reason for which warps could not issue. */
static WgStall main_wait(const WgAnalysis *analysis) {
    WgStall ranked[WG_STALL_COUNT];
    wg_rank_stalls(&analysis->kernel->counters, ranked);
    const WgStall *stall = ranked;
    while (*stall == WG_STALL_SELECTED || *stall == WG_STALL_NOT_SELECTED) {
        stall++;
    }
    return *stall == WG_STALL_BARRIER && analysis->waits_for_wgmma ? WG_STALL_GMMA : *stall;
}

static double busiest_of(const WgAnalysis *analysis, WgUnit first, WgUnit last) {
    double use = 0;
    for (uint32_t unit = first; unit <= last; unit++) {
        use = fmax(use, analysis->use[unit]);
    }
    return use;
}

/* ---- What limits it ---- */

static WgText describe_wait(WgStall stall) {
    const char *help = wg_stall_info[stall].help;
    if (stall == WG_STALL_DRAIN) {
        return wg_format("waiting for their last accesses after exiting");
    }
    return wg_format("%s%s", strncmp(help, "waiting", strlen("waiting")) == 0 ? "" : "waiting as ",
                     help);
}

static WgText describe_limit(const WgAnalysis *analysis) {
    if (analysis->overhead >= MOSTLY_OVERHEAD) {
        return wg_format("The launch itself: its fixed overhead is %.0f%% of so short a kernel.",
                         100 * analysis->overhead);
    }
    if (analysis->drain >= WORTH_SAYING && !is_chip_busy(analysis)) {
        return wg_format("Writes: %.0f%% of the time passes after the last block has ended, while "
                         "L2 works off what they sent.",
                         100 * analysis->drain);
    }
    const double use = peak_use(analysis);
    const WgStall stall = main_wait(analysis);
    const WgText unit = wg_format("%s, at %.0f%% of the peak",
                                  wg_unit_info[wg_busiest_unit(analysis)].name, 100 * use);
    const WgText wait = wg_format("warps spend %.0f%% of their time %s",
                                  100 * wg_stall_share(&analysis->kernel->counters, stall),
                                  describe_wait(stall).text);
    if (analysis->busy_sms < 1 - WORTH_SAYING && !is_chip_busy(analysis)) {
        return wg_format("Idle SMs: on average only %.0f%% of them have work. On those, %s%s.",
                         100 * analysis->busy_sms, use >= BUSY ? "the limit is " : "",
                         use >= BUSY ? unit.text : wait.text);
    }
    if (use >= SATURATED) {
        return wg_format("Throughput: %s.", unit.text);
    }
    return use >= BUSY ? wg_format("Mostly throughput: %s. Also, %s.", unit.text, wait.text)
                       : wg_format("Latency: %s. Nothing is full; the nearest is %s.", wait.text,
                                   unit.text);
}

/* ---- What to try ---- */

/* Nothing inside so short a kernel is worth changing, so this goes before all else. */
static Advice on_overhead(const WgAnalysis *analysis) {
    return (Advice){analysis->overhead >= MOSTLY_OVERHEAD ? 1 : 0,
                    wg_format("Give each launch more work, or fuse it with another kernel: %s of "
                              "its %s is overhead.",
                              wg_format_time(analysis->machine.launch_overhead).text,
                              wg_format_time(analysis->kernel->duration_ns).text)};
}

static Advice on_atomics(const WgAnalysis *analysis) {
    const uint64_t atomics = counted(analysis, WG_COUNTER_ATOMIC_REQUESTS);
    /* More warps or fewer idle SMs would only lengthen the queue, so this goes before them. */
    const bool is_queue =
        analysis->drain >= WORTH_SAYING && atomics > counted(analysis, WG_COUNTER_STORE_REQUESTS);
    return (Advice){is_queue ? 1 - analysis->overhead : 0,
                    wg_format("Make fewer atomics than these %s, or spread them out: those on one "
                              "address take turns.",
                              wg_format_count(atomics).text)};
}

static Advice on_scatter(const WgAnalysis *analysis, const char *accesses, WgCounter bytes,
                         WgCounter sectors, WgCounter requests) {
    const uint64_t moved = counted(analysis, sectors) * WG_SECTOR_BYTES;
    const double used = wg_ratio(counted(analysis, bytes), moved);
    /* One sector is the least that a request can take, however few lanes are active. */
    const bool is_scattered =
        used > 0 && used <= 0.6 && counted(analysis, sectors) >= 2 * counted(analysis, requests);
    const double traffic =
        wg_ratio(counted(analysis, sectors), counted(analysis, WG_COUNTER_LOAD_SECTORS) +
                                                 counted(analysis, WG_COUNTER_STORE_SECTORS));
    return (Advice){
        is_scattered ? (1 - used) * traffic * busiest_of(analysis, WG_UNIT_BANKS, WG_UNIT_DRAM) : 0,
        wg_format("Have neighbouring lanes touch neighbouring addresses: %s take %.1f sectors a "
                  "request, and use %.0f%% of those bytes.",
                  accesses, wg_ratio(counted(analysis, sectors), counted(analysis, requests)),
                  100 * used)};
}

static Advice on_loads(const WgAnalysis *analysis) {
    return on_scatter(analysis, "loads", WG_COUNTER_LOAD_BYTES, WG_COUNTER_LOAD_SECTORS,
                      WG_COUNTER_LOAD_REQUESTS);
}

static Advice on_stores(const WgAnalysis *analysis) {
    return on_scatter(analysis, "stores", WG_COUNTER_STORE_BYTES, WG_COUNTER_STORE_SECTORS,
                      WG_COUNTER_STORE_REQUESTS);
}

static Advice on_conflicts(const WgAnalysis *analysis) {
    const uint64_t conflicts = counted(analysis, WG_COUNTER_SHARED_CONFLICTS);
    const uint64_t passes = counted(analysis, WG_COUNTER_SHARED_WAVEFRONTS);
    return (Advice){
        wg_ratio(conflicts, counted(analysis, WG_COUNTER_SM_ACTIVE_CYCLES)),
        wg_format("Pad, reorder or replicate the shared array so that lanes use different banks: "
                  "conflicts cause %.0f%% of its passes.",
                  100 * wg_ratio(conflicts, passes))};
}

static Advice on_local_memory(const WgAnalysis *analysis) {
    const uint64_t local = counted(analysis, WG_COUNTER_LOCAL_REQUESTS);
    const uint64_t all = local + counted(analysis, WG_COUNTER_LOAD_REQUESTS) +
                         counted(analysis, WG_COUNTER_STORE_REQUESTS) +
                         counted(analysis, WG_COUNTER_SHARED_REQUESTS) +
                         counted(analysis, WG_COUNTER_TEXTURE_REQUESTS);
    return (Advice){wg_ratio(local, all) * busiest_of(analysis, WG_UNIT_BANKS, WG_UNIT_DRAM),
                    wg_format("Keep a thread's data in registers, with constant indices and no "
                              "spills: %.0f%% of its requests go to local memory.",
                              100 * wg_ratio(local, all))};
}

static Advice on_textures(const WgAnalysis *analysis) {
    const uint32_t passes = analysis->machine.texture_interval;
    const double use = wg_ratio(counted(analysis, WG_COUNTER_TEXTURE_REQUESTS) * passes,
                                counted(analysis, WG_COUNTER_SM_ACTIVE_CYCLES));
    return (Advice){use >= BUSY ? use * (passes - 1) / passes : 0,
                    wg_format("Fetch fewer, wider texels, or use plain loads where nothing is "
                              "filtered: each fetch takes %u passes through L1.",
                              passes)};
}

static Advice on_idle_lanes(const WgAnalysis *analysis) {
    const double lanes = wg_ratio(counted(analysis, WG_COUNTER_THREAD_INSTRUCTIONS),
                                  counted(analysis, WG_COUNTER_WARP_INSTRUCTIONS));
    const uint32_t threads = analysis->needs.threads;
    const double launched = wg_ratio(threads, wg_divide_up(threads, WG_LANES));
    const bool is_block_size = launched / WG_LANES < lanes / launched;
    /* One lane issues a TMA copy. */
    return (Advice){counted(analysis, WG_COUNTER_BULK_LOAD_BYTES) > 0 ? 0 : 1 - lanes / WG_LANES,
                    wg_format("%s: only %.1f of %d lanes are active in the average instruction.",
                              is_block_size ? "Make the block's size a multiple of 32"
                                            : "Group the work so that a warp's lanes branch alike",
                              lanes, WG_LANES)};
}

static Advice on_idle_sms(const WgAnalysis *analysis) {
    const uint64_t blocks = wg_volume(analysis->kernel->grid);
    const uint32_t sms = analysis->machine.topology.sm_count;
    if (is_chip_busy(analysis)) {
        return (Advice){0};
    }
    const double idle = 1 - analysis->busy_sms;
    Advice advice = {.saving = idle};
    const uint64_t wave = (uint64_t)analysis->kernel->blocks_per_sm * sms;
    if (blocks < sms) {
        advice.text = wg_format("Launch more blocks, smaller ones if need be: %s cannot occupy "
                                "%u SMs.",
                                wg_format_plural(blocks, "block").text, sms);
    } else if (analysis->waves > 1 && blocks % wave != 0 && blocks % wave < sms) {
        advice.text =
            wg_format("Make the grid a multiple of %s blocks, or its blocks shorter: the "
                      "last wave has only %s, and SMs stand idle %.0f%% of the time.",
                      wg_format_count(wave).text, wg_format_count(blocks % wave).text, 100 * idle);
    } else {
        advice.text = wg_format("Share the work out in more, shorter blocks: SMs finish at "
                                "different times, and stand idle %.0f%% of the time.",
                                100 * idle);
    }
    return advice;
}

/* The most registers or shared bytes that leave room for more warps; 0 if no amount does. */
static uint32_t roomier(const WgAnalysis *analysis, WgLimit limit, uint32_t *warps) {
    const WgMachine *machine = &analysis->machine;
    WgBlockNeeds needs = analysis->needs;
    const uint32_t now = wg_resident_warps(machine, needs);
    uint32_t *amount = limit == WG_LIMIT_REGISTERS ? &needs.registers : &needs.shared_bytes;
    const uint32_t step = limit == WG_LIMIT_REGISTERS ? 1 : 1024;
    for (*amount -= *amount % step; *amount > 0; *amount -= step) {
        *warps = wg_resident_warps(machine, needs);
        if (*warps > now) {
            break;
        }
    }
    return *amount;
}

static WgText how_to_make_room(const WgAnalysis *analysis, uint32_t room) {
    uint32_t warps = 0;
    const uint32_t registers = roomier(analysis, WG_LIMIT_REGISTERS, &warps);
    if (registers > 0) {
        return wg_format(
            "Use fewer registers: %u leave room for %u warps on an SM, and %u would leave room "
            "for %u.",
            analysis->needs.registers, room, registers, warps);
    }
    const uint32_t bytes = roomier(analysis, WG_LIMIT_SHARED, &warps);
    if (bytes > 0) {
        return wg_format("Use less shared memory: %s a block leaves room for %u warps on an SM, "
                         "and %s would leave room for %u.",
                         wg_format_bytes(analysis->needs.shared_bytes).text, room,
                         wg_format_bytes(bytes).text, warps);
    }
    return wg_format("Try another block size: this one leaves room for %u of %u warps on an SM.",
                     room, analysis->machine.sm_max_warps);
}

/* More warps hide latency, until the busiest unit fills. They do not shorten a barrier or fence. */
static Advice on_few_warps(const WgAnalysis *analysis) {
    const WgStall wait = main_wait(analysis);
    if (wait == WG_STALL_BARRIER || wait == WG_STALL_MEMBAR) {
        return (Advice){0};
    }
    const WgKernelRecord *kernel = analysis->kernel;
    const uint32_t room = kernel->blocks_per_sm * kernel->warps_per_block;
    const double most = analysis->machine.sm_max_warps;
    const bool grid_is_small = analysis->waves < 1 - WORTH_SAYING;
    /* More room helps only if there are blocks waiting for it. */
    const double filled = grid_is_small ? analysis->waves : fmax(room / most, 1 / analysis->waves);
    const double headroom = 1 - peak_use(analysis) / SATURATED;
    Advice advice = {.saving = fmin(1 - filled, headroom) * (1 - analysis->overhead) *
                               analysis->busy_sms};
    advice.text = grid_is_small
                      ? wg_format("Spread the work over more threads, to hide the waits: a busy SM "
                                  "holds %.0f warps, and has room for %u.",
                                  analysis->busy_warps, room)
                      : how_to_make_room(analysis, room);
    return advice;
}

static const char *remedy_for_wait(WgStall stall) {
    switch (stall) {
    case WG_STALL_LONG_SCOREBOARD:
        return "Keep more loads in flight: have each thread issue several before it uses any.";
    case WG_STALL_SHORT_SCOREBOARD:
    case WG_STALL_MIO_THROTTLE:
        return "Use shared memory less often: keep values in registers, or use wider loads.";
    case WG_STALL_LG_THROTTLE:
    case WG_STALL_DRAIN:
        return "Make fewer global accesses: reuse data from shared memory, or use wider ones.";
    case WG_STALL_BARRIER:
        return "Pass fewer barriers, or use smaller blocks, so that others run while one waits.";
    case WG_STALL_MEMBAR:
        return "Pass fewer fences, or do more work between them; cluster.sync() includes one.";
    case WG_STALL_GMMA:
        return "Keep a second group of wgmmas in flight, or give each a wider tile.";
    case WG_STALL_SLEEPING:
        return "Arrive earlier and wait later, or give the pipeline another stage.";
    case WG_STALL_NO_INSTRUCTION:
        return "Make the code shorter: unroll less, or give each launch more work.";
    case WG_STALL_BRANCH_RESOLVING:
        return "Take fewer branches: unroll the loops.";
    case WG_STALL_IMC_MISS:
        return "Give each block more work, so that fetching its constants counts for less.";
    default:
        return "Give each thread independent instructions to issue while it waits for a result.";
    }
}

WgFindings wg_findings(const WgAnalysis *analysis) {
    static Advice (*const advisers[])(const WgAnalysis *) = {
        on_overhead,     on_atomics,  on_loads,      on_stores,   on_conflicts,
        on_local_memory, on_textures, on_idle_lanes, on_idle_sms, on_few_warps};
    if (analysis->has_children && analysis->drain >= WORTH_SAYING) {
        return (WgFindings){
            wg_format("Its children: %.0f%% of the time passes after its own last block has ended.",
                      100 * analysis->drain),
            wg_format(
                "Launch fewer, larger children, in fewer levels: a launch holds its warp for %s.",
                wg_format_time(analysis->machine.nested_call).text)};
    }
    Advice best = {WORTH_SAYING,
                   wg_format("%s", peak_use(analysis) >= BUSY
                                       ? wg_unit_info[wg_busiest_unit(analysis)].remedy
                                       : remedy_for_wait(main_wait(analysis)))};
    for (size_t i = 0; i < WG_COUNT(advisers); i++) {
        const Advice advice = advisers[i](analysis);
        if (advice.saving > best.saving) {
            best = advice;
        }
    }
    return (WgFindings){describe_limit(analysis), best.text};
}
