/* Three L1s, the crossbar, L2 and DRAM, with no SM in front. A load takes 30 cycles from L1 and 200
 * from L2, with 100 more from the far partition and 400 more from DRAM. Bandwidth is ample. */
#ifndef WG_TESTS_MEMORY_RIG_H
#define WG_TESTS_MEMORY_RIG_H

#include "sim/memory/crossbar.h"

enum { EPOCH = 16, BASE = 1 << 20 };

/* SM 0 and SM 2 lie beside different partitions. */
extern WgL1 l1s[3];
extern WgL2 l2;
extern WgCrossbar crossbar;
extern WgAccount account;
extern uint64_t now, answered_at;

/* `settings` override those figures. */
void build(const char *settings);

/* By one epoch. */
void advance(void);

/* Settles all that is queued, lets it arrive, and returns how long that took from `start`. */
uint64_t finish(uint64_t start);

void start_load(uint32_t sm, uint64_t line, uint8_t sectors);

/* Returns its cycles. */
uint64_t load(uint32_t sm, uint64_t line, uint8_t sectors);

/* One that passes L1 by, `cycle` from now. */
void start_read(uint32_t sm, uint64_t line, uint8_t sectors, uint64_t cycle);

void send_line(uint32_t sm, WgRequestKind kind, uint64_t line);

uint64_t line_at_home(uint32_t partition);

#endif
