#include "sim/api/partial.h"
#include "viz/report/compare.h"
#include "viz/report/groups.h"
#include "viz/report/layout.h"
#include "viz/report/print_timeline.h"
#include "viz/report/terminal.h"

#include <string.h>

typedef struct {
    const WgRecord *record;
    const char *label, *origin;
} Side;

static void print_side(FILE *stream, Side side, const WgRecord *titled) {
    const WgRecord *record = side.record;
    const WgText timing = wg_format_timing(record);
    wg_print_row(stream, side.label, "%s", wg_format_source(record).text);
    wg_print_row(stream, "", "%s%s%s", side.origin, timing.text[0] == '\0' ? "" : "; ",
                 timing.text);
    if (strcmp(record->workload, titled->workload) != 0 ||
        strcmp(record->parameters, titled->parameters) != 0) {
        wg_print_row(stream, "", "ran %s %s", record->workload, record->parameters);
    }
    if (record->failure[0] != '\0') {
        wg_print_row(stream, "", "%s%s",
                     wg_is_partial_run(record) ? "" : "FAILED: ", record->failure);
    }
}

/* A kernel's launches on both sides, matched by their order in the run. */
typedef struct {
    size_t launches, unlike_launches, placed_launches, timed_launches;
    WgLaunchPair earliest;
    size_t first_unlike;
    double durations_ns[2], spreads_ns[2];
    bool same_code;
    WgPlacementAgreement placement;
} Totals;

static void add_placement(Totals *totals, WgPlacementAgreement agreement) {
    WgPlacementAgreement *sum = &totals->placement;
    totals->placed_launches += agreement.blocks > 0;
    sum->blocks += agreement.blocks;
    sum->same_sm += agreement.same_sm;
    sum->same_gpc += agreement.same_gpc;
    sum->same_sm_unaligned += agreement.same_sm_unaligned;
    sum->has_gpcs = sum->has_gpcs || agreement.has_gpcs;
    sum->note = sum->note == NULL && agreement.blocks == 0 ? agreement.note : sum->note;
}

static Totals add_up(const WgRecord *first, const WgRecord *second, size_t start) {
    Totals totals = {.same_code = true};
    for (WgLaunchPair pair = {0}; wg_next_launch_pair(first, second, &pair);) {
        const WgKernelRecord *sides[] = {&first->kernels[pair.kernels[0]],
                                         &second->kernels[pair.kernels[1]]};
        if (!wg_same_kernel(&first->kernels[start], sides[0])) {
            continue;
        }
        const WgKernelComparison comparison = wg_compare_pair(first, second, &pair);
        if (totals.launches++ == 0) {
            totals.earliest = pair;
        }
        if (!comparison.same_launch && totals.unlike_launches++ == 0) {
            totals.first_unlike = pair.kernels[1];
        }
        for (size_t side = 0; side < WG_COUNT(sides); side++) {
            totals.durations_ns[side] += sides[side]->duration_ns;
            totals.spreads_ns[side] += sides[side]->spread_ns;
        }
        totals.timed_launches += comparison.is_timed;
        totals.same_code = totals.same_code && comparison.same_code;
        add_placement(&totals, comparison.placement);
    }
    return totals;
}

static void print_time(FILE *stream, Side side, double duration_ns, double spread_ns) {
    if (duration_ns <= 0) {
        wg_print_row(stream, side.label, "not timed");
    } else if (side.record->source == WG_SOURCE_GPU) {
        wg_print_row(stream, side.label, "%-10s (%s between the quartiles)",
                     wg_format_time(duration_ns).text, wg_format_time(spread_ns).text);
    } else {
        wg_print_row(stream, side.label, "%s", wg_format_time(duration_ns).text);
    }
}

/* Rounded down, so that 100% means all. */
static uint32_t percent_of_wave(uint32_t blocks, WgPlacementAgreement agreement) {
    return (uint32_t)(UINT64_C(100) * blocks / agreement.blocks);
}

