/* Streams, events, graphs and contexts on the fake card, and the timeline that they leave. */
#include "gpu/driver/measure.h"
#include "gpu/driver/single_pass.h"
#include "gpu/toolchain/compile.h"
#include "tests/gpu/fake_card.h"
#include "tests/gpu/toolkit.h"
#include "tests/support/suite.h"

static const char ptx[] = ".version 7.0\n.target sm_75\n.address_size 64\n"
                          ".visible .entry k() {\n ret;\n}\n";
static const WgLaunch launch = {.kernel = "k", .grid = {3, 1, 1}, .block = {32, 1, 1}};
static const WgWork kernel = {WG_WORK_KERNEL, .launch = &launch};

static WgBytes cubin;
static WgRecord record;
static uint32_t host_calls;

static void set_up(void) {
    WgError error;
    fake_card_reset();
    fake_card.sm_version = 75;
    wg_record_free(&record);
    if (cubin.data == NULL) {
        ASSERT_OK(wg_assemble_ptx(ptx, "sm_75", &cubin, &error));
    }
}

static WgStatus load(WgDevice *device, WgModuleId *module, WgError *error) {
    const WgModuleImage image = {.cubin = cubin.data, .cubin_bytes = cubin.size, .ptx = ptx};
    return wg_load_module(device, &image, module, error);
}

static void count_host_call(void *count) {
    ++*(uint32_t *)count;
}

static WgStatus enqueue_all(WgDevice *device, WgStreamId stream, const WgWork *works, size_t count,
                            WgError *error) {
    for (size_t i = 0; i < count; i++) {
        WG_TRY(device->ops->enqueue(device, stream, &works[i], error));
    }
    return WG_OK;
}

static WgBoxCopy row_to_host(void *host, WgAddress from, uint64_t bytes) {
    return (WgBoxCopy){{WG_AT_HOST, .host = host}, {WG_AT_DEVICE, .address = from}, bytes, 1, 1};
}

static WgStatus use_streams(WgDevice *device, void *context, WgError *error) {
    (void)context;
    const WgDeviceOps *ops = device->ops;
    WgModuleId module = 0;
    WgStreamId first = 0, second = 0;
    WgEventId event = 0;
    WgAddress data = 0, pinned = 0;
    uint16_t words[4] = {0};
    WG_TRY(load(device, &module, error));
    WG_TRY(wg_allocate(device, sizeof words, &data, error));
    WG_TRY(ops->allocate_host(device, WG_HOST_PINNED, sizeof words, &pinned, error));
    WG_TRY(ops->create_stream(device, &(WgStreamSetup){0}, &first, error));
    WG_TRY(ops->create_stream(device, &(WgStreamSetup){0, true, -99}, &second, error));
    WG_TRY(ops->create_event(device, &event, error));
    const WgBoxCopy copies[] = {row_to_host((void *)pinned, data, 6), row_to_host(words, data, 8)};
    const WgWork produce[] = {{WG_WORK_FILL, .fill = {data, 0x1234, 2, 1, 2, 4}},
                              kernel,
                              {WG_WORK_RECORD_EVENT, .event = event, .is_untimed = true}};
    const WgWork consume[] = {
        {WG_WORK_WAIT_EVENT, .event = event},
        {WG_WORK_KERNEL, &launch, .may_start_early = true, .has_priority = true, .priority = -2},
        {WG_WORK_COPY, .copy = &copies[0]},
        {WG_WORK_HOST_CALL, .host_call = count_host_call, .host_context = &host_calls},
        {WG_WORK_COPY, .copy = &copies[1]}};
    WG_TRY(enqueue_all(device, first, produce, WG_COUNT(produce), error));
    WG_TRY(enqueue_all(device, second, consume, WG_COUNT(consume), error));
    WG_TRY(ops->await(device, (WgHandle){WG_OF_STREAM, second}, NULL, error));
    WG_TRY(ops->destroy(device, (WgHandle){WG_OF_STREAM, second}, error));
    return words[1] == 0 && words[2] == 0x1234 ? WG_OK : WG_FAIL(error, WG_FAILED, "wrong words");
}

