// Notes the SM of each block. Blocks stay for unequal times, so that clusters fall on many
// different sets of SMs.
extern "C" __global__ void survey(unsigned *sm_of_block) {
    unsigned sm;
    asm volatile("mov.u32 %0, %%smid;" : "=r"(sm));
    sm_of_block[blockIdx.x] = sm;

    const long long until = clock64() + 1000 + blockIdx.x * 397 % 4000;
    while (clock64() < until) {
    }
}
