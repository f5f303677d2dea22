#include "analyzer/gpu/frames/bound.h"

#include "parsers/support/statistics.h"

static const char *const names[BOUND_KINDS] = {"cpu", "gpu", "vsync", "undecided"};

/* A processor that works for this share of the time between two presents sets the pace. */
#define SATURATED 0.85

/* What a frame spent on each side; NAN where it is not known. */
typedef struct Sides {
    double cpu_ms, gpu_ms;
    bool gpu_is_at_most; /* it is all that followed the CPU's part, and may include waiting */
} Sides;

/* The CPU's side runs from the vsync until the work is handed over, less any wait for a buffer, which is no work. */
static Sides sides_of(const Frame *frame, const FrameWork *work, int64_t buffer_wait_ns) {
    int64_t handed_ns = known_or(time_add(frame->start_ns, frame->cpu_ns), work_submitted_ns(work, frame));
    int64_t cpu_ns =
        time_subtract(time_subtract(handed_ns, time_min(frame->vsync_ns, frame->start_ns)), buffer_wait_ns);
    if (frame->stats) {
        const int64_t *at = frame->stats->at;
        cpu_ns = time_subtract(time_subtract(at[FRAMESTATS_SWAP_BUFFERS], at[FRAMESTATS_INTENDED_VSYNC]),
                               time_max(at[FRAMESTATS_DEQUEUE_DURATION], 0));
    }
    Sides sides = {cpu_ns >= 0 ? time_to_ms(cpu_ns) : NAN, time_to_ms(frame->gpu_ns), false};
    if (!known(frame->gpu_ns) && frame->surface->basis->knows_display && known(handed_ns)) {
        sides.gpu_ms = fmax(time_to_ms(time_subtract(frame_end_ns(frame), handed_ns)), 0);
        sides.gpu_is_at_most = true;
    }
    return sides;
}

/* The medians of the good frames; 0 where there are too few to tell. */
static Sides usual_sides(const FrameList *frames, const Sides *sides) {
    enum { LEAST_GOOD_FRAMES = 3 };
    Values cpu = {0}, gpu = {0};
    for (size_t i = 0; i < frames->count; i++) {
        if (!frames->items[i]->janky && !isnan(sides[i].cpu_ms) && !isnan(sides[i].gpu_ms)) {
            VECTOR_PUSH(cpu, sides[i].cpu_ms);
            VECTOR_PUSH(gpu, sides[i].gpu_ms);
        }
    }
    Sides usual = cpu.count < LEAST_GOOD_FRAMES ? (Sides){0} : (Sides){values_median(&cpu), values_median(&gpu), false};
    VECTOR_FREE(cpu);
    VECTOR_FREE(gpu);
    return usual;
}

static Bound judge_late(const Frame *frame, Sides sides, Sides usual) {
    double interval_ms = time_to_ms(frame->interval_ns);
    if (isnan(sides.gpu_ms)) {
        /* RenderThread may have been waiting for the GPU, so only the UI thread's part tells. */
        int64_t ui_ns = frame->stats ? time_subtract(frame->stats->at[FRAMESTATS_SYNC_QUEUED],
                                                     frame->stats->at[FRAMESTATS_INTENDED_VSYNC])
                                     : UNKNOWN;
        return time_to_ms(ui_ns) > interval_ms ? BOUND_BY_CPU : BOUND_UNDECIDED;
    }
    const double clear_lead = 1.25, least_ms = interval_ms / 4;
    double cpu_extra_ms = sides.cpu_ms - usual.cpu_ms, gpu_extra_ms = sides.gpu_ms - usual.gpu_ms;
    if (cpu_extra_ms >= least_ms && cpu_extra_ms >= clear_lead * gpu_extra_ms)
        return BOUND_BY_CPU;
    if (sides.gpu_is_at_most)
        return BOUND_UNDECIDED;
    return gpu_extra_ms >= least_ms && gpu_extra_ms >= clear_lead * cpu_extra_ms ? BOUND_BY_GPU : BOUND_UNDECIDED;
}

static int64_t presenter_busy_ns(const Frame *frame) {
    if (known(frame->cpu_ns) || !frame->traced || !frame->traced->render.thread)
        return frame->cpu_ns;
    return thread_running_ns(frame->traced->render.thread, frame->traced->render.start_ns,
                             frame->traced->render.end_ns);
}

/* A game's CPU runs ahead of its GPU, so the work that delays a present may be the previous frame's. */
static Bound judge_present(const Frame *frame, const Frame *previous, const Curve *utilization) {
    double length_ms = time_to_ms(frame->duration_ns);
    double gpu_share = time_to_ms(time_max(frame->gpu_ns, previous ? previous->gpu_ns : UNKNOWN)) / length_ms;
    if (isnan(gpu_share) && utilization)
        gpu_share = curve_mean(utilization, frame->start_ns, frame_end_ns(frame)) / 100;
    double cpu_share = time_to_ms(presenter_busy_ns(frame)) / length_ms;
    double intervals = length_ms / time_to_ms(frame->interval_ns);
    if (!frame->janky && intervals <= 1.1)
        return BOUND_BY_VSYNC;
    if (gpu_share >= SATURATED)
        return BOUND_BY_GPU;
    if (frame->janky)
        return gpu_share < 0.5 || cpu_share >= SATURATED ? BOUND_BY_CPU : BOUND_UNDECIDED;
    if (cpu_share >= SATURATED)
        return BOUND_BY_CPU;
    return gpu_share < SATURATED && fabs(intervals - round(intervals)) <= 0.1 ? BOUND_BY_VSYNC : BOUND_UNDECIDED;
}

