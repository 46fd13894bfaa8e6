#include "viz/window/views/scroll.h"

#include <math.h>

enum { BAR = 9, BAR_GAP = 3, SHORTEST_THUMB = 14, ROWS_A_NOTCH = 3 };

static WgRect transposed_if(bool is_across, WgRect rect) {
    return is_across ? (WgRect){rect.y, rect.x, rect.h, rect.w} : rect;
}

static void follow(WgScroll *scroll, uint32_t row, int32_t shown) {
    if (row != WG_NO_ROW && scroll->followed != row + 1) {
        const int32_t place = (int32_t)row - scroll->first;
        const int32_t margin = shown / 8;
        if (place < margin || place >= shown - margin) {
            scroll->first = (int32_t)row - shown / 3;
        }
    }
    scroll->followed = row + 1;
}

static void take_pointer(const WgUi *ui, WgScroll *scroll, const WgRows *rows, int32_t shown) {
    const bool is_across = rows->list.is_across;
    if (wg_hovered(ui, rows->area) || wg_hovered(ui, rows->track)) {
        scroll->first -= ui->pointer.wheel * WG_MIN(ROWS_A_NOTCH, shown);
    }
    if (wg_dragged(ui, rows->track)) {
        const WgRect track = transposed_if(is_across, rows->track);
        const double along = (is_across ? ui->pointer.at.x : ui->pointer.at.y) - track.y;
        scroll->first = (int32_t)lround(along / track.h * rows->list.count) - shown / 2;
    }
}

static void draw_bar(WgUi *ui, const WgRows *rows) {
    const WgRect track = transposed_if(rows->list.is_across, rows->track);
    const uint32_t shown = rows->end - rows->first;
    WgRect thumb = track;
    thumb.h = (int32_t)((double)track.h * shown / rows->list.count);
    thumb.h = WG_MIN(WG_MAX(thumb.h, wg_px(ui, SHORTEST_THUMB)), track.h);
    thumb.y += (int32_t)((double)(track.h - thumb.h) * rows->first / (rows->list.count - shown));
    wg_fill(ui, rows->track, WG_INK_WELL);
    wg_fill(ui, transposed_if(rows->list.is_across, thumb), WG_INK_RULE);
    wg_hint(ui, rows->track, "There is more than fits: drag this bar, or turn the wheel.");
}

WgRows wg_scroll(WgUi *ui, WgScroll *scroll, WgList list, WgRect area) {
    WgRect upright = transposed_if(list.is_across, area);
    const int32_t shown = WG_MAX(upright.h, 0) / WG_MAX(list.pitch, 1);
    WgRows rows = {list, 0, WG_MIN(list.count, (uint32_t)shown), area, {0}};
    if (shown == 0 || list.count <= (uint32_t)shown) {
        *scroll = (WgScroll){0};
        return rows;
    }
    rows.track = transposed_if(list.is_across, wg_cut_right(&upright, wg_px(ui, BAR)));
    wg_cut_right(&upright, wg_px(ui, BAR_GAP));
    rows.area = transposed_if(list.is_across, upright);
    follow(scroll, list.followed, shown);
    take_pointer(ui, scroll, &rows, shown);
    scroll->first = WG_CLAMP(scroll->first, 0, (int32_t)list.count - shown);
    rows.first = (uint32_t)scroll->first;
    rows.end = rows.first + (uint32_t)shown;
    draw_bar(ui, &rows);
    return rows;
}

WgRect wg_row(const WgRows *rows, uint32_t row) {
    WgRect rect = transposed_if(rows->list.is_across, rows->area);
    rect.y += (int32_t)(row - rows->first) * rows->list.pitch;
    rect.h = rows->list.pitch;
    return transposed_if(rows->list.is_across, rect);
}

void wg_scroll_tick(WgUi *ui, const WgRows *rows, uint32_t row, double share, WgColour colour) {
    WgRect tick = transposed_if(rows->list.is_across, rows->track);
    const int32_t thickness = wg_px(ui, 2);
    tick.y += (int32_t)((double)(tick.h - thickness) * row / rows->list.count);
    tick.h = thickness;
    tick.w = (int32_t)lround(tick.w * share);
    wg_fill_colour(ui, transposed_if(rows->list.is_across, tick), colour);
}
