#include "analyzer/causes/inquiry.h"

#include <inttypes.h>

#include "analyzer/causes/lookups.h"

void inquiry_open(Inquiry *inquiry, const Surface *surface, size_t index) {
    inquiry->frame = surface->frames.items[index];
    inquiry->previous = index ? surface->frames.items[index - 1] : NULL;
    inquiry->next = index + 1 < surface->frames.count ? surface->frames.items[index + 1] : NULL;
    inquiry->is_guessed = false;
    inquiry->trace = threads_trace(inquiry->analysis->threads, surface->axis);
    inquiry->traced = (TracedFrame){.vsync_id = UNKNOWN, .resynced_id = UNKNOWN};
    inquiry->from_ns = UNKNOWN;
    inquiry->doubts = 0;
    inquiry->subject = NULL;
    inquiry->legs.count = inquiry->nodes.count = inquiry->evidence.count = 0;
}

bool inquiry_chart(Inquiry *inquiry, const Method *method, const Surface *surface, size_t index) {
    inquiry_open(inquiry, surface, index);
    return method->chart(inquiry);
}

void inquiry_free(Inquiry *inquiry) {
    VECTOR_FREE(inquiry->legs);
    VECTOR_FREE(inquiry->nodes);
    VECTOR_FREE(inquiry->evidence);
    markers_free(&inquiry->markers);
    lookups_free(inquiry->lookups);
}

void inquiry_charge(Inquiry *inquiry, CauseId cause, int64_t start_ns, int64_t length_ns, const char *claim) {
    if (length_ns > 0)
        VECTOR_PUSH(
            inquiry->legs,
            (Leg){.cause = cause, .start_ns = start_ns, .length_ns = length_ns, .claim = claim, .node = NO_INDEX});
}

Costs inquiry_costs(const Inquiry *inquiry, size_t first) {
    Costs costs = {0};
    for (size_t i = first; i < inquiry->legs.count; i++)
        costs.ns[inquiry->legs.items[i].cause] += (double)inquiry->legs.items[i].length_ns;
    return costs;
}

Evidence *inquiry_claim(Inquiry *inquiry, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *claim = format_string_list(format, arguments);
    va_end(arguments);
    VECTOR_PUSH(inquiry->evidence, (Evidence){.claim = names_intern(&inquiry->kept->names, text_of(claim)),
                                              .start_ns = UNKNOWN,
                                              .duration_ns = UNKNOWN,
                                              .total_ns = UNKNOWN,
                                              .typical_ns = UNKNOWN});
    free(claim);
    return VECTOR_LAST(inquiry->evidence);
}

const char *process_of(const Thread *thread) {
    const char *process = thread ? thread->process : NULL;
    return process && *process == '/' ? strrchr(process, '/') + 1 : process;
}

const char *inquiry_thread_name(Inquiry *inquiry, const Thread *thread) {
    Names *names = &inquiry->kept->names;
    const char *process = process_of(thread);
    if (thread == inquiry->traced.ui.thread)
        return "The UI thread";
    if (thread == inquiry->traced.render.thread && inquiry->traced.ui.thread)
        return "RenderThread";
    if (thread->tid == thread->pid && process)
        return names_format(names, "The main thread of %s", process);
    const char *name = thread->name         ? thread->name
                       : known(thread->tid) ? names_format(names, "Thread %" PRId64, thread->tid)
                                            : "A thread";
    return process && thread->pid != inquiry->frame->surface->pid ? names_format(names, "%s of %s", name, process)
                                                                  : name;
}
