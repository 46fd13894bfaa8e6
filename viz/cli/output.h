/* The files that -o and --json name. */
#ifndef WG_CLI_OUTPUT_H
#define WG_CLI_OUTPUT_H

#include "viz/cli/options.h"
#include "viz/report/json.h"

/* Refuses any file to write that the command also reads. `updated` is the set of options whose
 * files it is meant to write anew. */
WgStatus spare_inputs(const Arguments *arguments, uint64_t updated, WgError *error);

/* If the command has files to write, a reader that closes standard output ends it only at
 * obey_closed_pipe. */
void outlast_closed_pipe(const Arguments *arguments);
void obey_closed_pipe(void);

/* Call it before a long run, so that no result is lost to a mistyped folder. */
WgStatus check_outputs(const Arguments *arguments, WgError *error);

/* Standard output, unless that is a user's program's. */
FILE *report_stream(const Arguments *arguments);

/* False when the JSON takes standard output for itself. */
bool wants_report(const Arguments *arguments);

/* Each does nothing without its option. write_json releases `root`. */
WgStatus write_json(const Arguments *arguments, json_t *root, WgError *error);
WgStatus write_record(const Arguments *arguments, const WgRecord *record, WgError *error);

#endif
