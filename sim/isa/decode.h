/* From a kernel's listing to instructions. Whatever the tables lack is refused by name. */
#ifndef WG_ISA_DECODE_H
#define WG_ISA_DECODE_H

#include "sim/isa/listing.h"
#include "sim/isa/opcodes.h"

/* Fills `code`, which has room for the kernel's lines. Decoded code keeps within its registers and
 * its instructions, whatever the listing said. */
WgStatus wg_decode(const WgKernelListing *kernel, WgVectors vectors, WgInstruction *code,
                   WgError *error);

/* The registers that an instruction writes, from its destination on. */
uint32_t wg_result_words(const WgInstruction *in);

#endif
