/* One side's operations and calls on rows, with the dependencies between them. */
#include "viz/window/views/scroll.h"
#include "viz/window/views/streams.h"

enum { THINNEST_ROW = 6, MOST_ROWS_IN_SIGHT = 256, MOST_LINKS = 160, REACH = 2 };

typedef struct {
    WgViewer *viewer;
    uint32_t index;
    const WgSide *side;
    const WgChart *chart;
    WgGrouping grouping;
    WgRows rows;
    WgRect area;
} Plot;

static WgText name_group(const WgSide *side, const WgChartSpan *first, bool is_brief) {
    static const char *const engines[WG_OPERATION_KIND_COUNT] = {
        [WG_OPERATION_KERNEL] = "Kernels",
        [WG_OPERATION_COPY_TO_DEVICE] = "Copies in",
        [WG_OPERATION_COPY_TO_HOST] = "Copies out",
        [WG_OPERATION_COPY_ON_DEVICE] = "Copies within",
        [WG_OPERATION_COPY_TO_PEER] = "Peer copies",
        [WG_OPERATION_HOST_CALL] = "Callbacks"};
    const WgRowGroup group = first->group;
    const WgText gpu = side->schedule.has_gpus
                           ? wg_format(is_brief ? "%u: " : "GPU %u: ", group.gpu)
                           : (WgText){""};
    switch (group.kind) {
    case WG_ROWS_HOST:
        return wg_format("Host calls");
    case WG_ROWS_GSP:
        return wg_format("GSP");
    case WG_ROWS_TURNS:
        return wg_format("%sTurns", gpu.text);
    case WG_ROWS_NESTED:
        return wg_format("%sDepth %u", gpu.text, group.id);
    case WG_ROWS_ENGINE:
        return wg_format("%s%s", gpu.text, engines[group.id]);
    default: {
        const uint32_t urgency = side->record.operations[first->item].urgency;
        const WgText rank = urgency > 0 ? wg_format(is_brief ? " ↑" : ", urgent") : (WgText){""};
        return group.id == 0 ? wg_format("%sDefault%s", gpu.text, is_brief ? "" : " stream")
                             : wg_format("%sStream %u%s", gpu.text, group.id, rank.text);
    }
    }
}

static const char *explain_group(WgRowsKind kind) {
    static const char *const hints[] = {
        [WG_ROWS_HOST] = "The time that the program's own thread spends in the driver.",
        [WG_ROWS_GSP] = "Set-up calls, such as loading a module: done once, for many launches.",
        [WG_ROWS_TURNS] = "Which context has the GPU. The gap between two turns is the switch.",
        [WG_ROWS_STREAM] =
            "A stream runs its operations in the order in which they were asked for.",
        [WG_ROWS_NESTED] = "Kernels that other kernels launched, this many levels down.",
        [WG_ROWS_ENGINE] = "Operations of one kind. They take a second row where they overlap."};
    return hints[kind];
}

static bool is_in_sight(const Plot *plot, uint32_t row) {
    return row >= plot->rows.first && row < plot->rows.end;
}

static WgRect strip_of(const Plot *plot, uint32_t row) {
    const WgRect place = wg_row(&plot->rows, row);
    const int32_t margin = place.h / 8;
    return (WgRect){plot->area.x, place.y + margin, plot->area.w, place.h - 2 * margin - 1};
}

/* Names that would cover the one above are left out. */
static void draw_groups(WgUi *ui, const Plot *plot, WgRect labels) {
    const WgChart *chart = plot->chart;
    const int32_t text = wg_font_height(ui->fonts, WG_FONT_SMALL);
    int32_t used = INT32_MIN;
    for (uint32_t row = plot->rows.first, end = row; row < plot->rows.end; row = end) {
        while (end < plot->rows.end && chart->first_spans[end] == chart->first_spans[row]) {
            end++;
        }
        const WgChartSpan *first = &chart->spans[chart->first_spans[row]];
        const WgRect band = {plot->area.x, wg_row(&plot->rows, row).y, plot->area.w,
                             (int32_t)(end - row) * plot->rows.list.pitch - 1};
        WgRect name = wg_rect_centred((WgRect){labels.x, band.y, labels.w, band.h}, labels.w, text);
        name.y = WG_MAX(name.y, plot->area.y);
        wg_veil(ui, band, WG_INK_GROUP, WG_OPAQUE / 3);
        wg_hint(ui, name, "%s", explain_group(first->group.kind));
        if (name.y >= used) {
            wg_fitting(ui, name, WG_STYLE(SMALL, TEXT, RIGHT),
                       name_group(plot->side, first, false).text,
                       name_group(plot->side, first, true).text);
            used = name.y + name.h;
        }
    }
}

