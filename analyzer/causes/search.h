/* Decides one janky frame's cause. The frame timeline names the side, where there is one; on the app's side, the cause
 * is what took the most time beyond what the surface's good frames spend on it. */
#pragma once

#include "analyzer/causes/baseline.h"

enum { METHOD_COUNT = 4 };

/* The caller sets the inquiry's first three fields, and `most_effort`; the rest starts zeroed. */
typedef struct Search {
    Inquiry inquiry;
    uint64_t most_effort; /* past which frames are no longer followed through the trace */
    int64_t given_up;     /* the number of those */
    const Surface *surface;
    size_t index;
    Baseline baselines[METHOD_COUNT]; /* of `surface` */
} Search;

/* Writes to that frame alone. An app's frame may take its blame from its display frame, which must have one by then. */
void search_blame(Search *search, const Surface *surface, size_t index);

void search_free(Search *search);
