/* The kernel three times over: CUDA source, PTX and SASS, with one source line marked in all. */
#include "viz/window/ptx.h"
#include "viz/window/views/views.h"

#include <stdlib.h>
#include <string.h>

enum { GAP = 6, GUTTER = 28, WHEEL_ROWS = 3, SCROLL_BAR = 3, LEAST_COLUMNS = 12 };

typedef enum { SOURCE, PTX, SASS, PANE_COUNT } Language;

typedef struct {
    const char *text;
    size_t length;
    uint32_t line; /* of the source */
    uint32_t item; /* the number of its line or instruction, from 0 */
    bool continues;
} Row;

typedef struct {
    Row *rows;
    size_t count;
    size_t columns; /* characters that fit a row */
    uint32_t items;
} Pane;

static const struct {
    const char *title, *unit, *hint;
} languages[PANE_COUNT] = {
    {"CUDA C++", "lines", "What the programmer wrote: the work of one thread."},
    {"PTX", "statements",
     "What nvcc made of it: code for no particular GPU, with as many registers as it likes."},
    {"SASS", "instructions",
     "What ptxas made of that: this GPU's machine code, which the card and the model both run."}};

static const WgKeyHelp keys[] = {{"Up, Down", "Mark another source line"},
                                 {"W, S", "Scroll the PTX and the SASS"},
                                 {"F", "Mark the warp's line again"},
                                 {NULL, NULL}};

/* Long lines are folded, at a space where there is one. Out of memory, rows are left out. */
static void add_item(Pane *pane, const char *text, size_t length, uint32_t line) {
    bool continues = false;
    do {
        const size_t room = pane->columns - (continues ? 4 : 0);
        size_t taken = WG_MIN(length, room);
        for (size_t end = taken; taken < length && end > room / 2; end--) {
            if (text[end] == ' ') {
                taken = end;
                break;
            }
        }
        Row *rows = wg_grow(pane->rows, pane->count, sizeof *rows);
        if (rows == NULL) {
            return;
        }
        pane->rows = rows;
        rows[pane->count++] = (Row){text, taken, line, pane->items, continues};
        text += taken;
        length -= taken;
        continues = true;
    } while (length > 0);
    pane->items++;
}

static void fill_pane(Pane *pane, Language language, const WgLiveCode *code) {
    if (language == SOURCE) {
        for (const char *text = code->source; *text != '\0';) {
            const size_t length = strcspn(text, "\n");
            add_item(pane, text, strcspn(text, "\r\n"), pane->items + 1);
            text += length + (text[length] == '\n');
        }
    } else if (language == PTX) {
        WgPtxStatement statement;
        for (const char *next = wg_ptx_find(code->listing, code->kernel);
             wg_ptx_next(&next, &statement);) {
            add_item(pane, statement.text, statement.length, statement.source_line);
        }
    } else {
        /* The assembler pads a kernel with instructions that never run. */
        uint32_t count = code->instruction_count;
        while (count > 0 && strcmp(code->instructions[count - 1].text, "NOP") == 0) {
            count--;
        }
        for (uint32_t i = 0; i < count; i++) {
            const WgCodeView *instruction = &code->instructions[i];
            add_item(pane, instruction->text, strlen(instruction->text), instruction->source_line);
        }
    }
}

/* The instruction that the selected warp is at; WG_ANY if there is no such warp. */
static uint32_t warps_instruction(const WgMoment *moment) {
    const WgSlotView *slot = &moment->warp.slot;
    return slot->is_resident && slot->pc < moment->code->instruction_count ? slot->pc : WG_ANY;
}

static uint32_t marked_line(const WgViewer *viewer) {
    const uint32_t pc = warps_instruction(viewer->moment);
    if (viewer->course.code_line != 0 || pc == WG_ANY) {
        return viewer->course.code_line;
    }
    return viewer->moment->code->instructions[pc].source_line;
}

static void mark_line(WgViewer *viewer, uint32_t line) {
    viewer->course.code_line = line;
    memset(viewer->course.code_scrolls, 0, sizeof viewer->course.code_scrolls);
}

/* The first row to show: a little above the marked line's first, unless the user has scrolled. */
static size_t choose_top(const Pane *pane, uint32_t marked, int32_t visible, int32_t *scroll) {
    size_t first = 0;
    while (first < pane->count && pane->rows[first].line != marked) {
        first++;
    }
    const int32_t last_top = WG_MAX((int32_t)pane->count - visible, 0);
    const int32_t usual =
        first == pane->count ? 0 : WG_CLAMP((int32_t)first - visible / 3, 0, last_top);
    const int32_t top = WG_CLAMP(usual + *scroll, 0, last_top);
    *scroll = top - usual;
    return (size_t)top;
}

static void draw_row(WgUi *ui, WgViewer *viewer, Language language, const Row *row, WgRect rect) {
    const WgMoment *moment = viewer->moment;
    const bool is_marked = row->line != 0 && row->line == marked_line(viewer);
    if (is_marked) {
        wg_fill(ui, rect, WG_INK_SELECTION);
    }
    if (language == SASS) {
        wg_hint(ui, rect,
                "From source line %u. It runs on the %s pipe, and warps issued it %s times.",
                row->line, moment->code->instructions[row->item].pipe,
                wg_format_count(moment->costs[row->item].issues).text);
    } else {
        wg_hint(ui, rect, "%s line %u. Click to mark it in all three.",
                language == PTX ? "From source" : "Source", row->line);
    }
    if (wg_clicked(ui, rect)) {
        mark_line(viewer, row->line == viewer->course.code_line ? 0 : row->line);
    }
    WgRect gutter = wg_cut_left(&rect, wg_px(ui, GUTTER));
    wg_cut_right(&gutter, wg_px(ui, GAP));
    if (language == SASS && !row->continues && row->item == warps_instruction(moment)) {
        wg_shape(ui, WG_DRAW_ARROW_RIGHT, wg_rect_centred(gutter, wg_px(ui, 10), wg_px(ui, 10)),
                 WG_INK_ACCENT);
    } else if (!row->continues && row->line != 0) {
        wg_label(ui, gutter, WG_STYLE(CODE, FAINT_TEXT, RIGHT), "%u", row->line);
    }
    wg_label(ui, rect, WG_STYLE(CODE, TEXT, LEFT), "%s%.*s", row->continues ? "    " : "",
             (int)row->length, row->text);
}

