/* One warp: its code, lanes, registers, scoreboards and last access. */
#include "viz/window/views/warp.h"

#include <string.h>

enum { LOWER_PERCENT = 39, REGISTERS_PERCENT = 26, SCOREBOARDS_PERCENT = 17, SOURCE_PERCENT = 55 };
enum { ROWS_A_PRESS = 5 };

static void draw(WgUi *ui, WgViewer *viewer, WgRect area) {
    WgPageMemory *memory = &viewer->pages;
    if (ui->canvas == NULL) {
        memory->hovered_line = 0;
    }
    if (memory->chosen_at != viewer->moment->chip.cycle) {
        memory->chosen_line = 0;
    }
    wg_warp_banner(ui, viewer, &area);
    WgRect lower = wg_take_bottom(ui, &area, area.h * LOWER_PERCENT / 100);
    wg_warp_registers(ui, viewer, wg_take_left(ui, &lower, area.w * REGISTERS_PERCENT / 100));
    wg_warp_scoreboards(ui, viewer, wg_take_left(ui, &lower, area.w * SCOREBOARDS_PERCENT / 100));
    wg_warp_access(ui, viewer, lower);
    wg_warp_source(ui, viewer, wg_take_left(ui, &area, area.w * SOURCE_PERCENT / 100));
    wg_warp_sass(ui, viewer, area);
}

static void legend(const WgViewer *viewer, WgLegend *legend) {
    (void)viewer;
    const WgTheme theme = legend->theme;
    wg_legend_add(legend, wg_ink(theme, WG_INK_CURSOR), "Arrow: this warp",
                  "The instruction that the warp issues in this cycle, or waits to issue.");
    wg_legend_add(legend, wg_ink(theme, WG_INK_WORK), "Active lane",
                  "It takes part in the warp's current instruction.");
    wg_legend_add_several(legend, NULL, 0, "Hollow: waiting lanes",
                          "Lanes that took another branch. The code marks where they wait.");
    wg_legend_add(
        legend, wg_ink(theme, WG_INK_WAVE_2), "Cost",
        "The share of all warps' cycles, over the whole kernel, that went on issuing this "
        "line or waiting to. A slow load's cost falls on the first line to use it.");
    wg_legend_add(legend, wg_ink(theme, WG_INK_NOTICE), "Just written",
                  "The registers that the warp's latest instruction wrote.");
    wg_legend_add(legend, wg_ink(theme, WG_INK_ALERT), "Breakpoint",
                  "Click a source line's number, or press K.");
}

static uint32_t line_in_hand(const WgViewer *viewer) {
    const uint32_t chosen = viewer->pages.chosen_line;
    return chosen != 0 ? chosen : wg_current_line(viewer->moment);
}

/* To the nearest line in that direction that has machine code. */
static void move_line(WgViewer *viewer, int32_t direction) {
    const WgLiveCode *code = viewer->moment->code;
    const int64_t from = line_in_hand(viewer);
    int64_t nearest = INT64_MAX;
    for (uint32_t pc = 0; pc < code->instruction_count; pc++) {
        const uint32_t line = code->instructions[pc].source_line;
        const int64_t distance = (line - from) * direction;
        if (line != 0 && distance > 0 && distance < nearest) {
            nearest = distance;
            wg_choose_line(viewer, line);
        }
    }
}

static bool press_once(WgViewer *viewer, const char *key) {
    WgPageMemory *memory = &viewer->pages;
    if (strcmp(key, "K") == 0) {
        wg_toggle_breakpoint(viewer, line_in_hand(viewer));
    } else if (strcmp(key, "V") == 0) {
        wg_next_format(memory);
    } else if (strcmp(key, "F") == 0) {
        memory->chosen_line = 0;
        memory->source.followed = memory->sass.followed = memory->registers.followed = 0;
    } else {
        return false;
    }
    return true;
}

static bool press(WgViewer *viewer, const char *key) {
    WgPageMemory *memory = &viewer->pages;
    const int32_t lines = wg_key_direction(key, "Up", "Down");
    const int32_t lanes = wg_key_direction(key, "A", "D");
    const int32_t registers = wg_key_direction(key, "W", "S");
    const int32_t instructions = wg_key_direction(key, "Q", "E");
    move_line(viewer, lines);
    memory->lane = wg_turn(memory->lane, lanes, WG_LANES);
    memory->registers.first += registers * ROWS_A_PRESS;
    memory->sass.first += instructions * ROWS_A_PRESS;
    return lines != 0 || lanes != 0 || registers != 0 || instructions != 0 ||
           press_once(viewer, key);
}

static const WgKeyHelp keys[] = {{"Up, Down", "Choose a source line, and find its SASS"},
                                 {"K", "Set or remove the breakpoint on that line"},
                                 {"F", "Back to the warp's own line"},
                                 {"Q, E", "Scroll the SASS"},
                                 {"W, S", "Scroll the registers"},
                                 {"A, D", "Previous or next lane"},
                                 {"V", "Values as hex, int or float"},
                                 {NULL, NULL}};

const WgPage wg_warp_page = {
    .draw = draw, .legend = legend, .key = press, .keys = keys, .needs_moment = true};
