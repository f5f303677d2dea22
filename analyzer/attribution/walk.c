/* Gives each instant of a thread's time to one cause, by its state, its slices and its binder calls. */
#include "analyzer/attribution/lookups.h"

/* Two handoffs: the UI thread waits for RenderThread, which waits for a worker. */
enum { MOST_HANDOFFS = 2, USUAL_STATES = 20, MOST_NODES = 1 << 16, MOST_NODES_OF_LONG_WORK = 1 << 20 };

/* A thread is asleep within this long of sending a binder call. */
#define CALL_TO_SLEEP_NS (2 * MILLISECOND_NS)

/* A timer that is set to fire at once has done so within this long. */
#define TIMER_TO_WAKE_NS (200 * MICROSECOND_NS)

typedef struct Walk {
    Attribution *attribution;
    Role role;
    int handoffs;
} Walk;

/* Without doFrame's marker, a phase that no other slice holds is taken to be some frame's. */
static bool seems_in_frame(const Attribution *attribution, const SliceNode *node) {
    return attribution->work.lacks_markers && node->parent == NO_INDEX && !node->kind.is_between_frames &&
           (node->kind.is_phase || node->slice.start_ns >= attribution->work.frame_start_ns);
}

static void add_node(Attribution *attribution, const Slice *slice, size_t parent) {
    static const SliceNode outside;
    VECTOR_RESERVE(attribution->nodes, attribution->nodes.count + 1);
    const SliceNode *around = attribution_node(attribution, parent) ?: &outside;
    SliceNode *node = &attribution->nodes.items[attribution->nodes.count++];
    node->slice = *slice;
    node->kind = *slice_kind_of(&attribution->slice_kinds, attribution->names, attribution->work.toolkit, slice->name);
    node->parent = parent;
    node->in_frame = around->in_frame || node->kind.is_frame || seems_in_frame(attribution, node);
    node->in_handoff = around->in_handoff || node->kind.is_handoff;
    node->toolkit = node->kind.toolkit ?: around->toolkit;
    node->running = around->running;
    node->waiting = around->waiting;
    node->either = around->either;
    node->hides_calls = around->hides_calls;
    CauseId id = node->kind.cause;
    const Cause *cause = cause_of(id);
    bool is_part = (node->hides_calls && !cause->is_never_hidden) || (cause->part_of & CAUSE_BIT(node->running));
    if (id && !is_part && (node->in_frame || !node->kind.is_phase)) {
        node->either = id;
        node->running = node->kind.is_wait ? node->running : id;
        node->waiting = node->kind.is_wait || cause->waits_in_work ? id : CAUSE_UNKNOWN;
        node->hides_calls = cause->hides_calls && !node->kind.is_wait;
    }
}

typedef struct Loading {
    Attribution *attribution;
    int64_t start_ns;
    size_t open;
} Loading;

static void load_slice(void *context, const Slice *slice) {
    Loading *loading = context;
    Attribution *attribution = loading->attribution;
    attribution->events_read++;
    /* Its end was lost, so it would seem to hold all that follows. */
    bool lacks_end = slice->is_unfinished && !attribution->work.is_cut_short;
    if (lacks_end && slice->start_ns >= loading->start_ns && !attribution->wait_depth)
        attribution->doubts |= DOUBT(UNMATCHED_MARKERS);
    if (lacks_end || slice->is_instant || !slice->name)
        return;
    size_t open = loading->open;
    for (const SliceNode *around; (around = attribution_node(attribution, open)); open = around->parent)
        if (around->slice.depth < slice->depth && around->slice.end_ns > slice->start_ns)
            break;
    loading->open = attribution->nodes.count;
    add_node(attribution, slice, open);
}

size_t attribution_load_slices(Attribution *attribution, ThreadSpan span) {
    size_t first = attribution->nodes.count;
    attribution->events_read++;
    thread_visit_slices(span.thread, span.start_ns, span.end_ns, load_slice,
                        &(Loading){attribution, span.start_ns, NO_INDEX});
    return first;
}

/* Whether the thread is between two pieces of work, as a looper is when it has no message. */
static bool is_idle(const Walk *walk, const Segment *segment) {
    const Work *work = &walk->attribution->work;
    if (segment->node != NO_INDEX || !work->ui_thread)
        return false;
    return walk->role != ROLE_OTHER && (walk->role != ROLE_UI || segment->start_ns < work->frame_start_ns);
}

static CauseId cause_of_own_work(const Walk *walk, const Segment *segment, const SliceNode *node) {
    if (walk->role == ROLE_RENDER)
        return CAUSE_RENDER_WORK;
    int64_t frame_start_ns = walk->attribution->work.frame_start_ns;
    bool in_frame = node ? node->in_frame : known(frame_start_ns) && segment->start_ns >= frame_start_ns;
    if (walk->role != ROLE_UI || !in_frame)
        return CAUSE_MAIN_THREAD_BUSY;
    return walk->attribution->work.lacks_markers && segment->state.kind == STATE_RUNNING ? CAUSE_UI_WORK
                                                                                         : CAUSE_UNKNOWN;
}

