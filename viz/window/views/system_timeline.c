/* Every step of the program on its unit's lane. Set-up can take ten thousand times as long as a
 * kernel, so steps get equal columns, and a strip under them shows the true proportions. */
#include "viz/window/views/scroll.h"
#include "viz/window/views/system.h"

#include <math.h>

enum { NARROWEST_COLUMN = 48, WIDEST_COLUMN = 110, SCROLL_BAR = 12, ROOMY_PAGE = 480 };
enum { NAME_LINE, FIRST_LANE, OTHER_LINE = FIRST_LANE + WG_UNIT_COUNT, LINES };

static WgRect line_of(const WgUi *ui, WgRect column, uint32_t line) {
    return wg_cell(column, 1, LINES, line, wg_px(ui, 2));
}

static void draw_other_time(WgUi *ui, const WgViewer *viewer, uint32_t index, WgRect cell) {
    const WgScene *scene = &viewer->scene;
    const WgSide *side = &scene->sides[1];
    if (!scene->sides[0].present || !side->present || viewer->hiding != WG_HIDE_NOTHING) {
        return;
    }
    const WgRunStep step = wg_run_step(wg_system_record(viewer), index);
    const WgActivity *other = wg_other_step(viewer, index);
    const WgKernelRecord *kernel = wg_other_kernel(viewer, index);
    if (other == NULL && kernel == NULL) {
        wg_label(ui, cell, WG_STYLE(SMALL, FAINT_TEXT, CENTRE), "–");
        wg_hint(ui, cell,
                "That record has no time for this step. A real GPU shows only the "
                "host's calls and each kernel's duration.");
        return;
    }
    const double ns = other != NULL ? wg_activity_ns(other) : kernel->duration_ns;
    const bool is_call = other != NULL && side->record.source == WG_SOURCE_GPU;
    wg_region(ui, cell, "other step %u", index);
    wg_fitting(ui, cell, WG_STYLE(SMALL, TEXT, CENTRE), wg_say_roughly(ns).text, NULL);
    wg_hint(ui, cell, "%s: %s took %s%s.", wg_scene_side_name(scene, 1), step.name,
            wg_say_duration(ns).text,
            is_call ? " of the host's time, in the program's first run" : "");
}

static void draw_step(WgUi *ui, const WgViewer *viewer, uint32_t index, WgRect column) {
    const WgRunStep step = wg_run_step(wg_system_record(viewer), index);
    const WgRect inside = {column.x + 1, column.y, column.w - 2, column.h};
    const WgRect bar = line_of(ui, inside, FIRST_LANE + step.unit);
    wg_region(ui, bar, "%s on %s, step %u", step.name, wg_units[step.unit].name, index);
    wg_fitting(ui, line_of(ui, inside, NAME_LINE), WG_STYLE(SMALL, TEXT, CENTRE), step.name,
               step.brief);
    wg_chip(ui, bar, wg_ink(ui->theme, wg_purpose_ink(step.purpose)),
            viewer->hiding == WG_HIDE_NOTHING ? wg_say_roughly(wg_activity_ns(step.activity)).text
                                              : "",
            NULL);
    if (wg_hovered(ui, column)) {
        wg_hint(ui, column, "%s (%s)", step.help, wg_say_step(viewer, index).text);
    }
    draw_other_time(ui, viewer, index, line_of(ui, inside, OTHER_LINE));
}

static void draw_lanes(WgUi *ui, const WgViewer *viewer, WgRect names, WgRect lanes) {
    const WgTextStyle style = WG_STYLE(SMALL, FAINT_TEXT, LEFT);
    wg_label(ui, line_of(ui, names, NAME_LINE), style, "In order");
    wg_hint(ui, line_of(ui, names, NAME_LINE),
            "Every step gets the same width, however long it takes. Click or drag to go there.");
    for (WgUnit unit = 0; unit < WG_UNIT_COUNT; unit++) {
        const WgRect name = line_of(ui, names, FIRST_LANE + unit);
        wg_label(ui, name, WG_STYLE(SMALL, TEXT, LEFT), "%s", wg_units[unit].name);
        wg_hint(ui, name, "%s", wg_units[unit].help);
        wg_veil(ui, line_of(ui, lanes, FIRST_LANE + unit), WG_INK_GROUP, WG_OPAQUE / 2);
    }
    const WgScene *scene = &viewer->scene;
    const char *note = !scene->sides[0].present
                           ? "These are the host's call times: a real GPU cannot show the steps "
                             "inside it."
                       : !scene->sides[1].present || viewer->hiding != WG_HIDE_NOTHING
                           ? wg_why_no_other_side(viewer)
                           : "";
    wg_fitting(ui, line_of(ui, names, OTHER_LINE), style, wg_scene_side_name(scene, 1), "Other");
    wg_label(ui, line_of(ui, lanes, OTHER_LINE), style, "%s", note);
}

