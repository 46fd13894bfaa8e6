/* What the device says of itself. A real card is asked. The model's answers come from its machine
 * file where that has them, and otherwise from the shipped card of its compute capability. */
#ifndef WG_CUDART_PROPERTIES_H
#define WG_CUDART_PROPERTIES_H

#include "gpu/cudart/lib/context.h"

cudaError_t wg_device_attribute(enum cudaDeviceAttr attribute, int32_t *value);

#endif
