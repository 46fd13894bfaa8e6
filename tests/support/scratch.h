/* A folder for one test's files, removed when the test's process ends. */
#ifndef WG_TESTS_SCRATCH_H
#define WG_TESTS_SCRATCH_H

#include <stddef.h>
#include <stdint.h>

/* The path of `name` in it, valid until the test ends. */
const char *scratch_path(const char *name);

const char *scratch_write(const char *name, const char *text);
uint32_t scratch_file_count(void);

/* The start of any file, as text. */
void read_text_file(const char *path, char *text, size_t size);

#endif
