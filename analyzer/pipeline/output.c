#include "analyzer/pipeline/output.h"

#include <assert.h>
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "analyzer/pipeline/progress.h"
#include "parsers/input/input.h"
#include "parsers/support/parallel.h"
#include "parsers/support/paths.h"
#include "reports/comparison/comparison.h"
#include "reports/data.h"
#include "reports/markdown.h"
#include "reports/masked.h"
#include "reports/ticket.h"

enum { MOST_FILES = 8 };

#define PART_PREFIX ".gpuanalyze-"
#define PART_ENDING ".part"

/* Global, since a signal handler can reach the unfinished files in no other way. */
static char *volatile unfinished[MOST_FILES];

typedef struct OutputFile {
    char *path;
    char *temporary; /* NULL for a stream, which is written in place */
    FILE *out;
    Renderer *render;
    Document *document;
    int lock;  /* the temporary file, held until it is renamed; or 0 */
    int error; /* an errno, or 0 */
} OutputFile;

void output_abandon(void) {
    for (size_t i = 0; i < MOST_FILES; i++)
        if (unfinished[i])
            unlink(unfinished[i]);
}

static bool fail_to_write(Failure *failure, const char *path) {
    return fail_with(failure, EXIT_DATA, "cannot write %s: %s", path, strerror(errno));
}

