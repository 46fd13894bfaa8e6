#include "sim/memory/write_buffer.h"

void wg_write_buffer_enter(WgWriteBuffer *buffer, const WgMachine *machine, WgWriter writer,
                           uint64_t cycle) {
    if (wg_write_buffer_is_idle(buffer, machine->l1_write_idle + writer.cycles, cycle)) {
        wg_write_buffer_flush(buffer);
    }
    buffer->written_at = WG_MAX(buffer->written_at, cycle);
}

const uint32_t *wg_write_buffer_find(const WgWriteBuffer *buffer, const WgMachine *machine,
                                     WgWriter writer, uint64_t line) {
    const uint32_t window = machine->l1_write_window;
    const uint32_t reach = writer.rivals > 0 ? buffer->count : WG_MIN(buffer->count, window);
    for (uint32_t back = 1; back <= reach; back++) {
        const uint32_t at = (buffer->next - back) % WG_MAX_WRITE_WINDOW;
        if (buffer->lines[at] == (uint32_t)line) {
            const uint8_t own = (uint8_t)(buffer->given[writer.subcore] - buffer->ranks[at]);
            const bool takes_turns = writer.rivals > 0 && buffer->subcores[at] == writer.subcore;
            return (takes_turns ? own * (writer.rivals + 1) : back) <= window
                       ? &buffer->requests[at]
                       : NULL;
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
