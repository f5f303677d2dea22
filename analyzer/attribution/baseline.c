#include "analyzer/attribution/baseline.h"

#include "analyzer/attribution/cause_time.h"
#include "parsers/support/statistics.h"

enum { LEAST_SAMPLES = 3 };

/* Their addresses are no slice's label. */
static const char running_label[] = "running", full_speed_label[] = "full speed";

static void record(Baseline *baseline, CauseId cause, const char *label, double ns) {
    size_t index = map_claim(&baseline->label_index, KEY(cause, label), baseline->labels.count);
    if (index == baseline->labels.count)
        VECTOR_PUSH(baseline->labels, (GoodTimes){{0}});
    baseline->labels.items[index].ns[baseline->sample_count] += (float)ns;
}

void baseline_add_sample(Baseline *baseline, Attribution *attribution) {
    Costs costs = attribution_costs(attribution, 0);
    for (CauseId cause = 0; cause < CAUSE_COUNT; cause++) {
        if (costs.ns[cause] <= 0)
            continue;
        record(baseline, cause, NULL, costs.ns[cause]);
        CpuWork work = factors_cpu_work(attribution, cause);
        record(baseline, cause, running_label, work.running_ns);
        record(baseline, cause, full_speed_label, work.full_speed_ns);
        CauseTime all = cause_time_of(attribution, 0, cause);
        SliceTimes times = cause_time_by_slice(&all, NULL);
        cause_time_free(&all);
        FOR_EACH(time, times)
            record(baseline, cause, time->label, time->ns);
        VECTOR_FREE(times);
    }
    baseline->sample_count++;
}

void baseline_free(Baseline *baseline) {
    VECTOR_FREE(baseline->labels);
    map_free(&baseline->label_index);
}

bool baseline_is_assumed(const Baseline *baseline) {
    return !baseline || baseline->sample_count < LEAST_SAMPLES;
}

double baseline_of_label(const Baseline *baseline, CauseId cause, const char *label) {
    size_t index = baseline_is_assumed(baseline) ? NO_INDEX : map_get(&baseline->label_index, KEY(cause, label));
    if (index == NO_INDEX)
        return 0;
    double samples[BASELINE_SAMPLES];
    for (size_t i = 0; i < baseline->sample_count; i++)
        samples[i] = baseline->labels.items[index].ns[i];
    return values_median(&(Values){samples, baseline->sample_count, BASELINE_SAMPLES});
}

CpuWork baseline_cpu_work(const Baseline *baseline, CauseId cause) {
    return (CpuWork){baseline_of_label(baseline, cause, running_label),
                     baseline_of_label(baseline, cause, full_speed_label)};
}
