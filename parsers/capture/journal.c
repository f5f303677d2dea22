#include "parsers/capture/journal.h"

typedef struct MergeSource {
    Journal *journal;
    int64_t shift_ns;
} MergeSource;

/* A stretch that the merge has not reached. Holding these back keeps the heap as small as the number that overlap. */
typedef struct Waiting {
    int64_t ns;
    uint64_t rank; /* the source in the top bits, then the stretch */
} Waiting;

enum { STRETCH_BITS = 40 };

typedef struct HeapEntry {
    int64_t ns;
    MergeHead *head;
} HeapEntry;

void journal_begin_stretch(Journal *journal, int64_t ns) {
    Series *series = &journal->series;
    if (!series->last)
        series_add_block(series, ns);
    journal->reach_ns = series->last_ns > journal->reach_ns ? series->last_ns : journal->reach_ns;
    series->last_ns = ns;
    VECTOR_PUSH(journal->stretches,
                (Stretch){ns, series->count, (uint32_t)(series->blocks.count - 1), series->last->size});
}

void journal_free(Journal *journal) {
    series_free(&journal->series);
    VECTOR_FREE(journal->stretches);
}

void merge_add(Merge *merge, Journal *journal, int64_t shift_ns) {
    VECTOR_RESERVE(merge->waiting, merge->waiting.count + journal->stretches.count);
    for (size_t i = 0; i < journal->stretches.count; i++)
        VECTOR_PUSH(merge->waiting, (Waiting){journal->stretches.items[i].first_ns + shift_ns,
                                              (uint64_t)merge->sources.count << STRETCH_BITS | i});
    VECTOR_PUSH(merge->sources, (MergeSource){journal, shift_ns});
}

static int by_time(const void *left, const void *right) {
    const Waiting *a = left, *b = right;
    return ORDER(a->ns, b->ns) ?: ORDER(a->rank, b->rank);
}

HOT bool precedes(HeapEntry a, HeapEntry b) {
    return __builtin_expect(a.ns == b.ns, 0) ? a.head->rank < b.head->rank : a.ns < b.ns;
}

static void enter_block(MergeHead *head, BlockEntry *entry, size_t offset) {
    if (entry + 1 < head->cursor.last_block && entry[1].block)
        prefetch(entry[1].block, sizeof(SeriesBlock));
    head->entry = entry;
    head->entered = head->cursor.at = entry->block->bytes + offset;
    head->cursor.end = entry->block->bytes + entry->block->size;
}

static void leave_block(Merge *merge, MergeHead *head) {
    SeriesBlock *block = head->entry->block;
    block->merged += (uint8_t)(head->cursor.at - head->entered);
    if (block->merged != block->size)
        return;
    if (merge->spare)
        VECTOR_PUSH(*merge->spare, block);
    else
        free(block);
    head->entry->block = NULL;
}

static void start_stretch(Merge *merge, Waiting waiting) {
    const MergeSource *source = &merge->sources.items[waiting.rank >> STRETCH_BITS];
    Journal *journal = source->journal;
    const Stretch *stretch = &journal->stretches.items[waiting.rank & ((UINT64_C(1) << STRETCH_BITS) - 1)];
    uint64_t end = stretch == VECTOR_LAST(journal->stretches) ? journal->series.count : stretch[1].first_record;
    MergeHead *head = merge->idle_heads.count ? merge->idle_heads.items[--merge->idle_heads.count]
                                              : reallocate(NULL, 1, sizeof *head);
    *head = (MergeHead){.left = end - stretch->first_record - 1, .shift_ns = source->shift_ns, .rank = waiting.rank};
    head->cursor.last_block = journal->series.blocks.items + journal->series.blocks.count;
    /* A stretch whose first record did not fit begins in the next block; the earlier one may be gone by now. */
    BlockEntry *entry = &journal->series.blocks.items[stretch->block];
    bool spilled = !entry->block || stretch->offset == entry->block->size;
    enter_block(head, entry + spilled, spilled ? 0 : stretch->offset);
    head->cursor.ns = stretch->first_ns;
    cursor_take(&head->cursor);

    HeapEntry added = {waiting.ns, head};
    VECTOR_PUSH(merge->heap, added);
    size_t at = merge->heap.count - 1;
    for (; at && precedes(added, merge->heap.items[(at - 1) / 2]); at = (at - 1) / 2)
        merge->heap.items[at] = merge->heap.items[(at - 1) / 2];
    merge->heap.items[at] = added;
}

HOT void replace_first(Merge *merge, HeapEntry entry) {
    HeapEntry *heap = merge->heap.items;
    size_t at = 0, count = merge->heap.count;
    for (size_t child; (child = 2 * at + 1) < count; at = child) {
        if (child + 1 < count)
            child += precedes(heap[child + 1], heap[child]);
        if (precedes(entry, heap[child]))
            break;
        heap[at] = heap[child];
    }
    heap[at] = entry;
}

static void merge_free(Merge *merge) {
    FOR_EACH(source, merge->sources)
        journal_free(source->journal);
    FOR_EACH(head, merge->idle_heads)
        free(*head);
    VECTOR_FREE(merge->idle_heads);
    VECTOR_FREE(merge->sources);
    VECTOR_FREE(merge->waiting);
    VECTOR_FREE(merge->heap);
    *merge = (Merge){0};
}

HOT Cursor *choose_first(Merge *merge) {
    int64_t rival_ns = INT64_MAX;
    for (; merge->started < merge->waiting.count; merge->started++) {
        Waiting waiting = merge->waiting.items[merge->started];
        if (merge->heap.count && waiting.ns > merge->heap.items[0].ns) {
            rival_ns = waiting.ns;
            break;
        }
        start_stretch(merge, waiting);
    }
    if (!merge->heap.count) {
        merge_free(merge);
        return NULL;
    }
    const HeapEntry *heap = merge->heap.items;
    for (size_t child = 1; child <= 2 && child < merge->heap.count; child++)
        rival_ns = heap[child].ns < rival_ns ? heap[child].ns : rival_ns;
    merge->rival_ns = rival_ns;
    merge->ns = heap->ns;
    merge->head = heap->head;
    merge->source = heap->head->rank >> STRETCH_BITS;
    return &heap->head->cursor;
}

Cursor *merge_reorder(Merge *merge) {
    replace_first(merge, (HeapEntry){merge->ns, merge->head});
    return choose_first(merge);
}

/* The first record, or the one after the last of a block or of a stretch. */
Cursor *merge_step(Merge *merge) {
    MergeHead *head = merge->head;
    if (!head) {
        VECTOR_SORT(merge->waiting, by_time);
        return choose_first(merge);
    }
    leave_block(merge, head);
    if (!head->left--) {
        if (--merge->heap.count)
            replace_first(merge, merge->heap.items[merge->heap.count]);
        VECTOR_PUSH(merge->idle_heads, head);
        return choose_first(merge);
    }
    enter_block(head, head->entry + 1, 0);
    cursor_take(&head->cursor);
    head->cursor.ns = head->entry->first_ns;
    merge->ns = head->cursor.ns + head->shift_ns;
    return merge_reorder(merge);
}
