#include "workloads/host.h"

enum { SPACE, DISTINCT, STEPS, BLOCKS, BLOCK };
enum { GLOBAL, CONSTANT, TEXTURE, LOCAL };
enum { ENTRIES = 32, READS_PER_STEP = 8 };

/* Puts the table in the chosen space, and gives the kernel's first argument. */
static WgStatus place_table(WgWorkloadRun *run, const WgBuffer *table, uint64_t *argument,
                            WgError *error) {
    WgDevice *device = run->device;
    *argument = table->address;
    if (run->values[SPACE] == CONSTANT) {
        WgVariable variable;
        WG_TRY(device->ops->find_variable(device, run->module, "constant_table", &variable, error));
        return wg_copy_to_device(device, variable.address, table->words, ENTRIES * sizeof(uint32_t),
                                 error);
    }
    if (run->values[SPACE] == TEXTURE) {
        const WgTexture texture = {.address = table->address,
                                   .texels = {.size = {ENTRIES, 0, 0},
                                              .kind = WG_CHANNEL_UNSIGNED,
                                              .channels = 1,
                                              .channel_bytes = sizeof(uint32_t)},
                                   .edges = {WG_EDGE_CLAMP, WG_EDGE_CLAMP, WG_EDGE_CLAMP}};
        return device->ops->create_texture(device, &texture, argument, error);
    }
    return WG_OK;
}

static uint32_t sum_from(const WgBuffer *table, uint32_t first, uint32_t steps) {
    uint32_t sum = 0;
    for (uint32_t step = 0; step < steps; step++) {
        for (uint32_t k = 0; k < READS_PER_STEP; k++) {
            sum = 3 * sum + table->words[(first + step + 3 * k) % ENTRIES];
        }
    }
    return sum;
}

static WgStatus run_memory_spaces(WgWorkloadRun *run, WgError *error) {
    static const char *const kernels[] = {[GLOBAL] = "from_global",
                                          [CONSTANT] = "from_constant",
                                          [TEXTURE] = "from_texture",
                                          [LOCAL] = "from_local"};
    const uint32_t *values = run->values;
    WgBuffer table, out;
    uint64_t source = 0;
    WG_TRY(wg_input(run, ENTRIES, WG_FILL_WORDS, &table, error));
    WG_TRY(wg_output(run, (uint64_t)values[BLOCKS] * values[BLOCK], &out, error));
    WG_TRY(place_table(run, &table, &source, error));

    WgLaunch launch = wg_linear_launch(run, kernels[values[SPACE]], values[BLOCKS], values[BLOCK]);
    wg_push_address(&launch, source);
    wg_push_address(&launch, out.address);
    wg_push_u32(&launch, values[DISTINCT]);
    wg_push_u32(&launch, values[STEPS]);
    WG_TRY(wg_launch(run->device, &launch, error));

    for (uint32_t thread = 0; thread < values[BLOCK]; thread++) {
        wg_expect_in_every_block(&out, values[BLOCK], thread,
                                 sum_from(&table, thread % values[DISTINCT], values[STEPS]));
    }
    return wg_check(run, &out, error);
}

const WgWorkload wg_workload_memory_spaces = {
    .name = "memory_spaces",
    .summary = "Looks up one table in global, constant, texture or local memory",
    .parameters = {[SPACE] = {"space", CONSTANT, GLOBAL, LOCAL,
                              "0 global, 1 constant, 2 texture, 3 local"},
                   [DISTINCT] = {"distinct", ENTRIES, 1, ENTRIES,
                                 "Entries that a warp wants at once"},
                   [STEPS] = {"steps", 32, 1, 1 << 20, "Rounds of eight look-ups"},
                   [BLOCKS] = WG_BLOCKS_PARAMETER(264),
                   [BLOCK] = WG_BLOCK_PARAMETER(256)},
    .variants = {"distinct=1", "space=0", "space=2", "space=3", "space=3 distinct=1"},
    .run = run_memory_spaces,
};
