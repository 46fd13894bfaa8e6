/* Linear memory of every kind but managed, with its copies and fills. */
#include "tests/cudart/cases.h"

#include <initializer_list>

static __device__ int32_t counter = 41;
static __constant__ int32_t table[4] = {1, 2, 3, 4};

static __global__ void count(int32_t *word) {
    *word += ++counter + table[3];
}

static __global__ void point_at_counter(int32_t **pointer) {
    *pointer = &counter;
}

static __global__ void twice(int32_t *word) {
    *word *= 2;
}

static void show_pointer(const char *name, const void *pointer) {
    cudaPointerAttributes attributes = {};
    MUST(cudaPointerGetAttributes(&attributes, pointer));
    printf("%s: type %d, device %d, on device %d, on host %d\n", name, attributes.type,
           attributes.device, attributes.devicePointer != nullptr,
           attributes.hostPointer == pointer);
}

CASE(allocation) {
    uint8_t *memory = pattern(1);
    size_t before, after, total, pitch;
    SHOW(cudaMalloc(nullptr, 4));
    SHOW(cudaMalloc(&memory, 0));
    VALUE(memory == nullptr);
    SHOW(cudaMalloc(&memory, 1ULL << 40));
    SHOW(cudaMalloc(&memory, SIZE_MAX));
    SHOW(cudaMemGetInfo(&before, &total));
    SHOW(cudaMalloc(&memory, 64 << 20));
    SHOW(cudaMemGetInfo(&after, &total));
    VALUE(before <= total && after <= total - (64 << 20));
    VALUE((uintptr_t)memory % 256);
    show_pointer("inside", memory + 100);
    show_pointer("plain", &total);
    SHOW(cudaFree(memory + 256));
    SHOW(cudaFree(&total));
    SHOW(cudaFreeHost(memory));
    SHOW(cudaFree(memory));
    SHOW(cudaFree(memory));
    SHOW(cudaFree(nullptr));
    for (const size_t width : {0, 1, 512, 513, 5000}) {
        pitch = 0;
        MUST(cudaMallocPitch(&memory, &pitch, width, 3));
        printf("width %zu: pitch %zu\n", width, pitch);
    }
    cudaPitchedPtr box;
    SHOW(cudaMalloc3D(&box, make_cudaExtent(100, 5, 3)));
    printf("pitch %zu, %zu x %zu\n", box.pitch, box.xsize, box.ysize);
}

CASE(pinned) {
    int32_t *pinned, *mapped;
    uint32_t flags = 99;
    SHOW(cudaHostAlloc(&pinned, 4096, 64));
    SHOW(cudaMallocHost(&pinned, 0));
    SHOW(cudaHostAlloc(&pinned, 4096, cudaHostAllocPortable));
    SHOW(cudaHostGetFlags(&flags, pinned));
    VALUE(flags);
    SHOW(cudaHostGetFlags(&flags, &flags));
    SHOW(cudaHostGetDevicePointer(&mapped, pinned + 1, 0));
    VALUE(mapped == pinned + 1);
    SHOW(cudaHostGetDevicePointer(&mapped, pinned, 1));
    SHOW(cudaHostGetDevicePointer(&mapped, &flags, 0));
    show_pointer("pinned", pinned);
    SHOW(cudaMemset(pinned, 1, 4096));
    pinned[0] += 1;
    twice<<<1, 1>>>(pinned);
    MUST(cudaDeviceSynchronize());
    VALUE(pinned[0]);
    SHOW(cudaHostRegister(pinned, 4096, 0));
    SHOW(cudaHostUnregister(pinned));
    SHOW(cudaFree(pinned));
    SHOW(cudaFreeHost(pinned + 1));
    SHOW(cudaFreeHost(pinned));
    SHOW(cudaFreeHost(nullptr));

    alignas(4096) static int32_t own[2048] = {21};
    SHOW(cudaHostUnregister(own));
    SHOW(cudaHostRegister(own, 0, 0));
    SHOW(cudaHostRegister(own, sizeof own, cudaHostRegisterMapped));
    SHOW(cudaHostRegister(own + 1024, 64, 0));
    show_pointer("registered", own + 5);
    SHOW(cudaHostGetDevicePointer(&mapped, own, 0));
    twice<<<1, 1>>>(mapped);
    MUST(cudaDeviceSynchronize());
    VALUE(own[0]);
    SHOW(cudaFreeHost(own));
    SHOW(cudaHostUnregister(own + 1));
    SHOW(cudaHostUnregister(own));
    show_pointer("unregistered", own);
}

