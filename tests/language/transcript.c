#include "tests/language/transcript.h"

#include "tests/cli/support/own_code.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

/* The tolerance of filtered texels that docs/instructions.md states, for texels within -1 to 1. */
#define FILTER_TOLERANCE 0x1p-22

static void assert_close(const char *ours, const char *cards) {
    const size_t title = strcspn(cards, ":") + 1;
    ck_assert_msg(strncmp(ours, cards, title) == 0, "%s\nis not\n%s", ours, cards);
    char *our_rest = (char *)ours + title, *card_rest = (char *)cards + title;
    while (*card_rest != '\0') {
        const char *before = our_rest;
        const double value = strtod(our_rest, &our_rest), wanted = strtod(card_rest, &card_rest);
        ck_assert_msg(our_rest != before && fabs(value - wanted) <= FILTER_TOLERANCE,
                      "%.*s %.9g is not %.9g", (int)title, cards, value, wanted);
    }
}

static bool is_among(const char *line, const char *const *starts) {
    for (; starts != NULL && *starts != NULL; starts++) {
        if (strncmp(line, *starts, strlen(*starts)) == 0) {
            return true;
        }
    }
    return false;
}

static const char *next_line(char **rest, const char *const *lacking) {
    const char *line;
    do {
        line = strtok_r(NULL, "\n", rest);
    } while (line != NULL && (line[0] == '#' || is_among(line, lacking)));
    return line;
}

void assert_prints_as_h100(const char *options, const char *const *lacking) {
    static char recorded[1 << 16];
    char command[WG_TEXT_SIZE];
    read_text_file("tests/language/h100.txt", recorded, sizeof recorded);
    snprintf(command, sizeof command,
             "warpglass run \"$SOURCE/tests/language/language.cu\" --capture -o run.wgr %s",
             options);
    ASSERT_RUNS(command);
    char *our_rest = command_output, *card_rest = recorded;
    uint32_t compared = 0;
    for (const char *cards; (cards = next_line(&card_rest, lacking)) != NULL; compared++) {
        const char *ours = next_line(&our_rest, lacking);
        ck_assert_msg(ours != NULL, "the output ends before %s", cards);
        if (cards[0] == '~') {
            assert_close(ours, cards);
        } else {
            ck_assert_str_eq(ours, cards);
        }
    }
    ck_assert_uint_gt(compared, 0);
    ck_assert_ptr_null(next_line(&our_rest, lacking));
}
