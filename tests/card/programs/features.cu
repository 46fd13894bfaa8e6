// One use of each device operation but managed memory. It knows nothing of Warpglass, and exits
// with 1 if a result is wrong, so a probed run that goes wrong loses its placement.
#include <cooperative_groups.h>
#include <cstdio>
#include <cstdlib>
#include <vector>

#define CHECK(call) expect(#call, (call), cudaSuccess)

constexpr int WIDTH = 100, HEIGHT = 20, DEPTH = 3, COUNT = WIDTH * HEIGHT;

static void expect(const char *what, double found, double wanted) {
    if (found != wanted) {
        printf("%s gave %g, not %g\n", what, found, wanted);
        exit(1);
    }
}

__constant__ float weights[2];
__device__ int visits = 5;
__device__ int partial_sums[64];

__global__ void weigh(float *values) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    values[i] = weights[0] * i + weights[1];
    atomicAdd(&visits, 1);
}

__global__ void greet(int number) {
    int *kept = static_cast<int *>(malloc(sizeof(int)));
    *kept = number;
    printf("a kernel says %d after %d visits\n", *kept, visits);
    free(kept);
}

__global__ void sample(cudaTextureObject_t row, cudaTextureObject_t pitched,
                       cudaTextureObject_t filtered, cudaSurfaceObject_t surface, float *out) {
    const int x = threadIdx.x, y = blockIdx.x;
    const float sum = tex1Dfetch<float>(row, y * WIDTH + x) + tex2D<float>(pitched, x, y) +
                      tex2D<float>(filtered, x + 1.0f, y + 0.5f);
    surf2Dwrite(sum, surface, x * sizeof(float), y);
    out[y * WIDTH + x] = sum;
}

__global__ void sample_volume(cudaTextureObject_t volume, int *out) {
    out[threadIdx.x] = tex3D<unsigned char>(volume, threadIdx.x, 1, 2);
}

__global__ void sum_grid(int *total) {
    if (threadIdx.x == 0) {
        partial_sums[blockIdx.x] = blockIdx.x;
    }
    cooperative_groups::this_grid().sync();
    if (blockIdx.x == 0 && threadIdx.x < gridDim.x) {
        atomicAdd(total, partial_sums[threadIdx.x]);
    }
}

static float *use_symbols() {
    const float given[] = {2, 1};
    float *values = nullptr;
    int counted = 0;
    CHECK(cudaMalloc(&values, COUNT * sizeof(float)));
    CHECK(cudaMemcpyToSymbol(weights, given, sizeof given));
    weigh<<<HEIGHT, WIDTH>>>(values);
    CHECK(cudaMemcpyFromSymbol(&counted, visits, sizeof counted));
    expect("visits", counted, COUNT + 5);
    greet<<<1, 1>>>(7);
    CHECK(cudaDeviceSynchronize());
    return values;
}

static cudaTextureObject_t make_texture(const cudaResourceDesc &resource, bool is_filtered) {
    cudaTextureDesc sampling = {};
    sampling.addressMode[0] = sampling.addressMode[1] = cudaAddressModeClamp;
    sampling.filterMode = is_filtered ? cudaFilterModeLinear : cudaFilterModePoint;
    cudaTextureObject_t texture = 0;
    CHECK(cudaCreateTextureObject(&texture, &resource, &sampling, nullptr));
    return texture;
}

static cudaResourceDesc describe(cudaArray_t array) {
    cudaResourceDesc resource = {};
    resource.resType = cudaResourceTypeArray;
    resource.res.array.array = array;
    return resource;
}

static void use_textures(float *values) {
    const size_t row_bytes = WIDTH * sizeof(float);
    const cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
    cudaResourceDesc row = {}, pitched = {};
    row.resType = cudaResourceTypeLinear;
    row.res.linear = {values, format, COUNT * sizeof(float)};
    pitched.resType = cudaResourceTypePitch2D;
    auto &plane = pitched.res.pitch2D;
    plane = {nullptr, format, WIDTH, HEIGHT, 0};
    CHECK(cudaMallocPitch(&plane.devPtr, &plane.pitchInBytes, row_bytes, HEIGHT));
    CHECK(cudaMemcpy2D(plane.devPtr, plane.pitchInBytes, values, row_bytes, row_bytes, HEIGHT,
                       cudaMemcpyDeviceToDevice));
    cudaArray_t source = nullptr, target = nullptr;
    CHECK(cudaMallocArray(&source, &format, WIDTH, HEIGHT));
    CHECK(cudaMallocArray(&target, &format, WIDTH, HEIGHT, cudaArraySurfaceLoadStore));
    CHECK(cudaMemcpy2DToArray(source, 0, 0, values, row_bytes, row_bytes, HEIGHT,
                              cudaMemcpyDeviceToDevice));
    const cudaResourceDesc written = describe(target);
    cudaSurfaceObject_t surface = 0;
    CHECK(cudaCreateSurfaceObject(&surface, &written));
    float *pinned = nullptr;
    CHECK(cudaMallocHost(&pinned, COUNT * sizeof(float)));
    CHECK(cudaMemset(pinned, 0xff, COUNT * sizeof(float)));
    const cudaTextureObject_t filtered = make_texture(describe(source), true);
    sample<<<HEIGHT, WIDTH>>>(make_texture(row, false), make_texture(pitched, false), filtered,
                              surface, pinned);
    std::vector<float> sums(COUNT);
    CHECK(cudaMemcpy2DFromArray(sums.data(), row_bytes, target, 0, 0, row_bytes, HEIGHT,
                                cudaMemcpyDeviceToHost));
    for (int i = 0; i < COUNT; i++) {
        expect("the surface", sums[i], 3 * (2 * i + 1) + (i % WIDTH != WIDTH - 1));
        expect("pinned memory", pinned[i], sums[i]);
    }
    CHECK(cudaDestroyTextureObject(filtered));
    CHECK(cudaDestroySurfaceObject(surface));
    CHECK(cudaFreeArray(source));
    CHECK(cudaFreeHost(pinned));
}

