/* Queries, settings, streams, events and host threads. */
#include "tests/cudart/cases.h"

#include <cstddef>
#include <thread>
#include <vector>

/* Their header is a package of its own. */
extern "C" cudaError_t cudaProfilerStart(void);
extern "C" cudaError_t cudaProfilerStop(void);

static __global__ void add(int32_t *word, int32_t amount) {
    atomicAdd(word, amount);
}

static __global__ void churn(int32_t *word, int32_t rounds) {
    int32_t value = *word;
    for (int32_t i = 0; i < rounds; i++) {
        value = value * value + i;
    }
    *word = value;
}

/* What belongs to one card or host is left out: its bus address, identity and exact memory. */
CASE(properties) {
    enum { HOST_NODE = 134, BOARD = 140 };
    for (int32_t attribute = 0; attribute <= cudaDevAttrMax; attribute++) {
        int32_t value = 0;
        const cudaError_t result = cudaDeviceGetAttribute(&value, (cudaDeviceAttr)attribute, 0);
        if (attribute != cudaDevAttrPciBusId && attribute != cudaDevAttrPciDeviceId &&
            attribute != cudaDevAttrPciDomainId && attribute != HOST_NODE && attribute != BOARD) {
            printf("attribute %d: %s %d\n", attribute, cudaGetErrorName(result), value);
        }
    }
    cudaDeviceProp properties;
    SHOW(cudaGetDeviceProperties(&properties, 1));
    SHOW(cudaGetDeviceProperties(nullptr, 0));
    SHOW(cudaGetDeviceProperties(&properties, 0));
    puts(properties.name);
    VALUE(properties.totalGlobalMem >> 30);
    properties.pciBusID = properties.pciDeviceID = properties.pciDomainID = 0;
#if CUDART_VERSION >= 13000
    properties.hostNumaId = 0;
    properties.gpuPciSubsystemID = 0;
#endif
    for (size_t offset = offsetof(cudaDeviceProp, sharedMemPerBlock);
         offset < offsetof(cudaDeviceProp, reserved); offset += sizeof(int32_t)) {
        int32_t word;
        memcpy(&word, (const uint8_t *)&properties + offset, sizeof word);
        printf("property at %zu: %d\n", offset, word);
    }
}

CASE(devices) {
    int32_t value = -1;
    uint32_t flags = 0;
    SHOW(cudaGetDeviceCount(&value));
    VALUE(value);
    SHOW(cudaGetDeviceCount(nullptr));
    SHOW(cudaGetDeviceFlags(&flags));
    VALUE(flags);
    SHOW(cudaSetDeviceFlags(cudaDeviceScheduleBlockingSync | cudaDeviceMapHost));
    SHOW(cudaSetDeviceFlags(cudaDeviceScheduleSpin | cudaDeviceScheduleYield));
    SHOW(cudaSetDeviceFlags(1 << 20));
    SHOW(cudaSetDevice(1));
    SHOW(cudaSetDevice(-1));
    SHOW(cudaSetDevice(0));
    SHOW(cudaGetDeviceFlags(&flags));
    VALUE(flags);
    SHOW(cudaInitDevice(0, 0, 0));
    SHOW(cudaInitDevice(1, 0, 0));
    SHOW(cudaGetDevice(&value));
    VALUE(value);
    SHOW(cudaSetValidDevices(&value, 1));
    SHOW(cudaDeviceGetAttribute(&value, cudaDevAttrWarpSize, 1));
    SHOW(cudaDeviceGetAttribute(nullptr, cudaDevAttrWarpSize, 0));
    const cudaDeviceProp wishes = {};
    SHOW(cudaChooseDevice(&value, &wishes));
    SHOW(cudaDeviceCanAccessPeer(&value, 0, 0));
    VALUE(value);
    SHOW(cudaDeviceCanAccessPeer(&value, 0, 1));
    SHOW(cudaDeviceEnablePeerAccess(0, 0));
    SHOW(cudaDeviceEnablePeerAccess(1, 0));
    SHOW(cudaDeviceDisablePeerAccess(0));
    SHOW(cudaDeviceDisablePeerAccess(1));
    char bus[32];
    SHOW(cudaDeviceGetPCIBusId(bus, sizeof bus, 0));
    SHOW(cudaDeviceGetByPCIBusId(&value, bus));
    SHOW(cudaDeviceGetByPCIBusId(&value, "7777:77:17.0"));
    SHOW(cudaDeviceGetByPCIBusId(&value, "nonsense"));
    SHOW(cudaRuntimeGetVersion(&value));
    VALUE(value);
    cudaFuncCache cache;
    SHOW(cudaDeviceSetCacheConfig(cudaFuncCachePreferL1));
    SHOW(cudaDeviceGetCacheConfig(&cache));
    VALUE(cache);
    SHOW(cudaDeviceSetCacheConfig((cudaFuncCache)9));
    SHOW(cudaProfilerStart());
    SHOW(cudaProfilerStop());
    for (const int32_t code : {0, 1, 2, 9, 10, 400, 700, 710, 719, 801, 12345}) {
        printf("%d: %s: %s\n", code, cudaGetErrorName((cudaError_t)code),
               cudaGetErrorString((cudaError_t)code));
    }
}

