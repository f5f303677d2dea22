/* Pulls JSON of any size from a stream, a value at a time. After a fault every function fails, so a caller's loops end
 * by themselves. It forgives what tracers really write: a comma before a closing bracket, NaN, and bad UTF-8. */
#pragma once

#include "parsers/reader/reader.h"

typedef enum JsonFault { JSON_SOUND, JSON_ENDED, JSON_MALFORMED, JSON_TOO_DEEP, JSON_TOO_LONG } JsonFault;

typedef struct JsonStream {
    Reader *reader; /* NULL in a piece */
    const Limits *limits;
    uint64_t start_offset;
    const char *start, *at, *end; /* what was peeked, and the position in it */
    uint64_t depth;
    bool is_after_key, is_after_value;
    JsonFault fault;
    json_t *decoded; /* the latest string that had escapes */
} JsonStream;

/* A string's content, or a number's or a literal's own text. Valid until the next call. */
typedef struct JsonScalar {
    Text text;
    bool is_string;
} JsonScalar;

JsonStream json_stream_open(Reader *reader);

static inline uint64_t json_offset(const JsonStream *json) {
    return json->start_offset + (uint64_t)(json->at - json->start);
}

/* Between these two the reader's stream stands at the position, and is the caller's to read on in. */
void json_pause(JsonStream *json);
void json_resume(JsonStream *json);

/* Reads `bytes` as if they came next in `json`, and nothing after them; on any thread. The caller releases `decoded`.
 */
JsonStream json_piece_open(const JsonStream *json, Text bytes, uint64_t offset);

/* Reports the fault, if there is one, with its byte offset. */
void json_stream_close(JsonStream *json);

/* The first character of the next value; 0 at the end of the input, which is no fault yet. */
char json_peek(JsonStream *json);

/* Steps into the next value if it opens with `bracket`; skips it if not. */
bool json_enter(JsonStream *json, char bracket);

/* Whether the array or the object has another value, which must then be read or skipped; steps out of it if not. */
bool json_next_element(JsonStream *json);
bool json_next_key(JsonStream *json, Text *key);

/* False, having skipped it, if the value is an array, an object or null. */
bool json_scalar(JsonStream *json, JsonScalar *scalar);
void json_skip(JsonStream *json);

/* NAN if the value is no finite number. */
double json_take_real(JsonStream *json);

/* Within an array, after an element: takes the next ones for as long as each is a byte's value and is at hand. It is
 * only a quick way, so whatever stops it is for json_next_element. Gives their number. */
size_t json_take_bytes(JsonStream *json, char *bytes, size_t capacity);
