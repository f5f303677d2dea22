/* The threads step: one Trace for each axis that has one. */
#include "analyzer/threads/store.h"
#include "parsers/support/parallel.h"

static bool is_hardware(const Counter *counter) {
    return strcmp(counter->group, "gpu") == 0;
}

static bool tells_of_threads(const Capture *capture) {
    if (!known(capture->start_ns))
        return false;
    FOR_EACH(counter, capture->counters)
        if (!is_hardware(*counter))
            return true;
    return capture->threads.threads.count || capture->threads.async.series.count;
}

static bool is_real_time(int64_t ns) {
    return ns > -TRACE_TIME_LIMIT_NS && ns < TRACE_TIME_LIMIT_NS;
}

/* A trace that is not on its axis's own clock moves there as a whole, by the link at its start. */
static void add_source(Builder *builders, Analysis *analysis, Capture *capture) {
    Moment start = clocks_place_traced(analysis->clocks, capture, capture->start_ns);
    int64_t shift_ns = time_subtract(start.ns, capture->start_ns);
    if (start.axis && is_real_time(start.ns) && is_real_time(time_add(capture->end_ns, shift_ns)))
        VECTOR_PUSH(builders[start.axis->index].sources, (Source){.capture = capture, .shift_ns = shift_ns});
}

Cpu *trace_claim_cpu(Trace *trace, size_t number) {
    while (trace->cpus.count <= number)
        VECTOR_PUSH(trace->cpus, (Cpu){.capacity = UNKNOWN, .peak_khz = UNKNOWN});
    return &trace->cpus.items[number];
}

static TraceContent content_of(const Counter *counter) {
    static const struct {
        const char *group;
        TraceContent content;
    } groups[] = {{"cpu_frequency", HAS_CPU_FREQUENCY},
                  {"cpu_frequency_limit", HAS_CPU_LIMITS},
                  {"temperature", HAS_THERMAL},
                  {"cooling", HAS_THERMAL},
                  {"gpu_frequency", HAS_GPU_FREQUENCY}};
    for (size_t i = 0; i < COUNT_OF(groups); i++)
        if (strcmp(counter->group, groups[i].group) == 0)
            return groups[i].content;
    return 0;
}

/* Of two captures' counters for one CPU, the longer. */
static void keep_longer(TraceCounter *kept, TraceCounter offered) {
    if (!kept->counter || kept->counter->samples.count < offered.counter->samples.count)
        *kept = offered;
}

static void add_counter(Trace *trace, TraceCounter added) {
    const Counter *counter = added.counter;
    TraceContent content = content_of(counter);
    VECTOR_PUSH(trace->counters, added);
    trace->content |= content;
    if (content == HAS_CPU_LIMITS && known(counter->cpu) && text_holds(text_of(counter->name), "max"))
        keep_longer(&trace_claim_cpu(trace, (size_t)counter->cpu)->max_frequency, added);
    if (content != HAS_CPU_FREQUENCY || !known(counter->cpu))
        return;
    Cpu *cpu = trace_claim_cpu(trace, (size_t)counter->cpu);
    keep_longer(&cpu->frequency, added);
    FOR_EACH_SAMPLE(sample, counter->samples)
        cpu->peak_khz = time_max(cpu->peak_khz, time_round(sample->value));
}

static void add_facts(Trace *trace, const Source *source) {
    const Capture *capture = source->capture;
    int64_t start_ns = capture->start_ns + source->shift_ns;
    trace->start_ns = time_min(trace->start_ns, start_ns);
    trace->end_ns = time_max(trace->end_ns, source_end_ns(source));
    FOR_EACH(counter, capture->counters)
        if (!is_hardware(*counter) && (*counter)->samples.count)
            add_counter(trace, (TraceCounter){*counter, capture, source->shift_ns});
    FOR_EACH(facts, capture->threads.cpus) {
        Cpu *cpu = trace_claim_cpu(trace, (size_t)(facts - capture->threads.cpus.items));
        cpu->capacity = facts->capacity ?: cpu->capacity;
        cpu->peak_khz = time_max(cpu->peak_khz, facts->peak_khz ?: UNKNOWN);
    }
    FOR_EACH(loss, capture->threads.losses)
        VECTOR_PUSH(trace->losses,
                    (LostEvents){loss->cpu, time_max(start_ns, time_add(loss->start_ns, source->shift_ns)),
                                 loss->end_ns + source->shift_ns});
}

static int by_start(const void *left, const void *right) {
    const LostEvents *a = left, *b = right;
    return ORDER(a->start_ns, b->start_ns) ?: ORDER(a->end_ns, b->end_ns) ?: ORDER(a->cpu, b->cpu);
}

static void join_losses(Trace *trace) {
    VECTOR_SORT(trace->losses, by_start);
    size_t kept = 0;
    FOR_EACH(loss, trace->losses) {
        LostEvents *last = kept ? &trace->losses.items[kept - 1] : NULL;
        if (last && loss->start_ns <= last->end_ns) {
            last->end_ns = time_max(last->end_ns, loss->end_ns);
            last->cpu = last->cpu == loss->cpu ? last->cpu : UNKNOWN;
        } else {
            trace->losses.items[kept++] = *loss;
        }
    }
    trace->losses.count = kept;
}

/* The longest comes first. Each thread's slices are a job after these. */
static void (*const whole_jobs[])(Builder *builder) = {build_scheduling, build_binder_calls, build_async_slices};

enum { EVENTS_FOR_A_WORKER = 20000 };

