/* Events. Their times are the device's: simulated on the model, measured on a card. */
#ifndef WG_CUDART_EVENT_H
#define WG_CUDART_EVENT_H

#include "gpu/cudart/lib/context.h"

cudaError_t wg_event_record(cudaEvent_t handle);

#endif