static WgStatus measure(WgStatus (*program)(WgDevice *, void *, WgError *), bool has_cupti,
                        uint32_t repeats, WgError *error) {
    const WgStatus status =
        wg_measure(&fake_cuda, has_cupti ? &fake_cupti : NULL, &(WgGpuOptions){.repeats = repeats},
                   (WgProgram){program, NULL}, &record, error);
    ck_assert_int_eq(fake_card.held, 0);
    return status;
}

static void assert_operation(size_t index, WgOperationKind kind, uint32_t stream, double ns) {
    const WgOperation *operation = &record.operations[index];
    ck_assert(operation->kind == kind && operation->stream == stream);
    ck_assert_double_eq_tol(operation->end_ns - operation->start_ns, ns, 0.01);
    ck_assert_double_ge(operation->start_ns + 0.01, operation->issued_ns);
}

START_TEST(each_operation_has_its_own_traced_times) {
    WgError error;
    ASSERT_OK(measure(use_streams, true, 1, &error));
    ck_assert_uint_eq(record.operation_count, 6);
    assert_operation(0, WG_OPERATION_FILL, 1, 4);
    assert_operation(1, WG_OPERATION_KERNEL, 1, 5 * FAKE_STEP_NS);
    assert_operation(2, WG_OPERATION_KERNEL, 2, 6 * FAKE_STEP_NS);
    assert_operation(3, WG_OPERATION_COPY_TO_HOST, 2, 6);
    assert_operation(5, WG_OPERATION_COPY_TO_HOST, 2, 8);
    const WgOperation *all = record.operations;
    ck_assert(all[4].kind == WG_OPERATION_HOST_CALL && all[4].start_ns > all[4].issued_ns);
    ck_assert(!all[3].is_pageable && all[5].is_pageable);
    ck_assert(all[2].urgency == 2 && all[3].urgency == 5 && all[2].kernel == 1);
    ck_assert(record.dependency_count == 5 && record.dependencies[1].kind == WG_DEPENDS_EVENT);
    ck_assert(record.holding_count == 1 && record.holdings->bytes == 8);
    ck_assert_double_gt(record.holdings->end_ns, all[5].issued_ns);

    ck_assert(fake_card.last_priority == -5 && fake_card.last_stream_flags == 1);
    ck_assert(fake_card.last_stream != NULL &&
              fake_card.last_event_flags == WG_CU_EVENT_DISABLE_TIMING);
    ck_assert_uint_eq(fake_card.attributes,
                      1U << WG_CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_STREAM_SERIALIZATION |
                          1U << WG_CU_LAUNCH_ATTRIBUTE_PRIORITY);
}

/* The update makes the fill an empty node, which the driver cannot do in place. */
static WgStatus use_a_graph(WgDevice *device, void *context, WgError *error) {
    (void)context;
    WgModuleId module = 0;
    WgAddress data = 0;
    WgGraphId id = 0;
    WgEventId event = 0;
    uint8_t found = 0;
    WG_TRY(load(device, &module, error));
    WG_TRY(wg_allocate(device, 3, &data, error));
    WG_TRY(device->ops->create_event(device, &event, error));
    const WgBoxCopy copy = row_to_host(&found, data, 1);
    WgWork nodes[] = {
        {WG_WORK_FILL, .fill = {data, 1, 1, 3, 1, 3}},
        {WG_WORK_WAIT_EVENT, .event = event},
        kernel,
        kernel,
        {WG_WORK_HOST_CALL, .host_call = count_host_call, .host_context = &host_calls},
        {WG_WORK_COPY, .copy = &copy}};
    const WgGraphEdge edges[] = {{0, 1, false}, {2, 3, true}, {1, 5, false}};
    const WgGraph graph = {nodes, edges, WG_COUNT(nodes), WG_COUNT(edges)};
    for (uint32_t turn = 0; turn < 3; turn++) {
        nodes[0].fill.value = 5 + turn;
        nodes[0].kind = turn < 2 ? WG_WORK_FILL : WG_WORK_NOTHING;
        WG_TRY(device->ops->create_graph(device, &graph, &id, error));
        WG_TRY(device->ops->enqueue(device, 0, &(WgWork){WG_WORK_GRAPH, .graph = id}, error));
    }
    WG_TRY(wg_synchronize(device, error));
    return found == 6 ? WG_OK : WG_FAIL(error, WG_FAILED, "it found %u", found);
}