void bound_judge(const Surface *surface, const FrameWork *work, const Fences *fences, const Curve *utilization) {
    Frame *const *frames = surface->frames.items;
    Sides *sides = allocate(surface->frames.count + 1, sizeof *sides);
    for (size_t i = 0; i < surface->frames.count; i++) {
        FrameFences marked = fences_of_frame(fences, frames[i]);
        frames[i]->gpu_ns = known_or(frames[i]->gpu_ns, marked.gpu_ns);
        sides[i] = sides_of(frames[i], work, marked.buffer_wait_ns);
    }
    Sides usual = usual_sides(&surface->frames, sides);
    for (size_t i = 0; i < surface->frames.count; i++) {
        Bound bound = frames[i]->janky ? judge_late(frames[i], sides[i], usual) : BOUND_BY_VSYNC;
        if (surface->basis->has_presents)
            bound = judge_present(frames[i], i ? frames[i - 1] : NULL, utilization);
        frames[i]->bound = names[bound];
    }
    free(sides);
}

BoundCounts bound_count(const FrameList *frames, bool late_only) {
    BoundCounts counts = {0};
    FOR_EACH(frame, *frames) {
        if (!frame_is_counted(*frame) || (late_only && !(*frame)->janky))
            continue;
        Bound bound = 0;
        while (bound < BOUND_UNDECIDED && (*frame)->bound != names[bound])
            bound++;
        counts.of[bound]++, counts.all++;
    }
    return counts;
}

/* "Median GPU time is 31.2 ms in late frames and 3.1 ms in good ones." The caller frees it. */
static char *compare_times(const Surface *surface, bool is_gpu) {
    Values times[2] = {{0}};
    FOR_EACH(frame, surface->frames) {
        int64_t ns = is_gpu ? (*frame)->gpu_ns : (*frame)->cpu_ns;
        if (known(ns) && frame_is_counted(*frame))
            VECTOR_PUSH(times[(*frame)->janky], time_to_ms(ns));
    }
    double good_ms = values_median(&times[0]), late_ms = values_median(&times[1]);
    VECTOR_FREE(times[0]);
    VECTOR_FREE(times[1]);
    const char *side = is_gpu ? "GPU" : "CPU";
    if (isnan(good_ms) && isnan(late_ms))
        return format_string("No %s time was recorded.", side);
    if (isnan(good_ms) || isnan(late_ms))
        return format_string("Median %s time is %.1f ms in %s frames.", side, fmax(good_ms, late_ms),
                             isnan(good_ms) ? "late" : "good");
    return format_string("Median %s time is %.1f ms in late frames and %.1f ms in good ones.", side, late_ms, good_ms);
}

/* "30 late frames: 24 CPU-bound, 6 GPU-bound". The caller frees it. */
static char *tell_counts(const BoundCounts *counts, bool are_late) {
    static const char *const words[BOUND_KINDS] = {"CPU-bound", "GPU-bound", "held by vsync", "undecided"};
    char *text = format_string("%zu %sframe%s", counts->all, are_late ? "late " : "", counts->all == 1 ? "" : "s");
    const char *separator = ":";
    for (Bound bound = 0; bound < BOUND_KINDS; bound++) {
        if (!counts->of[bound])
            continue;
        char *longer = format_string("%s%s %zu %s", text, separator, counts->of[bound], words[bound]);
        free(text);
        text = longer, separator = ",";
    }
    return text;
}

void bound_describe(const Surface *surface, json_t *object) {
    /* Where over 5% of the frames are late, as makes a verdict janky, it is those that matter. */
    BoundCounts all = bound_count(&surface->frames, false), late = bound_count(&surface->frames, true);
    bool goes_by_late = late.all * 20 > all.all;
    const BoundCounts *counts = goes_by_late ? &late : &all;
    Bound bound = 0;
    while (bound < BOUND_UNDECIDED && 2 * counts->of[bound] <= counts->all)
        bound++;
    json_put_string(object, "bound", names[bound]);
    char *tally = tell_counts(counts, goes_by_late), *cpu = compare_times(surface, false),
         *gpu = compare_times(surface, true);
    json_put_format(object, "evidence", "%s. %s %s", tally, cpu, gpu);
    free(tally);
    free(cpu);
    free(gpu);
    json_t *frames = json_put(object, "frames", allocated(json_object()));
    for (Bound kind = 0; kind < BOUND_KINDS; kind++)
        json_put_integer(frames, names[kind], (int64_t)all.of[kind]);
}
