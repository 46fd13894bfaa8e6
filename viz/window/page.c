#include "viz/window/page.h"

const WgPage *wg_page(WgPageId page) {
    static const WgPage *const pages[WG_PAGE_COUNT] = {
        &wg_system_page, &wg_die_page,      &wg_gpc_page,  &wg_sm_page,
        &wg_warp_page,   &wg_analysis_page, &wg_code_page, &wg_gallery_page};
    return pages[page];
}

const char *wg_page_obstacle(const WgViewer *viewer) {
    if (viewer->page == WG_PAGE_GALLERY) {
        return NULL;
    }
    if (!wg_scene_lead(&viewer->scene)->present) {
        return viewer->is_running ? "The workload is running on the model."
                                  : "Choose a workload or a lesson, or drop a record here.";
    }
    if (viewer->hiding == WG_HIDE_PAGE ||
        (viewer->hiding == WG_HIDE_RESULTS && viewer->page == WG_PAGE_ANALYSIS)) {
        return "The lesson then reveals this.";
    }
    return wg_page(viewer->page)->needs_moment && viewer->moment == NULL
               ? wg_viewer_why_no_moment(viewer)
               : NULL;
}
