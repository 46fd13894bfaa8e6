/* The pieces that the terminal reports share. */
#ifndef WG_REPORT_LAYOUT_H
#define WG_REPORT_LAYOUT_H

#include "viz/report/format.h"

#include <stdio.h>

/* One line, indented, with `label` in a column of its own. */
void wg_print_row(FILE *stream, const char *label, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* As many rows as the text needs. */
void wg_print_paragraph(FILE *stream, const char *label, const char *text);

/* The workload and its parameters. */
void wg_print_title(FILE *stream, const WgRecord *record);

/* `word`, then the kernel's name and its launch's shape. */
void wg_print_heading(FILE *stream, const char *word, const WgKernelRecord *kernel);

/* How many repeats were timed and with what; empty on the model. */
WgText wg_format_timing(const WgRecord *record);

/* "grid 32x32, block 16x16", and the cluster if there is one. */
WgText wg_format_launch(const WgKernelRecord *kernel);

/* "1 block" or "2 blocks". */
WgText wg_format_plural(uint64_t count, const char *noun);

/* 0 if `whole` is. */
double wg_ratio(uint64_t part, uint64_t whole);

#endif
