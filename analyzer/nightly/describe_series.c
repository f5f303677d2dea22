#include "analyzer/metrics/metric_names.h"
#include "analyzer/nightly/describe.h"
#include "analyzer/nightly/digests.h"
#include "reports/words/numbers.h"

/* A manifest's address becomes a link, so it must be one of the web's. */
static const char *web_address(const char *url) {
    Text scheme;
    bool is_web = url && text_split(text_of(url), "://", &scheme, NULL) &&
                  (text_is_any_case(scheme, "http") || text_is_any_case(scheme, "https"));
    return is_web ? url : NULL;
}

/* Its page, or the record of its failure. */
static json_t *link_to(const Run *run) {
    char *path =
        format_string("%.*s%s", (int)(strlen(run->path) - strlen("json")), run->path, run->failed ? "json" : "html");
    json_t *link = json_of_string(path);
    free(path);
    return link;
}

void put_origin(json_t *object, const Run *run) {
    json_put_string(object, "build", run->build);
    json_put_string(object, "commit", run->commit);
    json_put_string(object, "url", web_address(run->url));
    CalendarText time = calendar_format(run->time_ns);
    if (known(run->time_ns))
        json_put_format(object, "recorded_at", "%.10sT%.8sZ", time.text, time.text + CALENDAR_TIME_AT);
    else
        json_put_string(object, "recorded_at", NULL);
    json_put(object, "report", link_to(run));
    Text folder = text_of(run->path);
    while (folder.size && folder.data[--folder.size] != '/')
        continue;
    text_take(&folder, "runs/");
    json_put_format(object, "run", "%.*s",
                    TEXT_ARGUMENTS(folder.size && !run->input ? folder : text_of(run->input ?: run->path)));
}

json_t *describe_run(Lab *lab, const Run *run) {
    json_t *object = allocated(json_object());
    put_origin(object, run);
    json_put_string(object, "scenario", run->setup.traits[TRAIT_SCENARIO] ?: run->setup.traits[TRAIT_APP]);
    json_put_string(object, "device", run->failed ? run->setup.traits[TRAIT_DEVICE] : run_device(lab, run));
    json_put_string(object, "status", run->status);
    json_put_string(object, "text", run->text);
    json_put_string(object, "budget_status", run->budget_status);
    json_put_string(object, "budget_text", run->budget_text);
    json_put_string(object, "validation_status", run->validation_status);
    json_put_string(object, "night", night_page(lab, run->night));
    if (run->failed)
        json_put_string(object, "anchor", digest_name(&lab->arena, "failure", run->path));
    return object;
}

void digest_add_run(Key *digest, const Run *run) {
    const char *const *traits = run->setup.traits;
    const char *parts[] = {run->path,
                           run->input,
                           run->build,
                           run->commit,
                           run->url,
                           run->status,
                           run->text,
                           run->budget_status,
                           run->budget_text,
                           run->validation_status,
                           traits[TRAIT_SCENARIO],
                           traits[TRAIT_APP],
                           traits[TRAIT_DEVICE],
                           traits[TRAIT_DEVICE_ID]};
    Key keys[COUNT_OF(parts) + 1] = {KEY(run->time_ns, 0)};
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        keys[i + 1] = parts[i] ? key_of_bytes(parts[i], strlen(parts[i])) : KEY(0, 0);
    digest_add(digest, (Text){(const char *)keys, sizeof keys});
}

json_t *describe_runs(Lab *lab, size_t page) {
    json_t *summary = allocated(json_object()), *runs = json_put(summary, "runs", json_array());
    json_put_integer(summary, "page", (int64_t)page);
    json_put_integer(summary, "pages", (int64_t)pages_of_runs(lab));
    json_put_boolean(summary, "has_older", lab->runs.count > page * RUNS_A_PAGE);
    for (size_t i = (page - 1) * RUNS_A_PAGE; i < page * RUNS_A_PAGE && i < lab->runs.count; i++)
        json_push(runs, describe_run(lab, lab->runs.items[lab->runs.count - 1 - i]));
    return summary;
}

void put_series(Lab *lab, json_t *object, const LabSeries *series) {
    const Run *run = series->runs.items[0];
    json_put_string(object, "series", series->name);
    json_put_string(object, "scenario", run->setup.traits[TRAIT_SCENARIO]);
    json_put_string(object, "app", run->setup.traits[TRAIT_APP]);
    json_put_string(object, "device", run->setup.traits[TRAIT_DEVICE]);
    json_put_string(object, "device_id", run->setup.traits[TRAIT_DEVICE_ID]);
    json_put_string(object, "branch", run->branch);
    json_put_string(object, "page", arena_format(&lab->arena, "series/%s.html", series->page));
}

