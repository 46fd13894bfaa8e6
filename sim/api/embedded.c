#include "sim/api/embedded.h"

#include <string.h>

const char *wg_embedded_text(const char *path) {
    for (const WgEmbeddedFile *file = wg_embedded_files; file->path != NULL; file++) {
        if (strcmp(file->path, path) == 0) {
            return file->text;
        }
    }
    return NULL;
}
