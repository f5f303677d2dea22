/* How a Trace is packed, and what the files that build one share. Nothing outside this folder needs it. */
#pragma once

#include "analyzer/model/analysis.h"
#include "analyzer/threads/threads.h"
#include "parsers/capture/journal_layout.h"

/* The slices of one thread at one depth. They cannot overlap, so they are in order of both start and end, and a window
 * is found by bisection however long the slices above them are. A record is a head as slice_head makes it, the length,
 * and what take_slice_name reads. */
typedef struct Level {
    Series slices;
    int64_t busy_until_ns;
} Level;

/* Two bits for a name, one in each half, for a block's tags. */
HOT uint64_t name_tag(NameId name) {
    uint32_t hash = name * UINT32_C(0x9E3779B1);
    return UINT64_C(1) << (hash >> 27) | UINT64_C(1) << (32 + (hash >> 22 & 31));
}

/* A state is one number, and lasts until the next: its kind, these flags, and its CPU, its waker's index plus one, or
 * the function that it blocked in. */
enum { STATE_KIND_MASK = 7, STATE_PREEMPTED = 8, STATE_HAS_REASON = 8, STATE_IO_WAIT = 16, STATE_DETAIL_SHIFT = 5 };

/* A CPU's run is one number too: one of these, or a thread's index plus RUN_FIRST_THREAD. */
enum { RUN_UNKNOWN, RUN_IDLE, RUN_FIRST_THREAD };

typedef struct CallMade {
    size_t call;
    int64_t reach_ns; /* the latest end of this call and the thread's earlier ones */
} CallMade;

/* A name that a thread uses, and the depths at which it does. */
typedef struct NameUse {
    NameId name;
    uint32_t depths;
} NameUse;

HOT uint32_t depth_bit(size_t depth) {
    return UINT32_C(1) << depth % 32;
}

/* A set of names, in which several share a bit. */
enum { NAME_BIT_WORDS = 8 };

HOT void set_name_bit(uint64_t *bits, NameId name) {
    bits[name / 64 % NAME_BIT_WORDS] |= UINT64_C(1) << name % 64;
}

typedef struct ThreadStore {
    uint64_t name_bits[NAME_BIT_WORDS];
    VECTOR(NameUse) names;
    VECTOR(Level) levels;
    Series states;
    VECTOR(CallMade) calls;
    size_t too_deep; /* slices that were left out */
} ThreadStore;

/* Who had a tid when it was last asked for. */
typedef struct Holder {
    int64_t until_ns;
    uint32_t thread;
    ThreadLog *log; /* NULL before the first time */
} Holder;

typedef struct Source {
    Capture *capture;
    int64_t shift_ns;            /* from its clock to the axis */
    uint32_t *threads;           /* by a ThreadLog's index: its Thread's plus one, or 0 for the idle thread */
    Holder *scheduled, *calling; /* likewise, for the scheduler's events and for binder's */
} Source;

/* One capture's part of a thread. */
typedef struct Part {
    ThreadLog *log;
    const Source *source;
    const char *pid_text, *tid_text;
    size_t thread;
} Part;

typedef struct Builder {
    Analysis *analysis;
    Trace *trace;
    VECTOR(Source) sources; /* in the bundle's order */
    VECTOR(Part) parts;     /* by thread, then source */
    bool has_binder;
} Builder;

Cpu *trace_claim_cpu(Trace *trace, size_t number);

/* Threads come first. The others use up their journals, and may run side by side: each writes only its own part of the
 * trace and its threads, and leaves the analysis alone. */
void build_threads(Builder *builder);
void build_scheduling(Builder *builder);   /* the content, CPUs and states */
void build_binder_calls(Builder *builder); /* the calls */
void build_async_slices(Builder *builder); /* those slices, and the trace's counts of the unmatched */

/* One thread's slices, if `part` is its first; it does nothing for the others. A stacker serves one worker. */
typedef struct Stacker Stacker;
NEVER_NULL Stacker *stacker_new(Builder *builder);
void build_slices(Stacker *stacker, size_t part);
void stacker_free(Stacker *stacker);

/* Once all of those are done: the trace's slice names and counts, and the diagnostics. */
void sum_up_slices(Builder *builder);

HOT Slice slice_of(const Trace *trace, SliceName name, int64_t start_ns, int64_t end_ns) {
    return (Slice){.start_ns = start_ns,
                   .end_ns = end_ns,
                   .name = names_string(trace->names, name.base) ?: "",
                   .number = suffix_number(name.suffix),
                   .category = names_string(trace->names, name.category),
                   .name_id = name.base,
                   .is_spaced = suffix_is_spaced(name.suffix)};
}

/* A slice that is never ended lasts until its own capture does. */
static inline int64_t source_end_ns(const Source *source) {
    return source->capture->end_ns + source->shift_ns;
}

/* The trace's thread plus one, for one that a journal names at that time of the trace; 0 for the idle thread. Ask in
 * order of time. */
HOT uint32_t source_thread(const Source *source, Holder *holders, uint64_t index, int64_t ns) {
    Holder *holder = &holders[index];
    if (__builtin_expect(ns > holder->until_ns || !holder->log, 0)) {
        holder->log =
            thread_log_at(holder->log ?: source->capture->threads.threads.items[index], ns - source->shift_ns);
        holder->until_ns = holder->log->later ? holder->log->later->born_ns + source->shift_ns - 1 : INT64_MAX;
        holder->thread = source->threads[holder->log->index];
    }
    return holder->thread;
}