static void use_volume() {
    alignas(4096) static int mapped[1024];
    std::vector<unsigned char> bytes(COUNT * DEPTH);
    for (size_t i = 0; i < bytes.size(); i++) {
        bytes[i] = i % 251;
    }
    const cudaChannelFormatDesc format = cudaCreateChannelDesc<unsigned char>();
    cudaMemcpy3DParms copy = {};
    copy.extent = make_cudaExtent(WIDTH, HEIGHT, DEPTH);
    copy.srcPtr = make_cudaPitchedPtr(bytes.data(), WIDTH, WIDTH, HEIGHT);
    copy.kind = cudaMemcpyHostToDevice;
    CHECK(cudaMalloc3DArray(&copy.dstArray, &format, copy.extent));
    CHECK(cudaMemcpy3D(&copy));
    int *seen = nullptr;
    CHECK(cudaHostRegister(mapped, sizeof mapped, cudaHostRegisterMapped));
    CHECK(cudaHostGetDevicePointer(&seen, mapped, 0));
    sample_volume<<<1, WIDTH>>>(make_texture(describe(copy.dstArray), false), seen);
    CHECK(cudaDeviceSynchronize());
    expect("the volume", mapped[9], bytes[2 * COUNT + WIDTH + 9]);
    CHECK(cudaHostUnregister(mapped));
}

static void use_whole_grid() {
    int *totals = nullptr, blocks_per_sm = 0, total = 0;
    float milliseconds = 0;
    cudaEvent_t start, end;
    CHECK(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks_per_sm, sum_grid, 256, 0));
    expect("any occupancy", blocks_per_sm > 0, true);
    CHECK(cudaMalloc(&totals, 2 * sizeof(int)));
    CHECK(cudaMemset(totals, 0, 2 * sizeof(int)));
    CHECK(cudaEventCreate(&start));
    CHECK(cudaEventCreate(&end));
    void *arguments[] = {&totals};
    CHECK(cudaEventRecord(start));
    CHECK(cudaLaunchCooperativeKernel((void *)sum_grid, 64, 256, arguments));
    CHECK(cudaEventRecord(end));
    CHECK(cudaMemcpy(totals + 1, totals, sizeof(int), cudaMemcpyDeviceToDevice));
    CHECK(cudaMemcpy(&total, totals + 1, sizeof total, cudaMemcpyDeviceToHost));
    CHECK(cudaEventElapsedTime(&milliseconds, start, end));
    expect("the grid's sum", total, 63 * 64 / 2);
    expect("a time above 0", milliseconds > 0, true);
    expect("too large a grid",
           cudaLaunchCooperativeKernel((void *)sum_grid, 1 << 20, 256, arguments),
           cudaErrorCooperativeLaunchTooLarge);
}

static void count_clusters() {
    int has_clusters = 0, clusters = 0;
    CHECK(cudaDeviceGetAttribute(&has_clusters, cudaDevAttrClusterLaunch, 0));
    cudaLaunchAttribute pairs = {cudaLaunchAttributeClusterDimension};
    pairs.val.clusterDim = {2, 1, 1};
    const cudaLaunchConfig_t launch = {64, 256, 0, nullptr, &pairs, 1};
    if (has_clusters) {
        CHECK(cudaOccupancyMaxActiveClusters(&clusters, weigh, &launch));
        expect("any cluster", clusters > 0, true);
    }
}

int main() {
    size_t free_bytes = 0, total_bytes = 0;
    CHECK(cudaDeviceSetLimit(cudaLimitMallocHeapSize, 16 << 20));
    CHECK(cudaMemGetInfo(&free_bytes, &total_bytes));
    expect("free memory", free_bytes > 0 && free_bytes <= total_bytes, true);
    use_textures(use_symbols());
    use_volume();
    use_whole_grid();
    count_clusters();
    puts("all is right");
}
