/* The kernel three times over: CUDA source, PTX and SASS, with one source line marked in all. */
#include "viz/window/ptx.h"
#include "viz/window/views/code_pane.h"
#include "viz/window/views/parts.h"
#include "viz/window/views/views.h"

#include <stdlib.h>
#include <string.h>

enum { GAP = 6, SCROLL_ROWS = 3, LEAST_WIDTH_ABREAST = 900 };

typedef enum { SOURCE, PTX, SASS, LANGUAGE_COUNT } Language;

typedef struct {
    WgCodePane pane;
    uint32_t *origins; /* each line's source line; 0 for none */
    uint32_t marked;   /* a source line */
} Text;

static const struct {
    const char *title, *unit, *hint;
} languages[LANGUAGE_COUNT] = {
    {"CUDA C++", "lines", "What the programmer wrote: the work of one thread."},
    {"PTX", "lines",
     "What nvcc made of it: code for no particular GPU, with as many registers as it likes."},
    {"SASS", "instructions",
     "What ptxas made of that: this GPU's machine code, which the card and the model both run."}};

static const WgKeyHelp keys[] = {{"Up, Down", "Mark another source line"},
                                 {"W, S", "Scroll the code"},
                                 {"F", "Mark the warp's line again"},
                                 {NULL, NULL}};

/* Out of memory, the line is left out. */
static void add_line(Text *text, WgPaneLine line, uint32_t origin) {
    WgCodePane *pane = &text->pane;
    WgPaneLine *lines = wg_grow(pane->lines, pane->count, sizeof *lines);
    uint32_t *origins = wg_grow(text->origins, pane->count, sizeof *origins);
    pane->lines = lines != NULL ? lines : pane->lines;
    text->origins = origins != NULL ? origins : text->origins;
    if (lines == NULL || origins == NULL) {
        return;
    }
    line.is_linked = origin != 0 && origin == text->marked;
    if (line.is_linked && (line.is_current || pane->followed == WG_NO_ROW)) {
        pane->followed = pane->count;
    }
    origins[pane->count] = origin;
    lines[pane->count++] = line;
}

static void add_source(Text *text, const char *source) {
    while (*source != '\0') {
        add_line(text, (WgPaneLine){.text = source, .length = (uint32_t)strcspn(source, "\r\n")},
                 text->pane.count + 1);
        source += strcspn(source, "\n");
        source += *source == '\n';
    }
}

static void add_ptx(Text *text, const WgLiveCode *code) {
    WgPtxStatement statement;
    for (const char *next = wg_ptx_find(code->listing, code->kernel);
         wg_ptx_next(&next, &statement);) {
        const bool is_label = statement.length > 0 && statement.text[statement.length - 1] == ':';
        add_line(text, (WgPaneLine){.text = statement.text, .length = (uint32_t)statement.length},
                 is_label ? 0 : statement.source_line);
    }
}

/* The instruction that the selected warp is at; WG_ANY if there is no such warp. */
static uint32_t warps_instruction(const WgMoment *moment) {
    const WgSlotView *slot = &moment->warp.slot;
    return slot->is_resident && slot->pc < moment->code->instruction_count ? slot->pc : WG_ANY;
}

static void add_sass(Text *text, const WgMoment *moment) {
    const WgCodeView *instructions = moment->code->instructions;
    /* The assembler pads a kernel with instructions that never run. */
    uint32_t count = moment->code->instruction_count;
    while (count > 0 && strcmp(instructions[count - 1].text, "NOP") == 0) {
        count--;
    }
    for (uint32_t i = 0; i < count; i++) {
        add_line(text,
                 (WgPaneLine){.text = instructions[i].text,
                              .length = (uint32_t)strlen(instructions[i].text),
                              .is_current = i == warps_instruction(moment),
                              .is_faint = moment->costs[i].issues == 0},
                 instructions[i].source_line);
    }
}

static uint32_t marked_line(const WgViewer *viewer) {
    const uint32_t pc = warps_instruction(viewer->moment);
    if (viewer->course.code_line != 0 || pc == WG_ANY) {
        return viewer->course.code_line;
    }
    return viewer->moment->code->instructions[pc].source_line;
}

static void take_pointer(WgUi *ui, WgViewer *viewer, Language language, uint32_t origin,
                         WgPanePointer pointer) {
    const WgMoment *moment = viewer->moment;
    if (origin == 0) {
        wg_hint(ui, pointer.rect, "A label, or code that comes from no line of the source.");
    } else if (language == SASS) {
        wg_hint(ui, pointer.rect,
                "From source %s. It runs on the %s pipe, and warps issued it %s times.",
                wg_say_line(moment->code, origin).text,
                moment->code->instructions[pointer.line].pipe,
                wg_format_count(moment->costs[pointer.line].issues).text);
    } else {
        wg_hint(ui, pointer.rect, "%s %s. Click to mark it in each pane.",
                language == PTX ? "From source" : "Source", wg_say_line(moment->code, origin).text);
    }
    if (wg_clicked(ui, pointer.rect)) {
        viewer->course.code_line = origin == viewer->course.code_line ? 0 : origin;
    }
}

