#include "gpu/driver/journal.h"

#include "gpu/driver/timelines.h"

#include <stdlib.h>

typedef struct {
    double start_seconds, end_seconds;
} Run;

/* A graph's node runs once for each launch. The driver's thread alone writes `runs`. */
struct WgHostCall {
    WgHostCall *next;
    void (*function)(void *context);
    void *context;
    size_t operation_count, run_count;
    size_t *operations;
    Run *runs;
};

void wg_journal_open(WgJournal *journal, double origin_seconds) {
    *journal = (WgJournal){.ordering.record = &journal->life, .origin_seconds = origin_seconds};
}

double wg_journal_ns(const WgJournal *journal, double wall_seconds) {
    return (wall_seconds - journal->origin_seconds) * 1e9;
}

static void run_and_note(void *context) {
    WgHostCall *call = context;
    const double start = wg_wall_seconds();
    call->function(call->context);
    const Run run = {start, wg_wall_seconds()};
    Run *runs = wg_grow(call->runs, call->run_count, sizeof *runs);
    if (runs != NULL) {
        call->runs = runs;
        runs[call->run_count++] = run;
    }
}

WgStatus wg_journal_watch(WgJournal *journal, WgWork *work, WgError *error) {
    if (work->kind != WG_WORK_HOST_CALL) {
        return WG_OK;
    }
    WG_REQUIRE(work->host_call != NULL, error, "a host call has no function; give it one");
    WgHostCall *call = malloc(sizeof *call);
    if (call == NULL) {
        return WG_OUT_OF_MEMORY(error);
    }
    *call = (WgHostCall){journal->host_calls, work->host_call, .context = work->host_context};
    journal->host_calls = call;
    work->host_call = run_and_note;
    work->host_context = call;
    return WG_OK;
}

WgStatus wg_journal_add(WgJournal *journal, const WgOperation *operation, const WgWork *work,
                        WgError *error) {
    WgOperation *added = wg_record_add_operation(&journal->life);
    if (added == NULL) {
        return WG_OUT_OF_MEMORY(error);
    }
    *added = *operation;
    added->start_ns = added->end_ns = added->issued_ns;
    if (work->kind != WG_WORK_HOST_CALL) {
        return WG_OK;
    }
    WgHostCall *call = work->host_context;
    size_t *operations = wg_grow(call->operations, call->operation_count, sizeof *operations);
    if (operations == NULL) {
        return WG_OUT_OF_MEMORY(error);
    }
    call->operations = operations;
    operations[call->operation_count++] = journal->life.operation_count - 1;
    return WG_OK;
}

/* The card's clock maps onto the host's only to within some microseconds, so the card's times
 * move together if any would come before its call. */
static void keep_causes_first(WgRecord *life) {
    double lead_ns = 0;
    for (size_t i = 0; i < life->operation_count; i++) {
        lead_ns = WG_MAX(lead_ns, life->operations[i].issued_ns - life->operations[i].start_ns);
    }
    for (size_t i = 0; i < life->operation_count; i++) {
        life->operations[i].start_ns += lead_ns;
        life->operations[i].end_ns += lead_ns;
    }
}

void wg_journal_settle(WgJournal *journal) {
    journal->is_timed = true;
    keep_causes_first(&journal->life);
    for (const WgHostCall *call = journal->host_calls; call != NULL; call = call->next) {
        for (size_t i = 0; i < WG_MIN(call->operation_count, call->run_count); i++) {
            WgOperation *operation = &journal->life.operations[call->operations[i]];
            operation->start_ns = wg_journal_ns(journal, call->runs[i].start_seconds);
            operation->end_ns = wg_journal_ns(journal, call->runs[i].end_seconds);
        }
    }
}

void wg_journal_hand_over(WgJournal *journal, WgRecord *record) {
    WgRecord *life = &journal->life;
    life->operation_count =
        journal->is_timed ? WG_MIN(life->operation_count, (size_t)WG_MAX_RECORDED_OPERATIONS) : 0;
    while (life->dependency_count > 0 &&
           life->dependencies[life->dependency_count - 1].after >= life->operation_count) {
        life->dependency_count--;
    }
    wg_timelines_swap(record, life);
    wg_journal_clear(journal);
}

void wg_journal_clear(WgJournal *journal) {
    while (journal->host_calls != NULL) {
        WgHostCall *call = journal->host_calls;
        journal->host_calls = call->next;
        free(call->operations);
        free(call->runs);
        free(call);
    }
    wg_ordering_free(&journal->ordering);
    wg_record_free(&journal->life);
    journal->is_timed = false;
}
