/* The warps that an SM has room for, against each need of a block in turn. */
#include "viz/window/views/analysis.h"

enum { AXIS_WIDTH = 20, KIB = 1024 };

typedef struct {
    const char *unit;
    size_t member;       /* of WgBlockNeeds */
    uint32_t step, most; /* of the member */
    uint32_t per_unit;
} Need;

static uint32_t *amount_in(WgBlockNeeds *needs, const Need *need) {
    return (uint32_t *)((char *)needs + need->member);
}

static uint32_t warps_with(const WgAnalysis *analysis, const Need *need, uint32_t amount) {
    WgBlockNeeds needs = analysis->needs;
    *amount_in(&needs, need) = amount;
    return wg_resident_warps(&analysis->machine, needs);
}

static WgPoint place(const WgAnalysis *analysis, const Need *need, WgRect plot, uint32_t amount) {
    const double height =
        (double)warps_with(analysis, need, amount) / analysis->machine.sm_max_warps;
    return (WgPoint){plot.x + (int32_t)((double)WG_MIN(amount, need->most) / need->most * plot.w),
                     plot.y + (int32_t)((1 - height) * plot.h)};
}

/* A staircase: a need costs what the next whole step of it does. */
static void draw_stairs(WgUi *ui, const WgAnalysis *analysis, const Need *need, WgRect plot) {
    const int32_t thickness = wg_px(ui, 2), half = thickness / 2;
    WgPoint last = {plot.x, place(analysis, need, plot, need->step).y};
    for (uint32_t reached = 0; reached < need->most; reached += need->step) {
        const uint32_t amount = WG_MIN(reached + need->step, need->most);
        const WgPoint at = place(analysis, need, plot, amount);
        wg_fill(ui,
                (WgRect){last.x - half, WG_MIN(last.y, at.y) - half, thickness,
                         WG_MAX(last.y, at.y) - WG_MIN(last.y, at.y) + thickness},
                WG_INK_WORK);
        wg_fill(ui, (WgRect){last.x, at.y - half, at.x - last.x, thickness}, WG_INK_WORK);
        wg_hint(ui, (WgRect){last.x, plot.y, at.x - last.x, plot.h + 1},
                "With %u %s, an SM has room for %u of its %u warps.", amount / need->per_unit,
                need->unit, warps_with(analysis, need, amount), analysis->machine.sm_max_warps);
        last = at;
    }
}

static void draw_curve(WgUi *ui, const WgAnalysis *analysis, const Need *need, WgRect area) {
    const int32_t text = wg_font_height(ui->fonts, WG_FONT_SMALL);
    WgBlockNeeds needs = analysis->needs;
    const uint32_t own = *amount_in(&needs, need);
    WgRect axis = wg_cut_left(&area, wg_px(ui, AXIS_WIDTH));
    WgRect caption = wg_cut_bottom(&area, text + wg_px(ui, area.h > 4 * text ? 7 : 0));
    const WgRect plot = wg_rect_inset(area, wg_px(ui, 4), wg_px(ui, 3));
    caption.h = text;
    axis.h = area.h;
    wg_label(ui, wg_cut_top(&axis, text), WG_STYLE(SMALL, FAINT_TEXT, LEFT), "%u",
             analysis->machine.sm_max_warps);
    const WgText amount = wg_format("%.4g %s", (double)own / need->per_unit, need->unit);
    wg_label(ui, caption, WG_STYLE(SMALL, FAINT_TEXT, LEFT), "0");
    wg_label(ui, caption, WG_STYLE(SMALL, TEXT, CENTRE), "%s", amount.text);
    wg_label(ui, caption, WG_STYLE(SMALL, FAINT_TEXT, RIGHT), "%u", need->most / need->per_unit);
    wg_fill(ui, plot, WG_INK_WELL);
    wg_fill(ui, (WgRect){plot.x, plot.y + plot.h, plot.w, 1}, WG_INK_RULE);
    draw_stairs(ui, analysis, need, plot);
    wg_hint(ui, wg_plot_point(ui, place(analysis, need, plot, own), WG_INK_TEXT),
            "This kernel: %s, and room for %u warps. The limit is %s.", amount.text,
            analysis->kernel->blocks_per_sm * analysis->kernel->warps_per_block,
            wg_format_words(analysis->kernel->limited_by).text);
}

void wg_view_occupancy_curves(WgUi *ui, const WgAnalysis *analysis, WgRect area) {
    const WgMachine *machine = &analysis->machine;
    const uint32_t most_shared =
        WG_MAX(machine->shared_size - machine->shared_reserved, (uint32_t)KIB);
    const Need needs[] = {
        {"threads", offsetof(WgBlockNeeds, threads), WG_LANES, machine->sm_max_block_threads, 1},
        {"registers", offsetof(WgBlockNeeds, registers), 1, WG_MAX_THREAD_REGISTERS, 1},
        {"KiB shared", offsetof(WgBlockNeeds, shared_bytes), KIB * (most_shared / (256 * KIB) + 1),
         most_shared, KIB}};
    wg_cut_top(&area, wg_px(ui, 4)); /* for a dot on the uppermost edge */
    const int32_t height = area.h / (int32_t)WG_COUNT(needs);
    for (size_t i = 0; i < WG_COUNT(needs); i++) {
        draw_curve(ui, analysis, &needs[i], wg_cut_top(&area, height));
    }
}
