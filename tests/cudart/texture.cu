/* Arrays, and the texture and surface objects on them and on plain memory. */
#include "tests/cudart/cases.h"

static __global__ void fetch(cudaTextureObject_t texture, int32_t *out) {
    out[threadIdx.x] = tex1Dfetch<int32_t>(texture, 3 * threadIdx.x);
}

static __global__ void sample(cudaTextureObject_t texture, int32_t *out) {
    out[threadIdx.x] = tex2D<int32_t>(texture, threadIdx.x - 3.5F, 0.25F * threadIdx.x);
}

static __global__ void paint(cudaSurfaceObject_t surface) {
    surf2Dwrite((int32_t)threadIdx.x, surface, 4 * threadIdx.x, 2);
}

static cudaError_t try_array(cudaChannelFormatDesc format, cudaExtent extent, uint32_t flags = 0) {
    cudaArray_t array = nullptr;
    const cudaError_t result = cudaMalloc3DArray(&array, &format, extent, flags);
    MUST(cudaFreeArray(array));
    return result;
}

CASE(array_shapes) {
    const cudaChannelFormatDesc word = cudaCreateChannelDesc<int32_t>();
    SHOW(try_array(word, {16, 0, 0}));
    SHOW(try_array(word, {0, 0, 0}));
    SHOW(try_array(word, {16, 0, 4}));
    SHOW(try_array(word, {131072, 0, 0}));
    SHOW(try_array(word, {131073, 0, 0}));
    SHOW(try_array(word, {4, 65537, 0}));
    SHOW(try_array(word, {4, 4, 32769}));
    SHOW(try_array(word, {16, 0, 4}, cudaArrayLayered));
    SHOW(try_array(word, {16, 16, 0}, cudaArrayLayered));
    SHOW(try_array(word, {16, 16, 2049}, cudaArrayLayered));
    SHOW(try_array(word, {16, 16, 6}, cudaArrayCubemap));
    SHOW(try_array(word, {16, 8, 6}, cudaArrayCubemap));
    SHOW(try_array(word, {16, 16, 12}, cudaArrayCubemap));
    SHOW(try_array(word, {16, 16, 12}, cudaArrayCubemap | cudaArrayLayered));
    SHOW(try_array(word, {16, 16, 0}, cudaArrayTextureGather));
    SHOW(try_array(word, {16, 16, 2}, cudaArrayTextureGather));
    SHOW(try_array(word, {16, 16, 0}, 1 << 20));
    SHOW(try_array({8, 8, 8, 8, cudaChannelFormatKindUnsigned}, {16, 16, 0}));
    SHOW(try_array({16, 16, 0, 0, cudaChannelFormatKindFloat}, {16, 16, 0}));
    SHOW(try_array({8, 8, 8, 0, cudaChannelFormatKindUnsigned}, {16, 16, 0}));
    SHOW(try_array({8, 16, 0, 0, cudaChannelFormatKindSigned}, {16, 16, 0}));
    SHOW(try_array({8, 0, 0, 0, cudaChannelFormatKindFloat}, {16, 16, 0}));
    SHOW(try_array({64, 0, 0, 0, cudaChannelFormatKindFloat}, {16, 16, 0}));
    SHOW(try_array({32, 0, 0, 0, cudaChannelFormatKindNone}, {16, 16, 0}));
}