static bool is_hash(const char *commit) {
    return commit && !commit[strspn(commit, "0123456789abcdefABCDEF")];
}

/* GitHub, GitLab and Gitea: https://host/team/app/commit/NEW gives https://host/team/app/compare/OLD...NEW */
static const char *address_of_range(Arena *arena, const Run *good, const Run *bad) {
    Text project, commit;
    if (!web_address(bad->url) || !is_hash(good->commit) || !is_hash(bad->commit) ||
        !text_split(text_of(bad->url), "/commit/", &project, &commit) || !text_starts(commit, bad->commit))
        return NULL;
    return arena_format(arena, "%.*s/compare/%s...%s", TEXT_ARGUMENTS(project), good->commit, bad->commit);
}

static const char *tell_change(Arena *arena, const LabSeries *series, const Change *change, MetricKind kind) {
    const ChangePoint *point = &change->point;
    const Run *run = night_run(series, point->at);
    bool has_share = point->before > 0 && series->gates.items[change->gate].floors.relative > 0;
    return arena_format(arena, "%s %s from %s to %s%s%s%s%s%s.", kind.name,
                        point->is_gradual              ? "drifted"
                        : point->after > point->before ? "rose"
                                                       : "fell",
                        format_amount(arena, point->before, kind.unit), format_amount(arena, point->after, kind.unit),
                        has_share ? arena_format(arena, " (%+.0f%%)", 100 * (point->after / point->before - 1)) : "",
                        !run->build                       ? ""
                        : point->earliest < point->latest ? " near build "
                                                          : " in build ",
                        run->build ?: "", point->is_provisional ? ", " : "",
                        point->is_provisional ? "not yet confirmed" : "");
}

static void describe_change(Lab *lab, const LabSeries *series, const Change *change, json_t *object) {
    const ChangePoint *point = &change->point;
    MetricKind kind = metric_kind_of_any_tool(series->gates.items[change->gate].metric);
    put_series(lab, object, series);
    json_put_string(object, "metric", kind.name);
    json_put_string(object, "status", change->is_worse ? "regressed" : "improved");
    put_origin(object, night_run(series, point->at));
    json_put_string(object, "text", tell_change(&lab->arena, series, change, kind));
    json_put_real(object, "before", metric_rounded(point->before));
    json_put_real(object, "after", metric_rounded(point->after));
    json_put_string(object, "unit", kind.unit);
    json_put_integer(object, "nights", (int64_t)(series->nights.count - point->at));
    json_put_boolean(object, "open", change->is_open);
    json_put_boolean(object, "provisional", point->is_provisional);
    json_put_boolean(object, "gradual", point->is_gradual);
    const Run *good = night_run(series, change->previous), *bad = night_run(series, point->latest);
    json_t *range = json_put(object, "range", json_object());
    put_origin(json_put(range, "from", json_object()), good);
    put_origin(json_put(range, "to", json_object()), bad);
    json_put_string(range, "url", address_of_range(&lab->arena, good, bad));
    json_put_string(object, "comparison",
                    change->comparison ? arena_format(&lab->arena, "changes/%s.html", change->comparison) : NULL);
    json_put_string(object, "why", change->why);
}

static void describe_fault(Lab *lab, const LabSeries *series, const LabFault *fault, json_t *object) {
    put_series(lab, object, series);
    json_put_string(object, "kind", fault->kind);
    put_origin(object, night_run(series, fault->night));
    const char *text = fault->text;
    FOR_EACH(change, series->changes)
        if (change->lab_fault == fault->kind && fault->night > change->previous &&
            fault->night <= change->point.latest && text == fault->text)
            text = arena_format(&lab->arena, "%s With it, %s", text,
                                tell_change(&lab->arena, series, change,
                                            metric_kind_of_any_tool(series->gates.items[change->gate].metric)));
    json_put_string(object, "text", text);
    json_put_boolean(object, "recent", is_recent(lab, series, fault->night));
}

