#include "sim/chip/device.h"

#include "sim/chip/run.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static WgStatus check_health(const WgModelDevice *device, WgError *error) {
    if (device->fault.status != WG_OK) {
        *error = device->fault.error;
    }
    return device->fault.status;
}

static WgStatus allocate(WgDevice *base, uint64_t bytes, WgAddress *address, WgError *error) {
    WgModelDevice *device = (WgModelDevice *)base;
    WG_TRY(check_health(device, error));
    WG_TRY(wg_space_allocate(&device->chip.global, bytes, address, error));
    return wg_channel_set_up(&device->channel, WG_GSP_ALLOCATE, error);
}

static WgStatus release(WgDevice *base, WgAddress address, WgError *error) {
    WgModelDevice *device = (WgModelDevice *)base;
    WG_TRY(check_health(device, error));
    WG_TRY(wg_space_release(&device->chip.global, address, error));
    wg_channel_synchronize(&device->channel);
    return wg_channel_set_up(&device->channel, WG_GSP_RELEASE, error);
}

static WgStatus begin_copy(WgModelDevice *device, WgAddress address, uint64_t bytes, bool to_device,
                           uint8_t **found, WgError *error) {
    WG_TRY(check_health(device, error));
    *found = wg_space_bytes(&device->chip.global, address, bytes);
    if (*found == NULL) {
        return WG_FAIL(error, WG_BAD_INPUT,
                       "cannot copy %" PRIu64 " bytes at 0x%" PRIx64
                       ": they do not lie within one allocation",
                       bytes, address);
    }
    return wg_channel_copy(&device->channel, bytes, to_device, error);
}

static WgStatus copy_to_device(WgDevice *base, WgAddress to, const void *from, uint64_t bytes,
                               WgError *error) {
    WgModelDevice *device = (WgModelDevice *)base;
    const double start = wg_wall_seconds();
    uint8_t *found;
    WG_TRY(begin_copy(device, to, bytes, true, &found, error));
    memcpy(found, from, bytes);
    if (!device->model->options.functional) {
        wg_l2_receive_copy(&device->chip.l2, to, bytes);
    }
    device->record->simulation_seconds += wg_wall_seconds() - start;
    return WG_OK;
}

static WgStatus copy_to_host(WgDevice *base, void *to, WgAddress from, uint64_t bytes,
                             WgError *error) {
    uint8_t *found;
    WG_TRY(begin_copy((WgModelDevice *)base, from, bytes, false, &found, error));
    memcpy(to, found, bytes);
    return WG_OK;
}

static WgStatus parse_module(const WgMachine *machine, const WgModuleImage *image,
                             WgListing *listing, WgError *error) {
    if (image->listing == NULL) {
        return WG_FAIL(error, WG_BAD_INPUT, "the model needs its listing");
    }
    WG_TRY(wg_listing_parse(listing, image->listing, error));
    /* Code for sm_90 also runs on sm_90a. */
    const size_t family = strlen("sm_90");
    if (strncmp(listing->architecture, "sm_90", family) != 0 ||
        strncmp(machine->chip_architecture, "sm_90", family) != 0) {
        return WG_FAIL(error, WG_BAD_INPUT,
                       "it holds %s code for an %s machine; the model executes only sm_90",
                       listing->architecture, machine->chip_architecture);
    }
    return WG_OK;
}

static WgStatus load_module(WgDevice *base, const WgModuleImage *image, WgModuleId *module,
                            WgError *error) {
    WgModelDevice *device = (WgModelDevice *)base;
    WG_TRY(check_health(device, error));
    WgListing *modules = wg_grow(device->modules, device->module_count, sizeof *modules);
    if (modules == NULL) {
        return WG_OUT_OF_MEMORY(error);
    }
    device->modules = modules;
    WgListing *listing = &modules[device->module_count];
    const WgStatus status = parse_module(device->model->machine, image, listing, error);
    if (status != WG_OK) {
        wg_listing_free(listing);
        wg_error_prefix(error, "cannot load %s", image->file_name);
        return status;
    }
    *module = device->module_count++;
    return wg_channel_set_up(&device->channel, WG_GSP_MODULE, error);
}

static void describe_kernel(WgKernelRecord *kernel, const WgLaunch *launch, const WgGrid *grid) {
    wg_kernel_describe(kernel, launch);
    if (grid->cluster_blocks > 1) {
        kernel->cluster = grid->cluster;
    }
    kernel->code_hash = wg_code_hash(grid->kernel);
    kernel->registers = grid->kernel->registers;
    kernel->shared_bytes = grid->shared_bytes;
    kernel->blocks_per_sm = grid->occupancy.blocks_per_sm;
    wg_copy_text(kernel->limited_by, sizeof kernel->limited_by,
                 wg_limit_name(grid->occupancy.limited_by));
}

static WgStatus run_grid(WgModelDevice *device, const WgLaunch *launch, const WgGrid *grid,
                         WgError *error) {
    const WgModelOptions *options = &device->model->options;
    WgRecord *record = device->record;
    const size_t number = record->kernel_count;
    WgKernelRecord *kernel = wg_record_add_kernel(record);
    if (kernel == NULL) {
        return WG_OUT_OF_MEMORY(error);
    }
    describe_kernel(kernel, launch, grid);
    WgStatus status = WG_OK;
    if (options->functional) {
        wg_copy_text(kernel->placement_note, sizeof kernel->placement_note,
                     "a functional run has no times to place blocks at");
    } else {
        status = wg_record_reserve_placement(record, number, error);
    }
    if (status == WG_OK) {
        WgRun run;
        status = wg_run_start(&run, &device->chip, grid, options, kernel, error);
        if (status == WG_OK) {
            status = wg_run_to_end(&run, options, (uint32_t)number, error);
        }
        wg_run_free(&run);
    }
    if (status != WG_OK) {
        free(kernel->blocks);
        free(kernel->warps);
        record->kernel_count--;
        device->fault = (WgFault){.status = status, .error = *error};
        return status;
    }
    return wg_channel_launch(&device->channel, kernel->duration_ns, error);
}

