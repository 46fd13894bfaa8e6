// Pictures, video and sound.
#include <cstdint>

extern "C" __global__ void blur_rows(const float *in, int width, float *out) {
    __shared__ float row[256 + 16];
    const int x = blockIdx.x * 256 + threadIdx.x, y = blockIdx.y;
    for (int i = threadIdx.x; i < 256 + 16; i += 256) {
        row[i] = in[y * width + min(max((int)blockIdx.x * 256 + i - 8, 0), width - 1)];
    }
    __syncthreads();
    float sum = 0;
    for (int k = -8; k <= 8; k++) {
        sum += row[threadIdx.x + 8 + k] * (9 - abs(k));
    }
    out[y * width + x] = sum / 81;
}

extern "C" __global__ void blur_columns(const float *in, int side, float *out) {
    const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    float sum = 0;
    for (int k = -4; k <= 4; k++) {
        sum += in[min(max(y + k, 0), side - 1) * side + x];
    }
    out[y * side + x] = sum / 9;
}

extern "C" __global__ void enlarge_bilinear(const float *in, int side, float *out) {
    const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    const float u = x / 3.0F, v = y / 3.0F;
    const int left = (int)u, top = (int)v;
    const int right = min(left + 1, side - 1), bottom = min(top + 1, side - 1);
    const float a = u - left, b = v - top;
    out[y * 3 * side + x] =
        (1 - b) * ((1 - a) * in[top * side + left] + a * in[top * side + right]) +
        b * ((1 - a) * in[bottom * side + left] + a * in[bottom * side + right]);
}

extern "C" __global__ void planes_to_pixels(const uint8_t *planes, int count, uint8_t *pixels) {
    const int at = blockIdx.x * blockDim.x + threadIdx.x;
    for (int channel = 0; channel < 3; channel++) {
        pixels[3 * at + channel] = planes[channel * count + at];
    }
}

extern "C" __global__ void blend_alpha(const uchar4 *front, const uchar4 *back, uchar4 *out) {
    const int at = blockIdx.x * blockDim.x + threadIdx.x;
    const uchar4 f = front[at], b = back[at];
    const int rest = 255 - f.w;
    out[at] = make_uchar4((f.x * f.w + b.x * rest) / 255, (f.y * f.w + b.y * rest) / 255,
                          (f.z * f.w + b.z * rest) / 255, 255);
}

extern "C" __global__ void apply_curve(const uint8_t *in, const uint8_t *curve, uint8_t *out) {
    const int at = blockIdx.x * blockDim.x + threadIdx.x;
    out[at] = curve[in[at]];
}

extern "C" __global__ void bilateral_filter(const float *in, int side, float *out) {
    const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    const float centre = in[y * side + x];
    float sum = 0, weights = 0;
    for (int dy = -2; dy <= 2; dy++) {
        for (int dx = -2; dx <= 2; dx++) {
            const float value =
                in[min(max(y + dy, 0), side - 1) * side + min(max(x + dx, 0), side - 1)];
            const float weight =
                __expf(-(dx * dx + dy * dy) / 8.0F - (value - centre) * (value - centre));
            sum += weight * value;
            weights += weight;
        }
    }
    out[y * side + x] = sum / weights;
}

extern "C" __global__ void cosine_blocks(const float *in, const float *basis, int side,
                                         float *out) {
    __shared__ float tile[8][8], half_done[8][8];
    const int u = threadIdx.x, v = threadIdx.y;
    const int at = (blockIdx.y * 8 + v) * side + blockIdx.x * 8 + u;
    tile[v][u] = in[at];
    __syncthreads();
    float sum = 0;
    for (int k = 0; k < 8; k++) {
        sum += basis[v * 8 + k] * tile[k][u];
    }
    half_done[v][u] = sum;
    __syncthreads();
    sum = 0;
    for (int k = 0; k < 8; k++) {
        sum += half_done[v][k] * basis[u * 8 + k];
    }
    out[at] = sum;
}

extern "C" __global__ void match_blocks(const uint8_t *frame, const uint8_t *earlier, int side,
                                        int *costs) {
    const int left = blockIdx.x * 8, top = blockIdx.y * 8;
    int cost = 0;
    for (int y = 0; y < 8; y++) {
        for (int x = 0; x < 8; x++) {
            cost += abs(frame[(top + y) * side + left + x] -
                        earlier[(top + y + threadIdx.y) * side + left + x + threadIdx.x]);
        }
    }
    costs[(blockIdx.y * gridDim.x + blockIdx.x) * 128 + threadIdx.y * 16 + threadIdx.x] = cost;
}

extern "C" __global__ void sum_along_rows(const int *in, int width, int *out) {
    const int row = blockIdx.x * blockDim.x + threadIdx.x;
    int sum = 0;
    for (int x = 0; x < width; x++) {
        sum += in[row * width + x];
        out[row * width + x] = sum;
    }
}

extern "C" __global__ void haar_step(const float2 *in, int pairs, float *out) {
    const int at = blockIdx.x * blockDim.x + threadIdx.x;
    const float2 pair = in[at];
    out[at] = (pair.x + pair.y) * 0.70710678F;
    out[pairs + at] = (pair.x - pair.y) * 0.70710678F;
}

extern "C" __global__ void fft_shared(const float2 *in, float2 *out) {
    __shared__ float2 points[512];
    for (int i = threadIdx.x; i < 512; i += 256) {
        points[__brev(i) >> 23] = in[blockIdx.x * 512 + i];
    }
    for (int span = 1; span < 512; span *= 2) {
        __syncthreads();
        const int k = threadIdx.x & (span - 1), low = 2 * (threadIdx.x - k) + k;
        float sine, cosine;
        __sincosf(-3.14159265F * k / span, &sine, &cosine);
        const float2 a = points[low], b = points[low + span];
        const float2 turned = {b.x * cosine - b.y * sine, b.x * sine + b.y * cosine};
        points[low] = {a.x + turned.x, a.y + turned.y};
        points[low + span] = {a.x - turned.x, a.y - turned.y};
    }
    __syncthreads();
    for (int i = threadIdx.x; i < 512; i += 256) {
        out[blockIdx.x * 512 + i] = points[i];
    }
}

extern "C" __global__ void trace_spheres(const float4 *spheres, int count, int side,
                                         float *depths) {
    const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    const float u = 2.0F * x / side - 1, v = 2.0F * y / side - 1;
    float nearest = 10;
    for (int i = 0; i < count; i++) {
        const float4 sphere = spheres[i];
        const float dx = u - sphere.x, dy = v - sphere.y;
        const float inside = 0.1F * sphere.w * sphere.w - dx * dx - dy * dy;
        if (inside > 0) {
            nearest = fminf(nearest, sphere.z - sqrtf(inside));
        }
    }
    depths[y * side + x] = nearest;
}
