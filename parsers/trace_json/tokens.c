#include "parsers/trace_json/tokens.h"

#include <inttypes.h>

#include "parsers/trace_json/find_special.h"

static void stand_at(JsonStream *json, Text bytes, uint64_t offset) {
    json->start = json->at = bytes.data;
    json->end = bytes.data + bytes.size;
    json->start_offset = offset;
}

void json_pause(JsonStream *json) {
    stream_consume(json->reader->stream, (size_t)(json->at - json->start));
}

void json_resume(JsonStream *json) {
    stand_at(json, stream_peek(json->reader->stream, 1), json->reader->stream->offset);
}

JsonStream json_stream_open(Reader *reader) {
    JsonStream json = {.reader = reader, .limits = &reader->bundle->limits};
    json_resume(&json);
    return json;
}

JsonStream json_piece_open(const JsonStream *json, Text bytes, uint64_t offset) {
    JsonStream piece = {.limits = json->limits, .depth = json->depth, .is_after_value = json->is_after_value};
    stand_at(&piece, bytes, offset);
    return piece;
}

static bool fail(JsonStream *json, JsonFault fault) {
    json->fault = json->fault ? json->fault : fault;
    json->end = json->at;
    return false;
}

/* Reads on, keeping the bytes from the position. False if there are no more. */
static bool refill(JsonStream *json) {
    if (json->fault || !json->reader)
        return false;
    Stream *stream = json->reader->stream;
    size_t kept = (size_t)(json->end - json->at);
    if (kept > json->limits->json_bytes)
        return fail(json, JSON_TOO_LONG);
    json_pause(json);
    /* Doubling keeps a long string from being searched again and again. */
    Text bytes = stream_peek(stream, 2 * kept + 1);
    stand_at(json, bytes, stream->offset);
    return bytes.size > kept;
}

static char skip_blanks(JsonStream *json) {
    do {
        for (; json->at < json->end; json->at++) {
            if ((unsigned char)*json->at > ' ')
                return *json->at;
            if (!is_blank(*json->at))
                return fail(json, JSON_MALFORMED);
        }
    } while (refill(json));
    return 0;
}

static inline char next_character(JsonStream *json) {
    return json->at < json->end && (unsigned char)*json->at > ' ' ? *json->at : skip_blanks(json);
}

static inline bool expect(JsonStream *json, char wanted) {
    char found = next_character(json);
    if (found != wanted)
        return fail(json, found ? JSON_MALFORMED : JSON_ENDED);
    json->at++;
    return true;
}

static inline char peek(JsonStream *json) {
    if (json->is_after_key && expect(json, ':'))
        json->is_after_key = false;
    return next_character(json);
}

char json_peek(JsonStream *json) {
    return peek(json);
}

/* The closing quote of a string whose content goes on at `at`; else `end`. */
HOT const char *find_quote(const char *at, const char *end, bool *has_escape) {
    while ((at = find_special(at, end)) < end && *at != '"') {
        *has_escape = true;
        at += at + 1 < end ? 2 : 1;
    }
    return at;
}

static Text decode(JsonStream *json, Text quoted) {
    json_decref(json->decoded);
    json->decoded = json_loadb(quoted.data, quoted.size, JSON_DECODE_ANY | JSON_ALLOW_NUL, NULL);
    return json->decoded ? (Text){json_string_value(json->decoded), json_string_length(json->decoded)}
                         : (Text){quoted.data + 1, quoted.size - 2};
}

HOT bool take_string(JsonStream *json, Text *content) {
    bool has_escape = false;
    const char *quote;
    while ((quote = find_quote(json->at + 1, json->end, &has_escape)) == json->end)
        if (!refill(json))
            return fail(json, JSON_ENDED);
    size_t size = (size_t)(quote - json->at) + 1;
    *content = has_escape ? decode(json, (Text){json->at, size}) : (Text){json->at + 1, size - 2};
    json->at = quote + 1;
    return true;
}

/* Without keeping it, so it may be of any length. */
static void skip_string(JsonStream *json) {
    for (json->at++; json->at < json->end || refill(json);) {
        if ((json->at = find_special(json->at, json->end)) == json->end)
            continue;
        if (*json->at++ == '"')
            return;
        json->at += json->at < json->end || refill(json);
    }
    fail(json, JSON_ENDED);
}

static inline bool is_word_character(char c) {
    return is_digit(c) || c == '.' || c == '-' || c == '+' || ((c | ' ') >= 'a' && (c | ' ') <= 'z');
}

HOT bool take_word(JsonStream *json, Text *word) {
    const char *at = json->at;
    for (;;) {
        while (at < json->end && is_digit(*at))
            at++;
        while (at < json->end && is_word_character(*at))
            at++;
        if (at < json->end)
            break;
        if (!refill(json))
            return fail(json, JSON_ENDED);
        at = json->at;
    }
    *word = (Text){json->at, (size_t)(at - json->at)};
    if (!word->size || !(is_digit(*json->at) || *json->at == '-' || text_is(*word, "true") || text_is(*word, "false") ||
                         text_is(*word, "null") || text_is(*word, "NaN") || text_is(*word, "Infinity")))
        return fail(json, JSON_MALFORMED);
    json->at = at;
    return true;
}

