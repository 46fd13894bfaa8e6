#include "sim/chip/agenda.h"

#include "sim/chip/warp_pool.h"

/* Warps that spin on an mbarrier never leave their SM idle. */
enum { ROUNDS_OF_DELAY = 4 };

static bool is_sooner(const WgAppointment *a, const WgAppointment *b) {
    return a->due != b->due ? a->due < b->due : (int32_t)(a->order - b->order) < 0;
}

/* Puts an appointment into the heap's hole, and moves it up or down to where it belongs. */
static void fill_hole(WgAgenda *agenda, uint32_t hole, WgAppointment appointment) {
    WgAppointment *heap = agenda->heap;
    for (; hole > 0 && is_sooner(&appointment, &heap[(hole - 1) / 2]); hole = (hole - 1) / 2) {
        heap[hole] = heap[(hole - 1) / 2];
    }
    for (uint32_t child; (child = 2 * hole + 1) < agenda->scheduled; hole = child) {
        child += child + 1 < agenda->scheduled && is_sooner(&heap[child + 1], &heap[child]);
        if (!is_sooner(&heap[child], &appointment)) {
            break;
        }
        heap[hole] = heap[child];
    }
    heap[hole] = appointment;
    agenda->next_cycle = agenda->scheduled > 0 ? heap[0].due : UINT64_MAX;
}

static void unschedule(WgAgenda *agenda, uint32_t position) {
    fill_hole(agenda, position, agenda->heap[--agenda->scheduled]);
}

static void release(WgSm *sm, WgEvent *event) {
    event->next_free = sm->agenda.first_free;
    sm->agenda.first_free = (uint32_t)(event - sm->agenda.events) + 1;
    sm->blocks[event->place].events--;
}

static void let_earliest_happen(WgSm *sm) {
    WgEvent *event = &sm->agenda.events[sm->agenda.heap[0].event];
    unschedule(&sm->agenda, 0);
    event->happen(sm, event);
    release(sm, event);
    wg_block_settle(sm, event->place, event->cycle);
}

bool wg_agenda_make_room(WgSm *sm) {
    const WgAgenda *agenda = &sm->agenda;
    while (agenda->first_free == 0 && agenda->ever_used == WG_AGENDA_EVENTS) {
        if (agenda->scheduled == 0) {
            sm->fault.status = WG_FAIL_AS(&sm->fault.error, WG_FAILED, WG_CAUSE_UNSUPPORTED,
                                          "an SM of the model holds at most %d copies that wait "
                                          "for the crossbar; lower l1.miss_queue",
                                          WG_AGENDA_EVENTS);
            return false;
        }
        let_earliest_happen(sm);
    }
    return true;
}

WgEvent *wg_agenda_add(WgSm *sm, uint32_t place, WgHappening happen) {
    WgAgenda *agenda = &sm->agenda;
    if (!wg_agenda_make_room(sm)) {
        return NULL;
    }
    WgEvent *event;
    if (agenda->first_free != 0) {
        event = &agenda->events[agenda->first_free - 1];
        agenda->first_free = event->next_free;
    } else {
        event = &agenda->events[agenda->ever_used++];
    }
    event->happen = happen;
    event->place = place;
    event->cycle = 0;
    sm->blocks[place].events++;
    sm->blocks[place].is_recorded = false;
    sm->ended_blocks &= ~(1U << place);
    return event;
}

void wg_agenda_schedule(WgSm *sm, WgEvent *event, uint64_t cycle) {
    WgAgenda *agenda = &sm->agenda;
    event->cycle = WG_MAX(event->cycle, cycle);
    const WgAppointment added = {sm->is_timed ? event->cycle : agenda->round + ROUNDS_OF_DELAY,
                                 agenda->orders++, (uint32_t)(event - agenda->events)};
    fill_hole(agenda, agenda->scheduled++, added);
}

void wg_agenda_cancel(WgSm *sm, WgEvent *event) {
    uint32_t position = 0;
    while (&sm->agenda.events[sm->agenda.heap[position].event] != event) {
        position++;
    }
    unschedule(&sm->agenda, position);
    release(sm, event);
}

uint16_t wg_agenda_ticket(const WgSm *sm, const WgEvent *event) {
    return (uint16_t)(WG_FIRST_EVENT_TICKET + (event - sm->agenda.events));
}

void wg_agenda_run(WgSm *sm, uint64_t now) {
    while (sm->agenda.next_cycle <= now) {
        let_earliest_happen(sm);
    }
}

void wg_agenda_run_untimed(WgSm *sm, bool is_idle) {
    WgAgenda *agenda = &sm->agenda;
    agenda->round += is_idle ? ROUNDS_OF_DELAY : 1;
    wg_agenda_run(sm, agenda->round);
}