static void draw_call(WgUi *ui, const Plot *plot, const WgChartSpan *span, WgRect bar) {
    const WgRecord *record = &plot->side->record;
    const bool is_turn = span->group.kind == WG_ROWS_TURNS;
    const WgText name = is_turn ? wg_format("context %u", record->slices[span->item].context)
                                : wg_format_words(record->activities[span->item].name);
    wg_chip(ui, bar,
            is_turn ? wg_block_colour(ui->theme, record->slices[span->item].context + 1, 1)
                    : wg_ink(ui->theme, WG_INK_NEUTRAL),
            name.text, is_turn ? wg_format("%u", record->slices[span->item].context).text : NULL);
    if (wg_hovered(ui, bar)) {
        wg_hint(ui, bar, "%s: %s. %s", name.text,
                wg_say_duration(span->end_ns - span->start_ns).text,
                explain_group(span->group.kind));
    }
}

/* A kernel stands still from the end of one turn of its context to the start of the next. */
static void veil_other_turns(WgUi *ui, const Plot *plot, const WgOperation *kernel, WgRect bar) {
    const WgRecord *record = &plot->side->record;
    const WgTimeSlice *last = NULL;
    for (size_t i = 0; i < record->slice_count; i++) {
        const WgTimeSlice *turn = &record->slices[i];
        if (turn->context != kernel->context) {
            continue;
        }
        if (last != NULL && last->end_ns > kernel->start_ns && turn->start_ns < kernel->end_ns) {
            const WgRect pause = wg_rect_overlap(
                bar, wg_time_bar(plot->viewer, plot->side,
                                 strip_of(plot, plot->chart->row_of[kernel - record->operations]),
                                 last->end_ns, turn->start_ns));
            wg_region(ui, pause, "suspended");
            wg_veil(ui, pause, WG_INK_PANEL, WG_OPAQUE * 2 / 5);
        }
        last = turn;
    }
}

static void draw_operation(WgUi *ui, const Plot *plot, uint32_t operation, WgRect bar) {
    const WgRecord *record = &plot->side->record;
    const WgOperation *it = &record->operations[operation];
    const WgColour colour = plot->grouping == WG_BY_STREAM
                                ? wg_kind_colour(ui->theme, it->kind)
                                : wg_owner_colour(ui->theme, plot->side->schedule.hues[operation]);
    wg_fill_colour(ui, bar, colour);
    if (bar.w <= wg_px(ui, REACH)) {
        return;
    }
    wg_region(ui, bar, "operation %u %u", plot->index, operation + 1);
    if (plot->side->schedule.has_contexts && it->kernel != WG_NONE) {
        veil_other_turns(ui, plot, it, bar);
    }
    wg_name_operation(ui, record, operation, bar, colour);
}

/* A bar covers only pixels that no earlier one of its row has, which bounds a frame's drawing. */
static void draw_spans(WgUi *ui, const Plot *plot) {
    int32_t covered[MOST_ROWS_IN_SIGHT] = {0};
    WgRect pointed = {0};
    uint32_t pointed_at = WG_NONE;
    const WgChart *chart = plot->chart;
    for (const WgChartSpan *span = chart->spans; span < chart->spans + chart->span_count; span++) {
        if (!is_in_sight(plot, span->row)) {
            continue;
        }
        int32_t *right = &covered[span->row - plot->rows.first];
        WgRect bar = wg_time_bar(plot->viewer, plot->side, strip_of(plot, span->row),
                                 span->start_ns, span->end_ns);
        wg_cut_left(&bar, WG_MAX(*right - bar.x, 0));
        if (wg_rect_is_empty(bar)) {
            continue;
        }
        *right = bar.x + bar.w;
        bar.w -= bar.w > wg_px(ui, REACH) ? 1 : 0;
        if (!wg_span_is_operation(span)) {
            draw_call(ui, plot, span, bar);
            continue;
        }
        if (ui->canvas != NULL) {
            draw_operation(ui, plot, span->item, bar);
        }
        const WgRect near = wg_rect_inset(bar, -wg_px(ui, REACH), 0);
        if (wg_hovered(ui, pointed_at == WG_NONE ? near : bar)) {
            pointed = near;
            pointed_at = span->item;
        }
    }
    if (pointed_at != WG_NONE) {
        wg_offer_operation(ui, plot->viewer, (WgPick){plot->index, pointed_at}, pointed);
    }
}

/* Empty out of sight. */
static WgRect bar_between(const Plot *plot, uint32_t operation, double start_ns, double end_ns) {
    const uint32_t row = plot->chart->row_of[operation];
    return is_in_sight(plot, row)
               ? wg_time_bar(plot->viewer, plot->side, strip_of(plot, row), start_ns, end_ns)
               : (WgRect){0};
}

/* From the earlier one's end to a dot at the later one's start. False out of sight, and from a
 * parent, which ends after its child. */
