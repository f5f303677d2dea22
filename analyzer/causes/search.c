#include "analyzer/causes/search.h"

#include "analyzer/causes/explain.h"
#include "analyzer/causes/factors.h"
#include "analyzer/causes/lookups.h"
#include "analyzer/frames/frame_timeline.h"

enum { JANK_APP_MISSED = JANK_APP_DEADLINE | JANK_APP_RESYNC_JITTER };

/* To be blamed, a cause must exceed a good frame's by this much of the interval, and by this much of the overrun. */
static const double least_excess = 0.05, least_of_overrun = 0.1;
/* The call is close if the runner-up has this much of the leader's excess, or the leader this little of the whole. */
static const double close_share = 0.8, slim_share = 0.33;
/* Beyond so many intervals of excess, what a good frame takes makes no difference. */
static const double gross_excess = 2;

/* From the one that can tell the most. The last is for SurfaceFlinger's own frames. */
static const Method *const methods[METHOD_COUNT] = {&markers_method, &threads_method, &stages_method,
                                                    &compositor_method};
enum { COMPOSITOR_METHOD = METHOD_COUNT - 1 };

typedef struct Ranking {
    Costs excess;
    CauseId leader, second;
    bool stands_out, is_close;
} Ranking;

static Ranking rank(const Inquiry *inquiry, const Baseline *baseline) {
    const Frame *frame = inquiry->frame;
    Ranking ranking = {.excess = inquiry_costs(inquiry, 0)};
    double *excess_ns = ranking.excess.ns, total_ns = 0;
    for (CauseId cause = 0; cause < CAUSE_COUNT; cause++) {
        excess_ns[cause] = fmax(excess_ns[cause] - baseline_of_cause(baseline, cause, frame->interval_ns), 0);
        total_ns += excess_ns[cause];
        ranking.leader = excess_ns[cause] > excess_ns[ranking.leader] ? cause : ranking.leader;
    }
    ranking.second = ranking.leader == CAUSE_UNKNOWN ? CAUSE_UNKNOWN + 1 : CAUSE_UNKNOWN;
    for (CauseId cause = 0; cause < CAUSE_COUNT; cause++)
        if (cause != ranking.leader && excess_ns[cause] > excess_ns[ranking.second])
            ranking.second = cause;
    double most_ns = excess_ns[ranking.leader];
    ranking.stands_out =
        most_ns >= fmax(least_excess * (double)frame->interval_ns, least_of_overrun * (double)frame->overrun_ns);
    ranking.is_close = excess_ns[ranking.second] >= close_share * most_ns || most_ns < slim_share * total_ns;
    return ranking;
}

/* Charts the frame, having measured the good ones first if it is the first that the method applies to. */
static const Baseline *chart(Search *search, size_t method) {
    Inquiry *inquiry = &search->inquiry;
    Baseline *baseline = &search->baselines[method];
    if (methods[method] != &stages_method && inquiry->effort > search->most_effort)
        return NULL;
    if (!inquiry_chart(inquiry, methods[method], search->surface, search->index))
        return NULL;
    if (!baseline->is_measured) {
        baseline_measure(baseline, inquiry, methods[method], search->surface);
        inquiry_chart(inquiry, methods[method], search->surface, search->index);
    }
    return baseline;
}

static Confidence confidence_of(CauseId cause, unsigned doubts) {
    unsigned grave = DOUBT(LOST_EVENTS) | DOUBT(UNMATCHED_MARKERS) | DOUBT(COARSE_COLUMN);
    doubts &= ~DOUBT(NO_METHOD); /* it leaves the cause as sure as it was */
    if (cause == CAUSE_UNKNOWN || (doubts & grave) || __builtin_popcount(doubts) > 1)
        return CONFIDENCE_LOW;
    return doubts ? CONFIDENCE_MEDIUM : CONFIDENCE_HIGH;
}

/* `ranking` is NULL where nothing was ranked. */
static void conclude(Inquiry *inquiry, Frame *frame, CauseId cause, const Ranking *ranking) {
    Arena *arena = &inquiry->kept->arena;
    Blame *blame = ARENA_NEW(arena, Blame);
    bool is_known = cause != CAUSE_UNKNOWN;
    *blame = (Blame){.cause = cause_of(cause),
                     .subject = is_known ? inquiry->subject : NULL,
                     .evidence = arena_copy(arena, inquiry->evidence.items, inquiry->evidence.count, sizeof(Evidence)),
                     .evidence_count = inquiry->evidence.count,
                     .from_ns = inquiry->from_ns,
                     .excess_ns = ranking && is_known ? time_round(ranking->excess.ns[cause]) : UNKNOWN,
                     .unexplained_ns = ranking ? time_round(ranking->excess.ns[CAUSE_UNKNOWN]) : UNKNOWN,
                     .confidence = confidence_of(cause, inquiry->doubts),
                     .doubts = inquiry->doubts};
    frame->blame = blame;
    frame->cause = blame->cause->id;
}

