/* Reads a file of tests/isa/cases. docs/instructions.md describes the format. */
#ifndef WG_TESTS_ISA_CASES_H
#define WG_TESTS_ISA_CASES_H

#include "sim/api/base.h"
#include "sim/api/status.h"

enum { CASE_TEXT_SIZE = 224 };

typedef struct {
    char pools[4];
    uint32_t first_architecture; /* such as 80 */
    char text[CASE_TEXT_SIZE];
} Case;

/* Zeroed, it is empty. The caller frees `items`, whatever the status of reading. */
typedef struct {
    size_t count;
    Case *items;
} Cases;

WgStatus cases_read(const char *path, Cases *cases, WgError *error);

#endif
