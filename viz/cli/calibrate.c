#include "gpu/calibrate/calibrate.h"
#include "gpu/driver/gpu.h"
#include "sim/api/file.h"
#include "sim/chip/model.h"
#include "viz/cli/command.h"
#include "viz/cli/output.h"

#include <stdlib.h>

static void print_reading(void *context, const WgReading *reading) {
    (void)context;
    static const char *const marks[] = {
        [WG_READING_FIGURE] = "figure", [WG_READING_RAW] = "", [WG_READING_REJECTED] = "rejected"};
    printf("%-12s %-8s %-40s %12.6g %s\n", reading->benchmark, marks[reading->kind], reading->name,
           reading->value, reading->unit);
    fflush(stdout);
}

static WgStatus write_machine(const WgMachine *machine, const char *path, WgError *error) {
    char *text = NULL;
    WG_TRY(wg_machine_format(machine, &text, error));
    const WgStatus status = wg_file_write_text(path, text, error);
    free(text);
    return status;
}

static WgStatus calibrate(const Arguments *arguments, WgError *error) {
    const bool on_model = arguments->text[OPTION_ON] != NULL && !is_on_gpu(arguments);
    WG_TRY(refuse_options(arguments, on_model ? GPU_OPTIONS : 0,
                          "is for a real GPU; leave out either it or --on sim", error));
    WG_TRY(check_outputs(arguments, error));
    WgMachine base;
    WG_TRY(load_machine(arguments, &base, error));

    WgModel model = {&base, {.threads = threads_of(arguments)}};
    WgGpuOptions gpu = {.no_placement = true,
                        .untraced_calls = true,
                        .repeats = (uint32_t)arguments->number[OPTION_REPEATS]};
    const WgCalibrateOptions options = {.only = arguments->text[OPTION_ONLY],
                                        .report = print_reading};
    WgMachine measured = base;
    WG_TRY(wg_calibrate(on_model ? wg_model_runner(&model) : wg_gpu_runner(&gpu), &options,
                        &measured, error));
    const char *path = arguments->text[OPTION_OUTPUT];
    printf("Source: %s%s. %s\n", on_model ? "the model of " : "this machine's GPU",
           on_model ? measured.chip_name : "",
           path == NULL ? "Add -o FILE.ini to keep the figures." : "Use the file with --machine.");
    return path == NULL ? WG_OK : write_machine(&measured, path, error);
}

const Command calibrate_command = {
    .name = "calibrate",
    .usage = "[-o FILE.ini] [OPTIONS]",
    .summary = "Measure a machine file's figures on this machine's GPU, with microbenchmarks",
    .examples = "  warpglass calibrate -o mine.ini\n"
                "  warpglass calibrate --on sim\n",
    .options =
        WITH(ON) | WITH(THREADS) | MACHINE_OPTIONS | WITH(REPEATS) | WITH(ONLY) | WITH(OUTPUT),
    .run = calibrate,
};