static void show_limit(cudaLimit limit) {
    size_t value = 0;
    const cudaError_t result = cudaDeviceGetLimit(&value, limit);
    printf("limit %d: %s %zu\n", limit, cudaGetErrorName(result), value);
}

static void set_limit(cudaLimit limit, size_t value) {
    printf("set to %zu: %s; ", value, cudaGetErrorName(cudaDeviceSetLimit(limit, value)));
    show_limit(limit);
}

CASE(limits) {
    for (int32_t limit = 0; limit <= cudaLimitPersistingL2CacheSize; limit++) {
        show_limit((cudaLimit)limit);
    }
    show_limit((cudaLimit)99);
    set_limit(cudaLimitStackSize, 2001);
    set_limit(cudaLimitStackSize, 1 << 20);
    set_limit(cudaLimitPrintfFifoSize, 16 << 20);
    set_limit(cudaLimitMallocHeapSize, 32 << 20);
    set_limit(cudaLimitDevRuntimeSyncDepth, 4);
    set_limit(cudaLimitDevRuntimePendingLaunchCount, 4096);
    set_limit(cudaLimitMaxL2FetchGranularity, 256);
    for (const size_t value : {1, 1000001, 20000000}) {
        set_limit(cudaLimitPrintfFifoSize, value);
        set_limit(cudaLimitMallocHeapSize, value);
        set_limit(cudaLimitPersistingL2CacheSize, value);
    }
    set_limit(cudaLimitPersistingL2CacheSize, 1 << 30);
    set_limit(cudaLimitDevRuntimePendingLaunchCount, 5);
    SHOW(cudaDeviceReset());
    show_limit(cudaLimitStackSize);
    show_limit(cudaLimitMallocHeapSize);
}

CASE(streams) {
    int32_t least = 9, greatest = 9, priority = 9;
    uint32_t flags = 9;
    cudaStream_t plain, urgent;
    SHOW(cudaDeviceGetStreamPriorityRange(&least, &greatest));
    VALUE(least);
    VALUE(greatest);
    SHOW(cudaStreamCreate(nullptr));
    SHOW(cudaStreamCreateWithFlags(&plain, 64));
    SHOW(cudaStreamCreate(&plain));
    SHOW(cudaStreamCreateWithPriority(&urgent, cudaStreamNonBlocking, -100));
    for (const cudaStream_t stream : {plain, urgent, cudaStream_t(), cudaStreamPerThread}) {
        MUST(cudaStreamGetPriority(stream, &priority));
        MUST(cudaStreamGetFlags(stream, &flags));
        printf("priority %d, flags %u\n", priority, flags);
    }
    unsigned long long first, second;
    MUST(cudaStreamGetId(plain, &first));
    MUST(cudaStreamGetId(urgent, &second));
    VALUE(first != second);
    cudaStreamCaptureStatus capture = cudaStreamCaptureStatusActive;
    SHOW(cudaStreamIsCapturing(plain, &capture));
    VALUE(capture);
    SHOW(cudaStreamGetCaptureInfo(plain, &capture));
    cudaStreamAttrValue value = {};
    SHOW(cudaStreamGetAttribute(plain, cudaStreamAttributeSynchronizationPolicy, &value));
    VALUE(value.syncPolicy);
    value.syncPolicy = cudaSyncPolicyYield;
    SHOW(cudaStreamSetAttribute(plain, cudaStreamAttributeSynchronizationPolicy, &value));
    SHOW(cudaStreamCopyAttributes(urgent, plain));
    value = {};
    SHOW(cudaStreamGetAttribute(urgent, cudaStreamAttributeSynchronizationPolicy, &value));
    VALUE(value.syncPolicy);
    SHOW(cudaStreamGetAttribute(plain, cudaLaunchAttributeCooperative, &value));
    SHOW(cudaStreamQuery(plain));
    SHOW(cudaStreamSynchronize(cudaStreamLegacy));
    SHOW(cudaStreamDestroy(plain));
    SHOW(cudaStreamDestroy(nullptr));
}

