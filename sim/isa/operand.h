/* Reading one operand's text. Each function returns false if the text is not of its kind. */
#ifndef WG_ISA_OPERAND_H
#define WG_ISA_OPERAND_H

#include "sim/isa/instruction.h"

typedef enum { WG_AS_INTEGER, WG_AS_FLOAT16, WG_AS_FLOAT32, WG_AS_FLOAT64 } WgNumberForm;

/* R5, UR4 or RZ, with no sign or suffix. */
bool wg_parse_register(const char *text, WgOperand *operand);

/* A register or a number, with any -, ~, || and .reuse. `encoded` is the instruction's immediate
 * field, which holds the payload that the text of a NaN hides. */
bool wg_parse_source(const char *text, WgNumberForm form, uint32_t encoded, WgOperand *operand);

bool wg_parse_predicate(const char *text, WgPredicate *predicate);

/* [R2+UR4+0x10], desc[UR6][R2.64] and the like. */
bool wg_parse_address(const char *text, WgAddressOperand *address);

/* c[0x0][...]. No other bank is known. */
bool wg_parse_constant(const char *text, WgAddressOperand *address);

bool wg_parse_special(const char *text, WgOperand *operand);
bool wg_parse_convergence_barrier(const char *text, WgOperand *operand);

#endif
