#include "tests/support/answers.h"

#include "gpu/toolchain/bytes.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { HASH_DIGITS = 16 };

WgStatus answers_fetch(Answers *answers, const char *name, WgDevice *device, WgAddress values,
                       size_t count, WgError *error) {
    Answer *items = wg_grow(answers->items, answers->count, sizeof *items);
    if (items == NULL) {
        return WG_OUT_OF_MEMORY(error);
    }
    answers->items = items;
    Answer *answer = &items[answers->count++];
    *answer = (Answer){.count = count, .values = calloc(count, sizeof(uint64_t))};
    wg_copy_text(answer->name, sizeof answer->name, name);
    if (answer->values == NULL) {
        return WG_OUT_OF_MEMORY(error);
    }
    return wg_copy_to_host(device, answer->values, values, count * sizeof(uint64_t), error);
}

void answers_free(Answers *answers) {
    for (size_t i = 0; i < answers->count; i++) {
        free(answers->items[i].values);
    }
    free(answers->items);
    *answers = (Answers){0};
}

static uint64_t hash_of(const Answer *answer) {
    return wg_hash(WG_HASH_SEED, answer->values, answer->count * sizeof *answer->values);
}

static void print_origin(FILE *stream, const WgRecord *record) {
    uint64_t code = WG_HASH_SEED;
    for (size_t i = 0; i < record->kernel_count; i++) {
        code = wg_hash(code, &record->kernels[i].code_hash, sizeof code);
    }
    char date[32];
    struct tm now;
    strftime(date, sizeof date, "%Y-%m-%d", gmtime_r(&(time_t){time(NULL)}, &now));
    fprintf(stream, "# card: %s\n# driver: %s\n# date: %s\n# code: %s %016" PRIx64 "\n",
            record->device, record->driver, date, record->architecture, code);
}

WgStatus answers_write(const Answers *answers, const WgRecord *record, const char *path,
                       WgError *error) {
    WG_REQUIRE(record->source == WG_SOURCE_GPU, error, "only a real card's answers are recorded");
    WgBytes text = {0};
    FILE *stream;
    WG_TRY(wg_bytes_open(&text, &stream, error));
    print_origin(stream, record);
    for (size_t i = 0; i < answers->count; i++) {
        const Answer *answer = &answers->items[i];
        fprintf(stream, "%016" PRIx64 "\t%s\n", hash_of(answer), answer->name);
    }
    WgStatus status = wg_bytes_close(&text, stream, error);
    if (status == WG_OK) {
        status = wg_write_file(path, text.data, text.size, error);
    }
    wg_bytes_free(&text);
    return status;
}

static WgStatus check_answer(const Answer *answer, const char *text, WgError *error) {
    char field[WG_TEXT_SIZE + 2];
    snprintf(field, sizeof field, "\t%s\n", answer->name);
    const char *found = strstr(text, field);
    WG_REQUIRE(found != NULL && found - text >= HASH_DIGITS, error,
               "\"%s\" is not recorded; run `make answers` on an H100", answer->name);
    return strtoull(found - HASH_DIGITS, NULL, 16) == hash_of(answer)
               ? WG_OK
               : WG_FAIL(error, WG_FAILED, "\"%s\" differs from the card's", answer->name);
}

WgStatus answers_check(const Answers *answers, const char *path, WgError *error) {
    WG_REQUIRE(answers->count > 0, error, "there is nothing to compare with %s", path);
    WgBytes text = {0};
    WG_TRY(wg_read_file(path, &text, error));
    size_t wrong = 0;
    for (size_t i = answers->count; i-- > 0;) {
        wrong += check_answer(&answers->items[i], text.data, error) != WG_OK;
    }
    wg_bytes_free(&text);
    if (wrong > 0) {
        wg_error_prefix(error, "%s: %zu of %zu answers are wrong", path, wrong, answers->count);
    }
    return wrong == 0 ? WG_OK : WG_FAILED;
}
