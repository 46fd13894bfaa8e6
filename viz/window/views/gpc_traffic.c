/* Bytes that SMs have moved through each other's shared memory, as a matrix. */
#include "viz/window/views/gpc.h"

#include <math.h>

enum { LABEL_LINES = 2 };

uint64_t wg_gpc_most_traffic(const WgMoment *moment, WgSmList sms) {
    uint64_t most = 0;
    for (uint32_t from = 0; from < sms.count; from++) {
        for (uint32_t to = 0; to < sms.count; to++) {
            most = WG_MAX(most, moment->sms[sms.ids[from]].remote_bytes[sms.ids[to]]);
        }
    }
    return most;
}

/* A label is wider than its column, so neighbours take turns on two lines. */
void wg_gpc_traffic_labels(WgUi *ui, WgSmList sms, WgRect area) {
    for (uint32_t i = 0; i < sms.count; i++) {
        WgRect box = wg_cell(area, sms.count, LABEL_LINES, i + i % LABEL_LINES * sms.count, 0);
        box = wg_rect_inset(box, 1 - box.w / 2, 0);
        if (wg_text_width(ui->fonts, WG_FONT_SMALL, "000") <= box.w) {
            wg_label(ui, box, WG_STYLE(SMALL, FAINT_TEXT, CENTRE), "%u", sms.ids[i]);
        }
    }
}

void wg_gpc_traffic_row(WgUi *ui, const WgMoment *moment, WgSmList sms, uint32_t from,
                        uint64_t most, WgRect row) {
    for (uint32_t i = 0; i < sms.count; i++) {
        const uint32_t to = sms.ids[i];
        const uint64_t bytes = moment->sms[from].remote_bytes[to];
        const WgRect cell = wg_cell(row, sms.count, 1, i, wg_px(ui, 1));
        if (to == from) {
            wg_hint(ui, cell, "An SM reaches its own shared memory without the network.");
            continue;
        }
        wg_fill(ui, cell, WG_INK_GROUP);
        if (bytes > 0) {
            const double side = WG_MIN(cell.w, cell.h) * sqrt((double)bytes / (double)most);
            const int32_t pixels = WG_MAX((int32_t)side, WG_MIN(wg_px(ui, 3), cell.w));
            wg_region(ui, cell, "traffic %u to %u", from, to);
            wg_fill(ui, wg_rect_centred(cell, pixels, pixels), WG_INK_ACCENT);
        }
        if (wg_hovered(ui, cell)) {
            wg_hint(ui, cell, "SM %u has read or written %s of SM %u's shared memory so far.", from,
                    wg_format_bytes(bytes).text, to);
        }
    }
}
