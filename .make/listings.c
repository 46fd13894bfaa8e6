/* listings write|check FILE.cu...: writes FILE.sass beside each source, or checks that it is there
 * and current. */
#include "gpu/toolchain/listing.h"

#include <string.h>

#define ARCHITECTURE "sm_90a"

static bool file_holds(const char *path, const WgBytes *expected) {
    WgBytes found;
    WgError ignored;
    const bool same = wg_read_file(path, &found, &ignored) == WG_OK &&
                      found.size == expected->size &&
                      memcmp(found.data, expected->data, found.size) == 0;
    wg_bytes_free(&found);
    return same;
}

static WgStatus make_listing(const char *source_path, WgBytes *listing, WgError *error) {
    WgBytes source;
    WG_TRY(wg_read_file(source_path, &source, error));
    const char *slash = strrchr(source_path, '/');
    const char *name = slash != NULL ? slash + 1 : source_path;
    /* Only workloads are ever shown in the window. */
    const WgStatus status =
        strstr(source_path, "workloads/") != NULL
            ? wg_listing_with_ptx(name, source.data, ARCHITECTURE, listing, error)
            : wg_listing_from_source(name, source.data, ARCHITECTURE, listing, error);
    wg_bytes_free(&source);
    return status;
}

/* A current listing is left alone, so that nothing which embeds it is rebuilt. */
static WgStatus update(const char *source_path, bool may_write, WgError *error) {
    WgBytes listing;
    WG_TRY(make_listing(source_path, &listing, error));
    char path[WG_PATH_SIZE];
    snprintf(path, sizeof path, "%.*s.sass", (int)(strlen(source_path) - strlen(".cu")),
             source_path);
    WgStatus status = WG_OK;
    const bool stale = !file_holds(path, &listing);
    if (stale && may_write) {
        status = wg_write_file(path, listing.data, listing.size, error);
    } else if (stale) {
        status = WG_FAIL(error, WG_FAILED, "%s is stale or missing; run `make listings`", path);
    }
    wg_bytes_free(&listing);
    return status;
}

int main(int argc, char **argv) {
    if (argc < 2 || (strcmp(argv[1], "write") != 0 && strcmp(argv[1], "check") != 0)) {
        fputs("usage: listings write|check FILE.cu...\n", stderr);
        return WG_BAD_INPUT;
    }
    WgStatus worst = WG_OK;
    for (int i = 2; i < argc && worst != WG_UNAVAILABLE; i++) {
        WgError error;
        const WgStatus status = update(argv[i], strcmp(argv[1], "write") == 0, &error);
        if (status != WG_OK) {
            fprintf(stderr, "listings: %s\n", error.message);
            worst = WG_MAX(worst, status);
        }
    }
    return (int)worst;
}
