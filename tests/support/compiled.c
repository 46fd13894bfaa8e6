#include "tests/support/compiled.h"

#include "gpu/toolchain/cache.h"
#include "gpu/toolchain/listing.h"
#include "gpu/toolchain/process.h"
#include "gpu/toolchain/tools.h"

#include <stdlib.h>
#include <string.h>

static WgStatus compile(Source source, const char *architecture, WgBytes *cubin, WgError *error) {
    WgTool nvcc;
    WG_TRY(wg_tool_find(WG_TOOL_NVCC, &nvcc, error));
    const char *const inputs[] = {nvcc.version, architecture, source.flag, source.file_name,
                                  source.text};
    uint64_t key = WG_HASH_SEED;
    for (size_t i = 0; i < WG_COUNT(inputs); i++) {
        key = wg_hash(key, inputs[i], strlen(inputs[i]) + 1);
    }
    if (!wg_cache_get(key, cubin)) {
        const char *const arguments[] = {nvcc.path,        "-w",     source.flag, "-arch",
                                         architecture,     "-cubin", "-o",        "out.cubin",
                                         source.file_name, NULL};
        const WgCommand command = {.arguments = arguments,
                                   .input_name = source.file_name,
                                   .input = source.text,
                                   .input_size = strlen(source.text),
                                   .output_name = "out.cubin"};
        WG_TRY(wg_command_run(&command, cubin, error));
        wg_cache_put(key, cubin);
    }
    return WG_OK;
}

/* An instruction's line holds its address in a comment, perhaps a guard, and then its opcode. */
static void note_opcodes(const char *listing, bool uses[WG_OPCODE_COUNT]) {
    for (const char *at = strchr(listing, '/'); at != NULL; at = strchr(at + 1, '/')) {
        if (at == listing || at[-1] != '*' || at[1] != ' ') {
            continue;
        }
        const char *name = at + 1 + strspn(at + 1, " ");
        if (name[0] == '@') {
            name += strcspn(name, " ");
            name += strspn(name, " ");
        }
        const size_t length = strcspn(name, ". ;\n");
        for (uint32_t opcode = 0; opcode < WG_OPCODE_COUNT; opcode++) {
            const char *row = wg_opcodes[opcode].name;
            uses[opcode] |=
                row[0] == name[0] && strncmp(row, name, length) == 0 && row[length] == '\0';
        }
    }
}

WgStatus load_source(WgDevice *device, Source source, bool uses[WG_OPCODE_COUNT],
                     WgModuleId *module, WgError *error) {
    WgBytes cubin = {0}, listing = {0};
    WgStatus status = compile(source, device->info.architecture, &cubin, error);
    if (status == WG_OK) {
        status = wg_listing_from_cubin(&cubin, device->info.architecture, &listing, error);
    }
    if (status == WG_OK) {
        const WgModuleImage image = {.file_name = source.file_name,
                                     .listing = listing.data,
                                     .cubin = cubin.data,
                                     .cubin_bytes = cubin.size};
        status = wg_load_module(device, &image, module, error);
    }
    if (status == WG_OK && uses != NULL) {
        note_opcodes(listing.data, uses);
    }
    wg_bytes_free(&listing);
    wg_bytes_free(&cubin);
    return status;
}

WgStatus upload_zeros(WgDevice *device, uint64_t bytes, WgAddress *address, WgError *error) {
    void *zeros = calloc(bytes, 1);
    if (zeros == NULL) {
        return WG_OUT_OF_MEMORY(error);
    }
    const WgStatus status = wg_upload(device, zeros, bytes, address, error);
    free(zeros);
    return status;
}
