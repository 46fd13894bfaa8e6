/* The host, the bus and the GPU's units, with the current step's command on its wire. */
#include "viz/window/views/system.h"

#include <stdlib.h>
#include <string.h>

/* A wire for each row of units, and one for launches that are sent to the GSP. */
enum { SET_UP_ROW, LAUNCH_ROW, COPY_ROW, ROWS, RELAY_WIRE = ROWS, WIRES };
enum { TOKEN = 15, NARROWEST_UNIT = 118 };

typedef struct {
    WgRect units[WG_UNIT_COUNT], sms, memory, gpu;
    int32_t wire_y[WIRES];
} Plan;

static int32_t right_of(WgRect rect) {
    return rect.x + rect.w;
}

static Plan lay_out(const WgUi *ui, WgRect area) {
    const int32_t percent = area.w / 100;
    const int32_t gap = WG_CLAMP(area.h / 12, wg_px(ui, 8), wg_px(ui, 24));
    Plan plan;
    plan.units[WG_UNIT_HOST] = wg_cut_left(&area, 12 * percent);
    wg_cut_left(&area, 3 * percent);
    plan.units[WG_UNIT_PCIE] = wg_cut_left(&area, wg_px(ui, 46));
    wg_cut_left(&area, percent);
    plan.gpu = area;
    area = wg_rect_inset(area, wg_px(ui, 6), wg_px(ui, 6));
    wg_cut_left(&area, wg_text_width(ui->fonts, WG_FONT_SMALL, "launches") + wg_px(ui, 14));
    const WgRect column = wg_cut_left(&area, WG_MAX(17 * percent, wg_px(ui, NARROWEST_UNIT)));
    const WgUnit stacked[ROWS] = {WG_UNIT_GSP, WG_UNIT_FRONT_END, WG_UNIT_COPY_ENGINE};
    for (uint32_t row = 0; row < ROWS; row++) {
        plan.units[stacked[row]] = wg_cell(column, 1, ROWS, row, gap);
        plan.wire_y[row] = wg_rect_centre(plan.units[stacked[row]]).y;
    }
    plan.wire_y[RELAY_WIRE] = plan.wire_y[SET_UP_ROW] + wg_px(ui, TOKEN / 2.0);
    wg_cut_left(&area, 4 * percent);
    const int32_t memory_height = wg_line_height(ui, WG_FONT_STRONG) + wg_px(ui, 8);
    plan.memory = wg_cut_bottom(&area, memory_height);
    plan.wire_y[COPY_ROW] = wg_rect_centre(plan.memory).y;
    wg_cut_bottom(&area, gap);
    plan.sms = wg_cut_right(&area, 19 * percent);
    wg_cut_right(&area, 4 * percent);
    plan.units[WG_UNIT_GIGATHREAD] = area;
    return plan;
}

typedef struct {
    WgPoint from, to;
} Wire;

static Wire across(const Plan *plan, uint32_t row, WgRect from, WgRect to) {
    return (Wire){{right_of(from), plan->wire_y[row]}, {to.x, plan->wire_y[row]}};
}

static Wire down(WgRect from, WgRect to) {
    return (Wire){{wg_rect_centre(from).x, from.y + from.h}, {wg_rect_centre(from).x, to.y}};
}

/* The way that a step's command takes. */
static Wire route_of(const Plan *plan, WgRunStep step, bool passes_gsp) {
    const WgRect *units = plan->units;
    const WgRect host = units[WG_UNIT_HOST];
    const Wire to_gsp = across(plan, SET_UP_ROW, host, units[WG_UNIT_GSP]);
    const Wire doorbell =
        across(plan, passes_gsp ? RELAY_WIRE : LAUNCH_ROW, host, units[WG_UNIT_FRONT_END]);
    const Wire copy = across(plan, COPY_ROW, host, plan->memory);
    switch (step.unit) {
    case WG_UNIT_PCIE:
        return doorbell;
    case WG_UNIT_GSP:
        return step.purpose == WG_LAUNCH ? down(units[WG_UNIT_GSP], units[WG_UNIT_FRONT_END])
                                         : to_gsp;
    case WG_UNIT_FRONT_END:
        return across(plan, LAUNCH_ROW, units[WG_UNIT_FRONT_END], units[WG_UNIT_GIGATHREAD]);
    case WG_UNIT_GIGATHREAD:
        return across(plan, LAUNCH_ROW, units[WG_UNIT_GIGATHREAD], plan->sms);
    case WG_UNIT_COPY_ENGINE:
        return strcmp(step.activity->name, "to_host") == 0 ? (Wire){copy.to, copy.from} : copy;
    default:
        return (Wire){doorbell.from, doorbell.from};
    }
}

static void draw_wire(WgUi *ui, Wire wire, WgInk ink, int32_t thickness) {
    const WgRect line = {WG_MIN(wire.from.x, wire.to.x), wire.from.y, abs(wire.to.x - wire.from.x),
                         wire.to.y - wire.from.y};
    const WgRect thick =
        wg_rect_centred(line, line.h > 0 ? thickness : line.w, line.h > 0 ? line.h : thickness);
    wg_fill(ui, thick, ink);
}

