#include <ctype.h>

#include "analyzer/commands/arguments.h"
#include "analyzer/comparison/comparison.h"
#include "analyzer/comparison/runs.h"
#include "analyzer/comparison/slices.h"
#include "analyzer/metrics/metric_names.h"
#include "analyzer/pipeline/output.h"
#include "reports/comparison/comparison.h"
#include "reports/comparison/format.h"
#include "reports/data.h"
#include "reports/junit.h"
#include "reports/terminal/summary.h"

/* "0.5" or "0.5ms" is in the metric's unit. "3%" is a share of the base, unless the metric is itself in percent. */
static bool parse_floor(Gate *gate, Text typed) {
    const char *unit = metric_kind_of_any_tool(gate->metric).unit;
    int64_t billionths;
    if (!text_take_decimal(&typed, 9, &billionths) || billionths < 0)
        return false;
    bool is_absolute = !typed.size || text_is(text_trim(typed), unit);
    gate->floors = is_absolute ? (Floors){(double)billionths / 1e9, 0} : (Floors){0, (double)billionths / 1e11};
    return is_absolute || text_is(text_trim(typed), "%");
}

static bool parse_gates(const Arguments *arguments, Arena *arena, Gates *gates, Failure *failure) {
    FOR_EACH(setting, arguments->settings) {
        if (strcmp(setting->flag, "--metric") != 0)
            continue;
        /* Another tool's name may hold an equals sign, as in "Trace[mode=cold]Ms". */
        const char *equals = strrchr(setting->value, '=');
        bool has_floor = equals && !strpbrk(equals, "])") &&
                         (!metric_of_slice(setting->value).slice.size || !isalpha((unsigned char)equals[1]));
        Text name = text_first(text_of(setting->value), has_floor ? (size_t)(equals - setting->value) : SIZE_MAX);
        Gate gate = {.metric = metric_name_resolve(arena_text(arena, name))};
        gate.floors = floors_of(gate.metric);
        if (!metric_name_check_early(gate.metric, "--metric", failure))
            return false;
        if (has_floor && !parse_floor(&gate, text_of(equals + 1)))
            return fail_with(failure, EXIT_USAGE,
                             "--metric %s: the floor must be a number in the metric's unit, or a share such as 3%%.",
                             setting->value);
        FOR_EACH(earlier, *gates)
            if (strcmp(earlier->metric, gate.metric) == 0)
                return fail_with(failure, EXIT_USAGE, "--metric %s is given twice.", gate.metric);
        VECTOR_PUSH(*gates, gate);
    }
    return true;
}

static bool read_side(const Arguments *arguments, const char *flag, const char *app_flag, RunSamples *runs,
                      json_t *diagnostics, Failure *failure) {
    Request request = arguments->request;
    Setting app = {app_flag, arguments_value(arguments, app_flag)};
    Pattern *own_app = NULL;
    if (app.value && set_pattern(&own_app, PATTERN_WHOLE, app, failure))
        request.app = own_app;
    FOR_EACH(setting, arguments->settings)
        if (strcmp(setting->flag, flag) == 0 && failure->code == EXIT_DONE)
            runs_read(setting->value, &request, runs, diagnostics, failure);
    pattern_free(own_app);
    runs_drop_repeats(runs, diagnostics);
    if (failure->code != EXIT_DONE || runs->count)
        return failure->code == EXIT_DONE;
    Document faults = {.summary = allocated(json_pack("{sO}", "diagnostics", diagnostics))};
    output_remark(&faults, render_terminal_diagnostics);
    json_decref(faults.summary);
    return fail_with(failure, EXIT_DATA, "no run after %s can be read.", flag);
}

static bool check_gate_names(const ComparisonRequest *request, Failure *failure) {
    if (!comparison_add_slice_metrics(request, failure))
        return false;
    json_t *seen = allocated(json_object());
    note_metrics(seen, &request->base);
    note_metrics(seen, &request->new);
    bool are_good = true;
    FOR_EACH(gate, request->gates)
        are_good = are_good && metric_name_check(gate->metric, seen, false, "--metric", failure);
    json_decref(seen);
    return are_good;
}

