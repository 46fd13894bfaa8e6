/* Streams are names only: the work of all of them runs in the order of the calls. That is one of
 * the orders which CUDA allows, so no call has anything to wait for in another stream. */
#ifndef WG_CUDART_STREAM_H
#define WG_CUDART_STREAM_H

#include "gpu/cudart/lib/context.h"

bool wg_stream_exists(cudaStream_t stream);

#define WG_IN_STREAM(stream, work) \
    (wg_stream_exists(stream) ? (work) : cudaErrorInvalidResourceHandle)
#define WG_QUEUE(stream, work) WG_CALL(WG_QUEUES, WG_IN_STREAM(stream, work))

#endif
