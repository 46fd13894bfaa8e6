/* A sub-core's register file: a cell for each row of 32 lanes, in its owner's colour. */
#include "viz/window/views/sm.h"

#include <inttypes.h>

enum { ROWS_ACROSS = 32, GRID_OPACITY = 110 };

typedef struct {
    WgRect area;
    uint32_t rows, lines;
} Grid;

/* The part of the rows from `first` to `end` that lies on first's line. */
static WgRect run_of(const Grid *grid, uint32_t first, uint32_t end) {
    const uint32_t last = WG_MIN(end - 1, first - first % ROWS_ACROSS + ROWS_ACROSS - 1);
    WgRect run = wg_cell(grid->area, ROWS_ACROSS, grid->lines, first, 0);
    const WgRect last_cell = wg_cell(grid->area, ROWS_ACROSS, grid->lines, last, 0);
    run.w = last_cell.x + last_cell.w - run.x;
    return run;
}

/* Returns the row under the pointer, or WG_ANY. */
static uint32_t fill_rows(WgUi *ui, const Grid *grid, uint32_t first, uint32_t count,
                          WgColour colour) {
    const uint32_t end = WG_MIN(first + count, grid->rows);
    uint32_t hovered = WG_ANY;
    for (uint32_t row = first; row < end; row += ROWS_ACROSS - row % ROWS_ACROSS) {
        const WgRect run = run_of(grid, row, end);
        wg_fill_colour(ui, run, colour);
        if (wg_hovered(ui, run)) {
            hovered = row;
            while (!wg_hovered(ui, run_of(grid, hovered, hovered + 1))) {
                hovered++;
            }
        }
    }
    return hovered;
}

static void draw_owner(WgUi *ui, WgViewer *viewer, const Grid *grid, uint32_t number) {
    const WgSmView *sm = wg_selected_sm(viewer);
    const WgSlotView *slot = &sm->slots[number];
    const uint32_t used = viewer->moment->code->registers;
    const uint32_t allotted = viewer->moment->code->occupancy.rows_per_warp;
    const WgColour colour = wg_owner_colour(ui->theme, slot->block);
    /* Neighbouring warps are often of one block. */
    const WgColour shaded =
        wg_blend(colour, wg_ink(ui->theme, WG_INK_SHADE), number / WG_SUBCORES % 2 * WG_OPAQUE / 5);
    const uint32_t row =
        fill_rows(ui, grid, slot->first_row, allotted, wg_faded(ui->theme, colour, 0));
    fill_rows(ui, grid, slot->first_row, used,
              number == viewer->selection.slot ? wg_ink(ui->theme, WG_INK_MARK) : shaded);
    if (row != WG_ANY) {
        const uint32_t index = row - slot->first_row;
        wg_hint(ui, grid->area,
                "Row %u %s warp %u of block %" PRIu64 ", which takes %u rows for its %s.", row,
                index < used ? wg_format("is R%u of", index).text : "is lost to rounding up for",
                slot->number, sm->blocks[slot->block].number, allotted,
                wg_say_many(used, "register").text);
        wg_offer_warp(ui, viewer, grid->area, number);
    }
}

static void draw_lines(WgUi *ui, const Grid *grid) {
    const WgRect area = grid->area;
    for (uint32_t column = 1; column < ROWS_ACROSS; column++) {
        const int32_t x = wg_cell(area, ROWS_ACROSS, 1, column, 0).x;
        wg_veil(ui, (WgRect){x, area.y, 1, area.h}, WG_INK_GROUP, GRID_OPACITY);
    }
    for (uint32_t line = 1; line < grid->lines && area.h >= 3 * (int32_t)grid->lines; line++) {
        const int32_t y = wg_cell(area, 1, grid->lines, line, 0).y;
        wg_veil(ui, (WgRect){area.x, y, area.w, 1}, WG_INK_GROUP, GRID_OPACITY);
    }
    wg_outline(ui, wg_rect_inset(area, -1, -1), WG_INK_RULE, 1);
}

void wg_sm_register_file(WgUi *ui, WgViewer *viewer, uint32_t subcore, WgRect area) {
    const uint32_t rows = viewer->scene.machine.registers_rows;
    WgRect line = wg_cut_top(&area, wg_line_height(ui, WG_FONT_SMALL) + wg_px(ui, 1));
    Grid grid = {area, rows, (uint32_t)wg_divide_up(rows, ROWS_ACROSS)};
    if (grid.lines > 0 && area.h >= (int32_t)grid.lines) {
        grid.area.h -= area.h % (int32_t)grid.lines;
    }
    wg_region(ui, grid.area, "register file %u", subcore);
    wg_hint(ui, grid.area, "Row %u is idle: no resident warp owns it.",
            fill_rows(ui, &grid, 0, rows, wg_ink(ui->theme, WG_INK_FREE_SLOT)));
    uint32_t idle = rows;
    for (uint32_t slot = subcore; slot < WG_VIEW_SLOTS; slot += WG_SUBCORES) {
        if (wg_selected_sm(viewer)->slots[slot].is_resident) {
            draw_owner(ui, viewer, &grid, slot);
            idle -= viewer->moment->code->occupancy.rows_per_warp;
        }
    }
    draw_lines(ui, &grid);
    wg_hint(ui, line,
            "This sub-core's register file has %u rows, of which %u are idle. A cell is a row: one "
            "4-byte register for each of a warp's 32 lanes.",
            rows, idle);
    wg_take_left(ui, &line, wg_label(ui, line, WG_STYLE(SMALL, TEXT, LEFT), "Registers"));
    wg_fitting(ui, line, WG_STYLE(SMALL, FAINT_TEXT, RIGHT),
               wg_format("%u of %u rows idle", idle, rows).text, wg_format("%u idle", idle).text);
}
