/* Finding slices: by thread and time, and by name. */
#include <inttypes.h>
#include <stdio.h>

#include "analyzer/threads/store.h"

/* Stands at one slice of a level. */
typedef struct LevelCursor {
    Cursor cursor;
    int64_t end_ns;
    SliceName name;
    SliceMark mark;
    uint32_t depth;
} LevelCursor;

HOT bool next_slice(LevelCursor *level) {
    if (!cursor_next(&level->cursor))
        return false;
    uint64_t head = cursor_take(&level->cursor);
    level->end_ns = level->cursor.ns + (int64_t)cursor_take(&level->cursor);
    level->name = take_slice_name(&level->cursor, head);
    level->mark = head & MARK_MASK;
    return true;
}

HOT Slice unpack(const Thread *thread, const LevelCursor *level) {
    Slice slice = slice_of(thread->trace, level->name, level->cursor.ns, level->end_ns);
    slice.thread = thread;
    slice.depth = level->depth;
    slice.is_instant = level->mark == MARK_INSTANT;
    slice.is_unfinished = level->mark == MARK_UNFINISHED;
    return slice;
}

/* Moves to the level's first slice in the window, and says whether there is one. */
static bool enter_window(LevelCursor *level, const Series *slices, int64_t from_ns, int64_t to_ns) {
    Cursor cursor = series_seek(slices, from_ns);
    LevelCursor moving = {.cursor = cursor, .depth = level->depth};
    while (next_slice(&moving) && moving.cursor.ns < to_ns) {
        if (moving.end_ns > from_ns || moving.cursor.ns >= from_ns) {
            *level = moving;
            return true;
        }
    }
    return false;
}

void thread_visit_slices(const Thread *thread, int64_t from_ns, int64_t to_ns, SliceVisitor *visit, void *context) {
    if (!thread || !thread->depth_count)
        return;
    LevelCursor few[32];
    LevelCursor *levels = thread->depth_count <= COUNT_OF(few) ? few : allocate(thread->depth_count, sizeof *levels);
    size_t count = 0;
    for (uint32_t depth = 0; depth < thread->depth_count; depth++) {
        const Level *level = &thread->store->levels.items[depth];
        levels[count].depth = depth;
        if (level->busy_until_ns >= from_ns)
            count += enter_window(&levels[count], &level->slices, from_ns, to_ns);
    }
    while (count) {
        size_t first = 0;
        for (size_t i = 1; i < count; i++)
            first = levels[i].cursor.ns < levels[first].cursor.ns ? i : first;
        Slice slice = unpack(thread, &levels[first]);
        visit(context, &slice);
        if (!next_slice(&levels[first]) || levels[first].cursor.ns >= to_ns)
            memmove(&levels[first], &levels[first + 1], (--count - first) * sizeof *levels);
    }
    if (levels != few)
        free(levels);
}

static void push_slice(void *slices, const Slice *slice) {
    VECTOR_PUSH(*(Slices *)slices, *slice);
}

void thread_slices(const Thread *thread, int64_t from_ns, int64_t to_ns, Slices *slices) {
    slices->count = 0;
    thread_visit_slices(thread, from_ns, to_ns, push_slice, slices);
}

typedef struct Search {
    bool *is_wanted; /* by NameId */
    uint64_t tags;   /* of those that the current thread uses */
    Slices *found;
} Search;

static void search_level(const Search *search, const Thread *thread, uint32_t depth) {
    FOR_EACH(entry, thread->store->levels.items[depth].slices.blocks) {
        uint64_t shared = entry->tags & search->tags;
        if (!(uint32_t)shared || !(shared >> 32))
            continue;
        for (LevelCursor level = {.cursor = {.next_block = entry, .last_block = entry + 1}, .depth = depth};
             next_slice(&level);)
            if (search->is_wanted[level.name.base])
                VECTOR_PUSH(*search->found, unpack(thread, &level));
    }
}

/* Only slices of no length tie on the first two, and nothing tells apart two that tie on all. */
static int by_start(const void *left, const void *right) {
    const Slice *a = left, *b = right;
    int order = ORDER(a->start_ns, b->start_ns) ?: ORDER(a->depth, b->depth) ?: ORDER(a->end_ns, b->end_ns);
    order = order ?: strcmp(a->name, b->name) ?: ORDER(a->number, b->number) ?: ORDER(a->is_instant, b->is_instant);
    return order ?: compare_strings(a->category, b->category) ?: ORDER(a->is_spaced, b->is_spaced);
}

static void search_thread(Search *search, const Thread *thread) {
    uint32_t depths = 0;
    search->tags = 0;
    FOR_EACH(use, thread->store->names) {
        if (search->is_wanted[use->name]) {
            depths |= use->depths;
            search->tags |= name_tag(use->name);
        }
    }
    Slices *found = search->found;
    size_t first = found->count;
    for (uint32_t depth = 0; depth < thread->depth_count; depth++)
        if (depths & depth_bit(depth))
            search_level(search, thread, depth);
    if (found->count > first)
        sort_items(found->items + first, found->count - first, sizeof(Slice), by_start);
}

void trace_find_slices(const Trace *trace, NameTest *test, void *context, Slices *slices) {
    slices->count = 0;
    if (!trace)
        return;
    Search search = {.is_wanted = allocate(trace->last_name_id + (size_t)1, sizeof(bool)), .found = slices};
    uint64_t wanted[NAME_BIT_WORDS] = {0};
    FOR_EACH(name, trace->slice_names)
        if ((search.is_wanted[*name] = test(context, names_string(trace->names, *name) ?: "")))
            set_name_bit(wanted, *name);
    FOR_EACH(thread, trace->threads) {
        uint64_t shared = 0;
        for (size_t i = 0; thread->slice_count && i < COUNT_OF(wanted); i++)
            shared |= wanted[i] & thread->store->name_bits[i];
        if (shared)
            search_thread(&search, thread);
    }
    free(search.is_wanted);
}

static bool is_named(void *wanted, const char *name) {
    return strcmp(name, wanted) == 0;
}

void trace_slices_named(const Trace *trace, const char *name, Slices *slices) {
    trace_find_slices(trace, is_named, (void *)name, slices);
}

const char *slice_name(const Slice *slice, NameBuffer *buffer) {
    if (!known(slice->number))
        return slice->name;
    size_t size = strlen(slice->name) + sizeof " -9223372036854775807";
    VECTOR_RESERVE(*buffer, size);
    snprintf(buffer->items, size, "%s%s%" PRId64, slice->name, slice->is_spaced ? " " : "", slice->number);
    return buffer->items;
}