static bool step_in(JsonStream *json) {
    if (++json->depth > json->limits->json_depth)
        return fail(json, JSON_TOO_DEEP);
    json->at++;
    json->is_after_value = false;
    return true;
}

void json_skip(JsonStream *json) {
    uint64_t depth = json->depth;
    Text word;
    for (char c = peek(json);; c = next_character(json)) {
        bool is_inside = json->depth > depth;
        if (!c)
            fail(json, JSON_ENDED);
        else if (c == '"')
            skip_string(json);
        else if (c == '{' || c == '[')
            step_in(json);
        else if (is_inside && (c == '}' || c == ']' || c == ',' || c == ':'))
            json->depth -= c == '}' || c == ']', json->at++;
        else
            take_word(json, &word);
        if (json->fault || json->depth == depth)
            break;
    }
    json->is_after_value = true;
}

bool json_enter(JsonStream *json, char bracket) {
    if (peek(json) == bracket)
        return step_in(json);
    json_skip(json);
    return false;
}

static inline bool next_item(JsonStream *json, char closing) {
    char c = next_character(json);
    if (json->is_after_value && c != closing) {
        if (!expect(json, ','))
            return false;
        c = next_character(json);
    }
    if (!c)
        return fail(json, JSON_ENDED);
    json->is_after_value = c == closing;
    if (c == closing) {
        json->at++;
        json->depth--;
    }
    return c != closing && !(json->reader && json->reader->stopped);
}

bool json_next_element(JsonStream *json) {
    return next_item(json, ']');
}

bool json_next_key(JsonStream *json, Text *key) {
    if (!next_item(json, '}'))
        return false;
    if (*json->at != '"')
        return fail(json, JSON_MALFORMED);
    if (!take_string(json, key))
        return false;
    /* Reading on for the colon would move the key, so one that is not at hand is left for the value to take. */
    json->is_after_key = json->at == json->end || *json->at != ':';
    json->at += !json->is_after_key;
    return true;
}

bool json_scalar(JsonStream *json, JsonScalar *scalar) {
    char c = peek(json);
    if (!c || c == '{' || c == '[') {
        json_skip(json);
        return false;
    }
    json->is_after_value = true;
    scalar->is_string = c == '"';
    return scalar->is_string ? take_string(json, &scalar->text) : take_word(json, &scalar->text) && c != 'n';
}

size_t json_take_bytes(JsonStream *json, char *bytes, size_t capacity) {
    enum { LONGEST = sizeof ", 255," - 1 };
    const char *at = json->at, *end = json->end;
    size_t size = 0;
    while (json->is_after_value && size < capacity && end - at >= LONGEST && *at == ',') {
        const char *digits = at + 1 + (at[1] == ' ');
        /* Without branches, since no processor could predict the lengths. */
        unsigned first = (uint8_t)(digits[0] - '0'), second = (uint8_t)(digits[1] - '0'),
                 third = (uint8_t)(digits[2] - '0');
        unsigned has_two = second < 10, has_three = has_two & (third < 10);
        unsigned value = first + has_two * (9 * first + second);
        value += has_three * (9 * value + third);
        digits += 1 + has_two + has_three;
        if (first > 9 || value > UINT8_MAX || *digits != ',')
            break;
        bytes[size++] = (char)value;
        at = digits;
    }
    json->at = at;
    return size;
}

void json_stream_close(JsonStream *json) {
    Reader *reader = json->reader;
    const Limits *limits = json->limits;
    json_pause(json);
    reader->line = UNKNOWN;
    if (json->fault == JSON_MALFORMED)
        reader_report(reader, DIAGNOSTIC_json_malformed, "the JSON is malformed here");
    else if (json->fault == JSON_ENDED && !reader->stream->fault)
        reader_report(reader, DIAGNOSTIC_input_cut_short, "the JSON ends inside a value");
    else if (json->fault == JSON_TOO_DEEP)
        reader_report(reader, DIAGNOSTIC_limit_reached, "the JSON is nested deeper than json_depth=%" PRIu64,
                      limits->json_depth);
    else if (json->fault == JSON_TOO_LONG)
        reader_report(reader, DIAGNOSTIC_limit_reached, "a string is longer than json_bytes=%" PRIu64,
                      limits->json_bytes);
    reader->stopped |= json->fault >= JSON_TOO_DEEP;
    json_decref(json->decoded);
}

double json_take_real(JsonStream *json) {
    JsonScalar scalar;
    char digits[64], *end;
    if (!json_scalar(json, &scalar) || !scalar.text.size || scalar.text.size >= sizeof digits)
        return NAN;
    memcpy(digits, scalar.text.data, scalar.text.size);
    digits[scalar.text.size] = 0;
    double value = strtod(digits, &end);
    return !*end && isfinite(value) ? value : NAN;
}