CASE(directions) {
    const char *const names[] = {"plain", "pinned", "device"};
    int32_t plain[2];
    int32_t *places[] = {plain, nullptr, device_words(2)};
    MUST(cudaMallocHost(&places[1], 8));
    for (int32_t kind = 0; kind <= cudaMemcpyDefault; kind++) {
        for (int32_t pair = 0; pair < 9; pair++) {
            int32_t *to = places[pair / 3], *from = places[pair % 3] + 1;
            if (kind == cudaMemcpyHostToHost && (pair / 3 == 2 || pair % 3 == 2)) {
                continue; /* it may be a plain memcpy */
            }
            int32_t word = 100 * kind + pair;
            MUST(cudaMemcpy(from, &word, 4, cudaMemcpyDefault));
            const cudaError_t result = cudaMemcpy(to, from, 4, (cudaMemcpyKind)kind);
            MUST(cudaDeviceSynchronize());
            MUST(cudaMemcpy(&word, to, 4, cudaMemcpyDefault));
            printf("kind %d, %s to %s: %s, copied %d\n", kind, names[pair % 3], names[pair / 3],
                   cudaGetErrorName(result), word == 100 * kind + pair);
        }
    }
}

CASE(copies) {
    uint8_t *host = pattern(8192);
    uint8_t *first = (uint8_t *)device_words(1024), *second = (uint8_t *)device_words(1024);
    SHOW(cudaMemcpy(first, host, 4096, cudaMemcpyHostToDevice));
    SHOW(cudaMemcpy(second + 3, first + 7, 1001, cudaMemcpyDeviceToDevice));
    SHOW(cudaMemcpyPeer(second + 2000, 0, first, 0, 50));
    SHOW(cudaMemset(second + 3001, 0x1234, 77));
    VALUE(checksum(second, 4096));
    SHOW(cudaMemcpy(first, host, 4097, cudaMemcpyHostToDevice));
    SHOW(cudaMemcpy(host, first + 4000, 100, cudaMemcpyDeviceToHost));
    SHOW(cudaMemcpy(nullptr, host, 4, cudaMemcpyHostToDevice));
    SHOW(cudaMemcpy(nullptr, nullptr, 0, cudaMemcpyHostToDevice));
    SHOW(cudaMemcpy(first, host, 4, (cudaMemcpyKind)7));
    SHOW(cudaMemcpyPeer(second, 1, first, 0, 4));
    SHOW(cudaMemset(first, 0, 4097));
    SHOW(cudaMemset(host, 0, 4));
    SHOW(cudaMemset(nullptr, 0, 0));

    SHOW(cudaMemcpy2D(second, 128, host, 50, 33, 20, cudaMemcpyHostToDevice));
    SHOW(cudaMemcpy2DAsync(first, 64, second + 1, 128, 40, 9, cudaMemcpyDeviceToDevice));
    SHOW(cudaMemset2D(first + 2048, 100, 0xEE, 37, 11));
    SHOW(cudaMemcpy2D(host + 4096, 70, first, 64, 60, 50, cudaMemcpyDeviceToHost));
    SHOW(cudaMemcpy2D(host, 9, host + 4096, 70, 5, 50, cudaMemcpyHostToHost));
    VALUE(checksum(host, 8192));
    SHOW(cudaMemcpy2D(second, 32, host, 50, 33, 2, cudaMemcpyHostToDevice));
    SHOW(cudaMemcpy2D(second, 32, host, 50, 33, 1, cudaMemcpyHostToDevice));
    SHOW(cudaMemcpy2D(second, 128, host, 50, 33, 40, cudaMemcpyHostToDevice));
    SHOW(cudaMemcpy2D(second, 128, host, 50, 0, 40, cudaMemcpyHostToDevice));
    SHOW(cudaMemset2D(first, 32, 0, 33, 2));
    SHOW(cudaMemset2D(first, 128, 0, 33, 40));

    MUST(cudaMemset(second, 0, 4096));
    cudaMemcpy3DParms box = {};
    box.srcPtr = make_cudaPitchedPtr(pattern(8192), 40, 40, 9);
    box.srcPos = make_cudaPos(3, 2, 1);
    box.dstPtr = make_cudaPitchedPtr(second, 64, 64, 8);
    box.dstPos = make_cudaPos(5, 1, 2);
    box.extent = make_cudaExtent(30, 6, 5);
    box.kind = cudaMemcpyHostToDevice;
    SHOW(cudaMemcpy3D(&box));
    SHOW(cudaMemset3D(box.dstPtr, 0x77, make_cudaExtent(7, 3, 7)));
    VALUE(checksum(second, 4096));
    SHOW(cudaMemset3D(box.dstPtr, 0, make_cudaExtent(7, 9, 2)));
    SHOW((box.extent.height = 10, cudaMemcpy3D(&box)));
    SHOW((box.extent = make_cudaExtent(41, 2, 2), cudaMemcpy3D(&box)));
    SHOW((box.extent = make_cudaExtent(4, 2, 9), cudaMemcpy3D(&box)));
    SHOW((box.srcPtr.ptr = nullptr, cudaMemcpy3D(&box)));
    SHOW(cudaMemcpy3D(nullptr));
}

