/* The words that follow an opcode, each declared once with the field that it sets. */
#ifndef WG_ISA_MODIFIERS_H
#define WG_ISA_MODIFIERS_H

#include <stdbool.h>
#include <stdint.h>

typedef enum {
    WG_FLAG_CARRY = 1 << 0, /* adds a carry, or continues a wider comparison */
    WG_FLAG_WIDE = 1 << 1,
    WG_FLAG_HIGH = 1 << 2,
    WG_FLAG_SIGN_EXTEND = 1 << 3,
    WG_FLAG_LEFT = 1 << 4,
    WG_FLAG_WRAP = 1 << 5,
    WG_FLAG_FLUSH = 1 << 6,
    WG_FLAG_SATURATE = 1 << 7,
    WG_FLAG_SHIFT_COUNT = 1 << 8,
    WG_FLAG_ARRIVE = 1 << 9,
    WG_FLAG_DEVICE_SCOPE = 1 << 10,
    WG_FLAG_IF_DIVERGED = 1 << 11,
} WgFlag;

typedef enum {
    WG_TYPE_DEFAULT,
    WG_TYPE_U8,
    WG_TYPE_S8,
    WG_TYPE_U16,
    WG_TYPE_S16,
    WG_TYPE_U32,
    WG_TYPE_S32,
    WG_TYPE_U64,
    WG_TYPE_S64,
    WG_TYPE_B128,
    WG_TYPE_F32,
    WG_TYPE_F64,
} WgType;

/* A comparison is the set of outcomes for which it holds. */
enum { WG_LESS = 1, WG_EQUAL = 2, WG_GREATER = 4, WG_UNORDERED = 8 };

typedef enum { WG_ROUND_NEAREST, WG_ROUND_DOWN, WG_ROUND_UP, WG_ROUND_ZERO } WgRounding;

typedef enum {
    WG_FUNCTION_NONE,
    WG_FUNCTION_AND,
    WG_FUNCTION_OR,
    WG_FUNCTION_XOR,
    WG_FUNCTION_ADD,
    WG_FUNCTION_MIN,
    WG_FUNCTION_MAX,
    WG_FUNCTION_EXCHANGE,
    WG_FUNCTION_COMPARE_SWAP,
    WG_FUNCTION_RCP,
    WG_FUNCTION_RSQ,
    WG_FUNCTION_SQRT,
    WG_FUNCTION_EX2,
    WG_FUNCTION_LG2,
    WG_FUNCTION_SIN,
    WG_FUNCTION_COS,
    WG_FUNCTION_INDEX,
    WG_FUNCTION_UP,
    WG_FUNCTION_DOWN,
    WG_FUNCTION_BUTTERFLY,
    WG_FUNCTION_ANY,
    WG_FUNCTION_ALL,
} WgFunction;

typedef struct {
    uint16_t flags;   /* WgFlag bits */
    uint8_t types[2]; /* WgType, in the order written */
    uint8_t comparison;
    uint8_t rounding; /* a WgRounding */
    uint8_t function; /* a WgFunction */
} WgModifiers;

