/* The card's side of each device operation, and what those share. */
#ifndef WG_DRIVER_OPERATIONS_H
#define WG_DRIVER_OPERATIONS_H

#include "gpu/driver/device.h"

/* Notes a call that began at `start_seconds` and has just returned. */
WgStatus wg_gpu_note_call(WgGpuDevice *gpu, const char *unit, const char *name,
                          double start_seconds, WgError *error);

WgStatus wg_gpu_refuse_change(WgError *error);

/* kernels.c */
WgStatus wg_gpu_load_module(WgDevice *device, const WgModuleImage *image, WgModuleId *module,
                            WgError *error);
WgStatus wg_gpu_find_variable(WgDevice *device, WgModuleId module, const char *symbol,
                              WgVariable *variable, WgError *error);
WgStatus wg_gpu_occupancy(WgDevice *device, const WgLaunch *launch, uint32_t *blocks_per_sm,
                          WgError *error);
WgStatus wg_gpu_cluster_occupancy(WgDevice *device, const WgLaunch *launch, uint32_t *clusters,
                                  WgError *error);

typedef struct {
    WgGpuKernel kernel;
    uint32_t blocks_per_sm;
} WgReadyKernel;

/* Checks and prepares a launch in `context`, which has been entered. */
WgStatus wg_gpu_ready_kernel(const WgGpuDevice *gpu, const WgLaunch *launch, WgContextId context,
                             WgReadyKernel *ready, WgError *error);
/* Makes it the pass's next kernel: a new one of the record's, or the repeat of one. */
WgStatus wg_gpu_count_kernel(WgGpuDevice *gpu, const WgReadyKernel *ready, const WgLaunch *launch,
                             WgError *error);
/* Undoes that for a call that failed, given the two counts from before it. */
void wg_gpu_uncount_kernels(WgGpuDevice *gpu, size_t kept, uint64_t reserved_warps);

/* streams.c. A context is current on one thread only, so each operation starts by taking one. */
WgStatus wg_gpu_enter(const WgGpuDevice *gpu, WgError *error);
WgStatus wg_gpu_enter_context(const WgGpuDevice *gpu, WgContextId context, WgError *error);
WgCuHandle wg_gpu_context(const WgGpuDevice *gpu, WgContextId context);
WgStatus wg_gpu_create_context(WgDevice *device, const WgContextSetup *setup, WgContextId *context,
                               WgError *error);
WgStatus wg_gpu_use_context(WgDevice *device, WgContextId context, WgError *error);
/* Enters `context`, and makes room for one more of the list. It counts once the caller counts it.
 */
WgStatus wg_gpu_prepare_object(WgGpuDevice *gpu, WgGpuObjects *list, WgContextId context,
                               WgGpuObject **object, WgError *error);
WgStatus wg_gpu_find_object(WgGpuDevice *gpu, WgHandle handle, WgGpuObject **object,
                            WgError *error);
WgStatus wg_gpu_enter_object(WgGpuDevice *gpu, WgHandle handle, WgGpuObject **object,
                             WgError *error);
/* Destroys what there is of an object of that kind. Returns `status` if that is a failure already.
 */
WgStatus wg_gpu_give_back(const WgGpuDevice *gpu, WgHandle which, WgGpuObject *object,
                          WgStatus status, WgError *error);
/* The priority, negated and brought within the card's range. */
uint32_t wg_gpu_urgency(const WgGpuDevice *gpu, int32_t priority);
WgStatus wg_gpu_create_stream(WgDevice *device, const WgStreamSetup *setup, WgStreamId *stream,
                              WgError *error);
WgStatus wg_gpu_create_event(WgDevice *device, WgEventId *event, WgError *error);
WgStatus wg_gpu_destroy(WgDevice *device, WgHandle handle, WgError *error);
WgStatus wg_gpu_destroy_all(WgGpuDevice *gpu, WgStatus status, WgError *error);
WgStatus wg_gpu_synchronize(WgDevice *device, WgError *error);
WgStatus wg_gpu_wait_for_all(WgGpuDevice *gpu, WgError *error);
WgStatus wg_gpu_await(WgDevice *device, WgHandle handle, bool *is_done, WgError *error);
WgStatus wg_gpu_event_interval(WgDevice *device, WgEventId from, WgEventId to, double *ns,
                               WgError *error);