static unsigned what_the_trace_lacks(Inquiry *inquiry) {
    const Trace *trace = inquiry->trace;
    const Frame *frame = inquiry->frame;
    if (!trace || !(trace->content & (HAS_SLICES | HAS_SWITCHES)))
        return DOUBT(NO_TRACE);
    if (known_or(frame->vsync_ns, frame->start_ns) < trace->start_ns || frame->start_ns > trace->end_ns)
        return DOUBT(OUTSIDE_TRACE);
    if (lookup_has_do_frames(inquiry, frame->surface->pid))
        return trace_lost_events(trace, frame->start_ns, frame_end_ns(frame)) ? DOUBT(LOST_EVENTS) : DOUBT(NOT_DRAWN);
    return DOUBT(NO_MARKERS) | (trace->content & HAS_SWITCHES ? 0 : DOUBT(NO_SCHEDULING));
}

static void claim_runner_up(Inquiry *inquiry, const Ranking *ranking) {
    double excess_ms = ranking->excess.ns[ranking->second] / 1e6;
    if (ranking->second == CAUSE_UNKNOWN)
        inquiry_claim(inquiry, "Another %.1f ms of the delay is unexplained", excess_ms);
    else
        inquiry_claim(inquiry, "The next cause is %s, with %.1f ms of the delay", cause_of(ranking->second)->id,
                      excess_ms);
}

/* A game that outruns its GPU sleeps in its swap call or its driver, which is only the symptom. */
static bool waited_for_busy_gpu(const Frame *frame, CauseId cause) {
    return frame->surface->basis == SOURCE_SWAP && compare_strings(frame->bound, "gpu") == 0 &&
           (cause == CAUSE_BUFFER_WAIT || cause == CAUSE_SLEEP);
}

static void blame_gpu_for_wait(Inquiry *inquiry, Frame *frame, Ranking ranking) {
    FOR_EACH(leg, inquiry->legs)
        leg->cause = leg->cause == ranking.leader ? CAUSE_GPU : leg->cause;
    ranking.excess.ns[CAUSE_GPU] += ranking.excess.ns[ranking.leader];
    inquiry_claim(inquiry, "The GPU was busy for nearly all of the frame");
    inquiry->subject = NULL;
    frame->factors = factors_find(inquiry, CAUSE_GPU);
    conclude(inquiry, frame, CAUSE_GPU, &ranking);
}

static void blame_leader(Inquiry *inquiry, Frame *frame, const Ranking *ranking, const Baseline *baseline) {
    if (baseline_is_assumed(baseline) &&
        ranking->excess.ns[ranking->leader] < gross_excess * (double)frame->interval_ns)
        inquiry->doubts |= DOUBT(FEW_GOOD_FRAMES);
    if (!ranking->stands_out) {
        inquiry_claim(inquiry, "Nothing in the frame took much longer than in a good frame");
        conclude(inquiry, frame, CAUSE_UNKNOWN, ranking);
        return;
    }
    explain_cause(inquiry, ranking->leader, baseline);
    if (waited_for_busy_gpu(frame, ranking->leader)) {
        blame_gpu_for_wait(inquiry, frame, *ranking);
        return;
    }
    if (ranking->leader != CAUSE_UNKNOWN)
        frame->factors = factors_find(inquiry, ranking->leader);
    if (ranking->is_close) {
        inquiry->doubts |= DOUBT(CLOSE_SECOND);
        claim_runner_up(inquiry, ranking);
    }
    conclude(inquiry, frame, ranking->leader, ranking);
}

/* Whether the timeline says only that the frame was dropped, and the app had finished it by its deadline. */
static bool was_dropped_in_time(const Inquiry *inquiry) {
    const Frame *frame = inquiry->frame;
    if (!frame->timeline || (frame->timeline->jank_type & JANK_APP_MISSED) || inquiry->is_guessed ||
        !inquiry->legs.count)
        return false;
    int64_t deadline_ns = time_subtract(frame_end_ns(frame), frame->overrun_ns);
    return leg_end_ns(VECTOR_LAST(inquiry->legs)) <= deadline_ns;
}

static void share_blame(Frame *frame, const Frame *display) {
    frame->blame = display->blame;
    frame->cause = display->cause;
    frame->factors = display->factors;
}

static void blame_drop(Inquiry *inquiry, Frame *frame) {
    if (frame->display && frame->display->blame && frame->display->blame->cause->owner) {
        share_blame(frame, frame->display);
        return;
    }
    inquiry_claim(inquiry, "The app finished the frame in time, and a newer one took its place");
    conclude(inquiry, frame, CAUSE_UNKNOWN, NULL);
}

