/* Writes a job's reports: a capture's, or one for each run of which it holds finished figures. */
#include "analyzer/comparison/macrobenchmark.h"
#include "analyzer/comparison/runs.h"
#include "analyzer/nightly/batch.h"
#include "analyzer/nightly/record.h"
#include "analyzer/pipeline/output.h"
#include "analyzer/pipeline/pipeline.h"
#include "parsers/input/input.h"
#include "reports/data.h"
#include "reports/page/page.h"
#include "reports/site/site.h"
#include "reports/words/lookups.h"

typedef struct Figures {
    Iteration iteration;
    const char *folder; /* from the job's place */
    json_t *defaults;
} Figures;

typedef struct Results {
    Work *work;
    VECTOR(Figures) runs;
    json_t *folders; /* those taken */
} Results;

/* Returns the folder that it wrote to, or NULL. */
static const char *write_three(const Work *work, const char *folder, const Document *document, Renderer *page,
                               Renderer *frames, Failure *failure) {
    folder = work_make_room(work, folder, document->summary, failure);
    if (work->batch->budgets)
        json_put(document->summary, "budget", budgets_check(work->batch->budgets, document->summary));
    const char *place = *folder ? path_join(&work->batch->arena, work->folder, folder) : work->folder;
    const Rendition files[] = {
        {page, place, "report.html"}, {frames, place, "frames.json"}, {render_summary_json, place, REPORT_FILE}};
    return failure->code == EXIT_DONE && output_write(document, files, COUNT_OF(files), failure) ? folder : NULL;
}

/* The receipt keeps what the exit code and JUnit need, so that a job that is not redone still counts. */
static void add_to_receipt(Work *work, const char *folder, json_t *summary) {
    json_t *entry = json_push(json_at(work->receipt, "reports"), json_object());
    json_put_string(entry, "folder", folder);
    json_put_boolean(entry, "lost_input", count_diagnostics(summary, "error") > 0);
    Names names = {0};
    Identity identity = report_identity(summary, &names);
    json_put_string(entry, "recording", identity.recording);
    json_put(entry, "outline", json_of_decimal(identity.outline));
    names_free(&names);
    if (work->batch->budgets) {
        json_put(entry, "budget", json_incref(json_at(summary, "budget")) ?: json_null());
        json_put(entry, "metrics", json_incref(json_at(summary, "metrics")) ?: json_null());
    }
    if (work->batch->validates && report_is_validated(summary))
        json_put(entry, "validation", json_incref(json_at(summary, "validation")));
}

/* Frees the refusal's message. */
static const char *reason_of(Work *work, Failure *refusal) {
    Text reason = refusal_reason(refusal->message, work->job->input);
    const char *copy = arena_text(&work->batch->arena, reason);
    free(refusal->message);
    return copy;
}

static bool write_figures(const Work *work, const Figures *run, Failure *failure) {
    const RunSample *sample = run->iteration.sample;
    Document document = {.summary = sample->report, .detail = allocated(json_object())};
    document.privacy = request_privacy(work->batch->request);
    json_t *durations = json_put(document.detail, "duration_ns", json_array());
    json_t *overruns = json_put(document.detail, "overrun_ns", json_array());
    FOR_EACH(frame, sample->frames) {
        json_push(durations, json_of_integer(time_round(frame->duration_ms * 1e6)));
        json_push(overruns, json_of_integer(time_round(frame->overrun_ms * 1e6)));
    }
    bool is_written = write_three(work, run->folder, &document, render_figures_page, render_figures_frames, failure);
    json_decref(document.detail);
    return is_written;
}

static void write_without_trace(const Work *work, const Figures *run, const char *reason, Failure *failure) {
    push_diagnostic(json_at(run->iteration.sample->report, "diagnostics"), DIAGNOSTIC_run_unusable,
                    path_file_name(run->iteration.trace), "%s", reason);
    write_figures(work, run, failure);
}

static bool write_iteration(void *state, size_t task, Failure *failure) {
    Results *results = state;
    Figures *run = &results->runs.items[task];
    const char *trace = run->iteration.trace;
    if (!trace)
        return write_figures(results->work, run, failure);
    Request request = request_for_one(results->work->batch->request, &trace, run->defaults);
    Failure refusal = {0};
    Analysis *analysis = pipeline_run(&request, &refusal);
    if (!analysis) {
        write_without_trace(results->work, run, reason_of(results->work, &refusal), failure);
        return true;
    }
    iteration_adopt(&run->iteration, analysis->document.summary);
    write_three(results->work, run->folder, &analysis->document, render_report_page, render_table_json, failure);
    analysis_free(analysis);
    return true;
}

static void finish_iteration(void *state, size_t task, Ending ending, const char *reason, Failure *failure) {
    Results *results = state;
    const Figures *run = &results->runs.items[task];
    results->work->is_to_be_retried |= ending >= ENDING_CRASHED;
    if (ending == ENDING_CRASHED)
        json_put_string(results->work->receipt, "crash", reason);
    if (ending >= ENDING_CRASHED && run->iteration.trace)
        write_without_trace(results->work, run, reason, failure);
    else if (ending >= ENDING_CRASHED)
        write_figures(results->work, run, failure);
}

