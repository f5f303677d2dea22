/* From the history's rows to the lab. */
#include "analyzer/nightly/digests.h"
#include "analyzer/nightly/failure_nights.h"
#include "analyzer/nightly/history.h"

enum { MOST_COLUMNS = 40 };

/* The rows of a query, whose columns are taken in turn. */
typedef struct Rows {
    Lab *lab;
    sqlite3_stmt *query;
    int column;
    const char *names[MOST_COLUMNS]; /* the latest of each column, which the next row mostly repeats */
} Rows;

static bool next_row(History *history, Rows *rows) {
    rows->column = 0;
    return history_step(history, rows->query);
}

static int64_t take_integer(Rows *rows) {
    return column_integer(rows->query, rows->column++);
}

static double take_real(Rows *rows) {
    int column = rows->column++;
    return sqlite3_column_type(rows->query, column) == SQLITE_NULL ? NAN : sqlite3_column_double(rows->query, column);
}

static const char *take_copy(Rows *rows) {
    const char *text = column_text(rows->query, rows->column++);
    return text ? arena_text(&rows->lab->arena, text_of(text)) : NULL;
}

static const char *take_name(Rows *rows) {
    const char **latest = &rows->names[rows->column], *text = column_text(rows->query, rows->column++);
    if (text && !(*latest && strcmp(*latest, text) == 0))
        *latest = names_intern(&rows->lab->names, text_of(text));
    return text ? *latest : NULL;
}

static Run *take_run(Rows *rows) {
    Run *run = ARENA_NEW(&rows->lab->arena, Run);
    run->id = take_integer(rows);
    run->path = take_copy(rows) ?: "";
    run->stamp = take_copy(rows) ?: "";
    run->failed = take_integer(rows);
    run->status = take_name(rows);
    run->text = take_copy(rows);
    run->time_ns = take_integer(rows);
    for (size_t i = 0; i < TRAIT_COUNT; i++)
        run->setup.traits[i] = take_name(rows);
    run->branch = take_name(rows);

    run->build = take_name(rows);
    run->commit = take_name(rows);
    run->url = take_name(rows);
    run->frames = take_integer(rows);
    run->thermal_status = take_integer(rows);
    run->is_bugreport = take_integer(rows);
    run->budget_status = take_name(rows);
    run->budget_text = take_name(rows);
    run->validation_status = take_name(rows);
    run->input = take_name(rows);
    run->names_app = take_integer(rows);
    run->arrival = take_integer(rows);
    run->identity.recording = take_copy(rows);
    run->identity.outline = take_integer(rows);
    run->frame_ms = take_real(rows);
    run->gates_key = take_integer(rows);
    for (size_t i = 0; i < MOST_GATES; i++)
        run->values[i] = take_real(rows);
    run->is_damaged = compare_strings(run->status, "damaged") == 0;
    return run;
}

void history_load_runs(History *history, Lab *lab, int64_t after_id) {
    Rows rows = {.lab = lab, .query = history_prepare(history, "SELECT * FROM runs WHERE id > ? ORDER BY id")};
    sqlite3_bind_int64(rows.query, 1, after_id);
    while (next_row(history, &rows)) {
        Run *run = take_run(&rows);
        VECTOR_PUSH(lab->runs, run);
    }
    sqlite3_finalize(rows.query);
}

/* Dawn's tests draw no frames, and their metrics name them. */
static void name_dawn_runs(History *history, Lab *lab) {
    sqlite3_stmt *query = history_prepare(history, "SELECT group_concat(replace(name, '/dawn_step_wall_ns', ''), ', ') "
                                                   "FROM metrics WHERE run = ? AND name GLOB '*/dawn_step_wall_ns'");
    FOR_EACH(run, lab->runs) {
        const char **traits = (*run)->setup.traits;
        if (traits[TRAIT_BASIS])
            continue;
        sqlite3_bind_int64(query, 1, (*run)->id);
        while (history_step(history, query)) {
            if (column_text(query, 0)) {
                traits[TRAIT_BASIS] = names_intern(&lab->names, text_of("dawn"));
                traits[TRAIT_SCENARIO] = traits[TRAIT_SCENARIO] ?: column_name(query, 0, &lab->names);
            }
        }
    }
    sqlite3_finalize(query);
}

int64_t key_of_gates(const Gates *gates) {
    Key digest = {0};
    FOR_EACH(gate, *gates)
        digest_add(&digest, text_of(gate->metric));
    return (int64_t)(digest.first >> 1);
}

/* A few runs from all along the series tell which metrics it has. */
static void choose_gates(History *history, Lab *lab, LabSeries *series, sqlite3_stmt *query) {
    enum { SAMPLES = 4 };
    json_t *seen = allocated(json_object());
    for (size_t i = 0; i <= SAMPLES; i++) {
        sqlite3_bind_int64(query, 1, series->runs.items[(series->runs.count - 1) * i / SAMPLES]->id);
        while (history_step(history, query))
            json_put_boolean(seen, column_name(query, 0, &lab->names) ?: "", true);
    }
    series->gates = usual_gates(seen);
    FOR_EACH(gate, series->gates)
        gate->metric = names_intern(&lab->names, text_of(gate->metric));
    json_decref(seen);
}

