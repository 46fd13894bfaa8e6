/* Matches an instruction's operands to the letters of its row in opcodes.h. */
#ifndef WG_ISA_BINDING_H
#define WG_ISA_BINDING_H

#include "sim/isa/link.h"

/* Where a texture instruction keeps its operands among the sources. A surface's handle is there
 * too. */
enum {
    WG_TEXTURE_FIRST,
    WG_TEXTURE_SECOND,
    WG_TEXTURE_HANDLE,
    WG_TEXTURE_UPPER_RESULT,
    WG_TEXTURE_CHANNELS
};

typedef struct {
    const WgLinkedCode *code;
    const uint64_t *encoding;
    char *const *words;
    size_t count;
} WgOperandTexts;

/* `in` has its opcode and modifiers, and in code_address its own. *reads_constant says that
 * in->address is a constant to put into WG_CONSTANT_REGISTER first. */
WgStatus wg_bind_operands(const WgOperandTexts *texts, WgInstruction *in, bool *reads_constant,
                          WgError *error);

#endif