/* PLAIN words only spell out what the opcode does anyway, or hint at cache policy. */
// clang-format off
#define WG_MODIFIERS(FLAG, TYPE, COMPARISON, ROUNDING, FUNCTION, PLAIN) \
    FLAG("X", CARRY) FLAG("EX", CARRY) FLAG("WIDE", WIDE) FLAG("HI", HIGH) \
    FLAG("SX32", SIGN_EXTEND) FLAG("L", LEFT) FLAG("W", WRAP) FLAG("FTZ", FLUSH) \
    FLAG("SAT", SATURATE) FLAG("SH", SHIFT_COUNT) FLAG("ARV", ARRIVE) FLAG("DIV", IF_DIVERGED) \
    FLAG("GPU", DEVICE_SCOPE) FLAG("SYS", DEVICE_SCOPE) \
    TYPE("U8", U8) TYPE("S8", S8) TYPE("U16", U16) TYPE("S16", S16) TYPE("U32", U32) \
    TYPE("32", U32) TYPE("S32", S32) TYPE("U64", U64) TYPE("64", U64) TYPE("S64", S64) \
    TYPE("128", B128) TYPE("F32", F32) TYPE("F64", F64) \
    COMPARISON("LT", WG_LESS) COMPARISON("EQ", WG_EQUAL) COMPARISON("GT", WG_GREATER) \
    COMPARISON("LE", WG_LESS | WG_EQUAL) COMPARISON("GE", WG_GREATER | WG_EQUAL) \
    COMPARISON("NE", WG_LESS | WG_GREATER) COMPARISON("NUM", WG_LESS | WG_EQUAL | WG_GREATER) \
    COMPARISON("NAN", WG_UNORDERED) COMPARISON("LTU", WG_LESS | WG_UNORDERED) \
    COMPARISON("EQU", WG_EQUAL | WG_UNORDERED) COMPARISON("GTU", WG_GREATER | WG_UNORDERED) \
    COMPARISON("LEU", WG_LESS | WG_EQUAL | WG_UNORDERED) \
    COMPARISON("GEU", WG_GREATER | WG_EQUAL | WG_UNORDERED) \
    COMPARISON("NEU", WG_LESS | WG_GREATER | WG_UNORDERED) \
    ROUNDING("RN", NEAREST) ROUNDING("RM", DOWN) ROUNDING("FLOOR", DOWN) ROUNDING("RP", UP) \
    ROUNDING("CEIL", UP) ROUNDING("RZ", ZERO) ROUNDING("TRUNC", ZERO) \
    FUNCTION("AND", AND) FUNCTION("OR", OR) FUNCTION("XOR", XOR) FUNCTION("ADD", ADD) \
    FUNCTION("SUM", ADD) FUNCTION("MIN", MIN) FUNCTION("MAX", MAX) FUNCTION("EXCH", EXCHANGE) \
    FUNCTION("CAS", COMPARE_SWAP) FUNCTION("RCP", RCP) FUNCTION("RSQ", RSQ) \
    FUNCTION("SQRT", SQRT) FUNCTION("EX2", EX2) FUNCTION("LG2", LG2) FUNCTION("SIN", SIN) \
    FUNCTION("COS", COS) FUNCTION("IDX", INDEX) FUNCTION("UP", UP) FUNCTION("DOWN", DOWN) \
    FUNCTION("BFLY", BUTTERFLY) FUNCTION("ANY", ANY) FUNCTION("ALL", ALL) \
    PLAIN("MOV") PLAIN("IADD") PLAIN("SHL") PLAIN("LUT") PLAIN("R") PLAIN("MMA") PLAIN("NTZ") \
    PLAIN("E") PLAIN("STRONG") PLAIN("SM") PLAIN("CTA") PLAIN("CONSTANT") PLAIN("SC") \
    PLAIN("SYNC") PLAIN("DEFER_BLOCKING") PLAIN("IVALL")
// clang-format on

/* False if the table lacks the word. */
bool wg_apply_modifier(const char *word, WgModifiers *modifiers);

static inline uint32_t wg_type_bytes(WgType type) {
    static const uint8_t bytes[] = {
        [WG_TYPE_DEFAULT] = 4, [WG_TYPE_U8] = 1,    [WG_TYPE_S8] = 1,  [WG_TYPE_U16] = 2,
        [WG_TYPE_S16] = 2,     [WG_TYPE_U32] = 4,   [WG_TYPE_S32] = 4, [WG_TYPE_U64] = 8,
        [WG_TYPE_S64] = 8,     [WG_TYPE_B128] = 16, [WG_TYPE_F32] = 4, [WG_TYPE_F64] = 8};
    return bytes[type];
}

#endif
