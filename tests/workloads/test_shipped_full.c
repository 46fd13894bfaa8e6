/* The model against every shipped H100 measurement, at full size. It prints the table that
 * `make accuracy` shows, and fails on a record or count that the code has outdated. */
#include "sim/chip/model.h"
#include "tests/support/ladder.h"
#include "tests/support/machines.h"
#include "tests/support/scratch.h"
#include "tests/support/suite.h"
#include "viz/report/compare.h"
#include "viz/report/format.h"
#include "viz/report/measurements.h"
#include "viz/report/timeline.h"
#include "workloads/workload.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

#define MOST_MEAN_ERROR 0.10
#define MOST_ERROR 0.40
#define MOST_TIMELINE_ERROR 0.15
#define MOST_COUNT_ERROR 0.01
enum { MOST_RECORD_BYTES = 10000000, LEAST_DEFAULT_NS = 10000, LEAST_VARIANTS = 4 };

typedef struct {
    uint32_t count;
    double sum, worst;
} Errors;

typedef struct {
    Errors timelines, times, instructions;
    uint64_t record_bytes, placed_blocks, blocks_on_same_sm;
    Ladder ladder;
} Totals;

static void add_error(Errors *errors, double error) {
    errors->count++;
    errors->sum += fabs(error);
    errors->worst = fmax(errors->worst, fabs(error));
}

/* Nsight Compute's count for this very job and machine code. */
static double counted_instructions(const WgRecord *measured) {
    static WgMeasurements table;
    WgError error;
    if (table.text == NULL) {
        ASSERT_OK(wg_measurements_read(&table, "workloads/validation/h100_counters.csv", &error));
    }
    const double count = wg_measurement(&table, (WgMeasured){measured, 0},
                                        wg_counter_info[WG_COUNTER_WARP_INSTRUCTIONS].name);
    ck_assert_msg(!isnan(count), "no count for %s %s; run make counts on an H100",
                  measured->workload, measured->parameters);
    return count;
}

static void read_shipped(const WgJob *job, WgRecord *measured, Totals *totals) {
    WgError error;
    char path[WG_TEXT_SIZE];
    struct stat file;
    ck_assert(wg_job_record_path(job, path, sizeof path));
    ASSERT_OK(wg_record_read(measured, path, &error));
    ck_assert_int_eq(stat(path, &file), 0);
    totals->record_bytes += (uint64_t)file.st_size;
    ck_assert_int_eq(measured->source, WG_SOURCE_GPU);
    ck_assert_ptr_nonnull(strstr(measured->device, "H100"));
    ck_assert_str_eq(measured->failure, "");
}

static void check_kernel(const WgRecord *model, const WgRecord *measured, Totals *totals) {
    const WgKernelComparison comparison = wg_compare_kernel(model, measured, 0);
    const double count_error =
        (double)model->kernels->counters.counts[WG_COUNTER_WARP_INSTRUCTIONS] /
            counted_instructions(measured) -
        1;
    ck_assert_uint_eq(measured->kernel_count, 1);
    ck_assert_uint_eq(measured->kernels->placed_blocks, wg_volume(measured->kernels->grid));
    printf("%9.2f %9.2f %+7.1f%% %+12.2f%% %8.0f%%\n", model->kernels->duration_ns / 1000,
           measured->kernels->duration_ns / 1000, 100 * comparison.error, 100 * count_error,
           100.0 * comparison.placement.same_sm / comparison.placement.blocks);
    add_error(&totals->times, comparison.error);
    add_error(&totals->instructions, count_error);
    totals->placed_blocks += comparison.placement.blocks;
    totals->blocks_on_same_sm += comparison.placement.same_sm;
}

static void check_timeline(const WgTimelineComparison *both, Totals *totals) {
    ck_assert_msg(both->note == NULL, "%s", both->note);
    printf("%9.2f %9.2f %+7.1f%%  end to end\n", both->sides[0].length_ns / 1000,
           both->sides[1].length_ns / 1000, 100 * both->error);
    fflush(stdout);
    ck_assert_uint_eq(both->reversed, 0);
    ck_assert_uint_eq(both->overlap_on_one_side, 0);
    add_error(&totals->timelines, both->error);
}

/* A driver's answer for one SM leaves out the lower limit on blocks that belong to clusters. */
static uint32_t resident_blocks(const WgKernelRecord *measured) {
    return wg_volume(measured->cluster) > 1
               ? WG_MIN(measured->blocks_per_sm, h100_with("")->cluster_blocks_per_sm)
               : measured->blocks_per_sm;
}

