#include "gpu/driver/tree_ptx.h"

#include "gpu/driver/ptx_editor.h"
#include "gpu/toolchain/listing_data.h"

#include <string.h>

#define LAUNCH "__cudaCDP2LaunchDeviceV2"
#define PROBED_LAUNCH "wg_tree_launch"

enum { MOST_CHILD_ARGUMENT_BYTES = 4096 };

_Static_assert(sizeof(WgTreeRow) == 80 && offsetof(WgTreeRow, parent_id) == 8 &&
                   offsetof(WgTreeRow, issued_ns) == 16 && offsetof(WgTreeRow, stream) == 24 &&
                   offsetof(WgTreeRow, inverted_start_ns) == 32 &&
                   offsetof(WgTreeRow, end_ns) == 40 && offsetof(WgTreeRow, launcher) == 48 &&
                   offsetof(WgTreeRow, kernel) == 52 && offsetof(WgTreeRow, grid) == 56,
               "the PTX below spells these out");

static const char prologue[] = ".reg .b64 %wg_start;\n"
                               "mov.u64 %wg_start, %globaltimer;\n";

/* Leaves %n, the thread's number in its grid, and the sizes in %gx to %bz. */
static const char find_thread[] =
    ".reg .b32 %n, %a, %gx, %gy, %gz, %bx, %by, %bz;\n"
    "mov.u32 %gx, %nctaid.x; mov.u32 %gy, %nctaid.y; mov.u32 %gz, %nctaid.z;\n"
    "mov.u32 %bx, %ntid.x; mov.u32 %by, %ntid.y; mov.u32 %bz, %ntid.z;\n"
    "mov.u32 %n, %ctaid.z;\n"
    "mov.u32 %a, %ctaid.y; mad.lo.u32 %n, %n, %gy, %a;\n"
    "mov.u32 %a, %ctaid.x; mad.lo.u32 %n, %n, %gx, %a;\n"
    "mov.u32 %a, %tid.z; mad.lo.u32 %n, %n, %bz, %a;\n"
    "mov.u32 %a, %tid.y; mad.lo.u32 %n, %n, %by, %a;\n"
    "mov.u32 %a, %tid.x; mad.lo.u32 %n, %n, %bx, %a;\n";

/* One of the lanes that leave together reports their times, and the grid's first thread the rest.
 */
static const char epilogue[] =
    ".reg .b64 %row, %wide; .reg .b32 %lower; .reg .pred %p;\n"
    "ld.param.u32 %a, [wg_tree_row];\n"
    "mov.u64 %row, wg_tree_log; mad.wide.u32 %row, %a, 80, %row;\n"
    "activemask.b32 %a; mov.u32 %lower, %lanemask_lt; and.b32 %a, %a, %lower;\n"
    "setp.ne.u32 %p, %a, 0; @%p ret;\n"
    "not.b64 %wide, %wg_start; red.global.max.u64 [%row+32], %wide;\n"
    "mov.u64 %wide, %globaltimer; red.global.max.u64 [%row+40], %wide;\n"
    "setp.ne.u32 %p, %n, 0; @%p ret;\n"
    "mov.u64 %wide, %gridid; st.global.u64 [%row], %wide;\n"
    "st.global.u32 [%row+52], %kernel;\n"
    "st.global.v2.u32 [%row+56], {%gx, %gy}; st.global.v2.u32 [%row+64], {%gz, %bx};\n"
    "st.global.v2.u32 [%row+72], {%by, %bz};\n"
    "}\n"
    "ret;\n";

#define LAUNCH_SIGNATURE \
    ".func (.param .b32 result) " PROBED_LAUNCH "(.param .b64 buffer, .param .b64 stream)"

static const char launch[] =
    ".reg .b64 %row, %wide, %buffer, %stream; .reg .pred %p;\n"
    "ld.param.u64 %buffer, [buffer]; ld.param.u64 %stream, [stream];\n"
    "mov.u64 %row, wg_tree_log; atom.global.add.u32 %a, [%row], 1;\n"
    "add.u32 %a, %a, %first; setp.lt.u32 %p, %a, %rows; selp.u32 %a, %a, %spare, %p;\n"
    "mad.wide.u32 %row, %a, 80, %row;\n"
    "setp.ne.u64 %p, %buffer, 0; add.u64 %wide, %buffer, %offset; @%p st.u32 [%wide], %a;\n"
    "mov.u64 %wide, %gridid; st.global.u64 [%row+8], %wide;\n"
    "mov.u64 %wide, %globaltimer; st.global.v2.u64 [%row+16], {%wide, %stream};\n"
    "st.global.u32 [%row+48], %n;\n"
    "{ .param .b64 to_buffer; .param .b64 to_stream; .param .b32 code;\n"
    "st.param.b64 [to_buffer], %buffer; st.param.b64 [to_stream], %stream;\n"
    "call (code), " LAUNCH ", (to_buffer, to_stream);\n"
    "ld.param.b32 %a, [code]; }\n"
    "st.param.b32 [result], %a;\n"
    "ret;\n"
    "}\n";

