/* A capture, as a program. */
#include "sim/api/capture.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static WgStatus replay_allocate(WgDevice *device, const WgCall *call, WgError *error) {
    WgAddress address = call->address;
    WG_TRY(device->ops->allocate(device, call->bytes, &address, error));
    if (address != call->address) {
        return WG_FAIL(error, WG_BAD_INPUT,
                       "this device cannot allocate at a capture's addresses; replay on the model");
    }
    return WG_OK;
}

static WgStatus replay_copy_to_host(WgDevice *device, const WgCall *call, WgError *error) {
    if (call->bytes > device->info.memory_bytes) {
        return WG_FAIL(error, WG_BAD_INPUT,
                       "the capture copies back more than the device holds; use a larger machine");
    }
    uint8_t *output = calloc(call->bytes + 1, 1);
    if (output == NULL) {
        return WG_OUT_OF_MEMORY(error);
    }
    WgStatus status = wg_copy_to_host(device, output, call->address, call->bytes, error);
    if (status == WG_OK && wg_hash(WG_HASH_SEED, output, call->bytes) != call->output_hash) {
        status = WG_FAIL(error, WG_FAILED,
                         "the %" PRIu64 " bytes copied back from 0x%" PRIx64
                         " differ from those of the captured run",
                         call->bytes, call->address);
    }
    free(output);
    return status;
}

static WgStatus replay_load_module(WgDevice *device, const WgCall *call, WgError *error) {
    const WgModuleImage image = {
        .file_name = call->name, .source = call->source, .listing = call->listing};
    WgModuleId module = 0;
    return wg_load_module(device, &image, &module, error);
}

WgLaunch wg_call_launch(const WgCall *call) {
    WgLaunch launch = {.module = call->module,
                       .kernel = call->name,
                       .grid = call->grid,
                       .block = call->block,
                       .cluster = call->cluster,
                       .dynamic_shared_bytes = call->dynamic_shared_bytes,
                       .argument_bytes = (uint32_t)call->input.size};
    if (call->input.size > 0) {
        memcpy(launch.arguments, call->input.bytes,
               WG_MIN(call->input.size, sizeof launch.arguments));
    }
    return launch;
}

static WgStatus replay_launch(WgDevice *device, const WgCall *call, WgError *error) {
    const WgLaunch launch = wg_call_launch(call);
    return wg_launch(device, &launch, error);
}

static WgStatus replay_call(WgDevice *device, const WgCall *call, WgError *error) {
    switch (call->kind) {
    case WG_CALL_ALLOCATE:
        return replay_allocate(device, call, error);
    case WG_CALL_RELEASE:
        return wg_release(device, call->address, error);
    case WG_CALL_COPY_TO_DEVICE:
        return wg_copy_to_device(device, call->address, call->input.bytes, call->input.size, error);
    case WG_CALL_COPY_TO_HOST:
        return replay_copy_to_host(device, call, error);
    case WG_CALL_LOAD_MODULE:
        return replay_load_module(device, call, error);
    case WG_CALL_LAUNCH:
        return replay_launch(device, call, error);
    default:
        return wg_synchronize(device, error);
    }
}

static WgStatus replay(WgDevice *device, void *context, WgError *error) {
    const WgCapture *capture = context;
    for (size_t i = 0; i < capture->call_count; i++) {
        WG_TRY(replay_call(device, &capture->calls[i], error));
    }
    return WG_OK;
}

WgProgram wg_capture_program(WgCapture *capture) {
    return (WgProgram){replay, capture};
}
