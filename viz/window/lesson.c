#include "viz/window/lesson.h"

#include "viz/window/lesson_entries.h"
#include "viz/window/lesson_formula.h"

#include <ctype.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { VERSION = 1, MOST_FILE_BYTES = 1 << 20, MOST_STEPS = 200 };

typedef struct {
    WgLesson *lesson;
    const char *path;
    WgEntry entry;
    WgRunFigures unknown; /* against which formulas are spell-checked */
    bool has_version;
    /* Of the section being read. */
    WgHalf half;
    uint32_t section_line;
    char seen_keys[WG_NAME_SIZE];
    bool chooses_hiding; /* the step's question does */
} Parser;

bool wg_runs_match(const WgRun *a, const WgRun *b) {
    return strcmp(a->target, b->target) == 0 && strcmp(a->settings, b->settings) == 0 &&
           strcmp(a->machine, b->machine) == 0 && strcmp(a->overrides, b->overrides) == 0;
}

static bool key_is(const Parser *parser, const char *key) {
    return strcmp(parser->entry.key, key) == 0;
}

static WgStep *last_step(const Parser *parser) {
    return &parser->lesson->steps[parser->lesson->step_count - 1];
}

static WgStatus store(const Parser *parser, char *member, size_t size, WgError *error) {
    WG_REQUIRE(strlen(parser->entry.value) < size, error,
               "this %s is too long; use fewer than %zu bytes", parser->entry.key, size);
    wg_copy_text(member, size, parser->entry.value);
    return WG_OK;
}

/* Prose may hold a #, so only numbers, views and claims can have a comment behind them. */
static void drop_comment(char *value) {
    size_t length = strcspn(value, "#;");
    length -= length > 0 && value[length - 1] == ' ';
    value[length] = '\0';
}

static WgStatus parse_number(Parser *parser, uint32_t *number, WgError *error) {
    char *value = parser->entry.value;
    drop_comment(value);
    const size_t digits = strspn(value, "0123456789");
    WG_REQUIRE(digits > 0 && digits < 9 && value[digits] == '\0', error,
               "%s takes a whole number, not \"%.40s\"", parser->entry.key, value);
    *number = (uint32_t)strtoul(value, NULL, 10);
    return WG_OK;
}

static WgStatus take_version(Parser *parser, WgError *error) {
    WG_REQUIRE(key_is(parser, "version") && !parser->entry.is_section, error,
               "a lesson starts with the line \"version = %d\"", VERSION);
    uint32_t version = 0;
    WG_TRY(parse_number(parser, &version, error));
    WG_REQUIRE(version == VERSION, error,
               "this Warpglass reads lessons of version %d, not %u; get a newer one", VERSION,
               version);
    parser->has_version = true;
    return WG_OK;
}

static WgStatus take_heading(Parser *parser, WgError *error) {
    WgLesson *lesson = parser->lesson;
    if (key_is(parser, "title")) {
        return store(parser, lesson->title, sizeof lesson->title, error);
    }
    if (key_is(parser, "about")) {
        return store(parser, lesson->about, sizeof lesson->about, error);
    }
    WG_REQUIRE(key_is(parser, "order"), error,
               "\"%s\" cannot come before the first [question]; only title, about and order can",
               parser->entry.key);
    return parse_number(parser, &lesson->order, error);
}

static bool names_a_file(const char *word, size_t length) {
    return strcspn(word, "./") < length;
}

static void lower_all_but_files(char *text) {
    while (*text != '\0') {
        const size_t length = strcspn(text, " \n");
        for (size_t i = 0; i < length && !names_a_file(text, length); i++) {
            text[i] = (char)tolower((uint8_t)text[i]);
        }
        text += length + (text[length] != '\0');
    }
}

/* A file that a lesson names travels with it. */
static WgStatus find_beside(const char *lesson_path, char file[PATH_MAX], WgError *error) {
    const char *slash = strrchr(lesson_path, '/');
    if (slash == NULL || file[0] == '/' || !names_a_file(file, strlen(file))) {
        return WG_OK;
    }
    char joined[PATH_MAX];
    const int length =
        snprintf(joined, sizeof joined, "%.*s/%s", (int)(slash - lesson_path), lesson_path, file);
    WG_REQUIRE(length < PATH_MAX, error, "the path of %.40s is too long", file);
    wg_copy_text(file, PATH_MAX, joined);
    return WG_OK;
}

