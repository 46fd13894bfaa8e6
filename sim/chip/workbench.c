#include "sim/chip/workbench.h"

#include <string.h>

enum { MOST_BENCH_ROUNDS = 16 };

/* The one tenant of an SM whose blocks are all new, if nothing but mail can point into its warps.
 */
static WgTenant *movable_tenant(const WgSm *sm) {
    if (sm->starting_count == 0) {
        return NULL;
    }
    WgTenant *tenant = sm->blocks[sm->starting[0]].tenant;
    const uint32_t resident = (uint32_t)__builtin_popcount(sm->resident_blocks);
    return sm->starting_count == resident &&
                   (uint32_t)__builtin_popcount(tenant->used_stacks) == resident &&
                   tenant->grid->decoded->code.is_synchronous && !tenant->outlasts_rounds
               ? tenant
               : NULL;
}

/* What was on the bench before depends on the thread, so no program may see it. */
static void clear_registers(const WgSm *sm, const WgGrid *grid) {
    WG_FOR_BITS_IN(slot, sm->runnable_slots) {
        memset(sm->warps[slot].state.registers, 0, grid->demand.rows_per_warp * sizeof(WgRow));
    }
}

static void *moved(const void *on_bench, const WgResidentWarp *bench, WgResidentWarp *home) {
    return on_bench != NULL ? (uint8_t *)home + ((const uint8_t *)on_bench - (const uint8_t *)bench)
                            : NULL;
}

/* Returns the slots of the warps that delivery will look at. */
static uint64_t redirect_mail(const WgSm *sm, const WgResidentWarp *bench) {
    uint64_t senders = 0;
    WG_FOR_MAIL_IN(mail, &sm->mailbox) {
        if (mail->kind == WG_MAIL_GLOBAL || mail->kind == WG_MAIL_REMOTE) {
            mail->access.result = moved(mail->access.result, bench, sm->warps);
            mail->access.succeeded = moved(mail->access.succeeded, bench, sm->warps);
        }
        senders |= (uint64_t)!wg_mail_only_moves_bytes(mail) << mail->slot;
    }
    return senders;
}

static void move_home(WgSm *sm, WgTenant *tenant, const WgResidentWarp *bench, uint64_t slots) {
    const uint64_t senders = redirect_mail(sm, bench);
    WG_FOR_BITS_IN(slot, slots) {
        const WgResidentWarp *warp = &bench[slot];
        if (warp->awaiting != WG_AWAITS_NOTHING || (senders >> slot & 1) != 0) {
            WgResidentWarp *own = memcpy(&sm->warps[slot], warp, offsetof(WgResidentWarp, groups));
            own->state.registers = moved(warp->state.registers, bench, sm->warps);
            memcpy(own->state.registers, warp->state.registers,
                   tenant->grid->demand.rows_per_warp * sizeof(WgRow));
            tenant->outlasts_rounds = true;
        }
    }
}

/* Other SMs stand still meanwhile, so neither the kernel nor an observer may be able to tell. */
static bool can_run_ahead(const WgSm *sm, const WgTenant *tenant) {
    return tenant != NULL && !tenant->grid->decoded->code.may_poll && sm->observer == NULL &&
           sm->runnable_slots != 0 && sm->mailbox.count == 0 && sm->fault.status == WG_OK;
}

void wg_run_round(WgSm *sm, const WgSmLoops *loops, void *bench, uint32_t instructions) {
    WgResidentWarp *const home = sm->warps;
    WgTenant *tenant = movable_tenant(sm);
    sm->warps = tenant != NULL ? bench : home;
    wg_sm_start_warps(sm);
    const uint64_t started = sm->runnable_slots;
    if (tenant != NULL) {
        clear_registers(sm, tenant->grid);
    }
    loops->run_untimed(sm, instructions, tenant == NULL);
    for (uint32_t done = 1; done < MOST_BENCH_ROUNDS && can_run_ahead(sm, tenant); done++) {
        wg_work_unpack(&tenant->work, &tenant->account.counters);
        loops->run_untimed(sm, instructions, false);
    }
    sm->warps = home;
    if (tenant != NULL) {
        move_home(sm, tenant, bench, started);
    }
}
