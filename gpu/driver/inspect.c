#include "gpu/driver/card.h"
#include "gpu/driver/cupti.h"
#include "gpu/driver/gpu.h"
#include "gpu/toolchain/tools.h"

/* Each of these leaves in `words` either what it found or why it did not. */

static WgStatus describe_tool(WgToolId id, WgError *words) {
    WgTool tool;
    WG_TRY(wg_tool_find(id, &tool, words));
    wg_error_set(words, "%s, %s", tool.version, tool.path);
    return WG_OK;
}

static WgStatus describe_driver(WgError *words) {
    WgCuda cuda;
    char version[WG_NAME_SIZE];
    WG_TRY(wg_cuda_load(&cuda, words));
    WG_TRY(wg_driver_version(&cuda, version, words));
    wg_error_set(words, "%s", version);
    return WG_OK;
}

static WgStatus describe_card(WgError *words) {
    WgCuda cuda;
    WgCard card;
    if (wg_cuda_load(&cuda, words) != WG_OK) {
        return WG_FAIL(words, WG_UNAVAILABLE, "none can be seen until the driver is installed");
    }
    WG_TRY(wg_card_query(&card, &cuda, words));
    wg_error_set(words, "%s, %s, %u SMs", card.info.name, card.info.architecture,
                 card.info.sm_count);
    return WG_OK;
}

static WgStatus describe_cupti(WgError *words) {
    WgCupti cupti;
    WG_TRY(wg_cupti_load(&cupti, words));
    wg_error_set(words, "%s", cupti.path);
    return WG_OK;
}

static WgGpuPart make_part(const char *name, const char *purpose, WgStatus status,
                           const WgError *words) {
    WgGpuPart part = {.name = name, .purpose = purpose, .found = status == WG_OK};
    wg_copy_text(part.detail, sizeof part.detail, words->message);
    return part;
}

void wg_gpu_inspect(WgGpuPart parts[WG_GPU_PART_COUNT]) {
    static const char *const purposes[WG_TOOL_COUNT] = {
        [WG_TOOL_NVCC] = "compiling kernels",
        [WG_TOOL_PTXAS] = "assembling kernels",
        [WG_TOOL_NVDISASM] = "disassembling kernels for the model",
        [WG_TOOL_CUOBJDUMP] = "unpacking a program's kernels",
    };
    _Static_assert(WG_GPU_PART_COUNT == WG_TOOL_COUNT + 3, "the tools, driver, card and CUPTI");
    WgError words;
    for (WgToolId id = 0; id < WG_TOOL_COUNT; id++) {
        *parts++ = make_part(wg_tool_name(id), purposes[id], describe_tool(id, &words), &words);
    }
    *parts++ = make_part("driver", "running on a GPU", describe_driver(&words), &words);
    *parts++ = make_part("card", "running on a GPU", describe_card(&words), &words);
    *parts = make_part("CUPTI", "exact kernel durations", describe_cupti(&words), &words);
}
