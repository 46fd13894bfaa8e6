// Textures of every shape and edge mode, and surfaces.
constexpr int WIDTH = 8, HEIGHT = 8, DEPTH = 12;

enum Lookup { FETCH, LINE, PLANE, VOLUME, LINE_LAYER, PLANE_LAYER, CUBE, CUBE_LAYER, GATHER };

__device__ inline float coordinate(uint32_t axis, float scale) {
    return (int(mix(4 * (blockIdx.x * THREADS + threadIdx.x) + axis) % 4093) - 1000) / 2048.0f *
           scale;
}

template <Lookup lookup>
__global__ void sample(uint32_t *out, cudaTextureObject_t texture, float scale) {
    const float x = coordinate(0, scale), y = coordinate(1, scale), z = coordinate(2, scale);
    const int layer = threadIdx.x % 16;
    float4 texel;
    switch (lookup) {
    case FETCH:
        texel = tex1Dfetch<float4>(texture, int(threadIdx.x) - 20);
        break;
    case LINE:
        texel = tex1D<float4>(texture, x);
        break;
    case PLANE:
        texel = tex2D<float4>(texture, x, y);
        break;
    case VOLUME:
        texel = tex3D<float4>(texture, x, y, z);
        break;
    case LINE_LAYER:
        texel = tex1DLayered<float4>(texture, x, layer);
        break;
    case PLANE_LAYER:
        texel = tex2DLayered<float4>(texture, x, y, layer);
        break;
    case CUBE:
        texel = texCubemap<float4>(texture, x - 0.5f, y - 0.5f, z - 0.5f);
        break;
    case CUBE_LAYER:
        texel = texCubemapLayered<float4>(texture, x - 0.5f, y - 0.5f, z - 0.5f, layer % 2);
        break;
    default:
        texel = tex2Dgather<float4>(texture, x, y, 2);
    }
    reinterpret_cast<float4 *>(out)[blockIdx.x * THREADS + threadIdx.x] = texel;
}

__global__ void sample_either(uint32_t *out, const cudaTextureObject_t *textures) {
    Results(out).add(__float_as_uint(
        tex2D<float4>(textures[threadIdx.x % 2], coordinate(0, 1), coordinate(1, 1)).y));
}

// Older code reads the handle straight from its bank.
__constant__ cudaTextureObject_t kept_texture;

__global__ void sample_kept(uint32_t *out) {
    Results(out).add(
        __float_as_uint(tex2D<float>(kept_texture, coordinate(0, 1), coordinate(1, 1))));
}

// With this many fetches in flight, the code waits for them by counting.
__global__ void sample_many(uint32_t *out, cudaTextureObject_t texture, int rounds) {
    uint32_t sum = 0;
#pragma unroll 1
    for (int round = 0; round < rounds; round++) {
#pragma unroll
        for (uint32_t i = 0; i < 8; i++) {
            sum = 3 * sum + tex1Dfetch<uint32_t>(texture, (threadIdx.x + round + 3 * i) % 32);
        }
    }
    Results(out).add(sum);
}

__global__ void paint(uint32_t *, cudaSurfaceObject_t surface) {
    const int x = threadIdx.x % 16 - 4, y = threadIdx.x / 16, z = blockIdx.x;
    surf3Dwrite(mix(threadIdx.x), surface, 4 * x, y, z, cudaBoundaryModeZero);
}

__global__ void inspect(uint32_t *out, cudaSurfaceObject_t surface) {
    Results results(out);
    const int x = threadIdx.x % 16 - 4, y = threadIdx.x / 16 + 2, z = blockIdx.x;
    results.add(surf3Dread<uint32_t>(surface, 4 * x, y, z, cudaBoundaryModeZero));
    results.add(surf3Dread<uint32_t>(surface, 4 * x, y, z, cudaBoundaryModeClamp));
    results.add(surf3Dread<uint32_t>(surface, 4 * (x & 7), y & 7, z + 5));
}

// Floats lie between -1 and 1, as normalized integers do.
template <typename Channel> std::vector<Channel> texel_data() {
    std::vector<Channel> data(4 * WIDTH * HEIGHT * DEPTH);
    for (size_t i = 0; i < data.size(); i++) {
        data[i] = sizeof(Channel) == 4 ? Channel(int32_t(mix(i)) * 0x1p-31) : Channel(mix(i) >> 11);
    }
    return data;
}

template <typename Texel, typename Channel>
cudaResourceDesc filled_array(cudaExtent size, unsigned flags = 0) {
    const cudaChannelFormatDesc format = cudaCreateChannelDesc<Texel>();
    std::vector<Channel> data = texel_data<Channel>();
    cudaResourceDesc resource = {cudaResourceTypeArray};
    check(cudaMalloc3DArray(&resource.res.array.array, &format, size, flags));
    cudaMemcpy3DParms copy = {};
    copy.extent = {size.width, std::max<size_t>(size.height, 1), std::max<size_t>(size.depth, 1)};
    copy.srcPtr =
        make_cudaPitchedPtr(data.data(), WIDTH * sizeof(Texel), WIDTH, copy.extent.height);
    copy.dstArray = resource.res.array.array;
    copy.kind = cudaMemcpyHostToDevice;
    check(cudaMemcpy3D(&copy));
    return resource;
}

struct Sampling {
    cudaTextureAddressMode edge;
    bool filters, normalized, reads_normalized;
};

