#include "tests/memory/support/rig.h"

#include "tests/support/machines.h"
#include "tests/support/suite.h"

#include <stdio.h>

/* At 1000 MHz, a GB/s is a byte a cycle. */
#define FIGURES                                                                                    \
    "chip.clock=1000 l1.latency=30 l2.latency=200 l2.far_latency=100 dram.latency=400 "            \
    "l1.miss_queue=64 l1.in_flight=4096 crossbar.read_bandwidth=1e5 crossbar.write_bandwidth=1e5 " \
    "l2.bandwidth=1e7 l2.link_bandwidth=1e7 dram.bandwidth=1e7 dram.burst=64B "                    \
    "lsu.device_fence=500 crossbar.gpc_read_bandwidth=1e5 crossbar.gpc_write_bandwidth=1e5 "       \
    "l1.write_in_flight=4096 dram.turnaround=0 l2.line_share=100 " EVEN_LATENCIES

WgL1 l1s[3];
WgL2 l2;
WgCrossbar crossbar;
WgAccount account;
uint64_t now, answered_at;

static void note_answer(void *context, uint32_t port, WgAnswer answer, uint64_t until) {
    (void)context, (void)port, (void)until;
    answered_at = WG_MAX(answered_at, answer.last);
}

void build(const char *settings) {
    WgError error;
    char all[1024];
    snprintf(all, sizeof all, FIGURES " %s", settings);
    const WgMachine *machine = h100_with(all);
    ASSERT_OK(wg_l2_create(&l2, machine, &error));
    crossbar.l2 = &l2;
    crossbar.complete = note_answer;
    for (uint32_t sm = 0; sm < WG_COUNT(l1s); sm++) {
        wg_l1_init(&l1s[sm], machine, wg_host_map(wg_l1_table_bytes(machine)),
                   wg_host_map(wg_l1_queue_bytes(machine)));
        l1s[sm].account = &account;
        wg_crossbar_connect(&crossbar, &l1s[sm]);
    }
}

void advance(void) {
    now += EPOCH;
    for (uint32_t sm = 0; sm < crossbar.port_count; sm++) {
        wg_crossbar_release(&crossbar, sm, now);
    }
    wg_crossbar_begin(&crossbar);
    wg_crossbar_send(&crossbar, now);
    for (uint32_t sm = 0; sm < crossbar.port_count; sm++) {
        wg_crossbar_answer(&crossbar, sm, now);
    }
}

uint64_t finish(uint64_t start) {
    while (wg_crossbar_next_event(&crossbar, 0) != UINT64_MAX) {
        advance();
    }
    now = wg_round_up(WG_MAX(now, answered_at), EPOCH);
    return answered_at - start;
}

void start_load(uint32_t sm, uint64_t line, uint8_t sectors) {
    const WgLookup found =
        wg_l1_load(&l1s[sm], &(WgFootprint){1, 0, {line}, {sectors}}, now, 0, &account.counters);
    const uint64_t ready = WG_MAX(found.expected_at, now + l1s[sm].machine->l1_latency);
    answered_at = WG_MAX(answered_at, ready);
}

uint64_t load(uint32_t sm, uint64_t line, uint8_t sectors) {
    start_load(sm, line, sectors);
    return finish(now);
}

void start_read(uint32_t sm, uint64_t line, uint8_t sectors, uint64_t cycle) {
    wg_l1_send(&l1s[sm], &(WgFootprint){1, 0, {line}, {sectors}},
               (WgRequest){.cycle = now + cycle, .kind = WG_REQUEST_READ});
}

void send_line(uint32_t sm, WgRequestKind kind, uint64_t line) {
    wg_l1_send(&l1s[sm], &(WgFootprint){1, 0, {line}, {WG_WHOLE_LINE}},
               (WgRequest){.cycle = now, .kind = (uint8_t)kind, .form.extra_turns = 28});
}

uint64_t line_at_home(uint32_t partition) {
    uint64_t line = BASE;
    while (wg_l2_place(&l2.map, line).home != partition) {
        line++;
    }
    return line;
}
