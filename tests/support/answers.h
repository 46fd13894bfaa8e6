/* What a real card computed, recorded once, for the model to be held to.
 *
 * A file of answers names the card, its driver, the date and the code that ran. Then each line is
 * one answer: the hash of its values, and its name. */
#ifndef WG_TESTS_ANSWERS_H
#define WG_TESTS_ANSWERS_H

#include "sim/api/record.h"

typedef struct {
    char name[WG_TEXT_SIZE]; /* says all that the values depend on, or holds a hash of it */
    size_t count;
    uint64_t *values;
} Answer;

/* Zeroed, it is empty. */
typedef struct {
    size_t count;
    Answer *items;
} Answers;

/* Adds an answer whose `count` values lie in the device's memory. */
WgStatus answers_fetch(Answers *answers, const char *name, WgDevice *device, WgAddress values,
                       size_t count, WgError *error);
void answers_free(Answers *answers);

/* `record` is that of the run that gave the answers, which must have been a real card's. */
WgStatus answers_write(const Answers *answers, const WgRecord *record, const char *path,
                       WgError *error);

/* Fails if there are no answers, or the file lacks one or has another. */
WgStatus answers_check(const Answers *answers, const char *path, WgError *error);

#endif