CASE(array_copies) {
    cudaChannelFormatDesc format = cudaCreateChannelDesc<short2>();
    uint8_t *host = pattern(4096), *back = pattern(4096);
    cudaArray_t wide, narrow, solid;
    cudaExtent extent;
    uint32_t flags;
    MUST(cudaMallocArray(&wide, &format, 20, 10, cudaArraySurfaceLoadStore));
    MUST(cudaMallocArray(&narrow, &format, 7, 30));
    MUST(cudaMalloc3DArray(&solid, &format, {6, 5, 4}));
    SHOW(cudaArrayGetInfo(&format, &extent, &flags, wide));
    printf("%d %d %d %d of kind %d, %zu x %zu x %zu, flags %u\n", format.x, format.y, format.z,
           format.w, format.f, extent.width, extent.height, extent.depth, flags);
    SHOW(cudaMemcpy2DToArray(wide, 0, 0, host, 100, 80, 10, cudaMemcpyHostToDevice));
    SHOW(cudaMemcpyToArray(narrow, 0, 0, host + 1, 840, cudaMemcpyHostToDevice));
    SHOW(cudaMemcpyToArray(wide, 24, 1, host + 2000, 300, cudaMemcpyHostToDevice));
    SHOW(cudaMemcpy2DArrayToArray(narrow, 4, 3, wide, 8, 2, 16, 5));
    SHOW(cudaMemcpyArrayToArray(narrow, 8, 12, wide, 12, 4, 200));
    SHOW(cudaMemcpy2DFromArray(back, 90, wide, 4, 1, 76, 9, cudaMemcpyDeviceToHost));
    SHOW(cudaMemcpyFromArray(back + 1024, narrow, 12, 0, 800, cudaMemcpyDeviceToHost));
    VALUE(checksum(back, 4096));
    SHOW(cudaMemcpy2DToArray(wide, 4, 0, host, 100, 80, 10, cudaMemcpyHostToDevice));
    SHOW(cudaMemcpy2DToArray(wide, 0, 0, host, 100, 80, 11, cudaMemcpyHostToDevice));
    SHOW(cudaMemcpy2DToArray(wide, 0, 0, host, 60, 80, 10, cudaMemcpyHostToDevice));
    SHOW(cudaMemcpy2DToArray(wide, 0, 0, host, 100, 80, 10, cudaMemcpyDeviceToHost));
    SHOW(cudaMemcpy2DToArray(nullptr, 0, 0, host, 100, 80, 10, cudaMemcpyHostToDevice));
    SHOW(cudaMemcpyToArray(wide, 0, 0, host, 804, cudaMemcpyHostToDevice));

    cudaMemcpy3DParms in = {}, out = {};
    in.srcPtr = make_cudaPitchedPtr(host, 32, 8, 6);
    in.dstArray = out.srcArray = solid;
    in.extent = {6, 5, 4};
    in.kind = out.kind = cudaMemcpyDefault;
    out.srcPos = {1, 2, 1};
    out.dstPtr = make_cudaPitchedPtr(back, 40, 10, 4);
    out.dstPos = {8, 1, 0};
    out.extent = {4, 3, 2};
    SHOW(cudaMemcpy3D(&in));
    SHOW(cudaMemcpy3D(&out));
    VALUE(checksum(back, 4096));
    SHOW((out.srcPos.z = 3, cudaMemcpy3D(&out)));
    SHOW((in.srcArray = wide, cudaMemcpy3D(&in)));
    SHOW(cudaFreeArray(solid));
}

/* Which unit a position in plain memory counts in, and which pitches will do. */
CASE(array_positions) {
    const cudaChannelFormatDesc word = cudaCreateChannelDesc<int32_t>();
    uint8_t *host = pattern(4096), *back = pattern(4096);
    cudaMemcpy3DParms in = {}, out = {};
    MUST(cudaMalloc3DArray(&in.dstArray, &word, {6, 5, 4}));
    in.srcPtr = make_cudaPitchedPtr(host, 64, 16, 6);
    in.srcPos = {4, 1, 1};
    in.extent = {6, 5, 4};
    in.kind = cudaMemcpyHostToDevice;
    out.srcArray = in.dstArray;
    out.srcPos = {1, 2, 1};
    out.dstPtr = make_cudaPitchedPtr(back, 64, 16, 4);
    out.extent = {4, 3, 2};
    out.kind = cudaMemcpyDeviceToHost;
    SHOW(cudaMemcpy3D(&in));
    SHOW(cudaMemcpy3D(&out));
    VALUE(checksum(back, 4096));
    SHOW((out.dstPos = {8, 1, 0}, cudaMemcpy3D(&out)));
    VALUE(checksum(back, 4096));
    SHOW((out.dstPos = {13, 0, 0}, cudaMemcpy3D(&out)));

    cudaArray_t flat;
    MUST(cudaMallocArray(&flat, &word, 8, 8));
    SHOW(cudaMemcpy2DToArray(flat, 0, 0, host, 32, 32, 8, cudaMemcpyHostToDevice));
    SHOW(cudaMemcpy2DToArray(flat, 1, 2, host, 32, 5, 2, cudaMemcpyHostToDevice));
    SHOW(cudaMemcpy2DToArray(flat, 0, 7, host, 0, 32, 1, cudaMemcpyHostToDevice));
    SHOW(cudaMemcpyFromArray(back, flat, 0, 0, 256, cudaMemcpyDeviceToHost));
    VALUE(checksum(back, 256));
    for (const int32_t bits : {8, 16, 32}) {
        const cudaChannelFormatDesc format = {bits, 0, 0, 0, cudaChannelFormatKindSigned};
        size_t width = 0;
        MUST(cudaDeviceGetTexture1DLinearMaxWidth(&width, &format, 0));
        VALUE(width);
    }
}

