/* Reports as plain text of up to 100 columns. The caller checks the stream for errors. */
#ifndef WG_REPORT_TERMINAL_H
#define WG_REPORT_TERMINAL_H

#include "sim/api/occupancy.h"
#include "sim/api/record.h"

#include <stdio.h>

/* One entry for each kernel, however often it was launched. `success` says what it means that the
 * program found nothing wrong. */
void wg_print_run(FILE *stream, const WgRecord *record, const char *success);

/* The second record is the reference. Each origin says where that side's record came from. */
void wg_print_comparison(FILE *stream, const WgRecord *first, const char *first_origin,
                         const WgRecord *second, const char *second_origin);

void wg_print_occupancy(FILE *stream, const WgMachine *machine, WgBlockNeeds needs,
                        const WgOccupancy *occupancy);

#endif
