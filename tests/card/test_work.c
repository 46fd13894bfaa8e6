/* Streams, graphs and contexts on a real card: their results, and timelines that obey them. */
#include "gpu/driver/gpu.h"
#include "tests/support/suite.h"

enum { SPIN_CYCLES = 200000, CLOCK_ERROR_NS = 20000 };

static const char source[] =
    "extern \"C\" __global__ void twice(unsigned *word, unsigned cycles) {\n"
    "    const unsigned old = *word, start = clock();\n"
    "    while ((unsigned)clock() - start < cycles) {}\n"
    "    *word = 2 * old;\n"
    "}\n";

static WgStatus prepare(WgDevice *device, WgLaunch *launch, WgAddress *word, WgError *error) {
    *launch = (WgLaunch){.kernel = "twice", .grid = {1, 1, 1}, .block = {1, 1, 1}};
    const WgModuleImage image = {.file_name = "twice.cu", .source = source};
    WG_TRY(wg_load_module(device, &image, &launch->module, error));
    WG_TRY(wg_upload(device, &(uint32_t){1}, sizeof(uint32_t), word, error));
    wg_push_address(launch, *word);
    wg_push_u32(launch, SPIN_CYCLES);
    return WG_OK;
}

static void add_one(void *word) {
    ++*(uint32_t *)word;
}

/* A chain of every kind of work, first in a stream and then twice as a graph. */
static WgStatus run_chains(WgDevice *device, void *context, WgError *error) {
    (void)context;
    const WgDeviceOps *ops = device->ops;
    WgLaunch launch;
    WgAddress word = 0, pinned = 0;
    WgStreamId stream = 0;
    WgEventId event = 0;
    WG_TRY(prepare(device, &launch, &word, error));
    WG_TRY(ops->allocate_host(device, WG_HOST_PINNED, sizeof(uint32_t), &pinned, error));
    WG_TRY(ops->create_stream(device, &(WgStreamSetup){0}, &stream, error));
    WG_TRY(ops->create_event(device, &event, error));
    const WgBoxCopy back = {
        {WG_AT_HOST, .host = (void *)pinned}, {WG_AT_DEVICE, .address = word}, 4, 1, 1};
    WgWork chain[] = {{WG_WORK_FILL, .fill = {word, 0, 4, 1, 1, 4}},
                      {.kind = WG_WORK_NOTHING},
                      {WG_WORK_KERNEL, &launch, .has_priority = true, .priority = -1},
                      {WG_WORK_RECORD_EVENT, .event = event},
                      {WG_WORK_KERNEL, .launch = &launch},
                      {WG_WORK_COPY, .copy = &back},
                      {WG_WORK_HOST_CALL, .host_call = add_one, .host_context = (void *)pinned}};
    WgGraphEdge edges[WG_COUNT(chain)];
    for (uint32_t i = 0; i < WG_COUNT(chain); i++) {
        edges[i] = (WgGraphEdge){i, i + 1, false};
        WG_TRY(ops->enqueue(device, stream, &chain[i], error));
    }
    const WgGraph graph = {chain, edges, WG_COUNT(chain), WG_COUNT(chain) - 1};
    WgWork whole = {.kind = WG_WORK_GRAPH};
    for (uint32_t value = 1; value <= 2; value++) {
        chain[0].fill.value = value;
        WG_TRY(ops->create_graph(device, &graph, &whole.graph, error));
        WG_TRY(ops->enqueue(device, stream, &whole, error));
    }
    WG_TRY(ops->await(device, (WgHandle){WG_OF_STREAM, stream}, NULL, error));
    const uint32_t found = *(uint32_t *)pinned;
    return found == 2 * 4 + 1 ? WG_OK : WG_FAIL(error, WG_FAILED, "the chain gave %u", found);
}

static void assert_times_obey(const WgRecord *record) {
    for (size_t i = 0; i < record->operation_count; i++) {
        const WgOperation *operation = &record->operations[i];
        ck_assert_msg(operation->end_ns > operation->start_ns, "operation %zu has no time", i);
    }
    for (size_t i = 0; i < record->dependency_count; i++) {
        const WgDependency *row = &record->dependencies[i];
        ck_assert_double_le(record->operations[row->before].end_ns,
                            record->operations[row->after].start_ns + CLOCK_ERROR_NS);
    }
}

START_TEST(every_kind_of_work_runs_in_streams_and_graphs) {
    WgError error;
    WgRecord record = {0};
    const WgGpuOptions options = {.repeats = 3, .event_timer = _i != 0};
    ASSERT_OK(wg_gpu_run(&options, (WgProgram){run_chains, NULL}, &record, &error));
    ck_assert_uint_eq(record.operation_count, 1 + 3 * 5);
    assert_times_obey(&record);
    for (size_t i = 0; i < record.kernel_count; i++) {
        ck_assert_str_eq(record.kernels[i].placement_note, "");
        ck_assert_uint_gt(record.kernels[i].cycles, SPIN_CYCLES / 2);
    }
    wg_record_free(&record);
}

/* A kernel in each of two streams, which may belong to two contexts. */
static WgStatus run_pair(WgDevice *device, void *has_two_contexts, WgError *error) {
    WgLaunch launches[2];
    WgStreamId streams[2];
    WgStreamSetup setup = {0};
    for (uint32_t i = 0; i < 2; i++) {
        WgAddress word = 0;
        if (i == 1 && *(bool *)has_two_contexts) {
            WG_TRY(
                device->ops->create_context(device, &(WgContextSetup){0}, &setup.context, error));
            WG_TRY(device->ops->use_context(device, setup.context, error));
        }
        WG_TRY(prepare(device, &launches[i], &word, error));
        WG_TRY(device->ops->create_stream(device, &setup, &streams[i], error));
        WG_TRY(wg_synchronize(device, error));
    }
    for (uint32_t i = 0; i < 2; i++) {
        const WgWork work = {WG_WORK_KERNEL, .launch = &launches[i]};
        WG_TRY(device->ops->enqueue(device, streams[i], &work, error));
    }
    return WG_OK;
}

START_TEST(streams_overlap_but_contexts_take_turns) {
    WgError error;
    WgRecord record = {0};
    bool has_two_contexts = _i != 0;
    ASSERT_OK(wg_gpu_run(&(WgGpuOptions){.repeats = 3}, (WgProgram){run_pair, &has_two_contexts},
                         &record, &error));
    assert_times_obey(&record);
    const WgOperation *kernels = &record.operations[2];
    const bool overlap = WG_MAX(kernels[0].start_ns, kernels[1].start_ns) <
                         WG_MIN(kernels[0].end_ns, kernels[1].end_ns);
    ck_assert(overlap != has_two_contexts);
    wg_record_free(&record);
}

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, every_kind_of_work_runs_in_streams_and_graphs, 0, 2);
    tcase_add_loop_test(tests, streams_overlap_but_contexts_take_turns, 0, 2);
}
