#include "tests/support/machines.h"

#include "tests/support/suite.h"

const WgMachine *h100_with(const char *settings) {
    static WgMachine machine;
    WgError error;
    char copy[1024], *rest;
    ASSERT_OK(wg_machine_load(&machine, "h100", &error));
    wg_copy_text(copy, sizeof copy, settings);
    for (const char *setting = strtok_r(copy, " ", &rest); setting != NULL;
         setting = strtok_r(NULL, " ", &rest)) {
        ASSERT_OK(wg_machine_set(&machine, setting, &error));
    }
    return &machine;
}
