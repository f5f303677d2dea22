/* Timed records, packed to a few bytes each. A trace brings millions: times are stored as differences, and numbers in
 * as many bytes as they need. A zeroed series is empty, and owns its blocks. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#include "parsers/support/vector.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "numbers are packed by whole words, low byte first");

enum { SERIES_BLOCK_BYTES = 238 };

typedef struct SeriesBlock {
    uint8_t size, merged; /* the second is a merge's count of the bytes that it has read */
    uint8_t bytes[SERIES_BLOCK_BYTES + sizeof(uint64_t)]; /* a word is read or written past the last number */
} SeriesBlock;

typedef struct BlockEntry {
    int64_t first_ns;
    uint64_t tags; /* the caller's summary of the block's records, by which a search can pass over it */
    SeriesBlock *block;
} BlockEntry;

/* Blocks that a merge has emptied, for the series that are made of its records. For one thread at a time. */
typedef VECTOR(SeriesBlock *) SpareBlocks;

void spare_blocks_free(SpareBlocks *spare);

typedef struct Series {
    SeriesBlock *last;
    size_t room; /* in `last`, which is seldom in the cache */
    int64_t last_ns;
    uint64_t count;
    VECTOR(BlockEntry) blocks;
    SpareBlocks *spare; /* or NULL; it need last only while the series grows */
} Series;

/* Stands at a record, whose numbers the caller takes, all of them, before moving on. */
typedef struct Cursor {
    const uint8_t *at, *end;
    int64_t ns;
    const BlockEntry *next_block, *last_block;
} Cursor;

HOT uint64_t fold_sign(int64_t value) {
    return (uint64_t)value << 1 ^ (value < 0 ? UINT64_MAX : 0);
}

HOT int64_t unfold_sign(uint64_t folded) {
    return (int64_t)(folded >> 1 ^ -(folded & 1));
}

/* Seven bits to a byte. The first byte's trailing zeros give the size, so neither direction needs a loop. */
HOT size_t packed_size(uint64_t value) {
#define SEVEN(size) size, size, size, size, size, size, size
    static const uint8_t by_top_bit[64] = {SEVEN(1), SEVEN(2), SEVEN(3), SEVEN(4), SEVEN(5),
                                           SEVEN(6), SEVEN(7), SEVEN(8), SEVEN(9), 9};
#undef SEVEN
    return by_top_bit[63 ^ (size_t)__builtin_clzll(value | 1)];
}

HOT uint8_t *pack_number(uint8_t *at, uint64_t value, size_t size) {
    if (__builtin_expect(size == 9, 0)) {
        *at = 0;
        memcpy(at + 1, &value, sizeof value);
    } else {
        value = (value << 1 | 1) << (size - 1);
        memcpy(at, &value, sizeof value);
    }
    return at + size;
}

HOT uint64_t cursor_take(Cursor *cursor) {
    static const uint64_t masks[] = {
        0, 0xFF, 0xFFFF, 0xFFFFFF, 0xFFFFFFFF, 0xFFFFFFFFFF, 0xFFFFFFFFFFFF, 0xFFFFFFFFFFFFFF, 0xFFFFFFFFFFFFFFFF};
    uint64_t word;
    memcpy(&word, cursor->at, sizeof word);
    if (__builtin_expect(!(word & 0xFF), 0)) {
        memcpy(&word, cursor->at + 1, sizeof word);
        cursor->at += 9;
        return word;
    }
    size_t size = (unsigned)__builtin_ctzll(word) + 1U;
    cursor->at += size;
    return (word & masks[size]) >> size;
}

void series_add_block(Series *series, int64_t first_ns);

/* `ns` must not be before the last record's. At most 16 numbers. */
HOT void series_append(Series *series, int64_t ns, const uint64_t *numbers, size_t count) {
    uint64_t step = (uint64_t)ns - (uint64_t)series->last_ns;
    size_t step_size = packed_size(step), sizes[16], size = 0;
#pragma GCC unroll 16
    for (size_t i = 0; i < count; i++)
        size += sizes[i] = packed_size(numbers[i]);
    if (__builtin_expect(step_size + size > series->room, 0)) {
        series_add_block(series, ns);
        step = 0;
        step_size = 1;
    }
    SeriesBlock *block = series->last;
    if (!block)
        __builtin_unreachable(); /* an empty series has no room, and a record takes at least a byte */
    size_t used = SERIES_BLOCK_BYTES - series->room;
    series->room -= step_size + size;
    series->last_ns = ns;
    series->count++;
    block->size = (uint8_t)(used + step_size + size);
    uint8_t *at = pack_number(block->bytes + used, step, step_size);
#pragma GCC unroll 16
    for (size_t i = 0; i < count; i++)
        at = pack_number(at, numbers[i], sizes[i]);
}

/* NUMBERS(kind, name), as the last two arguments of series_append. */
#define NUMBERS(...) (const uint64_t[]){__VA_ARGS__}, COUNT_OF(((const uint64_t[]){__VA_ARGS__}))

/* Moves to the next record; false at the end. */
HOT bool cursor_next(Cursor *cursor) {
    if (cursor->at == cursor->end) {
        if (cursor->next_block == cursor->last_block)
            return false;
        const BlockEntry *entry = cursor->next_block++;
        prefetch(entry->block, sizeof(SeriesBlock));
        cursor->at = entry->block->bytes;
        cursor->end = cursor->at + entry->block->size;
        cursor->ns = entry->first_ns;
    }
    cursor->ns = (int64_t)((uint64_t)cursor->ns + cursor_take(cursor));
    return true;
}

/* A cursor that will pass the last record before `ns` and all later ones, and perhaps a few earlier. */
Cursor series_seek(const Series *series, int64_t ns);

void series_free(Series *series);
