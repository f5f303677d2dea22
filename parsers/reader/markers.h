/* What a thread wrote to trace_marker, such as `B|1234|inflate`. Any thread may parse one; recording it comes after. */
#pragma once

#include "parsers/reader/kernel.h"

typedef struct Marker {
    /* A slice's base name, or a counter's name. Of an async marker, `text` is all that follows the pid. */
    HashedName name;
    char letter; /* 0 for text that is no marker */
    bool is_malformed;
    int64_t pid;
    union {
        uint64_t suffix;
        double value;
    };
} Marker;

void marker_parse_fields(Marker *marker, Text text, const Limits *limits);
void record_other_marker(Reader *reader, int64_t ns, ThreadLog *task, const Marker *marker);

/* The marker points into the text. */
HOT void marker_parse(Marker *marker, Text text, const Limits *limits) {
    if (text.size && text.data[0] == 'E' && (text.size == 1 || text.data[1] == '|' || text.data[1] <= ' '))
        marker->letter = 'E';
    else
        marker_parse_fields(marker, text, limits);
}

/* The writer knows its process best, but some give their tid for it. */
HOT void note_process(ThreadLog *task, int64_t pid) {
    if (!task->pid_is_marked && pid > 0 &&
        (pid != task->tid.number || !known(task->pid.number) || task->pid.number == pid)) {
        task->pid.number = pid;
        task->pid_is_marked = pid != task->tid.number;
    }
}

HOT void record_marker(Reader *reader, int64_t ns, ThreadLog *task, const Marker *marker) {
    task = task_seen_at(task, ns);
    if (marker->letter == 'E') {
        record_mark(reader, task, ns, MARK_END, (SliceName){0});
    } else if ((marker->letter == 'B' || marker->letter == 'I') && !marker->is_malformed) {
        note_process(task, marker->pid);
        SliceName name = {.base = reader_hashed_name_id(reader, &marker->name), .suffix = marker->suffix};
        record_mark(reader, task, ns, marker->letter == 'B' ? MARK_BEGIN : MARK_INSTANT, name);
    } else {
        record_other_marker(reader, ns, task, marker);
    }
}
