#include "viz/window/views/code_pane.h"

#include "viz/window/views/parts.h"

#include <string.h>

enum { MARGIN = 22, COST_WIDTH = 44, MARK = 9, BAR_WIDTH = 12, HANGING = 4, FEWEST_COLUMNS = 12 };

typedef struct {
    const WgCodePane *pane;
    WgRows rows;
    uint32_t columns;
    double character_width;
    int32_t number_width, cost_width;
    uint64_t dearest; /* line's cycles */
} Layout;

static double percent(uint64_t part, uint64_t whole) {
    return 100.0 * (double)part / (double)WG_MAX(whole, 1);
}

WgText wg_say_cost(WgInstructionCost cost, uint64_t all_cycles) {
    if (cost.issues == 0) {
        return wg_format("no warp issues it");
    }
    return wg_format("all warps spend %s cycles on it in %s issues, %.1f%% of their time",
                     wg_format_count(cost.warp_cycles).text, wg_format_count(cost.issues).text,
                     percent(cost.warp_cycles, all_cycles));
}

WgText wg_say_line(const WgLiveCode *code, uint32_t source_line) {
    const WgSourceView *file = wg_live_file_of(code, source_line);
    return file == code->files
               ? wg_format("line %u", source_line)
               : wg_format("line %u of %s", source_line - file->lines_before, file->name);
}

/* The columns by which a line's later rows are set in. */
static uint32_t hanging(const WgPaneLine *line, uint32_t columns) {
    const uint32_t indent = (uint32_t)strspn(line->text, " \t");
    return WG_MIN(indent + HANGING, columns / 3);
}

/* Where the row that starts at `from` ends: at a space if there is one near, and never within a
 * character. */
static uint32_t row_end(const WgPaneLine *line, uint32_t from, uint32_t columns) {
    const uint32_t room = from == 0 ? columns : columns - hanging(line, columns);
    if (line->length - from <= room) {
        return line->length;
    }
    for (uint32_t end = from + room; end > from + room / 2; end--) {
        if (line->text[end] == ' ') {
            return end + 1;
        }
    }
    uint32_t end = from + room;
    while (end > from + 1 && ((uint8_t)line->text[end] & 0xc0U) == 0x80U) {
        end--;
    }
    return end;
}

/* A line that must wrap has no room for a deep indentation. */
static void unindent(WgPaneLine *line, uint32_t columns) {
    const uint32_t indent = (uint32_t)strspn(line->text, " \t");
    if (line->length > columns && indent > columns / 4) {
        line->text += indent - columns / 4;
        line->length -= indent - columns / 4;
    }
}

static uint32_t number_rows(const WgCodePane *pane, uint32_t columns) {
    uint32_t row = 0;
    for (WgPaneLine *line = pane->lines; line < pane->lines + pane->count; line++) {
        unindent(line, columns);
        line->first_row = row;
        uint32_t from = 0;
        do {
            from = row_end(line, from, columns);
            row++;
        } while (from < line->length);
    }
    return row;
}

static WgText number_of(const WgCodePane *pane, uint32_t index) {
    return pane->shows_offsets ? wg_say_offset(index) : wg_format("%u", index + 1);
}

/* The lines between two files have none. */
static WgText shown_number_of(const WgCodePane *pane, uint32_t index) {
    if (pane->files == NULL) {
        return number_of(pane, index);
    }
    const WgSourceView *file = wg_live_file_of(pane->files, index + 1);
    index -= file->lines_before;
    return index < file->line_count ? number_of(pane, index) : (WgText){""};
}

static void draw_margin(WgUi *ui, const WgPaneLine *line, WgRect margin) {
    const int32_t size = wg_px(ui, MARK);
    const WgRect left = wg_rect_centred(wg_cut_left(&margin, margin.w / 2), size, size);
    const WgRect right = wg_rect_centred(margin, size, size);
    if (line->has_breakpoint) {
        wg_panel(ui, left, WG_INK_ALERT);
    }
    if (line->is_current) {
        wg_shape(ui, WG_DRAW_ARROW_RIGHT, right, WG_INK_CURSOR);
    } else if (line->parked != 0) {
        wg_outline(ui, right, WG_INK_ACCENT, wg_px(ui, 2));
    }
}

static void draw_cost(WgUi *ui, const Layout *layout, const WgPaneLine *line, WgRect cell) {
    if (line->cost.issues == 0) {
        return;
    }
    WgRect bar = wg_rect_inset(cell, 0, wg_px(ui, 1));
    bar.w = WG_MAX((int32_t)(bar.w * percent(line->cost.warp_cycles, layout->dearest) / 100), 1);
    wg_fill_colour(ui, bar, wg_faded(ui->theme, wg_cost_colour(ui), 0.15));
    wg_label(ui, cell, WG_STYLE(CODE, TEXT, RIGHT), "%.1f%%",
             percent(line->cost.warp_cycles, layout->pane->all_cycles));
}

/* Returns the width that it took. */
static int32_t draw_text(WgUi *ui, const WgPaneLine *line, uint32_t from, uint32_t end,
                         WgRect box) {
    while (end > from && line->text[end - 1] == ' ') {
        end--;
    }
    WgText text = wg_format("%.*s", (int)(end - from), line->text + from);
    for (char *at = text.text; *at != '\0'; at++) {
        *at = (uint8_t)*at < ' ' ? (char)' ' : *at;
    }
    return wg_label(ui, box,
                    line->is_faint ? WG_STYLE(CODE, FAINT_TEXT, LEFT) : WG_STYLE(CODE, TEXT, LEFT),
                    "%s", text.text);
}