static void draw_text(WgUi *ui, WgViewer *viewer, Language language, const Text *text,
                      WgRect area) {
    wg_hint(ui, area, "%s", languages[language].hint);
    area = wg_card(ui, area, languages[language].title);
    const WgRect heading = wg_cut_top(&area, wg_line_height(ui, WG_FONT_STRONG));
    wg_label(ui, heading, WG_STYLE(STRONG, TEXT, LEFT), "%s", languages[language].title);
    wg_label(ui, heading, WG_STYLE(SMALL, FAINT_TEXT, RIGHT), "%u %s", text->pane.count,
             languages[language].unit);
    wg_cut_top(&area, wg_px(ui, GAP));
    if (text->pane.count == 0) {
        wg_paragraph(ui, &area, WG_STYLE(BODY, FAINT_TEXT, LEFT),
                     "This run's capture does not hold it.");
        return;
    }
    const WgPanePointer pointer =
        wg_code_pane(ui, &viewer->course.code_scrolls[language], &text->pane, area);
    if (pointer.line != WG_NO_ROW) {
        take_pointer(ui, viewer, language, text->origins[pointer.line], pointer);
    }
}

/* Three narrow panes would fold every line, so the source then goes above the other two. */
static void draw_all_three(WgUi *ui, WgViewer *viewer, const Text *texts, WgRect area) {
    const bool is_stacked = area.w < wg_px(ui, LEAST_WIDTH_ABREAST);
    const WgRect top = is_stacked ? wg_take_top(ui, &area, area.h * 2 / 5) : area;
    for (uint32_t i = 0; i < LANGUAGE_COUNT; i++) {
        draw_text(ui, viewer, (Language)i, &texts[i],
                  is_stacked && i == SOURCE ? top
                                            : wg_cell(area, LANGUAGE_COUNT - is_stacked, 1,
                                                      i - is_stacked, wg_px(ui, GAP)));
    }
}

static void draw(WgUi *ui, WgViewer *viewer, WgRect area) {
    Text texts[LANGUAGE_COUNT];
    for (uint32_t i = 0; i < LANGUAGE_COUNT; i++) {
        texts[i] =
            (Text){{.name = languages[i].title, .followed = WG_NO_ROW, .shows_offsets = i == SASS},
                   .marked = marked_line(viewer)};
    }
    add_source(&texts[SOURCE], viewer->moment->code->source);
    add_ptx(&texts[PTX], viewer->moment->code);
    add_sass(&texts[SASS], viewer->moment);
    texts[SOURCE].pane.files = viewer->moment->code;
    const int32_t gap = wg_px(ui, GAP);
    if (texts[PTX].pane.count == 0) {
        draw_text(ui, viewer, SOURCE, &texts[SOURCE], wg_cell(area, 2, 1, 0, gap));
        draw_text(ui, viewer, SASS, &texts[SASS], wg_cell(area, 2, 1, 1, gap));
    } else {
        draw_all_three(ui, viewer, texts, area);
    }
    for (uint32_t i = 0; i < LANGUAGE_COUNT; i++) {
        free(texts[i].pane.lines);
        free(texts[i].origins);
    }
}

static void describe(const WgViewer *viewer, WgLegend *legend) {
    (void)viewer;
    wg_legend_add(legend, wg_ink(legend->theme, WG_INK_ACCENT),
                  "Bar: one source line, and what it became",
                  "The line that the selected warp is at, or the one that you clicked.");
    wg_legend_add(legend, wg_ink(legend->theme, WG_INK_CURSOR), "Arrow: the selected warp",
                  "The instruction that the warp issued in this cycle, or waits to issue.");
    wg_legend_add_several(legend, NULL, 0, "Faint: never runs",
                          "No warp of this run issues the instruction.");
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
    WgCourse *course = &viewer->course;
    if (strcmp(key, "Up") == 0 || strcmp(key, "Down") == 0) {
        course->code_line =
            neighbouring_line(viewer->moment->code, marked_line(viewer), key[0] == 'D');
    } else if (strcmp(key, "W") == 0 || strcmp(key, "S") == 0) {
        for (uint32_t i = 0; i < LANGUAGE_COUNT; i++) {
            course->code_scrolls[i].first += key[0] == 'S' ? SCROLL_ROWS : -SCROLL_ROWS;
        }
    } else if (strcmp(key, "F") == 0) {
        course->code_line = 0;
    } else {
        return false;
    }
    return true;
}

const WgPage wg_code_page = {
    .draw = draw, .legend = describe, .key = take_key, .keys = keys, .needs_moment = true};
