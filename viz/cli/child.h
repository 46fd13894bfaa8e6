/* Runs another program in the foreground. Signals that would end this process go to the child
 * instead, so that the caller can still clean up. */
#ifndef WG_CLI_CHILD_H
#define WG_CLI_CHILD_H

#include "sim/api/base.h"
#include "sim/api/status.h"

typedef struct {
    const char *path;
    const char *const *words; /* its name, its arguments and NULL */
    int input;                /* its standard input; 0 for this process's */
    bool is_quiet;            /* what it prints is dropped */
} Child;

/* Call it before the GPU's driver starts any thread, which could take the news of a child's end. */
void expect_children(void);

/* Returns 0 with waitpid's status in `ending`, or the errno that kept it from starting. */
int wait_for_child(const Child *child, int *ending);

/* For a part of Warpglass: `words` is its path, its arguments and NULL. The status is its exit
 * code; the message stays empty, as it has given its own. */
WgStatus run_child(const char *const *words, WgError *error);

#endif
