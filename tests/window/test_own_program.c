/* `warpglass view` on a user's two source files, in a real window. */
#include "tests/gpu/toolkit.h"
#include "tests/support/scratch.h"
#include "tests/support/suite.h"
#include "tests/window/support/desktop.h"

#include <stdlib.h>

static const char mine[] = "__device__ int triple(int value);\n"
                           "template <int FIRST> __global__ void fill(int *x) {\n"
                           "\tx[threadIdx.x] = FIRST + threadIdx.x;\n"
                           "}\n"
                           "__global__ void total(int *x) {\n"
                           "    int value = x[threadIdx.x];\n"
                           "    value = triple(value);\n"
                           "    atomicAdd(&x[32 + value % 2], value);\n"
                           "}\n"
                           "int main() {\n"
                           "    int *x; cudaMalloc(&x, 256);\n"
                           "    fill<256><<<1, 32>>>(x);\n"
                           "    total<<<1, 32>>>(x);\n"
                           "    return cudaDeviceSynchronize();\n"
                           "}\n";

static const char helpers[] = "__device__ int triple(int value) {\n"
                              "    return 3 * value;\n"
                              "}\n";

/* Sets the breakpoint by a click on the line's number, and runs to it. */
static void run_to_line(Desktop *desktop, const char *region) {
    const WgRect line = await_region(desktop, region);
    desktop_move(desktop, (WgPoint){line.x + 4, line.y + 4});
    XDOTOOL(desktop, "click", "1", "mousemove", "1", "1", "key", "r");
}

START_TEST(the_window_steps_through_a_user_s_source) {
    setenv("CUDA_VISIBLE_DEVICES", "", 1);
    scratch_write("mine.cu", mine);
    scratch_write("helpers.cu", helpers);
    Desktop *desktop = desktop_open_program("mine.cu", "helpers.cu");
    await_text(desktop, "fill<256>: 1 block");
    XDOTOOL(desktop, "key", "5");
    await_text(desktop, "    x[threadIdx.x] = FIRST + threadIdx.x;");

    desktop_click(desktop, "kernel 2");
    XDOTOOL(desktop, "key", "Home");
    await_text(desktop, "cycle 0");
    run_to_line(desktop, "line 19"); /* the second of helpers.cu */
    await_text(desktop, "Line 2");
    await_text(desktop, "global read of 4 B by 32 lanes");
    await_text(desktop, "0x00000300"); /* lane 0's 256, tripled */
    XDOTOOL(desktop, "key", "End", "u", "u");
    await_text(desktop, "global atomic of 4 B by 32 lanes");

    XDOTOOL(desktop, "type", "2xclock990");
    XDOTOOL(desktop, "key", "Return");
    await_text(desktop, "the model with chip.clock=1980 MHz");
    XDOTOOL(desktop, "key", "m");
    await_text(desktop, "Could not measure mine.cu");
    ck_assert_ptr_nonnull(strstr(frame_text(&desktop->frame, "Could not measure")->words, "GPU"));
    desktop_close(desktop);
}
END_TEST

static const char faulty[] = "__global__ void fine(int *x) { x[threadIdx.x] = 1; }\n"
                             "__global__ void wild(int *x) {\n"
                             "    int far = blockIdx.x == 5 && threadIdx.x == 70;\n"
                             "    x[far * 100000000] = 2;\n"
                             "}\n"
                             "int main() {\n"
                             "    int *x; cudaMalloc(&x, 256);\n"
                             "    fine<<<1, 32>>>(x);\n"
                             "    wild<<<9, 128>>>(x);\n"
                             "    return cudaDeviceSynchronize() != 0;\n"
                             "}\n";

START_TEST(a_failed_launch_opens_at_the_warp_that_faulted) {
    scratch_write("faulty.cu", faulty);
    Desktop *desktop = desktop_open_program("faulty.cu", NULL);
    await_text(desktop, "wild did not finish");
    XDOTOOL(desktop, "key", "5");
    await_text(desktop, "Warp 2 of block 5");
    await_text(desktop, "issues STG");
    for (const char *page = "1234675"; *page != '\0'; page++) {
        XDOTOOL(desktop, "key", (char[]){*page, '\0'}, "sleep", "0.1");
    }
    XDOTOOL(desktop, "key", "u");
    await_text(desktop, "Warp 2 of block 5");
    await_no_text(desktop, "issues STG");
    XDOTOOL(desktop, "key", "bracketleft");
    await_text(desktop, "fine: 1 block");
    desktop_close(desktop);
}
END_TEST

START_TEST(so_does_one_that_no_other_came_before) {
    scratch_write("first.cu", "__global__ void wild(int *x) { *x = 2; }\n"
                              "int main() { wild<<<1, 1>>>(0); cudaDeviceSynchronize(); }\n");
    Desktop *desktop = desktop_open_program("first.cu", NULL);
    await_text(desktop, "wild did not finish");
    desktop_close(desktop);
}
END_TEST

void add_tests(TCase *tests) {
    if (has_toolkit()) {
        tcase_add_test(tests, the_window_steps_through_a_user_s_source);
        tcase_add_test(tests, a_failed_launch_opens_at_the_warp_that_faulted);
        tcase_add_test(tests, so_does_one_that_no_other_came_before);
    }
}
