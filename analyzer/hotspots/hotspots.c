/* One pass over each thread's slices, on the workers, sums them by their name's id. Only those sums meet any text. */
#include "analyzer/hotspots/hotspots.h"

#include "analyzer/attribution/labels.h"
#include "analyzer/clocks/time_range.h"
#include "analyzer/hotspots/cover.h"
#include "analyzer/launches/launches.h"
#include "analyzer/threads/processes.h"
#include "parsers/support/parallel.h"

enum { LEAST_SLICES_EACH = 50000 };

typedef struct NameSum {
    const char *name, *category;
    NameId id;
    SliceTimes times;
} NameSum;

/* What the threads of one process share. */
typedef struct Process {
    Cover late;
    bool has_frames;
    size_t next_late; /* for its async slices */
} Process;

/* Neighbouring threads of one process and name. */
typedef struct Job {
    const Thread *thread, *last;
    size_t process;
    VECTOR(NameSum) sums;
} Job;

/* A slice that may yet have children. */
typedef struct Parent {
    int64_t end_ns;
    uint32_t sum; /* its index plus one, or 0 if it is not counted */
} Parent;

typedef struct Search {
    const Analysis *analysis;
    const App *app;
    Names *names;
    Hotspots found;
    Map index, labels;

    /* Of one trace. */
    const Trace *trace;
    Cover launches;
    VECTOR(Process) processes;
    Map process_index;
    VECTOR(Job) jobs;
    uint32_t *sum_of_name[MOST_WORKERS];
} Search;

typedef struct Pass {
    const Search *search;
    Job *job;
    const Cover *late;
    size_t next_late, next_launch;
    uint32_t *sum_of_name; /* by NameId, as a Parent's */
    Parent *parents;       /* by depth plus one */
    bool limits_time;
} Pass;

static inline void add_times(SliceTimes *sum, SliceTimes times) {
    sum->count += times.count;
    sum->total_ns = time_add(sum->total_ns, times.total_ns);
    sum->max_ns = time_max(sum->max_ns, times.max_ns);
    sum->self_ns = time_add(sum->self_ns, times.self_ns);
    sum->late_ns = time_add(sum->late_ns, times.late_ns);
    sum->launch_ns = time_add(sum->launch_ns, times.launch_ns);
}

static bool is_selected(const Search *search, const Slice *slice) {
    return span_is_selected(search->analysis, (Span){search->trace->axis, slice->start_ns, slice->end_ns});
}

static void add_slice(void *context, const Slice *slice) {
    Pass *pass = context;
    if (slice->is_instant || slice->is_unfinished)
        return;
    Job *job = pass->job;
    int64_t length_ns = slice->end_ns - slice->start_ns;
    Parent *parent = &pass->parents[slice->depth];
    if (parent->sum && slice->end_ns <= parent->end_ns)
        job->sums.items[parent->sum - 1].times.self_ns -= length_ns;
    if (pass->limits_time && !is_selected(pass->search, slice)) {
        parent[1].sum = 0;
        return;
    }
    uint32_t *sum = &pass->sum_of_name[slice->name_id];
    if (!*sum) {
        VECTOR_PUSH(job->sums, (NameSum){.name = slice->name, .category = slice->category, .id = slice->name_id});
        *sum = (uint32_t)job->sums.count;
    }
    parent[1] = (Parent){slice->end_ns, *sum};
    add_times(&job->sums.items[*sum - 1].times,
              (SliceTimes){1, length_ns, length_ns, length_ns, covered_ns(pass->late, &pass->next_late, slice),
                           covered_ns(&pass->search->launches, &pass->next_launch, slice)});
}