static bool draw_link(WgUi *ui, const Plot *plot, const WgDependency *link, int32_t thickness) {
    const WgOperation *all = plot->side->record.operations;
    const double end_ns = all[link->before].end_ns, start_ns = all[link->after].start_ns;
    const WgRect from = bar_between(plot, link->before, end_ns, end_ns);
    const WgRect to = bar_between(plot, link->after, start_ns, start_ns);
    if (wg_rect_is_empty(from) || wg_rect_is_empty(to) || all[link->after].parent == link->before) {
        return false;
    }
    const WgInk ink = wg_dependency_ink(link->kind);
    wg_stroke(ui, wg_rect_centre(from), wg_rect_centre(to), wg_ink(ui->theme, ink), thickness);
    wg_panel(ui, wg_rect_centred(to, 3 * thickness + 2, 3 * thickness + 2), ink);
    return true;
}

/* It made some of the work wait, and its rows do not make that plain. */
static bool is_telling(const Plot *plot, const WgDependency *link) {
    const WgOperation *all = plot->side->record.operations;
    return link->kind != WG_DEPENDS_STREAM && link->kind != WG_DEPENDS_PROGRAMMATIC &&
           link->after < plot->side->schedule.stretch.end &&
           plot->chart->row_of[link->before] != plot->chart->row_of[link->after] &&
           all[link->before].end_ns > all[link->after].issued_ns;
}

static void draw_links(WgUi *ui, const Plot *plot, uint32_t marked) {
    const WgRecord *record = &plot->side->record;
    uint32_t drawn = 0;
    for (size_t i = 0; i < record->dependency_count && drawn < MOST_LINKS; i++) {
        const WgDependency *link = &record->dependencies[i];
        const bool is_marked =
            link->before == marked ||
            (link->after == marked &&
             (link->before >= plot->side->schedule.stretch.first || is_telling(plot, link)));
        if (marked == WG_NONE ? is_telling(plot, link) : is_marked) {
            drawn += draw_link(ui, plot, link, wg_px(ui, marked == WG_NONE ? 1 : 2));
        }
    }
}

/* A ring, and a whisker back to when it was asked for. */
static void mark_operation(WgUi *ui, const Plot *plot, uint32_t operation) {
    const WgOperation *it = &plot->side->record.operations[operation];
    WgRect wait = bar_between(plot, operation, it->issued_ns, it->start_ns);
    if (!wg_rect_is_empty(wait)) {
        WgRect call = bar_between(plot, operation, it->issued_ns, it->issued_ns);
        call.w *= wg_px(ui, 2);
        wg_fill(ui, call, WG_INK_MARK);
        wg_fill(ui, wg_cut_bottom(&wait, wg_px(ui, 2)), WG_INK_MARK);
    }
    const WgRect bar = bar_between(plot, operation, it->start_ns, it->end_ns);
    if (!wg_rect_is_empty(bar)) {
        wg_region(ui, bar, "operation mark %u", plot->index);
        wg_mark(ui, bar);
    }
}

void wg_streams_plot(WgUi *ui, WgViewer *viewer, uint32_t side, WgGrouping grouping, WgRect labels,
                     WgRect area) {
    const WgSide *shown = &viewer->scene.sides[side];
    Plot plot = {viewer, side, shown, &shown->schedule.charts[grouping], grouping, .area = area};
    WgRunCursor *cursor = &viewer->run_cursor;
    const uint32_t marked = wg_marked_operation(cursor, &viewer->scene, side);
    const WgList list = {plot.chart->row_count,
                         WG_CLAMP(area.h / (int32_t)plot.chart->row_count,
                                  WG_MAX(wg_px(ui, THINNEST_ROW), area.h / MOST_ROWS_IN_SIGHT + 1),
                                  wg_px(ui, WG_TALLEST_STREAM_ROW)),
                         marked != WG_NONE && cursor->hovered.index == WG_NONE
                             ? plot.chart->row_of[marked]
                             : WG_NO_ROW,
                         false};
    plot.rows = wg_scroll(ui, &cursor->rows[side], list, labels);
    plot.area.h = (int32_t)(plot.rows.end - plot.rows.first) * list.pitch;
    wg_region(ui, plot.area, "timeline %u", side);
    wg_zoom_by_wheel(ui, &cursor->time, area);
    labels = plot.rows.area;
    wg_cut_right(&labels, wg_px(ui, WG_CARD_GAP));
    draw_groups(ui, &plot, labels);
    wg_draw_cursor(ui, wg_run_axis(viewer), plot.area);
    draw_spans(ui, &plot);
    draw_links(ui, &plot, marked);
    if (marked != WG_NONE) {
        mark_operation(ui, &plot, marked);
    }
}
