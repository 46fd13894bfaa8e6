/* Stream-ordered memory. A pool keeps freed blocks for reuse, since an allocation costs the device
 * time, and lets go of those above its release threshold when the program waits. */
#ifndef WG_CUDART_POOL_H
#define WG_CUDART_POOL_H

#include "gpu/cudart/lib/memory.h"

cudaError_t wg_pool_take_back(const WgRegion *region);
cudaError_t wg_wait_and_trim(void);

/* After the pools themselves have been destroyed. */
void wg_pools_reset(void);

#endif
