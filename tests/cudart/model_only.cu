/* Cases without a card's transcript: managed memory, misuse that may crash NVIDIA's runtime, and
 * what the drop-in does in its own way. They check themselves, and print what is wrong.
 *
 * This file is compiled for per-thread default streams, so it calls the _ptsz and _ptds names. */
#include "tests/cudart/cases.h"

#include <atomic>
#include <sys/wait.h>
#include <thread>
#include <unistd.h>

static __managed__ int32_t shared_word = 5;

static __global__ void scale(int32_t *words) {
    words[threadIdx.x] *= shared_word;
}

static __global__ void bump(void) {
    shared_word++;
}

static __global__ void speak(void) {
    printf("last words\n");
}

CASE(managed) {
    int32_t *words;
    EXPECT(cudaMallocManaged(&words, 128, 0) == cudaErrorInvalidValue);
    MUST(cudaMallocManaged(&words, 128));
    MUST(cudaMemset(words, 0, 128));
    words[31] = 3;
    shared_word += 2;
    scale<<<1, 32>>>(words);
    bump<<<1, 1>>>();
    MUST(cudaDeviceSynchronize());
    EXPECT(words[31] == 21 && word_at(words + 31) == 21 && shared_word == 8);

    int32_t value = 0;
    MUST(cudaMemcpyFromSymbol(&value, shared_word, sizeof value));
    EXPECT(value == 8);
    cudaPointerAttributes attributes;
    MUST(cudaPointerGetAttributes(&attributes, &shared_word));
    EXPECT(attributes.type == cudaMemoryTypeManaged && attributes.hostPointer == &shared_word);
    MUST(cudaStreamAttachMemAsync(nullptr, words, 0, cudaMemAttachHost));
    EXPECT(cudaFreeHost(words) == cudaErrorInvalidValue);
    MUST(cudaFree(words));

    MUST(cudaDeviceReset());
    MUST(cudaDeviceSynchronize());
    EXPECT(shared_word == 5);
}

#if CUDART_VERSION >= 13000
static const cudaMemLocation on_device = {cudaMemLocationTypeDevice, 0};
static const cudaMemLocation on_host = {cudaMemLocationTypeHost, 0};
#define PREFETCH(memory, bytes, place) cudaMemPrefetchAsync(memory, bytes, place, 0)
#else
static const int32_t on_device = 0, on_host = cudaCpuDeviceId;
#define PREFETCH cudaMemPrefetchAsync
#endif

static int32_t fact(cudaMemRangeAttribute attribute, const void *memory, size_t bytes) {
    int32_t value = 99;
    MUST(cudaMemRangeGetAttribute(&value, sizeof value, attribute, memory, bytes));
    return value;
}

CASE(advice) {
    uint8_t *memory;
    MUST(cudaMallocManaged(&memory, 3 * 4096));
    MUST(cudaMemAdvise(memory + 100, 4096, cudaMemAdviseSetReadMostly, on_device));
    EXPECT(fact(cudaMemRangeAttributeReadMostly, memory, 2 * 4096) == 1);
    EXPECT(fact(cudaMemRangeAttributeReadMostly, memory, 2 * 4096 + 1) == 0);
    MUST(cudaMemAdvise(memory, 1, cudaMemAdviseSetPreferredLocation, on_host));
    EXPECT(fact(cudaMemRangeAttributePreferredLocation, memory, 4096) == cudaCpuDeviceId);
    EXPECT(fact(cudaMemRangeAttributePreferredLocation, memory, 4097) == cudaInvalidDeviceId);
    MUST(PREFETCH(memory, 3 * 4096, on_host));
    MUST(PREFETCH(memory, 4096, on_device));
    EXPECT(fact(cudaMemRangeAttributeLastPrefetchLocation, memory, 1) == 0);

    MUST(cudaMemAdvise(memory, 1, cudaMemAdviseSetAccessedBy, on_host));
    MUST(cudaMemAdvise(memory, 1, cudaMemAdviseSetAccessedBy, on_device));
    int32_t users[3];
    MUST(cudaMemRangeGetAttribute(users, sizeof users, cudaMemRangeAttributeAccessedBy, memory, 1));
    EXPECT(users[0] == 0 && users[1] == cudaCpuDeviceId && users[2] == cudaInvalidDeviceId);
    EXPECT(PREFETCH(memory, 3 * 4096 + 1, on_device) == cudaErrorInvalidValue);
    EXPECT(PREFETCH(device_words(1), 4, on_device) == cudaErrorInvalidValue);
}

