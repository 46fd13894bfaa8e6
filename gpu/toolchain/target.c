#include "gpu/toolchain/target.h"

#include <stdlib.h>
#include <string.h>

WgTarget wg_target_named(const char *text) {
    static const char prefix[] = "sm_";
    if (strncmp(text, prefix, strlen(prefix)) != 0) {
        return (WgTarget){0};
    }
    char *end = NULL;
    WgTarget target = {.version = (uint32_t)strtoul(text + strlen(prefix), &end, 10)};
    if (*end == 'a' || *end == 'f') {
        target.suffix = *end;
    }
    return target;
}

WgTarget wg_target_of_ptx(const char *ptx) {
    static const char directive[] = ".target";
    for (const char *at = strstr(ptx, directive); at != NULL; at = strstr(at, directive)) {
        at += strlen(directive);
        const WgTarget target = wg_target_named(at + strspn(at, " \t"));
        if (target.version != 0) {
            return target;
        }
    }
    return (WgTarget){0};
}

bool wg_target_runs_cubin(WgTarget chip, WgTarget cubin) {
    return cubin.suffix == 'a'
               ? cubin.version == chip.version
               : cubin.version / 10 == chip.version / 10 && cubin.version <= chip.version;
}

bool wg_target_takes_ptx(WgTarget chip, WgTarget ptx) {
    return ptx.suffix != '\0' ? wg_target_runs_cubin(chip, ptx)
                              : ptx.version != 0 && ptx.version <= chip.version;
}