static void label_wire(WgUi *ui, const Plan *plan, uint32_t row, uint32_t line, const char *text) {
    const int32_t height = wg_font_height(ui->fonts, WG_FONT_SMALL);
    const int32_t clearance = wg_px(ui, TOKEN) / 2;
    const int32_t y = plan->wire_y[row] + (line == 0 ? -height - clearance : clearance);
    wg_label(ui, (WgRect){plan->gpu.x, y, plan->units[WG_UNIT_GSP].x - plan->gpu.x, height},
             WG_STYLE(SMALL, FAINT_TEXT, CENTRE), "%s", text);
}

static void draw_wires(WgUi *ui, const Plan *plan, bool passes_gsp) {
    const WgActivity outward = {0};
    const WgRunStep steps[] = {
        {&outward, WG_UNIT_GSP, .purpose = WG_SET_UP},
        {&outward, WG_UNIT_PCIE, .purpose = WG_LAUNCH},
        {&outward, WG_UNIT_FRONT_END, .purpose = WG_LAUNCH},
        {&outward, WG_UNIT_GIGATHREAD, .purpose = WG_KERNEL},
        {&outward, WG_UNIT_COPY_ENGINE, .purpose = WG_COPY},
        {&outward, WG_UNIT_GSP, .purpose = passes_gsp ? WG_LAUNCH : WG_SET_UP}};
    for (size_t i = 0; i < WG_COUNT(steps); i++) {
        draw_wire(ui, route_of(plan, steps[i], passes_gsp), wg_purpose_ink(steps[i].purpose),
                  wg_px(ui, 2));
    }
    draw_wire(ui, down(plan->sms, plan->memory), WG_INK_FAINT_TEXT, wg_px(ui, 2));
    label_wire(ui, plan, SET_UP_ROW, 0, "set-up");
    label_wire(ui, plan, passes_gsp ? RELAY_WIRE : LAUNCH_ROW, passes_gsp ? 1 : 0, "launches");
    label_wire(ui, plan, COPY_ROW, 0, "copies");
}

static void draw_command(WgUi *ui, const WgViewer *viewer, const Plan *plan) {
    const WgStand stand = wg_system_stand(viewer);
    const WgRunStep step = wg_run_step(wg_system_record(viewer), stand.step);
    const Wire wire = route_of(plan, step, wg_launches_pass_gsp(&viewer->scene));
    const int32_t size = wg_px(ui, TOKEN);
    const int32_t length = wire.to.x - wire.from.x;
    const int32_t start = length < 0 ? -size / 2 : wire.to.y == wire.from.y ? size / 2 : 0;
    const double along = length == 0 ? 0 : stand.progress * (length - 2 * start);
    const WgPoint at = {wire.from.x + start + (int32_t)along, (wire.from.y + wire.to.y) / 2};
    const WgRect token = {at.x - size / 2, at.y - size / 2, size, size};
    draw_wire(ui, wire, wg_purpose_ink(step.purpose), wg_px(ui, 5));
    wg_region(ui, token, "command");
    if (wire.to.y == wire.from.y) {
        wg_shape(ui, length < 0 ? WG_DRAW_ARROW_LEFT : WG_DRAW_ARROW_RIGHT, token, WG_INK_CURSOR);
    }
}

/* Returns its inside, under the title. */
static WgRect draw_box(WgUi *ui, WgRect box, const char *name, const char *help) {
    wg_region(ui, box, "unit %s", name);
    wg_panel(ui, box, WG_INK_GROUP);
    wg_hint(ui, box, "%s", help);
    box = wg_rect_inset(box, wg_px(ui, 6), wg_px(ui, 3));
    wg_line(ui, &box, WG_STYLE(STRONG, TEXT, LEFT), "%s", name);
    return box;
}

static WgRect draw_unit(WgUi *ui, const Plan *plan, WgUnit unit) {
    return draw_box(ui, plan->units[unit], wg_units[unit].name, wg_units[unit].help);
}

static void draw_count(WgUi *ui, WgRect *rest, const char *what, uint32_t count) {
    wg_fitting(ui, wg_cut_top(rest, wg_font_height(ui->fonts, WG_FONT_SMALL) + wg_px(ui, 1)),
               WG_STYLE(SMALL, TEXT, LEFT), wg_format("%s so far: %u", what, count).text,
               wg_format("%s: %u", what, count).text);
}

/* The steps that start with a call of the program's. */
static bool is_call(WgRunStep step) {
    return step.unit == WG_UNIT_HOST || step.purpose == WG_SET_UP || step.purpose == WG_COPY;
}

