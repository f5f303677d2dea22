#include "analyzer/nightly/site.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include "analyzer/nightly/batch.h"
#include "analyzer/nightly/comparisons.h"
#include "analyzer/nightly/describe.h"
#include "analyzer/nightly/failure_nights.h"
#include "analyzer/nightly/history.h"
#include "analyzer/nightly/owned.h"
#include "analyzer/pipeline/output.h"
#include "reports/site/site.h"

/* One of the many of its kind. */
typedef struct Page {
    const char *folder, *name;
    json_t *(*describe)(Lab *lab, size_t index);
    size_t index;
    Renderer *render;
} Page;

typedef VECTOR(Page) Pages;

#define NEXT_HISTORY_FILE ".history.sqlite.next"

typedef struct Site {
    const char *folder;
    Lab lab;
    Pages fresh, existing;
    const Pages *in_hand;
    size_t shares;
    json_t *kept; /* the names of the pages that are current */
} Site;

/* True if the file is of no use, and the failure has been taken back. */
static bool load_from(Site *site, const char *file, RecordFiles *files, Failure *failure) {
    History history;
    if (history_open(&history, site->folder, file, failure)) {
        history_update(&history, files, &site->lab);
        history_load(&history, &site->lab);
    }
    bool starts_again = history.needs_rebuilding && strcmp(file, HISTORY_FILE) == 0;
    history_close(&history);
    if (starts_again) {
        lab_free(&site->lab);
        free(failure->message);
        *failure = (Failure){0};
    }
    return starts_again;
}

/* The history holds nothing that the reports do not. One that cannot be updated is made anew and renamed into place,
 * which leaves a reader of the old one undisturbed. */
static bool load_lab(Site *site, RecordFiles *files, Failure *failure) {
    Arena arena = {0};
    const char *path = path_join(&arena, site->folder, HISTORY_FILE),
               *next = path_join(&arena, site->folder, NEXT_HISTORY_FILE);
    unlink(next);
    unlink(arena_format(&arena, "%s-journal", next));
    if (file_size(path) <= 0 || load_from(site, HISTORY_FILE, files, failure)) {
        load_from(site, NEXT_HISTORY_FILE, files, failure);
        if (failure->code == EXIT_DONE)
            unlink(arena_format(&arena, "%s-journal", path));
        if (failure->code == EXIT_DONE && rename(next, path) != 0)
            fail_with(failure, EXIT_DATA, "cannot write %s: %s", path, strerror(errno));
        unlink(next);
    }
    arena_free(&arena);
    return failure->code == EXIT_DONE;
}

static void add_page(Site *site, Page page) {
    page.name = arena_format(&site->lab.arena, "%s.html", page.name);
    json_put_boolean(site->kept, page.name, true);
    const char *path = arena_format(&site->lab.arena, "%s/%s/%s", site->folder, page.folder, page.name);
    Pages *pages = known(file_size(path)) ? &site->existing : &site->fresh;
    VECTOR_PUSH(*pages, page);
}

static void list_pages(Site *site) {
    Lab *lab = &site->lab;
    for (size_t i = 0; i < lab->series.count; i++)
        add_page(site, (Page){"series", lab->series.items[i].page, describe_series, i, render_series_page});
    for (size_t i = 0; i < lab->nights.count; i++)
        add_page(site, (Page){"lists", lab->nights.items[i].page, describe_night, i, render_night_page});
    for (size_t i = 0; i < lab->problems.count; i++)
        if (problem_page(lab, &lab->problems.items[i]))
            add_page(site, (Page){"lists", problem_page(lab, &lab->problems.items[i]), describe_problem, i,
                                  render_problem_page});
    for (size_t i = 1; i <= pages_of_runs(lab); i++)
        add_page(site, (Page){"lists", arena_format(&lab->arena, "runs-%zu", i), describe_runs, i, render_runs_page});
}

/* A night's page ends with a digest of what it was made from. */
static bool is_current(Site *site, const Page *page) {
    if (page->describe != describe_night)
        return false;
    Arena *arena = &site->lab.arena;
    Text mark = text_of(arena_format(arena, SOURCES_MARK, night_sources(&site->lab, page->index)));
    char *end = arena_allocate(arena, mark.size, 1);
    FILE *file = fopen(arena_format(arena, "%s/%s/%s", site->folder, page->folder, page->name), "rb");
    bool is_same = file && fseek(file, -(long)mark.size, SEEK_END) == 0 && fread(end, mark.size, 1, file) == 1 &&
                   memcmp(end, mark.data, mark.size) == 0;
    if (file)
        fclose(file);
    return is_same;
}

static bool write_share(void *state, size_t share, Failure *failure) {
    Site *site = state;
    bool is_good = true;
    for (size_t i = share; is_good && i < site->in_hand->count; i += site->shares) {
        const Page *page = &site->in_hand->items[i];
        if (site->in_hand == &site->existing && is_current(site, page))
            continue;
        Document document = {.summary = page->describe(&site->lab, page->index)};
        Rendition file = {page->render, path_join(&site->lab.arena, site->folder, page->folder), page->name};
        is_good = output_write(&document, &file, 1, failure);
        json_decref(document.summary);
    }
    return is_good;
}

