#include "sim/chip/model.h"

#include "sim/chip/device.h"

#include <stdlib.h>

WgStatus wg_model_open(const WgModel *model, WgRecord *record, WgDevice **device, WgError *error) {
    WgModelDevice *opened = calloc(1, sizeof *opened);
    if (opened == NULL) {
        return WG_OUT_OF_MEMORY(error);
    }
    const WgStatus status = wg_model_device_open(opened, model, record, error);
    if (status != WG_OK) {
        wg_model_device_close(opened);
        free(opened);
        return status;
    }
    *device = &opened->base;
    return WG_OK;
}

WgStatus wg_model_run(const WgModel *model, WgProgram program, WgRecord *record, WgError *error) {
    WgDevice *device = NULL;
    WG_TRY(wg_model_open(model, record, &device, error));
    return device->ops->close(device, program.run(device, program.context, error), error);
}

static WgStatus run_as_runner(void *context, WgProgram program, WgRecord *record, WgError *error) {
    return wg_model_run(context, program, record, error);
}

WgRunner wg_model_runner(WgModel *model) {
    return (WgRunner){run_as_runner, model};
}

WgStatus wg_model_code_hash(const char *listing, const char *kernel, uint64_t *hash,
                            WgError *error) {
    WgListing parsed;
    const WgKernelListing *found = NULL;
    WgStatus status = wg_listing_parse(&parsed, listing, error);
    if (status == WG_OK) {
        status = wg_listing_find(&parsed, kernel, &found, error);
    }
    if (status == WG_OK) {
        *hash = wg_code_hash(found);
    }
    wg_listing_free(&parsed);
    return status;
}

const char *wg_model_host_vectors(void) {
    static const char *const names[WG_VECTORS_COUNT] = {"portable", "avx2", "avx512"};
    return names[wg_host_vectors()];
}
