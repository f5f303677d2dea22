/* Follows the scheduler's events, all CPUs in order of time, into each thread's states and each CPU's runs. */
#include "analyzer/threads/store.h"
#include "parsers/support/parallel.h"

/* A record of the journal, unpacked. Threads are as source_thread gives them. */
typedef struct KernelStep {
    int64_t ns;
    uint32_t head, source, thread;
    uint32_t other; /* the third number, or 0 */
} KernelStep;

typedef struct OpenState {
    int64_t start_ns;
    uint64_t code;
} OpenState;

typedef struct Task {
    OpenState current;
    /* Most kernels say why a thread was blocked only after its waking, so that state waits here until it runs. */
    OpenState blocked;
    uint64_t early_reason; /* newer ones say it just before the switch */
    bool is_live;
    Series states;
} Task;

typedef struct CpuState {
    Task *task; /* NULL while idle or unknown */
    uint64_t run;
    int64_t since_ns;
} CpuState;

typedef struct Scheduler {
    Trace *trace;
    Task *tasks; /* by thread */
    VECTOR(Task *) live;
    VECTOR(CpuState) cpus;
    TraceContent content;
    SpareBlocks spare;
} Scheduler;

HOT StateKind kind_of(const Task *task) {
    return task->current.code & STATE_KIND_MASK;
}

HOT uint64_t state_code(StateKind kind, uint64_t detail) {
    return detail << STATE_DETAIL_SHIFT | kind;
}

HOT void write_state(Task *task, OpenState state) {
    series_append(&task->states, state.start_ns, NUMBERS(state.code));
}

HOT void enter_state(Scheduler *scheduler, Task *task, int64_t ns, uint64_t code) {
    if (task->blocked.code) {
        write_state(task, task->blocked);
        task->blocked.code = 0;
    }
    if (!task->is_live) {
        task->is_live = true;
        task->states.spare = &scheduler->spare;
        VECTOR_PUSH(scheduler->live, task);
    } else if (kind_of(task) == STATE_UNINTERRUPTIBLE && (code & STATE_KIND_MASK) == STATE_RUNNABLE) {
        task->blocked = task->current;
    } else {
        write_state(task, task->current);
    }
    task->current = (OpenState){ns, code};
}

HOT CpuState *claim_cpu(Scheduler *scheduler, size_t number) {
    if (__builtin_expect(number >= scheduler->cpus.count, 0)) {
        trace_claim_cpu(scheduler->trace, number);
        while (scheduler->cpus.count <= number) {
            scheduler->trace->cpus.items[scheduler->cpus.count].runs.spare = &scheduler->spare;
            VECTOR_PUSH(scheduler->cpus, (CpuState){.since_ns = UNKNOWN});
        }
    }
    return &scheduler->cpus.items[number];
}

HOT void start_run(Scheduler *scheduler, size_t number, int64_t ns, Task *task, uint64_t run) {
    scheduler->cpus.items[number] = (CpuState){task, run, ns};
    series_append(&scheduler->trace->cpus.items[number].runs, ns, NUMBERS(run));
}

HOT uint64_t run_of(const Scheduler *scheduler, const Task *task) {
    return task ? (uint64_t)(task - scheduler->tasks) + RUN_FIRST_THREAD : RUN_IDLE;
}

HOT void leave_cpu(Scheduler *scheduler, Task *task, size_t cpu, int64_t ns, SwitchReason reason) {
    static const uint8_t codes[] = {[LEFT_RUNNABLE] = STATE_RUNNABLE | STATE_PREEMPTED,
                                    [LEFT_SLEEPING] = STATE_SLEEPING,
                                    [LEFT_UNINTERRUPTIBLE] = STATE_UNINTERRUPTIBLE,
                                    [LEFT_DEAD] = STATE_UNKNOWN};
    if (task->current.code != state_code(STATE_RUNNING, cpu)) {
        /* Two CPUs' clocks can put its next run first. Otherwise its last switch is missing, and what was thought of it
         * since is not to be trusted. */
        if (kind_of(task) == STATE_RUNNING)
            return;
        task->current.code = STATE_UNKNOWN;
    }
    enter_state(scheduler, task, ns, codes[reason] | (reason == LEFT_UNINTERRUPTIBLE ? task->early_reason : 0));
    task->early_reason = 0;
}

