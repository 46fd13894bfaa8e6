/* When a chip takes the host's memory, and gives it back. None of this changes a result.
 *
 * A large page takes the host half a millisecond to clear, and all threads would wait for the one
 * that meets it within an epoch. So they clear those that are sure to be used beforehand, side by
 * side. So too with small pages that are read first, since the write after that interrupts every
 * core. */
#ifndef WG_CHIP_HOST_PAGES_H
#define WG_CHIP_HOST_PAGES_H

#include "sim/chip/chip.h"

/* Before the SMs, which take that many bytes, are set up. */
void wg_chip_expect_sms(WgChip *chip, size_t bytes);

/* Before a grid starts. Only a chip that is alone in the run has large pages for its SMs' registers
 * and tags, since those cost the host all of them, used or not. */
void wg_chip_expect_grid(WgChip *chip, const WgGrid *grid, const WgLaunch *launch, bool is_timed,
                         bool is_alone);

/* Before a copy or a fill that leaves its bytes in L2. `crew` is the one that will move them. */
void wg_chip_expect_transfer(WgChip *chip, WgCrew *crew, uint64_t bytes);

/* Gives back the memory of the SMs' warps, registers and queues, if the chip has run and is empty.
 * It does so only once: a chip that is needed again is likely to be needed often. */
void wg_chip_vacate(WgChip *chip);

#endif
