/* A lesson, read from the text file that docs/lessons.md describes. */
#ifndef WG_WINDOW_LESSON_H
#define WG_WINDOW_LESSON_H

#include "viz/window/view_state.h"

#define WG_LESSON_SUFFIX ".lesson"

enum { WG_LESSON_TEXT_SIZE = 4096, WG_MOST_CLAIMS = 8 };

typedef enum { WG_QUESTION, WG_ANSWER, WG_HALF_COUNT } WgHalf;

typedef struct {
    char text[WG_TEXT_SIZE];
    uint32_t line;
} WgClaim;

/* Half of a step: what the window shows, and what the panel says of it. */
typedef struct {
    WgViewState view; /* always with its run, even if the file left that to the part before */
    char text[WG_LESSON_TEXT_SIZE];
    char measured[WG_LESSON_TEXT_SIZE]; /* said only of a run that has a measurement */
    WgClaim claims[WG_MOST_CLAIMS];
    uint32_t claim_count;
} WgSlide;

typedef struct {
    char title[WG_TEXT_SIZE];
    WgSlide slides[WG_HALF_COUNT];
} WgStep;

/* A zeroed lesson is empty. */
typedef struct {
    char name[WG_NAME_SIZE]; /* the file's, without folders and suffix */
    char title[WG_TEXT_SIZE], about[2 * WG_TEXT_SIZE];
    uint32_t order; /* in the gallery */
    uint32_t step_count;
    WgStep *steps;
    char problem[sizeof(WgError)]; /* why a file in the gallery has no steps */
} WgLesson;

/* `path` names the text in messages, and files that it mentions are found from there. A failure
 * gives file, line and cause, and leaves only the lesson's name. */
WgStatus wg_lesson_parse(WgLesson *lesson, const char *text, const char *path, WgError *error);
WgStatus wg_lesson_read(WgLesson *lesson, const char *path, WgError *error);
void wg_lesson_free(WgLesson *lesson);

bool wg_runs_match(const WgRun *a, const WgRun *b);

/* No card can run on a changed machine. */
static inline bool wg_is_model_only(const WgRun *run) {
    return run->overrides[0] != '\0' || run->machine[0] != '\0';
}

#endif
