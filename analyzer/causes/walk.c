#include "analyzer/causes/walk.h"

#include "analyzer/causes/lookups.h"

/* The UI thread waits for RenderThread, which waits for a worker. */
enum { MOST_HANDOFFS = 2, RECURSION_REACH = 8, MOST_NODES = 1 << 16 };

/* A thread that makes a binder call is asleep by then. */
#define CALL_TO_SLEEP_NS (2 * MILLISECOND_NS)

typedef struct Walk {
    Inquiry *inquiry;
    Role role;
    int handoffs;
} Walk;

static void inherit(Node *node, const Inquiry *inquiry) {
    const Node *parent = inquiry_node(inquiry, node->parent);
    if (!parent)
        return;
    node->running = parent->running;
    node->waiting = parent->waiting;
    node->either = parent->either;
    node->in_frame = parent->in_frame;
    node->in_handoff = parent->in_handoff;
    node->hides_calls = parent->hides_calls;
    for (int up = 0; parent && up < RECURSION_REACH; up++, parent = inquiry_node(inquiry, parent->parent))
        node->is_recursive |= parent->marker.label == node->marker.label;
}

/* Without doFrame's marker, a phase that no other slice holds is taken to be some frame's. */
static bool seems_in_frame(const Inquiry *inquiry, const Node *node) {
    return inquiry->is_guessed && node->parent == NO_INDEX &&
           (cause_of(node->marker.cause)->is_phase || node->slice.start_ns >= inquiry->traced.ui.start_ns);
}

static void add_node(Inquiry *inquiry, const Slice *slice, size_t parent) {
    Node node = {.slice = *slice, .parent = parent};
    node.marker = marker_of(&inquiry->markers, &inquiry->kept->names, slice->name);
    inherit(&node, inquiry);
    node.in_frame |= node.marker.is_frame || seems_in_frame(inquiry, &node);
    node.in_handoff |= node.marker.is_handoff;
    CauseId id = node.marker.cause;
    const Cause *cause = cause_of(id);
    if (id && !node.hides_calls && (node.in_frame || !cause->is_phase)) {
        node.either = id;
        node.running = node.marker.is_wait ? node.running : id;
        node.waiting = node.marker.is_wait || cause->waits_in_work ? id : CAUSE_UNKNOWN;
        node.hides_calls = cause->hides_calls && !node.marker.is_wait;
    }
    VECTOR_PUSH(inquiry->nodes, node);
}

size_t walk_slices(Inquiry *inquiry, ThreadSpan span) {
    Slices slices = {0};
    thread_slices(span.thread, span.start_ns, span.end_ns, &slices);
    inquiry->effort += slices.count + 1;
    size_t first = inquiry->nodes.count, open = NO_INDEX;
    FOR_EACH(slice, slices) {
        /* Its end was lost, so it would seem to hold all that follows. */
        if (slice->is_unfinished && slice->start_ns >= span.start_ns && !inquiry->hops)
            inquiry->doubts |= DOUBT(UNMATCHED_MARKERS);
        if (slice->is_unfinished || slice->is_instant || !slice->name)
            continue;
        for (const Node *around; (around = inquiry_node(inquiry, open)); open = around->parent)
            if (around->slice.depth < slice->depth && around->slice.end_ns > slice->start_ns)
                break;
        add_node(inquiry, slice, open);
        open = inquiry->nodes.count - 1;
    }
    VECTOR_FREE(slices);
    return first;
}

/* Whether the thread is between two pieces of work, as a looper is when it has no message. */
static bool is_idle(const Walk *walk, const Leg *leg) {
    const TracedFrame *traced = &walk->inquiry->traced;
    if (leg->node != NO_INDEX || !traced->ui.thread)
        return false;
    return walk->role != ROLE_BYSTANDER && (walk->role != ROLE_UI || leg->start_ns < traced->ui.start_ns);
}

static CauseId cause_of_own_work(const Walk *walk, const Leg *leg, const Node *node) {
    if (walk->role == ROLE_RENDER)
        return CAUSE_RENDER_WORK;
    bool in_frame = node ? node->in_frame : leg->start_ns >= walk->inquiry->traced.ui.start_ns;
    return walk->role == ROLE_UI && in_frame ? CAUSE_UNKNOWN : CAUSE_MAIN_THREAD_BUSY;
}

static bool was_woken_by_server(const Leg *leg) {
    const Thread *waker = leg->state.waker;
    return waker && waker->pid != leg->thread->pid &&
           name_matches(SLICES("binder:*", "Binder[:_]*", "HwBinder:*"), waker->name);
}

