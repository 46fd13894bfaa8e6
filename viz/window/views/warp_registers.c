/* The warp's registers, predicates and uniform registers: one lane's value, and how the lanes
 * differ. */
#include "viz/window/views/parts.h"
#include "viz/window/views/scroll.h"
#include "viz/window/views/warp.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

enum { FORMAT_WIDTH = 38 };

static const char *const format_names[WG_FORMAT_COUNT] = {"hex", "int", "float"};

static double as_number(uint32_t bits, WgNumberFormat format) {
    float real;
    memcpy(&real, &bits, sizeof real);
    return format == WG_FORMAT_FLOAT     ? real
           : format == WG_FORMAT_INTEGER ? (int32_t)bits
                                         : (double)bits;
}

static WgText say_value(uint32_t bits, WgNumberFormat format) {
    return format == WG_FORMAT_HEX
               ? wg_format("0x%08x", bits)
               : wg_format(format == WG_FORMAT_FLOAT ? "%.5g" : "%.0f", as_number(bits, format));
}

static WgText say_every_way(uint32_t bits) {
    return wg_format("%s: %s as an integer, %s as a float", say_value(bits, WG_FORMAT_HEX).text,
                     say_value(bits, WG_FORMAT_INTEGER).text,
                     say_value(bits, WG_FORMAT_FLOAT).text);
}

/* Whether each live lane holds lane 0's value plus its number times *step. */
static bool has_even_step(const uint32_t *values, uint32_t live, uint32_t *step) {
    *step = wg_has_bit(live, 1) ? values[1] - values[0] : 0;
    WG_FOR_BITS_IN(lane, live) {
        if (values[lane] != values[0] + lane * *step) {
            return false;
        }
    }
    return true;
}

static void draw_spread(WgUi *ui, const uint32_t *values, uint32_t live, WgNumberFormat format,
                        WgRect strip) {
    double least = INFINITY;
    double most = -INFINITY;
    WG_FOR_BITS_IN(lane, live) {
        least = fmin(least, as_number(values[lane], format));
        most = fmax(most, as_number(values[lane], format));
    }
    WG_FOR_BITS_IN(lane, live) {
        const double share = (as_number(values[lane], format) - least) / (most - least);
        WgRect cell = wg_cell(strip, WG_LANES, 1, lane, 1);
        const int32_t lowest = wg_px(ui, 2);
        const int32_t height =
            lowest + (isfinite(share) ? (int32_t)(share * (cell.h - lowest)) : 0);
        wg_fill(ui, wg_cut_bottom(&cell, height), WG_INK_ACCENT);
    }
}

static void draw_lanes(WgUi *ui, WgViewer *viewer, uint32_t index, WgRect strip) {
    const uint32_t *values = viewer->moment->warp.registers[index];
    const uint32_t live =
        viewer->moment->warp.slot.live != 0 ? viewer->moment->warp.slot.live : UINT32_MAX;
    const WgTextStyle style = WG_STYLE(SMALL, FAINT_TEXT, LEFT);
    uint32_t step;
    if (!has_even_step(values, live, &step)) {
        draw_spread(ui, values, live, viewer->pages.format, wg_rect_inset(strip, 0, wg_px(ui, 1)));
    } else if (step == 0) {
        wg_fitting(ui, strip, style, "all the same", "same");
    } else {
        wg_fitting(ui, strip, style, wg_format("%+" PRId32 " a lane", (int32_t)step).text,
                   wg_format("%+" PRId32, (int32_t)step).text);
    }
}

typedef struct {
    WgRect whole, value, lanes;
    uint32_t lane; /* under the pointer, or else the chosen one */
} Row;

static Row begin_row(WgUi *ui, WgViewer *viewer, WgRect rect, const char *name) {
    Row row = {rect, .lanes = rect, .lane = viewer->pages.lane};
    wg_region(ui, rect, "register %s", name);
    wg_label(ui, wg_cut_left(&row.lanes, wg_room_for(ui, WG_FONT_CODE, "UR62 ")),
             WG_STYLE(CODE, FAINT_TEXT, LEFT), "%s", name);
    row.value = wg_take_left(ui, &row.lanes, wg_room_for(ui, WG_FONT_CODE, "-1.2345e-100"));
    if (wg_hovered(ui, row.lanes)) {
        row.lane = (uint32_t)((ui->pointer.at.x - row.lanes.x) * WG_LANES / row.lanes.w);
    }
    if (wg_clicked(ui, row.lanes)) {
        viewer->pages.lane = row.lane;
    }
    return row;
}

