/* One side's timeline: a row for each SM, in the die's order. A tall row has a lane for each of
 * its concurrent blocks; a short one shows how full the SM is. */
#include "viz/window/colouring.h"
#include "viz/window/views/views.h"

#include <math.h>

/* In pixels at 1280x720. Narrower bars merge, which also bounds the work of a frame. */
enum { NARROWEST_BAR = 3, THINNEST_LANE = 2, SMALLEST_MARK = 2, LABEL_OVERHANG = 3 };
enum { SEAM_OPACITY = 110 };

typedef struct {
    const WgViewer *viewer;
    const WgSide *side;
    size_t index;
    WgRect area;
    uint32_t lanes; /* drawn in each row; 0 where rows are too short */
} Plot;

static int32_t x_of(const Plot *plot, double time_ns) {
    return plot->area.x + wg_range_pixel(&plot->viewer->time, time_ns, plot->area.w);
}

static int32_t y_of(const Plot *plot, double row) {
    const double fraction = row / plot->side->order.sm_count;
    return plot->area.y + wg_range_pixel(&plot->viewer->rows, fraction, plot->area.h);
}

static double row_height(const Plot *plot) {
    return plot->area.h / (plot->viewer->rows.length * plot->side->order.sm_count);
}

/* A lane of a row, or all of it where there are no lanes. Empty when out of sight. */
static WgRect strip_of(const Plot *plot, uint32_t row, uint32_t lane) {
    const double share = 1.0 / WG_MAX(plot->lanes, 1);
    const int32_t top = y_of(plot, row + lane * share);
    return (WgRect){plot->area.x, top, plot->area.w, y_of(plot, row + (lane + 1) * share) - top};
}

static const WgTrack *track_of(const Plot *plot, uint32_t row, uint32_t lane) {
    const WgSmTracks *sm = &plot->side->tracks.sms[plot->side->order.sm_at[row]];
    return plot->lanes > 0 ? &sm->lanes[lane] : &sm->whole;
}

/* The last bar that merges with bar `first`, which is itself if it is wide enough. */
static size_t merge_from(const WgTrack *track, size_t first, double from_ns, double narrowest_ns) {
    const double limit_ns = fmax(track->bars[first].start_ns, from_ns) + narrowest_ns;
    const size_t across = wg_track_seek(track, first, limit_ns);
    const bool ends_soon =
        across < track->count && track->bars[across].end_ns < limit_ns + narrowest_ns;
    return across == first || ends_soon ? across : across - 1;
}

static WgColour colour_of(const WgUi *ui, const Plot *plot, const WgBar *first, const WgBar *last,
                          uint32_t lane) {
    const WgKernelRecord *kernel = plot->side->kernel;
    const uint32_t room = kernel->blocks_per_sm > 0 ? kernel->blocks_per_sm : WG_MAX_LANES;
    const double fullness = wg_mean_resident(first, last) / (plot->lanes > 0 ? 1 : room);
    /* The root keeps an SM with one block of many plain to see. */
    return wg_faded(ui->theme, wg_colour_of_block(plot->viewer, last->block, lane),
                    sqrt(fmin(fullness, 1)));
}

static void draw_track(WgUi *ui, const Plot *plot, uint32_t row, uint32_t lane, WgRect strip) {
    const WgTrack *track = track_of(plot, row, lane);
    const WgRange *time = &plot->viewer->time;
    const double narrowest_ns = time->length / strip.w * wg_px(ui, NARROWEST_BAR);
    size_t first = wg_track_seek(track, 0, time->from);
    while (first < track->count && track->bars[first].start_ns < time->from + time->length) {
        const size_t last = merge_from(track, first, time->from, narrowest_ns);
        const int32_t left = x_of(plot, track->bars[first].start_ns);
        const int32_t seam = plot->lanes > 0 && last == first ? 1 : 0;
        const int32_t width = x_of(plot, track->bars[last].end_ns) - left - seam;
        const WgRect bar = {left, strip.y, WG_MAX(width, 1), strip.h};
        wg_fill_colour(ui, wg_rect_overlap(bar, plot->area),
                       colour_of(ui, plot, &track->bars[first], &track->bars[last], lane));
        first = last + 1;
    }
}

static void point_at_track(WgUi *ui, WgViewer *viewer, const Plot *plot, uint32_t row,
                           uint32_t lane) {
    const WgTrack *track = track_of(plot, row, lane);
    const int32_t pixel = ui->pointer.at.x - plot->area.x;
    const size_t index =
        wg_track_seek(track, 0, wg_range_value(&viewer->time, pixel, plot->area.w));
    const bool hit =
        index < track->count &&
        track->bars[index].start_ns < wg_range_value(&viewer->time, pixel + 1, plot->area.w);
    wg_offer_block(ui, viewer, hit ? track->bars[index].block : WG_NO_BLOCK);
    const uint32_t sm = plot->side->order.sm_at[row];
    wg_hint(ui, plot->area, "SM %u, %s", sm,
            wg_say_gpc(plot->side->record.topology.gpc_of_sm[sm]).text);
}

