// The layers of neural networks, and what moves their data.
#include <cstdint>
#include <cuda_fp16.h>

__device__ float warp_sum(float value) {
    for (int distance = 16; distance > 0; distance /= 2) {
        value += __shfl_xor_sync(~0U, value, distance);
    }
    return value;
}

extern "C" __global__ void bias_relu(const float *biases, int channels, float *values) {
    const int at = blockIdx.x * blockDim.x + threadIdx.x;
    values[at] = fmaxf(values[at] + biases[at % channels], 0);
}

extern "C" __global__ void rms_norm(const __half2 *in, const __half2 *gains, int pairs,
                                    __half2 *out) {
    __shared__ float sums[8];
    const __half2 *row = in + blockIdx.x * pairs;
    float sum = 0;
    for (int i = threadIdx.x; i < pairs; i += 256) {
        const float2 pair = __half22float2(row[i]);
        sum += pair.x * pair.x + pair.y * pair.y;
    }
    sum = warp_sum(sum);
    if (threadIdx.x % 32 == 0) {
        sums[threadIdx.x / 32] = sum;
    }
    __syncthreads();
    sum = warp_sum(threadIdx.x % 32 < 8 ? sums[threadIdx.x % 32] : 0);
    const __half2 scale = __float2half2_rn(rsqrtf(sum / (2 * pairs) + 1e-5F));
    for (int i = threadIdx.x; i < pairs; i += 256) {
        out[blockIdx.x * pairs + i] = row[i] * scale * gains[i];
    }
}

extern "C" __global__ void rotate_positions(const float *in, float *out) {
    const int first = (blockIdx.x * blockDim.y + threadIdx.y) * 128 + threadIdx.x;
    const float angle = blockIdx.x * exp2f(-0.2F * threadIdx.x);
    const float sine = __sinf(angle), cosine = __cosf(angle), a = in[first], b = in[first + 64];
    out[first] = a * cosine - b * sine;
    out[first + 64] = a * sine + b * cosine;
}

extern "C" __global__ void gate_silu(const __half *gates, const __half *values, __half *out) {
    const int at = blockIdx.x * blockDim.x + threadIdx.x;
    const float gate = __half2float(gates[at]);
    out[at] = __float2half(gate / (1 + expf(-gate)) * __half2float(values[at]));
}

extern "C" __global__ void widen_nibbles(const uint32_t *packed, const float *scales, float4 *out) {
    const int at = blockIdx.x * blockDim.x + threadIdx.x;
    const float scale = scales[at / 16];
    for (int half = 0; half < 2; half++) {
        const int bits = packed[at] >> 16 * half;
        out[2 * at + half] = {((bits & 15) - 8) * scale, ((bits >> 4 & 15) - 8) * scale,
                              ((bits >> 8 & 15) - 8) * scale, ((bits >> 12 & 15) - 8) * scale};
    }
}

extern "C" __global__ void quantise_bytes(const float4 *in, char4 *out) {
    const int at = blockIdx.x * blockDim.x + threadIdx.x;
    const float4 v = in[at];
    out[at] = make_char4(__float2int_rn(127 * v.x), __float2int_rn(127 * v.y),
                         __float2int_rn(127 * v.z), __float2int_rn(127 * v.w));
}

extern "C" __global__ void unfold_patches(const float *in, int side, float *out) {
    const int at = blockIdx.x * blockDim.x + threadIdx.x, area = side * side;
    const int x = at % side, y = at / side % side, channel = at / area;
    for (int i = 0; i < 9; i++) {
        const int u = x + i % 3 - 1, v = y + i / 3 - 1;
        out[(channel * 9 + i) * area + y * side + x] =
            u >= 0 && v >= 0 && u < side && v < side ? in[channel * area + v * side + u] : 0;
    }
}

extern "C" __global__ void convolve_channels(const float *in, const float *weights, int side,
                                             int channels, float *out) {
    const int x = threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y, filter = blockIdx.x;
    float sum = 0;
    for (int channel = 0; channel < channels; channel++) {
        for (int i = 0; i < 9; i++) {
            sum += in[(channel * (side + 2) + y + i / 3) * (side + 2) + x + i % 3] *
                   weights[(filter * channels + channel) * 9 + i];
        }
    }
    out[(filter * side + y) * side + x] = sum;
}

extern "C" __global__ void channels_last(const float *in, int channels, int area, float *out) {
    const int at = blockIdx.x * blockDim.x + threadIdx.x;
    const int channel = at % channels, pixel = at / channels % area, image = at / channels / area;
    out[at] = in[(image * channels + channel) * area + pixel];
}

extern "C" __global__ void cross_entropy(const float *logits, const int *labels, int classes,
                                         float *losses) {
    const int sample = blockIdx.x * blockDim.y + threadIdx.y;
    const float *row = logits + sample * classes;
    float sum = 0;
    for (int i = threadIdx.x; i < classes; i += 32) {
        sum += expf(row[i]);
    }
    sum = warp_sum(sum);
    if (threadIdx.x == 0) {
        losses[sample] = logf(sum) - row[labels[sample]];
    }
}

extern "C" __global__ void embedding_gradients(const int *tokens, const float *gradients,
                                               float *table) {
    atomicAdd(&table[tokens[blockIdx.x] * blockDim.x + threadIdx.x],
              gradients[blockIdx.x * blockDim.x + threadIdx.x]);
}

extern "C" __global__ void copy_pages(const uint4 *cache, const int *pages, int page_size,
                                      uint4 *out) {
    const uint4 *page = cache + pages[blockIdx.x] * page_size;
    for (int i = threadIdx.x; i < page_size; i += blockDim.x) {
        out[blockIdx.x * page_size + i] = page[i];
    }
}

extern "C" __global__ void top_four(const float *scores, int count, float *best) {
    const int row = blockIdx.x * blockDim.x + threadIdx.x;
    float kept[4] = {-2, -2, -2, -2};
    for (int i = 0; i < count; i++) {
        const float score = scores[row * count + i];
        if (score > kept[3]) {
            int place = 3;
            for (; place > 0 && kept[place - 1] < score; place--) {
                kept[place] = kept[place - 1];
            }
            kept[place] = score;
        }
    }
    for (int i = 0; i < 4; i++) {
        best[4 * row + i] = kept[i];
    }
}
