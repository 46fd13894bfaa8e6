#include "gpu/toolchain/compile.h"

#include "gpu/toolchain/cache.h"
#include "gpu/toolchain/process.h"
#include "gpu/toolchain/tools.h"

#include <string.h>

#define OUTPUT ".output"

static uint64_t hash_text(uint64_t hash, const char *text) {
    return wg_hash(hash, text, strlen(text) + 1);
}

/* The tool's path is left out, so that moving a toolkit keeps its entries. */
static uint64_t cache_key(const WgTool *tool, const WgCommand *command) {
    uint64_t key = hash_text(WG_HASH_SEED, tool->version);
    for (const char *const *argument = command->arguments + 1; *argument != NULL; argument++) {
        key = hash_text(key, *argument);
    }
    return wg_hash(key, command->input, command->input_size);
}

static WgStatus run_cached(const WgTool *tool, const WgCommand *command, WgBytes *output,
                           WgError *error) {
    const uint64_t key = cache_key(tool, command);
    if (!wg_cache_get(key, output)) {
        WG_TRY(wg_command_run(command, output, error));
        wg_cache_put(key, output);
    }
    return WG_OK;
}

WgStatus wg_compile_ptx(const char *file_name, const char *source, const char *architecture,
                        WgBytes *ptx, WgError *error) {
    WgTool nvcc;
    WG_TRY(wg_tool_find(WG_TOOL_NVCC, &nvcc, error));
    char input[WG_PATH_SIZE]; /* "./" keeps a leading dash from reading as an option */
    snprintf(input, sizeof input, "%s%s", file_name[0] == '-' ? "./" : "", file_name);
    const char *const arguments[] = {nvcc.path, "-O2", "-lineinfo", "-arch", architecture,
                                     "-ptx",    "-o",  OUTPUT,      input,   NULL};
    const WgCommand command = {arguments, file_name, source, strlen(source), OUTPUT};
    return run_cached(&nvcc, &command, ptx, error);
}

WgStatus wg_assemble_ptx(const char *ptx, const char *architecture, WgBytes *cubin,
                         WgError *error) {
    WgTool ptxas;
    WG_TRY(wg_tool_find(WG_TOOL_PTXAS, &ptxas, error));
    const char *const arguments[] = {ptxas.path, "-m64", "-lineinfo",  "-arch", architecture,
                                     "-o",       OUTPUT, "module.ptx", NULL};
    const WgCommand command = {arguments, "module.ptx", ptx, strlen(ptx), OUTPUT};
    return run_cached(&ptxas, &command, cubin, error);
}

WgStatus wg_compile_cubin(const char *file_name, const char *source, const char *architecture,
                          WgBytes *cubin, WgError *error) {
    WgBytes ptx;
    WG_TRY(wg_compile_ptx(file_name, source, architecture, &ptx, error));
    const WgStatus status = wg_assemble_ptx(ptx.data, architecture, cubin, error);
    wg_bytes_free(&ptx);
    return status;
}

WgStatus wg_disassemble(const WgBytes *cubin, WgBytes *text, WgError *error) {
    WgTool nvdisasm;
    WG_TRY(wg_tool_find(WG_TOOL_NVDISASM, &nvdisasm, error));
    const char *const arguments[] = {nvdisasm.path, "-c", "-hex", "-gi", "module.cubin", NULL};
    const WgCommand command = {arguments, "module.cubin", cubin->data, cubin->size, NULL};
    return run_cached(&nvdisasm, &command, text, error);
}