/* `view` holds the view of the part before, whose run it keeps unless it names a target. */
static WgStatus take_view(Parser *parser, WgViewState *view, WgError *error) {
    char *text = parser->entry.value;
    drop_comment(text);
    lower_all_but_files(text);
    const WgRun inherited = view->run;
    wg_view_state_init(view);
    WG_TRY(wg_view_state_parse(view, text, error));
    parser->chooses_hiding |= parser->half == WG_QUESTION && strstr(text, "--hide") != NULL;
    WgRun *run = &view->run;
    if (run->target[0] == '\0') {
        WG_REQUIRE(run->settings[0] == '\0' && !wg_is_model_only(run), error,
                   "this view changes the run, so name its workload first");
        *run = inherited;
        return WG_OK;
    }
    WG_TRY(find_beside(parser->path, run->target, error));
    return find_beside(parser->path, run->machine, error);
}

static WgFigureScope scope_of(const Parser *parser, bool allows_measured) {
    return (WgFigureScope){&parser->unknown, parser->half == WG_ANSWER ? &parser->unknown : NULL,
                           allows_measured};
}

static WgStatus take_claim(Parser *parser, WgSlide *slide, WgError *error) {
    WG_REQUIRE(slide->claim_count < WG_MOST_CLAIMS, error, "one part can expect at most %d things",
               WG_MOST_CLAIMS);
    WgClaim *claim = &slide->claims[slide->claim_count++];
    claim->line = parser->entry.line;
    drop_comment(parser->entry.value);
    WG_TRY(store(parser, claim->text, sizeof claim->text, error));
    WgVerdict verdict;
    return wg_judge_claim(scope_of(parser, true), claim->text, &verdict, error);
}

static WgStatus take_part_of_step(Parser *parser, WgError *error) {
    WgStep *step = last_step(parser);
    WgSlide *slide = &step->slides[parser->half];
    if (key_is(parser, "title") && parser->half == WG_QUESTION) {
        return store(parser, step->title, sizeof step->title, error);
    }
    if (key_is(parser, "view")) {
        return take_view(parser, &slide->view, error);
    }
    if (key_is(parser, "expect")) {
        return take_claim(parser, slide, error);
    }
    const bool is_measured = key_is(parser, "measured");
    WG_REQUIRE(is_measured || key_is(parser, "text"), error,
               "\"%s\" is no key here; use %sview, text, measured or expect", parser->entry.key,
               parser->half == WG_QUESTION ? "title, " : "");
    char *text = is_measured ? slide->measured : slide->text;
    WG_TRY(store(parser, text, WG_LESSON_TEXT_SIZE, error));
    char unused[1];
    return wg_fill_in(scope_of(parser, is_measured), text, unused, sizeof unused, error);
}

/* What a section lacks is reported at its first line. */
static WgStatus end_section(Parser *parser, WgError *error) {
    const char *lack = NULL;
    if (parser->lesson->step_count == 0) {
        lack = parser->lesson->title[0] == '\0' ? "the lesson has no title; add \"title = ...\""
                                                : NULL;
    } else {
        WgStep *step = last_step(parser);
        WgViewState *asked = &step->slides[WG_QUESTION].view;
        if (asked->run.target[0] == '\0') {
            lack = "the first question names no workload; add one, as in \"view = vector_add\"";
        } else if (step->slides[parser->half].text[0] == '\0') {
            lack = "this part says nothing; add \"text = ...\"";
        } else if (parser->half == WG_ANSWER && !parser->chooses_hiding) {
            const bool is_same = wg_runs_match(&asked->run, &step->slides[WG_ANSWER].view.run);
            asked->hiding = is_same ? WG_HIDE_RESULTS : WG_HIDE_NOTHING;
        }
    }
    parser->entry.line = lack != NULL ? parser->section_line : parser->entry.line;
    WG_REQUIRE(lack == NULL, error, "%s", lack);
    return WG_OK;
}

static WgStatus add_step(Parser *parser, WgError *error) {
    WgLesson *lesson = parser->lesson;
    WG_REQUIRE(lesson->step_count < MOST_STEPS, error, "a lesson has at most %d steps", MOST_STEPS);
    WgStep *steps = wg_grow(lesson->steps, lesson->step_count, sizeof *steps);
    if (steps == NULL) {
        return WG_OUT_OF_MEMORY(error);
    }
    lesson->steps = steps;
    WgStep *step = &steps[lesson->step_count++];
    wg_view_state_init(&step->slides[WG_QUESTION].view);
    if (step > steps) {
        step->slides[WG_QUESTION].view = step[-1].slides[WG_ANSWER].view;
    }
    parser->chooses_hiding = false;
    return WG_OK;
}

