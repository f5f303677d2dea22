#include "analyzer/nightly/repeats.h"

#include "parsers/input/input.h"

bool is_named_as_report(const char *run) {
    return strstr(path_file_name(run), "-report") != NULL;
}

/* "runs/lab/a-report/run-000/report.json", but not "runs/bug-reports/a/report.json" */
static bool is_report_of_a_run(const char *path) {
    Text rest = text_of(path);
    if (text_take(&rest, "runs/"))
        text_split(rest, "/", NULL, &rest);
    return text_holds(rest, "-report");
}

/* The first to come keeps the labels that it got. A copy set aside is where the run will stay. */
static int by_standing(Lab *lab, const Run *a, const Run *b) {
    const char *a_name = record_name(a->path, &lab->arena), *b_name = record_name(b->path, &lab->arena);
    return ORDER_BY(ORDER(a->is_damaged, b->is_damaged),
                    ORDER(is_report_of_a_run(a->path), is_report_of_a_run(b->path)),
                    strcmp(a_name, b_name) ? 0 : ORDER(a->arrival, b->arrival), ORDER(!a->build, !b->build),
                    ORDER(known_or(a->time_ns, INT64_MAX), known_or(b->time_ns, INT64_MAX)))
               ?: ORDER_BY(compare_naturally(record_folder(a->path, &lab->names), record_folder(b->path, &lab->names)),
                           compare_naturally(a->build, b->build), compare_naturally(a_name, b_name),
                           strcmp(b->path, a->path));
}

void mark_repeats(Lab *lab, RecordFiles *files) {
    Recordings recordings = {0};
    VECTOR(RecordFile *) best = {0};
    FOR_EACH(file, *files) {
        const Run *run = file->run;
        if (!run)
            continue;
        Identity identity = run->identity;
        /* A failure has no recording, and is known by its name and number. */
        if (!identity.recording && !known(identity.outline) && run->arrival)
            identity.recording =
                arena_format(&lab->arena, "%s %lld", record_name(run->path, &lab->arena), (long long)run->arrival);
        size_t at = recordings_claim(&recordings, identity, best.count);
        if (at >= best.count) {
            VECTOR_PUSH(best, file);
            continue;
        }
        RecordFile *other = best.items[at];
        bool is_better = by_standing(lab, run, other->run) < 0;
        best.items[at] = is_better ? file : other;
        (is_better ? other : file)->is_repeat = true;
    }
    VECTOR_FREE(best);
    recordings_free(&recordings);
}
