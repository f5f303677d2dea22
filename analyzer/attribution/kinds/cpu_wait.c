#include "analyzer/attribution/explain.h"

/* A thread is the subject if it had the CPU for this much of the wait. With less, the device was simply busy. */
static const double subject_share = 0.6;

/* How far past the end of a span to look for the CPU that the thread got. */
#define LOOK_AHEAD_NS (20 * MILLISECOND_NS)

typedef struct CpuUser {
    CpuRun longest;
    double ns;
} CpuUser;

typedef struct CpuUsers {
    VECTOR(CpuUser) all;
    ThreadStates states;
    CpuRuns runs;
} CpuUsers;

/* The CPU that it was taken off, else the one that it got; or NO_INDEX. */
static size_t awaited_cpu(const Segments *segments, const Segment *segment, ThreadStates *states) {
    const ThreadState *wait = &segment->state;
    /* Its neighbours mostly tell, which spares a search. */
    const Segment *before = segment > segments->items ? segment - 1 : NULL;
    const Segment *after = segment < VECTOR_LAST(*segments) ? segment + 1 : NULL;
    if (before && before->thread == segment->thread && segment_end_ns(before) == wait->start_ns) {
        if (before->state.kind == STATE_RUNNING)
            return before->state.cpu;
        if (after && after->thread == segment->thread && after->start_ns == wait->end_ns &&
            after->state.kind == STATE_RUNNING)
            return after->state.cpu;
    }
    thread_states(segment->thread, time_subtract(wait->start_ns, 1), wait->start_ns, states);
    if (states->count && states->items[0].kind == STATE_RUNNING)
        return states->items[0].cpu;
    thread_states(segment->thread, wait->end_ns, time_add(wait->end_ns, LOOK_AHEAD_NS), states);
    FOR_EACH(state, *states)
        if (state->kind != STATE_RUNNABLE)
            return state->kind == STATE_RUNNING ? state->cpu : NO_INDEX;
    return NO_INDEX;
}

static void count_users(Attribution *attribution, const Segment *segment, CpuUsers *users) {
    size_t cpu = awaited_cpu(&attribution->segments, segment, &users->states);
    if (cpu == NO_INDEX)
        return;
    trace_cpu_runs(attribution->work.trace, cpu, segment->start_ns, segment_end_ns(segment), &users->runs);
    attribution->events_read += users->states.count + users->runs.count;
    FOR_EACH(run, users->runs) {
        uint32_t *at = attribution_place(attribution, run->thread ? run->thread->index + 1 : 0);
        if (*at >= users->all.count || users->all.items[*at].longest.thread != run->thread) {
            *at = (uint32_t)users->all.count;
            VECTOR_PUSH(users->all, (CpuUser){*run, 0});
        }
        CpuUser *user = &users->all.items[*at];
        user->ns += (double)time_subtract(run->end_ns, run->start_ns);
        if (time_subtract(run->end_ns, run->start_ns) > time_subtract(user->longest.end_ns, user->longest.start_ns))
            user->longest = *run;
    }
}

static void claim_user(Attribution *attribution, const CpuUser *user, size_t user_count, double waited_ns) {
    Names *names = attribution->names;
    const Thread *thread = user->longest.thread;
    bool is_subject = user->ns >= subject_share * waited_ns;
    Evidence *evidence =
        !thread      ? attribution_claim(attribution, "The CPU that it waited for was idle or waking up")
        : is_subject ? attribution_claim(attribution, "%s had the CPU", attribution_thread_name(attribution, thread))
                     : attribution_claim(attribution, "%s, the busiest of %zu threads that ran instead, had the CPU",
                                         attribution_thread_name(attribution, thread), user_count);
    evidence->thread = thread;
    evidence->start_ns = user->longest.start_ns;
    evidence->duration_ns = time_subtract(user->longest.end_ns, user->longest.start_ns);
    evidence->total_ns = time_round(user->ns);
    if (!thread || !is_subject)
        return;
    if (process_of(thread) && thread->pid != attribution->work.pid)
        explain_subject(attribution, names_format(names, "taken by %s", label_of(names, process_of(thread))));
    else if (thread->name)
        explain_subject(attribution,
                        names_format(names, "taken by %s",
                                     thread->tid == thread->pid ? thread->name : thread_label_of(names, thread->name)));
}

static void follow(Attribution *attribution, const Segment *longest) {
    CpuUsers users = {0};
    double waited_ns = 0;
    FOR_EACH(segment, attribution->segments) {
        if (segment->state.kind != STATE_RUNNABLE || (attribution->wait_depth && segment->thread != longest->thread))
            continue;
        waited_ns += (double)segment->length_ns;
        count_users(attribution, segment, &users);
    }
    const CpuUser *busiest = NULL;
    FOR_EACH(user, users.all)
        busiest = !busiest || user->ns > busiest->ns ? user : busiest;
    explain_subject(attribution, NULL);
    if (busiest)
        claim_user(attribution, busiest, users.all.count, waited_ns);
    VECTOR_FREE(users.all);
    VECTOR_FREE(users.states);
    VECTOR_FREE(users.runs);
}

const Cause cpu_wait_cause = {
    .id = "cpu_wait",
    .owner = "system",
    .title = "Waiting for a CPU",
    .advice = "The thread was ready and others had the CPU. If they are the app's own, run fewer of them, at "
              "background priority. If not, the device was busy: record again when it is quiet.",
    .follow = follow,
};
