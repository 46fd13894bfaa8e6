/* What limits a kernel and what to try, in plain sentences. They follow from the analysis alone. */
#ifndef WG_REPORT_FINDINGS_H
#define WG_REPORT_FINDINGS_H

#include "viz/report/analysis.h"
#include "viz/report/format.h"

/* Each of the two fits two lines of the terminal report. */
typedef struct {
    WgText limit;
    WgText advice;
} WgFindings;

WgFindings wg_findings(const WgAnalysis *analysis);

#endif