static CauseId cause_of_sleep(const Walk *walk, Leg *leg, const Node *node) {
    TraceContent content = walk->inquiry->trace->content;
    if (leg->call && !(node && node->hides_calls))
        return CAUSE_BINDER;
    if (node && node->waiting)
        return node->waiting;
    if (is_idle(walk, leg))
        return CAUSE_UNKNOWN;
    bool is_timer = (content & HAS_WAKINGS) && !leg->state.waker;
    bool is_sibling = leg->state.waker && leg->state.waker->pid == leg->thread->pid;
    if (!(content & HAS_BINDER) && !is_timer && !is_sibling)
        leg->doubts |= DOUBT(NO_BINDER);
    if (!(content & HAS_BINDER) && was_woken_by_server(leg))
        return CAUSE_BINDER;
    if (!is_timer && walk->role == ROLE_UI && !lookup_has_runtime_markers(walk->inquiry))
        leg->doubts |= DOUBT(NO_RUNTIME);
    return CAUSE_SLEEP;
}

static CauseId cause_of_block(Leg *leg, const Node *node) {
    if (leg->state.io_wait)
        return CAUSE_IO;
    if (node && node->waiting)
        return node->waiting;
    if (leg->call)
        return CAUSE_BINDER;
    if (leg->state.has_reason)
        return CAUSE_SLEEP;
    leg->doubts |= DOUBT(NO_BLOCKED_REASONS);
    return CAUSE_IO;
}

static CauseId cause_without_state(const Walk *walk, Leg *leg, const Node *node) {
    if (trace_lost_events(walk->inquiry->trace, leg->start_ns, leg_end_ns(leg)))
        return CAUSE_UNKNOWN;
    if (leg->call && !(node && node->hides_calls))
        return CAUSE_BINDER;
    if (!node || !node->waiting || node->waiting != node->either)
        leg->doubts |= DOUBT(NO_SCHEDULING);
    if (!node)
        return CAUSE_UNKNOWN;
    return node->in_handoff ? CAUSE_SLEEP : node->either ?: cause_of_own_work(walk, leg, node);
}

static CauseId cause_of_leg(const Walk *walk, Leg *leg) {
    const Node *node = inquiry_node(walk->inquiry, leg->node);
    switch (leg->state.kind) {
    case STATE_RUNNING:
        return node && node->running ? node->running : cause_of_own_work(walk, leg, node);
    case STATE_RUNNABLE:
        return CAUSE_CPU_WAIT;
    case STATE_SLEEPING:
        return cause_of_sleep(walk, leg, node);
    case STATE_UNINTERRUPTIBLE:
        return cause_of_block(leg, node);
    case STATE_UNKNOWN:
        break;
    }
    return cause_without_state(walk, leg, node);
}

/* The thread whose work on frames a sleep waits for; or NULL. */
static const Thread *awaited_thread(const Walk *walk, const Leg *leg) {
    Inquiry *inquiry = walk->inquiry;
    const Thread *waker = leg->state.waker;
    if (leg->cause != CAUSE_SLEEP || leg->state.kind == STATE_UNINTERRUPTIBLE || walk->handoffs == MOST_HANDOFFS)
        return NULL;
    if (walk->role != ROLE_UI)
        return walk->role == ROLE_RENDER && waker && waker->pid == leg->thread->pid ? waker : NULL;
    const ThreadSpan *render = &inquiry->traced.render;
    const Thread *renderer = render->thread ?: lookup_crew(inquiry, leg->thread->pid).render;
    const Node *node = inquiry_node(inquiry, leg->node);
    /* Before Android 12 the wait has no slice, and it is the sleep that DrawFrame starts in. */
    bool ends_in_sync =
        render->thread && !waker && leg->state.end_ns >= time_max(render->start_ns, inquiry->traced.sync_ns);
    return (node && node->in_handoff) || waker == renderer || ends_in_sync ? renderer : NULL;
}

/* Where the reply is not in the trace, the call lasts for the sleep that follows it. */
static int64_t call_end_ns(const BinderCall *call, const ThreadState *state, const ThreadState *last) {
    int64_t end_ns = known_or(call->returned_ns, call->replied_ns);
    for (; !known(end_ns) && state <= last && time_subtract(state->start_ns, call->sent_ns) < CALL_TO_SLEEP_NS; state++)
        if (state->kind == STATE_SLEEPING && state->end_ns > call->sent_ns)
            end_ns = state->end_ns;
    return end_ns;
}

/* A place in a thread's slices, states and calls at once. */
typedef struct Sweep {
    ThreadSpan rest;
    ThreadStates states;
    BinderCalls calls;
    size_t state, next_call, next_node, end_node, open;
    const BinderCall *call;
    int64_t call_end_ns;
} Sweep;