bool output_make_folder(const char *folder, Failure *failure) {
    if (path_is_folder(folder))
        return true;
    char *path = format_string("%s/", folder);
    bool made = true;
    struct stat status;
    for (char *slash = path; made && (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        made = mkdir(path, 0777) == 0 || (errno == EEXIST && stat(path, &status) == 0 && S_ISDIR(status.st_mode));
        if (!made)
            fail_with(failure, EXIT_DATA, "cannot make the folder %s: %s", path,
                      errno == EEXIST ? "a file has that name" : strerror(errno));
        *slash = '/';
    }
    free(path);
    return made;
}

static bool is_open_as(const char *path, int descriptor) {
    struct stat named, opened;
    return stat(path, &named) == 0 && fstat(descriptor, &opened) == 0 && named.st_dev == opened.st_dev &&
           named.st_ino == opened.st_ino;
}

/* The descriptor that the shell opened `path` as, as for /dev/stdout or /dev/fd/3; or -1. */
static int descriptor_of(const char *path) {
    Text rest = text_of(path);
    uint64_t number;
    if ((text_take(&rest, "/dev/fd/") || text_take(&rest, "/proc/self/fd/")) && text_take_unsigned(&rest, &number) &&
        !rest.size && number <= INT32_MAX)
        return (int)number;
    return strcmp(path, "-") == 0 || is_open_as(path, STDOUT_FILENO) ? STDOUT_FILENO
           : is_open_as(path, STDERR_FILENO)                         ? STDERR_FILENO
                                                                     : -1;
}

bool output_is_stream(const char *path) {
    struct stat status;
    return descriptor_of(path) >= 0 || (stat(path, &status) == 0 && !S_ISREG(status.st_mode));
}

static bool is_for_standard_output(const Rendition *rendition) {
    return !rendition->file || (!rendition->folder && descriptor_of(rendition->file) == STDOUT_FILENO);
}

/* Whoever is writing one holds a lock on it. */
void output_sweep(const char *folder) {
    DIR *entries = opendir(folder);
    for (const struct dirent *entry; entries && (entry = readdir(entries));) {
        Text name = text_of(entry->d_name);
        if (!text_starts(name, PART_PREFIX) || !text_ends(name, PART_ENDING))
            continue;
        int part = openat(dirfd(entries), entry->d_name, O_RDONLY | O_NOFOLLOW | O_NONBLOCK);
        if (part >= 0 && flock(part, LOCK_SH | LOCK_NB) == 0)
            unlinkat(dirfd(entries), entry->d_name, 0);
        if (part >= 0)
            close(part);
    }
    if (entries)
        closedir(entries);
}

/* Another process may sweep the file away in the moment before it is locked. */
static FILE *open_temporary(OutputFile *file) {
    for (;;) {
        unlink(file->temporary);
        FILE *out = fopen(file->temporary, "wx");
        if (!out)
            return NULL;
        struct stat status;
        flock(fileno(out), LOCK_EX);
        if (fstat(fileno(out), &status) != 0 || status.st_nlink) {
            file->lock = fcntl(fileno(out), F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
            return out;
        }
        fclose(out);
    }
}

static FILE *open_file(OutputFile *file, size_t slot) {
    int descriptor = descriptor_of(file->path);
    if (descriptor >= 0)
        return (descriptor = dup(descriptor)) < 0 ? NULL : fdopen(descriptor, "w");
    if (output_is_stream(file->path))
        return fopen(file->path, "w");
    struct stat status;
    bool exists = stat(file->path, &status) == 0;
    char *target = exists ? realpath(file->path, NULL) : NULL;
    if (target) {
        free(file->path);
        file->path = target;
    }
    const char *slash = strrchr(file->path, '/');
    int folder_size = slash ? (int)(slash - file->path) + 1 : 0;
    file->temporary =
        format_string("%.*s" PART_PREFIX "%ld-%zu" PART_ENDING, folder_size, file->path, (long)getpid(), slot);
    unfinished[slot] = file->temporary;
    FILE *out = open_temporary(file);
    if (out && exists)
        fchmod(fileno(out), status.st_mode & 0777);
    return out;
}

static bool start_file(OutputFile *file, const Rendition *rendition, size_t slot, Failure *failure) {
    if (rendition->folder && !output_make_folder(rendition->folder, failure))
        return false;
    file->path = rendition->folder ? format_string("%s/%s", rendition->folder, rendition->file)
                                   : format_string("%s", rendition->file);
    file->out = open_file(file, slot);
    return file->out || fail_to_write(failure, file->path);
}

/* Both temporary files are in their places' folders, so one's name is found from the other's place if those are one. */
static bool share_a_place(const OutputFile *left, const OutputFile *right) {
    if (!left->temporary || !right->temporary || strcmp(path_file_name(left->path), path_file_name(right->path)) != 0)
        return false;
    char *twin = format_string("%.*s%s", (int)(path_file_name(right->path) - right->path), right->path,
                               path_file_name(left->temporary));
    bool is_there = access(twin, F_OK) == 0;
    free(twin);
    return is_there;
}

static bool is_comment(Renderer *render) {
    return render == render_ticket_markdown || render == render_comparison_markdown ||
           render == render_failure_markdown;
}

/* The first of each sort is masked, and the others share that. */
static void mask_for_each(OutputFile *files, size_t count, const Document *document) {
    const Document *first[2] = {0};
    for (OutputFile *file = files; file < files + count; file++) {
        const Document **model = &first[is_comment(file->render)];
        file->document = *model ? masked_like(*model, document) : masked_document(document, is_comment(file->render));
        *model = *model ?: file->document;
    }
}

static void render_file(void *context, size_t job, size_t worker) {
    (void)worker;
    OutputFile *file = &((OutputFile *)context)[job];
    if (!file->out)
        return;
    char buffer[64 * 1024]; /* stdio's own would make a system call for every 4 KB */
    setvbuf(file->out, buffer, _IOFBF, sizeof buffer);
    flockfile(file->out); /* once, which spares each write its own lock */
    file->render(file->out, file->document);
    funlockfile(file->out);
    if (fflush(file->out) != 0 || ferror(file->out))
        file->error = errno ? errno : EIO;
    if (fclose(file->out) != 0 && !file->error)
        file->error = errno;
    file->out = NULL;
}

static bool write_files(OutputFile *files, const Rendition *renditions, size_t count, const Document *document,
                        Failure *failure) {
    bool are_whole = true;
    for (size_t i = 0; i < count && are_whole; i++) {
        if (is_for_standard_output(&renditions[i]) || !(are_whole = start_file(&files[i], &renditions[i], i, failure)))
            continue;
        if (!files[i].temporary) /* its reader may wait for its end before opening the next */
            render_file(files, i, 0);
        for (size_t earlier = 0; earlier < i; earlier++)
            if (share_a_place(&files[earlier], &files[i]))
                are_whole = fail_with(failure, EXIT_USAGE, "two outputs would both be written to %s.", files[i].path);
    }
    parallel_run(document->table_count ? parallel_workers(count, 1) : 1, count, render_file, files);
    for (size_t i = 0; i < count; i++)
        if ((errno = files[i].error))
            are_whole = fail_to_write(failure, files[i].path);
    return are_whole;
}

/* With signals held back, so that Ctrl-C leaves the old files or the new ones, and no mix. */
static bool put_in_place(OutputFile *files, size_t count, bool are_whole, Failure *failure) {
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before);
    for (size_t i = 0; i < count; i++) {
        if (files[i].temporary && are_whole && rename(files[i].temporary, files[i].path) != 0)
            are_whole = fail_to_write(failure, files[i].path);
        if (files[i].temporary && !are_whole)
            unlink(files[i].temporary);
        unfinished[i] = NULL;
        if (files[i].lock > 0)
            close(files[i].lock);
        free(files[i].temporary);
        free(files[i].path);
    }
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return are_whole;
}

bool output_write(const Document *document, const Rendition *renditions, size_t count, Failure *failure) {
    OutputFile files[MOST_FILES] = {0};
    assert(count <= MOST_FILES);
    Progress *progress = progress_start("Writing");
    for (size_t i = 0; i < count; i++)
        files[i].render = renditions[i].render;
    mask_for_each(files, count, document);
    bool are_whole = write_files(files, renditions, count, document, failure);
    progress_stop(progress);
    are_whole = put_in_place(files, count, are_whole, failure);
    for (size_t i = 0; i < count; i++) {
        if (are_whole && is_for_standard_output(&renditions[i]))
            files[i].render(stdout, files[i].document);
        masked_document_free(files[i].document);
    }
    return are_whole && ((fflush(stdout) == 0 && !ferror(stdout)) || fail_to_write(failure, "to standard output"));
}

void output_remark(const Document *document, Renderer *render) {
    Document *masked = masked_document(document, is_comment(render));
    render(stderr, masked);
    masked_document_free(masked);
}
