/* A capture, as a program. */
#include "sim/api/capture.h"
#include "sim/api/capture_words.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static WgStatus read_words(const WgCall *call, uint64_t *words, size_t count, WgError *error) {
    WG_REQUIRE(call->input.size >= count * sizeof *words, error,
               "a call in the capture lacks its arguments");
    memcpy(words, call->input.bytes, count * sizeof *words);
    return WG_OK;
}

static WgStatus read_texture(const WgCall *call, WgTexture *texture, WgError *error) {
    uint64_t words[WG_TEXTURE_WORDS];
    WG_TRY(read_words(call, words, WG_TEXTURE_WORDS, error));
    *texture = wg_texture_from_words(words);
    return WG_OK;
}

/* Kernels hold the addresses and handles that the captured run got, so these must be the same. */
static WgStatus replay_creation(WgDevice *device, const WgCall *call, WgError *error) {
    WgAddress address = call->address;
    WgTexture texture;
    if (call->kind == WG_CALL_ALLOCATE) {
        WG_TRY(device->ops->allocate(device, call->bytes, &address, error));
    } else if (call->kind == WG_CALL_ALLOCATE_HOST) {
        WG_TRY(device->ops->allocate_host(device, WG_HOST_PINNED, call->bytes, &address, error));
    } else {
        WG_TRY(read_texture(call, &texture, error));
        WG_TRY(call->kind == WG_CALL_ALLOCATE_ARRAY
                   ? device->ops->allocate_array(device, &texture.texels, &address, error)
                   : device->ops->create_texture(device, &texture, &address, error));
    }
    WG_REQUIRE(
        address == call->address, error,
        "this device cannot allocate at a capture's addresses; capture and replay on the model");
    return WG_OK;
}

/* `box` is NULL for a plain copy. */
static WgStatus copy_back(WgDevice *device, const WgCall *call, WgBoxCopy *box, uint64_t bytes,
                          WgError *error) {
    WG_REQUIRE(bytes <= device->info.memory_bytes, error,
               "the capture copies back more than the device holds; use a larger machine");
    uint8_t *output = calloc(bytes + 1, 1);
    if (output == NULL) {
        return WG_OUT_OF_MEMORY(error);
    }
    if (box != NULL) {
        box->to.host = output;
    }
    const WgAddress from = box != NULL ? box->from.address : call->address;
    WgStatus status = box != NULL ? device->ops->copy_box(device, box, error)
                                  : wg_copy_to_host(device, output, from, bytes, error);
    if (status == WG_OK && wg_hash(WG_HASH_SEED, output, bytes) != call->output_hash) {
        status = WG_FAIL(error, WG_FAILED,
                         "the %" PRIu64 " bytes copied back from 0x%" PRIx64
                         " differ from those of the captured run",
                         bytes, from);
    }
    free(output);
    return status;
}

static WgStatus replay_box(WgDevice *device, const WgCall *call, WgError *error) {
    uint64_t words[WG_BOX_WORDS], area, bytes;
    WG_TRY(read_words(call, words, WG_BOX_WORDS, error));
    WgBoxCopy box = wg_box_from_words(words);
    const bool overflows = __builtin_mul_overflow(box.width_bytes, box.height, &area) ||
                           __builtin_mul_overflow(area, box.depth, &bytes);
    WG_REQUIRE(!overflows &&
                   (box.from.kind != WG_AT_HOST || bytes == call->input.size - sizeof words),
               error, "a copy in the capture lacks its data");
    box.from.host = call->input.bytes + sizeof words;
    return box.to.kind == WG_AT_HOST ? copy_back(device, call, &box, bytes, error)
                                     : device->ops->copy_box(device, &box, error);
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
                       .cooperative = call->bytes != 0,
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
    WgTexture texture;
    uint64_t word;
    switch (call->kind) {
    case WG_CALL_ALLOCATE:
    case WG_CALL_ALLOCATE_HOST:
    case WG_CALL_ALLOCATE_ARRAY:
    case WG_CALL_CREATE_TEXTURE:
        return replay_creation(device, call, error);
    case WG_CALL_DESTROY_TEXTURE:
        WG_TRY(read_texture(call, &texture, error));
        return device->ops->destroy_texture(device, call->address, texture.is_surface, error);
    case WG_CALL_HOST_WRITE:
        WG_REQUIRE(device->ops->write_as_host != NULL, error, "only the model replays a capture");
        return device->ops->write_as_host(device, call->address, call->input.bytes,
                                          call->input.size, error);
    case WG_CALL_FILL:
        WG_TRY(read_words(call, &word, 1, error));
        return device->ops->fill(device, call->address, (uint8_t)word, call->bytes, error);
    case WG_CALL_SET_RESERVE:
        WG_TRY(read_words(call, &word, 1, error));
        return device->ops->set_reserve(device, (WgReserve)word, call->bytes, error);
    case WG_CALL_COPY_BOX:
        return replay_box(device, call, error);
    case WG_CALL_RELEASE:
        return wg_release(device, call->address, error);
    case WG_CALL_COPY_TO_DEVICE:
        return wg_copy_to_device(device, call->address, call->input.bytes, call->input.size, error);
    case WG_CALL_COPY_TO_HOST:
        return copy_back(device, call, NULL, call->bytes, error);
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
