#include "sim/chip/register_file.h"

void wg_register_file_init(WgRegisterFile *file, const WgMachine *machine) {
    *file = (WgRegisterFile){.read_window = machine->registers_read_window,
                             .in_use = machine->registers_banks == 2 ? 0 : UINT32_MAX,
                             .machine = machine};
    for (uint32_t index = 0, bank = 0; index < WG_COUNT(file->bank_of); index++) {
        file->bank_of[index] = (uint8_t)bank;
        bank = bank + 1 == machine->registers_banks ? 0 : bank + 1;
    }
}

uint64_t wg_register_file_read_each(WgRegisterFile *file, WgRow *registers,
                                    const WgInstruction *instruction, uint64_t now,
                                    WgCounters *counters) {
    const bool may_keep = file->machine->registers_reuse;
    uint32_t in_use = file->in_use & ~(uint32_t)instruction->reuse_places, hits = 0;
    uint64_t all_read = 0;
    for (uint32_t i = 0; i < instruction->read_count; i++) {
        const WgBankedRead *read = &instruction->reads[i];
        const uint32_t bank = file->bank_of[read->index];
        const uint32_t *row = registers[read->index];
        const uint32_t **reusable = &file->reusable[bank][read->position];
        const bool is_hit = *reusable == row, is_kept = read->reuse & may_keep;
        const uint64_t read_at = wg_read_bank(&file->bank_free_at[bank], !is_hit, now);
        all_read = WG_MAX(all_read, read_at);
        hits += is_hit;
        in_use |= (uint32_t)is_kept << wg_reuse_place(read);
        *reusable = is_kept ? row : NULL;
    }
    file->in_use = file->machine->registers_banks == 2 ? in_use : UINT32_MAX;
    counters->counts[WG_COUNTER_REUSE_HITS] += hits;
    return all_read;
}

void wg_register_file_borrow(WgRegisterFile *file, uint32_t turns, uint64_t now) {
    const uint32_t banks = file->machine->registers_banks;
    for (uint32_t bank = 0; bank < banks; bank++) {
        file->bank_free_at[bank] = WG_MAX(file->bank_free_at[bank], now) + (turns + bank) / banks;
    }
}
