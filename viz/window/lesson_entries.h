/* Splits a lesson's text into [section] lines and `key = value` entries.
 *
 * inih does not suit prose: it cuts a line at 200 characters and at a semicolon, and does not tell
 * one [question] from the next. */
#ifndef WG_WINDOW_LESSON_ENTRIES_H
#define WG_WINDOW_LESSON_ENTRIES_H

#include "viz/window/lesson.h"

typedef struct {
    uint32_t line;
    bool is_section;
    char key[WG_NAME_SIZE];          /* in lower case; empty after the last entry */
    char value[WG_LESSON_TEXT_SIZE]; /* its lines joined; a blank one starts a paragraph */
} WgEntry;

typedef struct {
    const char *unread;
    uint32_t lines_read;
} WgEntryReader;

WgEntryReader wg_entries_of(const char *text);

/* After a failure, entry->line is the line at fault. */
WgStatus wg_next_entry(WgEntryReader *reader, WgEntry *entry, WgError *error);

#endif
