/* The log's events: on the timeline, in our own words, and as findings where one speaks for itself. */
#include "analyzer/clocks/time_range.h"
#include "analyzer/frames/skipped.h"
#include "analyzer/freezes/freezes.h"
#include "analyzer/metrics/apps.h"
#include "analyzer/threads/processes.h"
#include "analyzer/triage/triage.h"
#include "parsers/support/calendar.h"
#include "reports/words/numbers.h"

enum { MOST_PAGE_EVENTS = 5000, MOST_EXAMPLES = 3 };

#define X(id, name) #name,
static const char *const kind_names[] = {LOG_KINDS(X)};
#undef X

static int by_time(const void *left, const void *right) {
    const Logged *a = left, *b = right;
    return ORDER(when_scale(a->end), when_scale(b->end)) ?: ORDER(when_ns(a->end), when_ns(b->end)) ?: ORDER(a->event->kind, b->event->kind) ?: ORDER(a->event->pid, b->event->pid) ?: ORDER(a->event->tid, b->event->tid) ?: strcmp(a->event->message, b->event->message) ?: strcmp(a->event->tag, b->event->tag) ?: compare_strings(a->process, b->process);
}

/* The same lines can be in two inputs, and the events buffer repeats some of the main one's. */
static bool repeats(const Logged *logged, const Logged *earlier) {
    int64_t apart_ns = time_distance(when_ns(logged->end), when_ns(earlier->end));
    return !logged->freeze && apart_ns <= 10 * MILLISECOND_NS &&
           (logged->duration_ns == earlier->duration_ns ||
            time_distance(logged->duration_ns, earlier->duration_ns) <= 2 * MILLISECOND_NS);
}

static void drop_repeats(Triage *triage) {
    Map latest = {0};
    size_t kept = 0;
    FOR_EACH(logged, triage->log) {
        const LogEvent *event = logged->event;
        Key key = KEY(event->kind, event->subject ? (intptr_t)event->subject : event->pid);
        size_t earlier = map_get(&latest, key);
        if (earlier != NO_INDEX && repeats(logged, &triage->log.items[earlier]))
            continue;
        map_put(&latest, key, kept);
        triage->log.items[kept++] = *logged;
    }
    triage->log.count = kept;
    map_free(&latest);
}

/* Each once, and beside the frames even where only a dump or a trace tells of it. */
static void place_anrs(Analysis *analysis) {
    static const LogEvent unlogged = {.kind = LOG_ANR, .pid = UNKNOWN, .tid = UNKNOWN, .tag = "", .message = ""};
    FOR_EACH(freeze, analysis->freezes->all)
        if (freeze->event || (freeze->is_anr && freeze->process && analysis->timeline.frames.count))
            VECTOR_PUSH(analysis->triage->log,
                        (Logged){freeze->event ?: &unlogged, freeze->process, freeze->when, UNKNOWN, true, freeze});
}

void log_place_events(Analysis *analysis) {
    Triage *triage = analysis->triage;
    FOR_EACH(capture, analysis->bundle->captures) {
        LogRate rate = LOG_RATE(analysis, *capture);
        FOR_EACH(event, (*capture)->system.log_events) {
            if (event->kind == LOG_ANR)
                continue;
            Logged logged = {event,
                             event->subject,
                             local_clock_of_log(analysis->selection.local_clock, *capture, event->time),
                             known_or(event->duration_ns, skipped_ns(&rate, event)),
                             true,
                             NULL};
            if (!logged.process && known(event->pid))
                logged.process = analysis_process_name(analysis, *capture, event->pid);
            logged.is_in_range = selection_has_when(analysis, when_earlier(logged.end, known_or(logged.duration_ns, 0)),
                                                    logged.duration_ns);
            VECTOR_PUSH(triage->log, logged);
        }
    }
    place_anrs(analysis);
    VECTOR_SORT(triage->log, by_time);
    drop_repeats(triage);
}

