/* Does each job once. A receipt, written last, tells what a job's reports were made from. Beside the job's place is its
 * stamp, which is locked while the job is done and tells what stat said of the input, to save reading it again. */
#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include "analyzer/nightly/batch.h"
#include "analyzer/nightly/files.h"
#include "analyzer/nightly/record.h"
#include "analyzer/pipeline/output.h"
#include "parsers/input/input.h"

json_t *receipt_load(const Batch *batch, const Job *job) {
    char *path = format_string("%s/%s/" RECEIPT_FILE, batch->site, job->place);
    json_t *receipt = json_load_file(path, 0, NULL);
    free(path);
    return receipt;
}

static const char *stamp_path(Arena *arena, const Batch *batch, const Job *job) {
    return arena_format(arena, "%s/%s/.%s.stamp", batch->site, path_folder(arena, job->place),
                        path_file_name(job->place));
}

/* NULL if the input cannot be read whole, and so cannot be known to be the same. */
static const char *digest_of_input(Arena *arena, const Job *job, DigestOf what) {
    Key digest = {0};
    bool is_whole = digest_add_tree(&digest, job->input, what);
    FOR_EACH(trace, job->traces) {
        digest_add(&digest, text_of(path_file_name(*trace)));
        is_whole &= digest_add_tree(&digest, *trace, what);
    }
    return is_whole ? digest_text(arena, digest) : NULL;
}

static const char *digest_of_options(Arena *arena, const Batch *batch, const Job *job) {
    Key digest = batch->options;
    char *defaults = allocated(json_dumps(job->defaults, JSON_SORT_KEYS));
    digest_add(&digest, text_of(defaults));
    free(defaults);
    return digest_text(arena, digest);
}

/* Whether the receipt is for these options, and each file that it lists is still there, whole. */
static bool receipt_holds(Arena *arena, const Batch *batch, const Job *job, json_t *receipt) {
    const char *name;
    json_t *size;
    json_object_foreach(json_at(receipt, "files"), name, size) {
        if (file_size(arena_format(arena, "%s/%s/%s", batch->site, job->place, name)) != json_integer_value(size))
            return false;
    }
    return json_string_at(receipt, "input") &&
           compare_strings(json_string_at(receipt, "options"), digest_of_options(arena, batch, job)) == 0;
}

static const char *stamp_text(Arena *arena, const char *status, const json_t *receipt) {
    return arena_format(arena, "%s %s\n", status ?: "", json_string_at(receipt, "input") ?: "");
}

static bool is_needed(void *state, size_t task) {
    const Batch *batch = state;
    const Job *job = &batch->jobs.items[task];
    Arena arena = {0};
    char stamp[80] = "";
    FILE *file = fopen(stamp_path(&arena, batch, job), "r");
    json_t *receipt = file && fgets(stamp, sizeof stamp, file) ? receipt_load(batch, job) : NULL;
    const char *status = receipt ? digest_of_input(&arena, job, DIGEST_OF_STATUS) : NULL;
    bool is_done =
        status && strcmp(stamp, stamp_text(&arena, status, receipt)) == 0 && receipt_holds(&arena, batch, job, receipt);
    if (file)
        fclose(file);
    json_decref(receipt);
    arena_free(&arena);
    return !is_done;
}

static bool differ(const json_t *left, const json_t *right, const char *key) {
    const char *a = json_string_at(left, key), *b = json_string_at(right, key);
    return a && b && strcmp(a, b) != 0;
}

static const char *place_aside(Work *work, const json_t *recording) {
    Arena *arena = &work->batch->arena;
    const char *build = json_string_at(recording, "build") ?: "", *time = json_string_at(recording, "time") ?: "";
    return arena_format(arena, "%s@%s", work->folder,
                        digest_name(arena, build, arena_format(arena, "%s %s", build, time)));
}

/* A lab may give each night's bundle the same name. Then the earlier night's reports are history, and are moved aside
 * instead of being replaced. Macrobenchmark's results alone have no time to tell by. */
void work_make_room(Work *work, const json_t *summary) {
    Names names = {0};
    json_t *recording = allocated(json_object());
    const json_t *earlier = json_at(work->receipt, "recording");
    json_put_string(recording, "input", json_string_at(work->receipt, "input"));
    json_put_string(recording, "build", label_at(summary, "run.build", &names));
    json_put(recording, "time", json_of_decimal(report_time_ns(summary)));
    bool is_benchmark = compare_strings(json_string_at(summary, "verdict.basis"), "macrobenchmark") == 0;
    if (differ(earlier, recording, "input") && differ(earlier, recording, "build") &&
        (is_benchmark || differ(earlier, recording, "time"))) {
        const char *aside = place_aside(work, earlier);
        remove_tree(aside);
        remove_tree(path_join(&work->batch->arena, work->folder, FAILURE_FILE));
        if (rename(work->folder, aside) != 0)
            fail_with(work->failure, EXIT_DATA, "cannot write %s: %s", aside, strerror(errno));
    }
    remove_tree(place_aside(work, recording));
    json_put(work->receipt, "recording", recording);
    names_free(&names);
}

bool write_failure(const Job *job, const char *folder, Ending ending, const char *reason, Failure *failure) {
    json_t *record = allocated(json_object());
    json_put_integer(record, "schema", REPORT_SCHEMA);
    json_put(record, "run", json_incref(job->defaults));
    json_t *verdict = json_put(record, "verdict", json_object());
    json_put_string(verdict, "status",
                    ending == ENDING_CRASHED     ? "crashed"
                    : ending == ENDING_TIMED_OUT ? "timed_out"
                                                 : "unreadable");
    json_put_string(verdict, "text", reason);
    json_put_string(record, "input", job->name);
    bool is_written = json_save(folder, FAILURE_FILE, record, failure);
    json_decref(record);
    return is_written;
}

