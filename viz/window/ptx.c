#include "viz/window/ptx.h"

#include "viz/report/format.h"

#include <stdlib.h>
#include <string.h>

#define STATEMENT_MARK ".wg.op "

const char *wg_ptx_find(const char *listing, const char *kernel) {
    const WgText heading = wg_format("\n.wg.ptx %s\n", kernel);
    const char *found = strstr(listing, heading.text);
    return found == NULL ? NULL : found + strlen(heading.text);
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
