#include "viz/window/scene.h"

#include "viz/report/names.h"
#include "viz/window/what_if.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

static WgStatus seat(WgSide *side, WgRecord *record, WgError *error) {
    side->present = true;
    side->record = *record;
    *record = (WgRecord){0};
    wg_sm_order_init(&side->order, &side->record.topology);
    wg_regions_init(&side->regions, &side->record);
    WG_TRY(wg_schedule_build(&side->schedule, &side->record, error));
    return wg_ledger_build(&side->ledger, &side->record, error);
}

static void free_side(WgSide *side) {
    wg_tracks_free(&side->tracks);
    wg_schedule_free(&side->schedule);
    wg_ledger_free(&side->ledger);
    wg_record_free(&side->record);
    *side = (WgSide){0};
}

static bool is_blamed(const WgRecord *record, const WgCall *launch) {
    const WgText start = wg_format("kernel %s,", wg_kernel_title(launch->name).text);
    return strstr(record->failure, start.text) != NULL;
}

/* The launch after those that finished. One call of a graph or a parent makes many kernels, so
 * where that count runs out, a launch of the kernel that the failure names stands for it. */
static const WgCall *failed_launch_of(const WgRecord *record) {
    const WgCapture *capture = record->failure[0] != '\0' ? record->capture : NULL;
    const WgCall *blamed = NULL;
    size_t skipped = record->kernel_count;
    for (size_t i = 0; capture != NULL && i < capture->call_count; i++) {
        const WgCall *call = &capture->calls[i];
        if (call->kind == WG_CALL_LAUNCH && skipped-- == 0) {
            return call;
        }
        if (call->kind == WG_CALL_LAUNCH && blamed == NULL && is_blamed(record, call)) {
            blamed = call;
        }
    }
    return blamed;
}

const WgCall *wg_scene_unfinished_launch(const WgScene *scene) {
    const WgRecord *record = &scene->sides[0].record;
    return scene->kernel == record->kernel_count ? failed_launch_of(record) : NULL;
}

static WgStatus pair_sides(WgScene *scene, WgError *error) {
    const WgSide *sides = scene->sides;
    scene->mismatch = sides[0].present && sides[1].present
                          ? wg_compare_difference(&sides[0].record, &sides[1].record)
                          : NULL;
    scene->timelines = wg_compare_timelines(&sides[0].record, &sides[1].record);
    scene->has_failed_launch = failed_launch_of(&sides[0].record) != NULL;
    scene->kernel_count = WG_MAX(sides[0].record.kernel_count + scene->has_failed_launch,
                                 sides[1].record.kernel_count);
    return wg_scene_choose_kernel(scene, scene->kernel, error);
}

static void exchange_right(WgScene *scene) {
    wg_tracks_free(&scene->sides[1].tracks);
    const WgSide right = scene->sides[1];
    scene->sides[1] = scene->shelved;
    scene->shelved = right;
}

WgStatus wg_scene_swap_right(WgScene *scene, WgError *error) {
    exchange_right(scene);
    return pair_sides(scene, error);
}

WgStatus wg_scene_seat_right(WgScene *scene, WgRecord *record, bool is_previous, WgError *error) {
    if (scene->sides[1].present && scene->sides[1].is_previous != is_previous) {
        exchange_right(scene);
    }
    if (is_previous) {
        scene->changes = wg_say_changes(&scene->sides[0].record, record);
    }
    free_side(&scene->sides[1]);
    WG_TRY(seat(&scene->sides[1], record, error));
    scene->sides[1].is_previous = is_previous;
    return pair_sides(scene, error);
}

WgStatus wg_scene_adopt(WgScene *scene, WgRecord *first, WgRecord *second, WgError *error) {
    const bool first_goes_right =
        first->source == WG_SOURCE_GPU && (second == NULL || second->source == WG_SOURCE_MODEL);
    WG_TRY(seat(&scene->sides[first_goes_right ? 1 : 0], first, error));
    if (second != NULL) {
        WG_TRY(seat(&scene->sides[first_goes_right ? 0 : 1], second, error));
    }
    scene->is_swapped = first_goes_right;
    const char *machine = scene->sides[0].record.machine;
    WgError ignored;
    scene->has_machine = machine != NULL && wg_machine_parse(&scene->machine, machine, "the record",
                                                             &ignored) == WG_OK;
    WG_TRY(wg_launches_gather(&scene->launches, &wg_scene_lead(scene)->record, error));
    return pair_sides(scene, error);
}

