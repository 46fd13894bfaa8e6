/* One shuffle, vote, match or reduction over lanes that wait at different instructions. */
#ifndef WG_ISA_JOINT_H
#define WG_ISA_JOINT_H

#include "sim/isa/execution.h"

/* Runs the next instruction of these parked lanes as one, each lane with its own operands, and
 * moves them past it. Lanes that share a PC are left to run it in the usual way. */
void wg_run_jointly(const WgExecution *run, uint32_t lanes);

#endif
