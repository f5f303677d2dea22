#include "analyzer/gpu/frames/fences.h"

/* Each process numbers its own fences. */
static Key fence_key(const Slice *slice) {
    const uint64_t parts[] = {slice->thread->trace->axis->index, slice->thread->pid, slice->number};
    return key_of_bytes(parts, sizeof parts);
}

static bool is_wait(Text name) {
    return text_is(name, "waiting for GPU completion");
}

static bool tells_of_buffers(void *unused, const char *name) {
    (void)unused;
    Text text = text_of(name);
    return is_wait(text) || text_starts(text, "dequeueBuffer") || text_ends(text, "GPU completion fence");
}

void fences_gather(Fences *fences, const Analysis *analysis) {
    if (!analysis->threads)
        return;
    Slices found = {0};
    FOR_EACH(trace, analysis->threads->traces) {
        trace_find_slices(*trace, tells_of_buffers, NULL, &found);
        FOR_EACH(slice, found) {
            bool is_first = slice == found.items || slice[-1].thread != slice->thread;
            int64_t reach_ns = is_first ? slice->end_ns : time_max(slice->end_ns, VECTOR_LAST(fences->marks)->reach_ns);
            if (is_wait(text_of(slice->name)) && !slice->is_unfinished && known(slice->number))
                map_put(&fences->index, fence_key(slice), fences->marks.count);
            VECTOR_PUSH(fences->marks, (BufferMark){*slice, reach_ns});
        }
    }
    VECTOR_FREE(found);
}

static bool is_before(const BufferMark *mark, ThreadSpan span) {
    const Thread *thread = mark->slice.thread;
    return ORDER_BY(ORDER(thread->trace->axis->index, span.thread->trace->axis->index),
                    ORDER(thread->index, span.thread->index), ORDER(mark->reach_ns, span.start_ns)) < 0;
}

/* queueBuffer marks "Trace GPU completion fence 12", and another thread then waits for fence 12. That thread takes
 * one fence at a time, so its waits never overlap. */
FrameFences fences_of_frame(const Fences *fences, const Frame *frame) {
    FrameFences result = {UNKNOWN, 0};
    if (!frame->traced || !frame->traced->render.thread)
        return result;
    ThreadSpan render = frame->traced->render;
    const BufferMark *marks = fences->marks.items;
    int64_t counted_until_ns = render.start_ns;
    for (size_t i = COUNT_WHILE(at, fences->marks.count, is_before(&marks[at], render));
         i < fences->marks.count && marks[i].slice.thread == render.thread && marks[i].slice.start_ns < render.end_ns;
         i++) {
        const Slice *slice = &marks[i].slice;
        Text name = text_of(slice->name);
        int64_t end_ns = time_min(slice->end_ns, render.end_ns);
        if (text_starts(name, "dequeueBuffer") && end_ns > counted_until_ns) {
            result.buffer_wait_ns =
                time_add(result.buffer_wait_ns, time_subtract(end_ns, time_max(slice->start_ns, counted_until_ns)));
            counted_until_ns = end_ns;
        } else if (text_ends(name, "GPU completion fence") && slice->start_ns >= render.start_ns) {
            size_t at = map_get(&fences->index, fence_key(slice));
            if (at != NO_INDEX)
                result.gpu_ns = time_add(known_or(result.gpu_ns, 0),
                                         time_subtract(marks[at].slice.end_ns, marks[at].slice.start_ns));
        }
    }
    return result;
}

void fences_free(Fences *fences) {
    VECTOR_FREE(fences->marks);
    map_free(&fences->index);
}
