/* What follows from an arithmetic instruction's modifiers and operands together. */
#ifndef WG_ISA_ARITHMETIC_FORM_H
#define WG_ISA_ARITHMETIC_FORM_H

#include "sim/api/status.h"
#include "sim/isa/instruction.h"

/* How many adjacent registers it reads for one source, and how many it writes. */
uint32_t wg_source_words(const WgInstruction *in, uint32_t source);
uint32_t wg_arithmetic_result_words(const WgInstruction *in);

/* The last step of decoding any instruction. It refuses a form that no handler serves. */
WgStatus wg_arithmetic_finish(WgInstruction *in, WgError *error);

#endif
