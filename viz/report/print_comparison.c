#include "viz/report/compare.h"
#include "viz/report/layout.h"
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
        wg_print_row(stream, "", "FAILED: %s", record->failure);
    }
}

static void print_time(FILE *stream, Side side, size_t index) {
    const WgKernelRecord *kernel = &side.record->kernels[index];
    if (kernel->duration_ns <= 0) {
        wg_print_row(stream, side.label, "not timed");
    } else if (side.record->source == WG_SOURCE_GPU) {
        wg_print_row(stream, side.label, "%-10s (%s between the quartiles)",
                     wg_format_time(kernel->duration_ns).text,
                     wg_format_time(kernel->spread_ns).text);
    } else {
        wg_print_row(stream, side.label, "%s", wg_format_time(kernel->duration_ns).text);
    }
}

/* Rounded down, so that 100% means all. */
static uint32_t percent_of_wave(uint32_t blocks, WgPlacementAgreement agreement) {
    return 100 * blocks / agreement.blocks;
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

static void print_kernel(FILE *stream, Side first, Side second, size_t index) {
    const WgKernelComparison comparison = wg_compare_kernel(first.record, second.record, index);
    const WgKernelRecord *ours = &first.record->kernels[index];
    const WgKernelRecord *theirs = &second.record->kernels[index];
    fprintf(stream, "\nkernel %s: %s\n", ours->name, wg_format_launch(ours).text);
    if (!comparison.same_launch) {
        fprintf(stream, "against %s: %s\n", theirs->name, wg_format_launch(theirs).text);
    }
    print_time(stream, first, index);
    print_time(stream, second, index);
    if (comparison.is_timed) {
        /* Only a model is in error, and only about a run of the same work. */
        const bool is_error = first.record->source == WG_SOURCE_MODEL &&
                              second.record->source == WG_SOURCE_GPU &&
                              wg_compare_difference(first.record, second.record) == NULL;
        wg_print_row(stream, is_error ? "error" : "difference", "%+.1f%%", 100 * comparison.error);
    }
    if (!comparison.same_code) {
        wg_print_row(stream, "code", "the two sides ran different machine code (%s and %s)",
                     first.record->architecture, second.record->architecture);
    }
    print_placement(stream, comparison.placement);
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
    for (size_t i = 0; i < WG_MIN(first->kernel_count, second->kernel_count); i++) {
        print_kernel(stream, ours, theirs, i);
    }
}
