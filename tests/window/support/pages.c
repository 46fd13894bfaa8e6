#include "tests/window/support/pages.h"

#include "sim/chip/model.h"
#include "tests/support/machines.h"
#include "workloads/workload.h"

enum { MOST_STEPS = 50 };

static WgRecord run_on_model(const WgRun *run, const char *more_overrides) {
    WgError error;
    WgJob job;
    ASSERT_OK(wg_job_init(&job, run->target, &error));
    ASSERT_OK(wg_job_set(&job, run->settings, &error));
    WgText overrides = wg_format("%s %s", run->overrides, more_overrides);
    for (char *at = strchr(overrides.text, '\n'); at != NULL; at = strchr(at, '\n')) {
        *at = ' ';
    }
    WgModel model = {.machine = h100_with(overrides.text)};
    WgRecord record = {0};
    ASSERT_OK(wg_capture_run(wg_model_runner(&model), wg_job_program(&job), &record, &error));
    wg_copy_text(record.workload, sizeof record.workload, run->target);
    return record;
}

/* A card notes only the calls that the host waits in. */
static WgRecord stand_in_for_card(const WgRun *run) {
    WgRecord record = run_on_model(run, "gigathread.first_gpc=5 gsp.allocate=77");
    size_t kept = 0;
    for (size_t i = 0; i < record.activity_count; i++) {
        const char *calls = "module allocate release to_device to_host pushbuffer";
        if (strstr(calls, record.activities[i].name) != NULL) {
            record.activities[kept++] = record.activities[i];
        }
    }
    record.activity_count = kept;
    record.source = WG_SOURCE_GPU;
    return record;
}

static WgViewState parse(const char *view) {
    WgError error;
    WgViewState state;
    wg_view_state_init(&state);
    ASSERT_OK(wg_view_state_parse(&state, view, &error));
    return state;
}

void pages_go(Bench *bench, const char *view) {
    WgViewState state = parse(view);
    state.run = (WgRun){0};
    wg_viewer_open(&bench->viewer, &state);
    bench_settle(bench);
}

Bench *pages_open(const char *view, bool has_card) {
    const WgViewState state = parse(view);
    WgRecord model = run_on_model(&state.run, "");
    WgRecord card = has_card ? stand_in_for_card(&state.run) : (WgRecord){0};
    Bench *bench = bench_open(&model, has_card ? &card : NULL);
    pages_go(bench, view);
    return bench;
}

void pages_step_to(Bench *bench, const char *instruction) {
    for (uint32_t steps = 0; steps < MOST_STEPS; steps++) {
        bench_press(bench, "I");
        bench_settle(bench);
        const WgMoment *moment = bench->viewer.moment;
        const char *text = moment->code->instructions[moment->warp.slot.pc].text;
        if (strncmp(text, instruction, strlen(instruction)) == 0) {
            return;
        }
    }
    ck_abort_msg("the warp never issues %s", instruction);
}

static WgText read_from(const Frame *frame, const FrameItem *first, WgRect area) {
    WgText text = {""};
    for (const FrameItem *item = first; item < frame->items + frame->count; item++) {
        if (item->is_text && encloses(area, item->rect)) {
            text = wg_format("%s%s ", text.text, item->words);
        }
    }
    return text;
}

WgText pages_read(const Bench *bench, const char *region) {
    return read_from(&bench->frame, bench->frame.items, frame_region(&bench->frame, region));
}

WgText pages_hint(Bench *bench, const char *region) {
    bench_hover(bench, wg_rect_centre(frame_region(&bench->frame, region)));
    const WgRect popup = frame_region(&bench->frame, "popup");
    const WgText hint = read_from(&bench->frame, frame_find_region(&bench->frame, "popup"), popup);
    bench_hover(bench, (WgPoint){-1, -1});
    return hint;
}

uint32_t pages_count(const Bench *bench, const char *start) {
    uint32_t count = 0;
    for (size_t i = 0; i < bench->frame.count; i++) {
        const FrameItem *item = &bench->frame.items[i];
        count += !item->is_text && strncmp(item->words, start, strlen(start)) == 0 ? 1 : 0;
    }
    return count;
}

/* What the page drew: from its region to the frame's end. */
static void assert_page_is_whole(Bench *bench) {
    Frame *frame = &bench->frame;
    const WgRect page = frame_region(frame, "page");
    const size_t first = (size_t)(frame_find_region(frame, "page") - frame->items);
    frame->count -= first;
    memmove(frame->items, frame->items + first, frame->count * sizeof *frame->items);
    assert_texts_are_whole(frame, page);
}

void pages_assert_whole(Bench *bench) {
    static const struct {
        int32_t width, height;
        uint32_t text_percent;
    } screens[] = {{1920, 1080, 125}, {1280, 720, 125}, {1920, 1080, 100}, {1280, 720, 100}};
    bench->screen.pointer.at = (WgPoint){-1, -1};
    for (size_t i = 0; i < WG_COUNT(screens); i++) {
        bench->viewer.text_percent = screens[i].text_percent;
        bench_resize(bench, screens[i].width, screens[i].height);
        assert_page_is_whole(bench);
    }
    bench_draw(bench);
}
