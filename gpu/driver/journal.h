/* The timeline of one pass of a program on the card: what it asked for, and when.
 *
 * The timer adds when the card did it. Host calls are not traced, so they note their own times. */
#ifndef WG_DRIVER_JOURNAL_H
#define WG_DRIVER_JOURNAL_H

#include "sim/api/ordering.h"

typedef struct WgHostCall WgHostCall;

typedef struct {
    WgRecord life; /* its timeline, which is not bounded here, and its activities */
    WgOrdering ordering;
    WgHostCall *host_calls;
    double origin_seconds; /* where the clock starts */
    bool is_timed;         /* whether every operation has been given its times */
} WgJournal;

void wg_journal_open(WgJournal *journal, double origin_seconds);

double wg_journal_ns(const WgJournal *journal, double wall_seconds);

/* Turns a host call into one that notes its times. Other work is left as it is. */
WgStatus wg_journal_watch(WgJournal *journal, WgWork *work, WgError *error);

/* `work` is what the operation does, as wg_journal_watch left it. */
WgStatus wg_journal_add(WgJournal *journal, const WgOperation *operation, const WgWork *work,
                        WgError *error);

/* Completes the times, once the timer has given its own. */
void wg_journal_settle(WgJournal *journal);

/* Moves both into `record`, in place of what that had. Without their times, the operations are
 * left out. */
void wg_journal_hand_over(WgJournal *journal, WgRecord *record);

/* No work may be running. It can be used again at once. */
void wg_journal_clear(WgJournal *journal);

#endif
