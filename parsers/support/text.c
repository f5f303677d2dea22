#include "parsers/support/text.h"

static inline char lower(char c) {
    return c >= 'A' && c <= 'Z' ? (char)(c + ('a' - 'A')) : c;
}

static inline size_t past_blanks(Text text, size_t at) {
    while (at < text.size && is_blank(text.data[at]))
        at++;
    return at;
}

bool text_is_any_case(Text text, const char *string) {
    size_t at = 0;
    while (at < text.size && string[at] && lower(text.data[at]) == lower(string[at]))
        at++;
    return at == text.size && !string[at];
}

bool text_take_words(Text *text, const char *words) {
    size_t at = past_blanks(*text, 0);
    for (; *words; words++) {
        if (*words == ' ' && at < text->size && is_blank(text->data[at]))
            at = past_blanks(*text, at);
        else if (at < text->size && lower(text->data[at]) == lower(*words))
            at++;
        else
            return false;
    }
    *text = text_from(*text, past_blanks(*text, at));
    return true;
}

bool text_holds(Text text, const char *part) {
    return text_split(text, part, NULL, NULL);
}

bool text_split(Text text, const char *separator, Text *before, Text *after) {
    size_t size = strlen(separator);
    const char *found = text.size ? memmem(text.data, text.size, separator, size) : NULL;
    if (!found)
        return false;
    size_t at = (size_t)(found - text.data);
    if (before)
        *before = text_first(text, at);
    if (after)
        *after = text_from(text, at + size);
    return true;
}

Text text_take_word(Text *text) {
    Text rest = text_from(*text, past_blanks(*text, 0));
    size_t size = 0;
    while (size < rest.size && !is_blank(rest.data[size]))
        size++;
    *text = text_from(rest, size);
    return text_first(rest, size);
}

/* Eight digits in one word: pairs, then fours, then the whole. Timestamps are most of what a dump holds. */
static inline bool read_eight_digits(const char *digits, uint64_t *value) {
    const uint64_t each_byte = UINT64_C(0x0101010101010101);
    uint64_t word;
    memcpy(&word, digits, sizeof word);
#if __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
    word = __builtin_bswap64(word);
#endif
    word ^= '0' * each_byte;
    if ((word | (word + 6 * each_byte)) & 0xF0 * each_byte)
        return false;
    word = (word * 10 + (word >> 8)) & UINT64_C(0x00FF00FF00FF00FF);
    word = (word * 100 + (word >> 16)) & UINT64_C(0x0000FFFF0000FFFF);
    *value = (word * 10000 + (word >> 32)) & UINT32_MAX;
    return true;
}

/* Returns the position after the digits at `start`: `start` itself if there are none, or too many. */
static inline size_t read_digits(Text text, size_t start, uint64_t *value) {
    enum { ALWAYS_FIT = 19 };
    size_t at = start, safe_end = text.size - start > ALWAYS_FIT ? start + ALWAYS_FIT : text.size;
    uint64_t sum = 0;
    for (uint64_t eight; at + 8 <= safe_end && read_eight_digits(text.data + at, &eight); at += 8)
        sum = sum * 100000000 + eight;
    for (; at < safe_end && is_digit(text.data[at]); at++)
        sum = sum * 10 + (uint64_t)(text.data[at] - '0');
    for (; at < text.size && is_digit(text.data[at]); at++)
        if (__builtin_mul_overflow(sum, 10, &sum) || __builtin_add_overflow(sum, text.data[at] - '0', &sum))
            return start;
    *value = sum;
    return at;
}

bool text_take_unsigned(Text *text, uint64_t *value) {
    uint64_t digits = 0;
    size_t start = past_blanks(*text, 0), end = read_digits(*text, start, &digits);
    if (end == start)
        return false;
    *value = digits;
    *text = text_from(*text, end);
    return true;
}

bool text_take_hexadecimal(Text *text, uint64_t *value) {
    uint64_t sum = 0;
    size_t start = past_blanks(*text, 0), end = start;
    for (; end < text->size; end++) {
        char c = text->data[end];
        if (!is_digit(c) && (unsigned)((c | ' ') - 'a') > 5)
            break;
        if (sum >> 60)
            return false;
        sum = sum << 4 | (uint64_t)(is_digit(c) ? c - '0' : (c | ' ') - 'a' + 10);
    }
    if (end == start)
        return false;
    *value = sum;
    *text = text_from(*text, end);
    return true;
}

bool text_take_integer(Text *text, int64_t *value) {
    size_t start = past_blanks(*text, 0);
    bool negative = start < text->size && text->data[start] == '-';
    start += negative;
    uint64_t digits = 0;
    size_t end = read_digits(*text, start, &digits);
    if (end == start || digits > (uint64_t)INT64_MAX + negative)
        return false;
    *value = (int64_t)(negative ? 0 - digits : digits);
    *text = text_from(*text, end);
    return true;
}

bool text_take_decimal(Text *text, int digits, int64_t *value) {
    Text rest = text_from(*text, past_blanks(*text, 0));
    int sign = text_starts(rest, "-") ? -1 : 1;
    int64_t scaled;
    if (!text_take_integer(&rest, &scaled))
        return false;
    bool has_fraction = rest.size > 1 && (rest.data[0] == '.' || rest.data[0] == ',') && is_digit(rest.data[1]);
    size_t at = has_fraction;
    for (int place = 0; place < digits; place++) {
        int digit = has_fraction && at < rest.size && is_digit(rest.data[at]) ? rest.data[at++] - '0' : 0;
        if (__builtin_mul_overflow(scaled, 10, &scaled) || __builtin_add_overflow(scaled, sign * digit, &scaled))
            return false;
    }
    while (at < rest.size && is_digit(rest.data[at]))
        at++;
    *value = scaled;
    *text = text_from(rest, at);
    return true;
}

int compare_strings(const char *left, const char *right) {
    if (left == right)
        return 0;
    return !left ? -1 : !right ? 1 : strcmp(left, right);
}

/* The length of the character that opens `text`, or 0, by the Unicode Standard's table of well-formed sequences. */
static size_t character_size(Text text) {
    const unsigned char *bytes = (const unsigned char *)text.data;
    unsigned lead = bytes[0];
    if (lead < 0x80)
        return lead != 0;
    size_t size = lead < 0xC2 ? 0 : lead < 0xE0 ? 2 : lead < 0xF0 ? 3 : lead < 0xF5 ? 4 : 0;
    unsigned least = lead == 0xE0 ? 0xA0 : lead == 0xF0 ? 0x90 : 0x80;
    unsigned most = lead == 0xED ? 0x9F : lead == 0xF4 ? 0x8F : 0xBF;
    if (!size || size > text.size || bytes[1] < least || bytes[1] > most)
        return 0;
    for (size_t i = 2; i < size; i++)
        if ((bytes[i] & 0xC0) != 0x80)
            return 0;
    return size;
}

size_t text_valid_size(Text text) {
    size_t at = 0;
    while (at < text.size) {
        size_t size = (signed char)text.data[at] > 0 ? 1 : character_size(text_from(text, at));
        if (!size)
            break;
        at += size;
    }
    return at;
}

char *text_repair(Text text) {
    static const char replacement[3] = REPLACEMENT_CHARACTER;
    char *copy = allocate(text.size + 1, sizeof replacement), *end = copy;
    while (text.size) {
        size_t valid = text_valid_size(text);
        Text part = valid ? text_first(text, valid) : (Text){replacement, sizeof replacement};
        memcpy(end, part.data, part.size);
        end += part.size;
        text = text_from(text, valid ? valid : 1);
    }
    return copy;
}
