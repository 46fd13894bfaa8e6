/* Copies PTX token by token, with the edits that the probes share. */
#ifndef WG_DRIVER_PTX_EDITOR_H
#define WG_DRIVER_PTX_EDITOR_H

#include "gpu/toolchain/cubin.h"

/* At the start, all three point at the text. */
typedef struct {
    FILE *out;
    const char *copied;        /* all before this has been written or dropped */
    const char *token, *after; /* the current token; empty at the end */
} WgPtxEditor;

/* A token is a string, a word with its dotted parts, or one other character. False at the end. */
bool wg_ptx_advance(WgPtxEditor *editor);

bool wg_ptx_is(const WgPtxEditor *editor, const char *text);
void wg_ptx_insert_at(WgPtxEditor *editor, const char *position, const char *text);
void wg_ptx_replace_token(WgPtxEditor *editor, const char *text);

/* At ".entry", moves on to the kernel's name and finds it. Elsewhere it is NULL. */
const WgCubinKernel *wg_ptx_entry(WgPtxEditor *editor, const WgCubin *cubin);

/* From a kernel's name to the token after its parameter list, which is optional. */
void wg_ptx_add_parameters(WgPtxEditor *editor, const char *parameters);

/* On to the body's opening brace, or returns false at the end of a mere declaration. With
 * `registers` other than 0, that limit replaces the kernel's own. */
bool wg_ptx_find_body(WgPtxEditor *editor, uint32_t registers);

/* At a token of a kernel's body, turns a way out into a branch to $wg_probe_exit. */
void wg_ptx_divert_exit(WgPtxEditor *editor);

/* Moves on within a body that is `*depth` braces deep. False at its closing brace. */
bool wg_ptx_advance_in_body(WgPtxEditor *editor, uint32_t *depth);

#endif
