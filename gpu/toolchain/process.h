/* Runs a program without a shell, in a scratch folder of its own. */
#ifndef WG_TOOLCHAIN_PROCESS_H
#define WG_TOOLCHAIN_PROCESS_H

#include "gpu/toolchain/bytes.h"

typedef struct {
    const char *const *arguments; /* the program's absolute path first, NULL last */
    const char *input_name;       /* if set, `input` is put in the folder under this name */
    const void *input;
    size_t input_size;
    const char *output_name; /* the file that the program writes; NULL for standard output */
} WgCommand;

/* A program that exits with an error gives WG_BAD_INPUT, with its own words. */
WgStatus wg_command_run(const WgCommand *command, WgBytes *output, WgError *error);

/* The same in a folder from wg_scratch_make, for a program that reads or writes several files. */
WgStatus wg_command_run_in(const WgCommand *command, const char *folder, WgBytes *output,
                           WgError *error);

/* A NULL value leaves the variable as it is, and a NULL name ends a list. */
typedef struct {
    const char *name, *value;
} WgVariableSetting;

/* Runs a program in the current folder instead, and gives all that it printed, whether or not it
 * succeeded. `folder` is for scratch. */
WgStatus wg_command_run_here(const char *const *arguments, const WgVariableSetting *variables,
                             const char *folder, WgBytes *messages, bool *succeeded,
                             WgError *error);

#endif
