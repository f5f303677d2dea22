/* From the site's files to the history's rows. */
#include "analyzer/comparison/sample.h"
#include "analyzer/nightly/batch.h"
#include "analyzer/nightly/history.h"
#include "analyzer/nightly/record.h"
#include "analyzer/nightly/repeats.h"
#include "analyzer/nightly/skim.h"
#include "analyzer/pipeline/progress.h"
#include "parsers/support/parallel.h"

enum { CHUNK = 256 };

/* Gives the files their runs, and drops from the lab and the history each run whose file is gone, has changed or
 * repeats another. Returns the highest id that is left. */
static int64_t match_runs(History *history, RecordFiles *files, Lab *lab) {
    sqlite3_stmt *removal = history_prepare(history, "DELETE FROM runs WHERE id = ?");
    size_t kept = 0;
    RecordFile *file = NULL;
    FOR_EACH(run, lab->runs) {
        /* Runs were stored in the files' order. */
        bool is_next = file && file < VECTOR_LAST(*files) && strcmp(file[1].path, (*run)->path) == 0;
        file = is_next ? file + 1 : record_file_at(files, (*run)->path);
        if (file && !file->is_repeat && strcmp(file->stamp, (*run)->stamp) == 0) {
            lab->runs.items[kept++] = file->run = *run;
        } else {
            sqlite3_bind_int64(removal, 1, (*run)->id);
            history_step(history, removal);
        }
    }
    sqlite3_finalize(removal);
    return (lab->runs.count = kept) ? lab->runs.items[kept - 1]->id : 0;
}

/* A statement whose parameters are being bound in turn. What is unknown is NULL. */
typedef struct Row {
    sqlite3_stmt *statement;
    int bound;
} Row;

static void bind_text(Row *row, const char *text) {
    sqlite3_bind_text(row->statement, ++row->bound, text, -1, NULL);
}

static void bind_integer(Row *row, int64_t value) {
    known(value) ? (void)sqlite3_bind_int64(row->statement, ++row->bound, value) : bind_text(row, NULL);
}

static void bind_real(Row *row, double value) {
    sqlite3_bind_double(row->statement, ++row->bound, value);
}

typedef struct Storing {
    History *history;
    sqlite3_stmt *run, *metric, *finding, *check;
    Names names;
} Storing;

static const char *tell_broken_rules(const json_t *checks, Names *names) {
    enum { MOST_TOLD = 4 };
    const char *text = NULL;
    for (size_t i = 0, told = 0; i < json_array_size(checks) && told < MOST_TOLD; i++) {
        const json_t *check = json_array_get(checks, i);
        const char *status = json_string_at(check, "status") ?: "pass";
        if (strcmp(status, "pass") != 0 && strcmp(status, "not_applicable") != 0)
            text = names_format(names, "%s%s%s: %s (budget: %s)", text ?: "", told++ ? "; " : "",
                                json_string_at(check, "metric") ?: "", json_string_at(check, "observed") ?: "",
                                json_string_at(check, "expected") ?: "");
    }
    return text;
}

static const char *tell_loss(const json_t *report, Names *names) {
    const json_t *diagnostics = json_at(report, "diagnostics");
    for (size_t i = 0; i < json_array_size(diagnostics); i++) {
        const json_t *diagnostic = json_array_get(diagnostics, i);
        if (compare_strings(json_string_at(diagnostic, "severity"), "error") == 0)
            return names_format(names, "Part of it could not be read. %s: %s",
                                json_string_at(diagnostic, "input") ?: "The input",
                                json_string_at(diagnostic, "message") ?: "");
    }
    return NULL;
}

typedef struct RunResult {
    const char *status, *text;
} RunResult;

