/* A card for each lesson. */
#include "viz/report/layout.h"
#include "viz/window/views/views.h"

#include <string.h>

enum {
    GAP = 8,
    MARGIN = 10,
    LEAST_CARD_WIDTH = 240,
    LEAST_CARD_HEIGHT = 110,
    TALL_CARD = 185,
    BADGE = 24
};

static const WgKeyHelp keys[] = {
    {"Arrows", "Choose a lesson"}, {"Return", "Start it"}, {NULL, NULL}};

static void draw_title(WgUi *ui, const WgLesson *lesson, size_t index, WgRect *rest) {
    const int32_t badge_size = wg_px(ui, BADGE), indent = badge_size + wg_px(ui, GAP);
    const char *title = lesson->step_count > 0 ? lesson->title : lesson->name;
    const int32_t height = wg_paragraph_height(ui, rest->w - indent, WG_FONT_STRONG, title);
    WgRect row = wg_cut_top(rest, WG_MAX(height, badge_size));
    const WgRect badge = {row.x, row.y, badge_size, badge_size};
    wg_panel(ui, badge, WG_INK_ACCENT);
    wg_label(ui, badge, WG_STYLE(STRONG, ON_ACCENT, CENTRE), "%zu", index + 1);
    wg_cut_left(&row, indent);
    wg_cut_top(&row, (row.h - height) / 2);
    wg_paragraph(ui, &row, WG_STYLE(STRONG, TEXT, LEFT), title);
    wg_cut_top(rest, wg_px(ui, GAP / 2.0));
}

/* Their titles on a tall card where all fit, else their number. */
static void draw_steps(WgUi *ui, const WgLesson *lesson, bool is_tall, WgRect rest) {
    const WgTextStyle style = WG_STYLE(SMALL, FAINT_TEXT, LEFT);
    const int32_t line = wg_line_height(ui, style.font);
    if (is_tall && (int32_t)lesson->step_count * line <= rest.h) {
        WgRect list = wg_cut_bottom(&rest, (int32_t)lesson->step_count * line);
        for (uint32_t step = 0; step < lesson->step_count; step++) {
            wg_line(ui, &list, style, "%u. %s", step + 1, lesson->steps[step].title);
        }
    } else {
        wg_label(ui, wg_cut_bottom(&rest, line), style, "%s",
                 wg_format_plural(lesson->step_count, "step").text);
    }
}

static void draw_card(WgUi *ui, WgViewer *viewer, size_t index, WgRect card) {
    const WgLesson *lesson = &viewer->course.lessons[index];
    wg_region(ui, card, "lesson %s", lesson->name);
    wg_panel(ui, card, wg_hovered(ui, card) ? WG_INK_SELECTION : WG_INK_PANEL);
    if (index == viewer->course.chosen) {
        wg_outline(ui, card, WG_INK_ACCENT, wg_px(ui, 2));
    }
    wg_hint(ui, card, "Start the lesson called %s (Return)", lesson->name);
    WgRect inside = wg_rect_inset(card, wg_px(ui, MARGIN), wg_px(ui, MARGIN));
    draw_title(ui, lesson, index, &inside);
    if (lesson->step_count > 0) {
        wg_paragraph(ui, &inside, WG_STYLE(BODY, TEXT, LEFT), lesson->about);
        draw_steps(ui, lesson, card.h >= wg_px(ui, TALL_CARD), inside);
    } else {
        wg_paragraph(ui, &inside, WG_STYLE(SMALL, NOTICE_TEXT, LEFT), lesson->problem);
    }
    if (wg_clicked(ui, card)) {
        wg_course_leave(viewer);
        viewer->course.chosen = index;
        wg_course_start_chosen(viewer);
    }
}

static void move_focus(WgViewer *viewer, int32_t cards) {
    WgCourse *course = &viewer->course;
    wg_course_leave(viewer);
    const int64_t wanted = (int64_t)course->chosen + cards;
    course->chosen = (size_t)WG_CLAMP(wanted, 0, (int64_t)course->lesson_count - 1);
}

static void draw_heading(WgUi *ui, size_t first, size_t last, size_t count, WgRect *rest) {
    WgRect words = wg_rect_inset(*rest, wg_px(ui, MARGIN), 0);
    wg_line(ui, &words, WG_STYLE(TITLE, TEXT, LEFT), "Lessons");
    wg_line(ui, &words, WG_STYLE(BODY, FAINT_TEXT, LEFT), "%s",
            last - first < count
                ? wg_format("%zu to %zu of %zu. The wheel and the arrow keys reach the others.",
                            first + 1, last, count)
                      .text
                : "Each step asks you to predict, then reveals the run. Drop a " WG_LESSON_SUFFIX
                  " file here to open your own.");
}

static void draw(WgUi *ui, WgViewer *viewer, WgRect area) {
    WgCourse *course = &viewer->course;
    if (course->lesson_count == 0) {
        wg_message(ui, area, "No lessons were found",
                   "They are read from share/warpglass/workloads, beside this program's folder.");
        return;
    }
    const int32_t gap = wg_px(ui, GAP);
    WgRect heading = wg_cut_top(&area, wg_line_height(ui, WG_FONT_TITLE) +
                                           wg_line_height(ui, WG_FONT_BODY) + gap);
    const int32_t columns = WG_MAX(area.w / wg_px(ui, LEAST_CARD_WIDTH), 1);
    const int32_t needed = (int32_t)wg_divide_up(course->lesson_count, (uint64_t)columns);
    const int32_t rows =
        WG_CLAMP(area.h / wg_px(ui, LEAST_CARD_HEIGHT + GAP), 1, WG_MAX(needed, 3));
    course->gallery_columns = columns;
    if (wg_hovered(ui, area) && ui->pointer.wheel != 0) {
        move_focus(viewer, -ui->pointer.wheel * columns);
    }
    const size_t shown = (size_t)columns * (size_t)rows;
    const size_t first = course->chosen / shown * shown,
                 last = WG_MIN(first + shown, course->lesson_count);
    draw_heading(ui, first, last, course->lesson_count, &heading);
    const int32_t width = (area.w + gap) / columns, height = (area.h + gap) / rows;
    for (size_t index = first; index < last; index++) {
        const int32_t place = (int32_t)(index - first);
        draw_card(ui, viewer, index,
                  (WgRect){area.x + place % columns * width, area.y + place / columns * height,
                           width - gap, height - gap});
    }
}

static bool take_key(WgViewer *viewer, const char *key) {
    const int32_t row = viewer->course.gallery_columns;
    const struct {
        const char *key;
        int32_t cards;
    } moves[] = {{"Left", -1}, {"Right", 1}, {"Up", -row}, {"Down", row}};
    if (viewer->course.lesson_count == 0) {
        return false;
    }
    for (size_t i = 0; i < WG_COUNT(moves); i++) {
        if (strcmp(key, moves[i].key) == 0) {
            move_focus(viewer, moves[i].cards);
            return true;
        }
    }
    if (strcmp(key, "Return") == 0) {
        wg_course_start_chosen(viewer);
        return true;
    }
    return false;
}

const WgPage wg_gallery_page = {.draw = draw, .key = take_key, .keys = keys};
