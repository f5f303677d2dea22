#include "analyzer/nightly/record_files.h"

#include <dirent.h>
#include <errno.h>
#include <sys/stat.h>

#include "analyzer/nightly/batch.h"
#include "analyzer/pipeline/output.h"
#include "parsers/support/parallel.h"
#include "reports/document.h"

#ifdef __APPLE__
#define st_mtim st_mtimespec
#endif

/* `runs` and the folders in it may be links, as to another disk. */
enum { DEEPEST = 16, DEEPEST_LINK = 2, SHARED_DEPTH = 2 };

static void add_fault(Arena *arena, const char *folder, int error, RecordFiles *files) {
    VECTOR_PUSH(*files, (RecordFile){.path = path_join(arena, folder, FAILURE_FILE),
                                     .stamp = arena_format(arena, "error %d", error),
                                     .error = error});
}

/* Returns an errno, or 0. */
static int add_file(Arena *arena, DIR *entries, const char *folder, const char *name, RecordFiles *files) {
    struct stat status;
    if (fstatat(dirfd(entries), name, &status, 0) != 0)
        return errno == ENOENT ? 0 : errno;
    if (S_ISREG(status.st_mode))
        VECTOR_PUSH(*files, (RecordFile){.path = path_join(arena, folder, name),
                                         .stamp = arena_format(
                                             arena, PROGRAM_VERSION " %lld %lld.%09ld", (long long)status.st_size,
                                             (long long)status.st_mtim.tv_sec, status.st_mtim.tv_nsec)});
    return 0;
}

static bool may_hold_runs(const char *name) {
    static const char *const others[] = {"report.html", "frames.json", RECEIPT_FILE, "lost+found"};
    for (size_t i = 0; i < COUNT_OF(others); i++)
        if (strcmp(name, others[i]) == 0)
            return false;
    return *name != '.' && text_valid_size(text_of(name)) == strlen(name);
}

typedef struct Folder {
    const char *path; /* from the site */
    bool may_be_link;
    RecordFiles files;
} Folder;

typedef VECTOR(Folder) Folders;

/* Folders at one depth, such as "runs/2026-03-14", are left in `later` unless that is NULL. */
static void find_under(Arena *arena, const char *site, Folder folder, int depth, RecordFiles *files, Folders *later) {
    if (later && depth == SHARED_DEPTH) {
        VECTOR_PUSH(*later, folder);
        return;
    }
    Arena own = {0};
    const char *path = path_join(&own, site, folder.path);
    bool is_entered = !depth || (depth <= DEEPEST_LINK && text_starts(text_of(folder.path), "runs")) ||
                      (depth < DEEPEST && !(folder.may_be_link && path_is_link(path)));
    DIR *entries = opendir(path);
    int error = entries || errno == ENOTDIR || errno == ENOENT ? 0 : errno;
    bool has_parts = false;
    for (const struct dirent *entry; entries && (errno = 0, entry = readdir(entries));) {
        const char *name = entry->d_name;
        has_parts |= text_ends(text_of(name), ".part");
        if (strcmp(name, REPORT_FILE) == 0 || strcmp(name, FAILURE_FILE) == 0)
            error = error ?: add_file(arena, entries, folder.path, name, files);
        else if (is_entered && entry->d_type != DT_REG && may_hold_runs(name))
            find_under(arena, site,
                       (Folder){.path = path_join(arena, folder.path, name), .may_be_link = entry->d_type != DT_DIR},
                       depth + 1, files, later);
    }
    if (entries) {
        error = error ?: errno;
        closedir(entries);
    }
    if (error == ENOMEM)
        out_of_memory();
    if (has_parts)
        output_sweep(path);
    if (error)
        add_fault(arena, folder.path, error, files);
    arena_free(&own);
}

static int by_path(const void *left, const void *right) {
    return strcmp(((const RecordFile *)left)->path, ((const RecordFile *)right)->path);
}

static int by_folder(const void *left, const void *right) {
    return strcmp(((const Folder *)left)->path, ((const Folder *)right)->path);
}

typedef struct Finders {
    const char *site;
    Folders folders;
    Arena arenas[MOST_WORKERS];
} Finders;

static void find_in_folder(void *context, size_t job, size_t worker) {
    Finders *finders = context;
    Folder *folder = &finders->folders.items[job];
    find_under(&finders->arenas[worker], finders->site, *folder, SHARED_DEPTH, &folder->files, NULL);
    VECTOR_SORT(folder->files, by_path);
}

RecordFiles record_files_find(Arena *arena, const char *site) {
    RecordFiles files = {0};
    Finders finders = {.site = site};
    find_under(arena, site, (Folder){.path = ""}, 0, &files, &finders.folders);
    VECTOR_SORT(finders.folders, by_folder);
    parallel_run(core_count(), finders.folders.count, find_in_folder, &finders);
    FOR_EACH(folder, finders.folders) {
        FOR_EACH(file, folder->files)
            VECTOR_PUSH(files, *file);
        VECTOR_FREE(folder->files);
    }
    for (size_t i = 0; i < MOST_WORKERS; i++)
        arena_adopt(arena, &finders.arenas[i]);
    VECTOR_FREE(finders.folders);
    VECTOR_SORT(files, by_path);
    return files;
}

RecordFile *record_file_at(const RecordFiles *files, const char *path) {
    return bsearch(&(RecordFile){.path = path}, files->items, files->count, sizeof *files->items, by_path);
}

Text record_place(const char *path) {
    Text rest = text_of(path);
    bool is_placed =
        text_take(&rest, "runs/") && text_split(rest, "/", NULL, &rest) && text_split(rest, "/", NULL, &rest);
    return (Text){path, is_placed ? (size_t)(rest.data - path) - 1 : 0};
}

Text record_aside(const char *path) {
    Text place = record_place(path);
    const char *at = memchr(place.data, '@', place.size);
    return text_from(place, at ? (size_t)(at - place.data) : place.size);
}

const char *record_folder(const char *path, Names *names) {
    Text folder = record_place(path);
    while (folder.size && folder.data[--folder.size] != '/')
        continue;
    return names_intern(names, folder.size ? folder : text_of(path));
}

const char *record_name(const char *path, Arena *arena) {
    Text aside = record_aside(path);
    return aside.size ? arena_format(arena, "%.*s%s", (int)(aside.data - path), path, aside.data + aside.size) : path;
}