static bool is_binder_thread(const Thread *thread) {
    return thread && name_matches(SLICES("binder:*", "Binder[:_]*", "HwBinder:*", "allocator*"), thread->name);
}

static bool was_woken_by_server(const Segment *segment) {
    return is_binder_thread(segment->state.waker) && segment->state.waker->pid != segment->thread->pid;
}

/* Where no slice says so: a buffer comes from SurfaceFlinger or the allocator, or is released through a binder thread
 * of the app's own, and RenderThread waits for nothing else that comes by binder. */
static bool seems_to_await_buffer(const Walk *walk, const Segment *segment) {
    const Work *work = &walk->attribution->work;
    return work->lacks_markers && segment->thread == work->render_thread && is_binder_thread(segment->state.waker);
}

static CauseId cause_of_sleep(const Walk *walk, Segment *segment, const SliceNode *node) {
    TraceContent content = walk->attribution->work.trace->content;
    if (!node && seems_to_await_buffer(walk, segment))
        return CAUSE_BUFFER_WAIT;
    if (segment->call && !(node && node->hides_calls))
        return CAUSE_BINDER;
    if (node && node->waiting)
        return node->waiting;
    if (is_idle(walk, segment))
        return CAUSE_UNKNOWN;
    bool is_timer = (content & HAS_WAKINGS) && !segment->state.waker;
    bool is_sibling = segment->state.waker && segment->state.waker->pid == segment->thread->pid;
    if (!(content & HAS_BINDER) && !is_timer && !is_sibling)
        segment->doubts |= DOUBT(NO_BINDER);
    if (!(content & HAS_BINDER) && was_woken_by_server(segment))
        return CAUSE_BINDER;
    if (!is_timer && walk->role == ROLE_UI && !lookup_has_runtime_markers(walk->attribution))
        segment->doubts |= DOUBT(NO_RUNTIME);
    return CAUSE_SLEEP;
}

static CauseId cause_of_block(Segment *segment, const SliceNode *node) {
    if (segment->state.io_wait && !(node && node->hides_calls))
        return CAUSE_IO;
    if (node && node->waiting)
        return node->waiting;
    if (segment->call)
        return CAUSE_BINDER;
    if (segment->state.has_reason)
        return CAUSE_SLEEP;
    segment->doubts |= DOUBT(NO_BLOCKED_REASONS);
    return CAUSE_IO;
}

static CauseId cause_without_state(const Walk *walk, Segment *segment, const SliceNode *node) {
    if (trace_lost_events(walk->attribution->work.trace, segment->start_ns, segment_end_ns(segment)))
        return CAUSE_UNKNOWN;
    if (segment->call && !(node && node->hides_calls))
        return CAUSE_BINDER;
    if (!node || !node->waiting || node->waiting != node->either)
        segment->doubts |= DOUBT(NO_SCHEDULING);
    if (!node)
        return CAUSE_UNKNOWN;
    return node->in_handoff ? CAUSE_SLEEP : node->either ?: cause_of_own_work(walk, segment, node);
}

static CauseId cause_of_segment(const Walk *walk, Segment *segment) {
    const SliceNode *node = attribution_node(walk->attribution, segment->node);
    switch (segment->state.kind) {
    case STATE_RUNNING:
        return node && node->running ? node->running : cause_of_own_work(walk, segment, node);
    case STATE_RUNNABLE:
        return CAUSE_CPU_WAIT;
    case STATE_SLEEPING:
        return cause_of_sleep(walk, segment, node);
    case STATE_UNINTERRUPTIBLE:
        return cause_of_block(segment, node);
    case STATE_UNKNOWN:
        break;
    }
    return cause_without_state(walk, segment, node);
}

/* The engine's thread that was running when a timer ended the sleep, and so had just set it; or NULL. */
static const Thread *timer_waker(Attribution *attribution, const Segment *segment) {
    const Thread *thread = lookup_app_threads(attribution, segment->thread->pid).timer_waker;
    int64_t end_ns = segment->state.end_ns;
    return thread && thread != segment->thread &&
                   thread_running_ns(thread, time_subtract(end_ns, TIMER_TO_WAKE_NS), end_ns) > 0
               ? thread
               : NULL;
}

/* Without scheduling or postAndWait, the wait for RenderThread is what remains of `draw` once the views are recorded.
 */
static bool seems_to_await_sync(const Walk *walk, const Segment *segment) {
    const Work *work = &walk->attribution->work;
    const SliceNode *node = attribution_node(walk->attribution, segment->node);
    return walk->role == ROLE_UI && segment->state.kind == STATE_UNKNOWN && segment->cause == CAUSE_DRAW && node &&
           strcmp(node->kind.label, "draw") == 0 && known(work->handoff_ns) &&
           segment_end_ns(segment) >= work->handoff_ns;
}

