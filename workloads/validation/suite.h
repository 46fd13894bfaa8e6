/* The kernels that `warpglass validate` holds the model to, beside the built-in workloads. They are
 * written as users write them, and none was tuned. */
#ifndef WG_WORKLOADS_VALIDATION_SUITE_H
#define WG_WORKLOADS_VALIDATION_SUITE_H

#include "sim/api/device.h"

enum { WG_MAX_SUITE_ARGUMENTS = 6 };

typedef enum {
    WG_SUITE_END,
    WG_SUITE_NUMBER, /* `count` itself; the others are arrays of `count` words */
    WG_SUITE_FLOATS, /* these three lie between -1 and 1 */
    WG_SUITE_DOUBLES,
    WG_SUITE_HALVES,
    WG_SUITE_WORDS,  /* below `bound`, if that is not 0 */
    WG_SUITE_RISING, /* from 0, in steps below `bound` */
    WG_SUITE_ZEROS,
    WG_SUITE_UNWRITTEN, /* nothing is copied there */
} WgSuiteFill;

typedef struct {
    WgSuiteFill fill;
    uint32_t count, bound;
} WgSuiteArgument;

/* Its last argument is its result. */
typedef struct {
    const char *file, *name;
    WgDim3 grid, block;
    WgSuiteArgument arguments[WG_MAX_SUITE_ARGUMENTS + 1];
    bool depends_on_order; /* of its atomics, so that two runs' results may differ */
    uint32_t batch;        /* the kernels that were written together, from 1 */
} WgSuiteKernel;

/* Ends with a NULL name. */
extern const WgSuiteKernel wg_suite_kernels[];

/* Half of each batch, by a hash of the name. No change to the model may be chosen by these. */
bool wg_suite_is_set_aside(const WgSuiteKernel *kernel);

/* The launches of a run, in order: the first follows the input's copies, and the other follows it.
 */
enum { WG_SUITE_FIRST, WG_SUITE_WARM, WG_SUITE_LAUNCHES };

/* Zeroed but for the kernel. The inputs are made once, however often the program runs. */
typedef struct {
    const WgSuiteKernel *kernel;
    uint32_t *inputs[WG_MAX_SUITE_ARGUMENTS];
    uint64_t result_hash; /* of the latest run */
} WgSuiteRun;

/* `run` must outlive the program. */
WgProgram wg_suite_program(WgSuiteRun *run);
void wg_suite_run_free(WgSuiteRun *run);

#endif
