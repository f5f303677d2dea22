/* Where a thread's time went. Given a thread and a span, it gives every instant to one cause and to the innermost
 * slice, and follows waits to their far end: the binder server, the lock's owner, the thread that had the CPU. It knows
 * nothing of frames or launches but what a Work tells it.
 *
 *     Attribution attribution = {.names = &names};
 *     attribution_start(&attribution, work_of_thread(main_thread));
 *     attribute_thread(&attribution, (ThreadSpan){main_thread, start_ns, end_ns}, ROLE_UI);
 *     FOR_EACH(segment, attribution.segments) ...          they lie end to end, and add up to the span
 *     explain_cause(&attribution, CAUSE_BINDER, NULL);     fills `subject` and `evidence`: see explain.h
 *     attribution_free(&attribution);
 *
 * One Attribution serves one worker. Use it for span after span, since it remembers what it learns of names. */
#pragma once

#include "analyzer/attribution/evidence.h"
#include "analyzer/attribution/slice_kinds.h"

/* What the caller knows of the work whose time it asks about. */
typedef struct Work {
    const Trace *trace;     /* NULL if every segment is to come from attribution_add */
    const Toolkit *toolkit; /* whose slices to know besides the platform's, as lookup_app_threads gives it; or NULL */
    int64_t pid;            /* threads of other processes are named with their process */
    /* Either may be NULL. A game has no UI thread. Without a render thread, RenderThread is found by its name. */
    const Thread *ui_thread, *render_thread;

    /* For one frame's work; else UNKNOWN and false. */
    int64_t frame_start_ns; /* when the UI thread took it up. Before that, a sleep outside any slice is idle time */
    int64_t handoff_ns; /* when the render thread did. A sleep of the UI thread that lasts until then waits for it */
    bool lacks_markers; /* doFrame was not recorded, so what follows `frame_start_ns` is taken to be within it */

    bool is_long;      /* such as a launch, which holds far more slices than any frame does */
    bool is_cut_short; /* the trace ends within it, so a slice that has no end is still under way */
} Work;

/* Any stretch of a UI thread's time, such as a launch. */
static inline Work work_of_thread(const Thread *thread) {
    return (Work){.trace = thread->trace,
                  .pid = thread->pid,
                  .ui_thread = thread,
                  .frame_start_ns = UNKNOWN,
                  .handoff_ns = UNKNOWN};
}

/* What a thread is to the work. It decides the cause of running time that no slice's name explains. */
typedef enum Role {
    ROLE_UI,     /* `main_thread_busy`; within a frame `unknown`, or `ui_work` if markers are lacking */
    ROLE_RENDER, /* `render_work`: RenderThread and its workers, a raster thread, or a game's presenting thread */
    ROLE_GAME,   /* `main_thread_busy`: one that the presenting thread waits for */
    ROLE_OTHER,  /* likewise, but its waits are its own: a server, a lock's owner, or any thread by itself */
} Role;

/* A slice within a span, in a tree with those around it. In the three causes, CAUSE_UNKNOWN stands for none. */
typedef struct SliceNode {
    Slice slice;
    SliceKind kind;
    size_t parent;            /* an earlier node, or NO_INDEX */
    CauseId running, waiting; /* what it is to run in it and to sleep in it, by its name or that of a slice around it */
    CauseId either;           /* the innermost of the two, for a trace without scheduling */
    bool in_frame, in_handoff, hides_calls;
    const Toolkit *toolkit; /* of the innermost slice, this or one around it, that is a toolkit's; or NULL */
} SliceNode;

/* A stretch of time with one cause, in which the thread's state, slice and binder call stay the same. */
typedef struct Segment {
    CauseId cause;
    unsigned doubts;             /* a bit for each Doubt about that cause */
    int64_t start_ns, length_ns; /* the start may be UNKNOWN in one from attribution_add */
    const char *claim;           /* the words for its Evidence; NULL to say what the thread did */
    const Thread *thread;        /* or NULL */
    size_t node;                 /* the innermost slice, or NO_INDEX */
    ThreadState state;
    const BinderCall *call; /* that it was waiting for; or NULL */
} Segment;

typedef VECTOR(Segment) Segments;

/* Set `names`, and leave the rest zeroed. */
typedef struct Attribution {
    Names *names;       /* keeps labels, subjects and claims, so they outlive the attribution */
    bool is_throttling; /* optional, from bundle_is_throttling: for the factor `thermal` */

    /* Of the current work. */
    Work work;
    Segments segments;
    VECTOR(SliceNode) nodes;
    unsigned doubts;
    const char *subject;    /* the slice, method or thread to look at, the same in another capture; or NULL */
    const Toolkit *toolkit; /* whose advice fits the cause that was last explained; or NULL */
    VECTOR(Evidence) evidence;
    int wait_depth; /* while explaining: how many waits lie between the work and the thread being looked at */

    /* Kept from one work to the next. */
    SliceKinds slice_kinds;
    struct Lookups *lookups;
    VECTOR(uint32_t) places; /* see attribution_place */
    uint64_t events_read;    /* slices and states so far, for a caller that bounds its effort */
} Attribution;

/* Forgets the last work's segments, nodes and evidence. */
void attribution_start(Attribution *attribution, Work work);
void attribution_free(Attribution *attribution);

/* Appends segments that cover the span. Where the thread sleeps until another that shares the work is done, as the UI
 * thread does for RenderThread, the segments are that other thread's. Other waits stay segments of their own, with the
 * cause `binder`, `lock`, `cpu_wait` and so on, and explain_cause follows them. */
void attribute_thread(Attribution *attribution, ThreadSpan span, Role role);

/* Appends a segment that is on no thread, if the length is positive. */
void attribution_add(Attribution *attribution, CauseId cause, int64_t start_ns, int64_t length_ns, const char *claim);

/* Appends the span's slices to `nodes`, and no segments. Gives the index of the first. */
size_t attribution_load_slices(Attribution *attribution, ThreadSpan span);

/* The time of each cause, in the segments from index `first` on. */
typedef struct Costs {
    double ns[CAUSE_COUNT];
} Costs;

Costs attribution_costs(const Attribution *attribution, size_t first);

/* Appends evidence with these words and all else unknown. The pointer is valid until the next call. */
Evidence *attribution_claim(Attribution *attribution, const char *format, ...) PRINTF_LIKE(2, 3);

/* "The UI thread", "RenderThread" or "binder:612_3 of system_server". */
NEVER_NULL const char *attribution_thread_name(Attribution *attribution, const Thread *thread);

/* "surfaceflinger" of "/system/bin/surfaceflinger"; or NULL. */
const char *process_of(const Thread *thread);

static inline const SliceNode *attribution_node(const Attribution *attribution, size_t index) {
    return index == NO_INDEX ? NULL : &attribution->nodes.items[index];
}

/* A map from small numbers that never needs emptying: the caller keeps the number's place in a list of its own here,
 * and believes what it finds only if the list agrees. The pointer is valid until the next call. */
static inline uint32_t *attribution_place(Attribution *attribution, size_t number) {
    while (attribution->places.count <= number)
        VECTOR_PUSH(attribution->places, 0);
    return &attribution->places.items[number];
}

static inline int64_t segment_end_ns(const Segment *segment) {
    return time_add(segment->start_ns, segment->length_ns);
}
