/* The attribution tells what the main thread did. This adds what only a launch knows: that the system had it before the
 * app did, and that a main thread with nothing to do waits for RenderThread, for a worker or for the system. */
#include "analyzer/launches/parts.h"

#include "analyzer/attribution/explain.h"
#include "analyzer/attribution/lookups.h"

enum { MOST_CLIMBED = 64 };

/* Their slices are named after chance details, so the slice around them says more. */
#define INCIDENTAL (CAUSE_BIT(CAUSE_CLASS_LOAD) | CAUSE_BIT(CAUSE_LOCK) | CAUSE_BIT(CAUSE_GC) | CAUSE_BIT(CAUSE_BINDER))
#define FOLLOWED (CAUSE_BIT(CAUSE_BINDER) | CAUSE_BIT(CAUSE_LOCK) | CAUSE_BIT(CAUSE_SLEEP) | CAUSE_BIT(CAUSE_CPU_WAIT))

#define OWN_CAUSE(name) (finding_kinds[FINDING_##name].id)

/* What a part says of its innermost slice. */
typedef struct NodeWords {
    const char *name, *section;
    const char *resources; /* the slice, this or one around it, in which resources are loaded; or NULL */
} NodeWords;

typedef struct Splitter {
    Attribution *attribution;
    const Launch *launch;
    PartDetail detail;
    uint64_t most_events;
    Pieces *pieces; /* or NULL */
    const Thread *main, *render;
    LaunchPhase phase;
    VECTOR(NodeWords) words; /* by node */
    LaunchParts parts;
    Map part_index;
    size_t recent_parts[256]; /* which spare most pieces the map */
} Splitter;

/* Each install has a folder of its own, so "OpenDexFilesFromOat(/data/app/~~a==/b-c==/base.apk)" keeps only the file.
 */
static const char *label_of_node(Names *names, const SliceNode *node) {
    const char *name = node ? node->slice.name : NULL, *folder = name ? strstr(name, "/data/app/") : NULL;
    if (!folder)
        return node ? node->kind.label : NULL;
    const char *file = folder + strcspn(folder, " )");
    while (file[-1] != '/')
        file--;
    return label_of(names, names_format(names, "%.*s%s", (int)(folder - name), name, file));
}

/* The outermost of the slices around the node that have its cause. */
static const SliceNode *outermost_alike(const Attribution *attribution, const SliceNode *node) {
    for (int up = 0; up < MOST_CLIMBED; up++) {
        const SliceNode *around = attribution_node(attribution, node->parent);
        if (!around || around->either != node->either)
            break;
        node = around;
    }
    return node;
}

static const SliceNode *section_around(const Attribution *attribution, const SliceNode *node) {
    for (int up = 0; node && (CAUSE_BIT(node->either) & INCIDENTAL) && up < MOST_CLIMBED; up++)
        node = attribution_node(attribution, node->parent);
    return node && cause_of(node->either)->hides_calls ? outermost_alike(attribution, node) : node;
}

static NodeWords words_of(Splitter *splitter, size_t index) {
    const Attribution *attribution = splitter->attribution;
    while (index != NO_INDEX && splitter->words.count <= index) {
        const SliceNode *node = &attribution->nodes.items[splitter->words.count];
        const SliceNode *section = section_around(attribution, node);
        NodeWords words = {label_of_node(attribution->names, node), NULL, words_of(splitter, node->parent).resources};
        if (strcmp(node->slice.name, "ResourcesManager#getResources") == 0)
            words.resources = words.name;
        if (section)
            words.section =
                section == node ? words.name : words_of(splitter, (size_t)(section - attribution->nodes.items)).name;
        VECTOR_PUSH(splitter->words, words);
    }
    return index < splitter->words.count ? splitter->words.items[index] : (NodeWords){0};
}

static const char *what_was_loaded(const Attribution *attribution, const SliceNode *node) {
    if (text_starts(text_of(node->slice.name), "VerifyClass"))
        return "VerifyClass";
    node = outermost_alike(attribution, node);
    return name_matches(SLICES("L*;", "VerifyClass*"), node->slice.name) ? NULL
                                                                         : label_of_node(attribution->names, node);
}

/* A cause's `follow` looks at all of the attribution's segments, so this one must be alone there. */
static const char *far_end_of(Attribution *attribution, const Segment *segment) {
    VECTOR_PUSH(attribution->segments, *segment);
    attribution->subject = NULL;
    cause_of(segment->cause)->follow(attribution, segment);
    attribution->segments.count = attribution->evidence.count = 0;
    return attribution->subject;
}

static bool is_between_tasks(const Segment *segment) {
    return segment->node == NO_INDEX && !segment->call &&
           (segment->state.kind == STATE_SLEEPING || segment->state.kind == STATE_UNKNOWN);
}