/* What its report opens with. One that is about frames, or has no headline, gives its verdict. */
static RunResult result_of(const RecordFile *file, const json_t *report, Names *names) {
    if (!report && file->error)
        return (RunResult){"unreadable",
                           names_format(names, "this folder of the site cannot be read: %s", strerror(file->error))};
    if (!report)
        return (RunResult){"unreadable", "this file is damaged, or is from a later gpuanalyze"};
    const char *loss = tell_loss(report, names), *title = json_string_at(report, "headline.title");
    if (loss)
        return (RunResult){"damaged", loss};
    if (!title || json_string_is(report, "headline.subject", "frames"))
        return (RunResult){json_string_at(report, "verdict.status"), json_string_at(report, "verdict.text")};
    const char *detail = json_string_at(report, "headline.detail");
    return (RunResult){json_string_at(report, "headline.status"),
                       detail ? names_format(names, "%s %s", title, detail) : title};
}

/* A copy of what `metrics` has for the trends that the run's series will most likely show. Looking each up there would
 * take a fifth of a night's time. */
static void bind_figures(Row *row, json_t *metrics) {
    bind_real(row, report_figure(json_object_get(metrics, "duration_p50_ms")));
    json_t *seen = allocated(json_object());
    note_figures(seen, metrics);
    Gates gates = usual_gates(seen);
    bind_integer(row, key_of_gates(&gates));
    for (size_t i = 0; i < MOST_GATES; i++)
        bind_real(row, i < gates.count ? report_figure(json_object_get(metrics, gates.items[i].metric)) : NAN);
    VECTOR_FREE(gates);
    json_decref(seen);
}

static void store_run(Storing *storing, const RecordFile *file, const json_t *report, bool is_failure) {
    Names *names = &storing->names;
    Row row = {storing->run, 0};
    bind_text(&row, file->path);
    bind_text(&row, file->stamp);
    bind_integer(&row, is_failure);
    RunResult result = result_of(file, report, names);
    bind_text(&row, result.status);
    bind_text(&row, result.text);
    bind_integer(&row, report_time_ns(report));
    Setup setup = setup_of(report, names);
    for (size_t i = 0; i < TRAIT_COUNT; i++)
        bind_text(&row, setup.traits[i]);
    bind_text(&row, label_at(report, "run.branch", names));

    bind_text(&row, label_at(report, "run.build", names));
    bind_text(&row, label_at(report, "run.commit", names));
    bind_text(&row, json_string_at(report, "run.url"));
    bind_integer(&row, time_round(json_real_at(report, "metrics.frames")));
    bind_integer(&row, json_integer_at(report, "device.state.thermal_status"));
    bind_integer(&row, json_string_at(report, "device.state.local_time") != NULL);
    bind_text(&row, budget_status(json_at(report, "budget")));
    bind_text(&row, tell_broken_rules(json_at(report, "budget.checks"), names));
    bind_text(&row, report_is_validated(report) ? json_string_at(report, "validation.status") : NULL);
    bind_text(&row, json_string_at(report, "input"));
    const char *chosen_by = json_string_at(report, "verdict.chosen_by");
    bind_integer(&row, json_string_at(report, "run.app") || compare_strings(chosen_by, "flag") == 0);
    /* Runs set aside under a build and a digest came before any that has a number. */
    bind_integer(&row, record_aside(file->path).size > DIGEST_NAME_BYTES ? 0 : report_arrival(report));
    Identity identity = report_identity(report, names);
    bind_text(&row, identity.recording);
    bind_integer(&row, identity.outline);
    bind_figures(&row, json_at(report, "metrics"));
    history_step(storing->history, row.statement);
}

/* Binds the run, the rank, and the entry's text at each of `keys`. */
static Row begin_entry(sqlite3_stmt *statement, int64_t run, size_t rank, const json_t *entry,
                       const char *const *keys) {
    Row row = {statement, 0};
    bind_integer(&row, run);
    bind_integer(&row, (int64_t)rank);
    for (; *keys; keys++)
        bind_text(&row, json_string_at(entry, *keys));
    return row;
}

