/* Results as JSON; docs/command-line.md lists the members. A figure that a run does not give is
 * null. Each returns a new reference, or NULL if memory ran out. */
#ifndef WG_REPORT_JSON_H
#define WG_REPORT_JSON_H

#include "sim/api/occupancy.h"
#include "sim/api/record.h"

#include <jansson.h>

json_t *wg_json_run(const WgRecord *record);

/* The first run's object, with the second under "reference" and their agreement in each kernel. */
json_t *wg_json_comparison(const WgRecord *first, const WgRecord *second);

json_t *wg_json_occupancy(const WgMachine *machine, const WgOccupancy *occupancy);

/* These take over `value`. If either is NULL, they release the other and return NULL. */
json_t *wg_json_append(json_t *array, json_t *value);
json_t *wg_json_set(json_t *object, const char *key, json_t *value);

/* Null for NULL or "". Text that is not UTF-8 has a '?' for each byte beyond ASCII. */
json_t *wg_json_text(const char *text);

#endif
