#include "sim/memory/write_buffer.h"

void wg_write_buffer_flush(WgWriteBuffer *buffer) {
    for (uint32_t subcore = 0; subcore < WG_SUBCORES; subcore++) {
        buffer->recent[subcore].count = 0;
    }
}

uint32_t wg_write_buffer_enter(WgWriteBuffer *buffer, const WgMachine *machine, WgStoreTurn turn) {
    uint64_t latest = 0;
    uint32_t sharers = 1;
    for (uint32_t subcore = 0; subcore < WG_SUBCORES; subcore++) {
        latest = WG_MAX(latest, buffer->written_at[subcore]);
        sharers += subcore != turn.subcore && buffer->written_at[subcore] >= turn.issued &&
                   buffer->loaded_at[subcore] <= buffer->written_at[subcore];
    }
    if (turn.cycle > latest + machine->l1_write_idle &&
        (double)turn.cycle >= buffer->port.free_at) {
        wg_write_buffer_flush(buffer);
    }
    buffer->written_at[turn.subcore] = turn.cycle;
    return machine->l1_write_window / sharers;
}

const uint32_t *wg_recent_request(const WgRecentWrites *recent, uint64_t line, uint32_t reach) {
    for (uint32_t back = 1; back <= WG_MIN(recent->count, reach); back++) {
        const uint32_t at = (recent->next - back) % WG_MAX_WRITE_WINDOW;
        if (recent->lines[at] == (uint32_t)line) {
            return &recent->requests[at];
        }
    }
    return NULL;
}

uint64_t wg_write_buffer_drain(WgWriteBuffer *buffer, const WgMachine *machine, uint64_t cycle,
                               int32_t bytes, uint32_t line_bytes) {
    WgLink *port = &buffer->port;
    port->free_at = WG_MAX(port->free_at, (double)cycle) + bytes * port->cycles_per_unit;
    const double held = port->cycles_per_unit * machine->l1_write_window * line_bytes;
    return (uint64_t)WG_MAX(port->free_at - held, 0);
}
