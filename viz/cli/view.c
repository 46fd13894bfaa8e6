#include "viz/cli/child.h"
#include "viz/cli/command.h"
#include "viz/cli/installed.h"
#include "viz/cli/output.h"
#include "viz/cli/pair.h"
#include "viz/cli/target.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define LESSON_ENDING ".lesson"

/* Gives a side the path that the window will read. If it makes a file for that, it says so. */
static WgStatus give_path(Side *side, bool *is_temporary, WgError *error) {
    char given[PATH_MAX];
    wg_copy_text(given, sizeof given, side->path);
    if (given[0] != '\0') {
        WG_REQUIRE(realpath(given, side->path) != NULL, error, "%s is gone; record it again",
                   given);
        return WG_OK;
    }
    const char *folder = getenv("TMPDIR");
    folder = folder == NULL || folder[0] == '\0' ? "/tmp" : folder;
    snprintf(side->path, sizeof side->path, "%s/warpglass-XXXXXX", folder);
    const int descriptor = mkstemp(side->path);
    if (descriptor < 0) {
        return WG_FAIL(error, WG_UNAVAILABLE,
                       "cannot write in %s: %s; set TMPDIR to another folder", folder,
                       strerror(errno));
    }
    close(descriptor);
    *is_temporary = true;
    return wg_record_write(&side->record, side->path, error);
}

typedef struct {
    const char **words;
    size_t count;
} Words;

/* An empty value stands for none. */
static void add_option(Words *list, Option option, const char *value) {
    list->words[list->count++] = option_spelling(option);
    if (value[0] != '\0') {
        list->words[list->count++] = value;
    }
}

static void add_options(Words *list, const Arguments *arguments, uint64_t options) {
    for (Option option = 0; option < OPTION_COUNT; option++) {
        if ((options >> option & 1) != 0 && arguments->text[option] != NULL) {
            add_option(list, option, arguments->text[option]);
        }
    }
}

/* What follows `warpglass run --on gpu`, for the window to measure the same code. */
static void add_measure_words(Words *list, const Arguments *arguments) {
    const char **start = list->words + list->count;
    Words own = {start, 0};
    for (uint32_t i = 0; i < arguments->word_count; i++) {
        own.words[own.count++] = arguments->words[i];
    }
    for (uint32_t i = 0; i < arguments->flag_count; i++) {
        add_option(&own, OPTION_NVCC, arguments->flags[i]);
    }
    add_options(&own, arguments, LAUNCH_OPTIONS);
    if (arguments->rest_count > 0) {
        own.words[own.count++] = "--";
    }
    for (size_t i = 0; i < arguments->rest_count; i++) {
        own.words[own.count++] = arguments->rest[i];
    }
    for (size_t i = own.count; i-- > 0;) {
        start[2 * i + 1] = start[i];
        start[2 * i] = "--measure-word";
    }
    list->count += 2 * own.count;
}

static WgStatus start_window(const char *window, const Pair *pair, const Arguments *arguments,
                             WgError *error) {
    const size_t room = 4 * (OPTION_COUNT + MAX_WORDS + arguments->rest_count);
    Words list = {(const char **)calloc(room, sizeof(char *)), 0};
    if (list.words == NULL) {
        return WG_OUT_OF_MEMORY(error);
    }
    list.words[list.count++] = window;
    add_options(&list, arguments, WINDOW_OPTIONS | WITH(MACHINE));
    for (uint32_t i = 0; i < arguments->override_count; i++) {
        add_option(&list, OPTION_SET, arguments->overrides[i]);
    }
    if (names_own_code(arguments)) {
        add_measure_words(&list, arguments);
    }
    for (size_t i = 0; i < pair->count; i++) {
        list.words[list.count++] = pair->sides[i].path;
    }
    const WgStatus status = run_child(list.words, error);
    free((void *)list.words);
    return status;
}

static WgStatus show(Pair *pair, const Arguments *arguments, bool is_temporary[2], WgError *error) {
    /* A record alone is shown as it is; with a machine, its capture is replayed beside it. */
    const bool are_files = names_record(arguments->words[0]) &&
                           (arguments->word_count > 1 || (arguments->given & MODEL_OPTIONS) == 0);
    Arguments capturing = *arguments;
    capturing.text[OPTION_CAPTURE] = "";
    WG_TRY(are_files ? read_pair(pair, arguments, error)
                     : run_pair(pair, &capturing, false, error));
    WG_REQUIRE(are_files || has_launch(&pair->sides[0].record), error,
               "%s launched no kernel, so there is nothing to show; check its arguments",
               arguments->words[0]);
    char window[PATH_MAX];
    WG_TRY(find_window(window, error));
    WG_TRY(give_path(&pair->sides[0], &is_temporary[0], error));
    if (pair->count == 2) {
        WG_TRY(give_path(&pair->sides[1], &is_temporary[1], error));
    } else if (!are_files) {
        fprintf(report_stream(arguments), "Showing the model alone: %s\n", pair->absence.message);
    }
    free_pair(pair);
    return start_window(window, pair, arguments, error);
}

/* The window runs a lesson's workloads itself, and the list's on the machine that is named here. */
static WgStatus show_lessons(const Arguments *arguments, WgError *error) {
    const bool has_lesson = arguments->text[OPTION_LESSON] != NULL;
    WG_REQUIRE(arguments->word_count == 0, error, "a lesson names its own workloads; remove '%s'",
               arguments->words[0]);
    WG_TRY(refuse_options(arguments,
                          (DEVICE_OPTIONS | OWN_CODE_OPTIONS) & ~(has_lesson ? 0 : MACHINE_OPTIONS),
                          "is for a run; name a workload, or leave it out", error));
    WgMachine machine;
    WG_TRY(load_machine(arguments, &machine, error));
    char window[PATH_MAX];
    WG_TRY(find_window(window, error));
    return start_window(window, &(Pair){.count = 0}, arguments, error);
}

static WgStatus view(const Arguments *given, WgError *error) {
    Arguments arguments = *given;
    const char *ending = arguments.word_count == 1 ? strrchr(arguments.words[0], '.') : NULL;
    if (ending != NULL && strcmp(ending, LESSON_ENDING) == 0 &&
        given->text[OPTION_LESSON] == NULL) {
        arguments.text[OPTION_LESSON] = arguments.words[--arguments.word_count];
    }
    if (arguments.word_count == 0 || arguments.text[OPTION_LESSON] != NULL) {
        return show_lessons(&arguments, error);
    }
    Pair pair = {0};
    bool is_temporary[2] = {false, false};
    const WgStatus status = show(&pair, &arguments, is_temporary, error);
    for (size_t i = 0; i < WG_COUNT(is_temporary); i++) {
        if (is_temporary[i]) {
            unlink(pair.sides[i].path);
        }
    }
    free_pair(&pair);
    return status;
}

const Command view_command = {
    .name = "view",
    .usage = "[TARGET [name=value ...] | A.wgr [B.wgr] | FILE.lesson] [OPTIONS] [-- ARGUMENTS]",
    .summary = "Step through the model beside a measurement in a window, or open its lessons",
    .examples = "  warpglass view\n"
                "  warpglass view wave_tail\n"
                "  warpglass view mine.cu --page warp -- 1024\n"
                "  warpglass view model.wgr measured.wgr\n"
                "  warpglass view reduce --page sm --block 3 --arrivals 1 --screenshot sm.png\n",
    .options = DEVICE_OPTIONS | OWN_CODE_OPTIONS | WINDOW_OPTIONS,
    .takes_target = true,
    .run = view,
};
