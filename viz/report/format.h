/* Figures as short text. Each returns its text by value, to use within one expression. */
#ifndef WG_REPORT_FORMAT_H
#define WG_REPORT_FORMAT_H

#include "sim/api/record.h"

typedef struct {
    char text[2 * WG_TEXT_SIZE];
} WgText;

WgText wg_format(const char *format, ...) __attribute__((format(printf, 1, 2)));

WgText wg_format_count(uint64_t count); /* 1,234,567 */
WgText wg_format_time(double ns);       /* 12.34 us */
WgText wg_format_bytes(uint64_t bytes); /* 12.3 MiB */
WgText wg_format_size(WgDim3 size);     /* 16x16 */

/* A limit's name, such as "shared_memory", as words. */
WgText wg_format_words(const char *name);

/* False for a model whose machine has not been compared with a real card. */
bool wg_is_validated(const WgRecord *record);

/* Where a record's figures come from: the model and its machine, or card, driver and date. */
WgText wg_format_source(const WgRecord *record);

#endif
