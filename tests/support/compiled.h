/* Device code that a test writes or reads, compiled with the toolkit for whichever device runs it.
 */
#ifndef WG_TESTS_COMPILED_H
#define WG_TESTS_COMPILED_H

#include "sim/api/device.h"
#include "sim/isa/opcodes.h"

typedef struct {
    const char *file_name; /* ends in .cu or .ptx */
    const char *text;
    const char *flag; /* one for nvcc, such as "-O2" or "-G" */
} Source;

/* If `uses` is not NULL, it is set for each opcode in the machine code. */
WgStatus load_source(WgDevice *device, Source source, bool uses[WG_OPCODE_COUNT],
                     WgModuleId *module, WgError *error);

WgStatus upload_zeros(WgDevice *device, uint64_t bytes, WgAddress *address, WgError *error);

#endif
