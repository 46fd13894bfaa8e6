#include "gpu/toolchain/listing.h"

#include "gpu/toolchain/compile.h"
#include "gpu/toolchain/cubin.h"

#include <string.h>

static void print_header(FILE *out, const WgCubin *cubin, const char *architecture) {
    fprintf(out, ".wg.listing 1 %s\n", architecture);
    for (size_t i = 0; i < cubin->kernel_count; i++) {
        const WgCubinKernel *kernel = &cubin->kernels[i];
        fprintf(out,
                ".wg.kernel %s registers=%u shared=%u stack=%u barriers=%u parameters=%u "
                "max_threads=%u cluster=%u,%u,%u\n",
                kernel->name, kernel->registers, kernel->shared_bytes, kernel->stack_bytes,
                kernel->barriers, kernel->parameter_bytes, kernel->max_threads, kernel->cluster.x,
                kernel->cluster.y, kernel->cluster.z);
    }
}

/* `path` follows an opening quote. Returns where its last component starts. */
static const char *skip_folders(const char *path) {
    const char *name = path + strcspn(path, "\"\n");
    while (name > path && name[-1] != '/') {
        name--;
    }
    return name;
}

static void print_line(FILE *out, const char *line, const char *end) {
    static const char source_mark[] = "//## File";
    const bool names_source =
        strncmp(line + strspn(line, " \t"), source_mark, strlen(source_mark)) == 0;
    bool quoted = false;
    for (const char *at = line; at < end;) {
        const char character = *at++;
        if (character != ' ' || *at != ' ') {
            fputc(character, out);
        }
        if (names_source && character == '"') {
            quoted = !quoted;
            at = quoted ? skip_folders(at) : at;
        }
    }
    fputc('\n', out);
}

static WgStatus print_listing(const WgCubin *cubin, const char *disassembly,
                              const char *architecture, WgBytes *listing, WgError *error) {
    FILE *out = NULL;
    WG_TRY(wg_bytes_open(listing, &out, error));
    print_header(out, cubin, architecture);
    for (const char *line = disassembly; *line != '\0';) {
        const char *end = line + strcspn(line, "\n");
        print_line(out, line, end);
        line = end + (*end == '\n');
    }
    return wg_bytes_close(listing, out, error);
}

WgStatus wg_listing_from_cubin(const WgBytes *image, const char *architecture, WgBytes *listing,
                               WgError *error) {
    WgCubin cubin;
    WgBytes disassembly = {0};
    WgStatus status = wg_cubin_read(image, &cubin, error);
    if (status == WG_OK) {
        status = wg_disassemble(image, &disassembly, error);
    }
    if (status == WG_OK) {
        status = print_listing(&cubin, disassembly.data, architecture, listing, error);
    }
    wg_bytes_free(&disassembly);
    wg_cubin_free(&cubin);
    return status;
}

WgStatus wg_listing_from_source(const char *file_name, const char *source, const char *architecture,
                                WgBytes *listing, WgError *error) {
    WgBytes image;
    WG_TRY(wg_compile_cubin(file_name, source, architecture, &image, error));
    const WgStatus status = wg_listing_from_cubin(&image, architecture, listing, error);
    wg_bytes_free(&image);
    return status;
}
