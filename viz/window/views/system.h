/* The parts of the System page. It needs no live model: a step is one of the record's activities.
 */
#ifndef WG_WINDOW_VIEWS_SYSTEM_H
#define WG_WINDOW_VIEWS_SYSTEM_H

#include "viz/window/views/inside.h"

typedef enum {
    WG_UNIT_HOST,
    WG_UNIT_PCIE,
    WG_UNIT_GSP,
    WG_UNIT_FRONT_END,
    WG_UNIT_GIGATHREAD,
    WG_UNIT_COPY_ENGINE,
    WG_UNIT_COUNT,
} WgUnit;

typedef struct {
    const char *key; /* as an activity names it */
    const char *name, *help;
} WgUnitInfo;

extern const WgUnitInfo wg_units[WG_UNIT_COUNT];

typedef enum { WG_SET_UP, WG_LAUNCH, WG_KERNEL, WG_COPY, WG_PURPOSE_COUNT } WgPurpose;

typedef struct {
    const WgActivity *activity;
    WgUnit unit;
    WgPurpose purpose;
    const char *name, *brief, *help;
} WgRunStep;

/* Where the page stands. */
typedef struct {
    uint32_t step;
    double progress;    /* through that step, from 0 to 1 */
    int32_t kernel_way; /* -1 before the chosen kernel, 0 within it, 1 after it */
} WgStand;

/* The record whose steps are shown. All below need it to have some. */
static inline const WgRecord *wg_system_record(const WgViewer *viewer) {
    return &wg_scene_lead(&viewer->scene)->record;
}

static inline bool wg_launches_pass_gsp(const WgScene *scene) {
    return scene->has_machine && scene->machine.launch_path == WG_PATH_GSP;
}

static inline double wg_activity_ns(const WgActivity *activity) {
    return activity->end_ns - activity->start_ns;
}

WgRunStep wg_run_step(const WgRecord *record, uint32_t index);
WgInk wg_purpose_ink(WgPurpose purpose);

/* The same step in the record on the right; NULL if it has none. */
const WgActivity *wg_other_step(const WgViewer *viewer, uint32_t index);

/* That record's kernel, if the step is one. */
const WgKernelRecord *wg_other_kernel(const WgViewer *viewer, uint32_t index);

/* Its name, with its size and duration where they are known and not hidden. */
WgText wg_say_step(const WgViewer *viewer, uint32_t index);

/* To three figures: "100 ms", "3.5 µs". */
WgText wg_say_roughly(double ns);

WgStand wg_system_stand(const WgViewer *viewer);

/* Within a kernel this moves the shared cursor; elsewhere it leaves that at the nearer end. */
void wg_system_go(WgViewer *viewer, uint32_t step, double progress);

void wg_system_diagram(WgUi *ui, WgViewer *viewer, WgRect area);
void wg_system_queue(WgUi *ui, const WgViewer *viewer, WgRect area);
void wg_system_sms(WgUi *ui, const WgViewer *viewer, WgRect area);

/* Cuts the room that it needs off the bottom of `rest`. */
void wg_system_timeline(WgUi *ui, WgViewer *viewer, WgRect *rest);

#endif
