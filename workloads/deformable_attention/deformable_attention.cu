// Multi-scale deformable attention, as in Deformable DETR. Each head of a query blends a few points
// of four feature maps, each half the size of the last. A thread computes one channel of one head.
constexpr int LEVELS = 4;

// A map is zero beyond its edges.
__device__ __forceinline__ float read_pixel(const float *map, int side, int pitch, int x, int y) {
    return x >= 0 && x < side && y >= 0 && y < side ? map[(y * side + x) * pitch] : 0.0f;
}

__device__ __forceinline__ float sample(const float *map, int side, int pitch, float2 place) {
    const float x = fmaf(place.x, side, -0.5f), y = fmaf(place.y, side, -0.5f);
    const int left = floorf(x), top = floorf(y);
    const float across = x - left, down = y - top;
    const float a = read_pixel(map, side, pitch, left, top);
    const float b = read_pixel(map, side, pitch, left + 1, top);
    const float c = read_pixel(map, side, pitch, left, top + 1);
    const float d = read_pixel(map, side, pitch, left + 1, top + 1);
    const float upper = fmaf(across, b - a, a), lower = fmaf(across, d - c, c);
    return fmaf(down, lower - upper, upper);
}

// The pitches are the floats from one pixel to the next, and from one channel to the next.
extern "C" __global__ void deformable_attention(const float *maps, const float2 *places,
                                                const float *weights, float *out, int channels,
                                                int points, int size, int pixel_pitch,
                                                int channel_pitch) {
    const int thread = blockIdx.x * blockDim.x + threadIdx.x;
    const float *map = maps + threadIdx.x * channel_pitch;
    int next = thread / channels * LEVELS * points;
    float sum = 0.0f;
#pragma unroll 1
    for (int side = size; side > size >> LEVELS; side /= 2) {
#pragma unroll 1
        for (int point = 0; point < points; point++, next++) {
            sum = fmaf(weights[next], sample(map, side, pixel_pitch, places[next]), sum);
        }
        map += side * side * pixel_pitch;
    }
    out[thread] = sum;
}
