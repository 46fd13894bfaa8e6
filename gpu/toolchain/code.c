#include "gpu/toolchain/code.h"

#include "gpu/toolchain/compile.h"
#include "gpu/toolchain/fatbin.h"
#include "gpu/toolchain/listing.h"
#include "gpu/toolchain/listing_data.h"
#include "gpu/toolchain/target.h"

#include <gelf.h>
#include <string.h>

#define PROGRAM_NAME "program.fatbin"

enum { WRAPPER_OF_LINKED_CODE = 2 };

typedef struct {
    int32_t magic, version;
    const void *fatbin;
    const void *const *objects; /* of linked code: the fatbins that went into it, then NULL */
} Wrapper;

static bool is_device_runtime(const WgBytes *image) {
    WgError ignored;
    WgCubin cubin = {0};
    const bool is_it = image->data != NULL && wg_cubin_read(image, &cubin, &ignored) == WG_OK &&
                       cubin.kernel_count > 0 && wg_is_runtimes_kernel(cubin.kernels->name);
    wg_cubin_free(&cubin);
    return is_it;
}

/* Leaves out the device runtime, which is linked in again. Writes nothing once an object turns out
 * to have no PTX. */
static WgStatus print_units(const void *const *objects, const char *architecture, FILE *out,
                            bool *is_whole, WgError *error) {
    WgStatus status = WG_OK;
    for (*is_whole = true; *objects != NULL && *is_whole; objects++) {
        WgBytes cubin;
        WgBytes ptx;
        status = wg_fatbin_unpack(*objects, architecture, &cubin, &ptx, error);
        const bool is_own = status != WG_OK || !is_device_runtime(&cubin);
        *is_whole = status == WG_OK && (ptx.data != NULL || !is_own);
        if (*is_whole && is_own) {
            fprintf(out, WG_PTX_UNIT "%s\n", ptx.data);
        }
        wg_bytes_free(&cubin);
        wg_bytes_free(&ptx);
    }
    return status;
}

static WgStatus gather_units(const void *const *objects, const char *architecture, WgBytes *ptx,
                             WgError *error) {
    FILE *out = NULL;
    bool is_whole = false;
    WG_TRY(wg_bytes_open(ptx, &out, error));
    const WgStatus status = print_units(objects, architecture, out, &is_whole, error);
    WG_TRY(wg_bytes_close(ptx, out, error));
    if (!is_whole || ptx->size == 0) {
        wg_bytes_free(ptx);
    }
    return status;
}

static WgStatus unpack(const Wrapper *wrapper, const char *architecture, WgCode *code,
                       WgError *error) {
    WG_TRY(wg_fatbin_unpack(wrapper->fatbin, architecture, &code->binary, &code->ptx, error));
    if (wrapper->version == WRAPPER_OF_LINKED_CODE && wrapper->objects != NULL &&
        code->ptx.data == NULL) {
        WG_TRY(gather_units(wrapper->objects, architecture, &code->ptx, error));
    }
    if (code->binary.data == NULL && code->ptx.data == NULL) {
        return WG_FAIL_AS(error, WG_BAD_INPUT, WG_CAUSE_NO_CODE,
                          "the program has neither machine code nor PTX that %s can run; compile "
                          "it with -arch=%s",
                          architecture, architecture);
    }
    return WG_OK;
}

/* From the binary, the PTX or both. */
static WgStatus complete(WgCode *code, const char *name, const char *architecture,
                         bool with_listing, WgError *error) {
    if (code->binary.data == NULL) {
        WG_TRY(wg_assemble_ptx(code->ptx.data, architecture, &code->binary, error));
    }
    WG_TRY(wg_cubin_read(&code->binary, &code->cubin, error));
    if (!wg_target_runs_cubin(wg_target_named(architecture),
                              (WgTarget){code->cubin.architecture, 0})) {
        return WG_FAIL_AS(error, WG_BAD_INPUT, WG_CAUSE_NO_CODE,
                          "%s is for sm_%u, which %s cannot run; give its PTX, or compile it with "
                          "-arch=%s",
                          name, code->cubin.architecture, architecture, architecture);
    }
    if (with_listing) {
        WG_TRY(wg_listing_from_cubin(&code->binary, architecture, &code->listing, error));
    }
    WG_TRY(wg_bytes_copy(&code->name, name, strlen(name), error));
    code->image = (WgModuleImage){.file_name = code->name.data,
                                  .listing = code->listing.data,
                                  .cubin = code->binary.data,
                                  .cubin_bytes = code->binary.size,
                                  .ptx = code->ptx.data};
    return WG_OK;
}

static WgStatus finish(WgStatus status, WgCode *code, const char *name, const char *architecture,
                       bool with_listing, WgError *error) {
    if (status == WG_OK) {
        status = complete(code, name, architecture, with_listing, error);
    }
    if (status != WG_OK) {
        wg_code_free(code);
    }
    return status;
}

WgStatus wg_code_from_wrapper(const void *wrapper, const char *architecture, bool with_listing,
                              WgCode *code, WgError *error) {
    *code = (WgCode){0};
    const WgStatus status = unpack(wrapper, architecture, code, error);
    return finish(status, code, PROGRAM_NAME, architecture, with_listing, error);
}

WgStatus wg_code_from_fatbin(const void *fatbin, const char *architecture, bool with_listing,
                             WgCode *code, WgError *error) {
    return wg_code_from_wrapper(&(Wrapper){.fatbin = fatbin}, architecture, with_listing, code,
                                error);
}

static WgStatus read_code(const char *path, const char *architecture, WgCode *code,
                          WgError *error) {
    WgBytes bytes;
    WG_TRY(wg_read_file(path, &bytes, error));
    if (bytes.size >= SELFMAG && memcmp(bytes.data, ELFMAG, SELFMAG) == 0) {
        code->binary = bytes;
        return WG_OK;
    }
    code->ptx = bytes;
    const WgTarget target = wg_target_of_ptx(bytes.data);
    WG_REQUIRE(target.version != 0, error,
               "%s is neither PTX nor a cubin; make one with `nvcc -ptx` or `nvcc -cubin`", path);
    if (!wg_target_takes_ptx(wg_target_named(architecture), target)) {
        return WG_FAIL_AS(error, WG_BAD_INPUT, WG_CAUSE_NO_CODE,
                          "%s is for sm_%u%.1s, which %s cannot run; compile it for %s", path,
                          target.version, &target.suffix, architecture, architecture);
    }
    return WG_OK;
}

WgStatus wg_code_from_file(const char *path, const char *architecture, bool with_listing,
                           WgCode *code, WgError *error) {
    *code = (WgCode){0};
    const WgStatus status = read_code(path, architecture, code, error);
    return finish(status, code, wg_file_name(path), architecture, with_listing, error);
}

void wg_code_free(WgCode *code) {
    wg_cubin_free(&code->cubin);
    wg_bytes_free(&code->name);
    wg_bytes_free(&code->binary);
    wg_bytes_free(&code->ptx);
    wg_bytes_free(&code->listing);
    *code = (WgCode){0};
}
