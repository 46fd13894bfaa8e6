#include "viz/window/ptx.h"

#include <stdlib.h>
#include <string.h>

#define KERNEL_MARK "\n.wg.ptx "
#define STATEMENT_MARK ".wg.op "

const char *wg_ptx_find(const char *listing, const char *kernel) {
    const size_t length = strlen(kernel);
    for (const char *name = strstr(listing, KERNEL_MARK); name != NULL;
         name = strstr(name, KERNEL_MARK)) {
        name += strlen(KERNEL_MARK);
        if (strncmp(name, kernel, length) == 0 && name[length] == '\n') {
            return name + length + 1;
        }
    }
    return NULL;
}

bool wg_ptx_next(const char **next, WgPtxStatement *statement) {
    if (*next == NULL || strncmp(*next, STATEMENT_MARK, strlen(STATEMENT_MARK)) != 0) {
        return false;
    }
    char *text = NULL;
    statement->source_line = (uint32_t)strtoul(*next + strlen(STATEMENT_MARK), &text, 10);
    statement->text = text + (*text == ' ');
    statement->length = strcspn(statement->text, "\n");
    *next = statement->text + statement->length + (statement->text[statement->length] == '\n');
    return true;
}
