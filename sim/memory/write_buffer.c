#include "sim/memory/write_buffer.h"

void wg_write_buffer_enter(WgWriteBuffer *buffer, const WgMachine *machine, uint64_t cycle) {
    if (cycle > buffer->written_at + machine->l1_write_idle &&
        (double)cycle >= buffer->port.free_at) {
        wg_write_buffer_flush(buffer);
    }
    buffer->written_at = WG_MAX(buffer->written_at, cycle);
}

const uint32_t *wg_write_buffer_find(const WgWriteBuffer *buffer, uint64_t line) {
    for (uint32_t back = 1; back <= buffer->count; back++) {
        const uint32_t at = (buffer->next - back) % WG_MAX_WRITE_WINDOW;
        if (buffer->lines[at] == (uint32_t)line) {
            return &buffer->requests[at];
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
