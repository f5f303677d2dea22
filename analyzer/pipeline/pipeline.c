#include "analyzer/pipeline/pipeline.h"

#include "analyzer/pipeline/progress.h"
#include "analyzer/pipeline/refusal.h"
#include "analyzer/pipeline/tables.h"
#include "parsers/input/input.h"
#include "parsers/support/parallel.h"

#define X(name) extern const Step name##_step;
STEPS(X)
#undef X

#define X(name) &name##_step,
const Step *const pipeline_steps[] = {STEPS(X)};
#undef X

static StepSet steps_of(const Request *request) {
    StepSet steps = request->goals | GOAL_FACTS | (request->section ? STEP(threads) : 0);
    /* A time range counts from the capture's start, which can be a frame's. */
    if (request->from.kind || request->to.kind)
        steps |= STEP(frames);
    for (size_t i = STEP_COUNT; i--;)
        if (steps >> i & 1)
            steps |= pipeline_steps[i]->needs;
    return steps;
}

static Needs records_of(const Request *request) {
    Needs records = request->records;
    StepSet steps = steps_of(request);
    for (size_t i = 0; i < STEP_COUNT; i++)
        if (steps >> i & 1)
            records |= pipeline_steps[i]->records;
    return records;
}

static Bundle *read_inputs(const Request *request, Progress *progress) {
    Bundle *bundle = bundle_new(request->limits, records_of(request));
    InputOptions options = {request->buffer_bytes, request->inputs.count > 1, progress_bytes(progress)};
    FOR_EACH(input, request->inputs)
        input_read_path(bundle, *input, options);
    bundle_finish(bundle);
    return bundle;
}

Bundle *pipeline_read(const Request *request) {
    Progress *progress = progress_start("Reading");
    Bundle *bundle = read_inputs(request, progress);
    progress_stop(progress);
    return bundle;
}

static bool runs(const Analysis *analysis, size_t step) {
    return (analysis->steps >> step & 1) && analysis->failure->code == EXIT_DONE;
}

static Analysis *prepare(const Request *request, Failure *failure) {
    Analysis *analysis = allocate(1, sizeof *analysis);
    *analysis =
        (Analysis){.request = request, .steps = steps_of(request), .failure = failure, .scratch = &analysis->arena};
    for (size_t i = 0; i < STEP_COUNT; i++)
        if (runs(analysis, i) && pipeline_steps[i]->prepare)
            pipeline_steps[i]->prepare(analysis);
    return analysis;
}

enum { EVENTS_FOR_A_WORKER = 20000 };

/* The summary and the detail are made side by side, each from an Analysis with a scratch arena of its own. */
static void describe(void *analyses, size_t is_detail, size_t worker) {
    (void)worker;
    const Analysis *analysis = ((const Analysis **)analyses)[is_detail];
    for (size_t i = 0; i < STEP_COUNT; i++) {
        const Step *step = pipeline_steps[i];
        if (runs(analysis, i) && is_detail && step->describe_detail)
            step->describe_detail(analysis, analysis->document.detail);
        else if (runs(analysis, i) && !is_detail && step->describe)
            step->describe(analysis, analysis->document.summary);
    }
}

static void make_document(Analysis *analysis) {
    Document *document = &analysis->document;
    json_t *summary = document->summary = allocated(json_object());
    document->privacy = request_privacy(analysis->request);
    document->chosen_table = "frames";
    json_put_integer(summary, "schema", REPORT_SCHEMA);
    json_put_string(summary, "version", PROGRAM_VERSION);
    /* A key keeps its first place, so a person who opens report.json meets these first. */
    static const char *const leading[] = {"run", "headline", "verdict", "metrics", "findings"};
    for (size_t i = 0; i < COUNT_OF(leading) && (analysis->steps & GOAL_REPORT) == GOAL_REPORT; i++)
        json_put(summary, leading[i], json_null());
    for (const TableKind *const *kind = table_kinds; *kind; kind++) {
        document->tables[document->table_count] = (*kind)->table;
        document->tables[document->table_count++].source = analysis;
    }
    Analysis for_detail = *analysis;
    for_detail.scratch = &analysis->detail_scratch;
    if (analysis->steps & STEP(explorer))
        document->detail = for_detail.document.detail = allocated(json_object());
    uint64_t events = analysis->bundle ? analysis->bundle->events : 0;
    parallel_run(parallel_workers(events, EVENTS_FOR_A_WORKER), document->detail ? 2 : 1, describe,
                 (const Analysis *[]){analysis, &for_detail});
}

static Analysis *analyse(Analysis *analysis, Bundle *bundle) {
    analysis->bundle = bundle;
    if (analysis->failure->code == EXIT_DONE)
        refuse_if_unusable(bundle, analysis->failure);
    for (size_t i = 0; i < STEP_COUNT; i++)
        if (runs(analysis, i) && pipeline_steps[i]->run)
            pipeline_steps[i]->run(analysis);
    make_document(analysis);
    if (analysis->failure->code == EXIT_DONE)
        return analysis;
    analysis_free(analysis);
    return NULL;
}

Analysis *pipeline_analyse(const Request *request, Bundle *bundle, Failure *failure) {
    Progress *progress = progress_start("Analysing");
    Analysis *analysis = analyse(prepare(request, failure), bundle);
    progress_stop(progress);
    return analysis;
}

Analysis *pipeline_run(const Request *request, Failure *failure) {
    Analysis *analysis = prepare(request, failure);
    Progress *progress = progress_start("Reading");
    Bundle *bundle = failure->code == EXIT_DONE ? read_inputs(request, progress) : NULL;
    progress_enter(progress, "Analysing");
    analysis = analyse(analysis, bundle);
    progress_stop(progress);
    return analysis;
}

void analysis_free(Analysis *analysis) {
    if (!analysis)
        return;
    for (size_t i = STEP_COUNT; i--;)
        if (pipeline_steps[i]->release)
            pipeline_steps[i]->release(analysis);
    json_decref(analysis->document.summary);
    json_decref(analysis->document.detail);
    bundle_free(analysis->bundle);
    arena_free(&analysis->arena);
    arena_free(&analysis->detail_scratch);
    free(analysis);
}

void analysis_leave(Analysis *analysis) {
#ifdef INSTRUMENTED
    analysis_free(analysis); /* so that a sanitizer sees what would leak */
#else
    (void)analysis;
#endif
}
