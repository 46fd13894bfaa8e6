/* Runs another program in the foreground. */
#ifndef WG_CLI_CHILD_H
#define WG_CLI_CHILD_H

#include "sim/api/status.h"

/* `words` is the program's path, its arguments and NULL. Signals that would end this process go to
 * the child instead, so that the caller can still clean up. The status is the child's exit code;
 * the message stays empty, as the child has given its own. */
WgStatus run_child(const char *const *words, WgError *error);

#endif
