#include "viz/cli/kernel_file.h"

#include "viz/report/names.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Leaves `size` alone without the option. */
static WgStatus parse_size(const Arguments *arguments, Option option, WgDim3 *size,
                           WgError *error) {
    const char *text = arguments->text[option];
    if (text == NULL) {
        return WG_OK;
    }
    uint32_t sizes[] = {1, 1, 1};
    const char *at = text;
    for (size_t axis = 0; axis == 0 || *at++ != '\0'; axis++) {
        const size_t digits = strspn(at, "0123456789");
        const uint64_t value = strtoull(at, NULL, 10);
        WG_REQUIRE(axis < WG_COUNT(sizes) && digits > 0 && value > 0 && value <= UINT32_MAX &&
                       strchr("x,", at[digits]) != NULL,
                   error, "%s cannot be '%s'; give such as 256, 16x16 or 8x8x4",
                   option_spelling(option), text);
        sizes[axis] = (uint32_t)value;
        at += digits;
    }
    *size = (WgDim3){sizes[0], sizes[1], sizes[2]};
    return WG_OK;
}

static WgStatus parse_launch(WgLaunch *launch, const Arguments *arguments, WgError *error) {
    WG_REQUIRE(arguments->text[OPTION_GRID] != NULL, error,
               "%s has no host code to launch it; give --grid N --block-size N, and the kernel's "
               "arguments after --",
               arguments->words[0]);
    launch->dynamic_shared_bytes = (uint32_t)arguments->number[OPTION_DYNAMIC_SHARED];
    launch->cooperative = arguments->text[OPTION_COOPERATIVE] != NULL;
    WG_TRY(parse_size(arguments, OPTION_GRID, &launch->grid, error));
    WG_TRY(parse_size(arguments, OPTION_BLOCK_SIZE, &launch->block, error));
    return parse_size(arguments, OPTION_CLUSTER, &launch->cluster, error);
}

WgStatus open_kernel_file(KernelFile *file, const Arguments *arguments, WgError *error) {
    *file = (KernelFile){.path = arguments->words[0], .entry = arguments->text[OPTION_ENTRY]};
    WG_REQUIRE(arguments->word_count == 1, error,
               "'%s' is not an option; put the kernel's arguments after --", arguments->words[1]);
    WG_TRY(parse_launch(&file->launch, arguments, error));
    file->arguments = calloc(arguments->rest_count + 1, sizeof *file->arguments);
    file->buffers = calloc(arguments->rest_count + 1, sizeof *file->buffers);
    if (file->arguments == NULL || file->buffers == NULL) {
        return WG_OUT_OF_MEMORY(error);
    }
    file->argument_count = arguments->rest_count;
    for (size_t i = 0; i < file->argument_count; i++) {
        WG_TRY(parse_kernel_argument(&file->arguments[i], arguments->rest[i], error));
    }
    return WG_OK;
}

void close_kernel_file(KernelFile *file) {
    for (size_t i = 0; i < file->argument_count; i++) {
        wg_bytes_free(&file->arguments[i].content);
    }
    free(file->arguments);
    free(file->buffers);
    wg_code_free(&file->code);
    *file = (KernelFile){0};
}

static WgStatus choose_kernel(const KernelFile *file, const WgCubinKernel **chosen,
                              WgError *error) {
    const WgCubin *cubin = &file->code.cubin;
    WG_REQUIRE(cubin->kernel_count > 0, error, "%s has no kernel; give a file with an .entry",
               file->path);
    uint32_t matches = 0;
    WgText names = {""};
    for (size_t i = 0; i < cubin->kernel_count; i++) {
        const char *symbol = cubin->kernels[i].name;
        if (file->entry == NULL || strcmp(file->entry, symbol) == 0 ||
            strcmp(file->entry, wg_kernel_title(symbol).text) == 0) {
            *chosen = &cubin->kernels[i];
            matches++;
        }
        names = wg_format("%s%s%s", names.text, i == 0 ? "" : ", ", symbol);
    }
    WG_REQUIRE(matches == 1, error, "choose one kernel of %s with --entry; it has %s", file->path,
               names.text);
    return WG_OK;
}

static WgText format_sizes(const WgCubinKernel *kernel) {
    WgText sizes = {""};
    for (uint32_t i = 0; i < kernel->parameter_count; i++) {
        sizes = wg_format("%s%s%u", sizes.text, i == 0 ? " of " : ", ", kernel->parameters[i].size);
    }
    return wg_format("%s%s", sizes.text, kernel->parameter_count > 0 ? " bytes" : "");
}

