/* A sub-core's register file: rows of 32 lanes, dealt over banks by register number.
 *
 * A bank reads one row a cycle, and an instruction has a few cycles to read its operands. Once a
 * bank falls further behind than that, the dispatcher waits. The reuse cache holds one row for each
 * bank and operand position, kept where the compiler marks it, and saves that read. FP64 has a
 * cache of its own. Writes take a turn too, except those of plain arithmetic. */
#ifndef WG_CHIP_REGISTER_FILE_H
#define WG_CHIP_REGISTER_FILE_H

#include "sim/api/counters.h"
#include "sim/api/host.h"
#include "sim/api/machine.h"
#include "sim/isa/warp.h"

enum { WG_MAX_REGISTER_BANKS = 8 };

typedef struct {
    _Alignas(WG_HOST_LINE_BYTES) uint32_t read_window;
    uint32_t in_use; /* the set of places in the reuse cache that keep reads from going quickly */
    uint64_t bank_free_at[WG_MAX_REGISTER_BANKS];
    const WgMachine *machine;
    const uint32_t *reusable[WG_MAX_REGISTER_BANKS][WG_OPERAND_POSITIONS];
    uint8_t bank_of[UINT8_MAX + 1]; /* by register number */
} WgRegisterFile;

void wg_register_file_init(WgRegisterFile *file, const WgMachine *machine);

/* Reads them one by one, and returns when the last bank has done so. */
uint64_t wg_register_file_read_each(WgRegisterFile *file, WgRow *registers,
                                    const WgInstruction *instruction, uint64_t now,
                                    WgCounters *counters);

WG_INLINE uint64_t wg_read_bank(uint64_t *free_at, uint32_t reads, uint64_t now) {
    *free_at = WG_MAX(*free_at, now) + reads;
    return reads > 0 ? *free_at : 0;
}

/* Reads the operands of a warp whose first row is `registers`, for an instruction issued at `now`.
 * Returns the cycles that the dispatcher loses. With two banks and no reuse, counts are enough. */
WG_INLINE uint32_t wg_register_file_read(WgRegisterFile *file, WgRow *registers,
                                         const WgInstruction *instruction, uint64_t now,
                                         WgCounters *counters) {
    uint64_t all_read;
    if ((instruction->reuse_places & (file->in_use | WG_KEEPS_OPERAND)) != 0) {
        all_read = wg_register_file_read_each(file, registers, instruction, now, counters);
    } else {
        const uint64_t even = wg_read_bank(&file->bank_free_at[0], instruction->bank_turns[0], now);
        const uint64_t odd = wg_read_bank(&file->bank_free_at[1], instruction->bank_turns[1], now);
        all_read = WG_MAX(even, odd);
    }
    const uint64_t deadline = now + file->read_window;
    if (all_read <= deadline) {
        return 0;
    }
    counters->counts[WG_COUNTER_REGISTER_CONFLICT_CYCLES] += all_read - deadline;
    return (uint32_t)(all_read - deadline);
}

/* Keeps the banks for `turns` neighbouring registers, which a tensor core takes as it needs them.
 */
void wg_register_file_borrow(WgRegisterFile *file, uint32_t turns, uint64_t now);

#endif
