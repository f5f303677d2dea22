#include "analyzer/attribution/explain.h"

#include "analyzer/attribution/cause_time.h"

enum { MOST_WAIT_DEPTH = 4, MOST_DEPTH_SEARCHED = 256 };

/* A sentence says of a sum what holds for this much of it. */
static const double nearly_all_share = 0.95;

/* The shares of a cause's excess that a slice must hold to be its subject, and to be mentioned as a part. */
static const double naming_share = 0.6, part_share = 0.15;

const char *explain_slice_name(Attribution *attribution, const Slice *slice) {
    NameBuffer buffer = {0};
    const char *name = names_intern(attribution->names, text_of(slice_name(slice, &buffer)));
    VECTOR_FREE(buffer);
    return name;
}

void explain_subject(Attribution *attribution, const char *subject) {
    if (!attribution->wait_depth)
        attribution->subject = subject;
}

static double excess_of(const SliceTime *time, CauseId cause, const Baseline *baseline) {
    return time->ns - baseline_of_label(baseline, cause, time->label);
}

/* Of the labels whose excess is `least_ns` or more, the most specific and then the innermost. Its node is NO_INDEX if
 * there is none. */
static SliceTime slice_with_excess(const Attribution *attribution, const SliceTimes *times, CauseId cause,
                                   const Baseline *baseline, double least_ns) {
    SliceTime best = {.node = NO_INDEX};
    FOR_EACH(time, *times) {
        const SliceNode *node = attribution_node(attribution, time->node),
                        *rival = attribution_node(attribution, best.node);
        if (time->ns >= least_ns && excess_of(time, cause, baseline) >= least_ns &&
            (!rival || (ORDER(node->kind.detail, rival->kind.detail) ?: ORDER(node->slice.depth, rival->slice.depth) ?: ORDER(time->ns, best.ns)) > 0))
            best = *time;
    }
    return best;
}

/* A node's descendants follow it, up to the next node that starts after its end or is no deeper. */
static size_t end_of_descendants(const Attribution *attribution, size_t node) {
    size_t end = node + 1;
    while (end < attribution->nodes.count && attribution->nodes.items[end].parent != NO_INDEX &&
           attribution->nodes.items[end].parent >= node)
        end++;
    return end;
}

/* The cause's longest segment within the node, in the state that the thread was in the most. */
static Segment leading_segment(const CauseTime *all, size_t node) {
    static const Segment none;
    size_t end = node == NO_INDEX ? 0 : end_of_descendants(all->attribution, node);
    const Segment *longest[] = {&none, &none, &none, &none, [STATE_UNINTERRUPTIBLE] = &none};
    double total_ns[COUNT_OF(longest)] = {0};
    StateKind most = STATE_UNKNOWN;
    FOR_EACH(each, all->segments) {
        const Segment *segment = *each;
        StateKind kind = segment->state.kind;
        if (node != NO_INDEX && (segment->node < node || segment->node >= end))
            continue;
        total_ns[kind] += (double)segment->length_ns;
        most = total_ns[kind] > total_ns[most] ? kind : most;
        longest[kind] = segment->length_ns > longest[kind]->length_ns ? segment : longest[kind];
    }
    return *longest[most];
}

/* The slice to name after "under": the nearest around the node whose name gives another cause than the node's own,
 * else the outermost. NULL if that is doFrame, or there is none. */
static const SliceNode *context_of(const Attribution *attribution, const SliceNode *node) {
    const SliceNode *context = NULL;
    for (const SliceNode *around = attribution_node(attribution, node->parent); around;
         around = attribution_node(attribution, around->parent)) {
        context = around;
        if (around->kind.cause != node->kind.cause)
            break;
    }
    return context && !context->kind.is_frame ? context : NULL;
}

/* The app's own slice says more than the platform's within it. */
static const char *subject_of(const Attribution *attribution, const SliceNode *node, const SliceNode *context) {
    bool has_context = context && context->kind.detail == DETAIL_FULL;
    if (node->kind.detail == DETAIL_NONE)
        return NULL;
    if (node->kind.cause && has_context && !context->kind.cause && node->slice.thread == attribution->work.ui_thread &&
        !text_starts(text_of(context->kind.label), "RV "))
        return context->kind.label;
    if (strcmp(node->kind.label, cause_of(node->kind.cause)->id) != 0)
        return node->kind.label;
    return has_context && context->kind.cause ? context->kind.label : NULL;
}

