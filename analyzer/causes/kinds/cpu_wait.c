#include "analyzer/causes/explain.h"

/* A rival is the subject if it had the CPU for this much of the wait. With less, the device was simply busy. */
static const double subject_share = 0.6;

typedef struct Rival {
    CpuRun longest;
    double ns;
} Rival;

typedef struct Rivals {
    VECTOR(Rival) all;
    Map index;
    ThreadStates states;
    CpuRuns runs;
} Rivals;

/* The CPU that it was taken off, else the one that it got; or NO_INDEX. */
static size_t awaited_cpu(const Leg *leg, int64_t interval_ns, ThreadStates *states) {
    const ThreadState *wait = &leg->state;
    thread_states(leg->thread, time_subtract(wait->start_ns, 1), wait->start_ns, states);
    if (states->count && states->items[0].kind == STATE_RUNNING)
        return states->items[0].cpu;
    thread_states(leg->thread, wait->end_ns, time_add(wait->end_ns, interval_ns), states);
    FOR_EACH(state, *states)
        if (state->kind != STATE_RUNNABLE)
            return state->kind == STATE_RUNNING ? state->cpu : NO_INDEX;
    return NO_INDEX;
}

static void count_rivals(Inquiry *inquiry, const Leg *leg, Rivals *rivals) {
    size_t cpu = awaited_cpu(leg, inquiry->frame->interval_ns, &rivals->states);
    if (cpu == NO_INDEX)
        return;
    trace_cpu_runs(inquiry->trace, cpu, leg->start_ns, leg_end_ns(leg), &rivals->runs);
    inquiry->effort += rivals->states.count + rivals->runs.count;
    FOR_EACH(run, rivals->runs) {
        size_t at = map_claim(&rivals->index, KEY(run->thread, 0), rivals->all.count);
        if (at == rivals->all.count)
            VECTOR_PUSH(rivals->all, (Rival){*run, 0});
        Rival *rival = &rivals->all.items[at];
        rival->ns += (double)time_subtract(run->end_ns, run->start_ns);
        if (time_subtract(run->end_ns, run->start_ns) > time_subtract(rival->longest.end_ns, rival->longest.start_ns))
            rival->longest = *run;
    }
}

static void claim_rival(Inquiry *inquiry, const Rival *rival, size_t rival_count, double waited_ns) {
    Names *names = &inquiry->kept->names;
    const Thread *thread = rival->longest.thread;
    bool is_subject = rival->ns >= subject_share * waited_ns;
    Evidence *evidence = !thread ? inquiry_claim(inquiry, "The CPU that it waited for was idle or waking up")
                         : is_subject
                             ? inquiry_claim(inquiry, "%s had the CPU", inquiry_thread_name(inquiry, thread))
                             : inquiry_claim(inquiry, "%s, the busiest of %zu threads that ran instead, had the CPU",
                                             inquiry_thread_name(inquiry, thread), rival_count);
    evidence->thread = thread;
    evidence->start_ns = rival->longest.start_ns;
    evidence->duration_ns = time_subtract(rival->longest.end_ns, rival->longest.start_ns);
    evidence->total_ns = time_round(rival->ns);
    if (!thread || !is_subject)
        return;
    if (process_of(thread) && thread->pid != inquiry->frame->surface->pid)
        explain_subject(inquiry, names_format(names, "taken by %s", label_of(names, process_of(thread))));
    else if (thread->name)
        explain_subject(inquiry,
                        names_format(names, "taken by %s",
                                     thread->tid == thread->pid ? thread->name : thread_label_of(names, thread->name)));
}

static void follow(Inquiry *inquiry, const Leg *longest) {
    Rivals rivals = {0};
    double waited_ns = 0;
    FOR_EACH(leg, inquiry->legs) {
        if (leg->state.kind != STATE_RUNNABLE || (inquiry->hops && leg->thread != longest->thread))
            continue;
        waited_ns += (double)leg->length_ns;
        count_rivals(inquiry, leg, &rivals);
    }
    const Rival *busiest = NULL;
    FOR_EACH(rival, rivals.all)
        busiest = !busiest || rival->ns > busiest->ns ? rival : busiest;
    explain_subject(inquiry, NULL);
    if (busiest)
        claim_rival(inquiry, busiest, rivals.all.count, waited_ns);
    VECTOR_FREE(rivals.all);
    VECTOR_FREE(rivals.states);
    VECTOR_FREE(rivals.runs);
    map_free(&rivals.index);
}

const Cause cpu_wait_cause = {
    .id = "cpu_wait",
    .owner = "system",
    .title = "Waiting for a CPU",
    .advice = "The thread was ready and others had the CPU. If they are the app's own, run fewer of them, at "
              "background priority. If not, the device was busy: record again when it is quiet.",
    .follow = follow,
};
