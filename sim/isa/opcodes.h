/* Every opcode that the model executes, declared once.
 *
 * A row gives the name, pipe, effect, handler, operands and the modifiers that it accepts. An
 * operand is a letter, and a capital letter marks one that may be absent:
 *
 *   d  destination register     p  destination predicate    c  condition (source predicate)
 *   m  memory address           k  constant address         s  special register
 *   l  label                    b  convergence barrier      v  code address or offset
 *   o  a second memory address
 *   y  a source that is the first of some uniform registers, in brackets
 *
 * Four letters take all that is left: t a texture's operands, u a surface's handle, w the
 * scoreboards to wait for, and x a matrix instruction's operands. Any other is a source, of a kind
 * that operand.h lists. A bar separates other ways to write the operands. SERVICE is no real
 * opcode: see link.h.
 *
 * An opcode on the uniform pipe is its namesake, run on values that every lane shares. */
#ifndef WG_ISA_OPCODES_H
#define WG_ISA_OPCODES_H

#include "sim/isa/instruction.h"
#include "sim/isa/opcodes_arithmetic.h"
#include "sim/isa/opcodes_async.h"
#include "sim/isa/opcodes_bulk.h"
#include "sim/isa/opcodes_matrix.h"

#define WG_ACCESS_SIZES "U8 S8 U16 S16 32 64 128"
#define WG_ACCESS_POLICY " EF EL EU LU NA"
#define WG_ACCESS_ORDER " STRONG MMIO PRIVATE CTA SM GPU SYS"
#define WG_ACCESS_GLOBAL " E U CONSTANT LTC64B LTC128B LTC256B" WG_ACCESS_POLICY WG_ACCESS_ORDER
#define WG_ATOMIC_INTEGERS "ADD MIN MAX AND OR XOR INC DEC EXCH CAS CAST SPIN 32 S32 64 S64 128"
#define WG_ATOMIC_FORMS \
    WG_ATOMIC_INTEGERS  \
    " F32 F32x2 F32x4 F64 F16x2 F16x4 F16x8 BF16x2 BF16x4 BF16x8 FTZ RN" WG_ACCESS_GLOBAL
#define WG_SURFACE_FORMS WG_ACCESS_SIZES " D BA 1D 2D 3D 1D_ARRAY 2D_ARRAY TRAP IGN" WG_ACCESS_ORDER

