#include "tests/isa/support/cases.h"

#include "gpu/toolchain/bytes.h"
#include "sim/isa/text.h"
#include "tests/isa/support/operands.h"

static WgStatus read_section(char *line, Case *section, WgError *error) {
    char *rest;
    const char *pools = strtok_r(line, "[ ]", &rest);
    WG_REQUIRE(pools != NULL && strlen(pools) == 3 && strspn(pools, OPERAND_POOLS) == 3, error,
               "a section starts with three of the letters " OPERAND_POOLS);
    *section = (Case){0};
    wg_copy_text(section->pools, sizeof section->pools, pools);
    const char *word = strtok_r(NULL, "]", &rest);
    WG_REQUIRE(word == NULL || wg_skip_prefix(&word, "sm_"), error, "%s is no architecture", word);
    section->first_architecture = word == NULL ? 0 : (uint32_t)strtoul(word, NULL, 10);
    return WG_OK;
}

/* Writes one of the cases that a line stands for. Returns whether another follows it. */
static bool expand(const char *line, uint32_t number, FILE *text) {
    uint32_t rest = number, total = 1;
    for (const char *at = line; *at != '\0'; at++) {
        const char *close = *at == '<' ? strchr(at, '>') : NULL;
        if (close == NULL) {
            fputc(*at == '\\' ? '|' : *at, text);
            continue;
        }
        uint32_t choices = 1;
        for (const char *inside = at; inside < close; inside++) {
            choices += *inside == '|';
        }
        for (uint32_t choice = 0; ++at < close; choice += *at == '|') {
            if (choice == rest % choices && *at != '|') {
                fputc(*at, text);
            }
        }
        rest /= choices;
        total *= choices;
    }
    return number + 1 < total;
}

static WgStatus add_cases(const char *line, const Case *section, Cases *cases, WgError *error) {
    WG_REQUIRE(section->pools[0] != '\0', error, "a case comes before any section");
    for (uint32_t number = 0, more = true; more; number++) {
        Case *items = wg_grow(cases->items, cases->count, sizeof *items);
        if (items == NULL) {
            return WG_OUT_OF_MEMORY(error);
        }
        cases->items = items;
        Case *added = &items[cases->count++];
        *added = *section;
        FILE *text = fmemopen(added->text, sizeof added->text, "w");
        if (text == NULL) {
            return WG_OUT_OF_MEMORY(error);
        }
        more = expand(line, number, text);
        fclose(text);
        WG_REQUIRE(strnlen(added->text, CASE_TEXT_SIZE) + 1 < CASE_TEXT_SIZE, error,
                   "%s is too long", line);
    }
    return WG_OK;
}

WgStatus cases_read(const char *path, Cases *cases, WgError *error) {
    WgBytes file = {0};
    WG_TRY(wg_read_file(path, &file, error));
    WgStatus status = WG_OK;
    Case section = {0};
    char *rest;
    for (char *line = strtok_r(file.data, "\n", &rest); line != NULL && status == WG_OK;
         line = strtok_r(NULL, "\n", &rest)) {
        if (line[0] == '[') {
            status = read_section(line, &section, error);
        } else if (line[0] != '#') {
            status = add_cases(line, &section, cases, error);
        }
    }
    wg_bytes_free(&file);
    return status;
}
