#include "viz/cli/child.h"

#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>

extern char **environ;

static int start(const char *const *words, const sigset_t *mask, pid_t *child) {
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, mask);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
    const int failure =
        posix_spawn(child, words[0], NULL, &attributes, (char *const *)words, environ);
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

WgStatus run_child(const char *const *words, WgError *error) {
    sigset_t awaited;
    sigset_t before;
    sigemptyset(&awaited);
    sigaddset(&awaited, SIGCHLD);
    sigaddset(&awaited, SIGHUP);
    sigaddset(&awaited, SIGINT);
    sigaddset(&awaited, SIGTERM);
    /* If it were inherited as ignored, the child's end would never be announced. */
    signal(SIGCHLD, SIG_DFL);
    sigprocmask(SIG_BLOCK, &awaited, &before);
    fflush(stdout);

    pid_t child = 0;
    const int failure = start(words, &before, &child);
    const int ending = failure == 0 ? wait_for(child, &awaited) : 0;
    sigprocmask(SIG_SETMASK, &before, NULL);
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