bool wg_ptx_launches_kernels(const char *ptx) {
    return strstr(ptx, "__cudaCDP2") != NULL;
}

uint32_t wg_tree_argument_offset(const WgCubin *untouched) {
    uint32_t longest = 0;
    for (size_t i = 0; i < untouched->kernel_count; i++) {
        const WgCubinKernel *kernel = &untouched->kernels[i];
        longest = wg_is_runtimes_kernel(kernel->name) ? longest
                                                      : WG_MAX(longest, kernel->parameter_bytes);
    }
    return (uint32_t)wg_round_up(longest + 1, sizeof(uint32_t));
}

const char *wg_tree_obstacle(const char *ptx, const WgCubin *untouched) {
    if (strstr(ptx, LAUNCH "_ptsz") != NULL || strstr(ptx, "__cudaCDP2LaunchDevice_") != NULL) {
        return "its module launches kernels by cudaLaunchDevice or with per-thread default "
               "streams, which the probe cannot follow";
    }
    return wg_tree_argument_offset(untouched) + sizeof(uint32_t) > MOST_CHILD_ARGUMENT_BYTES
               ? "its module launches kernels, and their arguments leave no room for the probe's"
               : NULL;
}

static void divert_launch(WgPtxEditor *editor) {
    if (wg_ptx_is(editor, LAUNCH)) {
        wg_ptx_replace_token(editor, PROBED_LAUNCH);
    }
}

static void edit_kernel(WgPtxEditor *editor, const WgCubin *cubin, const WgCubinKernel *kernel) {
    char parameters[WG_TEXT_SIZE];
    snprintf(parameters, sizeof parameters,
             ".param .align 1 .b8 wg_tree_padding[%u], .param .u32 wg_tree_row",
             wg_tree_argument_offset(cubin) - kernel->parameter_bytes);
    wg_ptx_add_parameters(editor, parameters);
    if (!wg_ptx_find_body(editor, 0)) {
        return;
    }
    wg_ptx_insert_at(editor, editor->after, prologue);
    for (uint32_t depth = 1; wg_ptx_advance_in_body(editor, &depth);) {
        wg_ptx_divert_exit(editor);
        divert_launch(editor);
    }
    wg_ptx_insert_at(editor, editor->token, "$wg_probe_exit:\n");
    fprintf(editor->out, "{ .reg .b32 %%kernel; mov.u32 %%kernel, %td;\n%s%s",
            kernel - cubin->kernels, find_thread, epilogue);
}

/* From the name in the real call's declaration, which comes before any use, to the end of that. */
static void define_launch(WgPtxEditor *editor, const WgCubin *cubin) {
    while (wg_ptx_advance(editor) && !wg_ptx_is(editor, ";")) {
    }
    wg_ptx_insert_at(editor, editor->after, "\n" LAUNCH_SIGNATURE);
    fprintf(
        editor->out,
        "{ .reg .b32 %%first, %%rows, %%spare; .reg .b64 %%offset;\n"
        "mov.u32 %%first, %d; mov.u32 %%rows, %d; mov.u32 %%spare, %d; mov.u64 %%offset, %u;\n%s%s",
        WG_FIRST_CHILD_ROW, WG_TREE_ROWS, WG_SPARE_ROW, wg_tree_argument_offset(cubin), find_thread,
        launch);
}

WgStatus wg_tree_ptx(const char *ptx, const WgCubin *untouched, WgBytes *probed, WgError *error) {
    WgPtxEditor editor = {.copied = ptx, .token = ptx, .after = ptx};
    WG_TRY(wg_bytes_open(probed, &editor.out, error));
    for (uint32_t depth = 0; wg_ptx_advance_in_body(&editor, &depth) || *editor.token != '\0';) {
        const WgCubinKernel *kernel = wg_ptx_entry(&editor, untouched);
        if (kernel != NULL) {
            edit_kernel(&editor, untouched, kernel);
        } else if (wg_ptx_is(&editor, ".address_size") && wg_ptx_advance(&editor)) {
            /* Each unit of a linked module has one, and the linker keeps one log. */
            wg_ptx_insert_at(&editor, editor.after, "");
            fprintf(editor.out, "\n.weak .global .align 16 .b8 " WG_TREE_LOG "[%zu];\n",
                    WG_TREE_ROWS * sizeof(WgTreeRow));
        } else if (depth == 0 && wg_ptx_is(&editor, LAUNCH)) {
            define_launch(&editor, untouched);
        } else {
            divert_launch(&editor);
        }
    }
    fputs(editor.copied, editor.out);
    return wg_bytes_close(probed, editor.out, error);
}
