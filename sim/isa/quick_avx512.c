#define WG_VECTOR_BYTES 64
#include "sim/isa/quick_handlers.h"

const WgQuickHandlers wg_quick_avx512 = WG_QUICK_HANDLERS;