CASE(events) {
    cudaEvent_t start, middle, end, never, untimed;
    float short_time = 0, long_time = 0, backwards = 0;
    int32_t *word = device_words(1);
    SHOW(cudaEventCreate(nullptr));
    SHOW(cudaEventCreateWithFlags(&start, 64));
    SHOW(cudaEventCreateWithFlags(&start, cudaEventInterprocess));
    for (cudaEvent_t *event : {&start, &middle, &end, &never}) {
        MUST(cudaEventCreate(event));
    }
    MUST(cudaEventCreateWithFlags(&untimed, cudaEventDisableTiming));
    SHOW(cudaEventQuery(never));
    SHOW(cudaEventSynchronize(never));
    SHOW(cudaStreamWaitEvent(nullptr, never));
    SHOW(cudaStreamWaitEvent(nullptr, never, cudaEventWaitExternal));
    SHOW(cudaStreamWaitEvent(nullptr, never, 64));
    SHOW(cudaStreamWaitEvent(nullptr, nullptr));
    SHOW(cudaEventRecord(nullptr));
    SHOW(cudaEventRecordWithFlags(start, nullptr, cudaEventRecordExternal));
    SHOW(cudaEventRecordWithFlags(start, nullptr, 64));
    SHOW(cudaEventRecord(start));
    churn<<<1, 1>>>(word, 10);
    SHOW(cudaEventRecord(middle));
    churn<<<1, 1>>>(word, 50000);
    SHOW(cudaEventRecord(end));
    SHOW(cudaEventRecord(untimed));
    SHOW(cudaEventSynchronize(untimed));
    SHOW(cudaEventQuery(end));
    SHOW(cudaEventElapsedTime(&short_time, start, middle));
    SHOW(cudaEventElapsedTime(&long_time, middle, end));
    SHOW(cudaEventElapsedTime(&backwards, end, middle));
    VALUE(short_time > 0);
    VALUE(long_time > 0.05F); /* 50,000 dependent multiplies take 0.1 ms or more */
    VALUE(backwards == -long_time);
    SHOW(cudaEventElapsedTime(&long_time, start, never));
    SHOW(cudaEventElapsedTime(&long_time, start, untimed));
    SHOW(cudaEventElapsedTime(&long_time, start, nullptr));
    SHOW(cudaEventElapsedTime(nullptr, start, end));
    SHOW(cudaEventDestroy(never));
    SHOW(cudaEventDestroy(nullptr));
}

static void CUDART_CB print_word(void *word) {
    VALUE(*(int32_t *)word);
}

static void CUDART_CB misuse(cudaStream_t, cudaError_t status, void *) {
    void *memory;
    SHOW(status);
    SHOW(cudaMalloc(&memory, 4));
}

CASE(callbacks) {
    int32_t *word = device_words(1);
    int32_t *pinned;
    cudaStream_t first, second;
    cudaEvent_t done;
    MUST(cudaMallocHost(&pinned, sizeof *pinned));
    MUST(cudaStreamCreate(&first));
    MUST(cudaStreamCreate(&second));
    MUST(cudaEventCreate(&done));
    add<<<2, 32, 0, first>>>(word, 1);
    MUST(cudaEventRecord(done, first));
    MUST(cudaStreamWaitEvent(second, done));
    add<<<1, 1, 0, second>>>(word, 100);
    MUST(cudaMemcpyAsync(pinned, word, sizeof *word, cudaMemcpyDeviceToHost, second));
    MUST(cudaLaunchHostFunc(second, print_word, pinned));
    MUST(cudaStreamAddCallback(second, misuse, nullptr, 0));
    SHOW(cudaStreamSynchronize(second));
    SHOW(cudaStreamAddCallback(second, misuse, nullptr, 1));
    SHOW(cudaStreamAddCallback(second, nullptr, nullptr, 0));
}

static void work(int32_t number, int32_t *total, int32_t *wrong) {
    cudaStream_t stream;
    MUST(cudaStreamCreate(&stream));
    for (int32_t round = 0; round < 20; round++) {
        int32_t *own = device_words(1);
        add<<<1, 32, 0, stream>>>(own, number);
        add<<<1, 1, 0, cudaStreamPerThread>>>(total, 1);
        *wrong += word_at(own) != 32 * number;
        MUST(cudaFree(own));
        /* Each thread has its own last error. */
        const cudaError_t result = cudaSetDevice(number % 2);
        *wrong += cudaGetLastError() != result;
    }
    MUST(cudaStreamSynchronize(cudaStreamPerThread));
    MUST(cudaStreamDestroy(stream));
}

CASE(threads) {
    int32_t *total = device_words(1);
    int32_t wrong[8] = {};
    std::vector<std::thread> threads;
    for (int32_t number = 0; number < 8; number++) {
        threads.emplace_back(work, number, total, &wrong[number]);
    }
    for (int32_t number = 0; number < 8; number++) {
        threads[number].join();
        VALUE(wrong[number]);
    }
    SHOW(cudaGetLastError());
    VALUE(word_at(total));
}
