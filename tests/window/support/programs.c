#define _GNU_SOURCE /* for environ */

#include "tests/window/support/programs.h"

#include "tests/support/suite.h"

#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <spawn.h>
#include <stdio.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

const char *window_program(void) {
    static char path[PATH_MAX];
    char self[PATH_MAX] = "";
    ck_assert_int_gt(readlink("/proc/self/exe", self, sizeof self - 1), 0);
    snprintf(path, sizeof path, "%s/../../bin/warpglass-window", dirname(self));
    return path;
}

int32_t start_program(const char *const *arguments, const char *output) {
    posix_spawn_file_actions_t streams;
    posix_spawn_file_actions_init(&streams);
    if (output != NULL) {
        posix_spawn_file_actions_addopen(&streams, STDOUT_FILENO, output,
                                         O_WRONLY | O_CREAT | O_TRUNC, S_IRUSR | S_IWUSR);
        posix_spawn_file_actions_adddup2(&streams, STDOUT_FILENO, STDERR_FILENO);
    }
    pid_t process = 0;
    const int failure =
        posix_spawnp(&process, arguments[0], &streams, NULL, (char *const *)arguments, environ);
    posix_spawn_file_actions_destroy(&streams);
    ck_assert_msg(failure == 0, "cannot start %s: %s", arguments[0], strerror(failure));
    return process;
}

int32_t finish_program(int32_t process) {
    int outcome = 0;
    ck_assert_int_eq(waitpid(process, &outcome, 0), process);
    return WIFEXITED(outcome) ? WEXITSTATUS(outcome) : -1;
}
