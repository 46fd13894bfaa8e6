#include "gpu/toolchain/headers.h"

#include <string.h>
#include <sys/stat.h>

static bool ends_word(const char *at) {
    return *at == '\0' || *at == ' ' || *at == '\n' || (at[0] == '\\' && at[1] == '\n');
}

/* Undoes make's escapes, and returns the start of the next word. */
static const char *read_word(const char *at, char word[WG_PATH_SIZE]) {
    size_t length = 0;
    for (; !ends_word(at); at++) {
        at += (at[0] == '\\' && (at[1] == ' ' || at[1] == '#')) || (at[0] == '$' && at[1] == '$');
        word[length] = *at;
        length += length + 1 < WG_PATH_SIZE;
    }
    word[length] = '\0';
    while (*at != '\0' && ends_word(at)) {
        at++;
    }
    return at;
}

static bool is_listed(const WgBytes *list, const char *path) {
    for (size_t at = 0; at < list->size; at += strlen(list->data + at) + 1) {
        if (strcmp(list->data + at, path) == 0) {
            return true;
        }
    }
    return false;
}

WgStatus wg_headers_list(const char *rules, const char *left_out, WgBytes *list, WgError *error) {
    FILE *out = NULL;
    WG_TRY(wg_bytes_open(list, &out, error));
    while (*rules != '\0') {
        char word[WG_PATH_SIZE];
        rules = read_word(rules, word);
        const size_t length = strlen(word);
        const bool is_target = length == 0 || word[length - 1] == ':';
        if (!is_target && strncmp(word, left_out, strlen(left_out)) != 0 && fflush(out) == 0 &&
            !is_listed(list, word)) {
            fwrite(word, 1, length + 1, out);
        }
    }
    return wg_bytes_close(list, out, error);
}

static bool has_changed_since(const char *path, const struct timespec *limit) {
    struct stat about;
    return stat(path, &about) != 0 || about.st_ctim.tv_sec > limit->tv_sec ||
           (about.st_ctim.tv_sec == limit->tv_sec && about.st_ctim.tv_nsec > limit->tv_nsec);
}

bool wg_hash_file(uint64_t *hash, const char *path, const struct timespec *limit) {
    WgBytes content;
    WgError ignored;
    if (wg_read_file(path, &content, &ignored) != WG_OK) {
        return false;
    }
    *hash = wg_hash(*hash, content.data, content.size + 1);
    wg_bytes_free(&content);
    return limit == NULL || !has_changed_since(path, limit);
}

bool wg_hash_headers(uint64_t *hash, const WgBytes *list, const struct timespec *limit) {
    for (size_t at = 0; at < list->size; at += strlen(list->data + at) + 1) {
        if (!wg_hash_file(hash, list->data + at, limit)) {
            return false;
        }
    }
    return true;
}
