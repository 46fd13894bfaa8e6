/* The list of keys and gestures, over everything else. */
#include "viz/window/views/views.h"

#include <string.h>

enum { WIDTH = 1040, COLUMNS = 3, KEY_WIDTH = 78, GAP = 8, HEADING_HEIGHT = 28, MOST_ROWS = 96 };

static const WgKeyHelp gestures[] = {
    {"Hover", "Explain what is under the pointer"},
    {"Click", "Select; on a die, again to go inside"},
    {"Wheel", "Zoom a timeline, or scroll a list"},
    {"Shift+Wheel", "Make the SM rows taller or shorter"},
    {"Drop", "Open records or a lesson"},
    {NULL, NULL},
};

typedef struct {
    WgKeyHelp rows[MOST_ROWS];
    size_t count, own_count; /* the first rows are the lesson's and the page's own */
} Listing;

/* A key that is already listed has been taken over by the lesson or the page. */
static void list_key(Listing *listing, WgKeyHelp binding) {
    const WgText key = wg_format(" %s,", binding.key);
    for (size_t i = 0; i < listing->own_count; i++) {
        if (strstr(wg_format(" %s,", listing->rows[i].key).text, key.text) != NULL) {
            return;
        }
    }
    if (listing->count < MOST_ROWS) {
        listing->rows[listing->count++] = binding;
    }
}

static void list_keys(Listing *listing, const WgKeyHelp *bindings) {
    for (; bindings != NULL && bindings->key != NULL; bindings++) {
        list_key(listing, *bindings);
    }
}

static void list_all(Listing *listing, const WgViewer *viewer) {
    list_keys(listing, viewer->course.is_open ? wg_course_keys : NULL);
    listing->own_count = listing->count;
    list_keys(listing, wg_page(viewer->page)->keys);
    listing->own_count = listing->count;
    for (WgAction action = 0; action < WG_ACTION_COUNT; action++) {
        list_key(listing, (WgKeyHelp){wg_action_key(action), wg_action_help(action)});
    }
    list_keys(listing, gestures);
}

static int32_t cap_width(const WgUi *ui, WgKeyHelp binding) {
    return WG_MAX(wg_px(ui, KEY_WIDTH),
                  wg_text_width(ui->fonts, WG_FONT_SMALL, binding.key) + wg_px(ui, 4));
}

static int32_t height_of(const WgUi *ui, WgKeyHelp binding, int32_t width) {
    const int32_t room = width - cap_width(ui, binding) - 2 * wg_px(ui, GAP);
    return wg_paragraph_height(ui, room, WG_FONT_SMALL, binding.help) + wg_px(ui, 3);
}

static void draw_binding(WgUi *ui, WgRect row, WgKeyHelp binding, bool is_own) {
    WgRect column = wg_cut_left(&row, cap_width(ui, binding));
    const WgRect cap = wg_cut_top(&column, wg_line_height(ui, WG_FONT_SMALL));
    wg_panel(ui, cap, is_own ? WG_INK_ACCENT : WG_INK_CONTROL);
    wg_label(ui, cap, is_own ? WG_STYLE(SMALL, ON_ACCENT, CENTRE) : WG_STYLE(SMALL, TEXT, CENTRE),
             "%s", binding.key);
    row = wg_rect_inset(row, wg_px(ui, GAP), 0);
    wg_paragraph(ui, &row, WG_STYLE(SMALL, TEXT, LEFT), binding.help);
}

void wg_view_help(WgUi *ui, WgViewer *viewer) {
    Listing listing = {.count = 0};
    list_all(&listing, viewer);
    const int32_t width = WG_MIN(wg_px(ui, WIDTH), ui->bounds.w - wg_px(ui, 6 * GAP)) / COLUMNS;
    int32_t total = 0;
    for (size_t i = 0; i < listing.count; i++) {
        total += height_of(ui, listing.rows[i], width);
    }
    /* A column runs past its share by at most one row. */
    const int32_t share = total / COLUMNS + 1;
    WgRect sheet =
        wg_sheet(ui, COLUMNS * width,
                 wg_px(ui, HEADING_HEIGHT) + share + 2 * wg_line_height(ui, WG_FONT_SMALL));
    WgRect heading = wg_cut_top(&sheet, wg_px(ui, HEADING_HEIGHT));
    wg_label(ui, wg_cut_left(&heading, width), WG_STYLE(TITLE, TEXT, LEFT), "Keys and mouse");
    if (listing.own_count > 0) {
        wg_label(ui, heading, WG_STYLE(SMALL, FAINT_TEXT, RIGHT),
                 "The coloured keys belong to this page or lesson.");
    }
    WgRect row = {sheet.x, sheet.y, width, 0};
    for (size_t i = 0; i < listing.count; i++, row.y += row.h) {
        if (row.y - sheet.y >= share) {
            row = (WgRect){row.x + width, sheet.y, width, 0};
        }
        row.h = height_of(ui, listing.rows[i], width);
        draw_binding(ui, row, listing.rows[i], i < listing.own_count);
    }
    if (wg_clicked(ui, ui->bounds)) {
        viewer->help_open = false;
    }
}
