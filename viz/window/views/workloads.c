/* The list of built-in workloads. A click runs one on the model, and unfolds its variants. */
#include "viz/window/views/views.h"

enum { ROW_HEIGHT = 22, MARGIN = 6, INDENT = 10 };

/* Settings too long for one line take a second. */
static int32_t height_of(const WgUi *ui, const WgCatalogEntry *entry, int32_t width) {
    const int32_t room = width - 2 * wg_px(ui, MARGIN) - wg_px(ui, INDENT);
    const bool wraps = wg_text_width(ui->fonts, WG_FONT_SMALL, entry->settings) > room;
    return wg_px(ui, ROW_HEIGHT) + (wraps ? wg_line_height(ui, WG_FONT_SMALL) : 0);
}

static void draw_row(WgUi *ui, WgViewer *viewer, size_t index, WgRect row) {
    const WgCatalog *catalog = &viewer->catalog;
    const WgCatalogEntry *entry = &catalog->entries[index];
    wg_region(ui, row, "entry %s", wg_say_target(entry->workload, entry->settings).text);
    if (index == catalog->shown || wg_hovered(ui, row)) {
        wg_panel(ui, row, index == catalog->shown ? WG_INK_SELECTION : WG_INK_CONTROL);
    }
    if (index == catalog->focus && index != catalog->shown) {
        wg_outline(ui, row, WG_INK_ACCENT, wg_px(ui, 1));
    }
    WgRect words = wg_rect_inset(row, wg_px(ui, MARGIN), 0);
    if (entry->parent == index) {
        wg_label(ui, words,
                 index == catalog->unfolded ? WG_STYLE(STRONG, TEXT, LEFT)
                                            : WG_STYLE(BODY, TEXT, LEFT),
                 "%s", entry->workload);
    } else {
        WgRect indent = wg_cut_left(&words, wg_px(ui, INDENT));
        wg_fill(ui, wg_cut_left(&indent, wg_px(ui, 1)), WG_INK_RULE);
        wg_cut_top(&words, (wg_px(ui, ROW_HEIGHT) - wg_line_height(ui, WG_FONT_SMALL)) / 2);
        wg_paragraph(ui, &words, WG_STYLE(SMALL, TEXT, LEFT), entry->settings);
    }
    wg_hint(ui, row, "%s\n%s", entry->summary, entry->parameters);
    if (wg_clicked(ui, row)) {
        wg_viewer_load(viewer, index);
    }
}

static int32_t rows_before(const WgCatalog *catalog, size_t entry) {
    int32_t rows = 0;
    for (size_t i = 0; i < entry; i++) {
        rows += wg_catalog_is_listed(catalog, i) ? 1 : 0;
    }
    return rows;
}

/* How many rows are sure to fit, wherever the list is scrolled to. */
static int32_t room_for_rows(const WgUi *ui, const WgCatalog *catalog, WgRect area) {
    const int32_t usual = wg_px(ui, ROW_HEIGHT);
    for (size_t i = 0; i < catalog->count; i++) {
        if (wg_catalog_is_listed(catalog, i)) {
            area.h -= height_of(ui, &catalog->entries[i], area.w) - usual;
        }
    }
    return WG_MAX(area.h / usual, 1);
}

static void scroll(WgUi *ui, WgCatalog *catalog, WgRect area) {
    wg_scroll_list(ui, area, &catalog->top_row, rows_before(catalog, catalog->count),
                   room_for_rows(ui, catalog, area),
                   catalog->focus_moved ? rows_before(catalog, catalog->focus) : -1);
    catalog->focus_moved = false;
}

void wg_view_workloads(WgUi *ui, WgViewer *viewer, WgRect area) {
    WgCatalog *catalog = &viewer->catalog;
    const WgRect heading =
        wg_rect_inset(wg_cut_top(&area, wg_px(ui, ROW_HEIGHT)), wg_px(ui, MARGIN), 0);
    wg_label(ui, heading, WG_STYLE(SMALL, FAINT_TEXT, LEFT), "WORKLOADS");
    wg_cut_top(&area, wg_px(ui, 2));
    WgRect words = wg_rect_inset(area, wg_px(ui, MARGIN), 0);
    wg_paragraph(ui, &words, WG_STYLE(SMALL, NOTICE_TEXT, LEFT), catalog->problem);

    scroll(ui, catalog, area);
    /* A click unfolds another workload, which must not slide a second row under it. */
    const WgCatalog before = *catalog;
    int32_t row = 0;
    for (size_t i = 0; i < before.count; i++) {
        if (!wg_catalog_is_listed(&before, i) || row++ < before.top_row) {
            continue;
        }
        const int32_t height = height_of(ui, &before.entries[i], area.w);
        const WgRect place = wg_cut_top(&area, height);
        if (place.h == height) {
            draw_row(ui, viewer, i, place);
        }
    }
}
