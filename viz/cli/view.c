#include "viz/cli/child.h"
#include "viz/cli/command.h"
#include "viz/cli/installed.h"
#include "viz/cli/pair.h"
#include "viz/cli/target.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define DEFAULT_WORKLOAD "vector_add"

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

static WgStatus start_window(const char *window, const Pair *pair, const Arguments *arguments,
                             WgError *error) {
    const char *words[8] = {window};
    size_t count = 1;
    if (arguments->text[OPTION_SCREENSHOT] != NULL) {
        words[count++] = "--screenshot";
        words[count++] = arguments->text[OPTION_SCREENSHOT];
    }
    if (arguments->text[OPTION_SIZE] != NULL) {
        words[count++] = "--size";
        words[count++] = arguments->text[OPTION_SIZE];
    }
    words[count++] = pair->sides[0].path;
    words[count] = pair->count == 2 ? pair->sides[1].path : NULL;
    return run_child(words, error);
}

static WgStatus show(Pair *pair, const Arguments *arguments, bool is_temporary[2], WgError *error) {
    /* A record alone is shown as it is; with a machine, its capture is replayed beside it. */
    const bool are_files = names_record(arguments->words[0]) &&
                           (arguments->word_count > 1 || (arguments->given & MODEL_OPTIONS) == 0);
    WG_TRY(are_files ? read_pair(pair, arguments, error) : run_pair(pair, arguments, false, error));
    char window[PATH_MAX];
    WG_TRY(find_window(window, error));
    WG_TRY(give_path(&pair->sides[0], &is_temporary[0], error));
    if (pair->count == 2) {
        WG_TRY(give_path(&pair->sides[1], &is_temporary[1], error));
    } else if (!are_files) {
        printf("Showing the model alone: %s\n", pair->absence.message);
    }
    free_pair(pair);
    return start_window(window, pair, arguments, error);
}

static WgStatus view(const Arguments *given, WgError *error) {
    Arguments arguments = *given;
    if (arguments.word_count == 0) {
        arguments.words[arguments.word_count++] = DEFAULT_WORKLOAD;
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
    .usage = "[TARGET [name=value ...] | A.wgr [B.wgr]] [OPTIONS]",
    .summary = "Show the model and a measurement side by side in a window",
    .examples = "  warpglass view wave_tail\n"
                "  warpglass view model.wgr measured.wgr\n"
                "  warpglass view cluster_sync --screenshot cluster.png --size 1920x1080\n",
    .options = DEVICE_OPTIONS | WITH(SCREENSHOT) | WITH(SIZE),
    .takes_target = true,
    .run = view,
};
