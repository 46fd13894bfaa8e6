/* The rows of opcodes.h that compute a value from registers. */
#ifndef WG_ISA_OPCODES_ARITHMETIC_H
#define WG_ISA_OPCODES_ARITHMETIC_H

#define WG_ORDERINGS "LT EQ LE GT NE GE AND OR XOR"
#define WG_COMPARE_FLOATS WG_ORDERINGS " LTU EQU LEU GTU NEU GEU NUM NAN"
#define WG_DIRECTED "RM RP RZ"
#define WG_TO_WHOLE "FLOOR CEIL TRUNC FTZ"
#define WG_INTEGER_TYPES "U8 S8 U16 S16 U32 S32 U64 S64"
#define WG_FLOAT_TYPES "F16 BF16 F32 F64"
#define WG_PACKED_TYPES "U32 S32 U16x2 S16x2 U8x4 S8x4"
#define WG_PACKINGS "PACK_AB PACK_B MERGE_C PACK_AB_MERGE_C UNPACK_B UNPACK_B_MERGE_C"

/* A row and its uniform namesake. */
#define WG_WITH_UNIFORM(X, name, pipe, ...) \
    X(name, pipe, __VA_ARGS__) X(U##name, UNIFORM, __VA_ARGS__)

// clang-format off
#define WG_ARITHMETIC_OPCODES(X) \
    WG_WITH_UNIFORM(X, MOV,    INT32,   NONE,    move,              "dq",       "64") \
    WG_WITH_UNIFORM(X, SEL,    INT32,   NONE,    select,            "dqqc",     "64") \
    X(R2UR,                    CONTROL, NONE,    move_to_uniform,   "Pdi",      "OR") \
    X(P2R,                     INT32,   NONE,    pack_predicates,   "drII",     "B1 B2 B3") \
    X(UP2UR,                   UNIFORM, NONE,    pack_predicates,   "drII",     "B1 B2 B3") \
    X(R2P,                     INT32,   NONE,    unpack_predicates, "raI",      "") \
    X(UR2UP,                   UNIFORM, NONE,    unpack_predicates, "raI",      "") \
    \
    X(IADD,                    INT32,   NONE,    add,               "dPqqC",    "X 64") \
    WG_WITH_UNIFORM(X, IADD3,  INT32,   NONE,    add,               "dPPqqqCC", "X 64") \
    WG_WITH_UNIFORM(X, IMAD,   IMAD,    NONE,    multiply_add,      "dPiiiC",   "MOV IADD SHL U32 WIDE HI X") \
    WG_WITH_UNIFORM(X, LEA,    INT32,   NONE,    shift_add,         "dPiiiIC",  "HI X SX32") \
    WG_WITH_UNIFORM(X, IABS,   INT32,   NONE,    absolute,          "di",       "") \
    WG_WITH_UNIFORM(X, IMNMX,  INT32,   NONE,    min_max,           "PPdqqcC",  "U32 S32 U64 S64") \
    WG_WITH_UNIFORM(X, ISETP,  INT32,   NONE,    compare,           "ppqqcC",   WG_ORDERINGS " U32 U64 S64 EX") \
    \
    WG_WITH_UNIFORM(X, VIADD,  IMAD,    NONE,    packed_add,        "dii",      WG_PACKED_TYPES " 16x2 ISAT") \
    WG_WITH_UNIFORM(X, VIMNMX, INT32,   NONE,    packed_min_max,    "dPPiic",   WG_PACKED_TYPES " RELU") \
    X(VIMNMX3,                 INT32,   NONE,    packed_min_max,    "diiic",    WG_PACKED_TYPES " RELU") \
    X(VIADDMNMX,               INT32,   NONE,    add_min_max,       "diiic",    WG_PACKED_TYPES " RELU") \
    X(VABSDIFF,                INT32,   NONE,    distance,          "diii",     "U32") \
    X(VABSDIFF4,               INT32,   NONE,    distance,          "diii",     "U8 ACC") \
    X(IDP,                     IMAD,    NONE,    dot_product,       "diii",     "2A 4A LO HI U8 S8 U16 S16") \
    \
    WG_WITH_UNIFORM(X, LOP3,   INT32,   NONE,    logic,             "Pdiiinc",  "LUT") \
    WG_WITH_UNIFORM(X, PLOP3,  INT32,   NONE,    predicate_logic,   "ppjjjnn",  "LUT") \
    WG_WITH_UNIFORM(X, SHF,    INT32,   NONE,    funnel_shift,      "diii",     "L R W U32 S32 U64 S64 HI") \
    WG_WITH_UNIFORM(X, PRMT,   INT32,   NONE,    permute,           "diii",     "F4E B4E RC8 ECL ECR RC16") \
    WG_WITH_UNIFORM(X, BMSK,   INT32,   NONE,    bit_mask,          "dii",      "W") \
    WG_WITH_UNIFORM(X, SGXT,   INT32,   NONE,    extend_field,      "dii",      "W U32") \
    WG_WITH_UNIFORM(X, POPC,   SFU,     NONE,    count_bits,        "di",       "") \
    WG_WITH_UNIFORM(X, FLO,    SFU,     NONE,    find_leading,      "di",       "U32 SH") \
    WG_WITH_UNIFORM(X, BREV,   SFU,     NONE,    reverse_bits,      "di",       "") \
    \
    WG_WITH_UNIFORM(X, FADD,   FP32,    NONE,    float_add,         "dff",      WG_DIRECTED " FTZ SAT") \
    WG_WITH_UNIFORM(X, FMUL,   FP32,    NONE,    float_multiply,    "dff",      WG_DIRECTED " FTZ SAT M2 M4 M8 D2 D4 D8") \
    WG_WITH_UNIFORM(X, FFMA,   FP32,    NONE,    float_fma,         "dfff",     WG_DIRECTED " FTZ SAT") \
    WG_WITH_UNIFORM(X, FSEL,   INT32,   NONE,    float_select,      "dffc",     "FTZ") \
    WG_WITH_UNIFORM(X, FMNMX,  INT32,   NONE,    float_min_max,     "dffc",     "FTZ NAN XORSIGN") \
    WG_WITH_UNIFORM(X, FSETP,  INT32,   NONE,    float_compare,     "ppffc",    WG_COMPARE_FLOATS " FTZ") \
    WG_WITH_UNIFORM(X, FSET,   INT32,   NONE,    float_truth,       "dffc",     WG_COMPARE_FLOATS " FTZ BF") \
    X(FCHK,                    SFU,     NONE,    check_division,    "pff",      "") \
    X(MUFU,                    SFU,     NONE,    transcendental,    "de",       "RCP RSQ SQRT EX2 LG2 SIN COS TANH RCP64H RSQ64H F16 BF16") \
    \
    X(DADD,                    FP64,    NONE,    double_add,        "dgg",      WG_DIRECTED) \
    X(DMUL,                    FP64,    NONE,    double_multiply,   "dgg",      WG_DIRECTED) \
    X(DFMA,                    FP64,    NONE,    double_fma,        "dggg",     WG_DIRECTED) \
    X(DSETP,                   FP64,    NONE,    double_compare,    "ppggc",    WG_COMPARE_FLOATS " MIN MAX") \
    \
    X(HADD2,                   IMAD,    NONE,    half_add,          "dhhH",     "BF16_V2 FTZ SAT F32") \
    X(HMUL2,                   IMAD,    NONE,    half_multiply,     "dhhH",     "BF16_V2 FTZ SAT") \
    X(HFMA2,                   IMAD,    NONE,    half_fma,          "dhhhH",    "BF16_V2 FTZ SAT RELU MMA") \
    X(HMNMX2,                  INT32,   NONE,    half_min_max,      "dhhHc",    "BF16_V2 FTZ NAN XORSIGN") \
    X(HSETP2,                  INT32,   NONE,    half_compare,      "pphhHc",   WG_COMPARE_FLOATS " BF16_V2 FTZ") \
    X(HSET2,                   INT32,   NONE,    half_truth,        "dhhHc",    WG_COMPARE_FLOATS " BF16_V2 FTZ BF") \
    \
    WG_WITH_UNIFORM(X, I2F,    SFU,     NONE,    to_float,          "da",       WG_INTEGER_TYPES " " WG_FLOAT_TYPES " " WG_DIRECTED) \
    WG_WITH_UNIFORM(X, I2FP,   INT32,   NONE,    to_float,          "di",       "F32 U32 S32 RZ") \
    WG_WITH_UNIFORM(X, F2I,    SFU,     NONE,    to_integer,        "de",       WG_INTEGER_TYPES " " WG_FLOAT_TYPES " " WG_TO_WHOLE " NTZ") \
    WG_WITH_UNIFORM(X, F2IP,   INT32,   NONE,    pack_floats_as_integers, "deea", "U8 S8 F32 TRUNC NTZ") \
    WG_WITH_UNIFORM(X, F2F,    SFU,     NONE,    change_format,     "de",       WG_FLOAT_TYPES " " WG_DIRECTED " FTZ") \
    WG_WITH_UNIFORM(X, F2FP,   INT32,   NONE,    pack_floats,       "deEE",     WG_PACKINGS " F16 BF16 TF32 E4M3 E5M2 F32 RZ RELU SATFINITE") \
    WG_WITH_UNIFORM(X, FRND,   SFU,     NONE,    round_float,       "de",       WG_FLOAT_TYPES " " WG_TO_WHOLE) \
    WG_WITH_UNIFORM(X, I2I,    INT32,   NONE,    saturate_integer,  "di",       "U8 S8 U16 S16 S32 SAT") \
    WG_WITH_UNIFORM(X, I2IP,   INT32,   NONE,    pack_integers,     "diia",     "U2 S2 U4 S4 U8 S8 U16 S16 S32 SAT") \
    \
    X(SHFL,                    MEMORY,  SHUFFLE, shuffle,           "pdiii",    "IDX UP DOWN BFLY") \
    X(VOTE,                    INT32,   NONE,    vote,              "Dpc",      "ANY ALL EQ") \
    X(VOTEU,                   UNIFORM, NONE,    vote,              "Dpc",      "ANY ALL EQ") \
    X(MATCH,                   MEMORY,  SHUFFLE, match,             "Pdq",      "ANY ALL U64") \
    X(REDUX,                   MEMORY,  SHUFFLE, reduce_lanes,      "di",       "SUM MIN MAX OR XOR S32") \
    X(ELECT,                   UNIFORM, NONE,    elect,             "pdc|pdi",  "")
// clang-format on

#define WG_ARITHMETIC_ROW(name, ...) WG_ARITHMETIC_ROW_##name,
enum { WG_ARITHMETIC_OPCODES(WG_ARITHMETIC_ROW) WG_ARITHMETIC_OPCODE_COUNT };
#undef WG_ARITHMETIC_ROW

#endif