/* Lists the job's files in the receipt, and removes what an earlier or an interrupted attempt left among them. */
static void take_stock(Work *work) {
    static const char *const own[] = {"report.html", REPORT_FILE, "frames.json"};
    Arena *arena = &work->batch->arena;
    json_t *files = json_put(work->receipt, "files", json_object()), *kept = allocated(json_object());
    json_t *own_names = allocated(json_object()), *reports = json_at(work->receipt, "reports");
    for (size_t i = 0; i < COUNT_OF(own); i++)
        json_put_boolean(own_names, own[i], true);
    for (size_t i = 0; i < json_array_size(reports); i++) {
        const char *folder = json_string_at(json_array_get(reports, i), "folder");
        for (size_t j = 0; j < COUNT_OF(own); j++) {
            const char *name = path_join(arena, folder, own[j]);
            json_put_integer(files, name, file_size(path_join(arena, work->folder, name)));
            json_put_boolean(kept, *folder ? folder : name, true);
        }
        if (*folder)
            folder_keep_only(path_join(arena, work->folder, folder), own_names);
    }
    json_put_boolean(kept, RECEIPT_FILE, true);
    folder_keep_only(work->folder, kept);
    json_decref(own_names);
    json_decref(kept);
}

/* What was made of an earlier, sound input stays beside the record of the failure. */
static void note_failure(Work *work, Ending ending, const char *reason) {
    json_put_string(work->receipt, "failure", reason);
    if (write_failure(work->job, work->folder, ending, reason, work->failure))
        json_put_integer(json_put(work->receipt, "files", json_object()), FAILURE_FILE,
                         file_size(path_join(&work->batch->arena, work->folder, FAILURE_FILE)));
}

/* Until it is finished, the receipt says only which recording the place holds. */
static Work work_begin(Batch *batch, const Job *job, const json_t *earlier, Failure *failure) {
    Work work = {batch, job, path_join(&batch->arena, batch->site, job->place), allocated(json_object()), failure};
    json_put_integer(work.receipt, "schema", REPORT_SCHEMA);
    json_put(work.receipt, "recording", json_incref(json_at(earlier, "recording")) ?: json_null());
    json_put(work.receipt, "reports", json_array());
    return work;
}

static bool save_receipt(const Work *work) {
    return work->failure->code == EXIT_DONE && json_save(work->folder, RECEIPT_FILE, work->receipt, work->failure);
}

/* Returns the new receipt. */
static json_t *redo(Batch *batch, const Job *job, const json_t *earlier, const char *input, Failure *failure) {
    Work work = work_begin(batch, job, earlier, failure);
    if (earlier && !save_receipt(&work))
        return work.receipt;
    json_put_string(work.receipt, "input", input);
    json_put_string(work.receipt, "options", digest_of_options(&batch->arena, batch, job));
    const char *reason = work_write_reports(&work);
    if (failure->code == EXIT_DONE)
        reason ? note_failure(&work, ENDING_DONE, reason) : take_stock(&work);
    save_receipt(&work);
    return work.receipt;
}

/* The arena and the lock go with the process. */
static bool do_job(void *state, size_t task, Failure *failure) {
    Batch *batch = state;
    Arena *arena = &batch->arena;
    const Job *job = &batch->jobs.items[task];
    const char *path = stamp_path(arena, batch, job);
    if (!output_make_folder(path_folder(arena, path), failure))
        return false;
    int stamp = open(path, O_RDWR | O_CREAT, 0666);
    if (stamp < 0)
        return fail_with(failure, EXIT_DATA, "cannot write %s: %s", path, strerror(errno));
    flock(stamp, LOCK_EX);
    const char *status = digest_of_input(arena, job, DIGEST_OF_STATUS);
    const char *input = digest_of_input(arena, job, DIGEST_OF_BYTES);
    json_t *earlier = receipt_load(batch, job);
    bool is_done =
        receipt_holds(arena, batch, job, earlier) && !compare_strings(json_string_at(earlier, "input"), input);
    json_t *receipt = is_done ? json_incref(earlier) : redo(batch, job, earlier, input, failure);
    if (failure->code == EXIT_DONE)
        dprintf(stamp, "%s", stamp_text(arena, status, receipt));
    json_decref(receipt);
    json_decref(earlier);
    return !is_done;
}

/* A crash or a timeout may be the machine's fault, so its receipt names no input and the job is tried again. */
static void finish(void *state, size_t task, Ending ending, const char *reason, Failure *failure) {
    Batch *batch = state;
    Job *job = &batch->jobs.items[task];
    job->ending = ending;
    if (!reason)
        return;
    json_t *earlier = receipt_load(batch, job);
    Work work = work_begin(batch, job, earlier, failure);
    note_failure(&work, ending, reason);
    save_receipt(&work);
    json_decref(work.receipt);
    json_decref(earlier);
}

bool batch_work(Batch *batch, Failure *failure) {
    Workers workers = {
        batch->jobs.count, batch->at_once, batch->timeout_s, "Analysed", batch, is_needed, do_job, finish};
    return output_make_folder(batch->site, failure) && workers_run(&workers, failure);
}
