#include "gpu/driver/operations.h"
#include "gpu/driver/transfer.h"

static WgStatus prepare(WgGpuDevice *gpu, uint64_t bytes, WgAddress wanted, WgError *error) {
    if (bytes == 0) {
        return WG_FAIL_AS(error, WG_BAD_INPUT, WG_CAUSE_INVALID_VALUE,
                          "cannot allocate 0 bytes; ask for at least 1");
    }
    return wg_gpu_prepare_to_hold(gpu, wanted, error);
}

WgStatus wg_gpu_allocate(WgDevice *device, uint64_t bytes, WgAddress *address, WgError *error) {
    WgGpuDevice *gpu = (WgGpuDevice *)device;
    WG_TRY(prepare(gpu, bytes, *address, error));
    const double start = wg_wall_seconds();
    WG_TRY(WG_CUDA(gpu->card->cuda, cuMemAlloc(address, bytes), error));
    return wg_gpu_hold(gpu, (WgHeld){WG_HELD_MEMORY, *address, .bytes = bytes}, start, error);
}

WgStatus wg_gpu_allocate_host(WgDevice *device, WgHostMemory kind, uint64_t bytes,
                              WgAddress *address, WgError *error) {
    WgGpuDevice *gpu = (WgGpuDevice *)device;
    const WgCuda *cuda = gpu->card->cuda;
    WG_TRY(prepare(gpu, bytes, *address, error));
    const double start = wg_wall_seconds();
    if (kind == WG_HOST_MANAGED) {
        WG_TRY(WG_CUDA(cuda, cuMemAllocManaged(address, bytes, WG_CU_MEM_ATTACH_GLOBAL), error));
        return wg_gpu_hold(gpu, (WgHeld){WG_HELD_MEMORY, *address, .bytes = bytes}, start, error);
    }
    void *host = NULL;
    WG_TRY(WG_CUDA(cuda, cuMemHostAlloc(&host, bytes, WG_CU_MEMHOSTALLOC_DEVICEMAP), error));
    *address = (uintptr_t)host;
    return wg_gpu_hold(gpu, (WgHeld){WG_HELD_PINNED, *address, host, .bytes = bytes}, start, error);
}

WgStatus wg_gpu_map_host(WgDevice *device, void *host, uint64_t bytes, WgAddress *address,
                         WgError *error) {
    WgGpuDevice *gpu = (WgGpuDevice *)device;
    const WgCuda *cuda = gpu->card->cuda;
    WG_TRY(prepare(gpu, bytes, *address, error));
    const double start = wg_wall_seconds();
    WG_TRY(WG_CUDA(cuda, cuMemHostRegister(host, bytes, WG_CU_MEMHOSTREGISTER_DEVICEMAP), error));
    const WgStatus status = WG_CUDA(cuda, cuMemHostGetDevicePointer(address, host, 0), error);
    if (status != WG_OK) {
        return WG_CUDA_AFTER(status, cuda, cuMemHostUnregister(host), error);
    }
    return wg_gpu_hold(gpu, (WgHeld){WG_HELD_MAPPED, *address, host, .bytes = bytes}, start, error);
}

static WgStatus begin_transfer(WgGpuDevice *gpu, WgGpuCall *call, WgError *error) {
    return wg_gpu_begin_call(gpu, &(WgGpuObject){.context = gpu->pass.context}, call, error);
}

/* A call of the default stream has just returned. */
static WgStatus end_transfer(WgGpuDevice *gpu, const char *name, const WgGpuCall *call,
                             WgError *error) {
    WG_TRY(wg_gpu_note_call(gpu, "copy_engine", name, call->start_seconds, error));
    WG_TRY(wg_gpu_end_call(gpu, &(WgGpuObject){0}, call, error));
    return wg_gpu_note_work(gpu, call, error);
}

/* Waiting first keeps the kernels' time and faults apart from a copy to the host's. */
WgStatus wg_gpu_copy_box(WgDevice *device, const WgBoxCopy *copy, WgError *error) {
    WgGpuDevice *gpu = (WgGpuDevice *)device;
    const bool to_host = copy->to.kind == WG_AT_HOST;
    WG_TRY(to_host ? wg_gpu_await(device, (WgHandle){WG_OF_STREAM, 0}, NULL, error)
                   : wg_gpu_enter(gpu, error));
    WgGpuCall call = {.work = &(WgWork){.kind = WG_WORK_COPY, .copy = copy}};
    WG_TRY(begin_transfer(gpu, &call, error));
    WG_TRY(wg_transfer_copy_now(gpu->card->cuda, copy, error));
    const char *from = copy->from.kind == WG_AT_HOST ? "to_device" : "on_device";
    return end_transfer(gpu, to_host ? "to_host" : from, &call, error);
}

WgStatus wg_gpu_copy_to_device(WgDevice *device, WgAddress to, const void *from, uint64_t bytes,
                               WgError *error) {
    const WgBoxCopy copy = {{.kind = WG_AT_DEVICE, .address = to},
                            {.kind = WG_AT_HOST, .host = (void *)from},
                            bytes,
                            1,
                            1};
    return bytes != 0 ? wg_gpu_copy_box(device, &copy, error) : WG_OK;
}

WgStatus wg_gpu_copy_to_host(WgDevice *device, void *to, WgAddress from, uint64_t bytes,
                             WgError *error) {
    const WgBoxCopy copy = {
        {.kind = WG_AT_HOST, .host = to}, {.kind = WG_AT_DEVICE, .address = from}, bytes, 1, 1};
    return bytes != 0 ? wg_gpu_copy_box(device, &copy, error) : WG_OK;
}

WgStatus wg_gpu_fill(WgDevice *device, WgAddress to, uint8_t value, uint64_t bytes,
                     WgError *error) {
    WgGpuDevice *gpu = (WgGpuDevice *)device;
    const WgWork work = {.kind = WG_WORK_FILL, .fill = {to, value, 1, bytes, 1, bytes}};
    WG_TRY(wg_gpu_enter(gpu, error));
    WgGpuCall call = {.work = &work};
    WG_TRY(begin_transfer(gpu, &call, error));
    WG_TRY(WG_CUDA(gpu->card->cuda, cuMemsetD8(to, value, bytes), error));
    return end_transfer(gpu, "fill", &call, error);
}
