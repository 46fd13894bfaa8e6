// Fields, particles and number theory.
#include <cstdint>

extern "C" __global__ void relax_red_cells(const float *sources, int side, float *field) {
    const int y = blockIdx.y * blockDim.y + threadIdx.y;
    const int x = 2 * (blockIdx.x * blockDim.x + threadIdx.x) + y % 2, at = y * side + x;
    if (x > 0 && y > 0 && x < side - 1 && y < side - 1) {
        field[at] =
            (field[at - 1] + field[at + 1] + field[at - side] + field[at + side] + sources[at]) / 4;
    }
}

extern "C" __global__ void lattice_boltzmann(const float *in, int side, float *out) {
    const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y;
    float flows[9], density = 10, u = 0, v = 0;
    for (int i = 0; i < 9; i++) {
        const int dx = i % 3 - 1, dy = i / 3 - 1;
        flows[i] = in[(i * side + (y - dy + side) % side) * side + (x - dx + side) % side];
        density += flows[i];
        u += dx * flows[i];
        v += dy * flows[i];
    }
    u /= density;
    v /= density;
    for (int i = 0; i < 9; i++) {
        const float along = (i % 3 - 1) * u + (i / 3 - 1) * v;
        const float rest =
            density / 9 * (1 + 3 * along + 4.5F * along * along - 1.5F * (u * u + v * v));
        out[(i * side + y) * side + x] = flows[i] + 0.6F * (rest - flows[i]);
    }
}

extern "C" __global__ void update_fields(const double *electric, int side, double *across,
                                         double *along) {
    const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    const int at = y * side + x;
    if (x < side - 1 && y < side - 1) {
        across[at] -= 0.5 * (electric[at + side] - electric[at]);
        along[at] += 0.5 * (electric[at + 1] - electric[at]);
    }
}

extern "C" __global__ void advect_smoke(const float2 *winds, const float *smoke, int side,
                                        float *out) {
    const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    const float2 wind = winds[y * side + x];
    const float u = fminf(fmaxf(x - 4 * wind.x, 0), side - 2);
    const float v = fminf(fmaxf(y - 4 * wind.y, 0), side - 2);
    const float *near = smoke + (int)v * side + (int)u;
    const float a = u - floorf(u), b = v - floorf(v);
    out[y * side + x] = (1 - b) * ((1 - a) * near[0] + a * near[1]) +
                        b * ((1 - a) * near[side] + a * near[side + 1]);
}

extern "C" __global__ void bounce_particles(float3 *velocities, float3 *positions) {
    const int at = blockIdx.x * blockDim.x + threadIdx.x;
    float3 p = positions[at], v = velocities[at];
    v.y -= 0.098F;
    p = {p.x + 0.01F * v.x, p.y + 0.01F * v.y, p.z + 0.01F * v.z};
    if (p.y < -0.9F) {
        v.y *= -0.8F;
    }
    positions[at] = p;
    velocities[at] = v;
}

extern "C" __global__ void coulomb_grid(const float4 *atoms, int count, int side, float *out) {
    const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    float potential = 0;
    for (int i = 0; i < count; i++) {
        const float4 atom = atoms[i];
        const float dx = 0.01F * x - atom.x, dy = 0.01F * y - atom.y;
        potential += atom.w * rsqrtf(dx * dx + dy * dy + atom.z * atom.z);
    }
    out[y * side + x] = potential;
}

extern "C" __global__ void price_by_tree(const float *strikes, int steps, float *prices) {
    __shared__ float values[257];
    const int node = threadIdx.x;
    values[node] = fmaxf(expf(0.01F * (2 * node - steps)) - 1 - strikes[blockIdx.x], 0);
    for (int step = steps; step > 0; step--) {
        __syncthreads();
        const float value = node < step ? 0.51F * values[node + 1] + 0.48F * values[node] : 0;
        __syncthreads();
        values[node] = value;
    }
    if (node == 0) {
        prices[blockIdx.x] = values[0];
    }
}

extern "C" __global__ void draw_normals(int seed, float2 *out) {
    const int at = blockIdx.x * blockDim.x + threadIdx.x;
    uint32_t left = at, right = 0, key = seed;
    for (int round = 0; round < 10; round++, key += 0x9e3779b9U) {
        const uint64_t product = (uint64_t)left * 0xd256d193U;
        left = (uint32_t)(product >> 32) ^ right ^ key;
        right = (uint32_t)product;
    }
    const float radius = sqrtf(-2 * logf((left + 1.0F) * 0x1p-32F));
    out[at] = {radius * cospif(right * 0x1p-31F), radius * sinpif(right * 0x1p-31F)};
}

extern "C" __global__ void solve_kepler(const double *anomalies, double *out) {
    const int at = blockIdx.x * blockDim.x + threadIdx.x;
    double angle = anomalies[at], step = 1;
    for (int i = 0; i < 20 && fabs(step) > 1e-12; i++) {
        step = (angle - 0.6 * sin(angle) - anomalies[at]) / (1 - 0.6 * cos(angle));
        angle -= step;
    }
    out[at] = angle;
}

extern "C" __global__ void modular_powers(const uint32_t *bases, int modulus, uint32_t *out) {
    const int at = blockIdx.x * blockDim.x + threadIdx.x;
    uint64_t base = bases[at], power = 1;
    for (uint32_t exponent = modulus - 2; exponent > 0; exponent /= 2) {
        if (exponent % 2 == 1) {
            power = power * base % modulus;
        }
        base = base * base % modulus;
    }
    out[at] = (uint32_t)power;
}

extern "C" __global__ void strike_multiples(int limit, uint8_t *is_composite) {
    const int factor = 2 * blockIdx.x + 3;
    for (int i = factor * (factor + threadIdx.x); i < limit; i += factor * blockDim.x) {
        is_composite[i] = 1;
    }
}

extern "C" __global__ void bin_distances(const float2 *points, int count, int *bins) {
    __shared__ int own[64];
    if (threadIdx.x < 64) {
        own[threadIdx.x] = 0;
    }
    __syncthreads();
    const float2 point = points[blockIdx.x * blockDim.x + threadIdx.x];
    for (int i = 0; i < count; i++) {
        atomicAdd(&own[(int)(20 * hypotf(point.x - points[i].x, point.y - points[i].y))], 1);
    }
    __syncthreads();
    if (threadIdx.x < 64) {
        atomicAdd(&bins[threadIdx.x], own[threadIdx.x]);
    }
}
