#include "gpu/driver/probe_ptx.h"

#include "sim/api/device.h"

#include <ctype.h>
#include <string.h>

/* Registers come in eights, and up to 32 never limit a card's occupancy. */
enum { REGISTER_GRANULE = 8, FREE_REGISTERS = 32, MAX_REGISTERS = 255 };

enum { PARAMETER_BYTES = 16 };
static const char parameters[] =
    ".param .u64 wg_probe_samples, .param .u32 wg_probe_room, .param .u32 wg_probe_warps";

static const char prologue[] = "\n"
                               "\t.reg .b32 %wg_start;\n"
                               "\tmov.u32 %wg_start, %globaltimer_lo;\n";

static const char epilogue[] = "$wg_probe_exit:\n"
                               "\t{\n"
                               "\t.reg .b32 %a, %b, %row, %warp, %place;\n"
                               "\t.reg .b64 %index, %wide;\n"
                               "\t.reg .pred %fits;\n"
                               "\tmov.u32 %warp, %tid.z;\n"
                               "\tmov.u32 %a, %ntid.y;\n"
                               "\tmov.u32 %b, %tid.y;\n"
                               "\tmad.lo.u32 %warp, %warp, %a, %b;\n"
                               "\tmov.u32 %a, %ntid.x;\n"
                               "\tmov.u32 %b, %tid.x;\n"
                               "\tmad.lo.u32 %warp, %warp, %a, %b;\n"
                               "\tshr.u32 %warp, %warp, 5;\n"
                               "\tmov.u32 %row, %ctaid.z;\n"
                               "\tmov.u32 %a, %nctaid.y;\n"
                               "\tmov.u32 %b, %ctaid.y;\n"
                               "\tmad.lo.u32 %row, %row, %a, %b;\n"
                               "\tmov.u32 %a, %nctaid.x;\n"
                               "\tmov.u32 %b, %ctaid.x;\n"
                               "\tcvt.u64.u32 %wide, %b;\n"
                               "\tmad.wide.u32 %index, %row, %a, %wide;\n"
                               "\tld.param.u32 %a, [wg_probe_warps];\n"
                               "\tcvt.u64.u32 %wide, %a;\n"
                               "\tmul.lo.u64 %index, %index, %wide;\n"
                               "\tcvt.u64.u32 %wide, %warp;\n"
                               "\tadd.u64 %index, %index, %wide;\n"
                               "\tld.param.u32 %a, [wg_probe_room];\n"
                               "\tcvt.u64.u32 %wide, %a;\n"
                               "\tsetp.lt.u64 %fits, %index, %wide;\n"
                               "\tld.param.u64 %wide, [wg_probe_samples];\n"
                               "\tcvt.u32.u64 %a, %index;\n"
                               "\tmad.wide.u32 %index, %a, 16, %wide;\n"
                               "\tmov.u32 %a, %smid;\n"
                               "\tmov.u32 %b, %warpid;\n"
                               "\tmad.lo.u32 %place, %a, 65536, %b;\n"
                               "\tmov.u64 %wide, %globaltimer;\n"
                               "\tmov.b64 {%a, %b}, %wide;\n"
                               "\t@%fits st.global.v4.u32 [%index], {%a, %b, %wg_start, %place};\n"
                               "\t}\n"
                               "\tret;\n";

/* Copies PTX to `out` token by token, with edits. */
typedef struct {
    FILE *out;
    const char *copied;        /* all before this has been written or dropped */
    const char *token, *after; /* the current token; empty at the end */
} Editor;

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

/* A token is a string, a word with its dotted parts, or one other character. */
static bool advance(Editor *editor) {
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

static bool is(const Editor *editor, const char *text) {
    const size_t length = (size_t)(editor->after - editor->token);
    return length == strlen(text) && strncmp(editor->token, text, length) == 0;
}

static void insert_at(Editor *editor, const char *position, const char *text) {
    fwrite(editor->copied, 1, (size_t)(position - editor->copied), editor->out);
    fputs(text, editor->out);
    editor->copied = position;
}

static void replace_token(Editor *editor, const char *text) {
    insert_at(editor, editor->token, text);
    editor->copied = editor->after;
}

/* From the token after a kernel's name to the one after its parameter list, which is optional. */
static void edit_parameters(Editor *editor) {
    if (!is(editor, "(")) {
        insert_at(editor, editor->token, "(");
        fprintf(editor->out, "%s)\n", parameters);
        return;
    }
    bool has_others = false;
    while (advance(editor) && !is(editor, ")")) {
        has_others = true;
    }
    insert_at(editor, editor->token, has_others ? ", " : "");
    fputs(parameters, editor->out);
    advance(editor);
}

/* Stops at the body's opening brace, or returns false at the end of a mere declaration. */
static bool edit_directives(Editor *editor, uint32_t registers) {
    while (!is(editor, "{")) {
        if (is(editor, ".maxnreg")) {
            replace_token(editor, "");
            advance(editor);
            replace_token(editor, "");
        } else if (is(editor, ".pragma")) {
            while (advance(editor) && !is(editor, ";")) {
            }
        } else if (is(editor, ";")) {
            return false;
        }
        if (!advance(editor)) {
            return false;
        }
    }
    const uint32_t allotted = (uint32_t)wg_round_up(registers, REGISTER_GRANULE);
    insert_at(editor, editor->token, "");
    fprintf(editor->out, ".maxnreg %u\n", WG_MIN(WG_MAX(allotted, FREE_REGISTERS), MAX_REGISTERS));
    return true;
}

static void edit_body(Editor *editor) {
    insert_at(editor, editor->after, prologue);
    for (uint32_t depth = 1; depth > 0 && advance(editor);) {
        if (is(editor, "{")) {
            depth++;
        } else if (is(editor, "}")) {
            depth--;
        } else if (is(editor, "ret") || is(editor, "ret.uni") || is(editor, "exit")) {
            replace_token(editor, "bra $wg_probe_exit");
        }
    }
    insert_at(editor, editor->token, epilogue);
}

static const WgCubinKernel *named_kernel(const Editor *editor, const WgCubin *cubin) {
    for (size_t i = 0; i < cubin->kernel_count; i++) {
        if (is(editor, cubin->kernels[i].name)) {
            return &cubin->kernels[i];
        }
    }
    return NULL;
}

bool wg_probe_fits(const WgCubinKernel *kernel) {
    return kernel->parameter_bytes + PARAMETER_BYTES <= WG_MAX_ARGUMENT_BYTES;
}

WgStatus wg_probe_ptx(const char *ptx, const WgCubin *untouched, WgBytes *probed, WgError *error) {
    Editor editor = {.copied = ptx, .token = ptx, .after = ptx};
    WG_TRY(wg_bytes_open(probed, &editor.out, error));
    while (advance(&editor)) {
        const bool starts_kernel = is(&editor, ".entry") && advance(&editor);
        const WgCubinKernel *kernel = starts_kernel ? named_kernel(&editor, untouched) : NULL;
        if (kernel != NULL && wg_probe_fits(kernel) && advance(&editor)) {
            edit_parameters(&editor);
            if (edit_directives(&editor, kernel->registers)) {
                edit_body(&editor);
            }
        }
    }
    fputs(editor.copied, editor.out);
    return wg_bytes_close(probed, editor.out, error);
}
