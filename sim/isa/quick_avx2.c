#define WG_VECTOR_BYTES 32
#include "sim/isa/quick_handlers.h"

const WgQuickHandlers wg_quick_avx2 = WG_QUICK_HANDLERS;
