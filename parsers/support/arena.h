/* Memory for things that die together. A zeroed arena is empty; what it hands out never moves, and lives until
 * arena_free. One thread at a time. */
#pragma once

#include "parsers/support/text.h"

typedef struct Arena {
    struct ArenaBlock *blocks;
    char *next;
    size_t left;
} Arena;

NEVER_NULL void *arena_allocate(Arena *arena, size_t count, size_t size); /* zeroed, aligned to 8 */
NEVER_NULL void *arena_copy(Arena *arena, const void *items, size_t count, size_t size);
NEVER_NULL char *arena_text(Arena *arena, Text text); /* with a NUL */
NEVER_NULL char *arena_format(Arena *arena, const char *format, ...) PRINTF_LIKE(2, 3);
NEVER_NULL char *arena_format_list(Arena *arena, const char *format, va_list arguments) PRINTF_LIKE(2, 0);

/* Takes over what `other` has handed out, and leaves it empty. */
void arena_adopt(Arena *arena, Arena *other);
void arena_free(Arena *arena);

#define ARENA_NEW(arena, Type) ((Type *)arena_allocate(arena, 1, sizeof(Type)))
