/* Standard input for a program that is run several times.
 *
 * The first run reads it as it comes, through a process that keeps a copy. Reading it all
 * beforehand would wait for ever at a terminal. */
#ifndef WG_CLI_INPUT_H
#define WG_CLI_INPUT_H

#include "sim/api/status.h"

#include <sys/types.h>

typedef struct {
    int descriptor; /* for the program */
    pid_t copier;   /* 0 if there is none */
} Input;

/* The copy is a file in `folder`. If that is there already, it is what the program reads. */
WgStatus open_input(Input *input, const char *folder, WgError *error);
void close_input(const Input *input);

#endif