static const char *verb_of(const Segment *segment) {
    if (segment->call && segment->state.kind != STATE_RUNNING && segment->state.kind != STATE_RUNNABLE)
        return "waited for a binder reply";
    static const char *const verbs[] = {[STATE_UNKNOWN] = "was",
                                        [STATE_RUNNING] = "ran",
                                        [STATE_RUNNABLE] = "waited for a CPU",
                                        [STATE_SLEEPING] = "slept",
                                        [STATE_UNINTERRUPTIBLE] = "was blocked in the kernel"};
    return segment->state.io_wait ? "waited for storage" : verbs[segment->state.kind];
}

/* What holds of all the segments that one sentence sums up. */
typedef struct Summed {
    bool is_one_thread, is_one_state, is_before_frame, is_outside_slices;
} Summed;

static bool lies_in(const Attribution *attribution, const Segment *segment, const SliceNode *node) {
    const SliceNode *around = attribution_node(attribution, segment->node);
    for (int up = 0; around && around->kind.label != node->kind.label && up < MOST_DEPTH_SEARCHED; up++)
        around = attribution_node(attribution, around->parent);
    return around && segment->thread == node->slice.thread;
}

static Summed sum_up(const CauseTime *all, const Segment *leading, const SliceNode *node) {
    const Attribution *attribution = all->attribution;
    double total_ns = 0, thread_ns = 0, state_ns = 0, before_ns = 0, outside_ns = 0;
    FOR_EACH(each, all->segments) {
        const Segment *segment = *each;
        if (node && !lies_in(attribution, segment, node))
            continue;
        double ns = (double)segment->length_ns;
        total_ns += ns;
        thread_ns += segment->thread == leading->thread ? ns : 0;
        state_ns += segment->state.kind == leading->state.kind ? ns : 0;
        before_ns += segment_end_ns(segment) <= attribution->work.frame_start_ns ? ns : 0;
        outside_ns += segment->node == NO_INDEX ? ns : 0;
    }
    double nearly_all_ns = nearly_all_share * total_ns;
    return (Summed){thread_ns >= nearly_all_ns, state_ns >= nearly_all_ns, before_ns >= nearly_all_ns,
                    outside_ns >= nearly_all_ns};
}

static Evidence *claim_segment(const CauseTime *all, const Segment *segment, const SliceNode *node,
                               const SliceNode *context) {
    Attribution *attribution = all->attribution;
    if (segment->claim)
        return attribution_claim(attribution, "%s", segment->claim);
    Summed summed = sum_up(all, segment, node);
    const char *who = attribution_thread_name(attribution, segment->thread);
    const char *verb = node && !summed.is_one_state ? "was" : verb_of(segment);
    if (!summed.is_one_thread && segment->cause != CAUSE_UNKNOWN)
        return attribution_claim(attribution, "%s, with the frame's other threads, %s", who, verb);
    if (!summed.is_one_thread)
        return attribution_claim(attribution, "The trace does not show what the frame waited for");
    const char *when = attribution->work.ui_thread && summed.is_before_frame && !attribution->wait_depth
                           ? ", before the frame could start,"
                           : "";
    const SliceNode *innermost = attribution_node(attribution, segment->node);
    if (node && innermost && innermost->either == segment->cause && node->either != segment->cause)
        return attribution_claim(attribution, "%s %s in the slices of %s (under %s)%s", who, verb,
                                 cause_of(segment->cause)->id, node->kind.label, when);
    if (context)
        return attribution_claim(attribution, "%s %s in %s (under %s)%s", who, verb, node->kind.label,
                                 context->kind.label, when);
    if (node)
        return attribution_claim(attribution, "%s %s in %s%s", who, verb, node->kind.label, when);
    if (segment->state.kind == STATE_UNKNOWN && !segment->call)
        return attribution_claim(attribution, "%s left no trace of what it did%s", who, when);
    return attribution_claim(attribution, "%s %s%s%s", who, verb,
                             summed.is_outside_slices && segment->thread->slice_count ? " outside any slice" : "",
                             when);
}

static void point_at(Attribution *attribution, Evidence *evidence, const SliceTime *time, CauseId cause,
                     const Baseline *baseline) {
    const Slice *slice = &attribution_node(attribution, time->node)->slice;
    evidence->slice = explain_slice_name(attribution, slice);
    evidence->thread = slice->thread;
    evidence->start_ns = slice->start_ns;
    evidence->duration_ns = time_subtract(slice->end_ns, slice->start_ns);
    evidence->total_ns = time_round(time->ns);
    evidence->typical_ns =
        baseline_is_assumed(baseline) ? UNKNOWN : time_round(baseline_of_label(baseline, cause, time->label));
}