/* work.c. One call that gives a stream work. */
typedef struct {
    WgStreamId stream;
    const WgWork *work;
    const WgGraph *graph; /* that the work launches */
    size_t first_kernel;
    double start_seconds; /* when the driver was called */
    WgLap *lap;           /* under the event timer, during the call */
} WgGpuCall;

/* Of the operation that comes `later` after the journal's next; NULL unless events do the timing.
 */
WgStatus wg_gpu_find_lap(WgGpuDevice *gpu, size_t later, WgContextId context, WgLap **lap,
                         WgError *error);
/* Around the driver's call for a kernel, a copy or a fill. */
WgStatus wg_gpu_begin_call(WgGpuDevice *gpu, const WgGpuObject *stream, WgGpuCall *call,
                           WgError *error);
WgStatus wg_gpu_end_call(const WgGpuDevice *gpu, const WgGpuObject *stream, const WgGpuCall *call,
                         WgError *error);

WgStatus wg_gpu_enqueue(WgDevice *device, WgStreamId stream, const WgWork *work, WgError *error);
WgStatus wg_gpu_launch(WgDevice *device, const WgLaunch *launch, WgError *error);
/* Enters a call that the driver has taken in the journal. */
WgStatus wg_gpu_note_work(WgGpuDevice *gpu, const WgGpuCall *call, WgError *error);

/* graph.c */
WgStatus wg_gpu_create_graph(WgDevice *device, const WgGraph *graph, WgGraphId *id, WgError *error);
/* Completes `call` with the graph and the time. */
WgStatus wg_gpu_launch_graph(WgGpuDevice *gpu, const WgGpuObject *stream, WgGpuCall *call,
                             WgError *error);
void wg_gpu_free_graph(WgGpuGraph *graph);

/* held.c. Enters, refuses an address that the caller has chosen, and makes room for one entry. */
WgStatus wg_gpu_prepare_to_hold(WgGpuDevice *gpu, WgAddress wanted, WgError *error);
/* Lists memory that a call which began at `start_seconds` has just given. */
WgStatus wg_gpu_hold(WgGpuDevice *gpu, WgHeld held, double start_seconds, WgError *error);
typedef enum { WG_ON_CARD, WG_PINNED, WG_PAGEABLE } WgPlace;
WgPlace wg_gpu_place_of(const WgGpuDevice *gpu, const WgBoxEnd *end);
WgStatus wg_gpu_release(WgDevice *device, WgAddress address, WgError *error);
WgStatus wg_gpu_destroy_texture(WgDevice *device, uint64_t handle, bool is_surface, WgError *error);
WgStatus wg_gpu_release_all(WgGpuDevice *gpu, WgStatus status, WgError *error);

/* memory.c */
WgStatus wg_gpu_allocate(WgDevice *device, uint64_t bytes, WgAddress *address, WgError *error);
WgStatus wg_gpu_allocate_host(WgDevice *device, WgHostMemory kind, uint64_t bytes,
                              WgAddress *address, WgError *error);
WgStatus wg_gpu_map_host(WgDevice *device, void *host, uint64_t bytes, WgAddress *address,
                         WgError *error);
WgStatus wg_gpu_copy_to_device(WgDevice *device, WgAddress to, const void *from, uint64_t bytes,
                               WgError *error);
WgStatus wg_gpu_copy_to_host(WgDevice *device, void *to, WgAddress from, uint64_t bytes,
                             WgError *error);
WgStatus wg_gpu_copy_box(WgDevice *device, const WgBoxCopy *copy, WgError *error);
WgStatus wg_gpu_fill(WgDevice *device, WgAddress to, uint8_t value, uint64_t bytes, WgError *error);

/* texture.c */
WgStatus wg_gpu_allocate_array(WgDevice *device, const WgTexels *texels, WgAddress *array,
                               WgError *error);
WgStatus wg_gpu_create_texture(WgDevice *device, const WgTexture *texture, uint64_t *handle,
                               WgError *error);
WgStatus wg_gpu_encode_tensor_map(WgDevice *device, const WgTensor *tensor, WgTensorMap *map,
                                  WgError *error);

#endif
