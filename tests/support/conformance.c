#include "tests/support/conformance.h"

#include "tests/support/scratch.h"
#include "tests/support/suite.h"

#include <stdlib.h>

#include "tests/support/host_intrinsics.h"

#include "tests/isa/conformance.cu"

enum { THREADS = CONFORMANCE_THREADS, BLOCK = 256, WORDS = THREADS * CONFORMANCE_RESULTS };

typedef struct {
    const char *kernel;
    uint32_t in[3 * THREADS], found[WORDS], expected[WORDS];
    char source[1 << 16], listing[1 << 20];
} Trial;

/* The operands of any thread, and where its results go. */
#define A(thread) in[thread]
#define B(thread) in[THREADS + (thread)]
#define C(thread) in[2 * THREADS + (thread)]

static void expect_collectives(const uint32_t *in, uint32_t thread, uint32_t *out) {
    const uint32_t lane = thread % 32, first = thread - lane;
    uint32_t count = 0, ballot = 0, any = 0, all = 1, sum = 0, largest = 0, both = ~0U, parity = 0;
    int32_t smallest = INT32_MAX;
    for (uint32_t other = first; other < first + 32; other++) {
        ballot |= (uint32_t)(A(other) < B(other)) << other % 32;
        any |= C(other) % 32 == 0;
        all &= C(other) % 32 != 1;
        sum += A(other);
        smallest = WG_MIN(smallest, (int32_t)A(other));
        largest = WG_MAX(largest, A(other));
        both &= A(other) | B(other) | C(other);
        parity ^= B(other);
    }
    PUT(A(first + B(thread) % 32));
    PUT(A(thread - lane % 8 + B(thread) % 8));
    PUT(A(lane % 16 < 3 ? thread : thread - 3));
    PUT(A(lane % 16 + 5 >= 16 ? thread : thread + 5));
    PUT(A(thread ^ 9));
    const uint32_t totals[] = {ballot, any, all, sum, (uint32_t)smallest, largest, both, parity};
    for (size_t i = 0; i < WG_COUNT(totals); i++) {
        PUT(totals[i]);
    }
}

static void expect_functions(const uint32_t *in, uint32_t thread, uint32_t *out) {
    const double x = float_of(A(thread) >> 9 | 0x3f800000);
    const double exact[] = {1 / x, sqrt(x), 1 / sqrt(x), exp2(x), log2(x), sin(x), cos(x)};
    uint32_t count = 0;
    for (size_t i = 0; i < WG_COUNT(exact); i++) {
        PUT_FLOAT((float)exact[i]);
    }
}

static void expect_memory(const uint32_t *in, uint32_t thread, uint32_t *out) {
    const uint32_t half = thread + 1;
    const uint32_t *staged = &in[(thread ^ 37) / 2 * 4];
    uint32_t count = 0;
    PUT((uint8_t)(in[thread / 4] >> thread % 4 * 8));
    PUT((int8_t)(in[half / 4] >> half % 4 * 8));
    PUT((uint16_t)(in[thread / 2] >> thread % 2 * 16));
    PUT((int16_t)(in[half / 2] >> half % 2 * 16));
    PUT64(PAIR(in[2 * thread], in[2 * thread + 1]));
    PUT(staged[0] + 2 * staged[1] + 3 * staged[2] + 4 * staged[3]);
    PUT(A(thread) & 1 ? in[thread ^ 1] : in[(thread ^ 64) / 2 * 4 + 1]);
    const uint32_t patched = (A(thread) & 0xff) | (B(thread) & 0xff) << 8 | C(thread) << 16;
    PUT(patched);
    PUT(patched);
    PUT(B(thread) & 1 ? C(thread) : 0);
    PUT(B(thread) & 1 ? 0 : C(thread));
    out[THREADS * count + thread] = A(thread);
    out[THREADS * count + thread + 1] = B(thread);
}

static void expect_atomics(const uint32_t *in, uint32_t thread, uint32_t *out) {
    uint32_t *totals = out - thread + THREADS + B(thread) % 4;
    totals[0] += A(thread);
    totals[4] = WG_MAX(totals[4], A(thread));
    totals[8] = (uint32_t)WG_MIN((int32_t)totals[8], (int32_t)A(thread));
    totals[12] ^= C(thread);
    totals[16] |= 1U << C(thread) % 32;
    totals[20] ^= totals[24]++;
    totals[28] += A(thread);
    *out = C(thread) & 1 ? B(thread) : A(thread);
}

static void expect_waiting(const uint32_t *in, uint32_t thread, uint32_t *out) {
    if (thread < 32) {
        out[THREADS + 1 - thread] += A(thread);
    } else if (thread % BLOCK / 32 == 2) {
        *out = A((thread - 32) ^ 31);
    }
}