static cudaError_t try_texture(const cudaResourceDesc &resource, cudaTextureFilterMode filter = {},
                               cudaTextureReadMode read = {}) {
    cudaTextureDesc sampling = {};
    sampling.filterMode = filter;
    sampling.readMode = read;
    cudaTextureObject_t texture = 0;
    const cudaError_t result = cudaCreateTextureObject(&texture, &resource, &sampling, nullptr);
    return result == cudaSuccess ? cudaDestroyTextureObject(texture) : result;
}

CASE(textures) {
    const cudaChannelFormatDesc word = cudaCreateChannelDesc<int32_t>();
    int32_t *memory = device_words(1024), *out = device_words(32);
    MUST(cudaMemcpy(memory, pattern(4096), 4096, cudaMemcpyHostToDevice));
    cudaResourceDesc line = {cudaResourceTypeLinear}, rows = {cudaResourceTypePitch2D};
    cudaResourceDesc grid = {cudaResourceTypeArray}, found = {};
    line.res.linear = {memory, word, 320};
    rows.res.pitch2D = {memory, word, 20, 6, 128};
    MUST(cudaMallocArray(&grid.res.array.array, &word, 20, 6, cudaArraySurfaceLoadStore));
    MUST(cudaMemcpy2DToArray(grid.res.array.array, 0, 0, memory, 256, 80, 6, cudaMemcpyDefault));

    cudaSurfaceObject_t surface;
    SHOW(cudaCreateSurfaceObject(&surface, &line));
    SHOW(cudaCreateSurfaceObject(&surface, &grid));
    paint<<<1, 16>>>(surface);
    SHOW(cudaGetSurfaceObjectResourceDesc(&found, surface));
    VALUE(found.res.array.array == grid.res.array.array);
    SHOW(cudaDeviceSynchronize());
    SHOW(cudaDestroySurfaceObject(surface));

    for (const cudaResourceDesc *resource : {&line, &rows, &grid}) {
        cudaTextureDesc sampling = {{cudaAddressModeWrap, cudaAddressModeBorder}};
        cudaTextureObject_t texture;
        SHOW(cudaCreateTextureObject(&texture, resource, &sampling, nullptr));
        (resource == &line ? fetch : sample)<<<1, 32>>>(texture, out);
        VALUE(checksum(out, 128));
        MUST(cudaGetTextureObjectResourceDesc(&found, texture));
        VALUE(found.resType);
        MUST(cudaDestroyTextureObject(texture));
        SHOW(try_texture(*resource, cudaFilterModeLinear));
        SHOW(try_texture(*resource, cudaFilterModePoint, cudaReadModeNormalizedFloat));
    }
    SHOW(cudaDestroyTextureObject(0));
    rows.res.pitch2D.desc = cudaCreateChannelDesc<float>();
    SHOW(try_texture(rows, cudaFilterModeLinear));
    SHOW(try_texture(rows, cudaFilterModePoint, cudaReadModeNormalizedFloat));
    rows.res.pitch2D.desc = cudaCreateChannelDesc<uchar4>();
    SHOW(try_texture(rows, cudaFilterModeLinear, cudaReadModeNormalizedFloat));
    SHOW((rows.res.pitch2D.pitchInBytes = 100, try_texture(rows)));
    SHOW((rows.res.pitch2D.pitchInBytes = 64, try_texture(rows)));
    SHOW((line.res.linear.devPtr = memory + 1, try_texture(line)));
    SHOW((line.res.linear.devPtr = memory + 64, try_texture(line)));
    SHOW((line.res.linear.devPtr = nullptr, try_texture(line)));
}