static void finish_share(void *state, size_t share, Ending ending, const char *reason, Failure *failure) {
    (void)share, (void)ending;
    if (reason)
        fail_with(failure, EXIT_DATA, "cannot write the pages of %s: %s", ((Site *)state)->folder, reason);
}

/* "scroll-on-Pixel-8-0123456789ab.html" or "runs-12.html" */
static bool is_named_as_page(Text name) {
    enum { ENDING_SIZE = 5 };
    if (!text_ends(name, ".html") && !text_ends(name, ".json"))
        return false;
    name.size -= ENDING_SIZE;
    if (text_starts(name, "runs-") && strspn(name.data + strlen("runs-"), "0123456789") == name.size - strlen("runs-"))
        return true;
    return name.size >= DIGEST_NAME_BYTES &&
           strspn(name.data + name.size - DIGEST_NAME_BYTES, "0123456789abcdef") == DIGEST_NAME_BYTES;
}

/* Removes the pages of ours that nothing links to. */
static void sweep(Site *site, const char *subfolder) {
    Arena *arena = &site->lab.arena;
    const char *folder = path_join(arena, site->folder, subfolder);
    Strings names = {0};
    folder_list(arena, folder, &names);
    FOR_EACH(name, names) {
        const char *path = path_join(arena, folder, *name);
        if (is_named_as_page(text_of(*name)) && !json_object_get(site->kept, *name) && file_size(path) > 0 &&
            file_is_ours(path))
            unlink(path);
    }
    VECTOR_FREE(names);
}

static bool write_all(Site *site, const Pages *pages, Failure *failure) {
    site->in_hand = pages;
    Workers workers = {
        site->shares, site->shares, USUAL_TIMEOUT_S, "Writing pages:", site, NULL, write_share, finish_share};
    return !pages->count || workers_run(&workers, failure);
}

/* New pages come first and the front page last, so that an interruption leaves no link to a page that is not there. */
static bool write_pages(Site *site, json_t *summary, Failure *failure) {
    Lab *lab = &site->lab;
    list_pages(site);
    if (!comparisons_write(lab, site->folder, site->shares, site->kept, failure) ||
        !write_all(site, &site->fresh, failure) || !write_all(site, &site->existing, failure))
        return false;
    Document document = {.summary = summary};
    describe_lab(lab, &document);
    const Rendition files[] = {{render_nights_page, path_join(&lab->arena, site->folder, "lists"), "nights.html"},
                               {render_grid_page, site->folder, "grid.html"},
                               {render_problems_page, site->folder, "problems.html"},
                               {render_front_page, site->folder, "index.html"}};
    bool is_written = output_write(&document, files, COUNT_OF(files), failure);
    json_decref(document.detail);
    static const char *const folders[] = {"series", "changes", "lists"};
    for (size_t i = 0; is_written && i < COUNT_OF(folders); i++)
        sweep(site, folders[i]);
    return is_written;
}

static void tidy_places(Arena *arena, const char *site, const RecordFiles *files) {
    const char *tidied = "";
    FOR_EACH(file, *files) {
        Text place = record_place(file->path);
        if (file->is_repeat && place.size && !text_is(place, tidied))
            place_tidy(site, tidied = arena_text(arena, place));
    }
}

bool site_index(const char *folder, json_t *summary, size_t at_once, Failure *failure) {
    int lock = open(folder, O_RDONLY | O_DIRECTORY);
    if (lock < 0)
        return fail_with(failure, EXIT_DATA, "cannot read the site %s: %s", folder, strerror(errno));
    /* The files are listed under the lock, so whoever is last sees all. Where a file system has no locks for folders,
     * SQLite's own still keep the history whole. */
    flock(lock, LOCK_EX);
    Arena arena = {0};
    Site site = {.folder = folder, .shares = at_once, .kept = allocated(json_object())};
    RecordFiles files = record_files_find(&arena, folder);
    bool is_good = files.count
                       ? site_is_ours(folder, failure) && load_lab(&site, &files, failure)
                       : fail_with(failure, EXIT_DATA,
                                   "there is no report.json in %s. Make the site with gpuanalyze batch.", folder);
    if (is_good)
        lab_judge(&site.lab);
    is_good = is_good && write_pages(&site, summary, failure) && failure_nights_save(&site.lab, folder, failure);
    if (is_good)
        tidy_places(&arena, folder, &files);
    if (is_good && site.lab.crash)
        is_good = fail_with(failure, EXIT_DATA, "a change in %s has no comparison: %s", folder, site.lab.crash);
    VECTOR_FREE(files);
    arena_free(&arena);
    lab_free(&site.lab);
    VECTOR_FREE(site.fresh);
    VECTOR_FREE(site.existing);
    json_decref(site.kept);
    close(lock);
    return is_good;
}
