/* Buffered output for renderers that write millions of small pieces, where stdio's cost for each call would rule. */
#pragma once

#include <stdio.h>

#include "parsers/support/json.h"

typedef struct Writer {
    FILE *out;
    size_t size;
    char buffer[32 * 1024];
} Writer;

/* Call it last, and before writing to `out` in any other way. */
void writer_flush(Writer *writer);

void write_text(Writer *writer, Text text);

static inline void write_string(Writer *writer, const char *string) {
    write_text(writer, text_of(string));
}

static inline void write_character(Writer *writer, char character) {
    if (writer->size == sizeof writer->buffer)
        writer_flush(writer);
    writer->buffer[writer->size++] = character;
}

void write_unsigned(Writer *writer, uint64_t value);
void write_integer(Writer *writer, int64_t value);

/* With no more digits than it takes to read the same value back. */
void write_real(Writer *writer, double value);

/* Quoted, in ASCII; NULL is null. */
void write_json_string(Writer *writer, const char *string);

/* All but a page's is ASCII, so that no control character from an input can reach a terminal. */
typedef enum JsonStyle { JSON_ON_A_LINE, JSON_INDENTED, JSON_IN_PAGE } JsonStyle;

/* The bytes that jansson would write, but sooner. NULL is null. */
void write_json(Writer *writer, const json_t *value, JsonStyle style);