#if CUDART_VERSION >= 13000
CASE(batches) {
    uint8_t *host = pattern(4096), *device = (uint8_t *)device_words(1024);
    cudaStream_t stream;
    MUST(cudaStreamCreate(&stream));
    void *to[] = {device, device + 500};
    const void *from[] = {host + 9, host + 1000};
    size_t sizes[] = {100, 33}, first = 0;
    cudaMemcpyAttributes attributes = {cudaMemcpySrcAccessOrderStream};
    SHOW(cudaMemcpyBatchAsync(to, from, sizes, 2, &attributes, &first, 1, stream));
    cudaMemcpy3DBatchOp op = {};
    op.src.type = op.dst.type = cudaMemcpyOperandTypePointer;
    op.src.op.ptr.ptr = host;
    op.dst.op.ptr = {device + 1024, 32, 5};
    op.extent = make_cudaExtent(20, 4, 3);
    op.srcAccessOrder = cudaMemcpySrcAccessOrderStream;
    SHOW(cudaMemcpy3DBatchAsync(1, &op, 0, stream));
    VALUE(checksum(device, 4096));
}
#endif

CASE(symbols) {
    int32_t *word = device_words(2), value = 1000, plain = 0;
    void *address;
    size_t size;
    SHOW(cudaMemcpyToSymbol(table, &value, 4, 12));
    count<<<1, 1>>>(word);
    VALUE(word_at(word));
    point_at_counter<<<1, 1>>>((int32_t **)word);
    MUST(cudaMemcpy(&address, word, sizeof address, cudaMemcpyDeviceToHost));
    VALUE(word_at(address));
    SHOW(cudaMemcpyFromSymbolAsync(word, table, 4, 4, cudaMemcpyDeviceToDevice));
    VALUE(word_at(word));
    SHOW(cudaGetSymbolSize(&size, table));
    VALUE(size);
    SHOW(cudaGetSymbolAddress(&address, counter));
    show_pointer("variable", address);
    SHOW(cudaMemset(address, 1, 4));
    SHOW(cudaMemcpyFromSymbol(&value, counter, 4));
    VALUE(value);
    SHOW(cudaFree(address));
    SHOW(cudaMemcpyToSymbol(table, &value, 4, 13));
    SHOW(cudaMemcpyToSymbol(plain, &value, 4));
    SHOW(cudaMemcpyToSymbol(plain, &value, 0));
    SHOW(cudaMemcpyToSymbol("counter", &value, 4));
    SHOW(cudaMemcpyToSymbol(counter, &value, 4, 0, cudaMemcpyDeviceToHost));
    SHOW(cudaMemcpyFromSymbol(&value, counter, 4, 0, cudaMemcpyHostToDevice));
    SHOW(cudaGetSymbolAddress(&address, plain));
    SHOW(cudaGetSymbolSize(&size, (const void *)nullptr));

    SHOW(cudaDeviceReset());
    show_pointer("after the reset", word);
    word = device_words(1);
    count<<<1, 1>>>(word);
    VALUE(word_at(word));
}

