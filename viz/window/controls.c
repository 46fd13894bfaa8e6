#include "viz/window/controls.h"

void wg_button(WgUi *ui, WgViewer *viewer, WgRect rect, WgAction action, const char *label) {
    wg_region(ui, rect, "button %s", wg_action_key(action));
    wg_hint(ui, rect, "%s (%s)", wg_action_help(action), wg_action_key(action));
    if (wg_push_button(ui, rect, label)) {
        wg_act(viewer, action);
    }
}

void wg_offer_block(WgUi *ui, WgViewer *viewer, uint32_t block) {
    const bool scrubbing = ui->pointer.down && (ui->pointer.at.x != ui->pointer.press.x ||
                                                ui->pointer.at.y != ui->pointer.press.y);
    if (ui->canvas != NULL || scrubbing) {
        return;
    }
    viewer->hovered_block = block;
    if (ui->pointer.clicked) {
        viewer->held_block = viewer->held_block == block ? WG_NO_BLOCK : block;
        wg_viewer_select_block(viewer, block, 0);
    }
}