/* Gives the time at which the call that the thread is in next changes. */
static int64_t sweep_calls(Sweep *sweep, int64_t now_ns) {
    for (; sweep->next_call < sweep->calls.count; sweep->next_call++) {
        const BinderCall *call = sweep->calls.items[sweep->next_call];
        if (call->is_one_way)
            continue;
        if (call->sent_ns > now_ns)
            break;
        int64_t end_ns = call_end_ns(call, &sweep->states.items[sweep->state], VECTOR_LAST(sweep->states));
        if (end_ns > sweep->call_end_ns) {
            sweep->call = call;
            sweep->call_end_ns = end_ns;
        }
    }
    if (sweep->call_end_ns > now_ns)
        return sweep->call_end_ns;
    sweep->call = NULL;
    return sweep->next_call < sweep->calls.count ? sweep->calls.items[sweep->next_call]->sent_ns : INT64_MAX;
}

/* Likewise for the innermost slice. */
static int64_t sweep_nodes(Sweep *sweep, const Node *nodes, int64_t now_ns) {
    while (sweep->next_node < sweep->end_node && nodes[sweep->next_node].slice.start_ns <= now_ns)
        sweep->open = sweep->next_node++;
    while (sweep->open != NO_INDEX && nodes[sweep->open].slice.end_ns <= now_ns)
        sweep->open = nodes[sweep->open].parent;
    return time_min(sweep->next_node < sweep->end_node ? nodes[sweep->next_node].slice.start_ns : INT64_MAX,
                    sweep->open != NO_INDEX ? nodes[sweep->open].slice.end_ns : INT64_MAX);
}

static bool sweep_next(Sweep *sweep, const Inquiry *inquiry, Leg *leg) {
    int64_t now_ns = sweep->rest.start_ns;
    while (sweep->state < sweep->states.count && sweep->states.items[sweep->state].end_ns <= now_ns)
        sweep->state++;
    if (sweep->state == sweep->states.count)
        return false;
    const ThreadState *state = &sweep->states.items[sweep->state];
    int64_t end_ns = time_min(sweep_calls(sweep, now_ns), sweep_nodes(sweep, inquiry->nodes.items, now_ns));
    if (inquiry->is_guessed && now_ns < inquiry->traced.ui.start_ns)
        end_ns = time_min(end_ns, inquiry->traced.ui.start_ns);
    sweep->rest.start_ns = time_min(end_ns, state->end_ns);
    *leg = (Leg){.start_ns = now_ns,
                 .length_ns = time_max(time_subtract(sweep->rest.start_ns, now_ns), 0),
                 .thread = sweep->rest.thread,
                 .node = sweep->open,
                 .state = *state,
                 .call = sweep->call};
    return true;
}

/* NOLINTNEXTLINE(misc-no-recursion): at most MOST_HANDOFFS deep */
static void walk_span(Walk walk, ThreadSpan span) {
    Inquiry *inquiry = walk.inquiry;
    if (!span.thread || !known(span.start_ns) || span.start_ns >= span.end_ns)
        return;
    Sweep sweep = {.rest = span, .open = NO_INDEX, .call_end_ns = UNKNOWN, .next_node = walk_slices(inquiry, span)};
    sweep.end_node = inquiry->nodes.count;
    thread_states(span.thread, span.start_ns, span.end_ns, &sweep.states);
    thread_binder_calls(span.thread, span.start_ns, span.end_ns, &sweep.calls);
    inquiry->effort += sweep.states.count + sweep.calls.count;
    for (Leg leg; sweep_next(&sweep, inquiry, &leg);) {
        leg.cause = cause_of_leg(&walk, &leg);
        const Thread *awaited = awaited_thread(&walk, &leg);
        Role role = inquiry->traced.ui.thread ? ROLE_RENDER : ROLE_GAME;
        /* Each handoff loads the slices around it again. */
        if (awaited && inquiry->nodes.count > MOST_NODES)
            inquiry_charge(inquiry, CAUSE_UNKNOWN, leg.start_ns, leg.length_ns,
                           "The frame had too many slices to follow");
        else if (awaited)
            walk_span((Walk){inquiry, role, walk.handoffs + 1}, (ThreadSpan){awaited, leg.start_ns, leg_end_ns(&leg)});
        else
            VECTOR_PUSH(inquiry->legs, leg);
    }
    VECTOR_FREE(sweep.states);
    VECTOR_FREE(sweep.calls);
}

void walk_thread(Inquiry *inquiry, ThreadSpan span, Role role) {
    walk_span((Walk){inquiry, role, 0}, span);
}