static void draw_steps(WgUi *ui, WgViewer *viewer, WgRect names, WgRect area, int32_t pitch) {
    const uint32_t count = (uint32_t)wg_system_record(viewer)->activity_count;
    const WgStand stand = wg_system_stand(viewer);
    const WgList list = {count, pitch, ui->pointer.down ? WG_NO_ROW : stand.step, true};
    const WgRows columns = wg_scroll(ui, &viewer->pages.steps, list, area);
    names.h = columns.area.h;
    draw_lanes(ui, viewer, names, columns.area);
    for (uint32_t index = columns.first; index < columns.end; index++) {
        WgRect column = wg_row(&columns, index);
        if (index == stand.step) {
            wg_veil(ui, column, WG_INK_ACCENT, WG_OPAQUE / 6);
            const WgRect first = line_of(ui, column, FIRST_LANE);
            const WgRect cursor = {column.x + (int32_t)(stand.progress * (column.w - 2)), first.y,
                                   wg_px(ui, 2), line_of(ui, column, OTHER_LINE).y - first.y};
            wg_fill(ui, cursor, WG_INK_CURSOR);
        }
        if (ui->canvas != NULL) {
            draw_step(ui, viewer, index, column);
        }
    }
    if (wg_dragged(ui, columns.area) && columns.end > 0) {
        const double along = columns.first + (double)(ui->pointer.at.x - area.x) / pitch;
        const uint32_t step = (uint32_t)WG_CLAMP(floor(along), columns.first, columns.end - 1);
        viewer->pages.is_touring = false;
        wg_system_go(viewer, step, WG_CLAMP(along - step, 0, 1));
    }
}

static void draw_to_scale(WgUi *ui, const WgViewer *viewer, WgRect strip) {
    const WgRecord *record = wg_system_record(viewer);
    double end_ns = 1;
    double kernel_ns = 0;
    for (size_t i = 0; i < record->activity_count; i++) {
        end_ns = fmax(end_ns, record->activities[i].end_ns);
    }
    for (size_t i = 0; i < record->kernel_count; i++) {
        kernel_ns += record->kernels[i].duration_ns;
    }
    const WgText total = wg_format("%s in all, %.3g%% of it in kernels",
                                   wg_say_roughly(end_ns).text, 100 * kernel_ns / end_ns);
    wg_hint(ui, strip, "The same steps in true proportion, each at least a pixel wide: %s.",
            total.text);
    wg_label(ui, wg_take_right(ui, &strip, wg_text_width(ui->fonts, WG_FONT_SMALL, total.text)),
             WG_STYLE(SMALL, TEXT, RIGHT), "%s", total.text);
    strip = wg_rect_inset(strip, 0, wg_px(ui, 3));
    wg_fill(ui, strip, WG_INK_GROUP);
    for (uint32_t i = 0; i < record->activity_count; i++) {
        const WgRunStep step = wg_run_step(record, i);
        const int32_t from = (int32_t)(step.activity->start_ns / end_ns * (strip.w - 1));
        const int32_t to = (int32_t)(step.activity->end_ns / end_ns * (strip.w - 1));
        wg_fill(ui, (WgRect){strip.x + from, strip.y, WG_MAX(to - from, 1), strip.h},
                wg_purpose_ink(step.purpose));
    }
}

void wg_system_timeline(WgUi *ui, WgViewer *viewer, WgRect *rest) {
    const int32_t spacing = wg_px(ui, rest->h >= wg_px(ui, ROOMY_PAGE) ? 7 : 3);
    const int32_t line = wg_font_height(ui->fonts, WG_FONT_SMALL) + spacing;
    const int32_t name_width = wg_text_width(ui->fonts, WG_FONT_SMALL, "Copy engines ");
    const int32_t count = (int32_t)wg_system_record(viewer)->activity_count;
    const int32_t share = (rest->w - name_width - wg_px(ui, 24)) / count;
    const int32_t pitch = WG_CLAMP(share, wg_px(ui, NARROWEST_COLUMN), wg_px(ui, WIDEST_COLUMN));
    const int32_t height = (LINES + 1) * line + wg_px(ui, 10 + (pitch > share ? SCROLL_BAR : 0));
    WgRect area = wg_card(ui, wg_take_bottom(ui, rest, height), "timeline");
    WgRect names = wg_take_left(ui, &area, name_width);
    const WgRect scale_name = wg_cut_bottom(&names, line);
    const WgRect scale = wg_cut_bottom(&area, line);
    if (viewer->hiding == WG_HIDE_NOTHING && ui->canvas != NULL) {
        wg_label(ui, scale_name, WG_STYLE(SMALL, FAINT_TEXT, LEFT), "To scale");
        draw_to_scale(ui, viewer, scale);
    }
    draw_steps(ui, viewer, names, area, pitch);
}
