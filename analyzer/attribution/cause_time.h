/* One cause's part of an attribution's segments, summed by slice. */
#pragma once

#include "analyzer/attribution/attribution.h"

/* It points into the attribution, and is valid until that gains a segment. */
typedef struct CauseTime {
    Attribution *attribution;
    VECTOR(const Segment *) segments;
    double ns;
    /* The nodes that hold some of it lie in a run, with those around them. A wait's far end has a short one. */
    size_t first_node, end_node;
    struct NodeTotal *totals; /* of those, once asked for */
} CauseTime;

/* Of the segments from index `first` on. */
CauseTime cause_time_of(Attribution *attribution, size_t first, CauseId cause);
void cause_time_free(CauseTime *time);

/* Its time within one thread's slices of one label, and within their children. */
typedef struct SliceTime {
    const char *label;
    double ns;
    size_t node;            /* that has the most of it */
    size_t counted_until;   /* the end of the last one's descendants, among which its label is not added again */
    size_t on_other_thread; /* the next with this label; or 0 */
} SliceTime;

typedef VECTOR(SliceTime) SliceTimes;

/* In the order of their nodes. With `whole`, which is one of them, only what lies within its slices. The caller frees
 * the vector. */
SliceTimes cause_time_by_slice(CauseTime *time, const SliceTime *whole);
