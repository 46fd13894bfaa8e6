#include "viz/window/screen.h"

#include "viz/window/views/views.h"

#include <math.h>

enum { GAP = 6, SIDEBAR_WIDTH = 194, HEADER_HEIGHT = 42, TRANSPORT_HEIGHT = 32 };
enum { LESSON_WIDTH = 290, NAVIGATION_HEIGHT = 24, HINT_WIDTH = 340 };

WgStatus wg_screen_open(WgScreen *screen, WgError *error) {
    *screen = (WgScreen){.pointer.at = {-1, -1}, .zoom = 1};
    return wg_fonts_open(&screen->fonts, error);
}

void wg_screen_close(WgScreen *screen) {
    wg_fonts_close(screen->fonts);
    wg_canvas_free(&screen->canvas);
}

WgStatus wg_screen_resize(WgScreen *screen, int32_t width, int32_t height, WgError *error) {
    const double fitting = fmin((double)width / WG_BASE_WIDTH, (double)height / WG_BASE_HEIGHT);
    screen->bounds = (WgRect){0, 0, width, height};
    screen->scale = screen->zoom * fmax(fitting, (double)WG_LEAST_WIDTH / WG_BASE_WIDTH);
    return wg_fonts_set_scale(screen->fonts, screen->scale, error);
}

static void lay_out_sidebar(WgUi *ui, WgViewer *viewer, WgRect area) {
    wg_fill(ui, area, WG_INK_PANEL);
    area = wg_rect_inset(area, wg_px(ui, GAP), wg_px(ui, GAP));
    const WgRect name = wg_cut_top(&area, wg_px(ui, HEADER_HEIGHT - 2 * GAP));
    wg_label(ui, wg_rect_inset(name, wg_px(ui, GAP), 0), WG_STYLE(TITLE, ACCENT, LEFT),
             "Warpglass");

    WgRect buttons = wg_cut_bottom(&area, wg_px(ui, 26));
    wg_button(ui, viewer, wg_cut_left(&buttons, (buttons.w - wg_px(ui, GAP)) / 2), WG_ACTION_THEME,
              viewer->theme == WG_THEME_DARK ? "Light" : "Dark");
    wg_cut_left(&buttons, wg_px(ui, GAP));
    wg_button(ui, viewer, buttons, WG_ACTION_HELP, "Keys");

    wg_cut_bottom(&area, wg_px(ui, GAP));
    (viewer->course.is_open ? wg_view_lesson : wg_view_workloads)(ui, viewer, area);
}

static void lay_out_page(WgUi *ui, WgViewer *viewer, WgRect area) {
    const WgPage *page = wg_page(viewer->page);
    const char *obstacle = wg_page_obstacle(viewer);
    if (obstacle != NULL) {
        wg_panel(ui, area, WG_INK_PANEL);
        wg_message(ui, area, "Nothing to show yet", obstacle);
        return;
    }
    if (page->legend != NULL) {
        WgLegend legend = {.theme = ui->theme};
        page->legend(viewer, &legend);
        wg_legend_draw(ui, &legend, &area);
    }
    wg_region(ui, area, "page");
    page->draw(ui, viewer, area);
}

static void lay_out_middle(WgUi *ui, WgViewer *viewer, WgRect area) {
    const int32_t gap = wg_px(ui, GAP / 2.0);
    const bool is_of_run =
        viewer->page != WG_PAGE_GALLERY && wg_scene_lead(&viewer->scene)->present;
    wg_cut_top(&area, gap);
    wg_view_navigation(ui, viewer, wg_cut_top(&area, wg_px(ui, NAVIGATION_HEIGHT)));
    if (is_of_run) {
        wg_view_header(ui, viewer, wg_cut_top(&area, wg_px(ui, HEADER_HEIGHT)));
    } else {
        wg_cut_top(&area, gap);
    }
    if (is_of_run && viewer->page != WG_PAGE_ANALYSIS) {
        const WgRect transport = wg_cut_bottom(&area, wg_px(ui, TRANSPORT_HEIGHT));
        wg_cut_bottom(&area, gap);
        wg_panel(ui, transport, WG_INK_PANEL);
        wg_view_transport(ui, viewer, wg_rect_inset(transport, 2 * gap, 0));
    }
    wg_view_notices(ui, viewer, &area);
    lay_out_page(ui, viewer, area);
}

static void show_hint(WgUi *ui) {
    const WgText hint = wg_format("%s", ui->hint);
    const int32_t width =
        WG_MIN(wg_text_width(ui->fonts, WG_FONT_BODY, hint.text), wg_px(ui, HINT_WIDTH));
    WgRect inside = wg_popup(ui, width, wg_paragraph_height(ui, width, WG_FONT_BODY, hint.text));
    wg_paragraph(ui, &inside, WG_STYLE(BODY, TEXT, LEFT), hint.text);
}

static void run_pass(const WgScreen *screen, WgViewer *viewer, WgCanvas *canvas) {
    WgUi ui = {.canvas = canvas,
               .fonts = screen->fonts,
               .theme = viewer->theme,
               .scale = screen->scale,
               .bounds = screen->bounds,
               .pointer = viewer->help_open ? (WgPointer){.at = {-1, -1}} : screen->pointer};
    const bool help_open = viewer->help_open;
    WgRect area = screen->bounds;
    wg_fill(&ui, area, WG_INK_BACKDROP);
    lay_out_sidebar(
        &ui, viewer,
        wg_cut_left(&area, wg_px(&ui, viewer->course.is_open ? LESSON_WIDTH : SIDEBAR_WIDTH)));
    wg_cut_bottom(&area, wg_px(&ui, GAP));
    lay_out_middle(&ui, viewer, wg_rect_inset(area, wg_px(&ui, GAP), 0));

    if (help_open) {
        ui.pointer = screen->pointer;
        wg_view_help(&ui, viewer);
    } else if (viewer->hovered_block != WG_NO_BLOCK) {
        wg_view_block_card(&ui, viewer);
    } else if (ui.hint[0] != '\0' && !ui.pointer.down) {
        show_hint(&ui);
    }
}

void wg_screen_point(WgScreen *screen, WgViewer *viewer) {
    viewer->hovered_block = WG_NO_BLOCK;
    run_pass(screen, viewer, NULL);
    screen->pointer.clicked = false;
    screen->pointer.wheel = 0;
}

WgStatus wg_screen_lay_out(WgScreen *screen, WgViewer *viewer, WgError *error) {
    wg_screen_point(screen, viewer);
    wg_canvas_clear(&screen->canvas);
    run_pass(screen, viewer, &screen->canvas);
    return screen->canvas.out_of_memory ? WG_OUT_OF_MEMORY(error) : WG_OK;
}
