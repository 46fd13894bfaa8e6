/* The hovered block's tooltip: where and when it ran on each side. */
#include "viz/window/views/views.h"

enum { ROW_SIDE, ROW_SM, ROW_GPC, ROW_SLOTS, ROW_START, ROW_END, ROW_LIFE, ROW_COUNT };
enum { CAPTION_WIDTH = 52, COLUMN_GAP = 14, WIDEST_COLUMN = 240 };

static const char *const captions[ROW_COUNT] = {"", "SM", "GPC", "Slots", "Start", "End", "Lasts"};

typedef struct {
    WgText rows[ROW_COUNT];
    int32_t width;
} Column;

static void fill_column(WgUi *ui, Column *column, const WgScene *scene, size_t side,
                        uint32_t block) {
    const WgSide *shown = &scene->sides[side];
    const WgBlockSpan *span = wg_side_block(shown, block);
    if (!shown->present) {
        return;
    }
    column->rows[ROW_SIDE] = wg_format("%s", wg_scene_side_name(scene, side));
    column->rows[ROW_SM] = span == NULL ? wg_format("not placed") : wg_format("%u", span->sm);
    if (span != NULL) {
        const uint32_t gpc = shown->record.topology.gpc_of_sm[span->sm];
        column->rows[ROW_GPC] = gpc == WG_GPC_UNKNOWN ? wg_format("unknown") : wg_format("%u", gpc);
        column->rows[ROW_SLOTS] = wg_say_slots(shown->kernel, block);
        column->rows[ROW_START] = wg_say_instant((double)span->start_ns);
        column->rows[ROW_END] = wg_say_instant((double)span->end_ns);
        column->rows[ROW_LIFE] = wg_say_instant((double)span->end_ns - (double)span->start_ns);
    }
    for (size_t row = 0; row < ROW_COUNT; row++) {
        const int32_t width = wg_text_width(ui->fonts, WG_FONT_BODY, column->rows[row].text);
        column->width = WG_MAX(column->width, width);
    }
    column->width = WG_MIN(column->width, wg_px(ui, WIDEST_COLUMN)) + wg_px(ui, COLUMN_GAP);
}

static WgText say_block(const WgScene *scene, uint32_t block) {
    const WgDim3 grid = wg_scene_kernel(scene)->grid;
    const uint32_t wave = block / scene->wave_size + 1;
    if (grid.x == 0 || grid.y == 0 || (grid.y == 1 && grid.z == 1)) {
        return wg_format("Block %u, wave %u", block, wave);
    }
    return wg_format("Block %u (%u, %u, %u), wave %u", block, block % grid.x,
                     block / grid.x % grid.y, block / grid.x / grid.y, wave);
}

void wg_view_block_card(WgUi *ui, const WgViewer *viewer) {
    const WgScene *scene = &viewer->scene;
    const WgText title = say_block(scene, viewer->hovered_block);
    Column columns[WG_SIDES];
    int32_t width = wg_px(ui, CAPTION_WIDTH);
    for (size_t side = 0; side < WG_SIDES; side++) {
        columns[side] = (Column){0};
        if (side == 0 || viewer->hiding == WG_HIDE_NOTHING) {
            fill_column(ui, &columns[side], scene, side, viewer->hovered_block);
        }
        width += columns[side].width;
    }
    const char *offer = "Two clicks on the left die open its SM.";
    width = WG_MAX(width, wg_text_width(ui->fonts, WG_FONT_SMALL, offer));
    const int32_t line = wg_line_height(ui, WG_FONT_BODY);
    const int32_t title_width = wg_text_width(ui->fonts, WG_FONT_STRONG, title.text);
    WgRect card = wg_popup(ui, WG_MAX(width, title_width), (ROW_COUNT + 2) * line);
    wg_label(ui, wg_cut_bottom(&card, line), WG_STYLE(SMALL, FAINT_TEXT, LEFT), "%s", offer);
    wg_label(ui, wg_cut_top(&card, line), WG_STYLE(STRONG, TEXT, LEFT), "%s", title.text);
    for (size_t row = 0; row < ROW_COUNT; row++) {
        WgRect cells = wg_cut_top(&card, line);
        wg_label(ui, wg_cut_left(&cells, wg_px(ui, CAPTION_WIDTH)),
                 WG_STYLE(BODY, FAINT_TEXT, LEFT), "%s", captions[row]);
        for (size_t side = 0; side < WG_SIDES; side++) {
            wg_label(ui, wg_cut_left(&cells, columns[side].width),
                     row == ROW_SIDE ? WG_STYLE(BODY, ACCENT, LEFT) : WG_STYLE(BODY, TEXT, LEFT),
                     "%s", columns[side].rows[row].text);
        }
    }
}