// clang-format off
#define WG_SYSTEM_OPCODES(X) \
    X(S2R,           CONTROL, SPECIAL,          read_special,    "ds",       "") \
    X(S2UR,          CONTROL, SPECIAL,          read_special,    "ds",       "") \
    X(CS2R,          INT32,   NONE,             read_counter,    "ds",       "32") \
    X(CS2UR,         UNIFORM, NONE,             read_counter,    "ds",       "32") \
    X(LDC,           CONTROL, CONSTANT,         read_constant,   "dk",       WG_ACCESS_SIZES) \
    X(LDCU,          CONTROL, CONSTANT,         read_constant,   "dk",       WG_ACCESS_SIZES) \
    X(ULDC,          CONTROL, UNIFORM_CONSTANT, read_constant,   "dk",       WG_ACCESS_SIZES) \
    \
    X(LDG,           GLOBAL,  ACCESS,           load,            "dm",       WG_ACCESS_SIZES WG_ACCESS_GLOBAL) \
    X(STG,           GLOBAL,  ACCESS,           store,           "mi",       WG_ACCESS_SIZES WG_ACCESS_GLOBAL) \
    X(LD,            GLOBAL,  ACCESS,           load,            "dm",       WG_ACCESS_SIZES WG_ACCESS_GLOBAL) \
    X(ST,            GLOBAL,  ACCESS,           store,           "mi",       WG_ACCESS_SIZES WG_ACCESS_GLOBAL) \
    X(LDL,           GLOBAL,  ACCESS,           load,            "dm",       WG_ACCESS_SIZES WG_ACCESS_POLICY) \
    X(STL,           GLOBAL,  ACCESS,           store,           "mi",       WG_ACCESS_SIZES WG_ACCESS_POLICY) \
    X(LDS,           MEMORY,  ACCESS,           load,            "dm",       WG_ACCESS_SIZES " U") \
    X(STS,           MEMORY,  ACCESS,           store,           "mi",       WG_ACCESS_SIZES) \
    X(ATOM,          GLOBAL,  ACCESS,           atomic,          "pdmiI",    WG_ATOMIC_FORMS) \
    X(ATOMG,         GLOBAL,  ACCESS,           atomic,          "pdmiI",    WG_ATOMIC_FORMS) \
    X(RED,           GLOBAL,  ACCESS,           atomic,          "mi",       WG_ATOMIC_FORMS) \
    X(REDG,          GLOBAL,  ACCESS,           atomic,          "mi",       WG_ATOMIC_FORMS) \
    X(ATOMS,         MEMORY,  ACCESS,           atomic,          "PDmII",    WG_ATOMIC_INTEGERS " POPC ARRIVE") \
    X(QSPC,          MEMORY,  SHUFFLE,          query_space,     "pdm",      "E G S L D") \
    X(MEMBAR,        GLOBAL,  FENCE,            nothing,         "",         "ALL SC CTA VC GPU SYS") \
    X(CCTL,          MEMORY,  INVALIDATE_L1,    nothing,         "M",        "IVALL E PF1 PF2 PML2 RML2 DML2") \
    \
    X(TEX,           GLOBAL,  TEXTURE,          sample,          "t",        "LL LZ SCR B NODEP") \
    X(TLD,           GLOBAL,  TEXTURE,          sample,          "t",        "LL LZ SCR B NODEP") \
    X(TLD4,          GLOBAL,  TEXTURE,          sample,          "t",        "R G B A SCR NODEP") \
    X(SULD,          GLOBAL,  ACCESS,           load_surface,    "dmu",      WG_SURFACE_FORMS) \
    X(SUST,          GLOBAL,  ACCESS,           store_surface,   "miu",      WG_SURFACE_FORMS) \
    \
    X(BRA,           CONTROL, FLOW,             branch,          "CIl",      "DIV CONV U ANY") \
    X(BRX,           CONTROL, FLOW,             jump,            "Civ",      "") \
    X(BRXU,          CONTROL, FLOW,             jump,            "Civ",      "") \
    X(CALL,          CONTROL, FLOW,             call,            "CIV",      "REL ABS NOINC") \
    X(RET,           CONTROL, FLOW,             jump,            "Civ",      "REL ABS NODEC") \
    X(LEPC,          INT32,   NONE,             read_pc,         "dV",       "") \
    X(SERVICE,       CONTROL, SERVICE,          nothing,         "n",        "") \
    X(BPT,           CONTROL, NONE,             trap,            "N",        "TRAP INT") \
    X(EXIT,          CONTROL, FLOW,             exit,            "C",        "KEEPREFCOUNT") \
    \
    X(BSSY,          CONTROL, NONE,             open_region,     "bl",       "RECONVERGENT RELIABLE") \
    X(BSYNC,         CONTROL, FLOW,             close_region,    "b",        "RECONVERGENT RELIABLE") \
    X(BREAK,         CONTROL, FLOW,             leave_region,    "Cb",       "RELIABLE") \
    X(BMOV,          CONTROL, SPECIAL,          move_region,     "db|bi",    "32 CLEAR") \
    X(WARPSYNC,      CONTROL, FLOW,             sync_warp,       "IL",       "ALL EXCLUSIVE COLLECTIVE") \
    X(ENDCOLLECTIVE, CONTROL, NONE,             nothing,         "",         "") \
    X(YIELD,         CONTROL, FLOW,             yield,           "",         "") \
    X(NANOSLEEP,     CONTROL, SLEEP,            sleep,           "i",        "WARP SYNCS") \
    X(BAR,           CONTROL, BARRIER,          barrier,         "iIC",      "SYNC ARV RED POPC AND OR DEFER_BLOCKING") \
    X(B2R,           CONTROL, SPECIAL,          read_barrier,    "dP",       "RESULT") \
    X(DEPBAR,        CONTROL, AWAIT_GROUPS,     nothing,         "w",        "LE") \
    X(UCGABAR_ARV,   CONTROL, CLUSTER_ARRIVE,   nothing,         "",         "") \
    X(UCGABAR_WAIT,  CONTROL, CLUSTER_WAIT,     nothing,         "",         "") \
    X(ERRBAR,        CONTROL, NONE,             nothing,         "",         "") \
    X(CGAERRBAR,     CONTROL, NONE,             nothing,         "",         "") \
    X(ACQBULK,       CONTROL, AWAIT_GRIDS,      nothing,         "",         "") \
    X(PREEXIT,       CONTROL, LET_GO,           nothing,         "",         "") \
    X(NOP,           CONTROL, NONE,             nothing,         "",         "")
// clang-format on

/* S2R is the first that is not arithmetic. */
#define WG_OPCODES(X)        \
    WG_ARITHMETIC_OPCODES(X) \
    WG_SYSTEM_OPCODES(X) WG_ASYNC_OPCODES(X) WG_BULK_OPCODES(X) WG_MATRIX_OPCODES(X)

#define WG_OPCODE_ID(name, ...) WG_OP_##name,
typedef enum { WG_OPCODES(WG_OPCODE_ID) WG_OPCODE_COUNT } WgOpcode;
#undef WG_OPCODE_ID

/* Each handler is compiled once for each of these. */
typedef enum {
    WG_VECTORS_PORTABLE,
    WG_VECTORS_AVX2,
    WG_VECTORS_AVX512,
    WG_VECTORS_COUNT
} WgVectors;

typedef struct {
    const char *name;
    WgPipe pipe;
    WgEffect effect;
    const WgHandler *handlers; /* by WgVectors */
    const char *operands, *modifiers;
} WgOpcodeInfo;

extern const WgOpcodeInfo wg_opcodes[WG_OPCODE_COUNT];

static inline bool wg_reads_clock(const WgInstruction *in) {
    const bool reads_special = in->opcode == WG_OP_S2R || in->opcode == WG_OP_S2UR ||
                               in->opcode == WG_OP_CS2R || in->opcode == WG_OP_CS2UR;
    const uint32_t special = in->sources[0].value;
    return reads_special && special >= WG_SPECIAL_CLOCK && special <= WG_SPECIAL_TIMER_HIGH;
}

/* Its guard alone decides which lanes take it. */
static inline bool wg_is_plain_branch(const WgInstruction *in) {
    return in->opcode == WG_OP_BRA && in->modifiers.flags == 0 && in->system.flags == 0 &&
           in->condition_count == 0;
}

/* The widest vectors that this host has. */
WgVectors wg_host_vectors(void);

#endif
