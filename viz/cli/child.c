#include "viz/cli/child.h"

#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

extern char **environ;

void expect_children(void) {
    sigset_t ending;
    sigemptyset(&ending);
    sigaddset(&ending, SIGCHLD);
    /* If it were inherited as ignored, a child's end would never be announced. */
    signal(SIGCHLD, SIG_DFL);
    sigprocmask(SIG_BLOCK, &ending, NULL);
}

static int start(const Child *child, const sigset_t *mask, pid_t *process) {
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, mask);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    if (child->input != STDIN_FILENO) {
        posix_spawn_file_actions_adddup2(&actions, child->input, STDIN_FILENO);
        posix_spawn_file_actions_addclose(&actions, child->input);
    }
    if (child->is_quiet) {
        posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
        posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, STDERR_FILENO);
    }
    const int failure = posix_spawn(process, child->path, &actions, &attributes,
                                    (char *const *)child->words, environ);
    posix_spawn_file_actions_destroy(&actions);
    posix_spawnattr_destroy(&attributes);
    return failure;
}

static int wait_for(pid_t child, const sigset_t *awaited) {
    int ending = 0;
    while (waitpid(child, &ending, WNOHANG) == 0) {
        int number = 0;
        if (sigwait(awaited, &number) == 0 && number != SIGCHLD) {
            kill(child, number);
        }
    }
    return ending;
}

int wait_for_child(const Child *child, int *ending) {
    sigset_t awaited;
    sigset_t before;
    sigemptyset(&awaited);
    sigaddset(&awaited, SIGCHLD);
    sigaddset(&awaited, SIGHUP);
    sigaddset(&awaited, SIGINT);
    sigaddset(&awaited, SIGTERM);
    sigprocmask(SIG_BLOCK, &awaited, &before);
    fflush(stdout);

    pid_t process = 0;
    sigset_t its_mask = before;
    sigdelset(&its_mask, SIGCHLD);
    const int failure = start(child, &its_mask, &process);
    *ending = failure == 0 ? wait_for(process, &awaited) : 0;
    sigprocmask(SIG_SETMASK, &before, NULL);
    return failure;
}

WgStatus run_child(const char *const *words, WgError *error) {
    int ending = 0;
    const int failure = wait_for_child(&(Child){.path = words[0], .words = words}, &ending);
    if (failure != 0) {
        return WG_FAIL(error, WG_UNAVAILABLE, "cannot start %s: %s; run `make` again", words[0],
                       strerror(failure));
    }
    if (WIFSIGNALED(ending)) {
        return WG_FAIL(error, WG_FAILED, "%s ended: %s", words[0], strsignal(WTERMSIG(ending)));
    }
    error->message[0] = '\0';
    /* Codes past ours come from the loader, when a library is gone. */
    return WEXITSTATUS(ending) > WG_UNAVAILABLE ? WG_UNAVAILABLE : (WgStatus)WEXITSTATUS(ending);
}
