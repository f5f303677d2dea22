/* Heap allocation that never returns NULL. The caller frees what it gets with free(). */
#pragma once

#include <stdarg.h>
#include <stddef.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define MUST_USE __attribute__((warn_unused_result))
#define PRINTF_LIKE(format_at, arguments_at) __attribute__((format(printf, format_at, arguments_at)))
#define NEVER_NULL __attribute__((returns_nonnull, warn_unused_result))
#define HOT static inline __attribute__((always_inline))

/* Each program defines this beside its main(), since only that may end the process. */
_Noreturn void out_of_memory(void);

NEVER_NULL void *allocate(size_t count, size_t size); /* zeroed */
NEVER_NULL void *reallocate(void *block, size_t count, size_t size);
NEVER_NULL char *format_string(const char *format, ...) PRINTF_LIKE(1, 2);
NEVER_NULL char *format_string_list(const char *format, va_list arguments) PRINTF_LIKE(1, 0);

/* For a library's constructor that fails only for want of memory. */
NEVER_NULL void *allocated(void *block);

/* Starts to bring an object into the cache, where the processor cannot foresee that it comes next. */
static inline __attribute__((always_inline)) void prefetch(const void *object, size_t size) {
    enum { CACHE_LINE_BYTES = 64 };
    for (size_t at = 0; at < size; at += CACHE_LINE_BYTES)
        __builtin_prefetch((const char *)object + at);
    __builtin_prefetch((const char *)object + size - 1);
}