static WgStatus pack_arguments(KernelFile *file, WgDevice *device, const WgCubinKernel *kernel,
                               WgLaunch *launch, WgError *error) {
    WG_REQUIRE(file->argument_count == kernel->parameter_count, error,
               "%s takes %u arguments%s, and %zu were given; put one for each after --",
               kernel->name, kernel->parameter_count, format_sizes(kernel).text,
               file->argument_count);
    launch->argument_bytes = kernel->parameter_bytes;
    for (size_t i = 0; i < file->argument_count; i++) {
        const WgBytes *content = &file->arguments[i].content;
        const bool is_buffer = file->arguments[i].is_buffer;
        const WgCubinParameter parameter = kernel->parameters[i];
        const size_t size = is_buffer ? sizeof(WgAddress) : content->size;
        WG_REQUIRE(size == parameter.size, error,
                   "argument %zu of %s has %u bytes, not %zu; give it another type", i + 1,
                   kernel->name, parameter.size, size);
        if (is_buffer) {
            WG_TRY(wg_upload(device, content->data, content->size, &file->buffers[i], error));
        }
        /* wg_launch refuses what does not fit. */
        if (parameter.offset + size <= sizeof launch->arguments) {
            memcpy(launch->arguments + parameter.offset,
                   is_buffer ? (const void *)&file->buffers[i] : content->data, size);
        }
    }
    return WG_OK;
}

static WgStatus fetch_buffer(const KernelFile *file, WgDevice *device, size_t index,
                             WgError *error) {
    const KernelArgument *argument = &file->arguments[index];
    void *content = malloc(argument->content.size);
    if (content == NULL) {
        return WG_OUT_OF_MEMORY(error);
    }
    WgStatus status =
        wg_copy_to_host(device, content, file->buffers[index], argument->content.size, error);
    if (status == WG_OK && file->runs == 0) {
        status = deliver_buffer(argument, content, error);
    }
    free(content);
    return status;
}

static void print_kernel_text(const KernelFile *file, WgDevice *device) {
    const WgKernelText text =
        device->ops->take_text != NULL ? device->ops->take_text(device) : (WgKernelText){0};
    if (text.printed != NULL) {
        fputs(text.printed, stdout);
    }
    if (text.assertions != NULL && file->runs == 0) {
        fputs(text.assertions, stderr);
    }
    free(text.printed);
    free(text.assertions);
}

static WgStatus launch_kernel(KernelFile *file, WgDevice *device, WgError *error) {
    if (file->code.binary.data == NULL) {
        WG_TRY(wg_code_from_file(file->path, device->info.architecture, file->needs_listing,
                                 &file->code, error));
    }
    const WgCubinKernel *kernel = NULL;
    WG_TRY(choose_kernel(file, &kernel, error));
    WgLaunch launch = file->launch;
    launch.kernel = kernel->name;
    launch.block = wg_volume(launch.block) != 0 ? launch.block : kernel->required_block;
    WG_REQUIRE(wg_volume(launch.block) != 0, error,
               "%s does not fix the size of its blocks; give --block-size N", kernel->name);
    WG_TRY(wg_load_module(device, &file->code.image, &launch.module, error));
    WG_TRY(pack_arguments(file, device, kernel, &launch, error));
    WG_TRY(wg_launch(device, &launch, error));
    return wg_synchronize(device, error);
}

static WgStatus launch_and_fetch(KernelFile *file, WgDevice *device, WgError *error) {
    const WgStatus status = launch_kernel(file, device, error);
    print_kernel_text(file, device);
    WG_TRY(status);
    for (size_t i = 0; i < file->argument_count; i++) {
        if (file->arguments[i].is_buffer) {
            WG_TRY(fetch_buffer(file, device, i, error));
        }
    }
    return WG_OK;
}

/* Flushes standard output, points it at `descriptor`, and closes that. */
static void divert_output(int descriptor) {
    fflush(stdout);
    if (descriptor >= 0) {
        dup2(descriptor, STDOUT_FILENO);
        close(descriptor);
    }
}

/* A real card's driver prints for its kernels, so a repeat can only be silenced from outside. */
static WgStatus run_kernel_file(WgDevice *device, void *context, WgError *error) {
    KernelFile *file = context;
    const int saved = file->runs > 0 ? dup(STDOUT_FILENO) : -1;
    if (saved >= 0) {
        divert_output(open("/dev/null", O_WRONLY));
    }
    const WgStatus status = launch_and_fetch(file, device, error);
    divert_output(saved);
    file->runs++;
    return status;
}

WgProgram kernel_file_program(KernelFile *file, bool needs_listing) {
    wg_code_free(&file->code);
    file->needs_listing = needs_listing;
    return (WgProgram){run_kernel_file, file};
}
