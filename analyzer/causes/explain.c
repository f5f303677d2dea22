#include "analyzer/causes/explain.h"

#include "analyzer/causes/walk.h"

enum { MOST_HOPS = 4 };

/* A slice is named if it holds this much of the cause's excess, and is worth a mention with the second. */
static const double naming_share = 0.6, part_share = 0.15;

const char *explain_slice_name(Inquiry *inquiry, const Slice *slice) {
    NameBuffer buffer = {0};
    const char *name = names_intern(&inquiry->kept->names, text_of(slice_name(slice, &buffer)));
    VECTOR_FREE(buffer);
    return name;
}

void explain_subject(Inquiry *inquiry, const char *subject) {
    if (!inquiry->hops)
        inquiry->subject = subject;
}

static double excess_of(const Share *share, CauseId cause, const Baseline *baseline) {
    return share->ns - baseline_of_label(baseline, cause, share->label);
}

/* Of the labels with that much excess, the innermost of those that say the most. Its node is NO_INDEX if none has. */
static Share share_with(const Inquiry *inquiry, const Shares *shares, CauseId cause, const Baseline *baseline,
                        double least_ns) {
    Share best = {.node = NO_INDEX};
    FOR_EACH(share, *shares) {
        const Node *node = inquiry_node(inquiry, share->node), *rival = inquiry_node(inquiry, best.node);
        if (share->ns >= least_ns && excess_of(share, cause, baseline) >= least_ns &&
            (!rival || (ORDER(node->marker.detail, rival->marker.detail) ?: ORDER(node->slice.depth, rival->slice.depth) ?: ORDER(share->ns, best.ns)) > 0))
            best = *share;
    }
    return best;
}

/* A node's descendants follow it, up to the next node that starts after its end or is no deeper. */
static size_t end_of_descendants(const Inquiry *inquiry, size_t node) {
    size_t end = node + 1;
    while (end < inquiry->nodes.count && inquiry->nodes.items[end].parent != NO_INDEX &&
           inquiry->nodes.items[end].parent >= node)
        end++;
    return end;
}

/* The cause's longest leg within the node, in the state that the thread was in the most. */
static Leg leading_leg(const Inquiry *inquiry, size_t first, CauseId cause, size_t node) {
    size_t end = node == NO_INDEX ? 0 : end_of_descendants(inquiry, node);
    Leg longest[STATE_UNINTERRUPTIBLE + 1] = {0};
    double total_ns[COUNT_OF(longest)] = {0};
    StateKind most = STATE_UNKNOWN;
    for (size_t i = first; i < inquiry->legs.count; i++) {
        const Leg *leg = &inquiry->legs.items[i];
        StateKind kind = leg->state.kind;
        if (leg->cause != cause || (node != NO_INDEX && (leg->node < node || leg->node >= end)))
            continue;
        total_ns[kind] += (double)leg->length_ns;
        most = total_ns[kind] > total_ns[most] ? kind : most;
        if (leg->length_ns > longest[kind].length_ns)
            longest[kind] = *leg;
    }
    return longest[most];
}

/* The slice that places a node: for the app's own, the nearest that names a cause, and for one that names a cause, the
 * nearest that names no such cause. Else the outermost, or NULL. */
static const Node *context_of(const Inquiry *inquiry, const Node *node) {
    const Node *context = NULL;
    for (const Node *around = inquiry_node(inquiry, node->parent); around;
         around = inquiry_node(inquiry, around->parent)) {
        context = around;
        if (around->marker.cause != node->marker.cause)
            break;
    }
    return context && !context->marker.is_frame ? context : NULL;
}

/* The app's own slice says more than the platform's within it. */
static const char *subject_of(const Inquiry *inquiry, const Node *node, const Node *context) {
    bool has_context = context && context->marker.detail == DETAIL_FULL;
    if (node->marker.detail == DETAIL_NONE)
        return NULL;
    if (node->marker.cause && has_context && !context->marker.cause &&
        node->slice.thread == inquiry->traced.ui.thread && !text_starts(text_of(context->marker.label), "RV "))
        return context->marker.label;
    if (strcmp(node->marker.label, cause_of(node->marker.cause)->id) != 0)
        return node->marker.label;
    return has_context && context->marker.cause ? context->marker.label : NULL;
}

static const char *verb_of(const Leg *leg) {
    if (leg->call && leg->state.kind != STATE_RUNNING && leg->state.kind != STATE_RUNNABLE)
        return "waited for a binder reply";
    static const char *const verbs[] = {[STATE_UNKNOWN] = "was",
                                        [STATE_RUNNING] = "ran",
                                        [STATE_RUNNABLE] = "waited for a CPU",
                                        [STATE_SLEEPING] = "slept",
                                        [STATE_UNINTERRUPTIBLE] = "was blocked in the kernel"};
    return leg->state.io_wait ? "waited for storage" : verbs[leg->state.kind];
}

/* Whether the cause has legs on another thread than this one's, from `first` on. */
static bool is_spread(const Inquiry *inquiry, size_t first, const Leg *leg) {
    for (size_t i = first; i < inquiry->legs.count; i++)
        if (inquiry->legs.items[i].cause == leg->cause && inquiry->legs.items[i].thread &&
            inquiry->legs.items[i].thread != leg->thread)
            return true;
    return false;
}