/* The timed pass has launches 13 to 18. */
START_TEST(each_launch_of_a_graph_is_timed_and_placed) {
    WgError error;
    ASSERT_OK(measure(use_a_graph, _i == 0, 1, &error));
    ck_assert_uint_eq(record.kernel_count, 6);
    for (uint32_t i = 0; i < record.kernel_count; i++) {
        ck_assert_double_eq_tol(record.kernels[i].duration_ns, (13 + i) * FAKE_STEP_NS, 0.01);
        ck_assert_uint_eq(record.kernels[i].placed_blocks, 3);
    }
    ck_assert_uint_eq(record.operation_count, 14);
    ck_assert_double_eq_tol(record.operations[11].end_ns - record.operations[11].start_ns,
                            18 * FAKE_STEP_NS, 0.01);
    if (_i == 0) {
        assert_operation(5, WG_OPERATION_FILL, 0, 3);
        assert_operation(13, WG_OPERATION_COPY_TO_HOST, 0, 1);
        ck_assert(record.operations[13].graph == 1 && record.operations[13].node == 5);
    }
}

static WgDevice *open_card(void) {
    WgError error;
    WgDevice *device = NULL;
    ASSERT_OK(
        wg_single_pass_open(&fake_cuda, &fake_cupti, WG_PASS_TIMED, &record, &device, &error));
    return device;
}

START_TEST(a_graph_is_updated_in_place_where_the_driver_can) {
    WgError error;
    host_calls = 0;
    WgDevice *device = open_card();
    ASSERT_OK(device->ops->close(device, use_a_graph(device, NULL, &error), &error));
    ck_assert(fake_card.instantiations == 2 && fake_card.programmatic_edges == 3);
    ck_assert(host_calls == 3 && record.operation_count == 14);
}

static WgStatus use_two_contexts(WgDevice *device, void *context, WgError *error) {
    (void)context;
    WgContextId second = 0;
    WgLaunch there = launch;
    WgAddress data = 0;
    WG_TRY(load(device, &there.module, error));
    WG_TRY(wg_launch(device, &there, error));
    WG_TRY(device->ops->create_context(device, &(WgContextSetup){0}, &second, error));
    WG_TRY(device->ops->use_context(device, second, error));
    WG_TRY(load(device, &there.module, error));
    WG_TRY(wg_allocate(device, 1, &data, error));
    WG_TRY(wg_launch(device, &there, error));
    return wg_release(device, data, error);
}

START_TEST(a_second_context_is_made_once_and_has_its_own_default_stream) {
    WgError error;
    ASSERT_OK(measure(use_two_contexts, true, 3, &error));
    ck_assert(fake_card.contexts == 1 && record.dependency_count == 0);
    ck_assert(record.operations[1].context == 1 && record.holdings->context == 1);
    ck_assert_ptr_nonnull(strstr(record.kernels[1].placement_note, "second context"));

    const char *const calls[] = {"context", "context", "module", "pushbuffer", "module"};
    for (size_t i = 0; i < WG_COUNT(calls); i++) {
        ck_assert_str_eq(record.activities[i].name, calls[i]);
        ck_assert_double_le(record.activities[i].end_ns, record.activities[i + 1].start_ns);
    }
    ck_assert_double_eq(record.activities[3].start_ns, record.operations[0].issued_ns);
    ck_assert_double_eq(record.activities[6].start_ns, record.operations[1].issued_ns);
}

