/* Records written in any order and read back once, in order of time. A trace is made of stretches that are each in
 * order, one for every buffer that was emptied, so reading merges those and sorts nothing else. A zeroed journal is
 * empty. */
#pragma once

#include "parsers/capture/series.h"

typedef struct Stretch {
    int64_t first_ns;
    uint64_t first_record;
    uint32_t block, offset;
} Stretch;

typedef struct Journal {
    Series series;
    VECTOR(Stretch) stretches;
    int64_t reach_ns; /* no stretch but the last goes beyond this */
} Journal;

void journal_begin_stretch(Journal *journal, int64_t ns);

HOT void journal_append(Journal *journal, int64_t ns, const uint64_t *numbers, size_t count) {
    if (__builtin_expect(ns < journal->series.last_ns || !journal->series.count, 0))
        journal_begin_stretch(journal, ns);
    series_append(&journal->series, ns, numbers, count);
}

void journal_free(Journal *journal);

/* A stretch being read. */
typedef struct MergeHead {
    Cursor cursor;
    uint64_t left; /* records after the current one */
    int64_t shift_ns;
    uint64_t rank;
    BlockEntry *entry;      /* of the block being read */
    const uint8_t *entered; /* where the stretch came into it */
} MergeHead;

/* Reads several journals as one, and frees their blocks as it goes. Records of one time come in the order in which
 * their journals were added, and then as written. A zeroed merge is empty. */
typedef struct Merge {
    int64_t ns;         /* of the current record, shifted */
    size_t source;      /* its journal, counting from 0 as they were added */
    SpareBlocks *spare; /* optional: takes the blocks that it empties */

    MergeHead *head;  /* of the current record */
    int64_t rival_ns; /* of the first record of any other stretch */
    VECTOR(struct MergeSource) sources;
    VECTOR(struct Waiting) waiting;
    VECTOR(struct HeapEntry) heap;
    VECTOR(MergeHead *) idle_heads;
    size_t started; /* of `waiting` */
} Merge;

/* Only before the first merge_next. The journal's times plus `shift_ns` must not overflow. */
void merge_add(Merge *merge, Journal *journal, int64_t shift_ns);

Cursor *merge_step(Merge *merge);
Cursor *merge_reorder(Merge *merge);

/* The next record; or NULL, once the merge and its journals have been freed and are empty again. */
HOT Cursor *merge_next(Merge *merge) {
    MergeHead *head = merge->head;
    if (__builtin_expect(!head || !head->left || head->cursor.at == head->cursor.end, 0))
        return merge_step(merge);
    head->left--;
    head->cursor.ns = (int64_t)((uint64_t)head->cursor.ns + cursor_take(&head->cursor));
    merge->ns = head->cursor.ns + head->shift_ns;
    return merge->ns < merge->rival_ns ? &head->cursor : merge_reorder(merge);
}