/* The thread whose work on frames a sleep waits for; or NULL. */
static const Thread *awaited_thread(const Walk *walk, const Segment *segment) {
    Attribution *attribution = walk->attribution;
    const Thread *waker = segment->state.waker;
    if (seems_to_await_sync(walk, segment))
        return attribution->work.render_thread;
    if (segment->cause != CAUSE_SLEEP || segment->state.kind == STATE_UNINTERRUPTIBLE ||
        walk->handoffs == MOST_HANDOFFS)
        return NULL;
    if (walk->role == ROLE_RENDER && !waker)
        return timer_waker(attribution, segment);
    if (walk->role != ROLE_UI)
        return walk->role == ROLE_RENDER && waker->pid == segment->thread->pid ? waker : NULL;
    const Work *work = &attribution->work;
    const Thread *renderer = work->render_thread ?: lookup_app_threads(attribution, segment->thread->pid).render;
    const SliceNode *node = attribution_node(attribution, segment->node);
    /* Before Android 12 the wait has no slice, and it is the sleep that DrawFrame starts in. */
    bool ends_in_sync = known(work->handoff_ns) && !waker && segment->state.end_ns >= work->handoff_ns;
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

/* A cursor that moves through a thread's slices, states and calls together. */
typedef struct Sweep {
    ThreadSpan rest;
    ThreadStates states;
    BinderCalls calls;
    size_t state, next_call, next_node, end_node, open;
    const BinderCall *call;
    int64_t call_end_ns;
} Sweep;

/* Moves to the call that the thread is in at `now_ns`, if any. Gives the time at which it next enters or leaves one. */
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
static int64_t sweep_nodes(Sweep *sweep, const SliceNode *nodes, int64_t now_ns) {
    while (sweep->next_node < sweep->end_node && nodes[sweep->next_node].slice.start_ns <= now_ns)
        sweep->open = sweep->next_node++;
    while (sweep->open != NO_INDEX && nodes[sweep->open].slice.end_ns <= now_ns)
        sweep->open = nodes[sweep->open].parent;
    return time_min(sweep->next_node < sweep->end_node ? nodes[sweep->next_node].slice.start_ns : INT64_MAX,
                    sweep->open != NO_INDEX ? nodes[sweep->open].slice.end_ns : INT64_MAX);
}

static bool sweep_next(Sweep *sweep, const Attribution *attribution, Segment *segment) {
    int64_t now_ns = sweep->rest.start_ns;
    while (sweep->state < sweep->states.count && sweep->states.items[sweep->state].end_ns <= now_ns)
        sweep->state++;
    if (sweep->state == sweep->states.count)
        return false;
    const ThreadState *state = &sweep->states.items[sweep->state];
    int64_t end_ns = time_min(sweep_calls(sweep, now_ns), sweep_nodes(sweep, attribution->nodes.items, now_ns));
    if (attribution->work.lacks_markers && now_ns < attribution->work.frame_start_ns)
        end_ns = time_min(end_ns, attribution->work.frame_start_ns);
    sweep->rest.start_ns = time_min(end_ns, state->end_ns);
    *segment = (Segment){.start_ns = now_ns,
                         .length_ns = time_max(time_subtract(sweep->rest.start_ns, now_ns), 0),
                         .thread = sweep->rest.thread,
                         .node = sweep->open,
                         .state = *state,
                         .call = sweep->call};
    return true;
}

/* NOLINTNEXTLINE(misc-no-recursion): at most MOST_HANDOFFS deep */
static void walk_span(Walk walk, ThreadSpan span) {
    Attribution *attribution = walk.attribution;
    if (!span.thread || !known(span.start_ns) || span.start_ns >= span.end_ns)
        return;
    Sweep sweep = {.rest = span,
                   .open = NO_INDEX,
                   .call_end_ns = UNKNOWN,
                   .next_node = attribution_load_slices(attribution, span)};
    sweep.end_node = attribution->nodes.count;
    VECTOR_RESERVE(sweep.states, USUAL_STATES);
    thread_states(span.thread, span.start_ns, span.end_ns, &sweep.states);
    thread_binder_calls(span.thread, span.start_ns, span.end_ns, &sweep.calls);
    attribution->events_read += sweep.states.count + sweep.calls.count;
    for (Segment segment; sweep_next(&sweep, attribution, &segment);) {
        segment.cause = cause_of_segment(&walk, &segment);
        const Thread *awaited = awaited_thread(&walk, &segment);
        Role role = attribution->work.ui_thread ? ROLE_RENDER : ROLE_GAME;
        /* Each handoff loads the slices around it again. */
        if (awaited && attribution->nodes.count > (attribution->work.is_long ? MOST_NODES_OF_LONG_WORK : MOST_NODES))
            attribution_add(attribution, CAUSE_UNKNOWN, segment.start_ns, segment.length_ns,
                            "The frame had too many slices to follow");
        else if (awaited)
            walk_span((Walk){attribution, role, walk.handoffs + 1},
                      (ThreadSpan){awaited, segment.start_ns, segment_end_ns(&segment)});
        else
            VECTOR_PUSH(attribution->segments, segment);
    }
    VECTOR_FREE(sweep.states);
    VECTOR_FREE(sweep.calls);
}

void attribute_thread(Attribution *attribution, ThreadSpan span, Role role) {
    walk_span((Walk){attribution, role, 0}, span);
}
