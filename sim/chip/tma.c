#include "sim/chip/diagnosis.h"
#include "sim/chip/mbarrier.h"
#include "sim/chip/warp_pool.h"

#include <math.h>
#include <string.h>

/* The first leaves room on the agenda. Past it, or with L1's queue full, the unit tries again. */
enum { MOST_PIECES_IN_FLIGHT = 128, RETRY_CYCLES = 32 };

_Static_assert(sizeof(WgTmaPiece) <= WG_EVENT_BYTES, "an event holds a piece");

/* A piece, with what it asks of L2 and how long it keeps the unit. */
typedef struct {
    WgTmaPiece piece;
    WgFootprint lines;
    uint32_t turns, sectors;
    WgWriteForm forms[WG_LANES];
    uint32_t written_bytes; /* if it is a store, as they cross the port */
} Cut;

static WgTmaCopy *queued(WgTma *tma, uint32_t index) {
    return &tma->queue[(tma->head + index) % WG_TMA_RING];
}

static uint32_t bytes_of(const WgTmaPiece *piece) {
    return piece->part.end - piece->part.first;
}

WgBoxPlace wg_tma_place(const WgSm *sm, uint32_t place, uint32_t address) {
    const WgResidentBlock *block = &sm->blocks[place];
    return (WgBoxPlace){block->shared + (address - block->tenant->grid->shared_first), address};
}

static WgMail *post(WgSm *sm, const WgTmaPiece *piece, uint64_t now) {
    WgMail *mail = wg_warp_post(sm, &sm->warps[piece->copy.slot], WG_MAIL_BULK, now);
    if (mail != NULL) {
        mail->pc = piece->copy.pc;
        mail->parcel.piece = *piece;
    }
    return mail;
}

static void count_moved(WgSm *sm, uint32_t slot, WgCounter counter, const WgTmaPiece *piece,
                        uint64_t now) {
    uint64_t *counts = wg_counters_of(&sm->warps[slot])->counts;
    counts[counter] += bytes_of(piece);
    if (sm->is_timed) {
        counts[WG_COUNTER_COPY_BYTE_CYCLES] += bytes_of(piece) * (now - piece->copy.issued_at);
    }
}

static void land(WgSm *sm, const WgEvent *event) {
    WgTmaPiece piece;
    WgBoxRun bad;
    memcpy(&piece, event->payload, sizeof piece);
    const WgTmaCopy *copy = &piece.copy;
    const uint32_t slot = sm->blocks[event->place].allotment.slots[copy->warp];
    if (!wg_box_load(&copy->box, piece.part, sm->global,
                     wg_tma_place(sm, event->place, copy->target), &bad)) {
        wg_sm_fail_bulk(sm, &sm->warps[slot], copy->pc, event->cycle, "reads", &bad);
        return;
    }
    count_moved(sm, slot, WG_COUNTER_BULK_LOAD_BYTES, &piece, event->cycle);
    wg_mbarrier_signal(sm, wg_tma_place(sm, event->place, copy->mbarrier).bytes,
                       (WgMbarrierSignal){.bytes = -(int32_t)bytes_of(&piece)}, event->cycle);
}

static WgEvent *add_for_piece(WgSm *sm, uint32_t place, WgHappening happen,
                              const WgTmaPiece *piece) {
    WgEvent *event = wg_agenda_add(sm, place, happen);
    if (event != NULL) {
        memcpy(event->payload, piece, sizeof *piece);
    }
    return event;
}

void wg_tma_land_at(WgSm *sm, uint32_t place, const WgTmaPiece *piece, uint64_t cycle) {
    WgEvent *event = add_for_piece(sm, place, land, piece);
    if (event != NULL) {
        wg_agenda_schedule(sm, event, cycle);
    }
}

/* L2 has answered all of a load's piece. */
static void arrive(WgSm *sm, const WgEvent *event) {
    WgTmaPiece piece;
    memcpy(&piece, event->payload, sizeof piece);
    const uint32_t own = 1U << sm->blocks[event->place].rank;
    sm->tma.pieces_in_flight--;
    if ((piece.copy.receivers & own) != 0) {
        land(sm, event);
    }
    piece.copy.receivers &= ~own;
    if (piece.copy.receivers != 0) {
        post(sm, &piece, event->cycle);
    }
}

