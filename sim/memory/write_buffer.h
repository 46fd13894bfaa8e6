/* The lines that an L1 has last been given stores for. A store to part of one of them joins the
 * earlier one, whichever warp's that was, and they leave as one request.
 *
 * The buffer sees the last l1.write_window lines, repeated ones too. It lets all go once no store
 * has come for l1.write_idle. While it is full, L1 waits for the SM's port. */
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
} WgWriteBuffer;

static inline void wg_write_buffer_flush(WgWriteBuffer *buffer) {
    buffer->count = 0;
}

/* Takes in a store that reaches L1 at `cycle`. */
void wg_write_buffer_enter(WgWriteBuffer *buffer, const WgMachine *machine, uint64_t cycle);

/* The number of the line's request; NULL unless the buffer holds it. */
const uint32_t *wg_write_buffer_find(const WgWriteBuffer *buffer, uint64_t line);

static inline void wg_write_buffer_add(WgWriteBuffer *buffer, const WgMachine *machine,
                                       uint64_t line, uint32_t request) {
    buffer->lines[buffer->next % WG_MAX_WRITE_WINDOW] = (uint32_t)line;
    buffer->requests[buffer->next++ % WG_MAX_WRITE_WINDOW] = request;
    buffer->count += buffer->count < machine->l1_write_window;
}

/* A store of lines of `line_bytes` has added `bytes` to what the port carries, or saved some.
 * Returns when the buffer has room for it. */
uint64_t wg_write_buffer_drain(WgWriteBuffer *buffer, const WgMachine *machine, uint64_t cycle,
                               int32_t bytes, uint32_t line_bytes);

#endif
