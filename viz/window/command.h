/* Runs the `warpglass` program once, without a shell, in a way that another thread can cancel. */
#ifndef WG_WINDOW_COMMAND_H
#define WG_WINDOW_COMMAND_H

#include "sim/api/status.h"

#include <stdatomic.h>

/* `arguments` starts with the program's path and ends with NULL. On a failure the error is the
 * last line that the program printed to standard error. Setting `cancelled` ends the program and
 * all that it started. */
WgStatus wg_run_warpglass(char *const *arguments, const atomic_bool *cancelled, WgError *error);

#endif
