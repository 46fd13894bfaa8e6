/* What every test program shares. They run from the repository's root. */
#ifndef WG_TESTS_SUITE_H
#define WG_TESTS_SUITE_H

#include "sim/api/status.h"

#include <check.h>
#include <string.h>

/* Each test program defines this, and the shared main runs what it adds. */
void add_tests(TCase *tests);

/* Both expect a WgError named `error` in scope. */
#define ASSERT_OK(call) ck_assert_msg((call) == WG_OK, "%s failed: %s", #call, error.message)
#define ASSERT_FAILS(call, status, words)                                                     \
    do {                                                                                      \
        ck_assert_int_eq((call), (status));                                                   \
        ck_assert_msg(strstr(error.message, (words)) != NULL, "no \"%s\" in \"%s\"", (words), \
                      error.message);                                                         \
    } while (0)

#endif