/* With none of the line's own text, which can hold anything. */
static const char *sentence_of(const Analysis *analysis, const Logged *logged) {
    Arena *arena = analysis->scratch;
    const LogEvent *event = logged->event;
    const char *process = process_label(analysis->scratch, logged->process, event->pid);
    CalendarText length = calendar_format_span(logged->duration_ns);
    switch (event->kind) {
    case LOG_DAVEY:
        return arena_format(arena, "a frame of %s in %s", length.text, process);
    case LOG_SKIPPED_FRAMES:
        return arena_format(arena, "%lld frames skipped in %s", (long long)event->frames, process);
    case LOG_GC:
        return arena_format(arena, "a GC pause of %s in %s", length.text, process);
    case LOG_LOCK:
        return arena_format(arena, "a %slock wait of %s in %s",
                            known(event->tid) && event->tid == event->pid ? "main-thread " : "", length.text, process);
    case LOG_SLOW_DISPATCH:
        return arena_format(arena, "a slow dispatch of %s in %s", length.text, process);
    case LOG_ANR:
        return format_joined(arena, arena_format(arena, "an ANR in %s", process), ", ",
                             freeze_in_brief(arena, logged->freeze));
    case LOG_LOW_MEMORY_KILL:
        return arena_format(arena, "a low-memory kill of %s", process);
    case LOG_LAUNCH:
        return arena_format(arena, "a launch of %s that took %s", process, length.text);
    default:
        return logged->process ? arena_format(arena, "a GPU fault in %s", process) : "a GPU fault";
    }
}

json_t *log_describe_event(const Analysis *analysis, const Logged *logged) {
    const LogEvent *event = logged->event;
    json_t *object = json_object();
    json_put_string(object, "kind", kind_names[event->kind]);
    json_put_string(object, "text", sentence_of(analysis, logged));
    json_put_string(object, "process", logged->process);
    json_put_integer(object, "pid", event->subject ? UNKNOWN : event->pid);
    describe_when(analysis, object, when_earlier(logged->end, known_or(logged->duration_ns, 0)));
    json_put_integer(object, "duration_ns", logged->duration_ns);
    if (!analysis->request->redact && *event->message)
        json_put_format(object, "line", "%s%s%s", event->tag, *event->tag ? ": " : "", event->message);
    return object;
}

typedef struct Tally {
    int64_t count;
    const Logged *examples[MOST_EXAMPLES]; /* the longest, else the latest */
} Tally;

static void tally_add(Tally *tally, const Logged *logged) {
    tally->count++;
    for (size_t i = 0; i < MOST_EXAMPLES && logged; i++) {
        const Logged *kept = tally->examples[i];
        if (!kept || logged->duration_ns >= kept->duration_ns)
            tally->examples[i] = logged, logged = kept;
    }
}

static Finding *add_finding(Analysis *analysis, const Tally *tally, FindingId id) {
    Finding *finding = finding_add(analysis, id);
    for (size_t i = 0; i < MOST_EXAMPLES && tally->examples[i]; i++) {
        const Logged *logged = tally->examples[i];
        json_t *evidence = finding_add_evidence(finding, "The log has %s.", sentence_of(analysis, logged));
        describe_when(analysis, evidence, when_earlier(logged->end, known_or(logged->duration_ns, 0)));
    }
    return finding;
}

static const char *times(Analysis *analysis, int64_t count) {
    return count == 1 ? "once" : count == 2 ? "twice" : arena_format(&analysis->arena, "%lld times", (long long)count);
}

