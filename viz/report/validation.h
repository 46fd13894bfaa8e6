/* The model's error over many launches, against one card's measurements. */
#ifndef WG_REPORT_VALIDATION_H
#define WG_REPORT_VALIDATION_H

#include "viz/report/compare.h"
#include "viz/report/measurements.h"

#include <jansson.h>

// clang-format off
#define WG_VALIDATION_GROUPS(X) \
    X(BUILT_IN, "built_in", 'b') \
    X(STUDIED, "studied", 'o') \
    X(SET_ASIDE, "set_aside", 'x')

/* The counters that are held to Nsight Compute's: to the metric of the same name, unless one is
 * given. A card's count of conflicts includes cycles that other accesses take; the excess does not. */
#define WG_CHECKED_COUNTERS(X) \
    X(WARP_INSTRUCTIONS, "warp instructions", NULL) \
    X(LOAD_SECTORS, "L1 load sectors", NULL) \
    X(STORE_SECTORS, "L1 store sectors", NULL) \
    X(L2_READ_SECTORS, "L2 read sectors", NULL) \
    X(L2_WRITE_SECTORS, "L2 write sectors", NULL) \
    X(SHARED_CONFLICTS, "bank conflicts", NULL) \
    X(SHARED_CONFLICTS, "excess wavefronts", "shared_excess_wavefronts")
// clang-format on

#define WG_GROUP_ID(id, ...) WG_GROUP_##id,
typedef enum { WG_VALIDATION_GROUPS(WG_GROUP_ID) WG_GROUP_COUNT } WgValidationGroup;
#undef WG_GROUP_ID

#define WG_CHECKED_ONE(...) 0,
enum { WG_CHECKED_COUNT = sizeof((char[]){WG_CHECKED_COUNTERS(WG_CHECKED_ONE)}) };
#undef WG_CHECKED_ONE

extern const char *const wg_group_names[WG_GROUP_COUNT], *const wg_checked_names[WG_CHECKED_COUNT];
extern const char wg_group_marks[WG_GROUP_COUNT];

/* One launch, or a timeline of several. What the card did not give is NaN, NULL or 0. */
typedef struct {
    char name[WG_NAME_SIZE], setting[WG_NAME_SIZE];
    WgValidationGroup group;
    double model_ns, measured_ns;
    double counter_errors[WG_CHECKED_COUNT];
    const char *model_stall, *measured_stall; /* the top reasons */
    WgPlacementAgreement placement;
} WgValidationRow;

/* Zeroed, it is empty. The caller frees `rows`. */
typedef struct {
    char card[WG_NAME_SIZE];
    WgValidationRow *rows;
    size_t row_count;
} WgValidation;

/* Appends a row with the model's duration of the launch, and with its counters compared. NULL if
 * out of memory. */
WgValidationRow *wg_validation_add(WgValidation *validation, WgValidationGroup group,
                                   WgMeasured model, const WgMeasurements *table);

static inline double wg_row_error(const WgValidationRow *row) {
    return row->model_ns / row->measured_ns - 1;
}

/* Of absolute errors. */
typedef struct {
    uint32_t count, within_5_percent;
    double mean, ninetieth, worst;
} WgErrors;

typedef struct {
    WgErrors times, counters[WG_CHECKED_COUNT];
    double correlation; /* of the durations' logarithms */
    uint32_t stalls_compared, stalls_alike;
    uint64_t placed_blocks, blocks_on_same_sm;
} WgValidationSummary;

/* WG_GROUP_COUNT takes all rows. */
WgValidationSummary wg_validation_summary(const WgValidation *validation, WgValidationGroup group);

void wg_print_validation_heading(FILE *stream);
void wg_print_validation_row(FILE *stream, const WgValidationRow *row);
void wg_print_validation_summary(FILE *stream, const WgValidation *validation);
void wg_print_validation_svg(FILE *stream, const WgValidation *validation);
json_t *wg_json_validation(const WgValidation *validation);

#endif