CASE(by_location) {
#if CUDART_VERSION >= 13000
    uint8_t *memory;
    MUST(cudaMallocManaged(&memory, 3 * 4096));
    void *pages[] = {memory, memory + 4096, memory + 2 * 4096};
    size_t sizes[] = {4096, 4096, 4096}, firsts[] = {0, 2};
    cudaMemLocation places[] = {on_device, on_host};
    MUST(cudaMemPrefetchBatchAsync(pages, sizes, 3, places, firsts, 2, 0, cudaStreamPerThread));
    EXPECT(fact(cudaMemRangeAttributeLastPrefetchLocation, memory, 2 * 4096) == 0);
    EXPECT(fact(cudaMemRangeAttributeLastPrefetchLocation, pages[2], 1) == cudaCpuDeviceId);

    cudaMemPoolProps properties = {cudaMemAllocationTypePinned, cudaMemHandleTypeNone, on_device};
    properties.maxSize = 64 << 20;
    cudaMemPool_t small, found;
    MUST(cudaMemPoolCreate(&small, &properties));
    MUST(cudaMemSetMemPool(&places[0], properties.allocType, small));
    MUST(cudaMemGetMemPool(&found, &places[0], properties.allocType));
    EXPECT(found == small);
    MUST(cudaMemGetDefaultMemPool(&found, &places[0], properties.allocType));
    EXPECT(found != small);
    MUST(cudaMallocAsync(&memory, 40 << 20, nullptr));
    EXPECT(cudaMallocAsync(&memory, 40 << 20, nullptr) == cudaErrorMemoryAllocation);
#endif
}

CASE(stale_handles) {
    const cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
    int32_t *word = device_words(1);
    cudaStream_t stream;
    cudaEvent_t event;
    cudaArray_t array;
    MUST(cudaStreamCreate(&stream));
    MUST(cudaEventCreate(&event));
    MUST(cudaMallocArray(&array, &format, 4, 4));
    MUST(cudaStreamDestroy(stream));
    scale<<<1, 1, 0, stream>>>(word);
    EXPECT(cudaGetLastError() == cudaErrorInvalidResourceHandle);
    EXPECT(cudaMemsetAsync(word, 0, 4, stream) == cudaErrorInvalidResourceHandle);
    EXPECT(cudaStreamDestroy(stream) == cudaErrorInvalidResourceHandle);
    EXPECT(cudaStreamSynchronize((cudaStream_t)event) == cudaErrorInvalidResourceHandle);
    MUST(cudaDeviceReset());
    EXPECT(cudaEventRecord(event) == cudaErrorInvalidResourceHandle);
    EXPECT(cudaFreeArray(array) == cudaErrorInvalidResourceHandle);
    EXPECT(cudaFree(word) == cudaErrorInvalidValue);
}

CASE(unserved) {
    cudaIpcMemHandle_t handle;
    EXPECT(cudaIpcGetMemHandle(&handle, nullptr) == cudaErrorNotSupported);
    EXPECT(cudaIpcGetMemHandle(&handle, nullptr) == cudaErrorNotSupported);
    EXPECT(cudaGetLastError() == cudaErrorNotSupported);
    MUST(cudaDeviceSynchronize());
}

static void CUDART_CB must_not_run(void *) {
    puts("a host function ran after a fault");
}