static void add_lines(Cut *cut, WgAddress address, uint32_t bytes) {
    WgFootprint *lines = &cut->lines;
    const uint64_t end = wg_divide_up(address + bytes, WG_SECTOR_BYTES);
    for (uint64_t sector = address / WG_SECTOR_BYTES; sector < end;) {
        const uint32_t first = sector % WG_LINE_SECTORS;
        const uint32_t count = (uint32_t)WG_MIN(end - sector, WG_LINE_SECTORS - first);
        const uint32_t sectors = ((1U << count) - 1) << first;
        const bool starts_within = sector * WG_SECTOR_BYTES < address;
        const bool ends_within = (sector + count) * WG_SECTOR_BYTES > address + bytes;
        WgWriteForm *form = &cut->forms[lines->line_count];
        form->partial = (uint8_t)(starts_within << first | ends_within << (first + count - 1));
        lines->lines[lines->line_count] = sector / WG_LINE_SECTORS;
        lines->sectors[lines->line_count++] = (uint8_t)sectors;
        cut->sectors += count;
        cut->written_bytes += wg_write_bytes(sectors, *form);
        sector += count;
    }
}

/* The unit takes up to a line's worth of one row in a turn, and longer if that starts within a
 * sector. Bytes outside the tensor take their turns too. */
static void cut_piece(Cut *cut, uint32_t most_bytes) {
    enum { MISALIGNED_TURNS = 3 };
    const WgBox *box = &cut->piece.copy.box;
    WgBoxPart *part = &cut->piece.part;
    const uint32_t limit = WG_MIN(box->bytes, part->first + most_bytes);
    while (part->end < limit && cut->turns < WG_LANES) {
        const WgBoxRun run =
            wg_box_run(box, (WgBoxPart){part->end, WG_MIN(part->end + WG_LINE_BYTES, limit)});
        const uint32_t lines = run.address % WG_LINE_BYTES + run.inside > WG_LINE_BYTES ? 2 : 1;
        if (cut->lines.line_count + lines > WG_LANES) {
            break;
        }
        const uint32_t sectors_before = cut->sectors;
        if (run.inside > 0) {
            add_lines(cut, run.address, run.inside);
        }
        const bool is_misaligned = run.inside > 0 && run.address % WG_SECTOR_BYTES != 0;
        cut->turns += is_misaligned ? WG_MIN(cut->sectors - sectors_before, MISALIGNED_TURNS) : 1;
        part->end += run.bytes;
    }
}

static void ask_l2(WgSm *sm, const Cut *cut, WgRequestKind kind, uint16_t ticket, uint64_t now) {
    if (sm->is_timed) {
        sm->l1.account = &sm->warps[cut->piece.copy.slot].tenant->account;
        wg_l1_send_writes(&sm->l1, &cut->lines,
                          (WgRequest){.cycle = now, .kind = (uint8_t)kind, .ticket = ticket},
                          kind == WG_REQUEST_WRITE ? cut->forms : NULL);
    }
}

static void start_load(WgSm *sm, const Cut *cut, uint64_t now) {
    WgEvent *event = add_for_piece(sm, sm->warps[cut->piece.copy.slot].block, arrive, &cut->piece);
    if (event == NULL) {
        return;
    }
    sm->tma.pieces_in_flight++;
    event->cycle = now + (uint64_t)((cut->turns - 1) * sm->machine->tma_row_interval) +
                   sm->machine->l2_latency;
    if (sm->is_timed && cut->lines.line_count > 0) {
        ask_l2(sm, cut, WG_REQUEST_READ, wg_agenda_ticket(sm, event), now);
    } else {
        wg_agenda_schedule(sm, event, event->cycle);
    }
}

static void start_store(WgSm *sm, const Cut *cut, uint64_t now) {
    const WgTmaCopy *copy = &cut->piece.copy;
    const WgFootprint *lines = &cut->lines;
    WgMail *mail = lines->line_count > 0 ? post(sm, &cut->piece, now) : NULL;
    if (mail == NULL) {
        return;
    }
    wg_box_gather(&copy->box, cut->piece.part,
                  wg_tma_place(sm, sm->warps[copy->slot].block, copy->source), mail->parcel.bytes);
    uint64_t lowest = UINT64_MAX, highest = 0;
    for (uint32_t i = 0; i < lines->line_count; i++) {
        lowest = WG_MIN(lowest, lines->lines[i]);
        highest = WG_MAX(highest, lines->lines[i]);
    }
    wg_mailbox_note_write(&sm->mailbox, mail, lowest * WG_LINE_BYTES,
                          (highest + 1) * WG_LINE_BYTES - 1);
    count_moved(sm, copy->slot, WG_COUNTER_BULK_STORE_BYTES, &cut->piece, now);
    ask_l2(sm, cut, wg_bulk_reduces(copy->reduction) ? WG_REQUEST_ATOMIC : WG_REQUEST_WRITE,
           WG_NO_TICKET, now);
}

