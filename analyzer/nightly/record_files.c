#include "analyzer/nightly/record_files.h"

#include <sys/stat.h>

#include "analyzer/nightly/batch.h"
#include "reports/document.h"

#ifdef __APPLE__
#define st_mtim st_mtimespec
#endif

enum { DEEPEST = 16 };

static bool add_if_there(Arena *arena, const char *site, const char *folder, const char *name, RecordFiles *files) {
    char *path = format_string("%s/%s/%s", site, folder, name);
    struct stat status;
    bool is_there = stat(path, &status) == 0 && S_ISREG(status.st_mode);
    if (is_there)
        VECTOR_PUSH(*files, (RecordFile){.path = path_join(arena, folder, name),
                                         .stamp = arena_format(
                                             arena, PROGRAM_VERSION " %lld %lld.%09ld", (long long)status.st_size,
                                             (long long)status.st_mtim.tv_sec, status.st_mtim.tv_nsec)});
    free(path);
    return is_there;
}

static void find_under(Arena *arena, const char *site, const char *folder, int depth, RecordFiles *files) {
    add_if_there(arena, site, folder, FAILURE_FILE, files);
    if (add_if_there(arena, site, folder, REPORT_FILE, files) && depth)
        return;
    const char *path = path_join(arena, site, folder);
    Strings names = {0};
    if (!depth || (depth < DEEPEST && !path_is_link(path)))
        folder_list(arena, path, &names);
    FOR_EACH(name, names)
        if (**name != '.' && text_valid_size(text_of(*name)) == strlen(*name))
            find_under(arena, site, path_join(arena, folder, *name), depth + 1, files);
    VECTOR_FREE(names);
}

static int by_path(const void *left, const void *right) {
    return strcmp(((const RecordFile *)left)->path, ((const RecordFile *)right)->path);
}

RecordFiles record_files_find(Arena *arena, const char *site) {
    RecordFiles files = {0};
    find_under(arena, site, "", 0, &files);
    VECTOR_SORT(files, by_path);
    return files;
}

RecordFile *record_file_at(const RecordFiles *files, const char *path) {
    return bsearch(&(RecordFile){.path = path}, files->items, files->count, sizeof *files->items, by_path);
}