static void print_placement(FILE *stream, WgPlacementAgreement agreement) {
    if (agreement.blocks == 0) {
        wg_print_row(stream, "placement", "not compared: %s", agreement.note);
        return;
    }
    const WgText gpc =
        wg_format(", %u%% in the same GPC", percent_of_wave(agreement.same_gpc, agreement));
    wg_print_row(stream, "placement", "%u%% of the first wave's %s on the same SM%s",
                 percent_of_wave(agreement.same_sm, agreement),
                 wg_format_plural(agreement.blocks, "block").text,
                 agreement.has_gpcs ? gpc.text : "");
    if (agreement.has_gpcs) {
        wg_print_row(
            stream, "",
            "aligned for the starting GPC and lone pairs, which a card varies; %u%% unaligned",
            percent_of_wave(agreement.same_sm_unaligned, agreement));
    }
}

static void print_launches(FILE *stream, const Totals *totals, const WgRecord *second) {
    if (totals->unlike_launches > 0) {
        wg_print_heading(stream, "against", &second->kernels[totals->first_unlike]);
    }
    if (totals->launches > 1) {
        const WgText unlike = wg_format("; %s differ between the sides",
                                        wg_format_count(totals->unlike_launches).text);
        wg_print_row(stream, "launches", "%s, added up below; %s with placement on both sides%s",
                     wg_format_count(totals->launches).text,
                     wg_format_count(totals->placed_launches).text,
                     totals->unlike_launches > 0 ? unlike.text : "");
    }
}

static void print_note(FILE *stream, Side side, size_t index) {
    const char *note = side.record->kernels[index].placement_note;
    if (note[0] != '\0') {
        wg_print_paragraph(stream, "", wg_format("%s: %s", side.label, note).text);
    }
}

static void print_kernel(FILE *stream, Side first, Side second, size_t index, bool is_error) {
    const Totals totals = add_up(first.record, second.record, index);
    const double *durations_ns = totals.durations_ns;
    if (totals.launches == 0) {
        return;
    }
    fputc('\n', stream);
    wg_print_heading(stream, "kernel", &first.record->kernels[index]);
    print_launches(stream, &totals, second.record);
    print_time(stream, first, durations_ns[0], totals.spreads_ns[0]);
    print_time(stream, second, durations_ns[1], totals.spreads_ns[1]);
    const char *label = is_error ? "error" : "difference";
    if (totals.timed_launches == totals.launches) {
        wg_print_row(stream, label, "%+.1f%%",
                     100 * (durations_ns[0] - durations_ns[1]) / durations_ns[1]);
    } else if (durations_ns[0] > 0 && durations_ns[1] > 0) {
        wg_print_row(stream, label, "not given: only a part was timed on both sides");
    }
    if (!totals.same_code) {
        wg_print_row(stream, "code", "the two sides ran different machine code (%s and %s)",
                     first.record->architecture, second.record->architecture);
    }
    print_placement(stream, totals.placement);
    print_note(stream, first, totals.earliest.kernels[0]);
    print_note(stream, second, totals.earliest.kernels[1]);
}

static const char *label_of(const WgRecord *record) {
    return record->source == WG_SOURCE_MODEL ? "model" : "measured";
}

void wg_print_comparison(FILE *stream, const WgRecord *first, const char *first_origin,
                         const WgRecord *second, const char *second_origin) {
    const bool alike = first->source == second->source;
    const Side ours = {first, alike ? "first" : label_of(first), first_origin};
    const Side theirs = {second, alike ? "second" : label_of(second), second_origin};
    wg_print_title(stream, first);
    print_side(stream, ours, first);
    print_side(stream, theirs, first);
    const char *difference = wg_compare_difference(first, second);
    if (difference != NULL) {
        wg_print_row(stream, "caution", "%s: one is not a measurement of the other", difference);
    }
    /* Only a model is in error, and only about a run of the same work on its own card. */
    const bool is_error = first->source == WG_SOURCE_MODEL && second->source == WG_SOURCE_GPU &&
                          difference == NULL && strcmp(first->device, second->device) == 0;
    wg_print_timelines(stream, (const WgRecord *const[]){first, second},
                       (const char *const[]){ours.label, theirs.label}, is_error);
    for (WgKernelGroup group = {0}; wg_next_group(first, first->kernel_count, &group);) {
        print_kernel(stream, ours, theirs, group.first, is_error);
    }
}
