#include "viz/cli/preload.h"

#include "gpu/toolchain/executable.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define VARIABLE "LD_PRELOAD"

static WgStatus set_variable(const Preload *preload, const char *runtime_path, WgError *error) {
    /* A runtime that was built with AddressSanitizer starts only behind its library. */
    char sanitizer[WG_NAME_SIZE];
    wg_find_needed_library(runtime_path, "libasan.so", sanitizer);
    WgBytes list;
    FILE *out = NULL;
    WG_TRY(wg_bytes_open(&list, &out, error));
    fprintf(out, "%s %s ", sanitizer, preload->before != NULL ? preload->before : "");
    if (preload->library > 0) {
        fprintf(out, "/proc/%d/fd/%d", (int)getpid(), preload->library);
    } else {
        fputs(runtime_path, out);
    }
    WG_TRY(wg_bytes_close(&list, out, error));
    const int failure = setenv(VARIABLE, list.data + strspn(list.data, " "), 1);
    wg_bytes_free(&list);
    return failure == 0 ? WG_OK : WG_OUT_OF_MEMORY(error);
}

WgStatus begin_preload(Preload *preload, const char *runtime_path, WgError *error) {
    const char *before = getenv(VARIABLE);
    *preload = (Preload){.before = before != NULL ? strdup(before) : NULL};
    if (before != NULL && preload->before == NULL) {
        return WG_OUT_OF_MEMORY(error);
    }
    if (strpbrk(runtime_path, " :$") != NULL) {
        preload->library = open(runtime_path, O_RDONLY | O_CLOEXEC);
    }
    const WgStatus status = set_variable(preload, runtime_path, error);
    if (status != WG_OK) {
        end_preload(preload);
    }
    return status;
}

void end_preload(Preload *preload) {
    if (preload->before != NULL) {
        setenv(VARIABLE, preload->before, 1);
    } else {
        unsetenv(VARIABLE);
    }
    if (preload->library > 0) {
        close(preload->library);
    }
    free(preload->before);
}