static const struct {
    const char *kernel;
    void (*shared_text)(uint32_t a, uint32_t b, uint32_t c, uint32_t *out);
    void (*reference)(const uint32_t *in, uint32_t thread, uint32_t *out);
} kernels[CONFORMANCE_KERNELS] = {
    {"test_integers", integers, NULL},
    {"test_bits", bits, NULL},
    {"test_floats", floats, NULL},
    {"test_doubles", doubles, NULL},
    {"test_branches", branches, NULL},
    {"test_collectives", NULL, expect_collectives},
    {"test_functions", NULL, expect_functions},
    {"test_memory", NULL, expect_memory},
    {"test_atomics", NULL, expect_atomics},
    {"test_waiting", NULL, expect_waiting},
};

/* Every pair of edge values, then random words, then random numbers of like size. */
static void fill_operands(uint32_t *in) {
    static const uint32_t edges[] = {0,          1,          2,          31,         32,
                                     33,         64,         0x007fffff, 0x00800000, 0x3f000000,
                                     0x3f800000, 0x40200000, 0x4f000000, 0x7f7fffff, 0x7f800000,
                                     0x7fc00000, 0x7ff00000, 0x7fffffff, 0x80000000, 0x80000001,
                                     0xbf800000, 0xcf000001, 0xff800000, 0xffffffff};
    const uint32_t count = WG_COUNT(edges);
    uint64_t seed = 1;
    for (uint32_t i = 0; i < 3 * THREADS; i++) {
        const uint32_t thread = i % THREADS, word = (uint32_t)wg_random(&seed);
        const uint32_t edge[] = {thread % count, thread / count, word % count};
        if (thread < count * count) {
            in[i] = edges[edge[i / THREADS]];
        } else {
            in[i] = thread % 2 == 0 ? word : (word & 0x81ffffff) | 0x40000000;
        }
    }
}

static WgStatus run_trial(WgDevice *device, void *context, WgError *error) {
    Trial *trial = context;
    WgLaunch launch = {
        .kernel = trial->kernel, .grid = {THREADS / BLOCK, 1, 1}, .block = {BLOCK, 1, 1}};
    WG_TRY(wg_load_module(device,
                          &(WgModuleImage){.file_name = "conformance.cu",
                                           .source = trial->source,
                                           .listing = trial->listing},
                          &launch.module, error));
    WgAddress in, out;
    memset(trial->found, 0, sizeof trial->found);
    WG_TRY(wg_upload(device, trial->in, sizeof trial->in, &in, error));
    WG_TRY(wg_upload(device, trial->found, sizeof trial->found, &out, error));
    wg_push_address(&launch, in);
    wg_push_address(&launch, out);
    WG_TRY(wg_launch(device, &launch, error));
    return wg_copy_to_host(device, trial->found, out, sizeof trial->found, error);
}

/* Special functions are approximate: CUDA promises them to about 2^-21. */
static bool agree(uint32_t found, uint32_t expected, bool is_approximate) {
    return found == expected ||
           (is_approximate && fabsf(float_of(found) - float_of(expected)) <= 0x1p-20F);
}

void assert_conforms(WgRunner runner, int kernel) {
    WgError error;
    WgRecord record = {0};
    Trial *trial = calloc(1, sizeof *trial);
    ck_assert_ptr_nonnull(trial);
    const uint32_t *in = trial->in;
    trial->kernel = kernels[kernel].kernel;
    read_text_file("tests/isa/conformance.cu", trial->source, sizeof trial->source);
    read_text_file("tests/isa/conformance.sass", trial->listing, sizeof trial->listing);
    fill_operands(trial->in);
    for (uint32_t thread = 0; thread < THREADS; thread++) {
        if (kernels[kernel].shared_text != NULL) {
            kernels[kernel].shared_text(A(thread), B(thread), C(thread), &trial->expected[thread]);
        } else {
            kernels[kernel].reference(in, thread, &trial->expected[thread]);
        }
    }
    ASSERT_OK(runner.run(runner.context, (WgProgram){run_trial, trial}, &record, &error));
    for (uint32_t i = 0; i < WORDS; i++) {
        const uint32_t thread = i % THREADS;
        if (!agree(trial->found[i], trial->expected[i],
                   kernels[kernel].reference == expect_functions)) {
            ck_abort_msg("%s: result %u of thread %u (%08x, %08x, %08x) is %08x, not %08x",
                         trial->kernel, i / THREADS, thread, A(thread), B(thread), C(thread),
                         trial->found[i], trial->expected[i]);
        }
    }
    wg_record_free(&record);
    free(trial);
}
