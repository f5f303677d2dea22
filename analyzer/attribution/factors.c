#include "analyzer/attribution/factors.h"

#include "analyzer/attribution/explain.h"
#include "analyzer/attribution/lookups.h"

/* A factor must hold for this much of the running time. */
static const double least_share = 0.45;
/* A clock is low, and a limit is a cap, below this much of the CPU's peak. */
static const double low_clock_share = 0.75;
/* Speeds are rough, so work of up to so many times a good frame's is taken for the same work. */
static const double same_work_ratio = 1.75;
/* Where speed explains this much of the time beyond a good frame's, it is taken to explain the rest too. */
static const double most_of_excess = 0.6;

static bool is_on_little_core(Attribution *attribution, Core *core, const Segment *segment) {
    (void)attribution, (void)segment;
    return core->is_little;
}

/* At the end of one of the segment's quarters. */
static double khz_at(Core *core, const Segment *segment, int64_t quarter) {
    return reading_at(&core->khz, time_add(segment->start_ns, segment->length_ns / 4 * quarter));
}

/* By a few readings, since the governor raises the clock as the work goes on. */
static bool stays_below(Core *core, const Segment *segment, double most_khz) {
    bool is_known = false;
    for (int64_t quarter = 1; quarter <= 3; quarter++) {
        double khz = khz_at(core, segment, quarter);
        if (khz >= most_khz)
            return false;
        is_known |= khz < most_khz;
    }
    return is_known;
}

static double mean_khz(Core *core, const Segment *segment) {
    return (khz_at(core, segment, 1) + khz_at(core, segment, 2) + khz_at(core, segment, 3)) / 3;
}

static bool is_at_low_clock(Attribution *attribution, Core *core, const Segment *segment) {
    (void)attribution;
    return stays_below(core, segment, low_clock_share * core->peak_khz);
}

/* A low clock alone is no proof: the CPU must have been held at its limit, or the device have been cooling it. */
static bool is_capped(Attribution *attribution, Core *core, const Segment *segment) {
    int64_t middle_ns = time_add(segment->start_ns, segment->length_ns / 2);
    double limit_khz = reading_at(&core->limit_khz, middle_ns);
    if (isnan(limit_khz))
        return lookup_is_cooling(attribution, middle_ns) && is_at_low_clock(attribution, core, segment);
    return limit_khz < low_clock_share * core->peak_khz && !stays_below(core, segment, 0.9 * limit_khz);
}

typedef struct Condition {
    Factor factor;
    const char *claim;
    bool (*holds)(Attribution *attribution, Core *core, const Segment *segment);
} Condition;

static const Condition conditions[] = {
    {{"little_core", "on a little core",
      "The work was a good frame's, and the scheduler left it on a slow core. Report its length through a "
      "PerformanceHintManager session (ADPF), or send the trace to the device's maker."},
     "That work ran on the slowest cores",
     is_on_little_core},
    {{"low_clock", "at a low CPU clock",
      "The work was a good frame's, and the governor was slow to raise the clock. Report its length through a "
      "PerformanceHintManager session (ADPF), or send the trace to the device's maker."},
     "That work ran below 75% of its core's peak clock",
     is_at_low_clock},
    {{"thermal", "on a throttled CPU",
      "The work was a good frame's, and the CPU's clock was capped. Record again on a cool device with the battery "
      "saver off. If the app's own load heats it, do less as PowerManager's thermal headroom shrinks."},
     "That work ran with its core's clock capped, as heat or a battery saver caps it,",
     is_capped},
};

const char *factor_name(size_t index) {
    return index < COUNT_OF(conditions) ? conditions[index].factor.name : index == COUNT_OF(conditions) ? "jit" : NULL;
}

static bool is_running(const Segment *segment, CauseId cause) {
    return segment->cause == cause && segment->state.kind == STATE_RUNNING;
}