/* The flags beat the run's own facts, which beat the defaults; but a test keeps its name. */
static void add_run(Results *results, Iteration iteration, json_t *defaults) {
    Arena *arena = &results->work->batch->arena;
    json_t *report = iteration.sample->report, *facts = allocated(json_deep_copy(defaults));
    json_t *own = json_at(report, "run"), *overrides = json_deep_copy(results->work->batch->request->overrides);
    json_object_update_recursive(facts, own);
    json_object_update_recursive(facts, overrides);
    json_decref(overrides);
    const char *scenario = arena_format(arena, "%s", json_string_at(own, "scenario") ?: "run");
    if (json_string_at(own, "scenario"))
        json_put_string(facts, "scenario", scenario);
    json_put(report, "run", facts);
    int64_t earlier = json_integer_value(json_object_get(results->folders, scenario));
    json_put_integer(results->folders, scenario, earlier + 1);
    const char *folder = arena_format(arena, "%s-%03lld", safe_name(arena, scenario), (long long)earlier);
    VECTOR_PUSH(results->runs, (Figures){iteration, folder, defaults});
}

/* Macrobenchmark's results, or a stored report that is not packed with its capture. */
static void add_documents(Results *results, const Bundle *bundle, const char *folder, json_t *defaults) {
    bool has_recording = false;
    json_t *facts = json_push(results->work->batch->manifests, json_deep_copy(defaults));
    FOR_EACH(capture, bundle->captures) {
        const char *format = (*capture)->format;
        has_recording |= format && strcmp(format, "report") != 0 && strcmp(format, "manifest") != 0;
        json_object_update_recursive(facts, (*capture)->manifest.facts);
    }
    FOR_EACH(capture, bundle->captures) {
        json_t *document = (*capture)->results.document;
        if (document && !has_recording)
            add_run(results, (Iteration){sample_of_report("", document), NULL}, facts);
        if (!document || !is_a_benchmark((*capture)->format))
            continue;
        Iterations iterations = benchmark_iterations(*capture, "", folder);
        FOR_EACH(iteration, iterations)
            add_run(results, *iteration, facts);
        VECTOR_FREE(iterations);
    }
}

/* Each file is read by itself: reading the folder whole would hold every trace in memory at once. */
static void add_results_under(Results *results, const char *input) {
    Batch *batch = results->work->batch;
    Strings paths = macrobenchmark_find(&batch->arena, input);
    json_t *outer = paths.count ? defaults_in(batch, input, results->work->defaults, NULL) : NULL;
    FOR_EACH(entry, paths) {
        const char *path = *entry, *folder = path_folder(&batch->arena, path);
        json_t *defaults = defaults_in(batch, folder, outer, NULL);
        Request request = request_for_one(batch->request, &path, NULL);
        Bundle *bundle = pipeline_read(&request);
        add_documents(results, bundle, folder, defaults);
        bundle_free(bundle);
        json_decref(defaults);
    }
    json_decref(outer);
    VECTOR_FREE(paths);
}

static void write_results(Results *results) {
    Work *work = results->work;
    Batch *batch = work->batch;
    /* Usually one night's results are new, and the other jobs end at once. */
    size_t at_once = batch->at_once / (batch->jobs.count > 1 ? 2 : 1);
    Workers workers = {results->runs.count,     at_once ?: 1,
                       batch->timeout_s,        .state = results,
                       .work = write_iteration, .finish = finish_iteration};
    bool is_written = workers_run(&workers, work->failure);
    FOR_EACH(run, results->runs) {
        const char *path = arena_format(&batch->arena, "%s/%s/" REPORT_FILE, work->folder, run->folder);
        json_t *summary = is_written ? json_load_file(path, 0, NULL) : NULL;
        add_to_receipt(work, run->folder, summary);
        json_decref(summary);
        sample_free(run->iteration.sample);
        free(run->iteration.trace);
    }
}

static const char *write_capture(Work *work, const Request *request, Bundle *bundle) {
    Failure refusal = {0};
    Analysis *analysis = pipeline_analyse(request, bundle, &refusal);
    if (!analysis)
        return reason_of(work, &refusal);
    const char *folder =
        write_three(work, "", &analysis->document, render_report_page, render_table_json, work->failure);
    if (folder)
        add_to_receipt(work, folder, analysis->document.summary);
    analysis_free(analysis);
    return NULL;
}

const char *work_write_reports(Work *work) {
    const char *input = work->job->input, *reason = NULL;
    Results results = {.work = work, .folders = allocated(json_object())};
    Request request = request_for_one(work->batch->request, &input, work->defaults);
    bool is_folder = path_is_folder(input);
    if (is_folder)
        add_results_under(&results, input);
    Bundle *bundle = results.runs.count ? NULL : pipeline_read(&request);
    if (bundle)
        add_documents(&results, bundle, work->job->traces.count ? path_folder(&work->batch->arena, input) : NULL,
                      work->defaults);
    if (results.runs.count) {
        bundle_free(bundle);
        write_results(&results);
    } else {
        reason = write_capture(work, &request, bundle);
    }
    VECTOR_FREE(results.runs);
    json_decref(results.folders);
    return reason;
}
