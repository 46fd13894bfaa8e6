// Prints what CUDA's language features compute. h100.txt is what it printed on a card.
// clang-format off
#include "cases.cuh"
#include "calls.cuh"
#include "atomics.cuh"
#include "groups.cuh"
#include "textures.cuh"
// clang-format on

int main() {
    run_calls();
    run_atomics();
    run_groups();
    run_textures();
    return 0;
}
