#include "analyzer/causes/factors.h"

#include "analyzer/causes/explain.h"
#include "analyzer/causes/lookups.h"

/* A factor must hold for this much of the running time. */
static const double least_share = 0.45;
/* A clock is low, and a limit is a cap, below this much of the CPU's peak. */
static const double low_clock_share = 0.75;
/* The same for the GPU's, of the highest that the trace shows. */
static const double low_gpu_clock_share = 0.9;
/* The smallest cores are little if they are this much slower than the largest. */
static const double little_core_share = 0.85;

static double speed_of(const Cpu *cpu, bool by_capacity) {
    int64_t speed = by_capacity ? cpu->capacity : cpu->peak_khz;
    return speed > 0 ? (double)speed : NAN;
}

static bool is_on_little_core(Inquiry *inquiry, const Cpu *cpu, const Leg *leg) {
    (void)leg;
    bool by_capacity = cpu->capacity > 0;
    double least = NAN, most = NAN;
    FOR_EACH(other, inquiry->trace->cpus) {
        least = fmin(least, speed_of(other, by_capacity));
        most = fmax(most, speed_of(other, by_capacity));
    }
    return speed_of(cpu, by_capacity) <= least && least < little_core_share * most;
}

/* The highest of a few readings, since the governor raises the clock as the work goes on. */
static double top_khz(const Cpu *cpu, const Leg *leg) {
    double khz = NAN;
    for (int64_t quarter = 1; quarter <= 3; quarter++)
        khz = fmax(khz, trace_counter_at(cpu->frequency, time_add(leg->start_ns, leg->length_ns / 4 * quarter)));
    return khz;
}

static bool is_at_low_clock(Inquiry *inquiry, const Cpu *cpu, const Leg *leg) {
    (void)inquiry;
    return top_khz(cpu, leg) < low_clock_share * speed_of(cpu, false);
}

/* A low clock alone is no proof: the CPU must have been held at its limit, or the device have been cooling it. */
static bool is_capped(Inquiry *inquiry, const Cpu *cpu, const Leg *leg) {
    const Cpu *first = cpu;
    while (!first->max_frequency.counter && first > inquiry->trace->cpus.items && first[-1].peak_khz == cpu->peak_khz)
        first--;
    int64_t middle_ns = time_add(leg->start_ns, leg->length_ns / 2);
    double limit_khz = trace_counter_at(first->max_frequency, middle_ns);
    if (isnan(limit_khz))
        return is_at_low_clock(inquiry, cpu, leg) && lookup_is_cooling(inquiry, middle_ns);
    return limit_khz < low_clock_share * speed_of(cpu, false) && !(top_khz(cpu, leg) < 0.9 * limit_khz);
}

typedef struct Condition {
    const char *factor, *claim;
    bool (*holds)(Inquiry *inquiry, const Cpu *cpu, const Leg *leg);
} Condition;

static const Condition conditions[] = {
    {"little_core", "That work ran on the slowest cores", is_on_little_core},
    {"low_clock", "That work ran below 75% of its core's peak clock", is_at_low_clock},
    {"thermal", "That work ran with its core's clock capped, as heat or a battery saver caps it,", is_capped},
};

const char *factor_name(size_t index) {
    return index < COUNT_OF(conditions) ? conditions[index].factor : index == COUNT_OF(conditions) ? "jit" : NULL;
}

static bool is_running(const Leg *leg, CauseId cause) {
    return leg->cause == cause && leg->state.kind == STATE_RUNNING;
}

static double time_under(Inquiry *inquiry, CauseId cause, const Condition *condition) {
    const Trace *trace = inquiry->trace;
    double ns = 0;
    FOR_EACH(leg, inquiry->legs)
        if (is_running(leg, cause) && leg->state.cpu < trace->cpus.count &&
            condition->holds(inquiry, &trace->cpus.items[leg->state.cpu], leg))
            ns += (double)leg->length_ns;
    return ns;
}

/* Compiling blocks nothing, but shows that the app's code was still being interpreted. */
static bool claim_jit(Inquiry *inquiry, ThreadSpan work) {
    const Thread *jit = work.thread ? lookup_crew(inquiry, work.thread->pid).jit : NULL;
    Slices slices = {0};
    if (jit)
        thread_slices(jit, work.start_ns, work.end_ns, &slices);
    inquiry->effort += slices.count;
    const Slice *longest = NULL;
    FOR_EACH(slice, slices)
        if (!slice->is_unfinished && name_matches(SLICES("JIT compiling*"), slice->name) &&
            (!longest ||
             time_subtract(slice->end_ns, slice->start_ns) > time_subtract(longest->end_ns, longest->start_ns)))
            longest = slice;
    if (longest) {
        Evidence *evidence =
            inquiry_claim(inquiry, "The JIT was compiling meanwhile, so some of the code ran uncompiled");
        evidence->slice = explain_slice_name(inquiry, longest);
        evidence->thread = jit;
        evidence->start_ns = longest->start_ns;
        evidence->duration_ns = time_subtract(longest->end_ns, longest->start_ns);
    }
    VECTOR_FREE(slices);
    return longest != NULL;
}

static const char *join(Inquiry *inquiry, const char *factors, const char *factor) {
    return factors ? names_format(&inquiry->kept->names, "%s+%s", factors, factor) : factor;
}

/* The share of its peak that the GPU's clock had during the leg; or NAN. */
static double gpu_clock_share(const Curve *clock, const Leg *leg) {
    double khz = curve_mean(clock, leg->start_ns, leg_end_ns(leg));
    return khz > 0 ? khz / clock->peak : NAN;
}

static const char *find_gpu_factors(Inquiry *inquiry) {
    const Curve *clock = lookup_gpu_clock(inquiry);
    if (!clock)
        return NULL;
    double waited_ns = 0, slow_ns = 0;
    FOR_EACH(leg, inquiry->legs) {
        if (leg->cause != CAUSE_GPU)
            continue;
        waited_ns += (double)leg->length_ns;
        slow_ns += gpu_clock_share(clock, leg) < low_gpu_clock_share ? (double)leg->length_ns : 0;
    }
    if (slow_ns <= least_share * waited_ns)
        return NULL;
    inquiry_claim(inquiry, "The GPU ran below 90%% of its peak clock")->total_ns = time_round(slow_ns);
    return "low_clock";
}

const char *factors_find(Inquiry *inquiry, CauseId cause) {
    if (cause == CAUSE_GPU)
        return find_gpu_factors(inquiry);
    double running_ns = 0;
    ThreadSpan on_ui = {NULL, UNKNOWN, UNKNOWN};
    FOR_EACH(leg, inquiry->legs) {
        if (!is_running(leg, cause))
            continue;
        running_ns += (double)leg->length_ns;
        if (leg->thread == inquiry->traced.ui.thread)
            on_ui = (ThreadSpan){leg->thread, time_min(on_ui.start_ns, leg->start_ns), leg_end_ns(leg)};
    }
    /* A faster CPU would not have saved a frame that hardly ran. */
    if (running_ns < (double)inquiry->frame->interval_ns / 2 || !inquiry->trace)
        return NULL;
    const char *factors = NULL;
    for (size_t i = 0; i < COUNT_OF(conditions); i++) {
        double ns = time_under(inquiry, cause, &conditions[i]);
        if (ns < least_share * running_ns)
            continue;
        inquiry_claim(inquiry, "%s", conditions[i].claim)->total_ns = time_round(ns);
        factors = join(inquiry, factors, conditions[i].factor);
    }
    return claim_jit(inquiry, on_ui) ? join(inquiry, factors, factor_name(COUNT_OF(conditions))) : factors;
}
