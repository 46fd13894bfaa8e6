#include "gpu/driver/gpu.h"
#include "sim/chip/model.h"
#include "viz/cli/command.h"
#include "viz/cli/installed.h"
#include "viz/report/format.h"

#include <stdlib.h>

static void print_part(bool found, const char *name, const char *detail) {
    printf("  %-8s %-10s %s\n", found ? "found" : "missing", name, detail);
}

static void check_records(void) {
    uint32_t expected = 0;
    uint32_t sound = 0;
    for (const WgWorkload *const *workload = wg_workloads; *workload != NULL; workload++) {
        Variant variant;
        for (size_t i = 0; find_variant(*workload, i, &variant); i++, expected++) {
            WgRecord record = {0};
            WgError ignored;
            sound += read_shipped_record(&variant.job, &record, variant.path, &ignored) == WG_OK;
            wg_record_free(&record);
        }
    }
    const char *mend = "; restore workloads/ and run `make`, or `make records` on a card";
    print_part(sound == expected, "records",
               wg_format("%u of %u shipped measurements are there and current%s", sound, expected,
                         sound == expected ? "" : mend)
                   .text);
}

static void check_display(void) {
    static const char *const variables[] = {"WAYLAND_DISPLAY", "DISPLAY"};
    for (size_t i = 0; i < WG_COUNT(variables); i++) {
        const char *value = getenv(variables[i]);
        if (value != NULL && value[0] != '\0') {
            print_part(true, "display", wg_format("%s=%s", variables[i], value).text);
            return;
        }
    }
    print_part(false, "display", "DISPLAY is not set; use `warpglass view --screenshot FILE.png`");
}

static WgStatus doctor(const Arguments *arguments, WgError *error) {
    (void)arguments;
    puts("To run the model, compare and view");
    print_part(true, "model",
               wg_format("Warpglass " WG_VERSION ", with %s lanes", wg_model_host_vectors()).text);
    check_records();
    char window[PATH_MAX];
    const bool has_window = find_window(window, error) == WG_OK;
    print_part(has_window, "window", has_window ? window : error->message);
    check_display();

    puts("\nOnly for programs of your own, to measure on a real GPU, or to regenerate listings");
    char runtime[PATH_MAX];
    const bool has_runtime = find_runtime(runtime, error) == WG_OK;
    print_part(has_runtime, "runtime", has_runtime ? runtime : error->message);
    WgGpuPart parts[WG_GPU_PART_COUNT];
    wg_gpu_inspect(parts);
    for (size_t i = 0; i < WG_COUNT(parts); i++) {
        print_part(parts[i].found, parts[i].name, parts[i].detail);
        if (!parts[i].found) {
            printf("%22s(%s)\n", "", parts[i].purpose);
        }
    }
    return WG_OK;
}

const Command doctor_command = {
    .name = "doctor",
    .usage = "",
    .summary = "Say what this machine has, and how to get the rest",
    .examples = "  warpglass doctor\n",
    .run = doctor,
};