static void load_figures(History *history, Lab *lab) {
    sqlite3_stmt *names = history_prepare(history, "SELECT name FROM metrics WHERE run = ? ORDER BY name");
    sqlite3_stmt *query = history_prepare(history, "SELECT value FROM metrics WHERE run = ? AND name = ?");
    FOR_EACH(series, lab->series) {
        choose_gates(history, lab, series, names);
        int64_t key = key_of_gates(&series->gates);
        FOR_EACH(run, series->runs) {
            for (size_t i = 0; (*run)->gates_key != key && i < series->gates.count && i < MOST_GATES; i++) {
                sqlite3_bind_int64(query, 1, (*run)->id);
                sqlite3_bind_text(query, 2, series->gates.items[i].metric, -1, NULL);
                (*run)->values[i] = history_step(history, query) ? sqlite3_column_double(query, 0) : NAN;
                sqlite3_reset(query);
            }
        }
    }
    sqlite3_finalize(names);
    sqlite3_finalize(query);
}

typedef struct StoredFinding {
    const char *signature, *severity, *process;
    double lost_ms;
} StoredFinding;

typedef VECTOR(StoredFinding) StoredFindings;

/* In one pass, while the runs are still in order of id. */
static StoredFindings load_findings(History *history, Lab *lab) {
    StoredFindings findings = {0};
    VECTOR_RESERVE(findings, lab->runs.count + 1);
    Rows rows = {.lab = lab,
                 .query = history_prepare(
                     history, "SELECT run, signature, severity, process, lost_ms FROM findings ORDER BY run, rank")};
    for (size_t at = 0; next_row(history, &rows);) {
        int64_t id = take_integer(&rows);
        while (at < lab->runs.count && lab->runs.items[at]->id < id)
            at++;
        Run *run = at < lab->runs.count ? lab->runs.items[at] : NULL;
        if (!run || run->id != id)
            continue;
        if (!run->finding_count++)
            run->first_finding = findings.count;
        StoredFinding finding = {.signature = take_name(&rows) ?: ""};
        finding.severity = take_name(&rows);
        finding.process = take_name(&rows);
        finding.lost_ms = sqlite3_column_double(rows.query, rows.column);
        VECTOR_PUSH(findings, finding);
    }
    sqlite3_finalize(rows.query);
    return findings;
}

static void add_problems(History *history, Lab *lab, const StoredFindings *findings) {
    sqlite3_stmt *query =
        history_prepare(history, "SELECT title, owner FROM findings WHERE run = ? ORDER BY rank LIMIT 1 OFFSET ?");
    FOR_EACH(run, lab->runs) {
        for (size_t i = 0; i < (*run)->finding_count; i++) {
            const StoredFinding *finding = &findings->items[(*run)->first_finding + i];
            Problem *problem = lab_problem(lab, finding->signature);
            if (!problem->title) {
                problem->title = problem->signature;
                sqlite3_bind_int64(query, 1, (*run)->id);
                sqlite3_bind_int64(query, 2, (int64_t)i);
                while (history_step(history, query)) {
                    problem->title = column_name(query, 0, &lab->names) ?: problem->title;
                    problem->owner = column_name(query, 1, &lab->names);
                }
            }
            problem->is_serious |= compare_strings(finding->severity, "info") != 0;
            problem->is_error |= compare_strings(finding->severity, "error") == 0;
            problem_add(lab, problem, *run, finding->process, finding->lost_ms);
        }
    }
    sqlite3_finalize(query);
}

/* Newest first, and no further back than a device's history, or the start of each of its faults. */
static void load_checks(History *history, Lab *lab) {
    sqlite3_stmt *query = history_prepare(history, "SELECT id, status, observed FROM checks WHERE run = ? "
                                                   "ORDER BY status = 'fail' DESC, status = 'pass', rank");
    for (size_t i = lab->runs.count; i--;) {
        const Run *run = lab->runs.items[i];
        GpuDevice *device = run->validation_status ? lab_gpu_device(lab, run) : NULL;
        if (!device || !gpu_device_needs(device))
            continue;
        sqlite3_bind_int64(query, 1, run->id);
        while (history_step(history, query))
            gpu_device_add(device, run,
                           (GpuCheckState){.id = column_name(query, 0, &lab->names) ?: "",
                                           .status = column_name(query, 1, &lab->names) ?: "",
                                           .observed = column_name(query, 2, &lab->names)});
    }
    sqlite3_finalize(query);
}

void history_load(History *history, Lab *lab) {
    history_execute(history, "BEGIN");
    name_dawn_runs(history, lab);
    StoredFindings findings = load_findings(history, lab);
    lab_order_arrivals(lab);
    failure_nights_load(lab, history->site);
    lab_arrange(lab);
    load_figures(history, lab);
    add_problems(history, lab, &findings);
    VECTOR_FREE(findings);
    load_checks(history, lab);
    history_execute(history, "COMMIT");
}