/* Compiling blocks nothing, but shows that the app's code was still being interpreted. */
static bool claim_jit(Attribution *attribution, ThreadSpan work) {
    const Thread *jit = work.thread ? lookup_app_threads(attribution, work.thread->pid).jit : NULL;
    Slices slices = {0};
    if (jit)
        thread_slices(jit, work.start_ns, work.end_ns, &slices);
    attribution->events_read += slices.count;
    const Slice *longest = NULL;
    FOR_EACH(slice, slices)
        if (!slice->is_unfinished && name_matches(SLICES("JIT compiling*"), slice->name) &&
            (!longest ||
             time_subtract(slice->end_ns, slice->start_ns) > time_subtract(longest->end_ns, longest->start_ns)))
            longest = slice;
    if (longest) {
        Evidence *evidence =
            attribution_claim(attribution, "The JIT was compiling meanwhile, so some of the code ran uncompiled");
        evidence->slice = explain_slice_name(attribution, longest);
        evidence->thread = jit;
        evidence->start_ns = longest->start_ns;
        evidence->duration_ns = time_subtract(longest->end_ns, longest->start_ns);
    }
    VECTOR_FREE(slices);
    return longest != NULL;
}

static const char *join(Attribution *attribution, const char *factors, const char *factor) {
    return factors ? names_format(attribution->names, "%s+%s", factors, factor) : factor;
}

bool bundle_is_throttling(const Bundle *bundle) {
    enum { THERMAL_STATUS_MODERATE = 2 };
    FOR_EACH(capture, bundle->captures)
        if (system_reading(&(*capture)->system, READING_THERMAL_STATUS) >= THERMAL_STATUS_MODERATE)
            return true;
    return false;
}

const char *factors_find(Attribution *attribution, CauseId cause, double least_running_ns) {
    double running_ns = 0;
    ThreadSpan on_ui = {NULL, UNKNOWN, UNKNOWN};
    const Trace *trace = attribution->work.trace;
    if (!trace)
        return NULL;
    Core *cores = lookup_cores(attribution);
    double under_ns[COUNT_OF(conditions)] = {0};
    FOR_EACH(segment, attribution->segments) {
        if (!is_running(segment, cause))
            continue;
        running_ns += (double)segment->length_ns;
        if (segment->thread == attribution->work.ui_thread)
            on_ui = (ThreadSpan){segment->thread, time_min(on_ui.start_ns, segment->start_ns), segment_end_ns(segment)};
#pragma GCC unroll 4
        for (size_t i = 0; i < COUNT_OF(conditions); i++)
            if (segment->state.cpu < trace->cpus.count &&
                conditions[i].holds(attribution, &cores[segment->state.cpu], segment))
                under_ns[i] += (double)segment->length_ns;
    }
    if (running_ns < least_running_ns)
        return NULL;
    const char *factors = NULL;
    for (size_t i = 0; i < COUNT_OF(conditions); i++) {
        if (under_ns[i] < least_share * running_ns)
            continue;
        attribution_claim(attribution, "%s", conditions[i].claim)->total_ns = time_round(under_ns[i]);
        factors = join(attribution, factors, conditions[i].factor.name);
    }
    return claim_jit(attribution, on_ui) ? join(attribution, factors, factor_name(COUNT_OF(conditions))) : factors;
}

CpuWork factors_cpu_work(Attribution *attribution, CauseId cause) {
    const Trace *trace = attribution->work.trace;
    CpuWork work = {0};
    FOR_EACH(segment, attribution->segments) {
        if (!is_running(segment, cause) || segment->state.cpu >= trace->cpus.count)
            continue;
        Core *core = &lookup_cores(attribution)[segment->state.cpu];
        /* fmin passes over what is not known. */
        double speed = fmin(core->share, 1) * fmin(mean_khz(core, segment) / core->peak_khz, 1);
        work.running_ns += (double)segment->length_ns;
        work.full_speed_ns += (double)segment->length_ns * speed;
    }
    return work;
}

const Factor *factor_alone(const char *factors, CpuWork work, CpuWork usual, double overrun_ns) {
    if (!factors || usual.full_speed_ns <= 0 || work.full_speed_ns > same_work_ratio * usual.full_speed_ns)
        return NULL;
    double at_usual_speed_ns = work.full_speed_ns * usual.running_ns / usual.full_speed_ns;
    double slowed_ns = work.running_ns - at_usual_speed_ns, excess_ns = work.running_ns - usual.running_ns;
    if ((slowed_ns >= most_of_excess * excess_ns ? fmax(slowed_ns, excess_ns) : slowed_ns) < overrun_ns)
        return NULL;
    /* A cap explains a low clock, and may have moved the thread too. */
    const Factor *cap = &conditions[COUNT_OF(conditions) - 1].factor;
    for (size_t i = 0; i < COUNT_OF(conditions); i++)
        if (strstr(factors, conditions[i].factor.name))
            return strstr(factors, cap->name) ? cap : &conditions[i].factor;
    return NULL;
}
