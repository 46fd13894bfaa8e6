/* Starts other programs, without a shell. Argument lists end with NULL. */
#ifndef WG_TESTS_WINDOW_PROGRAMS_H
#define WG_TESTS_WINDOW_PROGRAMS_H

#include <stdint.h>

#define ARGUMENTS(...) ((const char *const[]){__VA_ARGS__, NULL})

/* The warpglass-window of this test's own build. */
const char *window_program(void);

/* Both of its streams go to the file `output`, or stay the test's own if that is NULL. */
int32_t start_program(const char *const *arguments, const char *output);

/* Its exit code, or -1 if a signal ended it. */
int32_t finish_program(int32_t process);

#endif