static void draw_row(WgUi *ui, const Layout *layout, uint32_t index, uint32_t from, WgRect row) {
    const WgPaneLine *line = &layout->pane->lines[index];
    if (line->is_current) {
        wg_fill(ui, row, WG_INK_SELECTION);
    } else if (line->is_linked) {
        wg_fill(ui, row, WG_INK_GROUP);
    }
    const WgRect margin = wg_cut_left(&row, wg_px(ui, MARGIN));
    const WgRect number = wg_cut_left(&row, layout->number_width);
    const WgRect cost = wg_cut_right(&row, layout->cost_width);
    const WgRect gutter = wg_cut_left(&row, (int32_t)layout->character_width);
    if (line->is_linked) {
        wg_fill(ui, wg_rect_centred(gutter, wg_px(ui, 2), gutter.h), WG_INK_ACCENT);
    }
    if (from == 0) {
        draw_margin(ui, line, margin);
        wg_label(ui, number, WG_STYLE(CODE, FAINT_TEXT, RIGHT), "%s",
                 shown_number_of(layout->pane, index).text);
        draw_cost(ui, layout, line, cost);
    } else {
        wg_cut_left(&row, (int32_t)(hanging(line, layout->columns) * layout->character_width));
    }
    const uint32_t end = row_end(line, from, layout->columns);
    wg_take_left(ui, &row, draw_text(ui, line, from, end, row));
    if (end == line->length) {
        wg_cut_right(&row, wg_px(ui, WG_CARD_GAP));
        wg_fitting(ui, row, WG_STYLE(SMALL, FAINT_TEXT, RIGHT), line->remark, NULL);
    }
}

/* Returns the rows of it that are in sight. */
static WgRect draw_line(WgUi *ui, const Layout *layout, uint32_t index) {
    const WgPaneLine *line = &layout->pane->lines[index];
    WgRect shown = {0};
    uint32_t from = 0;
    uint32_t row = line->first_row;
    do {
        if (row >= layout->rows.first && row < layout->rows.end) {
            const WgRect rect = wg_row(&layout->rows, row);
            draw_row(ui, layout, index, from, rect);
            shown = shown.h == 0 ? rect : (WgRect){shown.x, shown.y, shown.w, shown.h + rect.h};
        }
        from = row_end(line, from, layout->columns);
        row++;
    } while (from < line->length);
    return shown;
}

static void draw_ticks(WgUi *ui, const Layout *layout) {
    const WgPaneLine *lines = layout->pane->lines;
    for (const WgPaneLine *line = lines; line < lines + layout->pane->count; line++) {
        wg_scroll_tick(ui, &layout->rows, line->first_row,
                       percent(line->cost.warp_cycles, layout->dearest) / 100, wg_cost_colour(ui));
        if (line->is_linked || line->is_current || line->parked != 0) {
            wg_scroll_tick(ui, &layout->rows, line->first_row, line->is_current ? 1 : 0.5,
                           wg_ink(ui->theme, line->is_current ? WG_INK_CURSOR : WG_INK_ACCENT));
        }
    }
}

static Layout lay_out(WgUi *ui, WgScroll *scroll, const WgCodePane *pane, WgRect area) {
    const char *sample = "00000000000000000000";
    const double character =
        (double)wg_text_width(ui->fonts, WG_FONT_CODE, sample) / (double)strlen(sample);
    Layout layout = {pane, .character_width = character};
    layout.number_width = wg_room_for(ui, WG_FONT_CODE, number_of(pane, pane->count).text);
    layout.cost_width = pane->all_cycles > 0 ? wg_px(ui, COST_WIDTH) : 0;
    const int32_t room =
        area.w - layout.number_width - layout.cost_width - wg_px(ui, MARGIN + BAR_WIDTH);
    layout.columns =
        (uint32_t)WG_CLAMP((int32_t)(room / character) - 2, FEWEST_COLUMNS, WG_TEXT_SIZE);
    const uint32_t rows = number_rows(pane, layout.columns);
    const WgList list = {
        rows, wg_font_height(ui->fonts, WG_FONT_CODE) + wg_px(ui, 1),
        pane->followed < pane->count ? pane->lines[pane->followed].first_row : WG_NO_ROW, false};
    layout.rows = wg_scroll(ui, scroll, list, area);
    for (uint32_t i = 0; i < pane->count; i++) {
        layout.dearest = WG_MAX(layout.dearest, pane->lines[i].cost.warp_cycles);
    }
    return layout;
}

WgPanePointer wg_code_pane(WgUi *ui, WgScroll *scroll, const WgCodePane *pane, WgRect area) {
    const Layout layout = lay_out(ui, scroll, pane, area);
    WgPanePointer pointer = {.line = WG_NO_ROW};
    for (uint32_t i = 0; i < pane->count && pane->lines[i].first_row < layout.rows.end; i++) {
        const WgRect shown = draw_line(ui, &layout, i);
        if (shown.h > 0) {
            wg_region(ui, shown, "%s %s", pane->name, number_of(pane, i).text);
        }
        if (wg_hovered(ui, shown)) {
            const int32_t text_x = shown.x + wg_px(ui, MARGIN) + layout.number_width;
            pointer = (WgPanePointer){i, shown, ui->pointer.at.x < text_x};
        }
    }
    draw_ticks(ui, &layout);
    return pointer;
}
