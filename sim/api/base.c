#include "sim/api/base.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

uint64_t wg_hash(uint64_t hash, const void *bytes, size_t size) {
    const uint8_t *byte = bytes;
    for (size_t i = 0; i < size; i++) {
        hash = (hash ^ byte[i]) * UINT64_C(0x100000001b3);
    }
    return hash;
}

double wg_wall_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

void wg_copy_text(char *destination, size_t size, const char *text) {
    if (size > 0) {
        const size_t length = strnlen(text, size - 1);
        memmove(destination, text, length);
        destination[length] = '\0';
    }
}

void *wg_grow(void *items, size_t count, size_t item_size) {
    /* The capacity is the next power of two, so it need not be stored. */
    if ((count & (count - 1)) == 0) {
        items = realloc(items, (count == 0 ? 1 : 2 * count) * item_size);
    }
    if (items != NULL) {
        memset((char *)items + count * item_size, 0, item_size);
    }
    return items;
}

void wg_append_text(char *text, size_t size, const char *format, ...) {
    const size_t length = strlen(text);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text + length, size - length, format, arguments);
    va_end(arguments);
}
