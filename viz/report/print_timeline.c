#include "viz/report/print_timeline.h"

#include "viz/report/layout.h"
#include "viz/report/timeline.h"

#include <math.h>
#include <string.h>

enum { CHART_COLUMNS = 80, CHART_ROWS = 8 };

static const char marks[WG_OPERATION_KIND_COUNT] = {
    [WG_OPERATION_KERNEL] = '#',       [WG_OPERATION_COPY_TO_DEVICE] = '>',
    [WG_OPERATION_COPY_TO_HOST] = '<', [WG_OPERATION_COPY_ON_DEVICE] = '=',
    [WG_OPERATION_COPY_TO_PEER] = '=', [WG_OPERATION_FILL] = '=',
    [WG_OPERATION_HOST_CALL] = 'h',
};

/* A row for each of the first streams, and one for all nested launches. */
typedef struct {
    uint32_t row_count;
    bool is_cut;
    uint32_t streams[CHART_ROWS];
    char rows[CHART_ROWS][CHART_COLUMNS + 1];
} Chart;

static char *row_for(Chart *chart, uint32_t stream) {
    uint32_t row = 0;
    while (row < chart->row_count && chart->streams[row] != stream) {
        row++;
    }
    if (row == CHART_ROWS) {
        chart->is_cut = true;
        return NULL;
    }
    if (row == chart->row_count) {
        chart->streams[chart->row_count++] = stream;
        memset(chart->rows[row], '.', CHART_COLUMNS);
    }
    return chart->rows[row];
}

static void print_chart(FILE *stream, const WgRecord *record, const WgStretch *stretch,
                        double width_ns) {
    Chart chart = {0};
    for (size_t i = stretch->first; i < stretch->end; i++) {
        const WgOperation *it = &record->operations[i];
        if (!wg_stretch_counts(stretch, record->operations, i)) {
            continue;
        }
        char *row = row_for(&chart, it->parent != WG_NONE ? WG_NONE : it->stream);
        const double scale = CHART_COLUMNS / width_ns;
        const long first =
            lround(fmin((it->start_ns - stretch->start_ns) * scale, CHART_COLUMNS - 1));
        const long end = lround(fmin((it->end_ns - stretch->start_ns) * scale, CHART_COLUMNS));
        if (row != NULL) {
            memset(row + first, marks[it->kind], (size_t)WG_MAX(end - first, 1));
        }
    }
    for (uint32_t row = 0; row < chart.row_count; row++) {
        const uint32_t id = chart.streams[row];
        wg_print_row(stream, id == WG_NONE ? "nested" : wg_format("stream %u", id).text, "%s",
                     chart.rows[row]);
    }
    if (chart.is_cut) {
        wg_print_row(stream, "", "and more streams, which `view` and `export` show");
    }
}

static void print_side(FILE *stream, const char *label, const WgRecord *record,
                       const WgStretch *stretch, double width_ns) {
    wg_print_row(stream, label,
                 "%s end to end: kernels %.0f%% of it, copies %.0f%%, two or more at once %.0f%%",
                 wg_format_time(stretch->length_ns).text,
                 100 * stretch->kernel_ns / stretch->length_ns,
                 100 * stretch->copy_ns / stretch->length_ns,
                 100 * stretch->overlapped_ns / stretch->length_ns);
    if (stretch->children > 0) {
        wg_print_row(stream, "", "%s launched by kernels, %s deep",
                     wg_format_plural(stretch->children, "grid").text,
                     wg_format_plural(stretch->depth, "level").text);
    }
    print_chart(stream, record, stretch, width_ns);
}

static void print_heading(FILE *stream, const WgStretch *stretch) {
    fprintf(stream, "\ntimeline of %s on %s (# kernel, > to device, < to host, = device, h host)\n",
            wg_format_plural(stretch->end - stretch->first, "operation").text,
            wg_format_plural(stretch->streams, "stream").text);
}

void wg_print_timeline(FILE *stream, const WgRecord *record) {
    const WgStretch stretch = wg_stretch(record);
    if (wg_stretch_is_telling(record, &stretch)) {
        print_heading(stream, &stretch);
        print_side(stream, "time", record, &stretch, stretch.length_ns);
    }
}

static void print_trees(FILE *stream, const WgTreeComparison *trees, const char *const labels[2]) {
    const uint32_t most = WG_MAX(trees->grids[0], trees->grids[1]);
    if (trees->grids[0] == 0 || trees->grids[1] == 0) {
        if (most > 0) {
            wg_print_row(stream, "trees", "not compared: one side has no nested launches");
        }
        return;
    }
    wg_print_row(stream, "trees", "%s of %s have the same parent, thread and shape on both sides",
                 wg_format_count(trees->paired).text, wg_format_plural(most, "grid").text);
    wg_print_row(stream, "", "started beside a sibling: %u (%s) and %u (%s); %u of %s broken",
                 trees->overlaps[0], labels[0], trees->overlaps[1], labels[1], trees->broken_waits,
                 wg_format_plural(trees->waits, "wait").text);
}

void wg_print_timelines(FILE *stream, const WgRecord *const records[2], const char *const labels[2],
                        bool is_error) {
    const WgTimelineComparison both = wg_compare_timelines(records[0], records[1]);
    if (!wg_stretch_is_telling(records[0], &both.sides[0])) {
        return;
    }
    print_heading(stream, &both.sides[0]);
    for (size_t side = 0; side < WG_COUNT(both.sides); side++) {
        if (both.sides[side].busy_ns > 0) {
            print_side(stream, labels[side], records[side], &both.sides[side],
                       fmax(both.sides[0].length_ns, both.sides[1].length_ns));
        }
    }
    if (both.note != NULL) {
        wg_print_row(stream, "order", "not compared: %s", both.note);
        return;
    }
    wg_print_row(stream, is_error ? "error" : "difference", "%+.1f%%", 100 * both.error);
    wg_print_row(stream, "order",
                 "of %s, %s ran in the other order, and %s overlap on one side only",
                 wg_format_plural(both.pairs, "pair").text, wg_format_count(both.reversed).text,
                 wg_format_count(both.overlap_on_one_side).text);
    print_trees(stream, &both.trees, labels);
}
