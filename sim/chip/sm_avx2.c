#define WG_VECTOR_BYTES 32
#include "sim/chip/issue.h"
#include "sim/chip/untimed.h"

const WgSmLoops wg_sm_avx2 = {run_timed, run_untimed};