inline cudaTextureObject_t make_texture(const cudaResourceDesc &resource, Sampling how) {
    cudaTextureDesc about = {{how.edge, how.edge, how.edge}};
    about.filterMode = how.filters ? cudaFilterModeLinear : cudaFilterModePoint;
    about.normalizedCoords = how.normalized;
    about.readMode = how.reads_normalized ? cudaReadModeNormalizedFloat : cudaReadModeElementType;
    about.borderColor[0] = 0.5f;
    cudaTextureObject_t texture;
    check(cudaCreateTextureObject(&texture, &resource, &about, nullptr));
    return texture;
}

// A line that starts with ~ gives filtered values themselves, to show how far off a wrong one is.
template <Lookup lookup>
void try_texture(const char *name, const cudaResourceDesc &resource, Sampling how) {
    const cudaTextureObject_t texture = make_texture(resource, how);
    const auto launch = [&](uint32_t *out) {
        sample<lookup><<<BLOCKS, THREADS>>>(out, texture, how.normalized ? 1 : WIDTH);
    };
    char title[64];
    snprintf(title, sizeof title, "%s/%d%d%d", name, how.edge, how.filters, how.normalized);
    if (how.filters) {
        const std::vector<uint32_t> words = collect(launch);
        printf("~%s:", title);
        for (int i = 0; i < (getenv("ALL_TEXELS") != nullptr ? ALL_THREADS : 24); i++) {
            float value;
            memcpy(&value, &words[4 * i], sizeof value);
            printf(" %.9g", value);
        }
        printf("\n");
    } else {
        report(title, launch);
    }
    check(cudaDestroyTextureObject(texture));
}

inline void try_plain_memory() {
    const std::vector<float> data = texel_data<float>();
    float *memory;
    check(cudaMalloc(&memory, data.size() * 4));
    check(cudaMemcpy(memory, data.data(), data.size() * 4, cudaMemcpyHostToDevice));
    cudaResourceDesc resource = {cudaResourceTypeLinear};
    resource.res.linear = {memory, cudaCreateChannelDesc<float4>(), 64 * sizeof(float4)};
    try_texture<FETCH>("fetch", resource, {cudaAddressModeClamp});
    RUN(sample_many, make_texture(resource, {cudaAddressModeClamp}), 3);
    resource.res.linear.desc = cudaCreateChannelDesc<short2>();
    try_texture<FETCH>("fetch_shorts", resource, {cudaAddressModeClamp});
    resource.res.linear.desc = cudaCreateChannelDescHalf();
    try_texture<FETCH>("fetch_half", resource, {cudaAddressModeClamp});
    resource.resType = cudaResourceTypePitch2D;
    resource.res.pitch2D = {memory, cudaCreateChannelDesc<float4>(), 5, 7, 512};
    try_texture<PLANE>("pitched", resource, {cudaAddressModeWrap, false, true});
}

inline void run_textures() {
    const cudaResourceDesc line = filled_array<float4, float>({WIDTH});
    const cudaResourceDesc plane =
        filled_array<float4, float>({WIDTH, HEIGHT}, cudaArrayTextureGather);
    for (int edge = 0; edge < 4; edge++) {
        for (int variant = 0; variant < 4; variant++) {
            try_texture<PLANE>("plane", plane,
                               {cudaTextureAddressMode(edge), variant / 2 != 0, variant % 2 != 0});
        }
    }
    for (const bool filters : {false, true}) {
        const Sampling how = {cudaAddressModeClamp, filters, true};
        const Sampling integers = {cudaAddressModeClamp, filters, true, true};
        try_texture<LINE>("line", line, how);
        try_texture<VOLUME>("volume", filled_array<float4, float>({WIDTH, HEIGHT, DEPTH}), how);
        try_texture<LINE_LAYER>(
            "lines", filled_array<float4, float>({WIDTH, 0, DEPTH}, cudaArrayLayered), how);
        try_texture<PLANE_LAYER>(
            "planes", filled_array<float4, float>({WIDTH, HEIGHT, DEPTH}, cudaArrayLayered), how);
        try_texture<CUBE>("cube", filled_array<float4, float>({WIDTH, WIDTH, 6}, cudaArrayCubemap),
                          how);
        try_texture<CUBE_LAYER>(
            "cubes",
            filled_array<float4, float>({WIDTH, WIDTH, 12}, cudaArrayCubemap | cudaArrayLayered),
            how);
        try_texture<PLANE>("bytes", filled_array<uchar4, uint8_t>({WIDTH, HEIGHT}), integers);
        try_texture<PLANE>("shorts", filled_array<short4, int16_t>({WIDTH, HEIGHT}), integers);
    }
    try_texture<GATHER>("gather", plane, {cudaAddressModeClamp});
    try_plain_memory();

    const cudaTextureObject_t both[] = {make_texture(plane, {cudaAddressModeWrap, false, true}),
                                        make_texture(plane, {cudaAddressModeMirror, false, true})};
    cudaTextureObject_t *handles;
    check(cudaMalloc(&handles, sizeof both));
    check(cudaMemcpy(handles, both, sizeof both, cudaMemcpyHostToDevice));
    RUN(sample_either, handles);
    check(cudaMemcpyToSymbol(kept_texture, &both[1], sizeof both[1]));
    RUN(sample_kept);

    const cudaResourceDesc canvas =
        filled_array<uint32_t, uint8_t>({WIDTH, HEIGHT, DEPTH}, cudaArraySurfaceLoadStore);
    cudaSurfaceObject_t surface;
    check(cudaCreateSurfaceObject(&surface, &canvas));
    RUN(paint, surface);
    RUN(inspect, surface);
}