static void sum_thread(void *context, size_t index, size_t worker) {
    Search *search = context;
    Job *job = &search->jobs.items[index];
    if (!search->sum_of_name[worker])
        search->sum_of_name[worker] = allocate(search->trace->last_name_id + (size_t)1, sizeof(uint32_t));
    for (const Thread *thread = job->thread; thread <= job->last; thread++) {
        Pass pass = {.search = search,
                     .job = job,
                     .late = &search->processes.items[job->process].late,
                     .sum_of_name = search->sum_of_name[worker],
                     .parents = allocate(thread->depth_count + 1, sizeof(Parent)),
                     .limits_time = selection_limits_time(search->analysis)};
        thread_visit_slices(thread, TRACE_START, TRACE_END, add_slice, &pass);
        free(pass.parents);
    }
    FOR_EACH(sum, job->sums)
        search->sum_of_name[worker][sum->id] = 0;
}

static bool is_wanted(const Search *search, int64_t pid, const char *process) {
    const App *app = search->app;
    return selection_has_process(search->analysis, pid, process) &&
           (!app || (app->process ? compare_strings(app->process, process) == 0 : known(pid) && pid == app->pid));
}

static size_t claim_process(Search *search, int64_t pid) {
    size_t index = map_claim(&search->process_index, KEY(pid, 0), search->processes.count);
    if (index == search->processes.count)
        VECTOR_PUSH(search->processes, (Process){0});
    return index;
}

static void find_covers(Search *search) {
    const Analysis *analysis = search->analysis;
    const Axis *axis = search->trace->axis;
    FOR_EACH(surface, analysis->timeline.surfaces) {
        if ((*surface)->axis != axis || !known((*surface)->pid))
            continue;
        size_t index = claim_process(search, (*surface)->pid);
        Process *process = &search->processes.items[index];
        process->has_frames = true;
        FOR_EACH(frame, (*surface)->frames)
            if ((*frame)->janky && known((*frame)->start_ns))
                VECTOR_PUSH(process->late, (Covered){(*frame)->start_ns, frame_end_ns(*frame), 0});
    }
    FOR_EACH(process, search->processes)
        cover_close(&process->late);
    for (size_t i = 0; analysis->launches && i < analysis->launches->all.count; i++) {
        Span span = analysis->launches->all.items[i].span;
        if (span.axis == axis)
            VECTOR_PUSH(search->launches, (Covered){span.start_ns, known_or(span.end_ns, search->trace->end_ns), 0});
    }
    cover_close(&search->launches);
}

static void add_hotspot(Search *search, Hotspot hotspot, const Process *process) {
    size_t label = map_get(&search->labels, KEY(hotspot.name, 0));
    if (label == NO_INDEX)
        map_put(&search->labels, KEY(hotspot.name, 0),
                label = names_id(search->names, text_of(label_of(search->names, hotspot.name))));
    hotspot.name = names_string(search->names, (NameId)label) ?: "";
    hotspot.times.late_ns = process->has_frames ? hotspot.times.late_ns : UNKNOWN;
    uint64_t key[] = {(uint64_t)hotspot.pid,        (uintptr_t)hotspot.process,
                      (uintptr_t)hotspot.thread,    label,
                      known(hotspot.times.self_ns), hotspot.is_main};
    size_t index = map_claim(&search->index, key_of_bytes(key, sizeof key), search->found.count);
    if (index == search->found.count)
        VECTOR_PUSH(search->found, hotspot);
    else
        add_times(&search->found.items[index].times, hotspot.times);
}

static bool is_main(const Thread *thread) {
    return known(thread->tid) && thread->tid == thread->pid;
}

static bool are_alike(const Thread *a, const Thread *b) {
    return a->pid == b->pid && a->process == b->process && a->name == b->name && is_main(a) == is_main(b);
}

