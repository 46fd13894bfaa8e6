/* A capture: a program's device API calls with their input data, to replay on the model. */
#ifndef WG_API_CAPTURE_H
#define WG_API_CAPTURE_H

#include "sim/api/record.h"

/* Accepts NULL. */
void wg_capture_free(WgCapture *capture);

#endif
