#include "parsers/support/memory.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void *allocated(void *block) {
    if (!block)
        out_of_memory();
    return block;
}

void *allocate(size_t count, size_t size) {
    return allocated(calloc(count ? count : 1, size ? size : 1));
}

void *reallocate(void *block, size_t count, size_t size) {
    size_t bytes;
    if (__builtin_mul_overflow(count, size, &bytes))
        out_of_memory();
    return allocated(realloc(block, bytes ? bytes : 1));
}

char *format_string_list(const char *format, va_list arguments) {
    /* For a short text, vasprintf takes twice as long. */
    char usual[256];
    va_list again;
    va_copy(again, arguments);
    int size = vsnprintf(usual, sizeof usual, format, again);
    va_end(again);
    if (size < 0)
        out_of_memory();
    char *text = reallocate(NULL, (size_t)size + 1, 1);
    if ((size_t)size < sizeof usual)
        memcpy(text, usual, (size_t)size + 1);
    else
        vsnprintf(text, (size_t)size + 1, format, arguments);
    return text;
}

char *format_string(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = format_string_list(format, arguments);
    va_end(arguments);
    return text;
}