/* A later method is tried only where the one before it does not apply, or could not decide for want of doFrame. */
static void blame_app(Search *search, Frame *frame) {
    Inquiry *inquiry = &search->inquiry;
    for (size_t method = 0; method < COMPOSITOR_METHOD; method++) {
        const Baseline *baseline = chart(search, method);
        if (!baseline)
            continue;
        if (methods[method] == &stages_method)
            inquiry->doubts |= what_the_trace_lacks(inquiry);
        Ranking ranking = rank(inquiry, baseline);
        if (inquiry->is_guessed && frame->stats && (ranking.leader == CAUSE_UNKNOWN || !ranking.stands_out))
            continue;
        if (was_dropped_in_time(inquiry))
            blame_drop(inquiry, frame);
        else
            blame_leader(inquiry, frame, &ranking, baseline);
        return;
    }
    inquiry_open(inquiry, search->surface, search->index);
    inquiry->doubts = inquiry->effort > search->most_effort ? 0 : what_the_trace_lacks(inquiry);
    conclude(inquiry, frame, CAUSE_UNKNOWN, NULL);
}

static void claim_jank_type(Inquiry *inquiry) {
    const Frame *frame = inquiry->frame;
    bool is_overdue = frame->surface->is_display && frame->overrun_ns > 0;
    Evidence *evidence = is_overdue
                             ? inquiry_claim(inquiry, "SurfaceFlinger's frame (%s) was overdue", frame->jank_type)
                             : inquiry_claim(inquiry, "The frame timeline says %s", frame->jank_type);
    evidence->start_ns = frame->start_ns;
    evidence->duration_ns = frame->duration_ns;
    evidence->total_ns = is_overdue ? frame->overrun_ns : UNKNOWN;
}

static void blame_system(Search *search, Frame *frame, CauseId cause) {
    Inquiry *inquiry = &search->inquiry;
    if (frame->display && frame->display->blame && frame->display->blame->cause == cause_of(cause)) {
        share_blame(frame, frame->display);
        return;
    }
    bool was_on_cpu = frame->timeline->jank_type & (JANK_SF_CPU_DEADLINE | JANK_SF_SCHEDULING);
    const Baseline *baseline = frame->surface->is_display && was_on_cpu ? chart(search, COMPOSITOR_METHOD) : NULL;
    if (!baseline)
        inquiry_open(inquiry, search->surface, search->index);
    claim_jank_type(inquiry);
    double excess_ns = baseline ? inquiry_costs(inquiry, 0).ns[cause] - baseline->typical.ns[cause] : 0;
    if (baseline &&
        excess_ns >= fmax(least_excess * (double)frame->interval_ns, least_of_overrun * (double)frame->overrun_ns)) {
        explain_cause(inquiry, cause, baseline);
        frame->factors = factors_find(inquiry, cause);
    } else if (frame->timeline->jank_type & JANK_SF_GPU_DEADLINE) {
        inquiry->subject = "composition on the GPU";
    }
    /* The timeline's word needs no trace to back it. */
    inquiry->doubts = 0;
    conclude(inquiry, frame, cause, NULL);
}

static CauseId cause_named_by(unsigned bits) {
    if ((bits & JANK_MISSED) != JANK_PREDICTION_ERROR)
        bits &= ~(unsigned)JANK_PREDICTION_ERROR;
    for (CauseId cause = 0; cause < CAUSE_COUNT; cause++)
        if (cause_of(cause)->jank_bits & bits)
            return cause;
    return CAUSE_UNKNOWN;
}

static void blame(Search *search, Frame *frame) {
    unsigned bits = frame->timeline ? frame->timeline->jank_type : 0;
    CauseId named = cause_named_by(bits);
    bool app_missed = bits & JANK_APP_MISSED;
    /* Where both sides missed, the one that missed by more. */
    bool system_missed_more =
        frame->display && frame->display->overrun_ns > time_max(frame->overrun_ns, 0) && known(frame->overrun_ns);
    if (frame->timeline &&
        (frame->surface->is_display || (named != CAUSE_UNKNOWN && (!app_missed || system_missed_more))))
        blame_system(search, frame, named);
    else
        blame_app(search, frame);
}

static void forget_baselines(Search *search) {
    for (size_t method = 0; method < METHOD_COUNT; method++) {
        baseline_free(&search->baselines[method]);
        search->baselines[method] = (Baseline){0};
    }
}

void search_blame(Search *search, const Surface *surface, size_t index) {
    Frame *frame = surface->frames.items[index];
    if (surface != search->surface)
        forget_baselines(search);
    search->surface = surface;
    search->index = index;
    search->given_up += search->inquiry.effort > search->most_effort;
    frame->factors = NULL;
    blame(search, frame);
}

void search_free(Search *search) {
    forget_baselines(search);
    inquiry_free(&search->inquiry);
}
