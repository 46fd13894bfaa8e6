#include "gpu/driver/probe_ptx.h"

#include "gpu/driver/ptx_editor.h"
#include "sim/api/device.h"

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

static void edit_kernel(WgPtxEditor *editor, const WgCubinKernel *kernel) {
    const uint32_t allotted = (uint32_t)wg_round_up(kernel->registers, REGISTER_GRANULE);
    wg_ptx_add_parameters(editor, parameters);
    if (wg_ptx_find_body(editor, WG_MIN(WG_MAX(allotted, FREE_REGISTERS), MAX_REGISTERS))) {
        wg_ptx_insert_at(editor, editor->after, prologue);
        for (uint32_t depth = 1; wg_ptx_advance_in_body(editor, &depth);) {
            wg_ptx_divert_exit(editor);
        }
        wg_ptx_insert_at(editor, editor->token, epilogue);
    }
}

bool wg_probe_fits(const WgCubinKernel *kernel) {
    return kernel->parameter_bytes + PARAMETER_BYTES <= WG_MAX_ARGUMENT_BYTES;
}

WgStatus wg_probe_ptx(const char *ptx, const WgCubin *untouched, WgBytes *probed, WgError *error) {
    WgPtxEditor editor = {.copied = ptx, .token = ptx, .after = ptx};
    WG_TRY(wg_bytes_open(probed, &editor.out, error));
    while (wg_ptx_advance(&editor)) {
        const WgCubinKernel *kernel = wg_ptx_entry(&editor, untouched);
        if (kernel != NULL && wg_probe_fits(kernel)) {
            edit_kernel(&editor, kernel);
        }
    }
    fputs(editor.copied, editor.out);
    return wg_bytes_close(probed, editor.out, error);
}
