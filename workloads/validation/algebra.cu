// Dense and sparse linear algebra.

extern "C" __global__ void outer_product(const float *x, const float *y, int side, float *out) {
    const int column = blockIdx.x * blockDim.x + threadIdx.x;
    const int row = blockIdx.y * blockDim.y + threadIdx.y;
    out[row * side + column] = x[row] * y[column];
}

extern "C" __global__ void eliminate_row(const float *factors, const float *pivot_row, int side,
                                         float *matrix) {
    const int column = blockIdx.x * blockDim.x + threadIdx.x;
    const int row = blockIdx.y * blockDim.y + threadIdx.y;
    matrix[row * side + column] -= factors[row] * pivot_row[column];
}

extern "C" __global__ void gram_matrix(const float *a, int side, int depth, float *out) {
    const int j = blockIdx.x * blockDim.x + threadIdx.x, i = blockIdx.y * blockDim.y + threadIdx.y;
    for (int k = 0; k < depth; k++) {
        out[i * side + j] += a[i * depth + k] * a[j * depth + k];
    }
}

extern "C" __global__ void matmul_fp64(const double *a, const double *b, int side, double *c) {
    __shared__ double left[16][16], right[16][16];
    const int x = threadIdx.x, y = threadIdx.y;
    const int row = blockIdx.y * 16 + y, column = blockIdx.x * 16 + x;
    double sum = 0;
    for (int start = 0; start < side; start += 16) {
        left[y][x] = a[row * side + start + x];
        right[y][x] = b[(start + y) * side + column];
        __syncthreads();
        for (int k = 0; k < 16; k++) {
            sum += left[y][k] * right[k][x];
        }
        __syncthreads();
    }
    c[row * side + column] = sum;
}

extern "C" __global__ void batched_3x3(const float *a, const float *b, float *c) {
    const int first = 9 * (blockIdx.x * blockDim.x + threadIdx.x);
    for (int i = 0; i < 3; i++) {
        for (int j = 0; j < 3; j++) {
            float sum = 0;
            for (int k = 0; k < 3; k++) {
                sum += a[first + 3 * i + k] * b[first + 3 * k + j];
            }
            c[first + 3 * i + j] = sum;
        }
    }
}

extern "C" __global__ void solve_tridiagonal(const float *sides, int systems, int length,
                                             float *ratios, float *x) {
    const int system = blockIdx.x * blockDim.x + threadIdx.x;
    float ratio = 0, value = 0;
    for (int i = 0; i < length; i++) {
        ratio = 1 / (4 - ratio);
        value = (sides[i * systems + system] - value) * ratio;
        ratios[i * systems + system] = ratio;
        x[i * systems + system] = value;
    }
    for (int i = length - 2; i >= 0; i--) {
        x[i * systems + system] -= ratios[i * systems + system] * x[(i + 1) * systems + system];
    }
}

extern "C" __global__ void factor_blocks(const float *in, float *out) {
    __shared__ float block[32][32];
    const int lane = threadIdx.x;
    for (int row = 0; row < 32; row++) {
        block[row][lane] = in[(blockIdx.x * 32 + row) * 32 + lane] + (row == lane ? 40 : 0);
    }
    for (int pivot = 0; pivot < 31; pivot++) {
        __syncthreads();
        if (lane > pivot) {
            block[lane][pivot] /= block[pivot][pivot];
        }
        __syncthreads();
        for (int row = pivot + 1; row < 32 && lane > pivot; row++) {
            block[row][lane] -= block[row][pivot] * block[pivot][lane];
        }
    }
    __syncthreads();
    for (int row = 0; row < 32; row++) {
        out[(blockIdx.x * 32 + row) * 32 + lane] = block[row][lane];
    }
}

extern "C" __global__ void spmv_padded(const int *offsets, const double *values, const double *x,
                                       int rows, int width, double *y) {
    const int row = blockIdx.x * blockDim.x + threadIdx.x;
    double sum = 0;
    for (int i = 0; i < width; i++) {
        sum += values[i * rows + row] * x[row + offsets[i * rows + row]];
    }
    y[row] = sum;
}

extern "C" __global__ void spmv_triples(const int *rows, const int *columns, const float *values,
                                        const float *x, float *y) {
    const int at = blockIdx.x * blockDim.x + threadIdx.x;
    atomicAdd(&y[rows[at]], values[at] * x[columns[at]]);
}

extern "C" __global__ void sparse_times_dense(const int *starts, const int *columns,
                                              const float *values, const float *dense, float *out) {
    float sum = 0;
    for (int i = starts[blockIdx.x]; i < starts[blockIdx.x + 1]; i++) {
        sum += values[i] * dense[columns[i] * blockDim.x + threadIdx.x];
    }
    out[blockIdx.x * blockDim.x + threadIdx.x] = sum;
}

extern "C" __global__ void norm_atomic(const float *x, int count, float *norm) {
    float sum = 0;
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += gridDim.x * blockDim.x) {
        sum += x[i] * x[i];
    }
    for (int distance = 16; distance > 0; distance /= 2) {
        sum += __shfl_down_sync(~0U, sum, distance);
    }
    if (threadIdx.x % 32 == 0) {
        atomicAdd(norm, sum);
    }
}

extern "C" __global__ void shortest_paths_step(const int *lengths, int side, int via, int *out) {
    const int j = blockIdx.x * blockDim.x + threadIdx.x, i = blockIdx.y;
    out[i * side + j] =
        min(lengths[i * side + j], lengths[i * side + via] + lengths[via * side + j]);
}

extern "C" __global__ void multiply_complex(const double2 *a, const double2 *b, double2 *out) {
    const int at = blockIdx.x * blockDim.x + threadIdx.x;
    const double2 p = a[at], q = b[at];
    out[at] = {p.x * q.x - p.y * q.y, p.x * q.y + p.y * q.x};
}
