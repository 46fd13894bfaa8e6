#include "viz/cli/output.h"

#include "sim/api/file.h"
#include "viz/cli/target.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#define JSON_STYLE (JSON_INDENT(2) | JSON_REAL_PRECISION(12))
#define WRITTEN (WITH(OUTPUT) | WITH(JSON) | WITH(CSV) | WITH(PLOT) | WITH(SCREENSHOT))

FILE *report_stream(const Arguments *arguments) {
    return names_own_code(arguments) ? stderr : stdout;
}

bool wants_report(const Arguments *arguments) {
    const char *path = arguments->text[OPTION_JSON];
    return path == NULL || (strcmp(path, "-") != 0 && strcmp(path, "/dev/stdout") != 0);
}

static bool is_same_file(const char *a, const char *b) {
    struct stat first, second;
    return a != NULL && b != NULL && stat(a, &first) == 0 && stat(b, &second) == 0 &&
           S_ISREG(first.st_mode) && first.st_dev == second.st_dev && first.st_ino == second.st_ino;
}

WgStatus spare_inputs(const Arguments *arguments, uint64_t updated, WgError *error) {
    const uint64_t read = (WITH(MACHINE) | WITH(AGAINST) | WITH(LESSON)) & ~updated;
    WG_FOR_BITS_IN(output, WRITTEN) {
        const char *path = arguments->text[output];
        bool is_input = false;
        WG_FOR_BITS_IN(input, read) {
            is_input |= is_same_file(path, arguments->text[input]);
        }
        for (uint32_t i = 0; i < arguments->word_count; i++) {
            is_input |= is_same_file(path, arguments->words[i]);
        }
        WG_REQUIRE(!is_input, error,
                   "%s would overwrite %s, which this command reads; name another file",
                   option_spelling((Option)output), path);
    }
    return WG_OK;
}

static volatile sig_atomic_t was_pipe_closed;

static void note_closed_pipe(int number) {
    (void)number;
    was_pipe_closed = true;
}

void outlast_closed_pipe(const Arguments *arguments) {
    WG_FOR_BITS_IN(output, WRITTEN) {
        if (arguments->text[output] != NULL) {
            sigaction(SIGPIPE, &(struct sigaction){.sa_handler = note_closed_pipe}, NULL);
        }
    }
}

void obey_closed_pipe(void) {
    if (was_pipe_closed && signal(SIGPIPE, SIG_DFL) != SIG_ERR) {
        (void)raise(SIGPIPE);
    }
}

WgStatus check_outputs(const Arguments *arguments, WgError *error) {
    const char *output = arguments->text[OPTION_OUTPUT];
    const char *json = wants_report(arguments) ? arguments->text[OPTION_JSON] : NULL;
    WG_REQUIRE(wants_report(arguments) || !names_own_code(arguments), error,
               "standard output is the program's alone; give --json a file");
    WG_REQUIRE(output == NULL || json == NULL || strcmp(output, json) != 0, error,
               "-o and --json both name %s; give each a file of its own", output);
    WG_REQUIRE(output != NULL || arguments->text[OPTION_CAPTURE] == NULL, error,
               "--capture keeps the calls in a record; add -o FILE.wgr");
    if (output != NULL) {
        WG_TRY(wg_file_check_writable(output, error));
    }
    return json == NULL ? WG_OK : wg_file_check_writable(json, error);
}

WgStatus write_json(const Arguments *arguments, json_t *root, WgError *error) {
    const char *path = arguments->text[OPTION_JSON];
    char *text = path == NULL ? NULL : json_dumps(root, JSON_STYLE);
    json_decref(root);
    if (text == NULL) {
        return path == NULL ? WG_OK : WG_OUT_OF_MEMORY(error);
    }
    WgStatus status = WG_OK;
    if (wants_report(arguments)) {
        status = wg_file_write_text(path, text, error);
    } else {
        puts(text);
    }
    free(text);
    return status;
}

WgStatus write_record(const Arguments *arguments, const WgRecord *record, WgError *error) {
    const char *path = arguments->text[OPTION_OUTPUT];
    return path == NULL ? WG_OK : wg_record_write(record, path, error);
}