static void draw_rows(WgUi *ui, WgViewer *viewer, Language language, const Pane *pane,
                      WgRect area) {
    const int32_t height = wg_font_height(ui->fonts, WG_FONT_CODE) + wg_px(ui, 1);
    const int32_t visible = WG_MAX(area.h / height, 1);
    int32_t *scroll = &viewer->course.code_scrolls[language];
    *scroll -= wg_hovered(ui, area) ? ui->pointer.wheel * WHEEL_ROWS : 0;
    const size_t top = choose_top(pane, marked_line(viewer), visible, scroll);
    const WgRect bar = wg_cut_right(&area, wg_px(ui, SCROLL_BAR));
    if (pane->count > (size_t)visible) {
        const double scale = (double)bar.h / (double)pane->count;
        wg_panel(ui,
                 (WgRect){bar.x, bar.y + (int32_t)(scale * (double)top), bar.w,
                          (int32_t)(scale * visible) + 1},
                 WG_INK_FAINT_TEXT);
    }
    for (size_t i = top; i < pane->count && area.h >= height; i++) {
        draw_row(ui, viewer, language, &pane->rows[i], wg_cut_top(&area, height));
    }
}

static void draw_pane(WgUi *ui, WgViewer *viewer, Language language, WgRect area) {
    wg_panel(ui, area, WG_INK_PANEL);
    area = wg_rect_inset(area, wg_px(ui, GAP), wg_px(ui, GAP));
    const double letter = wg_text_width(ui->fonts, WG_FONT_CODE, "0123456789") / 10.0;
    const int32_t columns = (int32_t)((area.w - wg_px(ui, GUTTER + SCROLL_BAR + 2)) / letter);
    Pane pane = {.columns = (size_t)WG_MAX(columns, LEAST_COLUMNS)};
    fill_pane(&pane, language, viewer->moment->code);
    const WgRect heading = wg_cut_top(&area, wg_line_height(ui, WG_FONT_STRONG));
    wg_label(ui, heading, WG_STYLE(STRONG, TEXT, LEFT), "%s", languages[language].title);
    wg_label(ui, heading, WG_STYLE(SMALL, FAINT_TEXT, RIGHT), "%u %s", pane.items,
             languages[language].unit);
    wg_hint(ui, heading, "%s", languages[language].hint);
    wg_cut_top(&area, wg_px(ui, GAP));
    if (pane.count == 0) {
        wg_paragraph(ui, &area, WG_STYLE(BODY, FAINT_TEXT, LEFT),
                     "This run's capture does not hold it.");
    } else {
        draw_rows(ui, viewer, language, &pane, area);
    }
    free(pane.rows);
}

static void draw(WgUi *ui, WgViewer *viewer, WgRect area) {
    for (int32_t language = 0; language < PANE_COUNT; language++) {
        const int32_t left = PANE_COUNT - language, gap = wg_px(ui, GAP);
        draw_pane(ui, viewer, (Language)language, wg_cut_left(&area, (area.w + gap) / left - gap));
        wg_cut_left(&area, gap);
    }
}

static void describe(const WgViewer *viewer, WgLegend *legend) {
    (void)viewer;
    wg_legend_add(legend, wg_ink(legend->theme, WG_INK_SELECTION),
                  "one source line, and what it became",
                  "The line that the selected warp is at, or the one that you clicked. The numbers "
                  "in the margins are source lines.");
    wg_legend_add(legend, wg_ink(legend->theme, WG_INK_ACCENT), "arrow: where the selected warp is",
                  "The instruction that the warp issued in this cycle, or waits to issue.");
}

/* The nearest source line in that direction that has any SASS; `from` if there is none. */
static uint32_t neighbouring_line(const WgLiveCode *code, uint32_t from, bool is_down) {
    uint32_t nearest = from;
    for (uint32_t i = 0; i < code->instruction_count; i++) {
        const uint32_t line = code->instructions[i].source_line;
        if (line != 0 && line != from && (line > from) == is_down &&
            (nearest == from || (line < nearest) == is_down)) {
            nearest = line;
        }
    }
    return nearest;
}

static bool take_key(WgViewer *viewer, const char *key) {
    if (strcmp(key, "Up") == 0 || strcmp(key, "Down") == 0) {
        mark_line(viewer,
                  neighbouring_line(viewer->moment->code, marked_line(viewer), key[0] == 'D'));
    } else if (strcmp(key, "W") == 0 || strcmp(key, "S") == 0) {
        viewer->course.code_scrolls[PTX] += key[0] == 'S' ? WHEEL_ROWS : -WHEEL_ROWS;
        viewer->course.code_scrolls[SASS] += key[0] == 'S' ? WHEEL_ROWS : -WHEEL_ROWS;
    } else if (strcmp(key, "F") == 0) {
        mark_line(viewer, 0);
    } else {
        return false;
    }
    return true;
}

const WgPage wg_code_page = {
    .draw = draw, .legend = describe, .key = take_key, .keys = keys, .needs_moment = true};
