#include "sim/chip/chip.h"

#include "sim/api/large_pages.h"
#include "sim/chip/host_pages.h"
#include "sim/chip/sm_l1.h"

#include <math.h>
#include <stdlib.h>

static void answer_warp(void *context, uint32_t sm, WgAnswer answer, uint64_t now) {
    wg_sm_receive(&((WgChip *)context)->sms[sm], answer, now);
}

static WgStatus create_clusters(WgChip *chip, WgError *error) {
    const uint32_t capacity = wg_chip_capacity(chip);
    chip->clusters = calloc(capacity, sizeof *chip->clusters);
    chip->unused_clusters = calloc(capacity, sizeof *chip->unused_clusters);
    chip->wave = calloc(capacity + 1, sizeof *chip->wave);
    if (chip->clusters == NULL || chip->unused_clusters == NULL || chip->wave == NULL) {
        return WG_OUT_OF_MEMORY(error);
    }
    for (; chip->unused_count < capacity; chip->unused_count++) {
        chip->unused_clusters[chip->unused_count] = chip->unused_count;
    }
    return WG_OK;
}

static size_t sm_bytes(const WgMachine *machine) {
    return wg_large_size(machine->topology.sm_count * sizeof(WgSm));
}

WgStatus wg_chip_create(WgChip *chip, const WgMachine *machine, const WgSpaceMap *global,
                        WgError *error) {
    chip->machine = machine;
    chip->global = global;
    chip->clock_mhz = machine->chip_clock;
    chip->crossbar.l2 = &chip->l2;
    chip->crossbar.complete = answer_warp;
    chip->crossbar.context = chip;
    wg_network_init(&chip->network, machine);
    WG_TRY(wg_l2_create(&chip->l2, machine, error));
    const uint32_t count = machine->topology.sm_count;
    const size_t room = wg_sm_room_bytes(machine), annex = wg_sm_annex_bytes(machine);
    chip->sms = wg_large_map(sm_bytes(machine));
    chip->rooms = wg_large_map(count * room);
    chip->annexes = wg_host_map(count * annex);
    chip->bench_bytes = wg_crew_hands(chip->crew) * wg_sm_warp_bytes(machine);
    chip->benches = wg_host_map(chip->bench_bytes);
    if (chip->sms == NULL || chip->benches == NULL || chip->rooms == NULL ||
        chip->annexes == NULL) {
        return WG_OUT_OF_MEMORY(error);
    }
    wg_chip_expect_sms(chip, sm_bytes(machine));
    chip->claims = wg_crew_hands(chip->crew) >= WG_LARGE_CREW ? wg_claims_create() : NULL;
    chip->sm_count = count;
    chip->first_gpc = machine->gigathread_first_gpc;
    WG_TRY(create_clusters(chip, error));
    for (uint32_t id = 0; id < count; id++) {
        wg_sm_init(&chip->sms[id], id, machine, global, chip->rooms + id * room,
                   (WgSmAnnex *)(chip->annexes + id * annex));
        chip->sms[id].crew = chip->crew;
        wg_crossbar_connect(&chip->crossbar, &chip->sms[id].l1);
    }
    return WG_OK;
}

void wg_chip_set_clock(WgChip *chip, const WgKernelCode *kernel) {
    const double slowdown = kernel->lowers_clock ? chip->machine->tensor_slowdown / 100 : 0;
    chip->clock_mhz = (uint32_t)ceil(chip->machine->chip_clock * (1 - slowdown));
    wg_l2_set_clock(&chip->l2, chip->clock_mhz);
}

void wg_chip_free(WgChip *chip) {
    for (uint32_t id = 0; id < chip->sm_count; id++) {
        wg_sm_free(&chip->sms[id]);
    }
    if (chip->machine != NULL) {
        const uint32_t count = chip->machine->topology.sm_count;
        wg_host_unmap(chip->sms, sm_bytes(chip->machine));
        wg_host_unmap(chip->rooms, count * wg_sm_room_bytes(chip->machine));
        wg_host_unmap(chip->annexes, count * wg_sm_annex_bytes(chip->machine));
    }
    wg_host_unmap(chip->benches, chip->bench_bytes);
    wg_claims_free(chip->claims);
    wg_l2_free(&chip->l2);
    free(chip->clusters);
    free(chip->unused_clusters);
    free(chip->wave);
}
