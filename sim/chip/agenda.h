/* What an SM will do later on behalf of its blocks: land a copy's bytes, signal an mbarrier.
 *
 * An event is a function and a few hundred bytes for it. It happens before any warp issues in its
 * cycle, and events of one cycle happen in the order of their scheduling. A block does not end
 * while it has events. The agenda lies in its SM's annex, which snapshots cover.
 *
 * A functional run has no cycles. There events happen in the order of their scheduling, as late as
 * they can: between two rounds, once no warp of the SM can run or some rounds have passed. So a
 * kernel that does not wait for a copy reads stale bytes in either mode.
 *
 * A full agenda makes room by letting its earliest event happen at once, with its own cycle. */
#ifndef WG_CHIP_AGENDA_H
#define WG_CHIP_AGENDA_H

#include "sim/api/base.h"

enum { WG_AGENDA_EVENTS = 512, WG_EVENT_BYTES = 416, WG_FIRST_EVENT_TICKET = 1 << 15 };

typedef struct WgSm WgSm;
typedef struct WgEvent WgEvent;

/* It may change its own SM only, and may add events. */
typedef void (*WgHappening)(WgSm *sm, const WgEvent *event);

struct WgEvent {
    WgHappening happen;
    uint64_t cycle;
    uint32_t place;     /* of its block */
    uint32_t next_free; /* counted from 1 */
    _Alignas(8) uint8_t payload[WG_EVENT_BYTES];
};

/* An event's payload, as a type that must fit. */
#define WG_PAYLOAD(Type, event) \
    ((void)sizeof(char[sizeof(Type) <= WG_EVENT_BYTES ? 1 : -1]), (Type *)(event)->payload)

typedef struct {
    uint64_t due; /* a cycle, or in a functional run a round */
    uint32_t order, event;
} WgAppointment;

typedef struct {
    uint64_t next_cycle; /* UINT64_MAX if nothing is scheduled */
    uint64_t round;
    uint32_t scheduled, orders;
    uint32_t ever_used, first_free;
    WgAppointment *heap;
    WgEvent *events;
} WgAgenda;

/* An event for the block at `place`. The caller fills its payload, and then either schedules it or
 * sends its ticket. NULL, with the SM stopped, if there is no room. */
WgEvent *wg_agenda_add(WgSm *sm, uint32_t place, WgHappening happen);

/* Does now what adding the next event would have to. False, with the SM stopped, if it cannot. */
bool wg_agenda_make_room(WgSm *sm);

/* `cycle` lies after the SM's present one. Between epochs the chip may schedule on any SM, from the
 * epoch's end on. */
void wg_agenda_schedule(WgSm *sm, WgEvent *event, uint64_t cycle);

/* For an L1 request or for mail. The answer to it schedules the event, for the later of the
 * answer's cycle and the event's own, which starts as 0. */
uint16_t wg_agenda_ticket(const WgSm *sm, const WgEvent *event);

/* Drops a scheduled event of a block that still has warps. */
void wg_agenda_cancel(WgSm *sm, WgEvent *event);

/* Lets the events up to `now` happen. */
void wg_agenda_run(WgSm *sm, uint64_t now);

/* The same at the start of a functional run's round. */
void wg_agenda_run_untimed(WgSm *sm, bool is_idle);

#endif
