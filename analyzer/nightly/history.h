/* The SQLite history, which mirrors the site's report.json and failure.json files. docs/reference/history.md has the
 * schema. */
#pragma once

#include <sqlite3.h>

#include "analyzer/nightly/lab.h"
#include "analyzer/nightly/record_files.h"

typedef struct History {
    sqlite3 *database;
    const char *site;
    char *path;
    Failure *failure;      /* the first fault of any statement */
    bool needs_rebuilding; /* it is damaged, or not ours to write just now */
} History;

/* Makes the site's `file` if there is none, and begins the transaction that history_update ends. Close it whatever
 * the result. */
MUST_USE bool history_open(History *history, const char *site, const char *file, Failure *failure);
void history_close(History *history);

/* Reads the files that are new or have changed, and forgets those that are gone or that repeat another. Gives the lab
 * its runs. */
void history_update(History *history, RecordFiles *files, Lab *lab);

/* Fills in the rest of the lab: its series and their figures, the problems and the GPU's checks. */
void history_load(History *history, Lab *lab);

/* Between those two's files. */
void history_load_runs(History *history, Lab *lab, int64_t after_id); /* in order of id */
int64_t key_of_gates(const Gates *gates);

/* Statements. A fault sets the failure, after which these do nothing. */
sqlite3_stmt *history_prepare(History *history, const char *sql);
void history_execute(History *history, const char *sql);

/* True while there is a row. After the last, the statement is ready for use again. */
bool history_step(History *history, sqlite3_stmt *statement);

int64_t column_integer(sqlite3_stmt *statement, int column);                /* or UNKNOWN */
const char *column_text(sqlite3_stmt *statement, int column);               /* until the next step */
const char *column_name(sqlite3_stmt *statement, int column, Names *names); /* interned; or NULL */