/* The program's calls so far, as many of the latest as fit. */
static void draw_calls(WgUi *ui, const WgViewer *viewer, WgRect area) {
    const WgRecord *record = wg_system_record(viewer);
    const int32_t height = wg_line_height(ui, WG_FONT_SMALL);
    const uint32_t current = wg_system_stand(viewer).step;
    wg_fitting(ui, wg_cut_top(&area, height), WG_STYLE(SMALL, FAINT_TEXT, LEFT), "Calls so far",
               "Calls");
    uint32_t first = current + 1;
    for (int32_t room = area.h / height; first > 0 && room > 0; first--) {
        room -= is_call(wg_run_step(record, first - 1)) ? 1 : 0;
    }
    for (uint32_t index = first; index <= current; index++) {
        const WgRunStep step = wg_run_step(record, index);
        if (is_call(step)) {
            WgRect line = wg_cut_top(&area, height);
            wg_hint(ui, line, "%s", step.help);
            wg_fill(ui, wg_rect_inset(wg_take_left(ui, &line, wg_px(ui, 3)), 0, 1),
                    wg_purpose_ink(step.purpose));
            wg_fitting(ui, line, WG_STYLE(SMALL, TEXT, LEFT),
                       step.purpose == WG_LAUNCH ? "launch" : step.name, step.brief);
        }
    }
}

static void draw_counts(WgUi *ui, const WgViewer *viewer, const Plan *plan) {
    uint32_t begun[WG_UNIT_COUNT][WG_PURPOSE_COUNT] = {{0}};
    const uint32_t current = wg_system_stand(viewer).step;
    for (uint32_t i = 0; i <= current; i++) {
        const WgRunStep step = wg_run_step(wg_system_record(viewer), i);
        begun[step.unit][step.purpose]++;
    }
    WgRect inside = draw_unit(ui, plan, WG_UNIT_GSP);
    draw_count(ui, &inside, "Launches", begun[WG_UNIT_GSP][WG_LAUNCH]);
    draw_count(ui, &inside, "Set-up calls", begun[WG_UNIT_GSP][WG_SET_UP]);
    inside = draw_unit(ui, plan, WG_UNIT_FRONT_END);
    /* A card's record has only the host's side of a launch. */
    const bool is_model = wg_system_record(viewer)->source == WG_SOURCE_MODEL;
    draw_count(ui, &inside, "Launches",
               begun[is_model ? WG_UNIT_FRONT_END : WG_UNIT_HOST][WG_LAUNCH]);
    inside = draw_unit(ui, plan, WG_UNIT_COPY_ENGINE);
    draw_count(ui, &inside, "Copies", begun[WG_UNIT_COPY_ENGINE][WG_COPY]);
}

static void draw_units(WgUi *ui, const WgViewer *viewer, const Plan *plan) {
    draw_calls(ui, viewer, draw_unit(ui, plan, WG_UNIT_HOST));
    draw_counts(ui, viewer, plan);
    wg_system_queue(ui, viewer, draw_unit(ui, plan, WG_UNIT_GIGATHREAD));
    wg_system_sms(ui, viewer,
                  draw_box(ui, plan->sms, "SMs",
                           "A row for each GPC, and a cell for each SM that fills as it takes "
                           "blocks. Click to see the die."));
    draw_box(ui, plan->memory, "L2 and device memory",
             "Copies land here, and the SMs' global loads and stores end here.");
}

/* Its name goes above the first wire's label, where there is room. */
static void draw_frame(WgUi *ui, const Plan *plan, const char *device) {
    WgRect corner = wg_rect_inset(plan->gpu, wg_px(ui, 6), wg_px(ui, 3));
    const int32_t label_top =
        plan->wire_y[SET_UP_ROW] - wg_px(ui, TOKEN) / 2 - wg_font_height(ui->fonts, WG_FONT_SMALL);
    corner.h = WG_MIN(wg_line_height(ui, WG_FONT_STRONG), label_top - corner.y);
    wg_outline(ui, plan->gpu, WG_INK_RULE, wg_px(ui, 1));
    wg_label(ui, corner, WG_STYLE(STRONG, TEXT, LEFT), "GPU");
    wg_hint(ui, plan->gpu, "All within this frame is on the GPU: %s.", device);
}

void wg_system_diagram(WgUi *ui, WgViewer *viewer, WgRect area) {
    const Plan plan = lay_out(ui, wg_rect_inset(wg_card(ui, area, "diagram"), 0, wg_px(ui, 2)));
    if (wg_clicked(ui, plan.sms)) {
        viewer->page = WG_PAGE_DIE;
    }
    if (ui->canvas == NULL) {
        return; /* the rest takes no input, and walks every step and block */
    }
    const WgRunStep step = wg_run_step(wg_system_record(viewer), wg_system_stand(viewer).step);
    draw_frame(ui, &plan, wg_system_record(viewer)->device);
    draw_unit(ui, &plan, WG_UNIT_PCIE);
    draw_wires(ui, &plan, wg_launches_pass_gsp(&viewer->scene));
    draw_command(ui, viewer, &plan);
    draw_units(ui, viewer, &plan);
    wg_outline(ui, plan.units[step.unit], wg_purpose_ink(step.purpose), wg_px(ui, 2));
}
