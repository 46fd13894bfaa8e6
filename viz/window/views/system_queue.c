/* The GigaThread engine's queue of waiting blocks, and the SMs that they go to. */
#include "viz/window/views/system.h"

#include <inttypes.h>

enum { MOST_QUEUE_LINES = 8, LARGEST_SM = 18, MOST_SMS_ACROSS = 24 };

typedef struct {
    uint64_t waiting, running, finished;
    uint64_t next; /* the lowest block that waits */
    bool is_known; /* the record placed enough blocks to tell */
} Tally;

static Tally count_blocks(const WgViewer *viewer, const WgKernelRecord *kernel) {
    const int32_t way = wg_system_stand(viewer).kernel_way;
    const uint64_t total = wg_volume(kernel->grid);
    if (way != 0) {
        return (Tally){.finished = way > 0 ? total : 0, .is_known = true};
    }
    Tally tally = {.next = kernel->placed_blocks};
    for (uint32_t block = 0; block < kernel->placed_blocks; block++) {
        const WgBlockSpan *span = &kernel->blocks[block];
        if (viewer->cursor_ns < (double)span->start_ns) {
            tally.next = WG_MIN(tally.next, block);
        } else if (viewer->cursor_ns < wg_span_end(span->start_ns, span->end_ns)) {
            tally.running++;
        } else {
            tally.finished++;
        }
    }
    tally.waiting = total - tally.running - tally.finished;
    tally.is_known = kernel->placed_blocks == total || tally.next < kernel->placed_blocks;
    return tally;
}

static void draw_tally(WgUi *ui, WgRect *rest, const char *side, Tally tally) {
    const WgRect line = wg_cut_bottom(rest, wg_line_height(ui, WG_FONT_SMALL));
    const WgText brief = wg_format("%s: %s wait", side, wg_format_count(tally.waiting).text);
    const WgText full =
        wg_format("%s, %s run, %s done", brief.text, wg_format_count(tally.running).text,
                  wg_format_count(tally.finished).text);
    if (tally.is_known) {
        wg_fitting(ui, line, WG_STYLE(SMALL, TEXT, LEFT), full.text, brief.text);
        wg_hint(ui, line, "The kernel's blocks at the cursor. %s.", full.text);
    } else {
        wg_fitting(ui, line, WG_STYLE(SMALL, FAINT_TEXT, LEFT),
                   wg_format("%s: not recorded this far", side).text, NULL);
    }
}

/* The head of the queue is nearest to the SMs. */
static void draw_waiting(WgUi *ui, const WgViewer *viewer, Tally tally, WgRect area) {
    const WgKernelRecord *kernel = wg_scene_lead(&viewer->scene)->kernel;
    const int32_t height = wg_line_height(ui, WG_FONT_SMALL) + wg_px(ui, 2);
    const WgText widest = wg_format("+%" PRIu64 " ", wg_volume(kernel->grid));
    const uint32_t lines = (uint32_t)WG_CLAMP(area.h / height, 0, MOST_QUEUE_LINES);
    const uint32_t columns =
        (uint32_t)WG_MAX(area.w / (wg_room_for(ui, WG_FONT_SMALL, widest.text) + wg_px(ui, 2)), 0);
    area.h = (int32_t)lines * height;
    uint64_t block = tally.next;
    for (uint32_t i = 0; i < lines * columns; i++, block++) {
        const uint32_t index = i % lines * columns + columns - 1 - i / lines;
        const WgRect cell = wg_cell(area, columns, lines, index, wg_px(ui, 2));
        while (block < kernel->placed_blocks &&
               viewer->cursor_ns >= (double)kernel->blocks[block].start_ns) {
            block++;
        }
        if (i >= tally.waiting || !tally.is_known) {
            wg_fill(ui, cell, WG_INK_FREE_SLOT);
            wg_hint(ui, cell, "No further block waits for an SM.");
        } else if (i + 1 == lines * columns && tally.waiting > i + 1) {
            wg_label(ui, cell, WG_STYLE(SMALL, TEXT, CENTRE), "+%" PRIu64, tally.waiting - i);
            wg_hint(ui, cell, "%s more wait.", wg_format_count(tally.waiting - i).text);
        } else {
            wg_region(ui, cell, "waiting block %" PRIu64, block);
            wg_chip(ui, cell, wg_ink(ui->theme, wg_purpose_ink(WG_KERNEL)),
                    wg_format("%" PRIu64, block).text, NULL);
            wg_hint(ui, cell, "Block %" PRIu64 " waits for an SM with room for it.", block);
        }
    }
}

