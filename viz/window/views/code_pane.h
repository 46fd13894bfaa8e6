/* Lines of code with the cost of each: what the source and the SASS have in common. A long line
 * wraps rather than being cut short. */
#ifndef WG_WINDOW_VIEWS_CODE_PANE_H
#define WG_WINDOW_VIEWS_CODE_PANE_H

#include "sim/chip/live.h"
#include "viz/report/format.h"
#include "viz/window/views/scroll.h"

typedef struct {
    const char *text;
    uint32_t length;
    WgInstructionCost cost;
    bool is_current;
    bool is_linked; /* it belongs to the hovered or chosen source line */
    bool is_faint;  /* it has no machine code, or never runs */
    bool has_breakpoint;
    uint32_t parked;    /* the lanes that wait here for their turn */
    char remark[32];    /* shown beside it where there is room */
    uint32_t first_row; /* set by the pane */
} WgPaneLine;

typedef struct {
    const char *name; /* of its lines' regions */
    WgPaneLine *lines;
    uint32_t count;
    uint32_t followed;       /* a line, or WG_NO_ROW */
    bool shows_offsets;      /* in bytes, in place of line numbers */
    const WgLiveCode *files; /* numbers each file of a joined source from 1; may be NULL */
    uint64_t all_cycles;     /* of the whole kernel; 0 leaves out the costs */
} WgCodePane;

typedef struct {
    uint32_t line; /* WG_NO_ROW if the pointer is on none */
    WgRect rect;
    bool is_on_margin;
} WgPanePointer;

WgPanePointer wg_code_pane(WgUi *ui, WgScroll *scroll, const WgCodePane *pane, WgRect area);

/* "line 12" of the kernel's own file, or "line 3 of helpers.cu". */
WgText wg_say_line(const WgLiveCode *code, uint32_t source_line);

/* "12.5% of the kernel's warp cycles (1,234), in 56 issues". */
WgText wg_say_cost(WgInstructionCost cost, uint64_t all_cycles);

#endif