HOT void follow_switch(Scheduler *scheduler, size_t number, int64_t ns, Task *previous, SwitchReason reason,
                       Task *next) {
    CpuState *cpu = &scheduler->cpus.items[number];
    uint64_t run = run_of(scheduler, next);
    if (cpu->run == run && cpu->since_ns == ns)
        return; /* another capture's copy */
    if (cpu->task && cpu->task != previous && cpu->task->current.code == state_code(STATE_RUNNING, number))
        cpu->task->current.code = STATE_UNKNOWN;
    if (previous)
        leave_cpu(scheduler, previous, number, ns, reason);
    if (next)
        enter_state(scheduler, next, ns, state_code(STATE_RUNNING, number));
    start_run(scheduler, number, ns, next, run);
}

/* The kernel may wake a thread that has yet to leave its CPU, and may report one waking twice. */
HOT void follow_waking(Scheduler *scheduler, int64_t ns, Task *task, const Task *waker) {
    if (task && kind_of(task) != STATE_RUNNING && kind_of(task) != STATE_RUNNABLE)
        enter_state(scheduler, task, ns,
                    state_code(STATE_RUNNABLE, waker ? (uint64_t)(waker - scheduler->tasks) + 1 : 0));
}

static void follow_blocked_reason(Task *task, bool io_wait, uint64_t function) {
    uint64_t reason = function << STATE_DETAIL_SHIFT | STATE_HAS_REASON | (io_wait ? STATE_IO_WAIT : 0);
    if (task->blocked.code)
        task->blocked.code = STATE_UNINTERRUPTIBLE | reason;
    else if (kind_of(task) == STATE_UNINTERRUPTIBLE)
        task->current.code = STATE_UNINTERRUPTIBLE | reason;
    else if (kind_of(task) == STATE_RUNNING)
        task->early_reason = reason;
}

static void forget_cpu(Scheduler *scheduler, size_t number, int64_t ns) {
    CpuState *cpu = &scheduler->cpus.items[number];
    if (cpu->task && cpu->task->current.code == state_code(STATE_RUNNING, number))
        enter_state(scheduler, cpu->task, ns, STATE_UNKNOWN);
    if (cpu->run != RUN_UNKNOWN)
        start_run(scheduler, number, ns, NULL, RUN_UNKNOWN);
}

/* Nothing is known between two recordings, or after the last. */
static void forget_all(Scheduler *scheduler, int64_t ns) {
    for (size_t i = 0; i < scheduler->cpus.count; i++)
        forget_cpu(scheduler, i, ns);
    FOR_EACH(each, scheduler->live) {
        Task *task = *each;
        enter_state(scheduler, task, ns, STATE_UNKNOWN);
        write_state(task, task->current);
        *task = (Task){.states = task->states};
    }
    scheduler->live.count = 0;
}

HOT Task *task_at(const Scheduler *scheduler, uint32_t thread) {
    return thread ? &scheduler->tasks[thread - 1] : NULL;
}

HOT void follow(Scheduler *scheduler, const KernelStep *step) {
    int64_t ns = step->ns;
    Task *task = task_at(scheduler, step->thread);
    unsigned detail = step->head >> KERNEL_DETAIL_SHIFT & KERNEL_DETAIL_MASK;
    size_t number = step->head >> KERNEL_CPU_SHIFT;
    Task *on_cpu = claim_cpu(scheduler, number)->task;
    KernelEvent kind = step->head & KERNEL_KIND_MASK;
    if (kind == KERNEL_SWITCH || kind == KERNEL_COMPACT_SWITCH) {
        scheduler->content |= HAS_SWITCHES;
        follow_switch(scheduler, number, ns, kind == KERNEL_SWITCH ? task_at(scheduler, step->other) : on_cpu, detail,
                      task);
    } else if (kind == KERNEL_WAKING) {
        scheduler->content |= HAS_WAKINGS;
        follow_waking(scheduler, ns, task, detail == WAKER_ON_CPU ? on_cpu : task_at(scheduler, step->other));
    } else if (kind == KERNEL_NEW_TASK) {
        follow_waking(scheduler, ns, task, task_at(scheduler, step->other));
    } else if (kind == KERNEL_BLOCKED) {
        scheduler->content |= HAS_BLOCKED_REASONS;
        if (task)
            follow_blocked_reason(task, detail, step->other);
    } else {
        forget_cpu(scheduler, number, ns);
    }
}