/* A card may or may not have faulted by the time of these calls; the model never admits it. */
CASE(queued_behind_a_fault) {
    int32_t *word = device_words(1), value;
    cudaEvent_t event;
    MUST(cudaEventCreate(&event));
    scale<<<1, 1>>>(nullptr);
    scale<<<1, 1>>>(word);
    MUST(cudaGetLastError());
    MUST(cudaMemcpyAsync(&value, word, 4, cudaMemcpyDeviceToHost));
    MUST(cudaLaunchHostFunc(nullptr, must_not_run, nullptr));
    MUST(cudaEventRecord(event));
    EXPECT(cudaEventSynchronize(event) == cudaErrorIllegalAddress);
}

/* Stream 0 is this thread's own here, so it can be captured and waits for no other. */
CASE(per_thread_default) {
    int32_t *word = device_words(1);
    unsigned long long plain, own, legacy;
    MUST(cudaStreamGetId(nullptr, &plain));
    MUST(cudaStreamGetId(cudaStreamPerThread, &own));
    MUST(cudaStreamGetId(cudaStreamLegacy, &legacy));
    EXPECT(plain == own && plain != legacy);
    cudaGraph_t graph;
    size_t nodes = 0;
    MUST(cudaStreamBeginCapture(nullptr, cudaStreamCaptureModeGlobal));
    scale<<<1, 1>>>(word);
    MUST(cudaMemsetAsync(word, 0, 4));
    MUST(cudaStreamEndCapture(nullptr, &graph));
    MUST(cudaGraphGetNodes(graph, nullptr, &nodes));
    EXPECT(nodes == 2);
    MUST(cudaGraphDebugDotPrint(graph, "/dev/stdout", cudaGraphDebugDotFlagsVerbose));
}

static void CUDART_CB wait_for_gate(void *gate) {
    while (*(volatile int32_t *)gate == 0) {
        usleep(100);
    }
}

CASE(host_function_that_blocks) {
    static volatile int32_t gate;
    int32_t *word = device_words(1);
    cudaStream_t held;
    MUST(cudaStreamCreateWithFlags(&held, cudaStreamNonBlocking));
    MUST(cudaLaunchHostFunc(held, wait_for_gate, (void *)&gate));
    MUST(cudaMemsetAsync(word, 1, 1, held));
    for (int32_t turn = 0; turn < 30; turn++) {
        EXPECT(word_at(word) == 0);
    }
    gate = 1;
    MUST(cudaStreamSynchronize(held));
    EXPECT(word_at(word) == 1);
}

static void CUDART_CB tell_status(cudaStream_t, cudaError_t status, void *) {
    puts(cudaGetErrorName(status));
}

CASE(callback_behind_a_fault) {
    scale<<<1, 1>>>(nullptr);
    MUST(cudaStreamAddCallback(nullptr, tell_status, nullptr, 0));
    EXPECT(cudaStreamSynchronize(nullptr) == cudaErrorIllegalAddress);
}

CASE(refused_launch) {
    scale<<<1, 2000>>>(nullptr);
}

static bool is_forked;

/* LeakSanitizer cannot check a child that was forked beside another thread, such as the runtime's:
 * it warns of that thread, or hangs on a lock that the thread held. It still checks the parent. */
extern "C" int __lsan_is_turned_off() { // NOLINT: the sanitizer's name
    return is_forked;
}

static void fork_and_exit() {
    const pid_t child = fork();
    if (child == 0) {
        is_forked = true;
        exit(0);
    }
    waitpid(child, nullptr, 0);
}

/* The other thread's call holds the runtime's lock while its host function runs. */
CASE(fork_beside_a_call) {
    static std::atomic<int32_t> stage;
    std::thread caller([] {
        MUST(cudaLaunchHostFunc(
            nullptr,
            [](void *) {
                for (stage = 1; stage != 2;) {
                    usleep(100);
                }
            },
            nullptr));
        MUST(cudaDeviceSynchronize());
    });
    while (stage != 1) {
        usleep(100);
    }
    fork_and_exit();
    stage = 2;
    caller.join();
    puts("forked");
}

CASE(exit) {
    speak<<<1, 1>>>();
    fork_and_exit();
    puts("leaving");
}