static void add_threads(Search *search) {
    size_t slices = 0;
    FOR_EACH(thread, search->trace->threads) {
        if (!thread->slice_count || !is_wanted(search, thread->pid, thread->process))
            continue;
        Job *last = search->jobs.count ? VECTOR_LAST(search->jobs) : NULL;
        if (last && last->last + 1 == thread && are_alike(last->last, thread))
            last->last = thread;
        else
            VECTOR_PUSH(search->jobs, (Job){thread, thread, .process = claim_process(search, thread->pid)});
        slices += thread->slice_count;
    }
    if (search->jobs.count)
        parallel_run(parallel_workers(slices, LEAST_SLICES_EACH), search->jobs.count, sum_thread, search);
    FOR_EACH(job, search->jobs) {
        const Thread *thread = job->thread;
        const char *name =
            !thread->name || is_main(thread) ? thread->name : thread_label_of(search->names, thread->name);
        FOR_EACH(sum, job->sums)
            add_hotspot(search,
                        (Hotspot){thread->pid, thread->process, name, sum->name, sum->category, is_main(thread), false,
                                  sum->times},
                        &search->processes.items[job->process]);
        VECTOR_FREE(job->sums);
    }
}

static void add_async_slices(Search *search) {
    size_t next_launch = 0;
    FOR_EACH(async, search->trace->async_slices) {
        const Slice *slice = &async->slice;
        if (slice->is_instant || slice->is_unfinished)
            continue;
        const char *name =
            known(async->pid) ? analysis_process_name(search->analysis, async->capture, async->pid) : async->pid_text;
        if (!is_wanted(search, async->pid, name) || !is_selected(search, slice))
            continue;
        size_t index = claim_process(search, async->pid);
        Process *process = &search->processes.items[index];
        int64_t length_ns = slice->end_ns - slice->start_ns;
        SliceTimes times = {1,
                            length_ns,
                            length_ns,
                            UNKNOWN,
                            covered_ns(&process->late, &process->next_late, slice),
                            covered_ns(&search->launches, &next_launch, slice)};
        add_hotspot(search, (Hotspot){async->pid, name, NULL, slice->name, slice->category, false, false, times},
                    process);
    }
}

static void search_trace(Search *search, const Trace *trace) {
    search->trace = trace;
    find_covers(search);
    add_threads(search);
    add_async_slices(search);
    FOR_EACH(process, search->processes)
        VECTOR_FREE(process->late);
    VECTOR_FREE(search->processes);
    VECTOR_FREE(search->launches);
    VECTOR_FREE(search->jobs);
    map_free(&search->process_index);
    search->process_index = (Map){0};
    for (size_t i = 0; i < MOST_WORKERS; i++) {
        free(search->sum_of_name[i]);
        search->sum_of_name[i] = NULL;
    }
}

static int by_total(const void *left, const void *right) {
    const Hotspot *a = left, *b = right;
    return ORDER_BY(ORDER(b->times.total_ns, a->times.total_ns), strcmp(a->name, b->name), ORDER(a->pid, b->pid),
                    compare_strings(a->process, b->process), compare_strings(a->thread, b->thread),
                    ORDER(b->times.self_ns, a->times.self_ns), ORDER(b->is_main, a->is_main));
}

Hotspots hotspots_find(const Analysis *analysis, const App *app, Names *names) {
    Search search = {.analysis = analysis, .app = app, .names = names};
    for (size_t i = 0; analysis->threads && i < analysis->threads->traces.count; i++)
        search_trace(&search, analysis->threads->traces.items[i]);
    map_free(&search.index);
    map_free(&search.labels);
    VECTOR_SORT(search.found, by_total);
    return search.found;
}

Hotspots hotspots_of_app(const Analysis *analysis, const App *app, Names *names) {
    Hotspots hotspots = hotspots_find(analysis, app, names);
    Map index = {0};
    size_t kept = 0;
    FOR_EACH(hotspot, hotspots) {
        size_t at = map_claim(&index, KEY(hotspot->name, 0), kept);
        if (at == kept)
            hotspots.items[kept++] = *hotspot;
        else
            add_times(&hotspots.items[at].times, hotspot->times);
    }
    hotspots.count = kept;
    map_free(&index);
    VECTOR_SORT(hotspots, by_total);
    return hotspots;
}
