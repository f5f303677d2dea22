#include "parsers/capture/series.h"

void series_add_block(Series *series, int64_t first_ns) {
    SpareBlocks *spare = series->spare;
    series->last = spare && spare->count ? spare->items[--spare->count] : reallocate(NULL, 1, sizeof *series->last);
    series->last->size = series->last->merged = 0;
    series->room = SERIES_BLOCK_BYTES;
    VECTOR_PUSH(series->blocks, (BlockEntry){.first_ns = first_ns, .block = series->last});
}

Cursor series_seek(const Series *series, int64_t ns) {
    if (!series->blocks.count)
        return (Cursor){0};
    const BlockEntry *entry = series->blocks.items;
    for (size_t count = series->blocks.count; count > 1; count -= count / 2)
        entry += entry[count / 2].first_ns < ns ? count / 2 : 0;
    return (Cursor){.next_block = entry, .last_block = series->blocks.items + series->blocks.count};
}

void series_free(Series *series) {
    FOR_EACH(entry, series->blocks)
        free(entry->block);
    VECTOR_FREE(series->blocks);
    *series = (Series){0};
}

void spare_blocks_free(SpareBlocks *spare) {
    FOR_EACH(block, *spare)
        free(*block);
    VECTOR_FREE(*spare);
}
