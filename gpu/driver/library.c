#include "gpu/driver/library.h"

#include <dlfcn.h>
#include <string.h>

void *wg_library_open(const char *name) {
    return dlopen(name, RTLD_NOW | RTLD_LOCAL);
}

const char *wg_library_bind(void *library, const WgSymbol *symbols, size_t count, void *table) {
    for (size_t i = 0; i < count; i++) {
        void *address = dlsym(library, symbols[i].name);
        if (address == NULL) {
            return symbols[i].name;
        }
        memcpy((char *)table + symbols[i].offset, (const void *)&address, sizeof address);
    }
    return NULL;
}
