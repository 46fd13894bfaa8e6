#include "workloads/host.h"

#include <math.h>

enum { QUERIES, HEADS, CHANNELS, POINTS, SIZE, SPREAD, PLANAR };
enum { LEVELS = 4 };

typedef struct {
    WgBuffer maps, places, weights, out;
    uint32_t pixel_pitch, channel_pitch;
} Attention;

static float random_fraction(WgWorkloadRun *run) {
    return (float)(wg_random(&run->random) >> 40) * 0x1p-24F;
}

/* Each query has a point of reference, and its samples stray from it by pixels of their own map. */
static WgStatus make_places(WgWorkloadRun *run, uint64_t samples, WgBuffer *places,
                            WgError *error) {
    const uint32_t points = run->values[POINTS], per_query = run->values[HEADS] * LEVELS * points;
    WG_TRY(wg_output(run, 2 * samples, places, error));
    float reference[2] = {0};
    for (uint64_t i = 0; i < places->count; i++) {
        const uint64_t sample = i / 2;
        const uint32_t side = run->values[SIZE] >> (sample / points % LEVELS);
        if (sample % per_query == 0) {
            reference[i % 2] = random_fraction(run);
        }
        const float pixels = (2 * random_fraction(run) - 1) * (float)run->values[SPREAD];
        places->floats[i] = reference[i % 2] + pixels / (float)side;
    }
    return wg_send(run, places, error);
}

static float read_pixel(const float *map, int64_t side, int64_t pitch, int64_t x, int64_t y) {
    return x >= 0 && x < side && y >= 0 && y < side ? map[(y * side + x) * pitch] : 0.0F;
}

/* Rounds just where the kernel does, so the bits are the same. */
static float sample_map(const float *map, uint32_t side, uint32_t pitch, const float place[2]) {
    const float x = fmaf(place[0], (float)side, -0.5F), y = fmaf(place[1], (float)side, -0.5F);
    float rows[2];
    for (int64_t row = 0; row < 2; row++) {
        const int64_t left = (int64_t)floorf(x), line = (int64_t)floorf(y) + row;
        const float first = read_pixel(map, side, pitch, left, line);
        rows[row] =
            fmaf(x - floorf(x), read_pixel(map, side, pitch, left + 1, line) - first, first);
    }
    return fmaf(y - floorf(y), rows[1] - rows[0], rows[0]);
}

static float attend(const uint32_t *values, const Attention *data, uint64_t thread) {
    const uint32_t width = values[HEADS] * values[CHANNELS];
    const float *map = data->maps.floats + thread % width * data->channel_pitch;
    uint64_t next = thread / values[CHANNELS] * LEVELS * values[POINTS];
    float sum = 0;
    for (uint32_t level = 0; level < LEVELS; level++) {
        const uint32_t side = values[SIZE] >> level;
        for (uint32_t point = 0; point < values[POINTS]; point++, next++) {
            sum =
                fmaf(data->weights.floats[next],
                     sample_map(map, side, data->pixel_pitch, &data->places.floats[2 * next]), sum);
        }
        map += (uint64_t)side * side * data->pixel_pitch;
    }
    return sum;
}

static WgStatus make_data(WgWorkloadRun *run, Attention *data, WgError *error) {
    const uint32_t *values = run->values;
    const uint32_t width = values[HEADS] * values[CHANNELS];
    const uint64_t samples = (uint64_t)values[QUERIES] * values[HEADS] * LEVELS * values[POINTS];
    uint32_t pixels = 0;
    for (uint32_t level = 0; level < LEVELS; level++) {
        pixels += (values[SIZE] >> level) * (values[SIZE] >> level);
    }
    data->pixel_pitch = values[PLANAR] != 0 ? 1 : width;
    data->channel_pitch = values[PLANAR] != 0 ? pixels : 1;
    WG_TRY(wg_input(run, (uint64_t)pixels * width, WG_FILL_FLOATS, &data->maps, error));
    WG_TRY(wg_input(run, samples, WG_FILL_FLOATS, &data->weights, error));
    WG_TRY(make_places(run, samples, &data->places, error));
    return wg_output(run, (uint64_t)values[QUERIES] * width, &data->out, error);
}

static WgStatus run_deformable_attention(WgWorkloadRun *run, WgError *error) {
    const uint32_t *values = run->values;
    Attention data;
    WG_TRY(make_data(run, &data, error));

    WgLaunch launch = wg_linear_launch(run, "deformable_attention", values[QUERIES],
                                       values[HEADS] * values[CHANNELS]);
    wg_push_address(&launch, data.maps.address);
    wg_push_address(&launch, data.places.address);
    wg_push_address(&launch, data.weights.address);
    wg_push_address(&launch, data.out.address);
    wg_push_u32(&launch, values[CHANNELS]);
    wg_push_u32(&launch, values[POINTS]);
    wg_push_u32(&launch, values[SIZE]);
    wg_push_u32(&launch, data.pixel_pitch);
    wg_push_u32(&launch, data.channel_pitch);
    WG_TRY(wg_launch(run->device, &launch, error));

    for (uint64_t thread = 0; thread < data.out.count; thread++) {
        data.out.floats[thread] = attend(values, &data, thread);
    }
    return wg_check(run, &data.out, error);
}

const WgWorkload wg_workload_deformable_attention = {
    .name = "deformable_attention",
    .summary = "Blends scattered points of four feature maps, as Deformable DETR does",
    .parameters = {[QUERIES] = {"queries", 792, 1, 1 << 20, "Queries, a block for each"},
                   [HEADS] = {"heads", 8, 1, 1024, "Heads, each with its own points"},
                   [CHANNELS] = {"channels", 32, 1, 1024, "Channels of a head, a thread for each"},
                   [POINTS] = {"points", 4, 1, 64, "Points that a head samples in each map"},
                   [SIZE] = {"size", 64, 8, 4096, "Pixels along a side of the largest map"},
                   [SPREAD] = {"spread", 4, 0, 4096,
                               "Pixels that a point may stray from its query"},
                   [PLANAR] = {"planar", 0, 0, 1, "1 stores each channel as an image of its own"}},
    .variants = {"queries=264", "queries=264 planar=1", "queries=264 heads=64 channels=4",
                 "queries=264 spread=0"},
    .run = run_deformable_attention,
};