WgStatus wg_model_device_decode(const WgModelDevice *device, const WgLaunch *launch, WgGrid *grid,
                                WgError *error) {
    grid->code = NULL;
    WG_TRY(check_health(device, error));
    if (launch->module >= device->module_count) {
        return WG_FAIL(error, WG_BAD_INPUT, "cannot launch %s: load its module first",
                       launch->kernel);
    }
    const WgKernelListing *kernel;
    WG_TRY(wg_listing_find(&device->modules[launch->module], launch->kernel, &kernel, error));
    return wg_grid_create(grid, device->model->machine, kernel, launch, device->vectors, error);
}

static WgStatus launch_kernel(WgDevice *base, const WgLaunch *launch, WgError *error) {
    WgModelDevice *device = (WgModelDevice *)base;
    const double start = wg_wall_seconds();
    WgGrid grid;
    WgStatus status = wg_model_device_decode(device, launch, &grid, error);
    if (status == WG_OK) {
        status = run_grid(device, launch, &grid, error);
    }
    wg_grid_free(&grid);
    device->record->simulation_seconds += wg_wall_seconds() - start;
    return status;
}

static WgStatus synchronize(WgDevice *base, WgError *error) {
    WgModelDevice *device = (WgModelDevice *)base;
    wg_channel_synchronize(&device->channel);
    return check_health(device, error);
}

static WgStatus close_device(WgDevice *base, WgStatus status, WgError *error) {
    status = status == WG_OK ? synchronize(base, error) : status;
    wg_model_device_close((WgModelDevice *)base);
    free(base);
    return status;
}

static WgDeviceInfo device_info(const WgMachine *machine) {
    WgDeviceInfo info = {.sm_count = machine->topology.sm_count,
                         .clock_mhz = machine->chip_clock,
                         .max_warps_per_sm = machine->sm_max_warps,
                         .max_blocks_per_sm = machine->sm_max_blocks,
                         .max_threads_per_block = machine->sm_max_block_threads,
                         .registers_per_sm = machine->registers_rows * WG_LANES * WG_SUBCORES,
                         .shared_bytes_per_sm = machine->shared_size,
                         .max_shared_bytes_per_block =
                             machine->shared_size - machine->shared_reserved,
                         .reserved_shared_bytes_per_block = machine->shared_reserved,
                         .max_cluster_blocks = machine->cluster_max_blocks,
                         .l2_bytes = (uint64_t)machine->l2_size << 10,
                         .memory_bytes = (uint64_t)machine->chip_memory << 20};
    wg_copy_text(info.name, sizeof info.name, machine->chip_name);
    wg_copy_text(info.architecture, sizeof info.architecture, machine->chip_architecture);
    return info;
}

static WgStatus describe_run(const WgModel *model, WgRecord *record, WgError *error) {
    const WgMachine *machine = model->machine;
    record->source = WG_SOURCE_MODEL;
    record->repeats = 1;
    record->clock_mhz = machine->chip_clock;
    record->max_warps_per_sm = machine->sm_max_warps;
    record->topology = machine->topology;
    wg_copy_text(record->device, sizeof record->device, machine->chip_name);
    wg_copy_text(record->architecture, sizeof record->architecture, machine->chip_architecture);
    wg_copy_text(record->timer, sizeof record->timer, model->options.functional ? "none" : "model");
    return wg_machine_format(machine, &record->machine, error);
}

static WgStatus choose_vectors(WgHostVectors wanted, WgVectors *vectors, WgError *error) {
    const WgVectors widest = wg_host_vectors();
    *vectors = wanted == WG_HOST_BEST ? widest : (WgVectors)(wanted - WG_HOST_PORTABLE);
    return *vectors <= widest ? WG_OK
                              : WG_FAIL(error, WG_UNAVAILABLE,
                                        "this processor lacks those vectors; its widest are %s",
                                        wg_model_host_vectors());
}

WgStatus wg_model_device_open(WgModelDevice *device, const WgModel *model, WgRecord *record,
                              WgError *error) {
    static const WgDeviceOps operations = {.allocate = allocate,
                                           .release = release,
                                           .copy_to_device = copy_to_device,
                                           .copy_to_host = copy_to_host,
                                           .load_module = load_module,
                                           .launch = launch_kernel,
                                           .synchronize = synchronize,
                                           .close = close_device};
    const double start = wg_wall_seconds();
    device->base = (WgDevice){&operations, device_info(model->machine)};
    device->model = model;
    device->record = record;
    WG_TRY(wg_machine_check(model->machine, error));
    WG_TRY(choose_vectors(model->options.vectors, &device->vectors, error));
    WG_TRY(describe_run(model, record, error));
    WG_TRY(wg_chip_create(&device->chip, model->machine, error));
    record->simulation_seconds = wg_wall_seconds() - start;
    return wg_channel_open(&device->channel, model->machine, record, error);
}

void wg_model_device_close(WgModelDevice *device) {
    for (uint32_t i = 0; i < device->module_count; i++) {
        wg_listing_free(&device->modules[i]);
    }
    free(device->modules);
    wg_chip_free(&device->chip);
}
