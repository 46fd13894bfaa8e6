#include "gpu/toolchain/process.h"

#include "gpu/toolchain/scratch.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#define STANDARD_OUTPUT ".stdout"
#define STANDARD_ERROR ".stderr"

enum { EXIT_NOT_STARTED = 127 };

static bool redirect(int stream, const char *path, int flags) {
    const int descriptor = open(path, flags | O_CLOEXEC, 0600);
    return descriptor >= 0 && dup2(descriptor, stream) >= 0;
}

/* Without variables it moves into `folder`; with them it stays, and has one file for both streams.
 */
static bool set_up_child(const char *folder, const WgVariableSetting *variables) {
    const int writing = O_WRONLY | O_CREAT | O_TRUNC;
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    /* A tool has no use for the drop-in runtime, nor may it take a user's program's input. */
    bool ready = unsetenv("LD_PRELOAD") == 0 && redirect(STDIN_FILENO, "/dev/null", O_RDONLY);
    if (variables == NULL) {
        return ready && chdir(folder) == 0 && redirect(STDOUT_FILENO, STANDARD_OUTPUT, writing) &&
               redirect(STDERR_FILENO, STANDARD_ERROR, writing);
    }
    for (; variables->name != NULL; variables++) {
        ready = ready &&
                (variables->value == NULL || setenv(variables->name, variables->value, 1) == 0);
    }
    char path[WG_PATH_SIZE];
    return ready && wg_join_path(path, folder, STANDARD_ERROR) &&
           redirect(STDERR_FILENO, path, writing) && dup2(STDERR_FILENO, STDOUT_FILENO) >= 0;
}

static WgStatus run_and_wait(const char *const *arguments, const WgVariableSetting *variables,
                             const char *folder, int *outcome, WgError *error) {
    const pid_t child = fork();
    if (child == 0) {
        if (set_up_child(folder, variables)) {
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
    WG_TRY(wg_scratch_read(folder, STANDARD_ERROR, &words, error));
    const char *line = first_complaint(words.data);
    wg_error_set(error, "%s failed: %.*s", program, (int)strcspn(line, "\n"), line);
    wg_bytes_free(&words);
    return WG_BAD_INPUT;
}

WgStatus wg_command_run_in(const WgCommand *command, const char *folder, WgBytes *output,
                           WgError *error) {
    *output = (WgBytes){0};
    if (command->input_name != NULL) {
        WG_TRY(wg_scratch_write(folder, command->input_name, command->input, command->input_size,
                                error));
    }
    int outcome = 0;
    WG_TRY(run_and_wait(command->arguments, NULL, folder, &outcome, error));
    if (outcome != 0) {
        return explain_failure(command->arguments[0], folder, outcome, error);
    }
    const char *name = command->output_name != NULL ? command->output_name : STANDARD_OUTPUT;
    return wg_scratch_read(folder, name, output, error);
}

WgStatus wg_command_run(const WgCommand *command, WgBytes *output, WgError *error) {
    *output = (WgBytes){0};
    char folder[WG_PATH_SIZE];
    WG_TRY(wg_scratch_make(folder, error));
    const WgStatus status = wg_command_run_in(command, folder, output, error);
    wg_scratch_remove(folder);
    return status;
}

WgStatus wg_command_run_here(const char *const *arguments, const WgVariableSetting *variables,
                             const char *folder, WgBytes *messages, bool *succeeded,
                             WgError *error) {
    int outcome = 0;
    WG_TRY(run_and_wait(arguments, variables, folder, &outcome, error));
    if (!WIFEXITED(outcome)) {
        return explain_failure(arguments[0], folder, outcome, error);
    }
    *succeeded = outcome == 0;
    return wg_scratch_read(folder, STANDARD_ERROR, messages, error);
}
