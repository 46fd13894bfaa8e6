/* A list with more rows than fit: the wheel, a bar to drag, and following one row. */
#ifndef WG_WINDOW_VIEWS_SCROLL_H
#define WG_WINDOW_VIEWS_SCROLL_H

#include "viz/window/ui.h"
#include "viz/window/views/page_memory.h"

#define WG_NO_ROW UINT32_MAX

typedef struct {
    uint32_t count;
    int32_t pitch;     /* pixels from one row to the next */
    uint32_t followed; /* brought into sight whenever it changes; may be WG_NO_ROW */
    bool is_across;    /* the rows are columns, with the bar under them */
} WgList;

typedef struct {
    WgList list;
    uint32_t first, end; /* the rows in sight */
    WgRect area;
    WgRect track; /* empty if all rows fit */
} WgRows;

/* Takes the pointer's input over `area`, and draws the bar if one is needed. */
WgRows wg_scroll(WgUi *ui, WgScroll *scroll, WgList list, WgRect area);

WgRect wg_row(const WgRows *rows, uint32_t row);

/* Marks where a row lies along the bar, across this share of its width. */
void wg_scroll_tick(WgUi *ui, const WgRows *rows, uint32_t row, double share, WgColour colour);

#endif