void wg_system_queue(WgUi *ui, const WgViewer *viewer, WgRect area) {
    const WgScene *scene = &viewer->scene;
    const WgSide *lead = wg_scene_lead(scene);
    const WgSide *other = wg_other_side(viewer);
    if (lead->tracks.sms == NULL) {
        wg_note(ui, &area, "The record does not say when blocks ran.");
        return;
    }
    if (other != NULL && other != lead) {
        draw_tally(ui, &area, wg_scene_side_name(scene, 1), count_blocks(viewer, other->kernel));
    }
    const Tally tally = count_blocks(viewer, lead->kernel);
    draw_tally(ui, &area, wg_scene_side_name(scene, (size_t)(lead - scene->sides)), tally);
    if (area.h >= 3 * wg_line_height(ui, WG_FONT_SMALL)) {
        wg_fitting(ui, wg_cut_top(&area, wg_line_height(ui, WG_FONT_SMALL)),
                   WG_STYLE(SMALL, FAINT_TEXT, LEFT),
                   tally.waiting > 0 ? "Waiting blocks, the next at the right" : "No block waits",
                   "Waiting blocks");
    }
    draw_waiting(ui, viewer, tally, area);
}

static void draw_sm(WgUi *ui, const WgViewer *viewer, uint32_t sm, bool is_in_kernel, WgRect cell) {
    const WgSide *side = wg_scene_lead(&viewer->scene);
    const WgBar *bar = is_in_kernel && side->tracks.sms != NULL
                           ? wg_track_at(&side->tracks.sms[sm].whole, viewer->cursor_ns)
                           : NULL;
    wg_fill(ui, cell, WG_INK_FREE_SLOT);
    if (wg_hovered(ui, cell)) {
        wg_hint(ui, cell, "SM %u holds %s. Click to see the die.", sm,
                wg_say_many(bar != NULL ? bar->resident : 0, "block").text);
    }
    if (bar != NULL) {
        const uint64_t height = wg_divide_up((uint64_t)WG_MAX(cell.h, 0) * bar->resident,
                                             WG_MAX(side->kernel->blocks_per_sm, 1));
        wg_fill(ui, wg_cut_bottom(&cell, (int32_t)height), wg_purpose_ink(WG_KERNEL));
    }
}

/* A row for each GPC; a very large one takes several. */
void wg_system_sms(WgUi *ui, const WgViewer *viewer, WgRect area) {
    const WgSmOrder *order = &wg_scene_lead(&viewer->scene)->order;
    const bool is_in_kernel = wg_system_stand(viewer).kernel_way == 0;
    uint32_t columns = 1;
    uint32_t rows = 0;
    for (uint32_t i = 0; i < order->group_count; i++) {
        columns = WG_MAX(columns, WG_MIN(order->groups[i].count, MOST_SMS_ACROSS));
    }
    for (uint32_t i = 0; i < order->group_count; i++) {
        rows += (uint32_t)wg_divide_up(order->groups[i].count, columns);
    }
    area.w = WG_MIN(area.w, (int32_t)columns * wg_px(ui, LARGEST_SM));
    area.h = WG_MIN(area.h, (int32_t)rows * wg_px(ui, LARGEST_SM));
    uint32_t first_cell = 0;
    for (const WgSmGroup *group = order->groups; group < order->groups + order->group_count;
         group++) {
        for (uint32_t i = 0; i < group->count; i++) {
            draw_sm(ui, viewer, order->sm_at[group->first + i], is_in_kernel,
                    wg_cell(area, columns, rows, first_cell + i, wg_px(ui, 1)));
        }
        first_cell += (uint32_t)wg_round_up(group->count, columns);
    }
}