static void draw_register(WgUi *ui, WgViewer *viewer, uint32_t index, WgRect rect) {
    const WgWarpView *warp = &viewer->moment->warp;
    const bool is_written =
        index >= warp->written_register && index - warp->written_register < warp->written_count;
    if (is_written) {
        wg_region(ui, rect, "written R%u", index);
        wg_fill(ui, rect, WG_INK_NOTICE);
    }
    const Row row = begin_row(ui, viewer, rect, wg_format("R%u", index).text);
    if (wg_has_bit(warp->pending_registers[index / 64], index % 64)) {
        wg_label(ui, row.value, WG_STYLE(CODE, NOTICE_TEXT, RIGHT), "in flight");
        wg_hint(ui, rect, "R%u's value is on its way; a scoreboard keeps the warp from reading it.",
                index);
        return;
    }
    wg_label(ui, row.value,
             is_written ? WG_STYLE(CODE, NOTICE_TEXT, RIGHT) : WG_STYLE(CODE, TEXT, RIGHT), "%s",
             say_value(warp->registers[index][viewer->pages.lane], viewer->pages.format).text);
    draw_lanes(ui, viewer, index, row.lanes);
    wg_hint(ui, rect, "In lane %u, R%u%s holds %s.", row.lane, index,
            is_written ? ", which the warp's latest instruction wrote," : "",
            say_every_way(warp->registers[index][row.lane]).text);
}

static void draw_predicate(WgUi *ui, WgViewer *viewer, uint32_t index, WgRect rect) {
    const uint32_t lanes = viewer->moment->warp.predicates[index];
    const Row row = begin_row(ui, viewer, rect, wg_format("P%u", index).text);
    wg_label(ui, row.value, WG_STYLE(CODE, TEXT, RIGHT), "%s",
             wg_has_bit(lanes, viewer->pages.lane) ? "true" : "false");
    for (uint32_t lane = 0; lane < WG_LANES; lane++) {
        wg_fill(ui, wg_cell(wg_rect_inset(row.lanes, 0, wg_px(ui, 2)), WG_LANES, 1, lane, 1),
                wg_has_bit(lanes, lane) ? WG_INK_ACCENT : WG_INK_GROUP);
    }
    wg_hint(ui, rect, "The predicate P%u is true in %s.", index,
            lanes == 0 ? "no lane" : wg_say_lanes(lanes).text);
}

static void draw_uniform(WgUi *ui, WgViewer *viewer, uint32_t index, WgRect rect) {
    const uint32_t value = viewer->moment->warp.uniforms[index];
    const Row row = begin_row(ui, viewer, rect, wg_format("UR%u", index).text);
    wg_label(ui, row.value, WG_STYLE(CODE, TEXT, RIGHT), "%s",
             say_value(value, viewer->pages.format).text);
    wg_fitting(ui, row.lanes, WG_STYLE(SMALL, FAINT_TEXT, LEFT), "one for the warp", "uniform");
    wg_hint(ui, rect, "UR%u, which all lanes share, holds %s.", index, say_every_way(value).text);
}

static void draw_header(WgUi *ui, WgViewer *viewer, WgRect *area) {
    WgRect aside = wg_heading(ui, area, "Registers",
                              "A row gives one lane's value, then how the 32 lanes differ. The "
                              "register that was last written is highlighted.");
    const WgRect button = wg_take_right(ui, &aside, wg_px(ui, FORMAT_WIDTH));
    wg_hint(ui, button, "Show the registers' bits as hex, int or float, in turn (V).");
    if (wg_tab(ui, button, false, format_names[viewer->pages.format], NULL)) {
        wg_next_format(&viewer->pages);
    }
    wg_fitting(ui, aside, WG_STYLE(SMALL, FAINT_TEXT, LEFT),
               wg_format("of lane %u", viewer->pages.lane).text,
               wg_format("lane %u", viewer->pages.lane).text);
    wg_cut_top(area, wg_px(ui, 3));
}

void wg_warp_registers(WgUi *ui, WgViewer *viewer, WgRect area) {
    const WgWarpView *warp = &viewer->moment->warp;
    area = wg_card(ui, area, "registers");
    draw_header(ui, viewer, &area);
    if (!warp->slot.is_resident) {
        wg_note(ui, &area, "A free slot has no registers.");
        return;
    }
    const uint32_t first_predicate =
        WG_MIN(viewer->moment->code->registers, WG_MAX_THREAD_REGISTERS);
    const uint32_t first_uniform = first_predicate + WG_COUNT(warp->predicates);
    const WgList list = {first_uniform + WG_COUNT(warp->uniforms),
                         wg_font_height(ui->fonts, WG_FONT_CODE) + wg_px(ui, 1),
                         warp->written_register, false};
    const WgRows rows = wg_scroll(ui, &viewer->pages.registers, list, area);
    for (uint32_t row = rows.first; row < rows.end; row++) {
        if (row < first_predicate) {
            draw_register(ui, viewer, row, wg_row(&rows, row));
        } else if (row < first_uniform) {
            draw_predicate(ui, viewer, row - first_predicate, wg_row(&rows, row));
        } else {
            draw_uniform(ui, viewer, row - first_uniform, wg_row(&rows, row));
        }
    }
}
