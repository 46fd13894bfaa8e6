/* The Warp page's source and SASS, linked by the source line under the pointer. */
#include "viz/window/views/code_pane.h"
#include "viz/window/views/parts.h"
#include "viz/window/views/warp.h"

#include <stdlib.h>
#include <string.h>

static const WgCodeView *current_instruction(const WgMoment *moment) {
    const WgSlotView *slot = &moment->warp.slot;
    return wg_is_running(slot) ? wg_instruction_at(moment, slot->pc) : NULL;
}

uint32_t wg_current_line(const WgMoment *moment) {
    const WgCodeView *instruction = current_instruction(moment);
    return instruction != NULL ? instruction->source_line : 0;
}

static uint32_t count_lines(const char *source) {
    uint32_t count = 0;
    for (const char *at = source; *at != '\0'; at++) {
        count += *at == '\n' || at[1] == '\0' ? 1 : 0;
    }
    return count;
}

static uint32_t linked_line(const WgPageMemory *state) {
    return state->hovered_line != 0 ? state->hovered_line : state->chosen_line;
}

static uint64_t all_cycles(const WgMoment *moment) {
    uint64_t cycles = 0;
    for (uint32_t pc = 0; pc < moment->code->instruction_count; pc++) {
        cycles += moment->costs[pc].warp_cycles;
    }
    return cycles;
}

static uint32_t lanes_parked_at(const WgWarpView *warp, uint32_t pc) {
    uint32_t lanes = 0;
    WG_FOR_BITS_IN(lane, warp->slot.live & ~warp->slot.active) {
        lanes |= warp->lane_pcs[lane] == pc ? 1U << lane : 0;
    }
    return lanes;
}

static WgText say_parked(const WgPaneLine *line) {
    return line->parked == 0 ? (WgText){""}
                             : wg_format(" Waiting here: %s.", wg_say_lanes(line->parked).text);
}

static void fill_source(const WgViewer *viewer, const WgCodePane *pane) {
    const char *text = viewer->moment->code->source;
    for (uint32_t i = 0; i < pane->count; i++) {
        const size_t length = strcspn(text, "\n");
        pane->lines[i] = (WgPaneLine){text,
                                      (uint32_t)length,
                                      .is_current = i + 1 == wg_current_line(viewer->moment),
                                      .is_linked = i + 1 == linked_line(&viewer->pages),
                                      .is_faint = true,
                                      .has_breakpoint = viewer->breakpoint == i + 1};
        text += length + 1;
    }
    for (uint32_t pc = 0; pc < viewer->moment->code->instruction_count; pc++) {
        const uint32_t index = viewer->moment->code->instructions[pc].source_line - 1;
        if (index < pane->count) {
            WgPaneLine *line = &pane->lines[index];
            line->is_faint = false;
            line->cost.issues += viewer->moment->costs[pc].issues;
            line->cost.warp_cycles += viewer->moment->costs[pc].warp_cycles;
            line->parked |= lanes_parked_at(&viewer->moment->warp, pc);
        }
    }
}

static void point_at_line(WgUi *ui, WgViewer *viewer, uint32_t line, WgRect rect) {
    WgPageMemory *state = &viewer->pages;
    if (ui->canvas == NULL) {
        state->hovered_line = line;
    }
    if (wg_clicked(ui, rect)) {
        wg_choose_line(viewer, state->chosen_line == line ? 0 : line);
    }
}

static void point_at_source(WgUi *ui, WgViewer *viewer, const WgCodePane *pane, WgPanePointer at) {
    const WgPaneLine *line = &pane->lines[at.line];
    const uint32_t number = at.line + 1;
    const WgText name = wg_say_line(viewer->moment->code, number);
    if (line->is_faint) {
        wg_hint(ui, at.rect, "This line gave the kernel no machine code.");
    } else if (at.is_on_margin) {
        wg_hint(ui, at.rect, "Click to %s %s (K).%s",
                line->has_breakpoint ? "remove the breakpoint on" : "set the breakpoint on",
                name.text, say_parked(line).text);
        if (wg_clicked(ui, at.rect)) {
            wg_toggle_breakpoint(viewer, number);
        }
    } else {
        wg_hint(ui, at.rect, "On %s, %s.%s", name.text,
                wg_say_cost(line->cost, pane->all_cycles).text, say_parked(line).text);
        point_at_line(ui, viewer, number, at.rect);
    }
}

static void draw_heading(WgUi *ui, WgRect *area, const char *title, const char *hint) {
    const WgRect aside = wg_heading(ui, area, title, hint);
    wg_fitting(ui, aside, WG_STYLE(SMALL, FAINT_TEXT, RIGHT), "share of all warps' time", "time");
}

