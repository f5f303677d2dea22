/* Events of the Trace Event Format. Their keys come in any order, so each is read whole and then recorded. */
#pragma once

#include "parsers/trace_json/tokens.h"

/* A member of `args`: its text lies in the batch's `texts`. */
typedef struct EventArgument {
    size_t key_at, key_size, value_size; /* the value follows the key, and a NUL follows that */
} EventArgument;

/* Its NameIds are those of its batch. */
typedef struct Event {
    char phase; /* 0 if it has none, as Dawn's first entry */
    bool id_is_local;
    uint16_t argument_count;
    FlutterSlice flutter;
    size_t first_argument;
    uint64_t offset, scope;
    int64_t ts_ns, duration_ns;
    Label pid, tid, id;
    SliceName name;
} Event;

/* Events that are read and not yet recorded. It has names of its own, so any thread can read into it. A zeroed one is
 * empty. */
typedef struct EventBatch {
    VECTOR(Event) events;
    VECTOR(EventArgument) arguments;
    VECTOR(char) texts;
    Names names;
    VECTOR(NameId) bundle_ids; /* by the batch's NameId; 0 until it is recorded */
} EventBatch;

/* Adds the next value. False if it was no whole object. */
bool event_read(EventBatch *batch, JsonStream *json);

/* Leaves the batch empty. */
void event_batch_record(EventBatch *batch, Reader *reader);
void event_batch_free(EventBatch *batch);

/* Records the array of events that comes next; else skips the value. False if the input ended within an event. */
bool events_record(JsonStream *json);
