/* A device that passes every call on to another, and notes it. */
#include "sim/api/capture.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    WgDevice device;
    WgDevice *inner;
    WgProgram program;
    WgCapture *capture;
    bool has_run;
} Recorder;

WgCall *wg_capture_add_call(WgCapture *capture) {
    WgCall *calls = wg_grow(capture->calls, capture->call_count, sizeof *calls);
    if (calls == NULL) {
        return NULL;
    }
    capture->calls = calls;
    return &calls[capture->call_count++];
}

static void free_call(WgCall *call) {
    free(call->input.bytes);
    free(call->name);
    free(call->source);
    free(call->listing);
}

void wg_capture_free(WgCapture *capture) {
    if (capture != NULL) {
        for (size_t i = 0; i < capture->call_count; i++) {
            free_call(&capture->calls[i]);
        }
        free(capture->calls);
        free(capture);
    }
}

static bool keep_text(char **copy, const char *text) {
    *copy = text == NULL ? NULL : strdup(text);
    return text == NULL || *copy != NULL;
}

static bool keep_bytes(WgBlob *copy, const void *bytes, uint64_t size) {
    if (size == 0) {
        return true;
    }
    *copy = (WgBlob){malloc(size), size};
    return copy->bytes != NULL && memcpy(copy->bytes, bytes, size) != NULL;
}

/* Takes over what `call` owns. `is_whole` is false if some of that could not be allocated. */
static WgStatus note(WgDevice *device, WgCall *call, bool is_whole, WgError *error) {
    WgCall *slot = is_whole ? wg_capture_add_call(((Recorder *)device)->capture) : NULL;
    if (slot == NULL) {
        free_call(call);
        return WG_OUT_OF_MEMORY(error);
    }
    *slot = *call;
    return WG_OK;
}

static WgDevice *inner(WgDevice *device) {
    return ((Recorder *)device)->inner;
}

static WgStatus allocate(WgDevice *device, uint64_t bytes, WgAddress *address, WgError *error) {
    WG_TRY(inner(device)->ops->allocate(inner(device), bytes, address, error));
    WgCall call = {.kind = WG_CALL_ALLOCATE, .address = *address, .bytes = bytes};
    return note(device, &call, true, error);
}

static WgStatus release(WgDevice *device, WgAddress address, WgError *error) {
    WG_TRY(wg_release(inner(device), address, error));
    return note(device, &(WgCall){.kind = WG_CALL_RELEASE, .address = address}, true, error);
}

static WgStatus copy_to_device(WgDevice *device, WgAddress to, const void *from, uint64_t bytes,
                               WgError *error) {
    WG_TRY(wg_copy_to_device(inner(device), to, from, bytes, error));
    WgCall call = {.kind = WG_CALL_COPY_TO_DEVICE, .address = to};
    return note(device, &call, keep_bytes(&call.input, from, bytes), error);
}

static WgStatus copy_to_host(WgDevice *device, void *to, WgAddress from, uint64_t bytes,
                             WgError *error) {
    WG_TRY(wg_copy_to_host(inner(device), to, from, bytes, error));
    WgCall call = {.kind = WG_CALL_COPY_TO_HOST, .address = from, .bytes = bytes};
    call.output_hash = wg_hash(WG_HASH_SEED, to, bytes);
    return note(device, &call, true, error);
}

static WgStatus load_module(WgDevice *device, const WgModuleImage *image, WgModuleId *module,
                            WgError *error) {
    WG_TRY(wg_load_module(inner(device), image, module, error));
    WgCall call = {.kind = WG_CALL_LOAD_MODULE, .module = *module};
    const bool is_whole = keep_text(&call.name, image->file_name) &&
                          keep_text(&call.source, image->source) &&
                          keep_text(&call.listing, image->listing);
    return note(device, &call, is_whole, error);
}

/* Noted first, so that a replay meets a faulting kernel too. */
static WgStatus launch_kernel(WgDevice *device, const WgLaunch *launch, WgError *error) {
    WgCall call = {.kind = WG_CALL_LAUNCH,
                   .module = launch->module,
                   .grid = launch->grid,
                   .block = launch->block,
                   .cluster = launch->cluster,
                   .dynamic_shared_bytes = launch->dynamic_shared_bytes};
    const bool is_whole = keep_text(&call.name, launch->kernel) &&
                          keep_bytes(&call.input, launch->arguments, launch->argument_bytes);
    WG_TRY(note(device, &call, is_whole, error));
    return wg_launch(inner(device), launch, error);
}

static WgStatus synchronize(WgDevice *device, WgError *error) {
    WG_TRY(note(device, &(WgCall){.kind = WG_CALL_SYNCHRONIZE}, true, error));
    return wg_synchronize(inner(device), error);
}

static WgStatus run_recorded(WgDevice *device, void *context, WgError *error) {
    static const WgDeviceOps ops = {.allocate = allocate,
                                    .release = release,
                                    .copy_to_device = copy_to_device,
                                    .copy_to_host = copy_to_host,
                                    .load_module = load_module,
                                    .launch = launch_kernel,
                                    .synchronize = synchronize};
    Recorder *recorder = context;
    if (!recorder->has_run) {
        recorder->has_run = true;
        recorder->inner = device;
        recorder->device = (WgDevice){&ops, device->info};
        device = &recorder->device;
    }
    return recorder->program.run(device, recorder->program.context, error);
}

WgStatus wg_capture_run(WgRunner runner, WgProgram program, WgRecord *record, WgError *error) {
    Recorder recorder = {.program = program, .capture = calloc(1, sizeof(WgCapture))};
    if (recorder.capture == NULL) {
        return WG_OUT_OF_MEMORY(error);
    }
    const WgProgram recorded = {run_recorded, &recorder};
    const WgStatus status = runner.run(runner.context, recorded, record, error);
    record->capture = recorder.capture;
    return status;
}
