/* From a listing's lines to instructions. Anything unknown is refused by name. */
#ifndef WG_ISA_DECODE_H
#define WG_ISA_DECODE_H

#include "sim/isa/link.h"
#include "sim/isa/opcodes.h"

/* Fills in the linked code's instructions. One failure names every form that the model lacks. */
WgStatus wg_decode(WgLinkedCode *code, WgPlacedListing placed, WgVectors vectors, WgError *error);

/* How many adjacent registers it writes, from its destination on. */
uint32_t wg_result_words(const WgInstruction *instruction);

/* Sums up an instruction's banked reads. */
void wg_note_banks(WgInstruction *instruction);

#endif
