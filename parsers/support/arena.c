#include "parsers/support/arena.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

enum { BLOCK_BYTES = 64 * 1024, ALIGNMENT = 8 };

typedef struct ArenaBlock {
    struct ArenaBlock *older;
    _Alignas(ALIGNMENT) char bytes[];
} ArenaBlock;

static char *add_block(Arena *arena, ArenaBlock *block) {
    block->older = arena->blocks;
    arena->blocks = block;
    return block->bytes;
}

void *arena_allocate(Arena *arena, size_t count, size_t size) {
    size_t bytes;
    if (__builtin_mul_overflow(count, size, &bytes) || bytes > SIZE_MAX / 2)
        out_of_memory();
    bytes = (bytes + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    if (bytes > BLOCK_BYTES / 4)
        return add_block(arena, allocate(1, sizeof(ArenaBlock) + bytes));
    if (!arena->next || bytes > arena->left) {
        arena->next = add_block(arena, reallocate(NULL, 1, sizeof(ArenaBlock) + BLOCK_BYTES));
        arena->left = BLOCK_BYTES;
    }
    /* Piece by piece, since most arenas never touch the rest of their first block. */
    char *start = memset(arena->next, 0, bytes);
    arena->next += bytes;
    arena->left -= bytes;
    return start;
}

void *arena_copy(Arena *arena, const void *items, size_t count, size_t size) {
    void *copy = arena_allocate(arena, count, size);
    return count ? memcpy(copy, items, count * size) : copy;
}

char *arena_text(Arena *arena, Text text) {
    char *copy = arena_allocate(arena, text.size + 1, 1);
    return text.size ? memcpy(copy, text.data, text.size) : copy;
}

char *arena_format_list(Arena *arena, const char *format, va_list arguments) {
    char *text = format_string_list(format, arguments);
    char *copy = arena_text(arena, text_of(text));
    free(text);
    return copy;
}

char *arena_format(Arena *arena, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = arena_format_list(arena, format, arguments);
    va_end(arguments);
    return text;
}

void arena_adopt(Arena *arena, Arena *other) {
    for (ArenaBlock *block = other->blocks, *older; block; block = older) {
        older = block->older;
        add_block(arena, block);
    }
    *other = (Arena){0};
}

void arena_free(Arena *arena) {
    while (arena->blocks) {
        ArenaBlock *older = arena->blocks->older;
        free(arena->blocks);
        arena->blocks = older;
    }
    *arena = (Arena){0};
}
