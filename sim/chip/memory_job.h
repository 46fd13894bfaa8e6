/* One memory instruction on its way through an SM. */
#ifndef WG_CHIP_MEMORY_JOB_H
#define WG_CHIP_MEMORY_JOB_H

#include "sim/chip/warp_pool.h"

typedef struct {
    WgSm *sm;
    WgResidentWarp *warp;
    const WgInstruction *instruction;
    WgAccess *access;
    uint64_t now;
} WgMemoryJob;

static inline bool wg_has_result(const WgMemoryJob *job) {
    return job->access->kind == WG_LOAD || job->access->result != NULL ||
           job->access->succeeded != NULL;
}

static inline uint16_t wg_job_ticket(const WgMemoryJob *job) {
    return wg_ticket(wg_slot_of(job->sm, job->warp), job->instruction->control.write_scoreboard);
}

static inline uint16_t wg_ticket_for_result(const WgMemoryJob *job) {
    return wg_has_result(job) ? wg_job_ticket(job) : WG_NO_TICKET;
}

static inline void wg_await_result(const WgMemoryJob *job) {
    wg_scoreboard_await(&job->warp->boards, job->instruction->control.write_scoreboard,
                        WG_STALL_LONG_SCOREBOARD);
}

#endif