WgStatus wg_scene_read(WgScene *scene, const char *first_path, const char *second_path,
                       WgError *error) {
    WgRecord first = {0};
    WgRecord second = {0};
    WgStatus status = wg_record_read(&first, first_path, error);
    if (status == WG_OK && second_path != NULL) {
        status = wg_record_read(&second, second_path, error);
    }
    if (status == WG_OK) {
        status = wg_scene_adopt(scene, &first, second_path == NULL ? NULL : &second, error);
    }
    wg_record_free(&first);
    wg_record_free(&second);
    return status;
}

static bool read_measurement(WgScene *scene, const WgRecord *run, WgRecord *shipped,
                             const char *path) {
    WgError error;
    if (wg_record_read(shipped, path, &error) != WG_OK) {
        wg_copy_text(scene->refusal, sizeof scene->refusal, error.message);
        return false;
    }
    const char *difference =
        shipped->source == WG_SOURCE_GPU ? wg_compare_difference(run, shipped) : "the same source";
    if (difference != NULL) {
        snprintf(scene->refusal, sizeof scene->refusal,
                 "The shipped record is left out: it and this run have %s.", difference);
    }
    return difference == NULL;
}

WgStatus wg_scene_read_run(WgScene *scene, const char *run_path, const char *shipped_path,
                           WgError *error) {
    WgRecord run = {0};
    WgRecord shipped = {0};
    WgStatus status = wg_record_read(&run, run_path, error);
    if (status == WG_OK) {
        const bool measured =
            shipped_path != NULL && read_measurement(scene, &run, &shipped, shipped_path);
        status = wg_scene_adopt(scene, &run, measured ? &shipped : NULL, error);
    }
    wg_record_free(&run);
    wg_record_free(&shipped);
    return status;
}

static uint32_t wave_size_of(const WgScene *scene) {
    for (size_t i = 0; i < WG_SIDES; i++) {
        const WgSide *side = &scene->sides[i];
        const uint64_t size =
            side->kernel == NULL ? 0 : (uint64_t)side->kernel->blocks_per_sm * side->order.sm_count;
        if (size > 0) {
            return (uint32_t)WG_MIN(size, UINT32_MAX);
        }
    }
    return UINT32_MAX;
}

static void choose_operation(WgSide *side, size_t kernel) {
    const WgRecord *record = &side->record;
    const uint32_t index = wg_operation_of_kernel(record, kernel);
    const WgOperation *own = index == WG_NONE ? NULL : &record->operations[index];
    side->operation = own;
    side->has_neighbours = false;
    for (size_t i = 0; own != NULL && i < record->operation_count; i++) {
        const WgOperation *it = &record->operations[i];
        side->has_neighbours |= it != own && it->kernel != WG_NONE && it->gpu == own->gpu &&
                                (it->context == own->context || side->regions.has_partitions) &&
                                it->start_ns < own->end_ns && it->end_ns > own->start_ns;
    }
}

size_t wg_twin_kernel(const WgSide *left, size_t kernel, const WgSide *right) {
    if (left->schedule.tree_size == 0) {
        return kernel;
    }
    for (WgLaunchPair pair = {0}; wg_next_launch_pair(&left->record, &right->record, &pair);) {
        if (pair.kernels[0] == kernel) {
            return pair.kernels[1];
        }
    }
    for (size_t i = 0; i < left->record.operation_count; i++) {
        if (left->record.operations[i].kernel == kernel) {
            const uint32_t twin = wg_paired_operation(&left->record, i, &right->record);
            return twin != WG_NONE ? right->record.operations[twin].kernel : SIZE_MAX;
        }
    }
    return SIZE_MAX;
}

WgStatus wg_scene_choose_kernel(WgScene *scene, size_t kernel, WgError *error) {
    const WgLaunchPair pair = {
        .kernels = {kernel, wg_twin_kernel(&scene->sides[0], kernel, &scene->sides[1])}};
    scene->kernel = kernel;
    for (size_t i = 0; i < WG_SIDES; i++) {
        WgSide *side = &scene->sides[i];
        const size_t own = pair.kernels[i];
        side->kernel = own < side->record.kernel_count ? &side->record.kernels[own] : NULL;
        choose_operation(side, own);
        wg_tracks_free(&side->tracks);
    }
    scene->wave_size = wave_size_of(scene);
    scene->comparable = scene->sides[0].kernel != NULL && scene->sides[1].kernel != NULL;
    if (scene->comparable) {
        scene->comparison =
            wg_compare_pair(&scene->sides[0].record, &scene->sides[1].record, &pair);
    }
    if (scene->comparable && scene->comparison.placement.blocks > 0) {
        wg_placement_agreement(&scene->sides[0].record.topology, scene->sides[0].kernel,
                               scene->sides[1].kernel, scene->places);
    }
    scene->end_ns = 1;
    for (size_t i = 0; i < WG_SIDES; i++) {
        WgSide *side = &scene->sides[i];
        WG_TRY(wg_tracks_build(&side->tracks, side->kernel, side->order.sm_count, error));
        scene->end_ns = fmax(scene->end_ns, side->tracks.end_ns);
    }
    return WG_OK;
}