void describe_changes(Lab *lab, const LabSeries *series, size_t night, json_t *changes, json_t *faults) {
    FOR_EACH(change, series->changes)
        if (!change->lab_fault && (night == NO_INDEX || night_run(series, change->point.at)->night == night))
            describe_change(lab, series, change, json_push(changes, json_object()));
    FOR_EACH(fault, series->faults)
        if (night == NO_INDEX || night_run(series, fault->night)->night == night)
            describe_fault(lab, series, fault, json_push(faults, json_object()));
}

static void describe_trend(const LabSeries *series, size_t gate, size_t first, json_t *trend) {
    MetricKind kind = metric_kind_of_any_tool(series->gates.items[gate].metric);
    json_put_string(trend, "name", kind.name);
    json_put_string(trend, "unit", kind.unit);
    json_put_string(trend, "meaning", kind.meaning);
    json_t *median = json_put(trend, "median", json_array()), *low = json_put(trend, "low", json_array());
    json_t *high = json_put(trend, "high", json_array()), *steps = json_put(trend, "steps", json_array());
    for (const Night *night = &series->nights.items[first]; night <= VECTOR_LAST(series->nights); night++) {
        json_push(median, json_of_real(night->median[gate]));
        json_push(low, json_of_real(night->low[gate]));
        json_push(high, json_of_real(night->high[gate]));
    }
    json_put_real(trend, "floor",
                  floor_at(series->gates.items[gate].floors, VECTOR_LAST(series->nights)->median[gate]));
    FOR_EACH(change, series->changes) {
        const ChangePoint *point = &change->point;
        if (change->gate != gate || point->at <= first || compare_strings(change->lab_fault, "two_speeds") == 0)
            continue;
        json_t *step = json_push(steps, json_object());
        json_put_string(step, "tone", change->lab_fault ? "warn" : change->is_worse ? "bad" : "good");
        json_put_integer(step, "from", point->from > first ? (int64_t)(point->from - first) : 0);
        json_put_integer(step, "at", (int64_t)(point->at - first));
        json_put_integer(step, "to", (int64_t)(point->to - first));
        json_put_real(step, "before", point->before);
        json_put_real(step, "after", point->after);
    }
}

void describe_slices(Lab *lab, const LabSeries *series, json_t *slices) {
    for (size_t i = 0; i < series->moved_slices.count; i++) {
        const BlockRow *row = &series->moved_slices.rows[i];
        json_t *object = json_push(slices, json_object());
        put_series(lab, object, series);
        json_put_string(object, "change", row->tag);
        json_put_string(object, "text", row->text);
        json_put_format(object, "comparison", "changes/%s.html", series->latest_comparison);
    }
}

json_t *describe_series(Lab *lab, size_t index) {
    enum { MOST_NIGHTS = 400, MOST_RUNS = 20 };
    const LabSeries *series = &lab->series.items[index];
    json_t *summary = allocated(json_object());
    put_series(lab, summary, series);
    json_put_string(summary, "basis", series->runs.items[0]->setup.traits[TRAIT_BASIS]);
    json_put_string(summary, "refresh_rate_hz", series->runs.items[0]->setup.traits[TRAIT_REFRESH_RATE]);
    json_put_integer(summary, "runs", (int64_t)series->runs.count);
    json_put_integer(summary, "night_count", (int64_t)series->nights.count);
    json_t *changes = json_put(summary, "changes", json_array());
    describe_changes(lab, series, NO_INDEX, changes, json_put(summary, "lab_faults", json_array()));
    describe_slices(lab, series, json_put(summary, "slices", json_array()));
    size_t first = series->nights.count > MOST_NIGHTS ? series->nights.count - MOST_NIGHTS : 0;
    json_t *nights = json_put(summary, "nights", json_array()), *trends = json_put(summary, "trends", json_array());
    for (size_t i = first; i < series->nights.count; i++) {
        json_t *night = json_push(nights, json_object()), *others = json_put(night, "others", json_array());
        const Runs *runs = &series->nights.items[i].runs;
        put_origin(night, runs->items[0]);
        for (size_t j = 1; j < runs->count && j < MOST_RUNS; j++)
            json_push(others, link_to(runs->items[j]));
    }
    FOR_EACH(fault, series->faults)
        if (fault->night >= first)
            json_put_string(json_array_get(nights, fault->night - first), "fault", fault->text);
    for (size_t gate = 0; gate < series->gates.count; gate++)
        describe_trend(series, gate, first, json_push(trends, json_object()));
    return summary;
}
