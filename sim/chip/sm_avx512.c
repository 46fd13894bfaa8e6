#define WG_VECTOR_BYTES 64
#include "sim/chip/issue.h"
#include "sim/chip/untimed.h"

const WgSmLoops wg_sm_avx512 = {run_timed, run_untimed};