/* For the app that the report is about or, where the log is all there is, the one that was held up longest. */
static void add_skipped_frames(Analysis *analysis, const Logged *longest) {
    const App *app = analysis->apps.chosen;
    const char *process = app ? app->process : longest->process;
    int64_t pid = app ? app->pid : longest->event->pid;
    Tally tally = {0};
    FOR_EACH(logged, analysis->triage->log)
        if (logged->event->kind == LOG_SKIPPED_FRAMES && logged->is_in_range && logged->process == process &&
            (process || logged->event->pid == pid))
            tally_add(&tally, logged);
    if (!tally.count)
        return;
    Finding *finding = add_finding(analysis, &tally, FINDING_skipped_frames);
    /* The findings of the app's frames have the rest of what it lost. */
    if (app && app->lost_is_estimate && !(app_totals_lost_ms(app) >= app->lost_ms))
        finding->lost_ns = time_round(1e6 * (app->lost_ms - fmax(app_time_lost_ms(&analysis->apps, app), 0)));
    finding->process = process;
    finding->signature = arena_format(&analysis->arena, "%s:%s", finding->id, process ? process : "");
    bool is_the_rest = app && finding->lost_ns > 0 && app_time_lost_ms(&analysis->apps, app) > 0;
    finding->title =
        arena_format(&analysis->arena, "The main thread stalled %s, for %sabout %s%s%s", times(analysis, tally.count),
                     tally.count > 1 && !is_the_rest ? "up to " : "",
                     calendar_format_span(is_the_rest ? finding->lost_ns : tally.examples[0]->duration_ns).text,
                     is_the_rest ? " more than its late frames lost" : "", stalls_caveat(app));
}

void log_add_findings(Analysis *analysis) {
    Arena *arena = &analysis->arena;
    Tally tallies[LOG_KIND_COUNT] = {0};
    FOR_EACH(logged, analysis->triage->log) {
        LogKind kind = logged->event->kind;
        bool is_of_the_device = kind == LOG_LOW_MEMORY_KILL || kind == LOG_GPU_FAULT;
        /* A whole `Davey!` line is a frame, and is judged with the others. */
        if (logged->is_in_range && !logged->event->stats &&
            (is_of_the_device || selection_has_process(analysis, logged->event->pid, logged->process)))
            tally_add(&tallies[kind], logged);
    }
    const Tally *faults = &tallies[LOG_GPU_FAULT], *kills = &tallies[LOG_LOW_MEMORY_KILL];
    const Tally *frozen = &tallies[LOG_DAVEY];
    if (frozen->count)
        add_finding(analysis, frozen, FINDING_davey)->title = arena_format(
            arena, "A frame froze %s, for %s%s", times(analysis, frozen->count), frozen->count > 1 ? "up to " : "",
            calendar_format_span(frozen->examples[0]->duration_ns).text);
    if (faults->count)
        add_finding(analysis, faults, FINDING_gpu_fault)->title =
            arena_format(arena, "The log tells of a GPU fault %s", times(analysis, faults->count));
    if (kills->count)
        add_finding(analysis, kills, FINDING_low_memory_kill)->title =
            arena_format(arena, "The system killed a process to free memory %s", times(analysis, kills->count));
    if (tallies[LOG_SKIPPED_FRAMES].count)
        add_skipped_frames(analysis, tallies[LOG_SKIPPED_FRAMES].examples[0]);
}

static void count_kinds(const Analysis *analysis, int64_t *counts) {
    FOR_EACH(logged, analysis->triage->log)
        counts[logged->event->kind] += logged->is_in_range && *logged->event->message;
}

void triage_describe_log(const Analysis *analysis, json_t *summary) {
    int64_t counts[LOG_KIND_COUNT] = {0}, lines = 0;
    FOR_EACH(capture, analysis->bundle->captures)
        lines += (*capture)->system.log_lines;
    count_kinds(analysis, counts);
    json_t *object = json_put(summary, "log_counts", lines ? json_object() : json_null());
    for (size_t kind = 0; lines && kind < LOG_KIND_COUNT; kind++)
        json_put_integer(object, kind_names[kind], counts[kind]);
}

void log_describe_events(const Analysis *analysis, json_t *detail) {
    int64_t counts[LOG_KIND_COUNT] = {0};
    count_kinds(analysis, counts);
    /* No kind crowds the others out of the page. The latest are kept: a report is taken soon after what it is about. */
    json_t *events = json_put(detail, "log_events", json_array());
    FOR_EACH(logged, analysis->triage->log)
        if (logged->is_in_range && counts[logged->event->kind]-- <= MOST_PAGE_EVENTS / LOG_KIND_COUNT)
            json_push(events, log_describe_event(analysis, logged));
}