void wg_warp_source(WgUi *ui, WgViewer *viewer, WgRect area) {
    area = wg_card(ui, area, "source");
    const WgLiveCode *code = viewer->moment->code;
    const uint32_t chosen = viewer->pages.chosen_line;
    const uint32_t followed = chosen != 0 ? chosen : wg_current_line(viewer->moment);
    draw_heading(ui, &area, wg_live_file_of(code, followed)->name,
                 "The kernel's source. Click a line to find its SASS, or its number to set a "
                 "breakpoint.");
    WgCodePane pane = {"line", .count = count_lines(code->source), .followed = followed - 1,
                       .files = code, .all_cycles = all_cycles(viewer->moment)};
    pane.lines = pane.count > 0 ? calloc(pane.count, sizeof *pane.lines) : NULL;
    if (pane.lines == NULL) {
        wg_note(ui, &area,
                pane.count == 0 ? "The capture holds no source for this kernel."
                                : "Out of memory.");
        return;
    }
    fill_source(viewer, &pane);
    const WgPanePointer at = wg_code_pane(ui, &viewer->pages.source, &pane, area);
    if (at.line != WG_NO_ROW) {
        point_at_source(ui, viewer, &pane, at);
    }
    free(pane.lines);
}

static WgText say_control_bits(const WgCodeView *instruction) {
    WgText text = wg_format("It issues to the %s pipe, then stalls %s", instruction->pipe,
                            wg_say_many(instruction->stall, "cycle").text);
    WG_FOR_BITS_IN(index, instruction->wait_mask) {
        text = wg_format("%s; waits for SB%u", text.text, index);
    }
    if (instruction->write_scoreboard < WG_VIEW_SCOREBOARDS) {
        text = wg_format("%s; holds SB%u until its result comes", text.text,
                         instruction->write_scoreboard);
    }
    if (instruction->read_scoreboard < WG_VIEW_SCOREBOARDS) {
        text = wg_format("%s; holds SB%u until its operands are read", text.text,
                         instruction->read_scoreboard);
    }
    return text;
}

static WgText say_scoreboards(const WgCodeView *instruction) {
    WgText text = {""};
    WG_FOR_BITS_IN(index, instruction->wait_mask) {
        text = wg_format("%s%s%u", text.text, text.text[0] == '\0' ? "needs SB" : ",", index);
    }
    if (instruction->write_scoreboard < WG_VIEW_SCOREBOARDS) {
        text = wg_format("%s%ssets SB%u", text.text, text.text[0] == '\0' ? "" : ", ",
                         instruction->write_scoreboard);
    }
    return text;
}

static void fill_sass(const WgViewer *viewer, WgCodePane *pane) {
    const WgCodeView *current = current_instruction(viewer->moment);
    const uint32_t linked = linked_line(&viewer->pages);
    const uint32_t chosen = viewer->pages.chosen_line;
    pane->followed = current != NULL && chosen == 0 ? viewer->moment->warp.slot.pc : WG_NO_ROW;
    for (uint32_t pc = 0; pc < pane->count; pc++) {
        const WgCodeView *instruction = &viewer->moment->code->instructions[pc];
        pane->lines[pc] =
            (WgPaneLine){instruction->text,
                         (uint32_t)strlen(instruction->text),
                         viewer->moment->costs[pc],
                         .is_current = instruction == current,
                         .is_linked = linked != 0 && instruction->source_line == linked,
                         .is_faint = viewer->moment->costs[pc].issues == 0,
                         .parked = lanes_parked_at(&viewer->moment->warp, pc)};
        wg_copy_text(pane->lines[pc].remark, sizeof pane->lines[pc].remark,
                     say_scoreboards(instruction).text);
        /* A line's instructions may be scattered, so show its dearest. */
        if (chosen != 0 && instruction->source_line == chosen &&
            (pane->followed == WG_NO_ROW ||
             viewer->moment->costs[pc].warp_cycles >
                 viewer->moment->costs[pane->followed].warp_cycles)) {
            pane->followed = pc;
        }
    }
}

void wg_warp_sass(WgUi *ui, WgViewer *viewer, WgRect area) {
    area = wg_card(ui, area, "sass");
    draw_heading(ui, &area, "SASS",
                 "The machine code that the SM runs. The arrow is on this warp's instruction, and "
                 "a ring marks where its other lanes wait.");
    WgCodePane pane = {"instruction", .count = viewer->moment->code->instruction_count,
                       .shows_offsets = true, .all_cycles = all_cycles(viewer->moment)};
    pane.lines = calloc(pane.count, sizeof *pane.lines);
    if (pane.lines == NULL) {
        wg_note(ui, &area, "Out of memory.");
        return;
    }
    fill_sass(viewer, &pane);
    const WgPanePointer at = wg_code_pane(ui, &viewer->pages.sass, &pane, area);
    if (at.line != WG_NO_ROW) {
        const WgCodeView *instruction = &viewer->moment->code->instructions[at.line];
        wg_hint(ui, at.rect, "%s. Over the kernel, %s.%s", say_control_bits(instruction).text,
                wg_say_cost(viewer->moment->costs[at.line], pane.all_cycles).text,
                say_parked(&pane.lines[at.line]).text);
        point_at_line(ui, viewer, instruction->source_line, at.rect);
    }
    free(pane.lines);
}