static void store(Storing *storing, const RecordFile *file, const json_t *report) {
    History *history = storing->history;
    if (json_integer_at(report, "schema") != REPORT_SCHEMA)
        report = NULL;
    store_run(storing, file, report, !report || text_ends(text_of(file->path), FAILURE_FILE));
    int64_t run = sqlite3_last_insert_rowid(history->database);
    const char *name;
    json_t *value;
    json_object_foreach(json_at(report, "metrics"), name, value) {
        Row row = {storing->metric, 0};
        bind_integer(&row, run);
        bind_text(&row, name);
        bind_real(&row, report_figure(value));
        history_step(history, row.statement);
    }
    const json_t *findings = json_at(report, "findings");
    for (size_t i = 0; i < json_array_size(findings); i++) {
        const json_t *finding = json_array_get(findings, i);
        Row row = begin_entry(storing->finding, run, i + 1, finding,
                              (const char *const[]){"signature", "title", "severity", "owner", NULL});
        bind_real(&row, report_figure(json_at(finding, "lost_ms")));
        bind_integer(&row, json_integer_at(finding, "frames"));
        bind_text(&row, json_string_at(finding, "process"));
        history_step(history, row.statement);
    }
    const json_t *checks = report_is_validated(report) ? json_at(report, "validation.checks") : NULL;
    for (size_t i = 0; i < json_array_size(checks); i++)
        history_step(history, begin_entry(storing->check, run, i + 1, json_array_get(checks, i),
                                          (const char *const[]){"id", "status", "observed", NULL})
                                  .statement);
    names_free(&storing->names);
    storing->names = (Names){0};
}

typedef struct Chunk {
    const RecordFile *files[CHUNK];
    json_t *reports[CHUNK];
    size_t count;
} Chunk;

/* Several threads read one chunk of files while the chunk before is stored. */
typedef struct Turn {
    Storing *storing;
    const json_t *shape;
    Chunk *to_read, *to_store;
} Turn;

static void store_or_read(void *context, size_t job, size_t worker) {
    (void)worker;
    const Turn *turn = context;
    if (job) {
        char *path = format_string("%s/%s", turn->storing->history->site, turn->to_read->files[job - 1]->path);
        turn->to_read->reports[job - 1] = report_skim(path, turn->shape);
        free(path);
        return;
    }
    for (size_t i = 0; i < turn->to_store->count; i++) {
        store(turn->storing, turn->to_store->files[i], turn->to_store->reports[i]);
        json_decref(turn->to_store->reports[i]);
    }
    turn->to_store->count = 0;
}

static void store_the_new(History *history, const RecordFiles *files) {
    /* OR IGNORE passes over an entry that lacks what its table requires. */
    Storing storing = {
        .history = history,
        .run = history_prepare(
            history,
            "INSERT INTO runs VALUES (NULL,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?)"),
        .metric = history_prepare(history, "INSERT OR IGNORE INTO metrics VALUES (?,?,?)"),
        .finding = history_prepare(history, "INSERT OR IGNORE INTO findings VALUES (?,?,?,?,?,?,?,?,?)"),
        .check = history_prepare(history, "INSERT OR IGNORE INTO checks VALUES (?,?,?,?,?)")};
    json_t *shape = record_shape();
    Chunk chunks[2] = {0};
    Progress *progress = progress_start("Reading reports");
    size_t next = 0;
    for (size_t turn = 0; !turn || chunks[0].count || chunks[1].count; turn++) {
        Chunk *chunk = &chunks[turn % 2];
        for (; next < files->count && chunk->count < CHUNK && history->failure->code == EXIT_DONE; next++)
            if (!files->items[next].run)
                chunk->files[chunk->count++] = &files->items[next];
        parallel_run(core_count(), 1 + chunk->count, store_or_read,
                     &(Turn){&storing, shape, chunk, &chunks[(turn + 1) % 2]});
    }
    progress_stop(progress);
    json_decref(shape);
    sqlite3_finalize(storing.run);
    sqlite3_finalize(storing.metric);
    sqlite3_finalize(storing.finding);
    sqlite3_finalize(storing.check);
}

void history_update(History *history, RecordFiles *files, Lab *lab) {
    FOR_EACH(file, *files) {
        file->run = NULL;
        file->is_repeat = false;
    }
    history_load_runs(history, lab, 0);
    int64_t last_id = match_runs(history, files, lab);
    store_the_new(history, files);
    history_load_runs(history, lab, last_id);
    match_runs(history, files, lab);
    mark_repeats(lab, files);
    match_runs(history, files, lab);
    history_execute(history, "COMMIT");
}
