/* Pairs each thread's begins and ends, and gives every slice its depth. */
#include <inttypes.h>

#include "analyzer/threads/store.h"

#define STILL_OPEN INT64_MAX

typedef struct OpenSlice {
    int64_t start_ns;
    SliceName name;
    size_t level; /* NO_INDEX for one that is left out, but whose end must still be taken */
} OpenSlice;

/* Each part of a thread pairs its own begins and ends, as two producers know nothing of each other. */
typedef VECTOR(OpenSlice) OpenSlices;

typedef struct WholeSlice {
    SliceMark mark;
    int64_t end_ns;
    SliceName name;
    size_t part, position;
} WholeSlice;

/* The latest slice at one depth, by which another capture's copy of it is known. */
typedef struct Latest {
    int64_t start_ns;
    SliceName name;
    const Source *source;
} Latest;

struct Stacker {
    Builder *builder;
    Thread *thread;
    const Part *parts;
    size_t part_count;
    size_t top; /* every level from here on is free */
    VECTOR(OpenSlices) open;
    VECTOR(Latest) latest;
    VECTOR(WholeSlice) waiting; /* complete slices that start at `waiting_ns` */
    int64_t waiting_ns;
    SpareBlocks spare;
    uint32_t *uses; /* by NameId: its place, plus one, in the names of the last thread to use it */
};

HOT NameUse *use_name(Stacker *stacker, NameId name) {
    ThreadStore *store = stacker->thread->store;
    uint32_t at = stacker->uses[name] - 1;
    if (at < store->names.count && store->names.items[at].name == name)
        return &store->names.items[at];
    VECTOR_PUSH(store->names, (NameUse){.name = name});
    set_name_bit(store->name_bits, name);
    stacker->uses[name] = (uint32_t)store->names.count;
    return VECTOR_LAST(store->names);
}

HOT void write_slice(Stacker *stacker, size_t depth, SliceMark mark, SliceName name, int64_t start_ns, int64_t end_ns) {
    Level *level = &stacker->thread->store->levels.items[depth];
    uint64_t head = slice_head(mark, name), duration_ns = (uint64_t)(end_ns - start_ns);
    if (head & HEAD_HAS_DETAIL)
        series_append(&level->slices, start_ns, NUMBERS(head, duration_ns, name.suffix, name.category));
    else
        series_append(&level->slices, start_ns, NUMBERS(head, duration_ns));
    VECTOR_LAST(level->slices.blocks)->tags |= name_tag(name.base);
    level->busy_until_ns = end_ns;
    stacker->thread->slice_count++;
    stacker->thread->unfinished_slices += mark == MARK_UNFINISHED;
    use_name(stacker, name.base)->depths |= depth_bit(depth);
}

/* Two recordings of one moment, or one file given twice, hold the same markers. */
static bool is_copy(Stacker *stacker, const Source *source, SliceName name, int64_t ns) {
    for (size_t depth = stacker->latest.count; depth--;) {
        const Latest *latest = &stacker->latest.items[depth];
        if (latest->start_ns == ns && latest->source != source && latest->name.base == name.base &&
            latest->name.suffix == name.suffix)
            return true;
    }
    return false;
}

/* The level below the deepest slice still in progress; NO_INDEX if the slice is to be left out. Slices that overlap
 * without nesting, as rounded times make them, thus keep their lengths. */
HOT size_t take_level(Stacker *stacker, size_t part, SliceName name, int64_t ns) {
    ThreadStore *store = stacker->thread->store;
    const Source *source = stacker->parts[part].source;
    bool may_be_copy = stacker->parts[0].source != stacker->parts[stacker->part_count - 1].source;
    if (may_be_copy && is_copy(stacker, source, name, ns))
        return NO_INDEX;
    while (stacker->top && store->levels.items[stacker->top - 1].busy_until_ns <= ns)
        stacker->top--;
    if (stacker->top == store->levels.count) {
        if (stacker->top >= stacker->builder->analysis->bundle->limits.slice_depth) {
            store->too_deep++;
            return NO_INDEX;
        }
        VECTOR_PUSH(store->levels, (Level){.slices.spare = &stacker->spare});
        VECTOR_PUSH(stacker->latest, (Latest){0});
    }
    if (may_be_copy)
        stacker->latest.items[stacker->top] = (Latest){ns, name, source};
    store->levels.items[stacker->top].busy_until_ns = STILL_OPEN;
    return stacker->top++;
}

static int longest_first(const void *left, const void *right) {
    const WholeSlice *a = left, *b = right;
    return ORDER(b->end_ns, a->end_ns) ?: ORDER(a->position, b->position);
}

static void place_waiting(Stacker *stacker) {
    VECTOR_SORT(stacker->waiting, longest_first);
    FOR_EACH(slice, stacker->waiting) {
        size_t level = take_level(stacker, slice->part, slice->name, stacker->waiting_ns);
        if (level != NO_INDEX)
            write_slice(stacker, level, slice->mark, slice->name, stacker->waiting_ns, slice->end_ns);
    }
    stacker->waiting.count = 0;
}

