/* A view of bytes that someone else owns, and the steps that line parsers are made of. A `text_take…` function moves
 * the view past what it matched, and leaves it alone when it fails. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#include "parsers/support/memory.h"

typedef struct Text {
    const char *data;
    size_t size;
} Text;

/* printf("%.*s", TEXT_ARGUMENTS(text)) */
#define TEXT_ARGUMENTS(text) (int)(text).size, (text).data

static inline Text text_of(const char *string) {
    return (Text){string, strlen(string)};
}

static inline Text text_from(Text text, size_t offset) {
    return offset < text.size ? (Text){text.data + offset, text.size - offset} : (Text){"", 0};
}

static inline Text text_first(Text text, size_t size) {
    return (Text){text.data, size < text.size ? size : text.size};
}

HOT bool text_starts(Text text, const char *prefix) {
    size_t size = strlen(prefix);
    return text.size >= size && (!size || memcmp(text.data, prefix, size) == 0);
}

static inline bool text_ends(Text text, const char *suffix) {
    size_t size = strlen(suffix);
    return text.size >= size && text_starts(text_from(text, text.size - size), suffix);
}

HOT bool text_is(Text text, const char *string) {
    return text.size == strlen(string) && text_starts(text, string);
}

HOT bool text_take(Text *text, const char *prefix) {
    if (!text_starts(*text, prefix))
        return false;
    *text = text_from(*text, strlen(prefix));
    return true;
}

static inline bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

static inline bool is_blank(char c) {
    return c == ' ' || c == '\t' || c == '\r' || c == '\n';
}

static inline Text text_trim(Text text) {
    while (text.size && is_blank(text.data[0]))
        text.data++, text.size--;
    while (text.size && is_blank(text.data[text.size - 1]))
        text.size--;
    return text;
}

bool text_is_any_case(Text text, const char *string);

/* Like text_take, but in any letter case, skipping blanks before and after; a space in `words` matches any run of
 * blanks. For headings and keys, which survive pasting less well than rows do. */
bool text_take_words(Text *text, const char *words);

bool text_holds(Text text, const char *part);

/* Splits at the first `separator`. Either result may be NULL, or the text itself. */
bool text_split(Text text, const char *separator, Text *before, Text *after);

/* The next run of characters that are not blank; empty at the end. */
Text text_take_word(Text *text);

/* Numbers skip leading blanks, and fail on overflow. */
MUST_USE bool text_take_unsigned(Text *text, uint64_t *value);
MUST_USE bool text_take_integer(Text *text, int64_t *value);
MUST_USE bool text_take_hexadecimal(Text *text, uint64_t *value); /* with no 0x */

/* A decimal with a point or a comma, times 10^`digits`, exactly: "16,67" with 6 digits is 16670000. Further digits are
 * dropped. */
MUST_USE bool text_take_decimal(Text *text, int digits, int64_t *value);

/* strcmp, with NULL first. */
int compare_strings(const char *left, const char *right);

/* How many bytes at the start of `text` are well-formed UTF-8 other than NUL. */
size_t text_valid_size(Text text);

/* A copy with U+FFFD for each byte that is not; the caller frees it. */
NEVER_NULL char *text_repair(Text text);

#define REPLACEMENT_CHARACTER "\xEF\xBF\xBD"

/* The length of the C0 or C1 control character that opens `text`, or 0. */
static inline size_t control_size(Text text) {
    const unsigned char *bytes = (const unsigned char *)text.data;
    if (text.size && (bytes[0] < ' ' || bytes[0] == 0x7F))
        return 1;
    return text.size > 1 && bytes[0] == 0xC2 && bytes[1] < 0xA0 ? 2 : 0;
}