static WgStatus start_section(Parser *parser, WgError *error) {
    const bool is_answer = key_is(parser, "answer");
    WG_REQUIRE(is_answer || key_is(parser, "question"), error,
               "there is no section [%s]; use [question] or [answer]", parser->entry.key);
    WG_REQUIRE(is_answer == (parser->half == WG_QUESTION), error,
               "each [question] is followed by one [answer]; add %s above this line",
               is_answer ? "a [question]" : "an [answer]");
    WG_TRY(end_section(parser, error));
    parser->half = is_answer ? WG_ANSWER : WG_QUESTION;
    parser->section_line = parser->entry.line;
    parser->seen_keys[0] = '\0';
    if (!is_answer) {
        return add_step(parser, error);
    }
    WgSlide *slides = last_step(parser)->slides;
    slides[WG_ANSWER].view = slides[WG_QUESTION].view;
    slides[WG_ANSWER].view.hiding = WG_HIDE_NOTHING;
    return WG_OK;
}

static WgStatus take_entry(Parser *parser, WgError *error) {
    if (!parser->has_version) {
        return take_version(parser, error);
    }
    if (parser->entry.is_section) {
        return start_section(parser, error);
    }
    if (!key_is(parser, "expect")) {
        const WgText mark = wg_format("<%s>", parser->entry.key);
        WG_REQUIRE(strstr(parser->seen_keys, mark.text) == NULL, error,
                   "this part already has a %s; remove one of the two", parser->entry.key);
        const size_t used = strlen(parser->seen_keys);
        wg_copy_text(parser->seen_keys + used, sizeof parser->seen_keys - used, mark.text);
    }
    return parser->lesson->step_count == 0 ? take_heading(parser, error)
                                           : take_part_of_step(parser, error);
}

static WgStatus take_entries(Parser *parser, const char *text, WgError *error) {
    WgEntryReader reader = wg_entries_of(text);
    WG_TRY(wg_next_entry(&reader, &parser->entry, error));
    do {
        WG_TRY(take_entry(parser, error));
        WG_TRY(wg_next_entry(&reader, &parser->entry, error));
    } while (parser->entry.key[0] != '\0');
    WG_REQUIRE(parser->lesson->step_count > 0 && parser->half == WG_ANSWER, error,
               "the file ends without %s",
               parser->half == WG_ANSWER ? "a [question]" : "an [answer]");
    return end_section(parser, error);
}

static void name_after(WgLesson *lesson, const char *path) {
    const char *slash = strrchr(path, '/');
    const char *name = slash == NULL ? path : slash + 1;
    *lesson = (WgLesson){.order = UINT32_MAX};
    snprintf(lesson->name, sizeof lesson->name, "%.*s", (int)strcspn(name, "."), name);
}

WgStatus wg_lesson_parse(WgLesson *lesson, const char *text, const char *path, WgError *error) {
    name_after(lesson, path);
    Parser parser = {.lesson = lesson, .path = path, .half = WG_ANSWER, .section_line = 1};
    const WgStatus status = take_entries(&parser, text, error);
    if (status != WG_OK) {
        wg_error_prefix(error, "%s:%u", path, parser.entry.line);
        wg_lesson_free(lesson);
        name_after(lesson, path);
    }
    return status;
}

static WgStatus read_text(FILE *file, const char *path, char *text, WgError *error) {
    const size_t size = fread(text, 1, MOST_FILE_BYTES, file);
    WG_REQUIRE(ferror(file) == 0, error, "cannot read %s: %s", path, strerror(errno));
    WG_REQUIRE(size < MOST_FILE_BYTES && strlen(text) == size, error,
               "%s is no lesson; save it as plain UTF-8 text of less than 1 MiB", path);
    return WG_OK;
}

WgStatus wg_lesson_read(WgLesson *lesson, const char *path, WgError *error) {
    name_after(lesson, path);
    FILE *file = fopen(path, "rb");
    WG_REQUIRE(file != NULL, error, "cannot open %s: %s", path, strerror(errno));
    char *text = calloc(MOST_FILE_BYTES + 1, 1);
    if (text == NULL) {
        fclose(file);
        return WG_OUT_OF_MEMORY(error);
    }
    WgStatus status = read_text(file, path, text, error);
    if (status == WG_OK) {
        status = wg_lesson_parse(lesson, text, path, error);
    }
    free(text);
    fclose(file);
    return status;
}

void wg_lesson_free(WgLesson *lesson) {
    free(lesson->steps);
    *lesson = (WgLesson){0};
}
