/* Finds the report.json and failure.json files of a site. */
#pragma once

#include "parsers/support/names.h"
#include "parsers/support/paths.h"

/* A file of the site that stands for a run. */
typedef struct RecordFile {
    const char *path;  /* from the site */
    const char *stamp; /* changes when the file does */
    int error;         /* an errno, where it stands for a folder that cannot be read */
    struct Run *run;   /* once the history has it */
    bool is_repeat;    /* another file tells of the same recording */
} RecordFile;

typedef VECTOR(RecordFile) RecordFiles;

/* In order of path. The strings live in the arena, and the caller frees the list. Sweeps up unfinished files. */
RecordFiles record_files_find(Arena *arena, const char *site);

RecordFile *record_file_at(const RecordFiles *files, const char *path); /* or NULL */

/* Parts of "runs/latest/scroll@3/report.json", which are empty where it has none. */
Text record_place(const char *path); /* "runs/latest/scroll@3" */
Text record_aside(const char *path); /* "@3" */

/* A path from elsewhere in the site is given back whole. */
const char *record_folder(const char *path, Names *names); /* "runs/latest", interned */
const char *record_name(const char *path, Arena *arena);   /* "runs/latest/scroll/report.json" */
