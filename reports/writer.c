#include "reports/writer.h"

#include <stdlib.h>

void writer_flush(Writer *writer) {
    fwrite(writer->buffer, 1, writer->size, writer->out);
    writer->size = 0;
}

void write_text(Writer *writer, Text text) {
    if (text.size > sizeof writer->buffer - writer->size)
        writer_flush(writer);
    if (text.size > sizeof writer->buffer) {
        fwrite(text.data, 1, text.size, writer->out);
    } else if (text.size) {
        memcpy(writer->buffer + writer->size, text.data, text.size);
        writer->size += text.size;
    }
}

void write_unsigned(Writer *writer, uint64_t value) {
    enum { MOST_DIGITS = 20 };
    char digits[2 * MOST_DIGITS] = {0}, *first = digits + MOST_DIGITS;
    /* Two digits for each division of the whole, which is the slow step. */
    for (; value >= 100; value /= 100) {
        unsigned pair = (unsigned)(value % 100);
        *--first = (char)('0' + pair % 10);
        *--first = (char)('0' + pair / 10);
    }
    *--first = (char)('0' + (unsigned)value % 10);
    if (value >= 10)
        *--first = (char)('0' + (unsigned)value / 10);
    if (sizeof writer->buffer - writer->size < MOST_DIGITS)
        writer_flush(writer);
    /* A copy of a fixed size needs no call. */
    memcpy(writer->buffer + writer->size, first, MOST_DIGITS);
    writer->size += (size_t)(digits + MOST_DIGITS - first);
}

void write_integer(Writer *writer, int64_t value) {
    if (value < 0)
        write_character(writer, '-');
    write_unsigned(writer, value < 0 ? 0 - (uint64_t)value : (uint64_t)value);
}

/* What %.15g prints, at a tenth of its cost, for a fraction that 15 digits hold; else false. */
static bool write_short_fraction(Writer *writer, double value) {
    double size = fabs(value), scale = 1;
    if (!(size >= 1e-4 && size < 1e14))
        return false;
    int decimals = 0;
    for (; size * scale < 1e14; decimals++)
        scale *= 10;
    double scaled = round(size * scale);
    if (scaled / scale != size)
        return false;
    uint64_t rest = (uint64_t)scaled;
    for (; rest % 10 == 0; rest /= 10)
        decimals--;
    char digits[24], *first = digits + sizeof digits;
    for (; rest || decimals >= 0; rest /= 10) {
        *--first = (char)('0' + rest % 10);
        if (--decimals == 0)
            *--first = '.';
    }
    if (value < 0)
        *--first = '-';
    write_text(writer, (Text){first, (size_t)(digits + sizeof digits - first)});
    return true;
}

void write_real(Writer *writer, double value) {
    if (fabs(value) < 0x1p53 && value == floor(value)) {
        write_integer(writer, (int64_t)value);
        return;
    }
    if (write_short_fraction(writer, value))
        return;
    char digits[32];
    for (int precision = 15; precision <= 17; precision++) {
        snprintf(digits, sizeof digits, "%.*g", precision, value);
        if (strtod(digits, NULL) == value)
            break;
    }
    write_string(writer, digits);
}

/* Control characters and those beyond ASCII. */
static void write_escaped(Writer *writer, Text text, JsonStyle style) {
    char *repaired = memchr(text.data, 0, text.size) ? NULL : text_repair(text);
    json_t *value = allocated(repaired ? json_string(repaired) : json_stringn(text.data, text.size));
    char *quoted = allocated(json_dumps(value, JSON_WRITING | (style == JSON_IN_PAGE ? 0 : JSON_ENSURE_ASCII)));
    write_text(writer, (Text){quoted + 1, strlen(quoted) - 2});
    free(quoted);
    json_decref(value);
    free(repaired);
}

/* jansson leaves `<` alone, and "<!--<script>" in a string would swallow the rest of a page. */
static void write_quoted(Writer *writer, Text text, JsonStyle style) {
    write_character(writer, '"');
    for (size_t size; text.size; text = text_from(text, size)) {
        const unsigned char *bytes = (const unsigned char *)text.data;
        for (size = 0; size < text.size && (unsigned)(bytes[size] - ' ') < 0x60 && bytes[size] != '"' &&
                       bytes[size] != '\\' && bytes[size] != '<';)
            size++;
        if (size) {
            write_text(writer, text_first(text, size));
        } else if (*bytes == '<') {
            write_string(writer, style == JSON_IN_PAGE ? "\\u003c" : "<");
            size = 1;
        } else if (*bytes == '"' || *bytes == '\\') {
            write_character(writer, '\\');
            write_text(writer, text_first(text, size = 1));
        } else {
            while (size < text.size && (unsigned)(bytes[size] - ' ') >= 0x60)
                size++;
            write_escaped(writer, text_first(text, size), style);
        }
    }
    write_character(writer, '"');
}

void write_json_string(Writer *writer, const char *string) {
    if (string)
        write_quoted(writer, text_of(string), JSON_ON_A_LINE);
    else
        write_string(writer, "null");
}

static void start_line(Writer *writer, JsonStyle style, size_t depth) {
    for (size_t i = 0; style == JSON_INDENTED && i <= 2 * depth; i++)
        write_character(writer, i ? ' ' : '\n');
}

/* NOLINTNEXTLINE(misc-no-recursion): jansson bounds the depth of what it reads */
static void write_nested(Writer *writer, json_t *value, JsonStyle style, size_t depth) {
    if (json_is_object(value) || json_is_array(value)) {
        void *member = json_object_iter(value);
        size_t count = member ? json_object_size(value) : json_array_size(value);
        write_character(writer, json_is_array(value) ? '[' : '{');
        for (size_t i = 0; i < count; i++, member = json_object_iter_next(value, member)) {
            if (i)
                write_character(writer, ',');
            start_line(writer, style, depth + 1);
            if (member) {
                write_quoted(writer, text_of(json_object_iter_key(member)), style);
                write_string(writer, style == JSON_INDENTED ? ": " : ":");
            }
            write_nested(writer, member ? json_object_iter_value(member) : json_array_get(value, i), style, depth + 1);
        }
        if (count)
            start_line(writer, style, depth);
        write_character(writer, json_is_array(value) ? ']' : '}');
    } else if (json_is_string(value)) {
        write_quoted(writer, (Text){json_string_value(value), json_string_length(value)}, style);
    } else if (json_is_integer(value)) {
        write_integer(writer, json_integer_value(value));
    } else if (!json_is_real(value)) {
        write_string(writer, json_is_true(value) ? "true" : json_is_false(value) ? "false" : "null");
    } else if (json_real_value(value) == floor(json_real_value(value)) ||
               !write_short_fraction(writer, json_real_value(value))) {
        char digits[32];
        write_text(writer, (Text){digits, json_dumpb(value, digits, sizeof digits, JSON_WRITING)});
    }
}

void write_json(Writer *writer, const json_t *value, JsonStyle style) {
    write_nested(writer, (json_t *)value, style, 0); /* jansson walks objects only through mutable pointers */
}
