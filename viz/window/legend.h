/* What a page's colours mean. The page fills one in, and it is drawn in a strip under the page. */
#ifndef WG_WINDOW_LEGEND_H
#define WG_WINDOW_LEGEND_H

#include "viz/window/ui.h"

enum { WG_MOST_LEGEND_ENTRIES = 24, WG_MOST_SWATCHES = 8 };

typedef struct {
    WgColour colours[WG_MOST_SWATCHES];
    size_t colour_count; /* 0 for words alone */
    char meaning[WG_NAME_SIZE], hint[WG_TEXT_SIZE];
} WgLegendEntry;

typedef struct {
    WgTheme theme;
    size_t count;
    WgLegendEntry entries[WG_MOST_LEGEND_ENTRIES];
} WgLegend;

void wg_legend_add(WgLegend *legend, WgColour colour, const char *meaning, const char *hint);
void wg_legend_add_several(WgLegend *legend, const WgColour *colours, size_t count,
                           const char *meaning, const char *hint);
void wg_legend_add_owners(WgLegend *legend, const char *meaning, const char *hint);

/* Every stall reason on which `counters` spent a cycle. */
void wg_legend_add_stalls(WgLegend *legend, const WgCounters *counters);

/* Cuts as many lines as it needs off the bottom of `rest`. */
void wg_legend_draw(WgUi *ui, const WgLegend *legend, WgRect *rest);

#endif