/* Work that is spread over many slices has no subject, and its largest part is still worth a look. */
static void claim_part(Attribution *attribution, const SliceTime *part, const SliceNode *whole, CauseId cause,
                       const Baseline *baseline) {
    const SliceNode *node = attribution_node(attribution, part->node);
    if (node && node->kind.detail > (whole ? whole->kind.detail : DETAIL_NONE))
        point_at(attribution, attribution_claim(attribution, "Of that, it was in %s", part->label), part, cause,
                 baseline);
}

/* NOLINTNEXTLINE(misc-no-recursion): at most MOST_WAIT_DEPTH deep */
static void explain(CauseTime *all, CauseId cause, const Baseline *baseline) {
    Attribution *attribution = all->attribution;
    double total_ns = all->ns, typical_ns = baseline_of_label(baseline, cause, NULL);
    if (total_ns <= 0)
        return;
    double excess_ns = fmax(total_ns - typical_ns, 0);
    SliceTimes times = cause_time_by_slice(all, NULL);
    SliceTime time = slice_with_excess(attribution, &times, cause, baseline, naming_share * excess_ns);
    if (time.node != NO_INDEX) {
        VECTOR_FREE(times);
        times = cause_time_by_slice(all, &time);
    }
    SliceTime part = slice_with_excess(attribution, &times, cause, baseline, part_share * excess_ns);
    VECTOR_FREE(times);
    Segment segment = leading_segment(all, time.node);
    const SliceNode *node = attribution_node(attribution, time.node),
                    *context = node ? context_of(attribution, node) : NULL;
    Evidence *evidence = claim_segment(all, &segment, node, context);
    if (node) {
        point_at(attribution, evidence, &time, cause, baseline);
        explain_subject(attribution, segment.claim ? NULL : subject_of(attribution, node, context));
    } else {
        *evidence = (Evidence){evidence->claim,
                               NULL,
                               segment.thread,
                               segment.start_ns,
                               segment.length_ns,
                               time_round(total_ns),
                               baseline_is_assumed(baseline) ? UNKNOWN : time_round(typical_ns)};
    }
    if (!attribution->wait_depth)
        attribution->doubts |= segment.doubts;
    if (segment.thread && cause_of(cause)->follow)
        cause_of(cause)->follow(attribution, &segment);
    else if (!segment.claim)
        claim_part(attribution, &part, node, cause, baseline);
}

/* An app may mix toolkits, so the one whose slices hold most of the cause's time comes before the Work's. */
static const Toolkit *toolkit_of_cause(const CauseTime *all) {
    const Attribution *attribution = all->attribution;
    const Toolkit *toolkit = NULL;
    double lead_ns = 0;
    FOR_EACH(segment, all->segments) {
        const SliceNode *node = attribution_node(attribution, (*segment)->node);
        toolkit = toolkit ?: node ? node->toolkit : NULL;
        lead_ns += (double)(node && node->toolkit ? (*segment)->length_ns : -(*segment)->length_ns);
    }
    return lead_ns > 0 ? toolkit : attribution->work.toolkit;
}

void explain_cause(Attribution *attribution, CauseId cause, const Baseline *baseline) {
    attribution->subject = NULL;
    CauseTime all = cause_time_of(attribution, 0, cause);
    attribution->toolkit = toolkit_of_cause(&all);
    explain(&all, cause, baseline);
    cause_time_free(&all);
}

void explain_thread(Attribution *attribution, ThreadSpan span) {
    if (!span.thread || attribution->wait_depth == MOST_WAIT_DEPTH)
        return;
    size_t first = attribution->segments.count, first_node = attribution->nodes.count;
    attribution->wait_depth++;
    attribute_thread(attribution, span, ROLE_OTHER);
    Costs costs = attribution_costs(attribution, first);
    CauseId most = CAUSE_UNKNOWN;
    for (CauseId cause = 0; cause < CAUSE_COUNT; cause++)
        most = costs.ns[cause] > costs.ns[most] ? cause : most;
    if (most != CAUSE_UNKNOWN) {
        CauseTime all = cause_time_of(attribution, first, most);
        explain(&all, most, NULL);
        cause_time_free(&all);
    }
    attribution->wait_depth--;
    attribution->segments.count = first;
    attribution->nodes.count = first_node;
}

void explain_wait(Attribution *attribution, const Segment *segment) {
    StateKind kind = segment->state.kind;
    const char *subject = attribution->subject;
    if (kind != STATE_RUNNING)
        cause_of(kind == STATE_RUNNABLE ? CAUSE_CPU_WAIT
                 : segment->call        ? CAUSE_BINDER
                                        : CAUSE_SLEEP)
            ->follow(attribution, segment);
    attribution->subject = subject;
}
