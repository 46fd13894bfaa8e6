#include "viz/report/names.h"

#include <ctype.h>
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LABEL_IN_MESSAGE = 80 };

typedef char *Demangler(const char *symbol, char *buffer, size_t *size, int *status);

/* Opened at run time, so that the build needs no C++ compiler. NULL on failure. */
static char *demangle(const char *symbol) {
    static const char static_mark[] = "__nv_static_"; /* before a static kernel, with -rdc */
    const char *inner = strstr(symbol, "__Z");
    if (strncmp(symbol, static_mark, strlen(static_mark)) == 0 && inner != NULL) {
        symbol = inner + 1;
    }
    void *library = strncmp(symbol, "_Z", 2) == 0 ? dlopen("libstdc++.so.6", RTLD_LAZY) : NULL;
    void *address = library != NULL ? dlsym(library, "__cxa_demangle") : NULL;
    if (address == NULL) {
        return NULL;
    }
    Demangler *demangler = NULL;
    memcpy((void *)&demangler, (const void *)&address, sizeof address);
    return demangler(symbol, NULL, NULL, NULL);
}

static void drop_parameters(char *name) {
    uint32_t depth = 0;
    for (char *at = name + strlen(name); at-- > name;) {
        depth += *at == ')';
        if (*at == '(' && --depth == 0) {
            *at = '\0';
            return;
        }
    }
}

static WgText format_name(const char *symbol, bool keeps_parameters) {
    static const char result[] = "void ";
    char *name = demangle(symbol);
    if (name == NULL) {
        return wg_format("%s", symbol);
    }
    if (!keeps_parameters) {
        drop_parameters(name);
    }
    const size_t skipped = strncmp(name, result, strlen(result)) == 0 ? strlen(result) : 0;
    const WgText text = wg_format("%s", name + skipped);
    free(name);
    return text;
}

WgText wg_kernel_signature(const char *symbol) {
    return format_name(symbol, true);
}

WgText wg_kernel_title(const char *symbol) {
    return format_name(symbol, false);
}

static bool is_in_symbol(char character) {
    return isalnum((unsigned char)character) || character == '_';
}

WgText wg_kernel_label(const char *symbol, size_t width) {
    const WgText title = wg_kernel_title(symbol);
    const char *start = title.text;
    for (const char *at = start; strlen(title.text) > width && *at != '\0' && *at != '<'; at++) {
        start = *at == ':' ? at + 1 : start;
    }
    return wg_format_within(start, width);
}

void wg_demangle_message(WgError *error) {
    const WgError before = *error;
    size_t used = 0;
    for (const char *at = before.message; *at != '\0' && used < sizeof error->message;) {
        size_t length = 1;
        while (is_in_symbol(at[0]) && is_in_symbol(at[length])) {
            length++;
        }
        char word[sizeof before.message];
        wg_copy_text(word, length + 1, at);
        const WgText label = wg_kernel_label(word, LABEL_IN_MESSAGE);
        const bool is_symbol = strncmp(wg_kernel_title(word).text, word, strlen("_Z")) != 0;
        used += (size_t)snprintf(error->message + used, sizeof error->message - used, "%s",
                                 is_symbol ? label.text : word);
        at += length;
    }
}

WgText wg_format_within(const char *text, size_t width) {
    return strlen(text) <= width ? wg_format("%s", text)
                                 : wg_format("%.*s...", (int)width - 3, text);
}