HOT void end_slice(Stacker *stacker, OpenSlices *open, SliceMark mark, int64_t ns) {
    const OpenSlice *slice = &open->items[--open->count];
    if (slice->level != NO_INDEX)
        write_slice(stacker, slice->level, mark, slice->name, slice->start_ns, ns);
}

HOT void read_mark(Stacker *stacker, size_t part, int64_t ns, Cursor *cursor) {
    if (stacker->waiting.count && ns != stacker->waiting_ns)
        place_waiting(stacker);
    OpenSlices *open = &stacker->open.items[part];
    uint64_t head = cursor_take(cursor);
    SliceMark mark = head & MARK_MASK;
    if (mark == MARK_END) {
        if (open->count)
            end_slice(stacker, open, MARK_COMPLETE, ns);
        else
            stacker->thread->unmatched_ends++;
        return;
    }
    int64_t duration_ns = mark == MARK_COMPLETE ? (int64_t)cursor_take(cursor) : 0;
    SliceName name = take_slice_name(cursor, head);
    if (mark == MARK_BEGIN || mark == MARK_INSTANT) {
        size_t level = take_level(stacker, part, name, ns);
        if (mark == MARK_BEGIN)
            VECTOR_PUSH(*open, (OpenSlice){ns, name, level});
        else if (level != NO_INDEX)
            write_slice(stacker, level, mark, name, ns, ns);
        return;
    }
    int64_t end_ns = mark == MARK_COMPLETE ? ns + duration_ns : source_end_ns(stacker->parts[part].source);
    size_t position = stacker->waiting.count;
    VECTOR_PUSH(stacker->waiting, (WholeSlice){mark, end_ns, name, part, position});
    stacker->waiting_ns = ns;
}

static void give_up_on_open(Stacker *stacker, size_t part) {
    while (stacker->open.items[part].count)
        end_slice(stacker, &stacker->open.items[part], MARK_UNFINISHED, source_end_ns(stacker->parts[part].source));
}

static void stack_thread(Stacker *stacker) {
    Merge merge = {.spare = &stacker->spare};
    stacker->top = stacker->latest.count = 0;
    for (size_t i = 0; i < stacker->part_count; i++) {
        merge_add(&merge, &stacker->parts[i].log->slices, stacker->parts[i].source->shift_ns);
        if (i == stacker->open.count)
            VECTOR_PUSH(stacker->open, (OpenSlices){0});
    }
    size_t part = 0;
    for (Cursor *cursor; (cursor = merge_next(&merge));) {
        /* What one recording left open does not hold the slices of the next. */
        if (merge.source != part && merge.ns > source_end_ns(stacker->parts[part].source))
            give_up_on_open(stacker, part);
        part = merge.source;
        read_mark(stacker, part, merge.ns, cursor);
    }
    place_waiting(stacker);
    for (size_t i = 0; i < stacker->part_count; i++)
        give_up_on_open(stacker, i);
}

Stacker *stacker_new(Builder *builder) {
    Stacker *stacker = allocate(1, sizeof *stacker);
    *stacker =
        (Stacker){.builder = builder, .uses = allocate(builder->trace->last_name_id + (size_t)1, sizeof(uint32_t))};
    return stacker;
}

void build_slices(Stacker *stacker, size_t part) {
    const Builder *builder = stacker->builder;
    const Part *first = &builder->parts.items[part], *end = first + 1;
    if (part && first[-1].thread == first->thread)
        return;
    while (end < builder->parts.items + builder->parts.count && end->thread == first->thread)
        end++;
    stacker->thread = &builder->trace->threads.items[first->thread];
    stacker->parts = first;
    stacker->part_count = (size_t)(end - first);
    stack_thread(stacker);
    stacker->thread->depth_count = stacker->thread->store->levels.count;
}

void stacker_free(Stacker *stacker) {
    if (!stacker)
        return;
    FOR_EACH(open, stacker->open)
        VECTOR_FREE(*open);
    VECTOR_FREE(stacker->open);
    VECTOR_FREE(stacker->latest);
    VECTOR_FREE(stacker->waiting);
    spare_blocks_free(&stacker->spare);
    free(stacker->uses);
    free(stacker);
}

void sum_up_slices(Builder *builder) {
    Analysis *analysis = builder->analysis;
    Trace *trace = builder->trace;
    bool *is_listed = allocate(trace->last_name_id + (size_t)1, sizeof *is_listed);
    FOR_EACH(thread, trace->threads) {
        FOR_EACH(use, thread->store->names) {
            if (!is_listed[use->name])
                VECTOR_PUSH(trace->slice_names, use->name);
            is_listed[use->name] = true;
        }
        trace->unmatched_ends += thread->unmatched_ends;
        trace->unfinished_slices += thread->unfinished_slices;
        if (thread->store->too_deep)
            analysis_report(analysis, DIAGNOSTIC_slices_too_deep, thread->capture, (int64_t)thread->store->too_deep,
                            "slices lie deeper than slice_depth=%" PRIu64 ", and were left out",
                            analysis->bundle->limits.slice_depth);
    }
    free(is_listed);
    trace->content |= trace->slice_names.count ? HAS_SLICES : 0;
}
