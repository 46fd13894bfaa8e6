/* The rows of opcodes.h that compute a value from registers. */
#ifndef WG_ISA_OPCODES_ARITHMETIC_H
#define WG_ISA_OPCODES_ARITHMETIC_H

#define WG_COMPARE_INTEGERS "LT EQ LE GT NE GE AND OR XOR U32 EX"
#define WG_COMPARE_FLOATS "LT EQ LE GT NE GE LTU EQU LEU GTU NEU GEU NUM NAN AND OR XOR"

// clang-format off
#define WG_ARITHMETIC_OPCODES(X) \
    X(MOV,          INT32,   NONE,             move,            "di",      "") \
    X(UMOV,         UNIFORM, NONE,             move,            "di",      "") \
    X(R2UR,         CONTROL, NONE,             move,            "di",      "") \
    X(SEL,          INT32,   NONE,             select,          "diic",    "") \
    X(USEL,         UNIFORM, NONE,             select,          "diic",    "") \
    X(HFMA2,        IMAD,    NONE,             move_halves,     "dzzhh",   "MMA") \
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
    X(REDUX,        MEMORY,  SHUFFLE,          reduce_lanes,    "di",      "SUM MIN MAX OR XOR S32")
// clang-format on

#endif
