/* One capture being analysed: what the steps read and fill. It owns all that it points to but the request and the
 * failure. A part whose step did not run is empty or NULL. */
#pragma once

#include "analyzer/model/app.h"
#include "analyzer/model/failure.h"
#include "analyzer/model/findings.h"
#include "analyzer/model/frame.h"
#include "analyzer/model/request.h"
#include "analyzer/model/selection.h"
#include "reports/document.h"

/* From the flags, else the manifest, else the dumps. */
typedef struct Facts {
    json_t *run; /* the manifest's keys, with the flags applied */
    DeviceFacts device;
    const char *app_named_by; /* "manifest" or "trace", with device.target_app */
    double target_fps;        /* or NAN */
    Map process_index;
    VECTOR(ProcessName) processes;
} Facts;

typedef struct Analysis {
    const Request *request;
    StepSet steps;    /* that run: the request's goals, and all that they need */
    Failure *failure; /* a step that sets it ends the analysis */
    Bundle *bundle;   /* NULL while the steps prepare */
    Arena arena;
    Arena *scratch; /* the same, for what a reader of a const Analysis must allocate */
    Arena detail_scratch;
    Diagnostics diagnostics; /* besides the captures' own */
    Map diagnostic_index;

    Facts facts;
    struct Clocks *clocks;
    Selection selection;
    Timeline timeline;
    Apps apps;
    Findings findings;
    const char *verdict; /* on the chosen app, in words */
    Headline headline;
    VECTOR(Span) explained_launches; /* the chosen app's, by axis and start: their frames get no findings */

    /* Only the folder that defines the type writes to each. */
    struct Threads *threads;
    struct Causes *causes;
    struct Launches *launches;
    struct Freezes *freezes;
    struct Journeys *journeys;
    struct Hotspots *hotspots;
    struct Gpu *gpu;
    struct Triage *triage;
    struct Results *results;
    struct Budgets *budgets;
    struct BudgetResult *budget_result;

    Document document; /* the driver's: no step touches it */
} Analysis;

/* `capture` may be NULL. An equal message only adds to the count. */
void analysis_report(Analysis *analysis, DiagnosticId id, const Capture *capture, int64_t count, const char *format,
                     ...) PRINTF_LIKE(5, 6);

/* Whether part of the input was lost. */
bool analysis_lost_input(const Analysis *analysis);

/* The name, else such as "pid 123". */
NEVER_NULL const char *process_label(Arena *arena, const char *process, int64_t pid);
