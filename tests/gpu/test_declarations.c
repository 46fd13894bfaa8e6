/* Our declarations of NVIDIA's interfaces, held to the toolkit's headers by its compiler. */
#include "gpu/driver/cuda.h"
#include "gpu/driver/cupti.h"
#include "gpu/toolchain/compile.h"
#include "tests/gpu/toolkit.h"
#include "tests/support/suite.h"

typedef struct {
    const char *theirs;
    size_t ours;
} Claim;

static void assert_claims(const char *header, const Claim *claims, size_t count) {
    WgError error;
    WgBytes source;
    WgBytes ptx;
    FILE *out = NULL;
    ASSERT_OK(wg_bytes_open(&source, &out, &error));
    fprintf(out, "#include <%s>\n#include <stddef.h>\n", header);
    for (size_t i = 0; i < count; i++) {
        fprintf(out, "static_assert(%s == %zu, \"%s\");\n", claims[i].theirs, claims[i].ours,
                claims[i].theirs);
    }
    ASSERT_OK(wg_bytes_close(&source, out, &error));
    ASSERT_OK(wg_compile_ptx("claims.cu", source.data, "sm_90a", &ptx, &error));
    wg_bytes_free(&ptx);
    wg_bytes_free(&source);
}

START_TEST(the_driver_api_is_as_declared) {
#define CONSTANT(name, value) {#name, WG_##name},
    static const Claim claims[] = {
        {"sizeof(CUlaunchAttribute)", sizeof(WgCuLaunchAttribute)},
        {"offsetof(CUlaunchAttribute, value.clusterDim)", offsetof(WgCuLaunchAttribute, value)},
        {"sizeof(CUlaunchConfig)", sizeof(WgCuLaunchConfig)},
        {"offsetof(CUlaunchConfig, blockDimX)", offsetof(WgCuLaunchConfig, block)},
        {"offsetof(CUlaunchConfig, sharedMemBytes)", offsetof(WgCuLaunchConfig, shared_bytes)},
        {"offsetof(CUlaunchConfig, attrs)", offsetof(WgCuLaunchConfig, attributes)},
        {"offsetof(CUlaunchConfig, numAttrs)", offsetof(WgCuLaunchConfig, attribute_count)},
        WG_CUDA_CONSTANTS(CONSTANT)};
    assert_claims("cuda.h", claims, WG_COUNT(claims));
}

START_TEST(cupti_is_as_declared) {
    static const Claim claims[] = {
        {"CUPTI_SUCCESS", WG_CUPTI_SUCCESS},
        {"CUPTI_ERROR_MAX_LIMIT_REACHED", WG_CUPTI_ERROR_MAX_LIMIT_REACHED},
        {"CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL", WG_CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL},
        {"CUPTI_ACTIVITY_FLAG_FLUSH_FORCED", WG_CUPTI_ACTIVITY_FLAG_FLUSH_FORCED},
        {"offsetof(CUpti_ActivityKernel4, start)", offsetof(WgCuptiKernel, start_ns)},
        {"offsetof(CUpti_ActivityKernel9, start)", offsetof(WgCuptiKernel, start_ns)},
        {"offsetof(CUpti_ActivityKernel9, end)", offsetof(WgCuptiKernel, end_ns)},
    };
    assert_claims("cupti.h", claims, WG_COUNT(claims));
}

static bool nvcc_sees_cupti(void) {
    WgError ignored;
    WgBytes ptx = {0};
    const WgStatus status =
        wg_compile_ptx("try.cu", "#include <cupti.h>\n", "sm_90a", &ptx, &ignored);
    wg_bytes_free(&ptx);
    return status == WG_OK;
}

void add_tests(TCase *tests) {
    if (!has_toolkit()) {
        return;
    }
    tcase_add_test(tests, the_driver_api_is_as_declared);
    if (nvcc_sees_cupti()) {
        tcase_add_test(tests, cupti_is_as_declared);
    } else {
        fputs("Leaving out the test that needs CUPTI's headers\n", stderr);
    }
}
