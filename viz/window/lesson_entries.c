#include "viz/window/lesson_entries.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

#define BYTE_ORDER_MARK "\xef\xbb\xbf"
#define NO_BREAK_SPACE "\xc2\xa0"

enum { TAB_WIDTH = 8 };

typedef struct {
    char text[WG_LESSON_TEXT_SIZE]; /* with single plain spaces, and none at either end */
    size_t indent;
} Line;

WgEntryReader wg_entries_of(const char *text) {
    const size_t mark = strlen(BYTE_ORDER_MARK);
    return (WgEntryReader){text + (strncmp(text, BYTE_ORDER_MARK, mark) == 0 ? mark : 0), 0};
}

/* The bytes of the character at `text`; 0 if it is not UTF-8. */
static size_t character_size(const char *text) {
    const uint8_t first = (uint8_t)text[0];
    const size_t size = first < 0x80   ? 1
                        : first < 0xc2 ? 0
                        : first < 0xe0 ? 2
                        : first < 0xf0 ? 3
                        : first < 0xf5 ? 4
                                       : 0;
    for (size_t i = 1; i < size; i++) {
        if (((uint8_t)text[i] & 0xc0U) != 0x80U) {
            return 0;
        }
    }
    return size;
}

static WgStatus read_line(WgEntryReader *reader, Line *line, WgError *error) {
    const char *at = reader->unread, *end = at + strcspn(at, "\r\n");
    reader->unread = end + (strncmp(end, "\r\n", 2) == 0 ? 2 : *end != '\0');
    reader->lines_read++;
    size_t length = 0;
    line->indent = 0;
    for (size_t size = 0; at < end; at += size) {
        size = character_size(at);
        WG_REQUIRE(size > 0, error, "this line is not UTF-8; save the file with that encoding");
        WG_REQUIRE(length + size < sizeof line->text, error, "this line is too long; shorten it");
        if (!isspace((uint8_t)*at) && strncmp(at, NO_BREAK_SPACE, 2) != 0) {
            memcpy(line->text + length, at, size);
            length += size;
        } else if (length == 0) {
            line->indent += *at == '\t' ? TAB_WIDTH : 1;
        } else if (line->text[length - 1] != ' ') {
            line->text[length++] = ' ';
        }
    }
    line->text[length - (length > 0 && line->text[length - 1] == ' ')] = '\0';
    return WG_OK;
}

static bool is_comment(const Line *line) {
    return line->text[0] == '#' || line->text[0] == ';';
}

/* Takes the word at `text` as the key, and returns what follows it. */
static const char *take_key(WgEntry *entry, const char *text) {
    size_t length = 0;
    text += *text == ' ';
    for (; isalpha((uint8_t)text[length]) && length + 1 < sizeof entry->key; length++) {
        entry->key[length] = (char)tolower((uint8_t)text[length]);
    }
    entry->key[length] = '\0';
    return text + length + (text[length] == ' ');
}

static WgStatus start_entry(const Line *line, WgEntry *entry, WgError *error) {
    entry->is_section = line->text[0] == '[';
    const char *rest = take_key(entry, line->text + entry->is_section);
    const bool is_whole = entry->is_section ? *rest == ']' : *rest == '=' || *rest == ':';
    WG_REQUIRE(is_whole && entry->key[0] != '\0', error,
               "expected [question], [answer], key = value or a # comment; to continue the line "
               "above, indent this one");
    rest += rest[1] == ' ' ? 2 : 1;
    WG_REQUIRE(!entry->is_section || strchr("#;", *rest) != NULL, error,
               "[%s] must stand alone on its line", entry->key);
    wg_copy_text(entry->value, sizeof entry->value, entry->is_section ? "" : rest);
    return WG_OK;
}

/* Adds the lines that are indented further than the entry's first. */
static WgStatus continue_entry(WgEntryReader *reader, size_t indent, WgEntry *entry,
                               WgError *error) {
    const char *joint = " ";
    Line line;
    for (WgEntryReader ahead = *reader; *ahead.unread != '\0';) {
        /* A line that cannot be read is reported as the next entry. */
        if (read_line(&ahead, &line, error) != WG_OK) {
            break;
        }
        if (line.text[0] == '\0' || is_comment(&line)) {
            joint = line.text[0] == '\0' ? "\n\n" : joint;
            continue;
        }
        if (line.indent <= indent) {
            break;
        }
        const size_t used = strlen(entry->value), room = sizeof entry->value - used;
        WG_REQUIRE((size_t)snprintf(entry->value + used, room, "%s%s", used == 0 ? "" : joint,
                                    line.text) < room,
                   error, "this %s is too long; use fewer than %d bytes", entry->key,
                   WG_LESSON_TEXT_SIZE);
        joint = " ";
        *reader = ahead;
    }
    return WG_OK;
}

WgStatus wg_next_entry(WgEntryReader *reader, WgEntry *entry, WgError *error) {
    Line line;
    do {
        entry->key[0] = '\0';
        if (*reader->unread == '\0') {
            entry->line = WG_MAX(reader->lines_read, 1U);
            return WG_OK;
        }
        entry->line = reader->lines_read + 1;
        WG_TRY(read_line(reader, &line, error));
    } while (line.text[0] == '\0' || is_comment(&line));
    WG_TRY(start_entry(&line, entry, error));
    return entry->is_section ? WG_OK : continue_entry(reader, line.indent, entry, error);
}
