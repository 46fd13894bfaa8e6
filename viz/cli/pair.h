/* The two runs that `compare` and `view` put side by side. */
#ifndef WG_CLI_PAIR_H
#define WG_CLI_PAIR_H

#include "sim/api/record.h"
#include "viz/cli/options.h"

#include <limits.h>

typedef struct {
    WgRecord record;
    char path[PATH_MAX]; /* empty for a run made just now */
    const char *origin;  /* for a report */
} Side;

/* Zeroed, it is empty. */
typedef struct {
    Side sides[2];
    uint32_t count;
    WgError absence; /* why a workload has no second side */
} Pair;

/* Reads the one or two records that the arguments name. */
WgStatus read_pair(Pair *pair, const Arguments *arguments, WgError *error);

/* Runs the target on the model. The second side is this machine's GPU if --on says so, else the
 * record that held the capture, else the shipped measurement of exactly this run. */
WgStatus run_pair(Pair *pair, const Arguments *arguments, bool needs_second, WgError *error);

/* One that failed is in the capture alone, where the window can step up to its failure. */
bool has_launch(const WgRecord *record);

void free_pair(Pair *pair);

#endif
