/* The lines that an L1 has last been given stores for. A store to part of one of them joins the
 * earlier one, and they leave as one request.
 *
 * The buffer holds l1.write_window lines, and lets all go once no store has come for l1.write_idle.
 * Sub-cores with a store last in their queue take turns, so each of them sees only its share of the
 * buffer. While the buffer is full, L1 waits for the SM's port. */
#ifndef WG_MEMORY_WRITE_BUFFER_H
#define WG_MEMORY_WRITE_BUFFER_H

#include "sim/api/machine.h"
#include "sim/memory/link.h"

enum { WG_MAX_WRITE_WINDOW = 64 };

typedef struct {
    /* A ring of the low bits of lines, and of their requests' numbers in L1's queue. */
    uint32_t lines[WG_MAX_WRITE_WINDOW], requests[WG_MAX_WRITE_WINDOW];
    uint32_t next, count;
} WgRecentWrites;

typedef struct {
    /* When each sub-core's latest store, and its latest load, reach L1. */
    uint64_t written_at[WG_SUBCORES], loaded_at[WG_SUBCORES];
    WgLink port; /* as the SM sees it, with nothing behind it in the way */
    WgRecentWrites recent[WG_SUBCORES];
} WgWriteBuffer;

/* One store instruction. */
typedef struct {
    uint32_t subcore;
    uint64_t issued, cycle; /* and when it reaches L1 */
} WgStoreTurn;

void wg_write_buffer_flush(WgWriteBuffer *buffer);

/* Takes a store in, and returns how many of its sub-core's latest lines it can reach. */
uint32_t wg_write_buffer_enter(WgWriteBuffer *buffer, const WgMachine *machine, WgStoreTurn turn);

/* NULL unless the line is within reach. */
const uint32_t *wg_recent_request(const WgRecentWrites *recent, uint64_t line, uint32_t reach);

static inline void wg_recent_add(WgRecentWrites *recent, uint64_t line, uint32_t request) {
    recent->lines[recent->next % WG_MAX_WRITE_WINDOW] = (uint32_t)line;
    recent->requests[recent->next++ % WG_MAX_WRITE_WINDOW] = request;
    recent->count += recent->count < WG_MAX_WRITE_WINDOW;
}

/* A store of lines of `line_bytes` has added `bytes` to what the port carries, or saved some.
 * Returns when the buffer has room for it. */
uint64_t wg_write_buffer_drain(WgWriteBuffer *buffer, const WgMachine *machine, uint64_t cycle,
                               int32_t bytes, uint32_t line_bytes);

#endif
