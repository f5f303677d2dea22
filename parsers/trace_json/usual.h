/* Values as tracers nearly always write them, taken straight from the bytes at hand: that is twice as quick as asking
 * the stream for each. These give the end of what they took, or NULL if it is anything else. */
#pragma once

#include "parsers/trace_json/find_special.h"

enum {
    USUAL_DIGITS = 15,
    USUAL_BYTES = 64, /* at hand from the start of a member, and after a text: enough for a key, a number and more */
};

HOT const char *usual_after_comma(const char *at) {
    if (*at == ',' && *++at == ' ')
        at++;
    return at;
}

/* Moves past a literal that has its quotes and its colon. */
HOT bool usual_key(const char **at, const char *key) {
    if (memcmp(*at, key, strlen(key)) != 0)
        return false;
    *at += strlen(key);
    if (__builtin_expect(**at == ' ', 0))
        ++*at;
    return true;
}

HOT const char *usual_digits(const char *at, int most, int64_t *number) {
    int64_t sum = 0;
    int count = 0;
#pragma GCC unroll 15
    for (; count < most; count++) {
        uint64_t digit = (uint8_t)at[count] - (uint64_t)'0';
        if (digit > 9)
            break;
        sum = sum * 10 + (int64_t)digit;
    }
    *number = sum;
    return count ? at + count : NULL;
}

HOT const char *usual_end(const char *at) {
    return at && (*at == ',' || *at == '}') ? at : NULL;
}

HOT const char *usual_number(const char *at, int64_t *number) {
    return usual_end(usual_digits(at, USUAL_DIGITS, number));
}

/* With no decimals, or three. */
HOT const char *usual_microseconds(const char *at, int64_t *ns) {
    int64_t whole, part = 0;
    at = usual_digits(at, USUAL_DIGITS, &whole);
    if (at && *at == '.')
        at = usual_digits(at + 1, 3, &part) == at + 4 ? at + 4 : NULL;
    if (!usual_end(at))
        return NULL;
    *ns = whole * MICROSECOND_NS + part;
    return at;
}

/* A string with no escapes. */
HOT const char *usual_text(const char *at, const char *end, Text *text) {
    if (*at != '"')
        return NULL;
    const char *quote = find_special(at + 1, end);
    *text = (Text){at + 1, (size_t)(quote - at - 1)};
    return end - quote > USUAL_BYTES && *quote == '"' ? quote + 1 : NULL;
}

HOT const char *usual_scalar(const char *at, const char *end, Text *text) {
    if (*at == '"')
        return usual_text(at, end, text);
    int64_t number;
    const char *after = usual_number(at, &number);
    *text = (Text){at, after ? (size_t)(after - at) : 0};
    return after;
}
