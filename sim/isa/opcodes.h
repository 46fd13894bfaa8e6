/* Every opcode that the model executes, declared once.
 *
 * A row gives the name, pipe, effect, handler, operands and the modifiers that it accepts. An
 * operand is a letter, and a capital letter marks one that may be absent:
 *
 *   d  destination register     p  destination predicate    c  condition (source predicate)
 *   m  memory address           k  constant address         s  special register
 *   l  label                    b  convergence barrier
 *
 * Any other letter is a source, of a kind that operand.h lists.
 *
 * An opcode on the uniform pipe is its namesake, run on values that every lane shares. */
#ifndef WG_ISA_OPCODES_H
#define WG_ISA_OPCODES_H

#include "sim/isa/instruction.h"
#include "sim/isa/opcodes_arithmetic.h"

#define WG_ACCESS_SIZES "U8 S8 U16 S16 64 128"
#define WG_ACCESS_GLOBAL "E STRONG SM GPU SYS"
#define WG_ATOMIC_FUNCTIONS "ADD MIN MAX AND OR XOR S32"

// clang-format off
#define WG_OPCODES(X) \
    WG_ARITHMETIC_OPCODES(X) \
    \
    X(S2R,          CONTROL, SPECIAL,          read_special,    "ds",      "") \
    X(S2UR,         CONTROL, SPECIAL,          read_special,    "ds",      "") \
    X(CS2R,         INT32,   NONE,             read_counter,    "ds",      "32") \
    X(LDC,          CONTROL, CONSTANT,         read_constant,   "dk",      "64") \
    X(ULDC,         CONTROL, UNIFORM_CONSTANT, read_constant,   "dk",      "64") \
    \
    X(LDG,          GLOBAL,  ACCESS,           load,            "dm",      WG_ACCESS_SIZES " CONSTANT " WG_ACCESS_GLOBAL) \
    X(STG,          GLOBAL,  ACCESS,           store,           "mi",      WG_ACCESS_SIZES " " WG_ACCESS_GLOBAL) \
    X(LD,           GLOBAL,  ACCESS,           load,            "dm",      WG_ACCESS_SIZES " " WG_ACCESS_GLOBAL) \
    X(ST,           GLOBAL,  ACCESS,           store,           "mi",      WG_ACCESS_SIZES " " WG_ACCESS_GLOBAL) \
    X(LDS,          MEMORY,  ACCESS,           load,            "dm",      WG_ACCESS_SIZES) \
    X(STS,          MEMORY,  ACCESS,           store,           "mi",      WG_ACCESS_SIZES) \
    X(ATOMG,        GLOBAL,  ACCESS,           atomic,          "pdmiI",   WG_ATOMIC_FUNCTIONS " EXCH CAS " WG_ACCESS_GLOBAL) \
    X(REDG,         GLOBAL,  ACCESS,           atomic,          "mi",      WG_ATOMIC_FUNCTIONS " " WG_ACCESS_GLOBAL) \
    X(ATOMS,        MEMORY,  ACCESS,           atomic,          "dmiI",    WG_ATOMIC_FUNCTIONS " EXCH CAS") \
    X(MEMBAR,       GLOBAL,  FENCE,            nothing,         "",        "ALL SC CTA GPU SYS") \
    X(CCTL,         MEMORY,  INVALIDATE_L1,    nothing,         "",        "IVALL") \
    X(ERRBAR,       CONTROL, NONE,             nothing,         "",        "") \
    X(CGAERRBAR,    CONTROL, NONE,             nothing,         "",        "") \
    X(NOP,          CONTROL, NONE,             nothing,         "",        "") \
    \
    X(BRA,          CONTROL, FLOW,             branch,          "CIl",     "DIV") \
    X(BSSY,         CONTROL, NONE,             open_region,     "bl",      "") \
    X(BSYNC,        CONTROL, FLOW,             close_region,    "b",       "") \
    X(BREAK,        CONTROL, FLOW,             leave_region,    "Cb",      "") \
    X(WARPSYNC,     CONTROL, FLOW,             sync_warp,       "I",       "ALL") \
    X(YIELD,        CONTROL, FLOW,             yield,           "",        "") \
    X(EXIT,         CONTROL, FLOW,             exit,            "C",       "") \
    X(BAR,          CONTROL, BARRIER,          barrier,         "nN",      "SYNC ARV DEFER_BLOCKING") \
    X(UCGABAR_ARV,  CONTROL, CLUSTER_ARRIVE,   nothing,         "",        "") \
    X(UCGABAR_WAIT, CONTROL, CLUSTER_WAIT,     nothing,         "",        "")
// clang-format on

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

/* The widest vectors that this host has. */
WgVectors wg_host_vectors(void);

#endif
