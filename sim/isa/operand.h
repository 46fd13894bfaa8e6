/* Registers, predicates and immediates, as nvdisasm prints them. Each parser returns false, and
 * may have changed its result, if the text is something else. */
#ifndef WG_ISA_OPERAND_H
#define WG_ISA_OPERAND_H

#include <stdbool.h>
#include <stdint.h>

enum { WG_UNIFORM_REGISTERS = 63, WG_OPERAND_TEXT_SIZE = 96 };

/* Past the last uniform register lies one more, where a constant operand is put to be read. The
 * decoder writes this name in the constant's place. */
enum { WG_CONSTANT_REGISTER = 80 };
#define WG_CONSTANT_REGISTER_NAME "URC"

/* P0 to P6 and PT come first, then UP0 to UP6 and UPT. */
enum { WG_PT = 7, WG_UP0 = 8, WG_UPT = 15, WG_PREDICATES = 16 };

/* RZ and URZ decode as the immediate 0, which also stands for "no destination". */
typedef enum { WG_IMMEDIATE, WG_REGISTER, WG_UNIFORM } WgOperandKind;

typedef struct {
    uint8_t kind; /* a WgOperandKind */
    uint8_t index;
    bool negate, invert, absolute; /* -a, ~a and |a| */
    bool reuse;
    uint32_t value; /* an immediate; the upper word of an fp64 one */
} WgOperand;

typedef struct {
    uint8_t index;
    bool invert;
} WgPredicate;

bool wg_parse_register(const char *text, WgOperand *operand);
bool wg_parse_predicate(const char *text, WgPredicate *predicate);

/* A source of one of these kinds, after `position` others:
 *
 *   i  integer      n  unsigned immediate      f  fp32      g  fp64      h  fp16 immediate
 *   z  RZ, and nothing else
 *
 * `encoding` is the instruction's, since the text hides a NaN's payload. */
bool wg_parse_source(char kind, const char *text, const uint64_t encoding[2], uint32_t position,
                     WgOperand *operand);

#endif
