/* Shares the counters' samples out among the slices that ran during them. Making a meter costs one pass over the slices
 * and samples; measuring a group costs its slices times its counters, however many samples they span. */
#pragma once

#include "analyzer/gpu/records.h"

typedef struct Estimate {
    const GpuSeries *series;
    double estimate, min, max; /* all NAN if the group covers no part of a sample */
} Estimate;

/* For each sampled counter of a GPU, in the order of the series. They are valid until the meter gives the next. */
typedef struct Estimates {
    const Estimate *items;
    size_t count;
} Estimates;

typedef struct Measurement {
    int64_t time_ns, wall_ns; /* the sum of the slices' lengths, and the length of their union */
    Estimates counters;
} Measurement;

typedef struct Meter Meter;

/* It borrows both lists. */
NEVER_NULL Meter *meter_new(const GpuEvents *events, const GpuSeriesList *series);

/* `slices` are render stages at depth 0 of one member and GPU, at least one, in any order. */
Measurement meter_measure(Meter *meter, const GpuEvent *const *slices, size_t count);

/* The two times alone. */
Measurement meter_time(Meter *meter, const GpuEvent *const *slices, size_t count);

/* The counters of several groups at once. Groups that recur through a trace then take one pass over its samples in all,
 * and not one each. Start with any slice of the group, and add them all in order of start. Finishing frees the totals.
 */
typedef struct GroupTotals GroupTotals;
NEVER_NULL GroupTotals *meter_start(Meter *meter, const GpuEvent *slice);
void meter_add(GroupTotals *totals, const GpuEvent *slice);
Estimates meter_finish(GroupTotals *totals);

void meter_free(Meter *meter);
