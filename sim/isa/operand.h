/* Registers, predicates and immediates, as nvdisasm prints them. Each parser returns false, and
 * may have changed its result, if the text is something else. */
#ifndef WG_ISA_OPERAND_H
#define WG_ISA_OPERAND_H

#include <stdbool.h>
#include <stdint.h>

enum { WG_UNIFORM_REGISTERS = 80, WG_OPERAND_TEXT_SIZE = 96 };

/* Past the last uniform register lies one more, where a constant operand is put to be read. The
 * decoder writes this name in the constant's place. */
enum { WG_CONSTANT_REGISTER = 80 };
#define WG_CONSTANT_REGISTER_NAME "URC"

/* P0 to P6 and PT come first, then UP0 to UP6 and UPT. */
enum { WG_PT = 7, WG_UP0 = 8, WG_UPT = 15, WG_PREDICATES = 16 };

/* RZ and URZ decode as the immediate 0, which also stands for "no destination". */
typedef enum { WG_IMMEDIATE, WG_REGISTER, WG_UNIFORM } WgOperandKind;

/* What an instruction takes of an operand. */
typedef enum {
    WG_PART_WHOLE,
    WG_PART_BYTE_1, /* these three say where a narrow value starts */
    WG_PART_BYTE_2,
    WG_PART_BYTE_3,
    WG_PART_LOW_TWICE, /* these four make a pair of halves */
    WG_PART_HIGH_TWICE,
    WG_PART_SWAPPED, /* and the half that comes down is negated */
    WG_PART_FLOAT_TWICE,
    WG_PART_SIGN,
    WG_PART_PREDICATE, /* not a register at all: `index` and `invert` are a WgPredicate's */
    /* An immediate whose format the modifiers decide. wg_arithmetic_finish leaves none of these. */
    WG_PART_DOUBLE,
    WG_PART_ENCODED,
} WgPart;

typedef struct {
    uint8_t kind; /* a WgOperandKind */
    uint8_t index;
    uint8_t part;                  /* a WgPart */
    bool negate, invert, absolute; /* -a, ~a and |a| */
    bool reuse;
    uint32_t value, upper; /* an immediate's two words */
} WgOperand;

typedef struct {
    uint8_t index;
    bool invert;
} WgPredicate;

bool wg_parse_register(const char *text, WgOperand *operand);
bool wg_parse_predicate(const char *text, WgPredicate *predicate);

/* A source of one of these kinds, after `position` others:
 *
 *   i  integer             q  integer, and a pair if the type has 64 bits
 *   a  part of an integer  n  unsigned immediate
 *   f  fp32                g  fp64
 *   h  two halves, or one half of an immediate
 *   e  floating point, of the source type that the modifiers name
 *   j  predicate, or a register's sign
 *   r  all predicates, as the index of the first
 *
 * `encoding` is the instruction's, since the text hides a NaN's payload. */
bool wg_parse_source(char kind, const char *text, const uint64_t encoding[2], uint32_t position,
                     WgOperand *operand);

#endif
