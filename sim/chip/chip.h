/* The whole chip, and how it runs a kernel.
 *
 * Nothing that one SM does reaches another sooner than an epoch, the shortest latency between SMs.
 * So each SM runs a whole epoch by itself; then the chip delivers their mail, settles their memory
 * requests and replaces the blocks that ended, all in a fixed order. Epochs lie on a fixed grid,
 * which makes a run the same wherever it is paused. Epochs in which nothing happens are skipped. */
#ifndef WG_CHIP_CHIP_H
#define WG_CHIP_CHIP_H

#include "sim/chip/gpc.h"
#include "sim/chip/model.h"
#include "sim/chip/sm.h"
#include "sim/memory/crossbar.h"

typedef struct {
    const WgMachine *machine;
    WgSpaceMap global;
    uint32_t sm_count;
    WgSm *sms;
    WgCrossbar crossbar;
    WgL2 l2;
    WgSmNetwork network;
    uint64_t cycle; /* runs on from kernel to kernel */
} WgChip;

/* `chip` must be zeroed and stay where it is, and be freed whatever the status. */
WgStatus wg_chip_create(WgChip *chip, const WgMachine *machine, WgError *error);
void wg_chip_free(WgChip *chip);

/* Runs a grid to its end, and fills in the kernel's time, counters and reserved placement. After a
 * failure the chip can only be freed. */
WgStatus wg_chip_run(WgChip *chip, const WgGrid *grid, const WgModelOptions *options,
                     uint32_t kernel_number, WgKernelRecord *kernel, WgError *error);

#endif
