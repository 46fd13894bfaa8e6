#include "sim/chip/chip.h"

#include "sim/chip/warp_pool.h"

#include <stdlib.h>

static void answer_warp(void *context, uint32_t sm, uint16_t ticket, uint64_t cycle) {
    wg_warp_answer(&((WgChip *)context)->sms[sm], ticket, cycle);
}

WgStatus wg_chip_create(WgChip *chip, const WgMachine *machine, WgError *error) {
    chip->machine = machine;
    chip->global.capacity = (uint64_t)machine->chip_memory << 20;
    chip->crossbar.l2 = &chip->l2;
    chip->crossbar.complete = answer_warp;
    chip->crossbar.context = chip;
    wg_network_init(&chip->network, machine);
    WG_TRY(wg_l2_create(&chip->l2, machine, error));
    chip->sms = calloc(machine->topology.sm_count, sizeof *chip->sms);
    if (chip->sms == NULL) {
        return WG_OUT_OF_MEMORY(error);
    }
    chip->sm_count = machine->topology.sm_count;
    for (uint32_t id = 0; id < chip->sm_count; id++) {
        WG_TRY(wg_sm_create(&chip->sms[id], id, machine, &chip->global, error));
        WG_TRY(wg_crossbar_connect(&chip->crossbar, &chip->sms[id].l1, error));
    }
    return WG_OK;
}

void wg_chip_free(WgChip *chip) {
    for (uint32_t id = 0; id < chip->sm_count; id++) {
        wg_sm_free(&chip->sms[id]);
    }
    free(chip->sms);
    wg_crossbar_free(&chip->crossbar);
    wg_l2_free(&chip->l2);
    wg_space_free(&chip->global);
}
