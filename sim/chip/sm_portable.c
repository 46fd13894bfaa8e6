#include "sim/chip/issue.h"
#include "sim/chip/untimed.h"

const WgSmLoops wg_sm_portable = {run_timed, run_untimed};
