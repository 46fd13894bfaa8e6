/* What a lesson says about figures: placeholders in its text, and the claims that it expects to
 * hold.
 *
 * A formula is figures and numbers joined by + - * /, and a claim is two formulas joined by < > =.
 */
#ifndef WG_WINDOW_LESSON_FORMULA_H
#define WG_WINDOW_LESSON_FORMULA_H

#include "viz/window/lesson_figures.h"

/* With zeroed figures, the calls below check only the spelling. */
typedef struct {
    const WgRunFigures *now;
    const WgRunFigures *before; /* the question's run; NULL refuses "before." */
    bool allows_measured;
} WgFigureScope;

/* Copies `text`, with each {formula} replaced by its value. What does not fit is dropped. */
WgStatus wg_fill_in(WgFigureScope scope, const char *text, char *filled, size_t size,
                    WgError *error);

typedef enum { WG_CLAIM_HOLDS, WG_CLAIM_FAILS, WG_CLAIM_UNKNOWN } WgVerdict;

WgStatus wg_judge_claim(WgFigureScope scope, const char *claim, WgVerdict *verdict, WgError *error);

#endif