static Evidence *claim_leg(Inquiry *inquiry, size_t first, const Leg *leg, const Node *node, const Node *context) {
    if (leg->claim)
        return inquiry_claim(inquiry, "%s", leg->claim);
    const char *who = inquiry_thread_name(inquiry, leg->thread), *verb = verb_of(leg);
    if (!node && leg->cause != CAUSE_UNKNOWN && is_spread(inquiry, first, leg))
        return inquiry_claim(inquiry, "%s, with the frame's other threads, %s", who, verb);
    const char *when = inquiry->traced.ui.thread && leg_end_ns(leg) <= inquiry->traced.ui.start_ns && !inquiry->hops
                           ? ", before the frame could start,"
                           : "";
    if (context)
        return inquiry_claim(inquiry, "%s %s in %s (under %s)%s", who, verb, node->marker.label, context->marker.label,
                             when);
    if (node)
        return inquiry_claim(inquiry, "%s %s in %s%s", who, verb, node->marker.label, when);
    if (leg->state.kind == STATE_UNKNOWN && !leg->call)
        return inquiry_claim(inquiry, "%s left no trace of what it did%s", who, when);
    return inquiry_claim(inquiry, "%s %s%s%s", who, verb,
                         leg->node == NO_INDEX && leg->thread->slice_count ? " outside any slice" : "", when);
}

static void point_at(Inquiry *inquiry, Evidence *evidence, const Share *share, CauseId cause,
                     const Baseline *baseline) {
    const Slice *slice = &inquiry_node(inquiry, share->node)->slice;
    evidence->slice = explain_slice_name(inquiry, slice);
    evidence->thread = slice->thread;
    evidence->start_ns = slice->start_ns;
    evidence->duration_ns = time_subtract(slice->end_ns, slice->start_ns);
    evidence->total_ns = time_round(share->ns);
    evidence->typical_ns =
        baseline_is_assumed(baseline) ? UNKNOWN : time_round(baseline_of_label(baseline, cause, share->label));
}

/* Work that is spread over many slices has no subject, and its largest part is still worth a look. */
static void claim_part(Inquiry *inquiry, const Share *part, const Node *whole, CauseId cause,
                       const Baseline *baseline) {
    const Node *node = inquiry_node(inquiry, part->node);
    if (node && node->marker.detail > (whole ? whole->marker.detail : DETAIL_NONE))
        point_at(inquiry, inquiry_claim(inquiry, "Of that, it was in %s", part->label), part, cause, baseline);
}

/* NOLINTNEXTLINE(misc-no-recursion): at most MOST_HOPS deep */
static void explain(Inquiry *inquiry, size_t first, CauseId cause, const Baseline *baseline) {
    double total_ns = inquiry_costs(inquiry, first).ns[cause], typical_ns = baseline->typical.ns[cause];
    if (total_ns <= 0)
        return;
    double excess_ns = fmax(total_ns - typical_ns, 0);
    Shares shares = shares_of(inquiry, first, cause);
    Share share = share_with(inquiry, &shares, cause, baseline, naming_share * excess_ns);
    Share part = share_with(inquiry, &shares, cause, baseline, part_share * excess_ns);
    VECTOR_FREE(shares);
    Leg leg = leading_leg(inquiry, first, cause, share.node);
    const Node *node = inquiry_node(inquiry, share.node), *context = node ? context_of(inquiry, node) : NULL;
    Evidence *evidence = claim_leg(inquiry, first, &leg, node, context);
    if (node) {
        point_at(inquiry, evidence, &share, cause, baseline);
        explain_subject(inquiry, leg.claim ? NULL : subject_of(inquiry, node, context));
    } else {
        *evidence = (Evidence){evidence->claim,
                               NULL,
                               leg.thread,
                               leg.start_ns,
                               leg.length_ns,
                               time_round(total_ns),
                               baseline_is_assumed(baseline) ? UNKNOWN : time_round(typical_ns)};
    }
    if (!inquiry->hops)
        inquiry->doubts |= leg.doubts;
    if (leg.thread && cause_of(cause)->follow)
        cause_of(cause)->follow(inquiry, &leg);
    else if (!leg.claim)
        claim_part(inquiry, &part, node, cause, baseline);
}

void explain_cause(Inquiry *inquiry, CauseId cause, const Baseline *baseline) {
    explain(inquiry, 0, cause, baseline);
}

void explain_thread(Inquiry *inquiry, ThreadSpan span) {
    if (!span.thread || inquiry->hops == MOST_HOPS)
        return;
    size_t first = inquiry->legs.count, first_node = inquiry->nodes.count;
    inquiry->hops++;
    walk_thread(inquiry, span, ROLE_BYSTANDER);
    Costs costs = inquiry_costs(inquiry, first);
    CauseId most = CAUSE_UNKNOWN;
    for (CauseId cause = 0; cause < CAUSE_COUNT; cause++)
        most = costs.ns[cause] > costs.ns[most] ? cause : most;
    if (most != CAUSE_UNKNOWN)
        explain(inquiry, first, most, &(Baseline){0});
    inquiry->hops--;
    inquiry->legs.count = first;
    inquiry->nodes.count = first_node;
}

void explain_wait(Inquiry *inquiry, const Leg *leg) {
    StateKind kind = leg->state.kind;
    const char *subject = inquiry->subject;
    if (kind != STATE_RUNNING)
        cause_of(kind == STATE_RUNNABLE ? CAUSE_CPU_WAIT
                 : leg->call            ? CAUSE_BINDER
                                        : CAUSE_SLEEP)
            ->follow(inquiry, leg);
    inquiry->subject = subject;
}
