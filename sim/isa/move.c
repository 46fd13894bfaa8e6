/* Instructions that fetch a value and leave it as it is. */
#include "sim/isa/lanes.h"

WG_HANDLER(nothing) {
}

WG_HANDLER(move) {
    WgRow scratch, out;
    memcpy(out, wg_read(run, 0, scratch), sizeof out);
    wg_write(run, out);
}

WG_HANDLER(select) {
    WgRow scratch[2];
    wg_write_choice(run, wg_read(run, 0, scratch[0]), wg_read(run, 1, scratch[1]));
}

/* The compiler loads a constant as -0 * 0 + (two halves), to spare the integer pipe. */
WG_HANDLER(move_halves) {
    wg_write_same(run, 0, in->sources[2].value << 16 | in->sources[3].value);
}
