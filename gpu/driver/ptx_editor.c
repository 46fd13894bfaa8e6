#include "gpu/driver/ptx_editor.h"

#include <ctype.h>
#include <string.h>

static bool is_word_character(char character) {
    return isalnum((unsigned char)character) || character == '_' || character == '$';
}

static const char *skip_blanks_and_comments(const char *at) {
    for (;;) {
        at += strspn(at, " \t\r\n");
        if (strncmp(at, "//", 2) == 0) {
            at += strcspn(at, "\n");
        } else if (strncmp(at, "/*", 2) == 0) {
            const char *close = strstr(at + 2, "*/");
            at = close != NULL ? close + 2 : at + strlen(at);
        } else {
            return at;
        }
    }
}

bool wg_ptx_advance(WgPtxEditor *editor) {
    const char *at = editor->token = skip_blanks_and_comments(editor->after);
    if (*at == '"') {
        at += 1 + strcspn(at + 1, "\"");
        at += *at == '"';
    } else if (is_word_character(*at) || *at == '.' || *at == '%') {
        do {
            at++;
        } while (is_word_character(*at) || *at == '.');
    } else {
        at += *at != '\0';
    }
    editor->after = at;
    return at != editor->token;
}

bool wg_ptx_is(const WgPtxEditor *editor, const char *text) {
    const size_t length = (size_t)(editor->after - editor->token);
    return length == strlen(text) && strncmp(editor->token, text, length) == 0;
}

void wg_ptx_insert_at(WgPtxEditor *editor, const char *position, const char *text) {
    fwrite(editor->copied, 1, (size_t)(position - editor->copied), editor->out);
    fputs(text, editor->out);
    editor->copied = position;
}

void wg_ptx_replace_token(WgPtxEditor *editor, const char *text) {
    wg_ptx_insert_at(editor, editor->token, text);
    editor->copied = editor->after;
}

const WgCubinKernel *wg_ptx_entry(WgPtxEditor *editor, const WgCubin *cubin) {
    const bool is_entry = wg_ptx_is(editor, ".entry") && wg_ptx_advance(editor);
    for (size_t i = 0; is_entry && i < cubin->kernel_count; i++) {
        if (wg_ptx_is(editor, cubin->kernels[i].name)) {
            return &cubin->kernels[i];
        }
    }
    return NULL;
}

void wg_ptx_add_parameters(WgPtxEditor *editor, const char *parameters) {
    wg_ptx_advance(editor);
    if (!wg_ptx_is(editor, "(")) {
        wg_ptx_insert_at(editor, editor->token, "(");
        fprintf(editor->out, "%s)\n", parameters);
        return;
    }
    bool has_others = false;
    while (wg_ptx_advance(editor) && !wg_ptx_is(editor, ")")) {
        has_others = true;
    }
    wg_ptx_insert_at(editor, editor->token, has_others ? ", " : "");
    fputs(parameters, editor->out);
    wg_ptx_advance(editor);
}

bool wg_ptx_find_body(WgPtxEditor *editor, uint32_t registers) {
    while (!wg_ptx_is(editor, "{")) {
        if (registers != 0 && wg_ptx_is(editor, ".maxnreg")) {
            wg_ptx_replace_token(editor, "");
            wg_ptx_advance(editor);
            wg_ptx_replace_token(editor, "");
        } else if (wg_ptx_is(editor, ".pragma")) {
            while (wg_ptx_advance(editor) && !wg_ptx_is(editor, ";")) {
            }
        } else if (wg_ptx_is(editor, ";")) {
            return false;
        }
        if (!wg_ptx_advance(editor)) {
            return false;
        }
    }
    if (registers != 0) {
        wg_ptx_insert_at(editor, editor->token, "");
        fprintf(editor->out, ".maxnreg %u\n", registers);
    }
    return true;
}

void wg_ptx_divert_exit(WgPtxEditor *editor) {
    if (wg_ptx_is(editor, "ret") || wg_ptx_is(editor, "ret.uni") || wg_ptx_is(editor, "exit")) {
        wg_ptx_replace_token(editor, "bra $wg_probe_exit");
    }
}

bool wg_ptx_advance_in_body(WgPtxEditor *editor, uint32_t *depth) {
    const bool goes_on = wg_ptx_advance(editor);
    *depth += (uint32_t)wg_ptx_is(editor, "{") - (uint32_t)wg_ptx_is(editor, "}");
    return goes_on && *depth > 0;
}