/* NULL if a timer or a worker of the app's ended the sleep, which is then a sleep like any other. */
static const char *cause_of_idling(const Splitter *splitter, const Segment *segment) {
    const Launch *launch = splitter->launch;
    const Thread *waker = segment->state.waker;
    int64_t shown_ns = time_add(launch->span.start_ns, launch->initial_display_ns);
    if (splitter->phase == PHASE_FIRST_FRAME && known(shown_ns) && segment->start_ns >= shown_ns)
        return OWN_CAUSE(system_wait);
    bool is_timer = !waker && (launch->trace->content & HAS_WAKINGS) && segment->state.end_ns < launch->trace->end_ns;
    bool is_worker = waker && waker->pid == launch->pid && !name_matches(SLICES("[bB]inder[:_]*"), waker->name);
    if (segment->cause == CAUSE_SLEEP && segment->thread == splitter->main && (is_timer || is_worker))
        return NULL;
    return splitter->phase == PHASE_PROCESS_START || (splitter->phase == PHASE_ACTIVITY && waker)
               ? OWN_CAUSE(system_wait)
               : OWN_CAUSE(idle);
}

static size_t claim_part(Splitter *splitter, const LaunchPart *part) {
    uintptr_t mix = (uintptr_t)part->cause * 31 + (uintptr_t)part->section + (uintptr_t)part->subject;
    size_t *at = &splitter->recent_parts[(mix >> 3) % COUNT_OF(splitter->recent_parts)];
    const LaunchPart *recent = *at < splitter->parts.count ? &splitter->parts.items[*at] : NULL;
    if (recent && recent->cause == part->cause && recent->thread == part->thread && recent->name == part->name &&
        recent->section == part->section && recent->subject == part->subject && recent->phase == part->phase)
        return *at;
    const void *likeness[] = {part->cause, part->thread, part->name, part->section, part->subject};
    Key key = key_of_bytes(likeness, sizeof likeness);
    return *at = map_claim(&splitter->part_index, KEY(key.first + part->phase, key.second), splitter->parts.count);
}

static void add_part(Splitter *splitter, const LaunchPart *part, const Segment *segment) {
    size_t at = claim_part(splitter, part);
    if (at < splitter->parts.count)
        splitter->parts.items[at].duration_ns = time_add(splitter->parts.items[at].duration_ns, part->duration_ns);
    else
        VECTOR_PUSH(splitter->parts, *part);
    if (splitter->pieces)
        VECTOR_PUSH(*splitter->pieces, (Piece){*part, *segment});
}

static void add_piece(Splitter *splitter, Segment segment) {
    Attribution *attribution = splitter->attribution;
    if (segment.length_ns <= 0)
        return;
    if (segment.cause == CAUSE_UNKNOWN && segment.state.kind == STATE_RUNNING)
        segment.cause = CAUSE_MAIN_THREAD_BUSY;
    const SliceNode *node = attribution_node(attribution, segment.node);
    bool is_work = segment.cause == CAUSE_MAIN_THREAD_BUSY || segment.cause == CAUSE_CLASS_LOAD;
    NodeWords words = words_of(splitter, segment.node);
    const char *resources = words.resources;
    const char *own = NULL;
    if (is_between_tasks(&segment) && segment.state.kind == STATE_SLEEPING)
        own = cause_of_idling(splitter, &segment);
    else if (is_work && (resources || splitter->phase == PHASE_PROCESS_START))
        own = resources ? OWN_CAUSE(resources) : OWN_CAUSE(process_start);
    const Thread *thread = segment.thread;
    LaunchPart part = {.phase = splitter->phase,
                       .cause = own ?: cause_of(segment.cause)->id,
                       .thread = thread ? thread->name : NULL,
                       .name = splitter->detail == IN_FULL ? words.name : NULL,
                       .section = resources ?: words.section,
                       .duration_ns = segment.length_ns};
    if (!own && node && segment.cause == CAUSE_CLASS_LOAD)
        part.subject = what_was_loaded(attribution, node);
    else if (!own && thread && (CAUSE_BIT(segment.cause) & FOLLOWED) &&
             (segment.cause != CAUSE_CPU_WAIT || splitter->detail == IN_FULL))
        part.subject = far_end_of(attribution, &segment);
    add_part(splitter, &part, &segment);
}

/* The segments of the span, moved out of the attribution. The caller frees the vector. */
static Segments take_segments(Attribution *attribution, ThreadSpan span, Role role) {
    attribute_thread(attribution, span, role);
    Segments segments = attribution->segments;
    attribution->segments = (Segments){0};
    return segments;
}