typedef struct Following {
    const Builder *builder;
    Merge merge;
    bool has_ended;
    VECTOR(KernelStep) batches[MOST_SLOTS];
    SpareBlocks emptied[MOST_SLOTS];
    _Alignas(CACHE_LINE_BYTES) Scheduler scheduler;
    int64_t covered_ns;
} Following;

static bool merge_batch(void *context, size_t slot) {
    enum { BATCH_STEPS = 8192 };
    Following *following = context;
    const Source *sources = following->builder->sources.items;
    Merge *merge = &following->merge;
    merge->spare = &following->emptied[slot];
    VECTOR_RESERVE(following->batches[slot], BATCH_STEPS);
    KernelStep *first = following->batches[slot].items, *step = first;
    for (Cursor *cursor; step < first + BATCH_STEPS && !following->has_ended; step++) {
        if ((following->has_ended = !(cursor = merge_next(merge))))
            break;
        const Source *source = &sources[merge->source];
        uint64_t head = cursor_take(cursor), kind = head & KERNEL_KIND_MASK;
        *step = (KernelStep){merge->ns, (uint32_t)head, (uint32_t)merge->source,
                             source_thread(source, source->scheduled, cursor_take(cursor), merge->ns), 0};
        if (kernel_has_third(head)) {
            uint64_t third = cursor_take(cursor);
            step->other =
                kind == KERNEL_BLOCKED ? (uint32_t)third : source_thread(source, source->scheduled, third, merge->ns);
        }
    }
    return (following->batches[slot].count = (size_t)(step - first)) > 0;
}

static bool follow_batch(void *context, size_t slot) {
    Following *following = context;
    const Source *sources = following->builder->sources.items;
    const KernelStep *step = following->batches[slot].items, *end = step + following->batches[slot].count;
    FOR_EACH(block, following->emptied[slot])
        VECTOR_PUSH(following->scheduler.spare, *block);
    following->emptied[slot].count = 0;
    for (uint32_t source = UINT32_MAX; step < end; step++) {
        if (step->source != source) {
            if (step->ns > following->covered_ns)
                forget_all(&following->scheduler, following->covered_ns);
            source = step->source;
            following->covered_ns = time_max(following->covered_ns, source_end_ns(&sources[source]));
        }
        follow(&following->scheduler, step);
    }
    return true;
}

void build_scheduling(Builder *builder) {
    enum { STEPS_FOR_A_WORKER = 50000 };
    static const OrderedStages stages = {.take = merge_batch, .finish = follow_batch};
    Trace *trace = builder->trace;
    Following following = {.builder = builder,
                           .scheduler = {.trace = trace, .tasks = allocate(trace->threads.count, sizeof(Task))},
                           .covered_ns = UNKNOWN};
    uint64_t steps = 0;
    FOR_EACH(source, builder->sources) {
        steps += source->capture->threads.scheduling.series.count;
        merge_add(&following.merge, &source->capture->threads.scheduling, source->shift_ns);
    }
    parallel_ordered(parallel_workers(steps, STEPS_FOR_A_WORKER) > 1 ? 2 : 1, &stages, &following);
    for (size_t i = 0; i < MOST_SLOTS; i++) {
        VECTOR_FREE(following.batches[i]);
        spare_blocks_free(&following.emptied[i]);
    }
    forget_all(&following.scheduler, following.covered_ns);
    Scheduler scheduler = following.scheduler;
    trace->content |= scheduler.content;
    FOR_EACH(thread, trace->threads) {
        thread->store->states = scheduler.tasks[thread->index].states;
        /* Without switches, a thread once woken would seem to wait for a CPU for ever. */
        if (!(trace->content & HAS_SWITCHES))
            series_free(&thread->store->states);
    }
    spare_blocks_free(&scheduler.spare);
    VECTOR_FREE(scheduler.live);
    VECTOR_FREE(scheduler.cpus);
    free(scheduler.tasks);
}