typedef struct Building {
    Builder *builder;
    Stacker *stackers[MOST_WORKERS];
} Building;

static void build_piece(void *context, size_t job, size_t worker) {
    Building *building = context;
    Stacker **stacker = &building->stackers[worker];
    if (job < COUNT_OF(whole_jobs))
        whole_jobs[job](building->builder);
    else
        build_slices(*stacker ?: (*stacker = stacker_new(building->builder)), job - COUNT_OF(whole_jobs));
}

static void build_from_journals(Builder *builder) {
    uint64_t events = 0;
    FOR_EACH(source, builder->sources) {
        const ThreadRecords *records = &source->capture->threads;
        events += records->scheduling.series.count;
        source->scheduled = allocate(records->threads.count, sizeof(Holder));
        source->calling = allocate(records->threads.count, sizeof(Holder));
    }
    FOR_EACH(part, builder->parts)
        events += part->log->slices.series.count;
    Building building = {.builder = builder};
    parallel_run(parallel_workers(events, EVENTS_FOR_A_WORKER), COUNT_OF(whole_jobs) + builder->parts.count,
                 build_piece, &building);
    for (size_t i = 0; i < MOST_WORKERS; i++)
        stacker_free(building.stackers[i]);
    sum_up_slices(builder);
    builder->trace->content |= builder->has_binder ? HAS_BINDER : 0;
}

static Trace *build_trace(Builder *builder, const Axis *axis) {
    Analysis *analysis = builder->analysis;
    const Names *names = &analysis->bundle->names;
    Trace *trace = builder->trace = ARENA_NEW(&analysis->arena, Trace);
    *trace = (Trace){.axis = axis,
                     .start_ns = UNKNOWN,
                     .end_ns = UNKNOWN,
                     .names = names,
                     .last_name_id = (NameId)names->texts.count};
    FOR_EACH(source, builder->sources)
        add_facts(trace, source);
    join_losses(trace);
    build_threads(builder);
    build_from_journals(builder);
    if (trace->unmatched_ends || trace->unfinished_slices)
        analysis_report(analysis, DIAGNOSTIC_slices_unmatched,
                        builder->sources.count == 1 ? builder->sources.items->capture : NULL,
                        (int64_t)(trace->unmatched_ends + trace->unfinished_slices),
                        "slices lack one end: %zu have no begin, and %zu never finish", trace->unmatched_ends,
                        trace->unfinished_slices);
    FOR_EACH(source, builder->sources) {
        free(source->threads);
        free(source->scheduled);
        free(source->calling);
    }
    VECTOR_FREE(builder->sources);
    VECTOR_FREE(builder->parts);
    return trace;
}

static void run(Analysis *analysis) {
    size_t axis_count = clocks_axis_count(analysis->clocks);
    Builder *builders = allocate(axis_count, sizeof *builders);
    analysis->threads = ARENA_NEW(&analysis->arena, Threads);
    FOR_EACH(capture, analysis->bundle->captures)
        if (tells_of_threads(*capture))
            add_source(builders, analysis, *capture);
    for (size_t i = 0; i < axis_count; i++) {
        builders[i].analysis = analysis;
        if (builders[i].sources.count)
            VECTOR_PUSH(analysis->threads->traces, build_trace(&builders[i], clocks_axis(analysis->clocks, i)));
    }
    free(builders);
}

static void trace_free(Trace *trace) {
    FOR_EACH(thread, trace->threads) {
        FOR_EACH(level, thread->store->levels)
            series_free(&level->slices);
        VECTOR_FREE(thread->store->levels);
        VECTOR_FREE(thread->store->names);
        series_free(&thread->store->states);
        VECTOR_FREE(thread->store->calls);
    }
    FOR_EACH(cpu, trace->cpus)
        series_free(&cpu->runs);
    VECTOR_FREE(trace->threads);
    VECTOR_FREE(trace->async_slices);
    VECTOR_FREE(trace->cpus);
    VECTOR_FREE(trace->counters);
    VECTOR_FREE(trace->losses);
    VECTOR_FREE(trace->slice_names);
    VECTOR_FREE(trace->calls);
    map_free(&trace->tid_index);
}

static void release(Analysis *analysis) {
    if (!analysis->threads)
        return;
    FOR_EACH(trace, analysis->threads->traces)
        trace_free(*trace);
    VECTOR_FREE(analysis->threads->traces);
}

const Step threads_step = {.needs = STEP(processes), .records = NEED_THREADS, .run = run, .release = release};

static int by_axis(const void *axis, const void *trace) {
    return ORDER(((const Axis *)axis)->index, (*(const Trace *const *)trace)->axis->index);
}

const Trace *threads_trace(const Threads *threads, const Axis *axis) {
    if (!threads || !axis || !threads->traces.count)
        return NULL;
    Trace *const *found = bsearch(axis, threads->traces.items, threads->traces.count, sizeof *found, by_axis);
    return found ? *found : NULL;
}

double trace_counter_at(TraceCounter counter, int64_t ns) {
    size_t count = counter.counter ? samples_until(counter.counter->samples, time_subtract(ns, counter.shift_ns)) : 0;
    return count ? samples_value(counter.counter->samples, count - 1) : NAN;
}

bool trace_lost_events(const Trace *trace, int64_t from_ns, int64_t to_ns) {
    size_t first = COUNT_WHILE(at, trace->losses.count, trace->losses.items[at].end_ns < from_ns);
    return first < trace->losses.count && trace->losses.items[first].start_ns < to_ns;
}
