/* What a command runs: a built-in workload with its settings, or a record's capture. */
#ifndef WG_CLI_TARGET_H
#define WG_CLI_TARGET_H

#include "sim/api/record.h"
#include "viz/cli/options.h"
#include "workloads/workload.h"

typedef struct {
    WgJob job;        /* its workload is NULL for a capture */
    const char *path; /* of the record that holds the capture */
    WgRecord captured;
} Target;

/* Whether a word is meant as a record's path rather than as a workload or a setting. */
bool names_record(const char *word);

/* From the arguments' words. Close the target whatever the status. */
WgStatus open_target(Target *target, const Arguments *arguments, WgError *error);
void close_target(Target *target);

/* Each leaves a whole record after WG_OK or WG_FAILED, which the caller frees in any case. */
WgStatus run_on_model(Target *target, const Arguments *arguments, const WgMachine *machine,
                      WgRecord *record, WgError *error);
WgStatus run_on_gpu(Target *target, const Arguments *arguments, WgRecord *record, WgError *error);

/* Refuses options that only a GPU obeys, unless there is --on gpu. */
WgStatus check_gpu_options(const Arguments *arguments, WgError *error);

#endif
