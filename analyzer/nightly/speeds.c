#include "analyzer/nightly/speeds.h"

/* The best split of the sorted figures in two, and the deviation within the parts. */
static double split_in_two(const Values *runs, Speeds *speeds) {
    Values sorted = {0};
    FOR_EACH(value, *runs)
        VECTOR_PUSH(sorted, *value);
    values_sort(&sorted);
    double count = (double)sorted.count, mean = values_mean(&sorted), scatter = 0, below = 0, most = 0;
    *speeds = (Speeds){mean, mean};
    for (size_t i = 0; i < sorted.count; i++) {
        double size = (double)i, gain = i ? below * below * count / (size * (count - size)) : 0;
        if (gain > most) {
            most = gain;
            *speeds = (Speeds){mean + below / size, mean - below / (count - size)};
        }
        below += sorted.items[i] - mean;
        scatter += (sorted.items[i] - mean) * (sorted.items[i] - mean);
    }
    VECTOR_FREE(sorted);
    return sqrt(fmax(0, scatter - most) / (count - 2));
}

bool speeds_find(const Values *runs, Gate gate, Speeds *speeds) {
    enum { FEWEST_RUNS = 12, FEWEST_SWITCHES = 5 };
    if (runs->count < FEWEST_RUNS)
        return false;
    double deviation = split_in_two(runs, speeds), gap = speeds->high - speeds->low;
    if (gap <= (runs->count < 25 ? 8 : 6) * deviation || gap <= floor_at(gate.floors, speeds->low))
        return false;
    /* `lead` is how many more have been high than low. One step in time would have it fall, then only rise. */
    double middle = speeds->low + gap / 2, lead = 0, lowest = 0, highest = 0, high_count = 0;
    size_t switches = 0;
    for (size_t i = 0; i < runs->count; i++) {
        bool is_high = runs->items[i] > middle;
        switches += i && is_high != (runs->items[i - 1] > middle);
        high_count += is_high;
        lead += is_high ? 1 : -1;
        lowest = fmin(lowest, lead);
        highest = fmax(highest, lead);
    }
    double unexplained = fmin((double)runs->count - high_count + lowest, high_count - highest);
    return switches >= FEWEST_SWITCHES && unexplained >= fmax(4, 0.15 * (double)runs->count);
}