static uint64_t figure(cudaMemPool_t pool, cudaMemPoolAttr attribute) {
    uint64_t value = 0;
    MUST(cudaMemPoolGetAttribute(pool, attribute, &value));
    return value;
}

CASE(pools) {
    cudaMemPool_t standard, own, current;
    int32_t *first, *second;
    uint64_t value = UINT64_MAX;
    SHOW(cudaDeviceGetDefaultMemPool(&standard, 1));
    SHOW(cudaDeviceGetDefaultMemPool(&standard, 0));
    SHOW(cudaMallocAsync(&first, 0, 0));
    SHOW(cudaMallocAsync(&first, 1 << 20, 0));
    SHOW(cudaMemsetAsync(first, 1, 4));
    twice<<<1, 1>>>(first);
    VALUE(word_at(first));
    show_pointer("pooled", first);
    VALUE(figure(standard, cudaMemPoolAttrUsedMemCurrent));
    SHOW(cudaFreeAsync(first, 0));
    SHOW(cudaFreeAsync(nullptr, 0));
    SHOW(cudaDeviceSynchronize());
    VALUE(figure(standard, cudaMemPoolAttrUsedMemCurrent));
    VALUE(figure(standard, cudaMemPoolAttrUsedMemHigh));
    VALUE(figure(standard, cudaMemPoolAttrReservedMemCurrent));
    VALUE(figure(standard, cudaMemPoolReuseAllowOpportunistic));
    SHOW(cudaMemPoolDestroy(standard));

    cudaMemPoolProps properties = {};
    SHOW(cudaMemPoolCreate(&own, &properties));
    properties.allocType = cudaMemAllocationTypePinned;
    properties.location.type = cudaMemLocationTypeDevice;
    SHOW(cudaMemPoolCreate(&own, &properties));
    SHOW(cudaMemPoolSetAttribute(own, cudaMemPoolAttrReleaseThreshold, &value));
    SHOW(cudaMemPoolSetAttribute(own, cudaMemPoolAttrUsedMemHigh, &value));
    SHOW(cudaMallocFromPoolAsync(&first, 4096, own, 0));
    SHOW(cudaFreeAsync(first, 0));
    SHOW(cudaDeviceSynchronize());
    VALUE(figure(own, cudaMemPoolAttrReservedMemCurrent) >= 4096);
    SHOW(cudaDeviceSetMemPool(0, own));
    SHOW(cudaMallocAsync(&second, 4096, 0));
    VALUE(second == first);
    SHOW(cudaFree(second));
    SHOW(cudaDeviceSynchronize());
    SHOW(cudaMemPoolTrimTo(own, 0));
    VALUE(figure(own, cudaMemPoolAttrReservedMemCurrent));
    cudaMemAccessFlags access;
    SHOW(cudaMemPoolGetAccess(&access, own, &properties.location));
    VALUE(access);
    SHOW(cudaMallocAsync(&second, 4096, 0));
    SHOW(cudaMemPoolDestroy(own));
    SHOW(cudaDeviceGetMemPool(&current, 0));
    VALUE(current == standard);
    SHOW(cudaFreeAsync(second, 0));
    SHOW(cudaFreeAsync(device_words(1), 0));
}
