/* Launches, with their figures and findings. */
#include "analyzer/clocks/time_range.h"
#include "analyzer/launches/parts.h"
#include "parsers/support/statistics.h"

enum { MOST_DETAILED = 50, LAUNCHES_FOR_A_WORKER = 2 };

typedef VECTOR(const Launch *) LaunchList;

static int by_package_then_coldest(const void *left, const void *right) {
    const Launch *a = *(const Launch *const *)left, *b = *(const Launch *const *)right;
    return strcmp(a->package, b->package) ?: ORDER(b->kind, a->kind);
}

/* Kinds differ too much to pool, so these are medians over the launches like the first. */
static void measure_launches(const Launch *const *launches, size_t count, Metrics *metrics) {
    static const char *const names[] = {"launch_ms", "time_to_initial_display_ms", "time_to_full_display_ms"};
    for (size_t metric = 0; metric < COUNT_OF(names); metric++) {
        Values values = {0};
        for (size_t i = 0; i < count && by_package_then_coldest(&launches[0], &launches[i]) == 0; i++) {
            int64_t times_ns[] = {span_length_ns(launches[i]->span), launches[i]->initial_display_ns,
                                  launches[i]->full_display_ns};
            if (known(times_ns[metric]))
                VECTOR_PUSH(values, time_to_ms(times_ns[metric]));
        }
        metrics_put(metrics, names[metric], values_median(&values));
        VECTOR_FREE(values);
    }
}

static void add_launch_metrics(Analysis *analysis, const Launches *launches) {
    LaunchList sorted = {0};
    FOR_EACH(launch, launches->all)
        VECTOR_PUSH(sorted, launch);
    VECTOR_SORT(sorted, by_package_then_coldest);
    Map firsts = {0}; /* by package, and by pid */
    for (size_t i = 0; i < sorted.count; i++) {
        size_t first = map_claim(&firsts, KEY(sorted.items[i]->package, 0), i);
        if (known(sorted.items[i]->pid))
            map_claim(&firsts, KEY(0, sorted.items[i]->pid), first);
    }
    FOR_EACH(app, analysis->apps.ranked) {
        size_t first = map_get(&firsts, KEY((*app)->process, 0));
        first = first == NO_INDEX ? map_get(&firsts, KEY(0, (*app)->pid)) : first;
        if (first < sorted.count)
            measure_launches(sorted.items + first, sorted.count - first, &(*app)->metrics);
    }
    map_free(&firsts);
    VECTOR_FREE(sorted);
}

/* The launches are by start. */
static void find_rivals(Launch *launches, size_t count) {
    Launch *latest = launches; /* to end, of those before */
    for (Launch *launch = launches + 1; launch < launches + count; launch++) {
        if (launch->span.start_ns < latest->span.end_ns && launch->package != latest->package) {
            launch->rival = latest->package;
            latest->rival = launch->package;
        }
        latest = launch->span.end_ns > latest->span.end_ns ? launch : latest;
    }
}

static void add_launches(Analysis *analysis, const Trace *trace, Launches *selected) {
    Launches found = {0};
    launches_find(analysis, trace, &found);
    if (found.all.count) {
        launches_time(trace, found.all.items, found.all.count);
        launches_check_fitness(analysis, found.all.items, found.all.count);
        find_rivals(found.all.items, found.all.count);
    }
    FOR_EACH(launch, found.all)
        if ((!launch->is_unannounced || known(launch->initial_display_ns)) &&
            selection_has_process(analysis, launch->pid, launch->package) && span_is_selected(analysis, launch->span))
            VECTOR_PUSH(selected->all, *launch);
    VECTOR_FREE(found.all);
}

static int by_axis_and_start(const void *left, const void *right) {
    const Span *a = left, *b = right;
    return ORDER_BY(ORDER(a->axis->index, b->axis->index), ORDER(a->start_ns, b->start_ns),
                    ORDER(a->end_ns, b->end_ns));
}

/* The gravest of an app's launches stands for the others, whose frames would else add up to more than it took. */
static void note_explained_spans(Analysis *analysis, const Launches *launches) {
    FOR_EACH(launch, launches->all)
        if (launch->package == launches->leading->package)
            VECTOR_PUSH(analysis->explained_launches,
                        (Span){launch->span.axis, launch->span.start_ns, launch->phase_starts_ns[LAUNCH_PHASES]});
    VECTOR_SORT(analysis->explained_launches, by_axis_and_start);
}

typedef struct Splitting {
    Analysis *analysis;
    VECTOR(Launch *) detailed;
    Attribution attributions[MOST_WORKERS];
} Splitting;

/* The first job, which is the caller's own, makes the findings. */
static void split_launch(void *context, size_t job, size_t worker) {
    Splitting *splitting = context;
    Attribution *attribution = &splitting->attributions[worker];
    const Launches *launches = splitting->analysis->launches;
    if (job) {
        Launch *launch = splitting->detailed.items[job - 1];
        launch->parts = launch_split(attribution, launch, IN_BRIEF, splitting->detailed.count, NULL);
    } else if (launches->is_explained &&
               (launch_was_shown(launches->leading) || launch_is_cut_short(launches->leading))) {
        launch_find_causes(splitting->analysis, attribution, launches->leading);
    }
}

static void split_launches(Analysis *analysis, Launches *launches) {
    Splitting splitting = {.analysis = analysis};
    FOR_EACH(launch, launches->all)
        if ((launch->is_detailed = splitting.detailed.count < MOST_DETAILED || launch == launches->leading))
            VECTOR_PUSH(splitting.detailed, launch);
    for (size_t i = 0; i < MOST_WORKERS; i++)
        splitting.attributions[i].names = &launches->names[i];
    parallel_run(parallel_workers(splitting.detailed.count, LAUNCHES_FOR_A_WORKER), 1 + splitting.detailed.count,
                 split_launch, &splitting);
    for (size_t i = 0; i < MOST_WORKERS; i++)
        attribution_free(&splitting.attributions[i]);
    VECTOR_FREE(splitting.detailed);
    if (launches->is_explained)
        note_explained_spans(analysis, launches);
}

static void find_phases(void *launches, size_t job, size_t worker) {
    (void)worker;
    launch_find_phases((Launch *)launches + job);
}

static void run(Analysis *analysis) {
    Launches *launches = analysis->launches = ARENA_NEW(&analysis->arena, Launches);
    for (size_t i = 0; analysis->threads && i < analysis->threads->traces.count; i++)
        add_launches(analysis, analysis->threads->traces.items[i], launches);
    parallel_run(parallel_workers(launches->all.count, LAUNCHES_FOR_A_WORKER), launches->all.count, find_phases,
                 launches->all.items);
    launches_choose(analysis, launches);
    add_launch_metrics(analysis, launches);
    split_launches(analysis, launches);
    launch_apply_rules(analysis, launches);
}

static void release(Analysis *analysis) {
    if (!analysis->launches)
        return;
    FOR_EACH(launch, analysis->launches->all)
        VECTOR_FREE(launch->parts);
    for (size_t i = 0; i < MOST_WORKERS; i++)
        names_free(&analysis->launches->names[i]);
    VECTOR_FREE(analysis->launches->all);
    VECTOR_FREE(analysis->explained_launches);
}

const Step launches_step = {.needs = STEP(apps), .run = run, .describe = launches_describe, .release = release};