void wg_scene_free(WgScene *scene) {
    for (size_t i = 0; i < WG_SIDES; i++) {
        free_side(&scene->sides[i]);
    }
    free_side(&scene->shelved);
    wg_launches_free(&scene->launches);
    *scene = (WgScene){0};
}

const WgSide *wg_scene_lead(const WgScene *scene) {
    return &scene->sides[scene->sides[0].present ? 0 : 1];
}

const WgKernelRecord *wg_scene_kernel(const WgScene *scene) {
    return scene->sides[scene->sides[0].kernel != NULL ? 0 : 1].kernel;
}

const char *wg_scene_side_name(const WgScene *scene, size_t side) {
    static const char *const unlike[WG_SIDES] = {"Model", "Measured"};
    static const char *const models[WG_SIDES] = {"Model A", "Model B"};
    static const char *const cards[WG_SIDES] = {"Measured A", "Measured B"};
    const WgSide *sides = scene->sides;
    if (sides[1].is_previous) {
        return side == 0 ? "Model" : "Previous run";
    }
    if (!sides[0].present || !sides[1].present) {
        return unlike[side];
    }
    if (sides[0].record.source != sides[1].record.source) {
        const bool is_modelled = strcmp(sides[0].record.device, sides[1].record.device) == 0;
        return side == 0 || is_modelled ? unlike[side] : "Other card";
    }
    return sides[side].record.source == WG_SOURCE_MODEL ? models[side] : cards[side];
}

bool wg_is_changed_model(const WgRecord *record) {
    return record->machine != NULL && strstr(record->machine, "(" WG_OVERRIDE_SOURCE ")") != NULL;
}

bool wg_scene_shows_error(const WgScene *scene) {
    const WgRecord *model = &scene->sides[0].record, *card = &scene->sides[1].record;
    return scene->comparable && scene->mismatch == NULL && model->source != card->source &&
           strcmp(model->device, card->device) == 0 && !wg_is_changed_model(model);
}

const WgBlockSpan *wg_side_block(const WgSide *side, uint32_t block) {
    const bool placed = side->tracks.sms != NULL && block < side->kernel->placed_blocks &&
                        side->kernel->blocks[block].sm < side->order.sm_count;
    return placed ? &side->kernel->blocks[block] : NULL;
}

uint32_t wg_side_occupants(const WgSide *side, uint32_t sm, double time_ns,
                           WgOccupant occupants[WG_MOST_SLOTS]) {
    const WgTracks *tracks = &side->tracks;
    const WgKernelRecord *kernel = side->kernel;
    for (uint32_t slot = 0; slot < WG_MOST_SLOTS; slot++) {
        occupants[slot] = (WgOccupant){.block = WG_NO_BLOCK};
    }
    uint32_t resident = 0;
    const uint32_t lanes = tracks->sms != NULL && sm < tracks->sm_count ? tracks->lane_count : 0;
    for (uint32_t lane = 0; lane < lanes; lane++) {
        const WgBar *bar = wg_track_at(&tracks->sms[sm].lanes[lane], time_ns);
        resident += bar != NULL ? 1 : 0;
        for (uint32_t i = 0; bar != NULL && i < kernel->warps_per_block; i++) {
            const WgWarpSpan *warp = &wg_block_warps(kernel, bar->block)[i];
            const bool running = time_ns >= (double)warp->start_ns &&
                                 time_ns < wg_span_end(warp->start_ns, warp->end_ns);
            if (warp->slot < WG_MOST_SLOTS && !occupants[warp->slot].running) {
                occupants[warp->slot] = (WgOccupant){bar->block, lane, running};
            }
        }
    }
    return resident;
}

bool wg_scene_is_placed(const WgScene *scene) {
    return scene->sides[0].tracks.sms != NULL || scene->sides[1].tracks.sms != NULL;
}
