/* What the tests of users' own code share. */
#ifndef WG_TESTS_CLI_OWN_CODE_H
#define WG_TESTS_CLI_OWN_CODE_H

#include "tests/cli/support/command.h"

/* Sets SOURCE and BUILD to the checkout and this build, and puts the toolkit on PATH. */
void prepare_own_code(void);

/* From now on, --on gpu finds the fake card of tests/gpu. */
void use_fake_card(void);

#define ASSERT_REPORTED(words)                                                        \
    ck_assert_msg(strstr(command_errors, (words)), "no \"%s\" in:\n%.2000s", (words), \
                  command_errors)

#endif