START_TEST(queries_answer_and_misuse_is_refused) {
    WgError error;
    WgDevice *device = open_card();
    const WgDeviceOps *ops = device->ops;
    WgContextId context = 0;
    WgGraphId id = 0;
    ASSERT_OK(use_streams(device, NULL, &error));
    for (uint32_t turn = 0; turn < 4; turn++) {
        bool is_done = fake_card.is_busy = turn < 2;
        ASSERT_OK(ops->await(device, (WgHandle){turn % 2, 1}, &is_done, &error));
        ck_assert(is_done == (turn >= 2));
    }
    ASSERT_FAILS(ops->enqueue(device, 2, &kernel, &error), WG_BAD_INPUT, "no stream 2");
    ASSERT_FAILS(ops->event_interval(device, 1, 2, &(double){0}, &error), WG_BAD_INPUT, "event 2");
    ASSERT_FAILS(ops->destroy(device, (WgHandle){WG_OF_STREAM, 0}, &error), WG_BAD_INPUT,
                 "default");
    ASSERT_FAILS(
        ops->create_graph(device, &(WgGraph){&kernel, &(WgGraphEdge){0}, 1, 1}, &id, &error),
        WG_BAD_INPUT, "from node 0 to 0");
    ASSERT_FAILS(ops->create_context(device, &(WgContextSetup){0, 1}, &context, &error),
                 WG_UNAVAILABLE, "never partitions");
    ASSERT_OK(ops->create_context(device, &(WgContextSetup){0}, &context, &error));
    ASSERT_OK(ops->use_context(device, context, &error));
    ASSERT_FAILS(ops->enqueue(device, 0, &kernel, &error), WG_BAD_INPUT, "belongs to context 0");
    ASSERT_OK(ops->close(device, WG_OK, &error));
    ck_assert(record.kernel_count == 2 && record.operation_count == 6 && fake_card.held == 0);
}

/* Each failure must show: as the status, or as the fallback timer. */
START_TEST(every_return_code_is_checked_and_nothing_leaks) {
    WgStatus (*const programs[])(WgDevice *, void *, WgError *) = {use_streams, use_a_graph,
                                                                   use_two_contexts};
    for (uint32_t failing = 1;; failing++) {
        WgError error;
        WgDevice *device = NULL;
        set_up();
        fake_card.failing_call = failing;
        WgStatus status =
            wg_single_pass_open(&fake_cuda, &fake_cupti, WG_PASS_TIMED, &record, &device, &error);
        if (status == WG_OK) {
            status = device->ops->close(device, programs[_i](device, NULL, &error), &error);
        }
        ck_assert_int_eq(fake_card.held, 0);
        if (fake_card.calls < failing) {
            ASSERT_OK(status);
            break;
        }
        ck_assert_msg(status != WG_OK ? strstr(error.message, "it broke") != NULL
                                      : strcmp(record.timer, "events") == 0,
                      "call %u went unchecked", failing);
    }
}

void add_tests(TCase *tests) {
    if (!has_toolkit()) {
        return;
    }
    tcase_add_checked_fixture(tests, set_up, NULL);
    tcase_add_test(tests, each_operation_has_its_own_traced_times);
    tcase_add_loop_test(tests, each_launch_of_a_graph_is_timed_and_placed, 0, 2);
    tcase_add_test(tests, a_graph_is_updated_in_place_where_the_driver_can);
    tcase_add_test(tests, a_second_context_is_made_once_and_has_its_own_default_stream);
    tcase_add_test(tests, queries_answer_and_misuse_is_refused);
    tcase_add_loop_test(tests, every_return_code_is_checked_and_nothing_leaks, 0, 3);
}
