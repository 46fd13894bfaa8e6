#include "gpu/toolchain/process.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#define STANDARD_OUTPUT ".stdout"
#define STANDARD_ERROR ".stderr"

enum { EXIT_NOT_STARTED = 127 };

static WgStatus make_scratch(char folder[WG_PATH_SIZE], WgError *error) {
    const char *base = getenv("TMPDIR");
    base = base != NULL && base[0] != '\0' ? base : "/tmp";
    if (!wg_join_path(folder, base, "warpglass-XXXXXX") || mkdtemp(folder) == NULL) {
        return WG_FAIL(error, WG_UNAVAILABLE,
                       "cannot make a folder in %s; set TMPDIR to one that you can write", base);
    }
    return WG_OK;
}

static void remove_scratch(const char *folder) {
    DIR *entries = opendir(folder);
    if (entries == NULL) {
        return;
    }
    for (const struct dirent *entry = readdir(entries); entry != NULL; entry = readdir(entries)) {
        char path[WG_PATH_SIZE];
        if (wg_join_path(path, folder, entry->d_name)) {
            unlink(path);
        }
    }
    closedir(entries);
    rmdir(folder);
}

static bool redirect(int stream, const char *name) {
    const int descriptor = open(name, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
    return descriptor >= 0 && dup2(descriptor, stream) >= 0;
}

static WgStatus run_and_wait(const char *const *arguments, const char *folder, int *outcome,
                             WgError *error) {
    const pid_t child = fork();
    if (child == 0) {
        if (chdir(folder) == 0 && redirect(STDOUT_FILENO, STANDARD_OUTPUT) &&
            redirect(STDERR_FILENO, STANDARD_ERROR)) {
            execv(arguments[0], (char *const *)arguments);
        }
        _exit(EXIT_NOT_STARTED);
    }
    pid_t finished = child;
    if (child > 0) {
        do {
            finished = waitpid(child, outcome, 0);
        } while (finished < 0 && errno == EINTR);
    }
    if (finished < 0) {
        return WG_FAIL(error, WG_UNAVAILABLE, "cannot run %s: %s", arguments[0], strerror(errno));
    }
    return WG_OK;
}

static WgStatus read_result(const char *folder, const char *name, WgBytes *bytes, WgError *error) {
    char path[WG_PATH_SIZE];
    if (!wg_join_path(path, folder, name)) {
        return WG_FAIL(error, WG_BAD_INPUT, "the name %s is too long; shorten it", name);
    }
    return wg_read_file(path, bytes, error);
}

/* The first line that reports an error, which warnings may precede; else the first line. */
static const char *first_complaint(const char *text) {
    const char *line = strstr(text, "error");
    while (line != NULL && line > text && line[-1] != '\n') {
        line--;
    }
    return line != NULL ? line : text;
}

static WgStatus explain_failure(const char *program, const char *folder, int outcome,
                                WgError *error) {
    if (!WIFEXITED(outcome)) {
        return WG_FAIL(error, WG_UNAVAILABLE, "%s was ended by signal %d; check the free memory",
                       program, WTERMSIG(outcome));
    }
    if (WEXITSTATUS(outcome) == EXIT_NOT_STARTED) {
        return WG_FAIL(error, WG_UNAVAILABLE, "%s does not start; install it again", program);
    }
    WgBytes words;
    WG_TRY(read_result(folder, STANDARD_ERROR, &words, error));
    const char *line = first_complaint(words.data);
    wg_error_set(error, "%s failed: %.*s", program, (int)strcspn(line, "\n"), line);
    wg_bytes_free(&words);
    return WG_BAD_INPUT;
}

static WgStatus run_in(const WgCommand *command, const char *folder, WgBytes *output,
                       WgError *error) {
    if (command->input_name != NULL) {
        char path[WG_PATH_SIZE];
        if (strchr(command->input_name, '/') != NULL ||
            !wg_join_path(path, folder, command->input_name)) {
            return WG_FAIL(error, WG_BAD_INPUT, "%s is not a file's name; leave its folders out",
                           command->input_name);
        }
        WG_TRY(wg_write_file(path, command->input, command->input_size, error));
    }
    int outcome = 0;
    WG_TRY(run_and_wait(command->arguments, folder, &outcome, error));
    if (outcome != 0) {
        return explain_failure(command->arguments[0], folder, outcome, error);
    }
    const char *name = command->output_name != NULL ? command->output_name : STANDARD_OUTPUT;
    return read_result(folder, name, output, error);
}

WgStatus wg_command_run(const WgCommand *command, WgBytes *output, WgError *error) {
    *output = (WgBytes){0};
    char folder[WG_PATH_SIZE];
    WG_TRY(make_scratch(folder, error));
    const WgStatus status = run_in(command, folder, output, error);
    remove_scratch(folder);
    return status;
}
