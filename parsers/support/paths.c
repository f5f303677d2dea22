#include "parsers/support/paths.h"

#include <dirent.h>
#include <errno.h>
#include <libgen.h>
#include <sys/stat.h>

#include "parsers/support/text.h"

static int by_name(const struct dirent **left, const struct dirent **right) {
    return strcmp((*left)->d_name, (*right)->d_name);
}

bool folder_list(Arena *arena, const char *folder, Strings *names) {
    struct dirent **entries = NULL;
    int count = scandir(folder, &entries, NULL, by_name);
    if (count < 0 && errno == ENOMEM)
        out_of_memory();
    for (int i = 0; i < count; i++) {
        const char *name = entries[i]->d_name;
        if (strcmp(name, ".") != 0 && strcmp(name, "..") != 0)
            VECTOR_PUSH(*names, arena_text(arena, text_of(name)));
        free(entries[i]);
    }
    free(entries);
    return count >= 0;
}

const char *path_join(Arena *arena, const char *folder, const char *name) {
    char *path = arena_allocate(arena, strlen(folder) + strlen(name) + 2, 1), *end = stpcpy(path, folder);
    if (end > path && end[-1] != '/')
        *end++ = '/';
    stpcpy(end, name);
    return path;
}

const char *path_folder(Arena *arena, const char *path) {
    return arena_format(arena, "%s", dirname(arena_format(arena, "%s", path)));
}

bool path_is_folder(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

bool path_is_link(const char *path) {
    struct stat status;
    return lstat(path, &status) == 0 && S_ISLNK(status.st_mode);
}

int64_t file_size(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode) ? status.st_size : UNKNOWN;
}