static void draw_row(WgUi *ui, WgViewer *viewer, const Plot *plot, uint32_t row) {
    const uint32_t strips = WG_MAX(plot->lanes, 1);
    for (uint32_t lane = 0; lane < strips; lane++) {
        WgRect strip = strip_of(plot, row, lane);
        if (wg_hovered(ui, strip)) {
            point_at_track(ui, viewer, plot, row, lane);
        }
        if (lane + 1 == strips && row_height(plot) >= 3) {
            wg_cut_bottom(&strip, 1);
        }
        if (ui->canvas != NULL && !wg_rect_is_empty(strip)) {
            draw_track(ui, plot, row, lane, strip);
        }
    }
}

static uint32_t lane_of(const Plot *plot, uint32_t row, uint32_t block, double start_ns) {
    for (uint32_t lane = 0; lane < plot->lanes; lane++) {
        const WgBar *bar = wg_track_at(track_of(plot, row, lane), start_ns);
        if (bar != NULL && bar->block == block) {
            return lane;
        }
    }
    return 0;
}

/* A block that is out of sight is marked at the nearest edge. */
static void mark_block(WgUi *ui, const Plot *plot) {
    const uint32_t block = wg_viewer_marked_block(plot->viewer);
    const WgBlockSpan *span = wg_side_block(plot->side, block);
    if (span == NULL) {
        return;
    }
    const uint32_t row = plot->side->order.place_of[span->sm];
    WgRect bar = strip_of(plot, row, lane_of(plot, row, block, (double)span->start_ns));
    bar.x = x_of(plot, (double)span->start_ns);
    bar.w = x_of(plot, (double)span->end_ns) - bar.x;
    const int32_t least = wg_px(ui, SMALLEST_MARK);
    bar = wg_rect_centred(bar, WG_MAX(bar.w, least), WG_MAX(bar.h, least));
    wg_region(ui, bar, "plot mark %zu", plot->index);
    wg_mark(ui, bar);
}

/* Brackets the rows, and labels them unless that would cover the last label. Returns the bottom of
 * the last label. */
static int32_t label_rows(WgUi *ui, const Plot *plot, WgRect column, WgSmGroup rows, int32_t used,
                          const char *text) {
    const int32_t top = y_of(plot, rows.first);
    WgRect box = {column.x, top, column.w, y_of(plot, rows.first + rows.count) - top};
    wg_fill(ui, (WgRect){box.x + box.w - wg_px(ui, 4), top, wg_px(ui, 2), box.h - 1}, WG_INK_RULE);
    WgRect label = wg_rect_centred(box, box.w, wg_font_height(ui->fonts, WG_FONT_SMALL));
    label.w -= wg_px(ui, 7);
    label.y = WG_MIN(WG_MAX(label.y, used), column.y + column.h - label.h);
    const int32_t middle = wg_rect_centre(label).y;
    if (label.y < used || middle < top || middle >= top + box.h) {
        return used;
    }
    wg_label(ui, label, WG_STYLE(SMALL, FAINT_TEXT, RIGHT), "%s", text);
    return label.y + label.h;
}

static void draw_labels(WgUi *ui, const Plot *plot, WgRect column) {
    const WgSmOrder *order = &plot->side->order;
    int32_t used = column.y;
    if (row_height(plot) >= wg_font_height(ui->fonts, WG_FONT_SMALL)) {
        for (uint32_t row = 0; row < order->sm_count; row++) {
            used = label_rows(ui, plot, column, (WgSmGroup){.first = row, .count = 1}, used,
                              wg_format("SM %u", order->sm_at[row]).text);
        }
        return;
    }
    for (uint32_t i = 0; i < order->group_count; i++) {
        const WgSmGroup group = order->groups[i];
        used = label_rows(ui, plot, column, group, used,
                          group.gpc == WG_GPC_UNKNOWN ? "GPC ?" : wg_say_gpc(group.gpc).text);
    }
}

void wg_view_plot(WgUi *ui, WgViewer *viewer, size_t side, WgRect labels, WgRect plot_area) {
    Plot plot = {viewer, &viewer->scene.sides[side], side, plot_area, .lanes = 0};
    wg_region(ui, plot_area, "plot %zu", side);
    wg_fill(ui, plot_area, WG_INK_WELL);
    if (plot.side->tracks.sms == NULL) {
        wg_label(ui, plot_area, WG_STYLE(BODY, FAINT_TEXT, CENTRE), "No blocks to show");
        return;
    }
    if (row_height(&plot) >= plot.side->tracks.lane_count * (double)wg_px(ui, THINNEST_LANE)) {
        plot.lanes = plot.side->tracks.lane_count;
    }
    for (uint32_t row = 0; row < plot.side->order.sm_count; row++) {
        draw_row(ui, viewer, &plot, row);
    }
    for (uint32_t i = 1; i < plot.side->order.group_count; i++) {
        const WgRect seam = {plot_area.x, y_of(&plot, plot.side->order.groups[i].first) - 1,
                             plot_area.w, 1};
        wg_veil(ui, wg_rect_overlap(seam, plot_area), WG_INK_WELL, SEAM_OPACITY);
    }
    draw_labels(ui, &plot, wg_rect_inset(labels, 0, -wg_px(ui, LABEL_OVERHANG)));
    mark_block(ui, &plot);
}
