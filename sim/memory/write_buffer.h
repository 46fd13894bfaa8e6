/* The lines that an L1 has last been given stores for. A store to part of one of them joins the
 * earlier one, whichever warp's that was, and they leave as one request.
 *
 * The buffer sees the last l1.write_window lines, repeated ones too. It lets all go once no store
 * has come for l1.write_idle. While it is full, L1 waits for the SM's port.
 *
 * Stores come here in the order of their issue. On a card, sub-cores that have to wait take strict
 * turns instead, so the distance between two stores of one of them is counted as if they did. */
#ifndef WG_MEMORY_WRITE_BUFFER_H
#define WG_MEMORY_WRITE_BUFFER_H

#include "sim/api/machine.h"
#include "sim/memory/link.h"

enum { WG_MAX_WRITE_WINDOW = 64 };

typedef struct {
    uint64_t written_at; /* when the latest store reaches L1 */
    WgLink port;         /* as the SM sees it, with nothing behind it in the way */
    uint32_t next, count;
    /* A ring of the low bits of lines, and of their requests' numbers in L1's queue. */
    uint32_t lines[WG_MAX_WRITE_WINDOW], requests[WG_MAX_WRITE_WINDOW];
    /* Each line's sub-core, and how many lines that had given before it, modulo 256. */
    uint8_t subcores[WG_MAX_WRITE_WINDOW], ranks[WG_MAX_WRITE_WINDOW];
    uint8_t given[WG_SUBCORES];
} WgWriteBuffer;

typedef struct {
    uint32_t subcore;
    uint32_t rivals; /* the other sub-cores that it takes turns with; 0 unless it has to wait */
    uint32_t cycles; /* that its further lines have taken to come in */
    bool is_narrow;  /* its lanes write less than a word each, so its lines count twice */
} WgWriter;

static inline void wg_write_buffer_flush(WgWriteBuffer *buffer) {
    buffer->count = 0;
}

/* Takes in a store that reaches L1 at `cycle`. */
void wg_write_buffer_enter(WgWriteBuffer *buffer, const WgMachine *machine, WgWriter writer,
                           uint64_t cycle);

/* The number of the line's request; NULL unless the buffer holds it. */
const uint32_t *wg_write_buffer_find(const WgWriteBuffer *buffer, const WgMachine *machine,
                                     WgWriter writer, uint64_t line);

static inline bool wg_write_buffer_is_idle(const WgWriteBuffer *buffer, uint32_t patience,
                                           uint64_t cycle) {
    return cycle > buffer->written_at + patience && (double)cycle >= buffer->port.free_at;
}

/* Whether a read at `cycle` would leave right behind a write to its line. What the buffer has let
 * go takes as long again to leave. */
static inline bool wg_write_buffer_precedes(const WgWriteBuffer *buffer, const WgMachine *machine,
                                            uint64_t line, uint64_t cycle) {
    return !wg_write_buffer_is_idle(buffer, 2 * machine->l1_write_idle, cycle) &&
           wg_write_buffer_find(buffer, machine, (WgWriter){0}, line) != NULL;
}

static inline void wg_write_buffer_add(WgWriteBuffer *buffer, WgWriter writer, uint64_t line,
                                       uint32_t request) {
    for (uint32_t i = 0; i <= writer.is_narrow; i++) {
        const uint32_t at = buffer->next++ % WG_MAX_WRITE_WINDOW;
        buffer->lines[at] = (uint32_t)line;
        buffer->requests[at] = request;
        buffer->subcores[at] = (uint8_t)writer.subcore;
        buffer->ranks[at] = buffer->given[writer.subcore]++;
        buffer->count += buffer->count < WG_MAX_WRITE_WINDOW;
    }
}

/* A store of lines of `line_bytes` has added `bytes` to what the port carries, or saved some.
 * Returns when the buffer has room for it. */
uint64_t wg_write_buffer_drain(WgWriteBuffer *buffer, const WgMachine *machine, uint64_t cycle,
                               int32_t bytes, uint32_t line_bytes);

#endif
