#include "viz/report/validation.h"

#include "sim/api/statistics.h"
#include "viz/report/analysis.h"
#include "viz/report/format.h"

#include <math.h>
#include <stdlib.h>

#define GROUP_NAME(id, name, mark) name,
const char *const wg_group_names[WG_GROUP_COUNT] = {WG_VALIDATION_GROUPS(GROUP_NAME)};
#define GROUP_MARK(id, name, mark) mark,
const char wg_group_marks[WG_GROUP_COUNT] = {WG_VALIDATION_GROUPS(GROUP_MARK)};
#define CHECKED_NAME(id, name, metric) name,
const char *const wg_checked_names[WG_CHECKED_COUNT] = {WG_CHECKED_COUNTERS(CHECKED_NAME)};
#define CHECKED_COUNTER(id, name, metric) {WG_COUNTER_##id, metric},
static const struct {
    WgCounter counter;
    const char *metric;
} checked[WG_CHECKED_COUNT] = {WG_CHECKED_COUNTERS(CHECKED_COUNTER)};

static const char *top_measured_stall(const WgMeasurements *table, WgMeasured launch) {
    const char *top = NULL;
    double most = 0;
    for (uint32_t reason = 0; reason < WG_STALL_COUNT; reason++) {
        const char *name = wg_stall_info[reason].name;
        const double share = wg_measurement(table, launch, wg_format("stall_%s", name).text);
        top = share > most ? name : top;
        most = fmax(most, share);
    }
    return top;
}

WgValidationRow *wg_validation_add(WgValidation *validation, WgValidationGroup group,
                                   WgMeasured model, const WgMeasurements *table) {
    WgValidationRow *rows = wg_grow(validation->rows, validation->row_count, sizeof *rows);
    if (rows == NULL) {
        return NULL;
    }
    validation->rows = rows;
    WgValidationRow *row = &rows[validation->row_count++];
    const WgKernelRecord *kernel = &model.run->kernels[model.launch];
    WgStall ranked[WG_STALL_COUNT];
    wg_rank_stalls(&kernel->counters, ranked);
    *row = (WgValidationRow){.group = group,
                             .model_ns = kernel->duration_ns,
                             .measured_ns = wg_measurement(table, model, "duration_ns"),
                             .model_stall = wg_stall_info[ranked[0]].name,
                             .measured_stall = top_measured_stall(table, model)};
    wg_copy_text(row->name, sizeof row->name, model.run->workload);
    wg_copy_text(validation->card, sizeof validation->card, model.run->device);
    for (uint32_t i = 0; i < WG_CHECKED_COUNT; i++) {
        const double ours = (double)kernel->counters.counts[checked[i].counter];
        const char *own_metric = wg_counter_info[checked[i].counter].name;
        const double theirs = wg_measurement(
            table, model, checked[i].metric != NULL ? checked[i].metric : own_metric);
        /* What neither side does at all is not counted as an agreement. */
        row->counter_errors[i] =
            ours == 0 && theirs == 0 ? NAN : (ours - theirs) / fmax(theirs, theirs == 0 ? ours : 0);
    }
    return row;
}

static bool is_in(const WgValidationRow *row, WgValidationGroup group) {
    return group == WG_GROUP_COUNT || row->group == group;
}

/* Of a checked counter, or with WG_CHECKED_COUNT of the durations. */
static WgErrors errors_of(const WgValidation *validation, WgValidationGroup group,
                          uint32_t counter) {
    WgErrors errors = {0};
    double *all = calloc(validation->row_count + 1, sizeof *all);
    for (size_t i = 0; all != NULL && i < validation->row_count; i++) {
        const WgValidationRow *row = &validation->rows[i];
        const double error =
            fabs(counter < WG_CHECKED_COUNT ? row->counter_errors[counter] : wg_row_error(row));
        if (is_in(row, group) && !isnan(error)) {
            all[errors.count++] = error;
            errors.mean += (error - errors.mean) / errors.count;
            errors.within_5_percent += error <= 0.05;
        }
    }
    if (errors.count > 0) {
        errors.ninetieth = wg_quantile(all, errors.count, 0.9);
        errors.worst = wg_quantile(all, errors.count, 1);
    }
    free(all);
    return errors;
}

static double correlation(const WgValidation *validation, WgValidationGroup group) {
    double n = 0, x = 0, y = 0, xx = 0, yy = 0, xy = 0;
    for (size_t i = 0; i < validation->row_count; i++) {
        const WgValidationRow *row = &validation->rows[i];
        if (is_in(row, group) && !isnan(row->measured_ns)) {
            const double measured = log(row->measured_ns), model = log(row->model_ns);
            n++;
            x += measured;
            y += model;
            xx += measured * measured;
            yy += model * model;
            xy += measured * model;
        }
    }
    return n < 3 ? NAN : (n * xy - x * y) / sqrt((n * xx - x * x) * (n * yy - y * y));
}

WgValidationSummary wg_validation_summary(const WgValidation *validation, WgValidationGroup group) {
    WgValidationSummary summary = {.times = errors_of(validation, group, WG_CHECKED_COUNT),
                                   .correlation = correlation(validation, group)};
    for (uint32_t i = 0; i < WG_CHECKED_COUNT; i++) {
        summary.counters[i] = errors_of(validation, group, i);
    }
    for (size_t i = 0; i < validation->row_count; i++) {
        const WgValidationRow *row = &validation->rows[i];
        if (is_in(row, group)) {
            summary.stalls_compared += row->measured_stall != NULL;
            summary.stalls_alike += row->measured_stall == row->model_stall;
            summary.placed_blocks += row->placement.blocks;
            summary.blocks_on_same_sm += row->placement.same_sm;
        }
    }
    return summary;
}
