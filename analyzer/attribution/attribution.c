#include "analyzer/attribution/attribution.h"

#include <inttypes.h>

#include "analyzer/attribution/lookups.h"

void attribution_start(Attribution *attribution, Work work) {
    attribution->work = work;
    attribution->doubts = 0;
    attribution->subject = NULL;
    attribution->toolkit = work.toolkit;
    attribution->segments.count = attribution->nodes.count = attribution->evidence.count = 0;
}

void attribution_free(Attribution *attribution) {
    VECTOR_FREE(attribution->segments);
    VECTOR_FREE(attribution->nodes);
    VECTOR_FREE(attribution->evidence);
    VECTOR_FREE(attribution->places);
    slice_kinds_free(&attribution->slice_kinds);
    lookups_free(attribution->lookups);
}

void attribution_add(Attribution *attribution, CauseId cause, int64_t start_ns, int64_t length_ns, const char *claim) {
    if (length_ns > 0)
        VECTOR_PUSH(
            attribution->segments,
            (Segment){.cause = cause, .start_ns = start_ns, .length_ns = length_ns, .claim = claim, .node = NO_INDEX});
}

Costs attribution_costs(const Attribution *attribution, size_t first) {
    Costs costs = {0};
    for (size_t i = first; i < attribution->segments.count; i++)
        costs.ns[attribution->segments.items[i].cause] += (double)attribution->segments.items[i].length_ns;
    return costs;
}

Evidence *attribution_claim(Attribution *attribution, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *claim = format_string_list(format, arguments);
    va_end(arguments);
    VECTOR_PUSH(attribution->evidence, (Evidence){.claim = names_intern(attribution->names, text_of(claim)),
                                                  .start_ns = UNKNOWN,
                                                  .duration_ns = UNKNOWN,
                                                  .total_ns = UNKNOWN,
                                                  .typical_ns = UNKNOWN});
    free(claim);
    return VECTOR_LAST(attribution->evidence);
}

const char *process_of(const Thread *thread) {
    const char *process = thread ? thread->process : NULL;
    return process && *process == '/' ? strrchr(process, '/') + 1 : process;
}

const char *attribution_thread_name(Attribution *attribution, const Thread *thread) {
    Names *names = attribution->names;
    const char *process = process_of(thread);
    if (thread == attribution->work.ui_thread)
        return "The UI thread";
    if (thread == attribution->work.render_thread && attribution->work.ui_thread)
        return (attribution->work.toolkit ? attribution->work.toolkit->render_thread : NULL) ?: "RenderThread";
    if (thread->tid == thread->pid && process)
        return names_format(names, "The main thread of %s", process);
    const char *name = thread->name         ? thread->name
                       : known(thread->tid) ? names_format(names, "Thread %" PRId64, thread->tid)
                                            : "A thread";
    return process && thread->pid != attribution->work.pid ? names_format(names, "%s of %s", name, process) : name;
}
