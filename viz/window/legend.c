#include "viz/window/legend.h"

#include "viz/report/format.h"

enum { ROW_HEIGHT = 17, SWATCH = 10, SWATCH_GAP = 4, ENTRY_GAP = 12, MARGIN = 6 };

void wg_legend_add_several(WgLegend *legend, const WgColour *colours, size_t count,
                           const char *meaning, const char *hint) {
    if (legend->count == WG_MOST_LEGEND_ENTRIES) {
        return;
    }
    WgLegendEntry *entry = &legend->entries[legend->count++];
    entry->colour_count = WG_MIN(count, WG_MOST_SWATCHES);
    for (size_t i = 0; i < entry->colour_count; i++) {
        entry->colours[i] = colours[i];
    }
    wg_copy_text(entry->meaning, sizeof entry->meaning, meaning);
    wg_copy_text(entry->hint, sizeof entry->hint, hint);
}

void wg_legend_add(WgLegend *legend, WgColour colour, const char *meaning, const char *hint) {
    wg_legend_add_several(legend, &colour, 1, meaning, hint);
}

void wg_legend_add_owners(WgLegend *legend, const char *meaning, const char *hint) {
    const WgTheme theme = legend->theme;
    const WgColour colours[] = {wg_owner_colour(theme, 0), wg_owner_colour(theme, 1),
                                wg_owner_colour(theme, 2), wg_owner_colour(theme, 3)};
    wg_legend_add_several(legend, colours, WG_COUNT(colours), meaning, hint);
}

void wg_legend_add_stalls(WgLegend *legend, const WgCounters *counters) {
    for (WgStall stall = 0; stall < WG_STALL_COUNT; stall++) {
        if (counters->stall_cycles[stall] > 0) {
            const WgCounterInfo *info = &wg_stall_info[stall];
            wg_legend_add(legend, wg_stall_colour(legend->theme, stall),
                          wg_format_words(info->name).text,
                          wg_format("The warp's state: %s.", info->help).text);
        }
    }
}

static int32_t swatches_width(const WgUi *ui, const WgLegendEntry *entry) {
    const int32_t count = (int32_t)entry->colour_count;
    return count == 0 ? 0 : count * wg_px(ui, SWATCH + 1) + wg_px(ui, SWATCH_GAP);
}

static void draw_entry(WgUi *ui, const WgLegendEntry *entry, WgRect box) {
    wg_hint(ui, box, "%s", entry->hint);
    WgRect swatches = wg_cut_left(&box, swatches_width(ui, entry));
    for (size_t i = 0; i < entry->colour_count; i++) {
        const WgRect place = wg_cut_left(&swatches, wg_px(ui, SWATCH + 1));
        const WgRect swatch = wg_rect_centred(place, wg_px(ui, SWATCH), wg_px(ui, SWATCH));
        wg_fill(ui, wg_rect_inset(swatch, -1, -1), WG_INK_RULE);
        wg_fill_colour(ui, swatch, entry->colours[i]);
    }
    wg_label(ui, box,
             entry->colour_count > 0 ? WG_STYLE(SMALL, TEXT, LEFT)
                                     : WG_STYLE(SMALL, FAINT_TEXT, LEFT),
             "%s", entry->meaning);
}

void wg_legend_draw(WgUi *ui, const WgLegend *legend, WgRect *rest) {
    const int32_t room = rest->w - 2 * wg_px(ui, MARGIN);
    WgRect boxes[WG_MOST_LEGEND_ENTRIES];
    WgRect box = {0, 0, 0, wg_px(ui, ROW_HEIGHT)};
    for (size_t i = 0; i < legend->count; i++) {
        const WgLegendEntry *entry = &legend->entries[i];
        box.w = swatches_width(ui, entry) + wg_text_width(ui->fonts, WG_FONT_SMALL, entry->meaning);
        if (box.x > 0 && box.x + box.w > room) {
            box = (WgRect){0, box.y + box.h, box.w, box.h};
        }
        boxes[i] = box;
        box.x += box.w + wg_px(ui, ENTRY_GAP);
    }
    if (legend->count == 0) {
        return;
    }
    const WgRect strip = wg_cut_bottom(rest, box.y + box.h + wg_px(ui, 2));
    wg_region(ui, strip, "legend");
    for (size_t i = 0; i < legend->count; i++) {
        boxes[i].x += strip.x + wg_px(ui, MARGIN);
        boxes[i].y += strip.y + wg_px(ui, 2);
        draw_entry(ui, &legend->entries[i], boxes[i]);
    }
}
