#include "viz/window/floorplan.h"

enum { MOST_BANDS = 4, MOST_COLUMNS = 32 };

void wg_sm_order_init(WgSmOrder *order, const WgTopology *topology) {
    *order = (WgSmOrder){0};
    for (uint32_t gpc = 0; gpc <= WG_GPC_UNKNOWN; gpc++) {
        const uint32_t first = order->sm_count;
        for (uint32_t sm = 0; sm < WG_MIN(topology->sm_count, WG_MAX_SMS); sm++) {
            if (topology->gpc_of_sm[sm] == gpc) {
                order->place_of[sm] = order->sm_count;
                order->sm_at[order->sm_count++] = sm;
            }
        }
        if (order->sm_count > first) {
            order->groups[order->group_count++] = (WgSmGroup){gpc, first, order->sm_count - first};
        }
    }
}

/* Groups stand side by side in bands, all equally wide and each as tall as its SMs need. */
typedef struct {
    int32_t groups_per_band, columns;
    int32_t width, height; /* the room for one group */
    int32_t pitch;         /* the room for one row of SMs */
    int32_t cell_width, cell_height, sm_width;
} Arrangement;

static int32_t divide_up(int32_t value, int32_t unit) {
    return (value + unit - 1) / unit;
}

/* Half a cell parts neighbouring SMs, and never less than `pad`. */
static int32_t cell_size(int32_t room, int32_t cells, int32_t pad) {
    return WG_MIN((room - pad) / cells, 2 * room / (2 * cells + 1));
}

static Arrangement arrange(const WgSmOrder *order, int32_t slot_columns, WgRect area,
                           WgFloorplanSpacing spacing, int32_t bands, int32_t columns) {
    const int32_t pad = spacing.gap / 2;
    Arrangement plan = {.columns = columns};
    plan.groups_per_band = divide_up((int32_t)order->group_count, bands);
    plan.width = (area.w + spacing.gap) / plan.groups_per_band - spacing.gap;
    plan.height = (area.h + spacing.gap) / bands - spacing.gap;
    plan.pitch = INT32_MAX;
    for (uint32_t i = 0; i < order->group_count; i++) {
        const WgSmGroup *group = &order->groups[i];
        const int32_t pitch =
            (plan.height - spacing.line_height) / divide_up((int32_t)group->count, columns);
        plan.pitch = WG_MIN(plan.pitch, pitch);
    }
    const int32_t stride = (plan.width - pad) / columns;
    const int32_t across =
        columns > 1 ? cell_size(stride, slot_columns, pad) : (stride - pad) / slot_columns;
    const int32_t down = cell_size(plan.pitch, WG_SUBCORES, pad);
    const int32_t longest = WG_MIN(2 * WG_MIN(across, down), spacing.largest_cell);
    plan.cell_width = WG_CLAMP(across, 0, longest);
    plan.cell_height = WG_CLAMP(down, 0, longest);
    plan.sm_width = slot_columns * plan.cell_width;
    return plan;
}

/* Area counts, and the shorter side counts twice. */
static int32_t legibility(Arrangement arrangement) {
    const int32_t area = arrangement.cell_width * arrangement.cell_height;
    return area * WG_MIN(arrangement.cell_width, arrangement.cell_height);
}

static void place_group(WgFloorplan *plan, const WgSmOrder *order, uint32_t index,
                        Arrangement chosen, WgRect box, WgFloorplanSpacing spacing) {
    const WgSmGroup *group = &order->groups[index];
    const int32_t pad = spacing.gap / 2;
    const int32_t sm_height = WG_SUBCORES * chosen.cell_height;
    const int32_t pitch = WG_MIN(chosen.pitch, sm_height + 2 * spacing.gap);
    const int32_t label = spacing.line_height;
    box.h = label + pad + pitch * divide_up((int32_t)group->count, chosen.columns);
    plan->groups[index] = box;
    plan->labels[index] = wg_cut_top(&box, label);

    const int32_t stride = (box.w - pad) / chosen.columns;
    const int32_t left = box.x + (box.w - stride * chosen.columns + stride - chosen.sm_width) / 2;
    for (int32_t i = 0; i < (int32_t)group->count; i++) {
        plan->sms[order->sm_at[group->first + (uint32_t)i]] =
            (WgRect){left + i % chosen.columns * stride, box.y + i / chosen.columns * pitch,
                     chosen.sm_width, sm_height};
    }
}

void wg_floorplan_fit(WgFloorplan *plan, const WgSmOrder *order, uint32_t slots, WgRect area,
                      WgFloorplanSpacing spacing) {
    *plan = (WgFloorplan){0};
    const int32_t slot_columns = (int32_t)wg_divide_up(slots, WG_SUBCORES);
    Arrangement best = {0};
    for (int32_t bands = 1; slots > 0 && bands <= WG_MIN(MOST_BANDS, (int32_t)order->group_count);
         bands++) {
        for (int32_t columns = 1; columns <= MOST_COLUMNS; columns++) {
            const Arrangement next = arrange(order, slot_columns, area, spacing, bands, columns);
            best = legibility(next) > legibility(best) ? next : best;
        }
    }
    if (legibility(best) == 0) {
        return;
    }
    plan->cell_width = best.cell_width;
    plan->cell_height = best.cell_height;
    const int32_t stride = best.width + spacing.gap;
    const int32_t left = area.x + (area.w + spacing.gap - stride * best.groups_per_band) / 2;
    for (int32_t i = 0; i < (int32_t)order->group_count; i++) {
        const WgRect box = {left + i % best.groups_per_band * stride,
                            area.y + i / best.groups_per_band * (best.height + spacing.gap),
                            best.width, best.height};
        place_group(plan, order, (uint32_t)i, best, box, spacing);
    }
}

WgRect wg_floorplan_slot(const WgFloorplan *plan, uint32_t sm, uint32_t slot) {
    return (WgRect){plan->sms[sm].x + (int32_t)(slot / WG_SUBCORES) * plan->cell_width,
                    plan->sms[sm].y + (int32_t)(slot % WG_SUBCORES) * plan->cell_height,
                    plan->cell_width, plan->cell_height};
}