static bool write_reports(Document *document, const Arguments *arguments, Failure *failure) {
    const char *folder = arguments_value(arguments, "--out");
    const char *markdown = arguments_value(arguments, "--markdown"), *junit = arguments_value(arguments, "--junit");
    Rendition renditions[5];
    size_t count = 0;
    if (folder) {
        renditions[count++] = (Rendition){render_comparison_page, folder, "comparison.html"};
        renditions[count++] = (Rendition){render_summary_json, folder, "comparison.json"};
    }
    if (markdown)
        renditions[count++] = (Rendition){render_comparison_markdown, NULL, markdown};
    if (junit)
        renditions[count++] = (Rendition){render_junit, NULL, junit};
    if (compare_strings(markdown, "-") != 0 && compare_strings(junit, "-") != 0)
        renditions[count++] =
            (Rendition){arguments->json ? render_summary_json : render_comparison_terminal, NULL, NULL};
    document->written_to = folder;
    return output_write(document, renditions, count, failure);
}

static bool passes(const json_t *summary, bool is_strict) {
    const json_t *comparison = json_at(summary, "comparison");
    if (is_strict && status_is(comparison, "inconclusive"))
        return false;
    return !status_is(comparison, "regressed") && !status_is(comparison, "insufficient_data");
}

static ExitCode run(Arguments *arguments, Failure *failure) {
    if (arguments->request.inputs.count)
        fail_with(failure, EXIT_USAGE, "\"%s\" is on neither side: write --base RUN... --new RUN...",
                  arguments->request.inputs.items[0]);
    if (!arguments_value(arguments, "--base") || !arguments_value(arguments, "--new"))
        fail_with(failure, EXIT_USAGE, "compare needs both sides: --base RUN... --new RUN...");
    Arena arena = {0};
    ComparisonRequest request = {.diagnostics = allocated(json_array()), .strict = arguments->request.strict};
    request.has_named_apps =
        arguments->request.app || arguments_value(arguments, "--base-app") || arguments_value(arguments, "--new-app");
    bool has_passed = false;
    if (failure->code == EXIT_DONE && parse_gates(arguments, &arena, &request.gates, failure) &&
        read_side(arguments, "--base", "--base-app", &request.base, request.diagnostics, failure) &&
        read_side(arguments, "--new", "--new-app", &request.new, request.diagnostics, failure) &&
        check_gate_names(&request, failure)) {
        Document document = compare_runs(&request);
        document.privacy = request_privacy(&arguments->request);
        has_passed = write_reports(&document, arguments, failure) && passes(document.summary, request.strict);
        comparison_free(&document);
    }
    run_samples_free(&request.base);
    run_samples_free(&request.new);
    VECTOR_FREE(request.gates);
    json_decref(request.diagnostics);
    arena_free(&arena);
    return has_passed ? EXIT_DONE : EXIT_GATE;
}

const Command compare_command = {
    "compare",
    "--base RUN... --new RUN... [--metric NAME[=FLOOR]]... [-o DIR] [--markdown FILE] [--junit FILE]",
    "say whether a build regressed, and what grew",
    "A RUN is a capture, its report.json, or Macrobenchmark's folder or JSON. Each run is one sample:\n"
    "five a side can decide, and with fewer only a gross change is called. Exits 1 on a regression,\n"
    "on input that was lost in part, and when a scenario's new runs are mostly missing, dead or far too\n"
    "short. Under --strict it also does when the runs do not decide.\n\n"
    "Examples:\n"
    "  gpuanalyze compare --base main/*.tar.gz --new branch/*.tar.gz -o comparison\n"
    "  gpuanalyze compare --base old/benchmarkData.json --new new/benchmarkData.json --markdown pr.md\n"
    "  gpuanalyze compare --base a/*/report.json --new b/*/report.json --metric duration_p99_ms=2",
    (const Flag[]){
        {"--base", "RUN...", "the runs of the build to compare with"},
        {"--new", "RUN...", "the runs of the build under test"},
        {"--base-app", "REGEX", "the app in the base runs, where two builds are installed side by side"},
        {"--new-app", "REGEX", "the app in the new runs"},
        {"--metric", "NAME[=FLOOR]", "gate on this metric; FLOOR is the least change that matters, as 0.5 or 3%"},
        {"--out", "DIR", "write comparison.html and comparison.json there"},
        {"--markdown", "FILE", "also write a comment for a pull request"},
        {"--junit", "FILE", "also write the gates as JUnit XML"},
        {0},
    },
    run,
};
