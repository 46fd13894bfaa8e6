#include "gpu/toolchain/fatbin.h"

#include "gpu/toolchain/cache.h"
#include "gpu/toolchain/process.h"
#include "gpu/toolchain/scratch.h"
#include "gpu/toolchain/target.h"
#include "gpu/toolchain/tools.h"

#include <dirent.h>
#include <string.h>

#define FATBIN_MAGIC UINT32_C(0xba55ed50)
#define INPUT "module.fatbin"

typedef struct {
    uint32_t magic;
    uint16_t version, header_bytes;
    uint64_t payload_bytes;
} Header;

typedef struct {
    const char *ending;
    bool (*suits)(WgTarget chip, WgTarget code);
} Kind;

static const Kind cubins = {".cubin", wg_target_runs_cubin};
static const Kind ptx_files = {".ptx", wg_target_takes_ptx};

/* cuobjdump writes files such as module.2.sm_90a.cubin. 0 for one that does not suit. */
static uint32_t rank_of(const char *name, const Kind *kind, WgTarget chip) {
    const char *mark = strstr(name, ".sm_");
    if (mark == NULL || strcmp(strrchr(name, '.'), kind->ending) != 0) {
        return 0;
    }
    const WgTarget code = wg_target_named(mark + 1);
    return kind->suits(chip, code) ? 2 * code.version + (code.suffix != '\0') : 0;
}

static WgStatus read_best(const char *folder, const Kind *kind, WgTarget chip, WgBytes *bytes,
                          WgError *error) {
    DIR *entries = opendir(folder);
    if (entries == NULL) {
        return WG_FAIL(error, WG_UNAVAILABLE, "cannot read %s; set TMPDIR to another folder",
                       folder);
    }
    char best[WG_TEXT_SIZE] = "";
    uint32_t best_rank = 0;
    for (const struct dirent *entry = readdir(entries); entry != NULL; entry = readdir(entries)) {
        const uint32_t rank = rank_of(entry->d_name, kind, chip);
        if (rank > best_rank) {
            best_rank = rank;
            wg_copy_text(best, sizeof best, entry->d_name);
        }
    }
    closedir(entries);
    return best_rank == 0 ? WG_OK : wg_scratch_read(folder, best, bytes, error);
}

static WgStatus extract(const char *folder, const WgBytes *fatbin, WgTarget chip, WgBytes *cubin,
                        WgBytes *ptx, WgError *error) {
    WgTool tool;
    WG_TRY(wg_tool_find(WG_TOOL_CUOBJDUMP, &tool, error));
    const char *const arguments[] = {tool.path, "-all", "-xelf", "all",
                                     "-xptx",   "all",  INPUT,   NULL};
    const WgCommand command = {arguments, INPUT, fatbin->data, fatbin->size, NULL};
    WgBytes names;
    WG_TRY(wg_command_run_in(&command, folder, &names, error));
    wg_bytes_free(&names);
    WG_TRY(read_best(folder, &cubins, chip, cubin, error));
    return read_best(folder, &ptx_files, chip, ptx, error);
}

static bool find_cached(uint64_t key, WgBytes *bytes) {
    const bool found = wg_cache_get(key, bytes);
    if (bytes->size == 0) {
        wg_bytes_free(bytes);
    }
    return found;
}

WgStatus wg_fatbin_unpack(const void *fatbin, const char *architecture, WgBytes *cubin,
                          WgBytes *ptx, WgError *error) {
    *cubin = *ptx = (WgBytes){0};
    Header header;
    memcpy(&header, fatbin, sizeof header);
    WG_REQUIRE(header.magic == FATBIN_MAGIC, error,
               "the program's device code is no fatbin; compile it with nvcc 12 or later");
    const WgBytes whole = {(char *)fatbin, header.header_bytes + header.payload_bytes};
    const uint64_t key = wg_hash(wg_hash_text(WG_HASH_SEED, architecture), whole.data, whole.size);
    const uint64_t cubin_key = wg_hash_text(key, cubins.ending);
    const uint64_t ptx_key = wg_hash_text(key, ptx_files.ending);
    if (find_cached(cubin_key, cubin) && find_cached(ptx_key, ptx)) {
        return WG_OK;
    }
    wg_bytes_free(cubin);
    char folder[WG_PATH_SIZE];
    WG_TRY(wg_scratch_make(folder, error));
    const WgStatus status =
        extract(folder, &whole, wg_target_named(architecture), cubin, ptx, error);
    wg_scratch_remove(folder);
    if (status == WG_OK) {
        wg_cache_put(cubin_key, cubin);
        wg_cache_put(ptx_key, ptx);
    }
    return status;
}
