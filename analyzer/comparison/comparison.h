/* Compares two sets of runs. docs/reference/comparing.md has the method, and describes the summary. */
#pragma once

#include "analyzer/comparison/floors.h"
#include "analyzer/comparison/sample.h"

/* A metric that the result depends on. */
typedef struct Gate {
    const char *metric;
    Floors floors;
} Gate;

typedef VECTOR(Gate) Gates;

/* The three that ranks test unless the user names others; fewer if there are no more. `seen` has a key for each metric
 * that has a value in some run. The names are borrowed from it. The caller frees the list. */
Gates usual_gates(json_t *seen);

/* These add those keys to `seen`. */
void note_figures(json_t *seen, json_t *metrics);
void note_metrics(json_t *seen, const RunSamples *runs);

/* All is borrowed. */
typedef struct ComparisonRequest {
    RunSamples base, new;
    Gates gates;         /* none for the usual ones */
    json_t *diagnostics; /* an array for the summary's key of that name; or NULL */
    bool strict;
    bool has_named_apps; /* the user chose each side's app, so they are compared whatever their names */
} ComparisonRequest;

/* The summary has `comparison`, and the detail what the page draws. Release it with comparison_free. Its renderers are
 * in reports/comparison/comparison.h, with render_summary_json and render_junit. */
Document compare_runs(const ComparisonRequest *request);
void comparison_free(Document *document);
