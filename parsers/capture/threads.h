/* What threads did, as every kind of trace records it through parsers/reader/record.h. Begins and ends are paired
 * later, by analyzer/threads/, which uses the journals up. */
#pragma once

#include "parsers/capture/counters.h"
#include "parsers/capture/journal.h"
#include "parsers/support/map.h"
#include "parsers/support/names.h"
#include "parsers/support/time.h"

/* Recorded times are nearer to 0 than this, so that the difference of any two is exact. */
#define TRACE_TIME_LIMIT_NS (INT64_C(1) << 62)

/* A pid, a tid or an id as it was written: text (which a number past INT64_MAX becomes), else a number, else neither.
 */
typedef struct Label {
    int64_t number; /* UNKNOWN with `text` */
    NameId text;
} Label;

#define NUMBER_LABEL(value) ((Label){(value), 0})
#define TEXT_LABEL(name_id) ((Label){UNKNOWN, (name_id)})
#define NO_LABEL NUMBER_LABEL(UNKNOWN)

/* Names such as "DrawFrames 1234" differ in every frame, so only what comes before the number is interned. */
typedef struct SliceName {
    NameId base;
    NameId category; /* or 0 */
    uint64_t suffix; /* 0 without a number; else see suffix_number and suffix_is_spaced */
} SliceName;

static inline int64_t suffix_number(uint64_t suffix) {
    return suffix ? unfold_sign((suffix - 1) >> 1) : UNKNOWN;
}

static inline bool suffix_is_spaced(uint64_t suffix) {
    return suffix && !(suffix & 1);
}

/* One thread, as one capture tells of it. It never moves. */
typedef struct ThreadLog {
    /* The kernel gives a dead thread's tid to a new one. Journals may name any holder of a tid: see thread_log_at. */
    struct ThreadLog *last; /* a short cut to the last holder, which may be this one */
    int64_t last_after_ns;  /* after when it holds: INT64_MAX in one that is neither the first nor the last */
    int64_t first_ns;       /* of its events; INT64_MAX before any */

    Label tid;
    uint32_t index; /* among the capture's */
    NameId name;    /* or 0; a parser may set it */
    int64_t named_ns;
    bool is_kernel_task, pid_is_marked;
    uint32_t earlier_holders;
    Journal slices;
    Label pid;
    const struct ThreadLog *sibling; /* the thread that created it, in the same process; or NULL */
    int64_t born_ns;                 /* UNKNOWN in the first holder */
    struct ThreadLog *later;         /* the next holder; or NULL */
} ThreadLog;

/* The holder of the tid at that time: `log`, or a later one. */
HOT ThreadLog *thread_log_at(ThreadLog *log, int64_t ns) {
    if (__builtin_expect(ns > log->last_after_ns, 1))
        return log->last;
    while (log->later && ns >= log->later->born_ns)
        log = log->later;
    return log;
}

typedef enum AsyncPhase {
    ASYNC_BEGIN,
    ASYNC_BEGIN_ONCE, /* ignored while a slice of its key is open, as atrace's `S` is */
    ASYNC_END,        /* closes the latest open slice of its key, and needs no other field */
    ASYNC_INSTANT,
} AsyncPhase;

typedef struct AsyncEvent {
    AsyncPhase phase;
    Key key;                 /* whatever the format pairs by; see key_of_bytes */
    const ThreadLog *thread; /* that wrote it; or NULL */
    Label pid, id;
    SliceName name;
    NameId track; /* or 0 */
} AsyncEvent;

/* From `start_ns` to `end_ns` the kernel dropped events of `cpu`. */
typedef struct LostEvents {
    int64_t cpu;      /* UNKNOWN for any */
    int64_t start_ns; /* UNKNOWN for the trace's start */
    int64_t end_ns;
} LostEvents;

typedef struct CpuFacts {
    int64_t capacity, peak_khz; /* 0 where the trace does not say */
} CpuFacts;

typedef struct ThreadRecords {
    VECTOR(ThreadLog *) threads;
    Journal scheduling, binder, async;
    VECTOR(LostEvents) losses;
    VECTOR(CpuFacts) cpus;

    /* While reading. */
    Map thread_index, counter_index;
    ThreadLog **recent_tasks;
} ThreadRecords;
