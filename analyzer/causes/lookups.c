#include "analyzer/causes/lookups.h"

enum { MOST_COOLERS = 64, THERMAL_STATUS_MODERATE = 2 };

typedef struct Lookups {
    VECTOR(Crew) crews;
    Map crew_index; /* by trace and pid */
    TracedFrames do_frames;
    Map do_frame_index; /* by trace, pid and vsync id; an UNKNOWN id stands for any */
    Map searched;       /* the traces that `do_frames` covers */
    Map runtime_markers;
    Map gpu_clocks; /* by axis */
    bool has_gpu_clocks;
    const Trace *cooled; /* whose counters `coolers` has */
    VECTOR(TraceCounter) coolers;
    bool is_throttling; /* by the thermal service */
} Lookups;

static Lookups *lookups_of(Inquiry *inquiry) {
    return inquiry->lookups ?: (inquiry->lookups = allocate(1, sizeof(Lookups)));
}

/* Of several threads of one name, the one that did the work has the slices. */
static void consider(const Thread **role, const Thread *thread, const char *name) {
    if (thread->name && text_starts(text_of(thread->name), name) &&
        (!*role || thread->slice_count > (*role)->slice_count))
        *role = thread;
}

Crew lookup_crew(Inquiry *inquiry, int64_t pid) {
    Lookups *lookups = lookups_of(inquiry);
    size_t index = map_claim(&lookups->crew_index, KEY(inquiry->trace, pid), lookups->crews.count);
    if (index < lookups->crews.count)
        return lookups->crews.items[index];
    size_t count = 0;
    const Thread *threads = known(pid) ? trace_process_threads(inquiry->trace, pid, &count) : NULL;
    Crew crew = {.main = known(pid) ? trace_thread(inquiry->trace, pid) : NULL};
    for (size_t i = 0; threads && i < count; i++) {
        consider(&crew.render, &threads[i], "RenderThread");
        consider(&crew.fence, &threads[i], "GPU completion");
        consider(&crew.jit, &threads[i], "Jit thread pool");
    }
    VECTOR_PUSH(lookups->crews, crew);
    return crew;
}

static Key do_frame_key(const Trace *trace, int64_t pid, int64_t vsync_id) {
    int64_t parts[] = {(int64_t)trace->axis->index, pid, vsync_id};
    return key_of_bytes(parts, sizeof parts);
}

static const TracedFrame *find_do_frame(Inquiry *inquiry, int64_t pid, int64_t vsync_id) {
    Lookups *lookups = lookups_of(inquiry);
    const Trace *trace = inquiry->trace;
    if (map_get(&lookups->searched, KEY(trace, 0)) == NO_INDEX) {
        map_put(&lookups->searched, KEY(trace, 0), 0);
        TracedFrames found = traced_frames_find(trace);
        FOR_EACH(traced, found) {
            int64_t ids[] = {traced->vsync_id, traced->resynced_id, UNKNOWN};
            for (size_t i = 0; i < COUNT_OF(ids); i++)
                map_claim(&lookups->do_frame_index, do_frame_key(trace, traced->ui.thread->pid, ids[i]),
                          lookups->do_frames.count);
            VECTOR_PUSH(lookups->do_frames, *traced);
        }
        VECTOR_FREE(found);
    }
    size_t index = map_get(&lookups->do_frame_index, do_frame_key(trace, pid, vsync_id));
    return index == NO_INDEX ? NULL : &lookups->do_frames.items[index];
}

const TracedFrame *lookup_do_frame(Inquiry *inquiry) {
    const Frame *frame = inquiry->frame;
    return known(frame->vsync_id) ? find_do_frame(inquiry, frame->surface->pid, frame->vsync_id) : NULL;
}

bool lookup_has_do_frames(Inquiry *inquiry, int64_t pid) {
    return find_do_frame(inquiry, pid, UNKNOWN) != NULL;
}

bool lookup_has_runtime_markers(Inquiry *inquiry) {
    Map *answers = &lookups_of(inquiry)->runtime_markers;
    const Trace *trace = inquiry->trace;
    size_t answer = map_get(answers, KEY(trace, 0));
    if (answer != NO_INDEX)
        return answer;
    answer = false;
    FOR_EACH(id, trace->slice_names)
        answer = answer || name_matches(SLICES("Lock contention on*", "monitor contention*", "JIT compiling*", "GC: *",
                                               "VerifyClass*"),
                                        names_string(trace->names, *id));
    map_put(answers, KEY(trace, 0), answer);
    return answer;
}

bool lookup_is_cooling(Inquiry *inquiry, int64_t ns) {
    Lookups *lookups = lookups_of(inquiry);
    if (lookups->cooled != inquiry->trace) {
        if (!lookups->cooled)
            FOR_EACH(capture, inquiry->analysis->bundle->captures)
                lookups->is_throttling |=
                    system_reading(&(*capture)->system, READING_THERMAL_STATUS) >= THERMAL_STATUS_MODERATE;
        lookups->cooled = inquiry->trace;
        lookups->coolers.count = 0;
        FOR_EACH(counter, inquiry->trace->counters)
            if (strcmp(counter->counter->group, "cooling") == 0 && strcasestr(counter->counter->name, "cpu") &&
                lookups->coolers.count < MOST_COOLERS)
                VECTOR_PUSH(lookups->coolers, *counter);
    }
    FOR_EACH(cooler, lookups->coolers)
        if (trace_counter_at(*cooler, ns) > 0)
            return true;
    return !lookups->coolers.count && lookups->is_throttling;
}

const Curve *lookup_gpu_clock(Inquiry *inquiry) {
    Lookups *lookups = lookups_of(inquiry);
    const Curves *curves = inquiry->gpu_curves;
    for (size_t i = 0; i < curves->count && !lookups->has_gpu_clocks; i++)
        if (strcmp(curves->items[i].counter->group, "gpu_frequency") == 0)
            map_claim(&lookups->gpu_clocks, KEY(curves->items[i].axis, 0), i);
    lookups->has_gpu_clocks = true;
    size_t index = map_get(&lookups->gpu_clocks, KEY(inquiry->frame->surface->axis, 0));
    return index == NO_INDEX ? NULL : &curves->items[index];
}

void lookups_free(Lookups *lookups) {
    if (!lookups)
        return;
    VECTOR_FREE(lookups->crews);
    VECTOR_FREE(lookups->coolers);
    VECTOR_FREE(lookups->do_frames);
    map_free(&lookups->crew_index);
    map_free(&lookups->do_frame_index);
    map_free(&lookups->searched);
    map_free(&lookups->runtime_markers);
    map_free(&lookups->gpu_clocks);
    free(lookups);
}
