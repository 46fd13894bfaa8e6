/* The lessons, and where the class is in one of them. */
#ifndef WG_WINDOW_COURSE_H
#define WG_WINDOW_COURSE_H

#include "viz/window/ui.h"

typedef struct WgViewer WgViewer;

/* A zeroed course has no lesson open. */
typedef struct {
    bool is_open; /* the lesson's panel then takes the place of the list of workloads */
} WgCourse;

/* Finds the shipped lessons. `folder` holds a folder for each workload. */
WgStatus wg_course_load(WgCourse *course, const char *folder, WgError *error);
void wg_course_free(WgCourse *course);

/* Opens a step, from 1, of a shipped lesson or a lesson file. */
WgStatus wg_course_start(WgViewer *viewer, const char *lesson, uint32_t step, bool is_revealed,
                         WgError *error);

/* Closes the lesson, since the user has opened something else. */
void wg_course_leave(WgViewer *viewer);

/* While a lesson is open it sees each key first, and returns whether it took it. */
bool wg_course_key(WgViewer *viewer, const char *key);
extern const WgKeyHelp wg_course_keys[]; /* ends with a NULL key */

void wg_view_lesson(WgUi *ui, WgViewer *viewer, WgRect area);

#endif