/* Sends the next piece of the first copy, and returns the cycles that it takes. */
static double start_piece(WgSm *sm, uint64_t now) {
    const WgMachine *machine = sm->machine;
    WgTma *tma = &sm->tma;
    Cut cut = {.piece = {*queued(tma, 0), {tma->position, tma->position}}};
    const WgTmaCopy *copy = &cut.piece.copy;
    const bool is_read = copy->route == WG_BULK_LOAD || copy->route == WG_BULK_PREFETCH;
    if (is_read && !sm->is_timed) {
        cut.piece.part.end = copy->box.bytes;
    }
    cut_piece(&cut, is_read ? WG_LANES * WG_LINE_BYTES : WG_TMA_PARCEL_BYTES);
    tma->position = cut.piece.part.end;
    const double bytes = (double)cut.sectors * WG_SECTOR_BYTES;
    const double own = cut.turns * machine->tma_row_interval;
    switch (copy->route) {
    case WG_BULK_LOAD:
        start_load(sm, &cut, now);
        return fmax(own, bytes / machine->crossbar_read_bandwidth);
    case WG_BULK_STORE:
        start_store(sm, &cut, now);
        return fmax(own, cut.written_bytes / machine->crossbar_write_bandwidth) +
               (wg_bulk_reduces(copy->reduction) ? own : 0);
    case WG_BULK_SEND:
        post(sm, &cut.piece, now);
        return fmax(own, bytes / machine->cluster_bandwidth);
    default:
        ask_l2(sm, &cut, WG_REQUEST_PREFETCH, WG_NO_TICKET, now);
        return own;
    }
}

static void finish_first(WgSm *sm, uint64_t now) {
    WgTma *tma = &sm->tma;
    const WgTmaCopy *copy = queued(tma, 0);
    const uint32_t place = sm->warps[copy->slot].block;
    if (copy->route == WG_BULK_STORE) {
        wg_groups_finish(sm, copy->group, now);
    }
    if (tma->length > sm->machine->tma_queue) {
        const uint32_t held = queued(tma, sm->machine->tma_queue)->slot;
        wg_warp_answer(sm, wg_ticket(held, WG_FENCE_SCOREBOARD), now + 1);
    }
    tma->head = (tma->head + 1) % WG_TMA_RING;
    tma->length--;
    tma->position = 0;
    sm->blocks[place].events--;
    wg_block_settle(sm, place, now);
}

static bool has_room(const WgSm *sm) {
    return sm->tma.pieces_in_flight < MOST_PIECES_IN_FLIGHT &&
           (sm->l1.length == 0 || sm->l1.length + WG_LANES <= sm->machine->l1_miss_queue);
}

static void work(WgSm *sm, const WgEvent *event);

static void resume_at(WgSm *sm, uint64_t cycle) {
    WgEvent *event = wg_agenda_add(sm, sm->warps[queued(&sm->tma, 0)->slot].block, work);
    if (event != NULL) {
        wg_agenda_schedule(sm, event, cycle);
    }
}

/* While the queue holds a copy, one such event is on the agenda. */
static void work(WgSm *sm, const WgEvent *event) {
    WgTma *tma = &sm->tma;
    const uint64_t now = event->cycle;
    while (tma->length > 0 && sm->fault.status == WG_OK) {
        const WgTmaCopy *copy = queued(tma, 0);
        const uint64_t ready_at = WG_MAX((uint64_t)tma->free_at, copy->starts_at);
        if (sm->is_timed && ready_at > now) {
            resume_at(sm, ready_at);
            return;
        }
        if (tma->position == copy->box.bytes) {
            finish_first(sm, now);
        } else if (has_room(sm)) {
            const double least = tma->position == 0 ? sm->machine->tma_copy_interval : 0;
            tma->free_at = fmax(tma->free_at, (double)now) + fmax(least, start_piece(sm, now));
        } else {
            resume_at(sm, now + RETRY_CYCLES);
            return;
        }
    }
}

void wg_tma_enqueue(WgSm *sm, const WgTmaCopy *copy) {
    WgTma *tma = &sm->tma;
    WgResidentWarp *warp = &sm->warps[copy->slot];
    WgTmaCopy *added = queued(tma, tma->length++);
    *added = *copy;
    sm->blocks[warp->block].events++;
    if (copy->route == WG_BULK_STORE) {
        added->group = wg_groups_join(sm, copy->slot, WG_GROUPS_BULK);
    }
    if (tma->length > sm->machine->tma_queue) {
        wg_scoreboard_await(&warp->boards, WG_FENCE_SCOREBOARD, WG_STALL_MIO_THROTTLE);
    }
    if (tma->length == 1) {
        resume_at(sm, copy->starts_at);
    }
}
