#include "sim/chip/journal.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_STEPS = 4 * WG_MAX_RECORDED_OPERATIONS };

static WgStatus add_step(WgRecord *record, const char *unit, const char *name, double start_ns,
                         double end_ns, WgError *error) {
    WgActivity *activity = wg_record_add_activity(record);
    if (activity == NULL) {
        return WG_OUT_OF_MEMORY(error);
    }
    wg_copy_text(activity->unit, sizeof activity->unit, unit);
    wg_copy_text(activity->name, sizeof activity->name, name);
    activity->start_ns = start_ns;
    activity->end_ns = end_ns;
    return WG_OK;
}

WgStatus wg_journal_step(WgRecord *record, const char *unit, const char *name, double start_ns,
                         double end_ns, WgError *error) {
    return record->activity_count < MOST_STEPS
               ? add_step(record, unit, name, start_ns, end_ns, error)
               : WG_OK;
}

/* A kernel's step has the front end's before it. */
static WgStatus reserve_steps(WgRecord *record, WgTask *task, WgOperationKind kind,
                              WgError *error) {
    static const struct {
        const char *unit, *name;
    } steps[WG_OPERATION_KIND_COUNT] = {
        [WG_OPERATION_KERNEL] = {"gigathread", "kernel"},
        [WG_OPERATION_COPY_TO_DEVICE] = {"copy_engine", "to_device"},
        [WG_OPERATION_COPY_TO_HOST] = {"copy_engine", "to_host"},
        [WG_OPERATION_COPY_ON_DEVICE] = {"copy_engine", "on_device"},
        [WG_OPERATION_COPY_TO_PEER] = {"copy_engine", "to_peer"},
        [WG_OPERATION_FILL] = {"copy_engine", "fill"},
        [WG_OPERATION_HOST_CALL] = {"host", "function"}};
    if (kind == WG_OPERATION_KERNEL) {
        WG_TRY(add_step(record, "front_end", "decode", 0, INFINITY, error));
    }
    WG_TRY(add_step(record, steps[kind].unit, steps[kind].name, 0, INFINITY, error));
    task->activity = (uint32_t)record->activity_count - 1;
    return WG_OK;
}

WgStatus wg_journal_operation(WgRecord *record, WgTask *task, WgOperation about, WgError *error) {
    if (record->operation_count == WG_MAX_RECORDED_OPERATIONS) {
        return WG_OK;
    }
    WgOperation *operation = wg_record_add_operation(record);
    if (operation == NULL) {
        return WG_OUT_OF_MEMORY(error);
    }
    about.context = task->context;
    about.stream = task->stream;
    about.kernel = task->kernel;
    about.end_ns = INFINITY;
    *operation = about;
    task->operation = (uint32_t)record->operation_count - 1;
    return reserve_steps(record, task, about.kind, error);
}

WgStatus wg_journal_dependency(WgRecord *record, WgDependency dependency, WgError *error) {
    if (dependency.before == WG_NONE || dependency.after == WG_NONE) {
        return WG_OK;
    }
    return wg_record_note_dependency(record, dependency, error);
}

void wg_journal_start(WgRecord *record, const WgTask *task, double ns) {
    if (task->operation == WG_NONE) {
        return;
    }
    record->operations[task->operation].start_ns = ns;
    record->activities[task->activity].start_ns = ns - task->lead_ns;
    if (task->kind == WG_WORK_KERNEL) {
        WgActivity *decode = &record->activities[task->activity - 1];
        decode->end_ns = task->reached_ns[WG_STARTED];
        decode->start_ns = WG_MAX(decode->end_ns - task->gap_ns, 0);
    }
}

void wg_journal_end(WgRecord *record, const WgTask *task, double ns) {
    if (task->operation != WG_NONE) {
        record->operations[task->operation].end_ns = ns;
        record->activities[task->activity].end_ns = ns + task->trail_ns;
    }
}

/* Keeps the elements `it` of a list for which `condition` holds. */
#define KEEP_IF(list, count, Element, condition)     \
    do {                                             \
        size_t kept = 0;                             \
        for (size_t i = 0; i < record->count; i++) { \
            const Element *it = &record->list[i];    \
            record->list[kept] = *it;                \
            kept += (condition);                     \
        }                                            \
        record->count = kept;                        \
    } while (0)

static void drop_unfinished_kernels(WgRecord *record) {
    size_t finished = 0;
    while (finished < record->kernel_count && record->kernels[finished].has_counters) {
        finished++;
    }
    for (; record->kernel_count > finished; record->kernel_count--) {
        free(record->kernels[record->kernel_count - 1].blocks);
        free(record->kernels[record->kernel_count - 1].warps);
    }
    KEEP_IF(samples, sample_count, WgSample, it->kernel < finished);
    KEEP_IF(costs, cost_count, WgCostSite, it->kernel < finished);
    KEEP_IF(waits, wait_count, WgWaitSite, it->kernel < finished);
}

static void drop_unfinished_operations(WgRecord *record) {
    size_t ended = 0;
    while (ended < record->operation_count && !isinf(record->operations[ended].end_ns)) {
        ended++;
    }
    record->operation_count = ended;
    KEEP_IF(dependencies, dependency_count, WgDependency, WG_MAX(it->before, it->after) < ended);
    KEEP_IF(activities, activity_count, WgActivity, !isinf(it->end_ns));
}

void wg_journal_close(WgRecord *record, double ns) {
    drop_unfinished_kernels(record);
    drop_unfinished_operations(record);
    for (size_t i = 0; i < record->holding_count; i++) {
        record->holdings[i].end_ns = WG_MIN(record->holdings[i].end_ns, ns);
    }
}
