/* Every opcode that the model executes, declared once.
 *
 * A row gives the name, pipe, effect, handler, operands and the modifiers that it accepts. An
 * operand is a letter, and a capital letter marks one that may be absent:
 *
 *   d  destination register     p  destination predicate    c  condition (source predicate)
 *   i  integer source           f  fp32 source              g  fp64 source
 *   h  fp16 immediate           z  RZ, and nothing else     n  unsigned immediate
 *   m  memory address           k  constant address         s  special register
 *   l  label                    b  convergence barrier
 *
 * An opcode on the uniform pipe is its namesake, run on values that every lane shares. */
#ifndef WG_ISA_OPCODES_H
#define WG_ISA_OPCODES_H

#include "sim/isa/instruction.h"

#define WG_COMPARE_INTEGERS "LT EQ LE GT NE GE AND OR XOR U32 EX"
#define WG_COMPARE_FLOATS "LT EQ LE GT NE GE LTU EQU LEU GTU NEU GEU NUM NAN AND OR XOR"
#define WG_ACCESS_SIZES "U8 S8 U16 S16 64 128"
#define WG_ACCESS_GLOBAL "E STRONG SM GPU SYS"
#define WG_ATOMIC_FUNCTIONS "ADD MIN MAX AND OR XOR S32"

// clang-format off
#define WG_OPCODES(X) \
    X(MOV,          INT32,   NONE,             move,            "di",      "") \
    X(UMOV,         UNIFORM, NONE,             move,            "di",      "") \
    X(R2UR,         CONTROL, NONE,             move,            "di",      "") \
    X(SEL,          INT32,   NONE,             select,          "diic",    "") \
    X(USEL,         UNIFORM, NONE,             select,          "diic",    "") \
    X(HFMA2,        IMAD,    NONE,             move_halves,     "dzzhh",   "MMA") \
    X(S2R,          CONTROL, SPECIAL,          read_special,    "ds",      "") \
    X(S2UR,         CONTROL, SPECIAL,          read_special,    "ds",      "") \
    X(CS2R,         INT32,   NONE,             read_counter,    "ds",      "32") \
    X(LDC,          CONTROL, CONSTANT,         read_constant,   "dk",      "64") \
    X(ULDC,         CONTROL, UNIFORM_CONSTANT, read_constant,   "dk",      "64") \
    \
    X(IADD3,        INT32,   NONE,             add,             "dPPiiiCC", "X") \
    X(UIADD3,       UNIFORM, NONE,             add,             "dPPiiiCC", "X") \
    X(VIADD,        IMAD,    NONE,             add,             "dii",     "") \
    X(IMAD,         IMAD,    NONE,             multiply_add,    "dPiiiC",  "MOV IADD SHL U32 WIDE HI X") \
    X(UIMAD,        UNIFORM, NONE,             multiply_add,    "dPiiiC",  "U32 WIDE X") \
    X(LEA,          INT32,   NONE,             shift_add,       "dPiiiIC", "HI X SX32") \
    X(ULEA,         UNIFORM, NONE,             shift_add,       "dPiiiIC", "HI X SX32") \
    X(IABS,         INT32,   NONE,             absolute,        "di",      "") \
    X(VIMNMX,       INT32,   NONE,             min_max,         "diic",    "U32") \
    X(ISETP,        INT32,   NONE,             compare,         "ppiicC",  WG_COMPARE_INTEGERS) \
    X(UISETP,       UNIFORM, NONE,             compare,         "ppiicC",  WG_COMPARE_INTEGERS) \
    \
    X(LOP3,         INT32,   NONE,             logic,           "Pdiiinc", "LUT") \
    X(ULOP3,        UNIFORM, NONE,             logic,           "Pdiiinc", "LUT") \
    X(PLOP3,        INT32,   NONE,             predicate_logic, "ppcccnn", "LUT") \
    X(SHF,          INT32,   NONE,             funnel_shift,    "diii",    "L R W U32 S32 U64 S64 HI") \
    X(USHF,         UNIFORM, NONE,             funnel_shift,    "diii",    "L R W U32 S32 U64 S64 HI") \
    X(PRMT,         INT32,   NONE,             permute,         "diii",    "") \
    X(UPRMT,        UNIFORM, NONE,             permute,         "diii",    "") \
    X(POPC,         SFU,     NONE,             count_bits,      "di",      "") \
    X(UPOPC,        UNIFORM, NONE,             count_bits,      "di",      "") \
    X(FLO,          SFU,     NONE,             find_leading,    "di",      "U32 SH") \
    X(UFLO,         UNIFORM, NONE,             find_leading,    "di",      "U32 SH") \
    X(BREV,         SFU,     NONE,             reverse_bits,    "di",      "") \
    \
    X(FADD,         FP32,    NONE,             float_add,       "dff",     "FTZ SAT") \
    X(FMUL,         FP32,    NONE,             float_multiply,  "dff",     "FTZ SAT RM RP RZ") \
    X(FFMA,         FP32,    NONE,             float_fma,       "dfff",    "FTZ SAT") \
    X(FSEL,         INT32,   NONE,             float_select,    "dffc",    "") \
    X(FMNMX,        INT32,   NONE,             float_min_max,   "dffc",    "FTZ") \
    X(FSETP,        INT32,   NONE,             float_compare,   "ppffc",   WG_COMPARE_FLOATS " FTZ") \
    X(MUFU,         SFU,     NONE,             float_function,  "df",      "RCP RSQ SQRT EX2 LG2 SIN COS") \
    X(DADD,         FP64,    NONE,             double_add,      "dgg",     "") \
    X(DMUL,         FP64,    NONE,             double_multiply, "dgg",     "") \
    X(DFMA,         FP64,    NONE,             double_fma,      "dggg",    "") \
    X(DSETP,        FP64,    NONE,             double_compare,  "ppggc",   WG_COMPARE_FLOATS) \
    X(I2F,          SFU,     NONE,             to_float,        "di",      "U32 RM RP RZ") \
    X(I2FP,         INT32,   NONE,             to_float,        "di",      "F32 U32 S32 RZ") \
    X(F2I,          SFU,     NONE,             to_integer,      "df",      "U32 FTZ TRUNC FLOOR CEIL NTZ") \
    \
    X(SHFL,         MEMORY,  SHUFFLE,          shuffle,         "pdiii",   "IDX UP DOWN BFLY") \
    X(VOTE,         INT32,   NONE,             vote,            "Dpc",     "ANY ALL") \
    X(VOTEU,        UNIFORM, NONE,             vote,            "Dpc",     "ANY ALL") \
    X(REDUX,        MEMORY,  SHUFFLE,          reduce_lanes,    "di",      "SUM MIN MAX OR XOR S32") \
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