/* A frame is shown when RenderThread is done with it, and by then the main thread has gone to sleep. */
static bool may_await_renderer(const Splitter *splitter, const Segment *segment) {
    const SliceNode *node = attribution_node(splitter->attribution, segment->node);
    bool is_drawing = splitter->phase == PHASE_FIRST_FRAME ||
                      (splitter->phase == PHASE_FULLY_DRAWN && segment->start_ns >= splitter->launch->last_frame_ns);
    bool sleeps_in_frame =
        node && node->in_frame && segment->cause == CAUSE_SLEEP && !(splitter->launch->trace->content & HAS_WAKINGS);
    return splitter->render && segment->thread == splitter->main && is_drawing &&
           (is_between_tasks(segment) || sleeps_in_frame);
}

static void add_with_renderer(Splitter *splitter, Segment asleep) {
    ThreadSpan span = {splitter->render, asleep.start_ns, segment_end_ns(&asleep)};
    Segments segments = take_segments(splitter->attribution, span, ROLE_RENDER);
    FOR_EACH(segment, segments) {
        asleep.start_ns = segment->start_ns;
        asleep.length_ns = segment->length_ns;
        add_piece(splitter, is_between_tasks(segment) ? asleep : *segment);
    }
    VECTOR_FREE(segments);
}

static void add_outside_app(Splitter *splitter, const char *cause, const char *subject, int64_t from_ns,
                            int64_t to_ns) {
    LaunchPart part = {splitter->phase, cause, .subject = subject, .duration_ns = time_subtract(to_ns, from_ns)};
    if (part.duration_ns > 0)
        add_part(splitter, &part, &(Segment){.start_ns = from_ns, .length_ns = part.duration_ns, .node = NO_INDEX});
}

static void add_phase(Splitter *splitter) {
    const Launch *launch = splitter->launch;
    ThreadSpan span = {splitter->main, launch->phase_starts_ns[splitter->phase],
                       launch->phase_starts_ns[splitter->phase + 1]};
    if (splitter->phase == PHASE_BEFORE_PROCESS) {
        int64_t handover_ns = time_min(launch->handover_ns, span.end_ns);
        add_outside_app(splitter, OWN_CAUSE(trampoline), launch->trampoline, span.start_ns, handover_ns);
        add_outside_app(splitter, OWN_CAUSE(system_wait), NULL, handover_ns, span.end_ns);
    } else if (!span.thread || splitter->attribution->events_read > splitter->most_events) {
        add_outside_app(splitter, cause_of(CAUSE_UNKNOWN)->id, NULL, span.start_ns, span.end_ns);
    } else {
        Segments segments = take_segments(splitter->attribution, span, ROLE_UI);
        FOR_EACH(segment, segments)
            (may_await_renderer(splitter, segment) ? add_with_renderer : add_piece)(splitter, *segment);
        VECTOR_FREE(segments);
    }
}

LaunchParts launch_split(Attribution *attribution, const Launch *launch, PartDetail detail, size_t launch_count,
                         Pieces *pieces) {
    Splitter splitter = {attribution, launch,
                         detail,      attribution->events_read + MOST_LAUNCH_EVENTS / launch_count,
                         pieces,      .main = launch->main};
    if (splitter.main) {
        Work work = work_of_thread(splitter.main);
        attribution_start(attribution, work);
        AppThreads threads = lookup_app_threads(attribution, launch->pid);
        work.render_thread = splitter.render = launch->render ?: threads.render;
        work.toolkit = threads.toolkit;
        work.is_long = true;
        work.is_cut_short = launch_is_cut_short(launch);
        attribution_start(attribution, work);
    }
    for (; splitter.phase < LAUNCH_PHASES; splitter.phase++) {
        add_phase(&splitter);
        VECTOR_FREE(attribution->segments);
    }
    VECTOR_FREE(splitter.words);
    map_free(&splitter.part_index);
    launch_parts_merge(&splitter.parts);
    return splitter.parts;
}

static int by_likeness(const void *left, const void *right) {
    const LaunchPart *a = left, *b = right;
    return ORDER_BY(ORDER(a->phase, b->phase), compare_strings(a->cause, b->cause),
                    compare_strings(a->thread, b->thread), compare_strings(a->section, b->section),
                    compare_strings(a->name, b->name), compare_strings(a->subject, b->subject));
}

static int by_phase_and_length(const void *left, const void *right) {
    const LaunchPart *a = left, *b = right;
    return ORDER_BY(ORDER(a->phase, b->phase), ORDER(b->duration_ns, a->duration_ns), by_likeness(a, b));
}

void launch_parts_merge(LaunchParts *parts) {
    VECTOR_SORT(*parts, by_likeness);
    size_t kept = 0;
    FOR_EACH(part, *parts) {
        LaunchPart *last = kept ? &parts->items[kept - 1] : NULL;
        if (last && by_likeness(last, part) == 0)
            last->duration_ns = time_add(last->duration_ns, part->duration_ns);
        else
            parts->items[kept++] = *part;
    }
    parts->count = kept;
    VECTOR_SORT(*parts, by_phase_and_length);
}
