// Reads a number of steps from standard input, and launches two kernels for each. With "unsteady"
// it ends with a launch whose size differs from run to run, and with "fault" with an assertion.
#include <cassert>
#include <cstdio>
#include <cstring>
#include <unistd.h>

constexpr int CELLS = 8192;

template <int STRIDE> __global__ void spread(const unsigned *from, unsigned *to) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    to[i] = from[i] + from[(i + STRIDE) % CELLS] + i;
}

__global__ void idle(bool fails) {
    assert(!fails);
}

int main(int argc, char **argv) {
    int steps = 0;
    if (scanf("%d", &steps) != 1) {
        return 4;
    }
    static unsigned cells[CELLS];
    unsigned *even = nullptr, *odd = nullptr;
    cudaMalloc(&even, sizeof cells);
    cudaMalloc(&odd, sizeof cells);
    cudaMemcpy(even, cells, sizeof cells, cudaMemcpyHostToDevice);
    for (int step = 0; step < steps; step++) {
        spread<1><<<CELLS / 256, 256>>>(even, odd);
        spread<32><<<CELLS / 256, 256>>>(odd, even);
    }
    cudaMemcpy(cells, even, sizeof cells, cudaMemcpyDeviceToHost);
    if (argc > 1) {
        const bool fails = strcmp(argv[1], "fault") == 0;
        idle<<<fails ? 1 : getpid() % 4096 + 1, 1>>>(fails);
    }
    printf("%u after %d steps\n", cells[1], steps);
}
