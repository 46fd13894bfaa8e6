/* What an SM's blocks hold in common: barriers and shared memory. */
#include "viz/window/views/scroll.h"
#include "viz/window/views/sm.h"

#include <inttypes.h>

static void offer_block(const WgUi *ui, WgViewer *viewer, WgRect rect, uint32_t place) {
    if (wg_clicked(ui, rect)) {
        wg_select_place(viewer, viewer->selection.sm, place);
    }
}

/* Its warps stall for the barrier's latency after the last has arrived. */
static bool is_leaving_barrier(const WgSmView *sm, uint32_t place) {
    for (const WgSlotView *warp = sm->slots; warp < sm->slots + WG_VIEW_SLOTS; warp++) {
        if (warp->is_resident && warp->block == place && warp->stall == WG_STALL_BARRIER) {
            return sm->blocks[place].cluster_barrier.arrived == 0;
        }
    }
    return false;
}

static void draw_barriers(WgUi *ui, const WgSmView *sm, uint32_t place, WgRect area) {
    const WgBlockView *block = &sm->blocks[place];
    uint32_t in_use = 0;
    for (uint32_t i = 0; i < WG_VIEW_BARRIERS; i++) {
        in_use |= block->barriers[i].arrived > 0 ? 1U << i : 0;
    }
    if (in_use == 0 && is_leaving_barrier(sm, place)) {
        wg_fitting(ui, area, WG_STYLE(SMALL, TEXT, CENTRE), "all have arrived", "released");
    } else if (in_use == 0) {
        wg_fitting(ui, area, WG_STYLE(SMALL, FAINT_TEXT, CENTRE), "none at a barrier",
                   "no barrier");
    }
    uint32_t shown = 0;
    WG_FOR_BITS_IN(i, in_use) {
        const WgBarrierView *barrier = &block->barriers[i];
        const WgRect cell = wg_cell(area, wg_count_bits(in_use), 1, shown++, 1);
        wg_meter(ui, cell, barrier->arrived, barrier->expected,
                 wg_faded(ui->theme, wg_stall_colour(ui->theme, WG_STALL_BARRIER), 0.3));
        wg_fitting(ui, cell, WG_STYLE(SMALL, TEXT, CENTRE),
                   wg_format("%u of %u arrived", barrier->arrived, barrier->expected).text,
                   wg_format("%u/%u", barrier->arrived, barrier->expected).text);
        wg_hint(ui, cell, "%u of block %" PRIu64 "'s %s have arrived at barrier %u.",
                barrier->arrived, block->number, wg_say_many(barrier->expected, "warp").text, i);
    }
}

static void draw_block(WgUi *ui, WgViewer *viewer, uint32_t place, WgRect row) {
    const WgBlockView *block = &wg_selected_sm(viewer)->blocks[place];
    row.h -= wg_px(ui, 2);
    wg_region(ui, row, "block %" PRIu64, block->number);
    wg_hint(ui, row, "Block %" PRIu64 ", with blockIdx (%u, %u, %u), started here at cycle %s.",
            block->number, block->index.x, block->index.y, block->index.z,
            wg_format_count(block->started_at).text);
    offer_block(ui, viewer, row, place);
    wg_chip(ui, wg_take_left(ui, &row, row.w * 2 / 5), wg_owner_colour(ui->theme, place),
            wg_format("Block %" PRIu64, block->number).text,
            wg_format("%" PRIu64, block->number).text);
    draw_barriers(ui, wg_selected_sm(viewer), place, row);
}

void wg_sm_blocks(WgUi *ui, WgViewer *viewer, WgRect area) {
    const WgSmView *sm = wg_selected_sm(viewer);
    const WgSlotView *selected = &sm->slots[viewer->selection.slot];
    area = wg_card(ui, area, "blocks");
    wg_heading(ui, &area, "Blocks, barriers",
               "The resident blocks, and how many warps of each wait at a __syncthreads().");
    uint32_t places[WG_VIEW_BLOCKS];
    WgList list = {0, wg_line_height(ui, WG_FONT_SMALL) + wg_px(ui, 1), WG_NO_ROW, false};
    for (uint32_t place = 0; place < WG_VIEW_BLOCKS; place++) {
        if (sm->blocks[place].is_resident) {
            list.followed =
                selected->is_resident && selected->block == place ? list.count : list.followed;
            places[list.count++] = place;
        }
    }
    if (list.count == 0) {
        wg_note(ui, &area, "No block is on this SM in this cycle.");
        return;
    }
    const WgRows rows = wg_scroll(ui, &viewer->pages.blocks, list, wg_rect_inset(area, 0, 2));
    for (uint32_t row = rows.first; row < WG_MIN(rows.end, list.count); row++) {
        draw_block(ui, viewer, places[row], wg_row(&rows, row));
    }
}

static void draw_allocation(WgUi *ui, WgViewer *viewer, uint32_t place, WgRect bar) {
    const WgLiveCode *code = viewer->moment->code;
    const WgBlockView *block = &wg_selected_sm(viewer)->blocks[place];
    const uint32_t bytes = code->occupancy.shared_bytes_per_block;
    const double pixels_a_byte = (double)bar.w / viewer->scene.machine.shared_size;
    const int32_t from = (int32_t)(block->shared_offset * pixels_a_byte);
    const int32_t to = (int32_t)((block->shared_offset + bytes) * pixels_a_byte);
    const WgRect part = {bar.x + from, bar.y, WG_MAX(to - from, 1), bar.h};
    wg_chip(ui, part, wg_owner_colour(ui->theme, place), wg_format("%" PRIu64, block->number).text,
            NULL);
    wg_hint(ui, part,
            "Block %" PRIu64 " holds %s from offset %u: the kernel's %s, and the rest for the "
            "system and rounding.",
            block->number, wg_format_bytes(bytes).text, block->shared_offset,
            wg_format_bytes(code->shared_bytes).text);
    offer_block(ui, viewer, part, place);
}

void wg_sm_shared_memory(WgUi *ui, WgViewer *viewer, WgRect area) {
    const uint32_t size = viewer->scene.machine.shared_size;
    area = wg_card(ui, area, "shared memory");
    wg_heading(ui, &area, "Shared memory",
               "Each block holds its part from its start to its end, whether it uses it or not.");
    const WgRect line = wg_cut_bottom(&area, wg_line_height(ui, WG_FONT_SMALL));
    const WgRect bar = wg_rect_inset(area, 0, wg_px(ui, 2));
    wg_fill(ui, bar, WG_INK_FREE_SLOT);
    wg_outline(ui, wg_rect_inset(bar, -1, -1), WG_INK_RULE, 1);
    wg_hint(ui, bar, "No block holds this part of the SM's %s.", wg_format_bytes(size).text);
    uint64_t held = 0;
    for (uint32_t place = 0; place < WG_VIEW_BLOCKS; place++) {
        if (wg_selected_sm(viewer)->blocks[place].is_resident) {
            draw_allocation(ui, viewer, place, bar);
            held += viewer->moment->code->occupancy.shared_bytes_per_block;
        }
    }
    const WgText amount = wg_format_bytes(held);
    wg_fitting(ui, line, WG_STYLE(SMALL, FAINT_TEXT, LEFT),
               wg_format("%s of %s held", amount.text, wg_format_bytes(size).text).text,
               wg_format("%s held", amount.text).text);
}