/* Children that nothing orders race each other, so a few more or fewer may overlap. */
static void check_trees(const WgTreeComparison *trees) {
    ck_assert_uint_eq(trees->paired, trees->grids[0]);
    ck_assert_uint_eq(trees->paired, trees->grids[1]);
    ck_assert_uint_eq(trees->broken_waits, 0);
    ck_assert_int_eq(trees->overlaps[0] == 0, trees->overlaps[1] == 0);
}

static void check_job(const char *name, const char *settings, Totals *totals) {
    WgError error;
    WgJob job;
    WgRecord model = {0}, measured = {0};
    ASSERT_OK(wg_job_init(&job, name, &error));
    ASSERT_OK(wg_job_set(&job, settings, &error));
    read_shipped(&job, &measured, totals);
    ASSERT_OK(
        wg_model_run(&(WgModel){.machine = h100_with("")}, wg_job_program(&job), &model, &error));
    wg_copy_text(model.workload, sizeof model.workload, name);
    wg_job_parameters(&job, model.parameters, sizeof model.parameters);
    const char *difference = wg_compare_difference(&model, &measured);
    ck_assert_msg(difference == NULL, "the record of %s %s has %s; run make records on an H100",
                  name, settings, difference);
    ck_assert_uint_eq(model.kernels->blocks_per_sm, resident_blocks(measured.kernels));

    const WgTimelineComparison both = wg_compare_timelines(&model, &measured);
    const bool is_tree = both.sides[0].children > 0;
    const bool is_timeline =
        measured.kernel_count > 1 || wg_stretch_is_telling(&model, &both.sides[0]);
    ck_assert_str_eq(measured.timer, is_tree ? "events" : "cupti");
    printf("%-20s %-36s ", name, settings);
    if (is_timeline) {
        check_timeline(&both, totals);
        check_trees(&both.trees);
    } else {
        check_kernel(&model, &measured, totals);
        ladder_add(&totals->ladder,
                   (LadderRun){job, model.kernels->duration_ns, measured.kernels->duration_ns});
    }
    if (settings[0] == '\0') {
        ck_assert_double_ge(is_timeline ? both.sides[1].length_ns : measured.kernels->duration_ns,
                            LEAST_DEFAULT_NS);
    }
    wg_record_free(&model);
    wg_record_free(&measured);
}

static void report(const char *what, const Errors *errors, double most_mean, double most) {
    printf("%s, over %u: mean error %.2f%%, worst %.2f%%\n", what, errors->count,
           100 * errors->sum / errors->count, 100 * errors->worst);
    fflush(stdout);
    ck_assert_double_le(errors->sum / errors->count, most_mean);
    ck_assert_double_le(errors->worst, most);
}

START_TEST(the_model_matches_the_shipped_measurements) {
    Totals totals = {0};
    printf("%-57s %9s %9s %8s %13s %9s\n", "Workload", "Model us", "Card us", "Error",
           "Instructions", "Same SM");
    for (const WgWorkload *const *workload = wg_workloads; *workload != NULL; workload++) {
        if ((*workload)->model_only != NULL) {
            continue;
        }
        check_job((*workload)->name, "", &totals);
        uint32_t variants = 0;
        for (; (*workload)->variants[variants] != NULL; variants++) {
            check_job((*workload)->name, (*workload)->variants[variants], &totals);
        }
        ck_assert_uint_ge(variants, LEAST_VARIANTS);
    }
    printf("First-wave blocks on the measured SM, once aligned: %.1f%%. Records: %.1f MB.\n",
           100.0 * (double)totals.blocks_on_same_sm / (double)totals.placed_blocks,
           (double)totals.record_bytes / 1e6);
    report("Warp instructions", &totals.instructions, MOST_COUNT_ERROR, MOST_COUNT_ERROR);
    report("Kernels' times", &totals.times, MOST_MEAN_ERROR, MOST_ERROR);
    report("Timelines, end to end", &totals.timelines, MOST_TIMELINE_ERROR, MOST_TIMELINE_ERROR);
    ck_assert_uint_lt(totals.record_bytes, MOST_RECORD_BYTES);
    assert_ladder_matches(&totals.ladder);
}

void add_tests(TCase *tests) {
    tcase_add_test(tests, the_model_matches_the_shipped_measurements);
}
