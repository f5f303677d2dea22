/* Reads an event's keys. */
#include <stdio.h>

#include "parsers/reader/flutter_marks.h"
#include "parsers/reader/record.h"
#include "parsers/trace_json/event.h"
#include "parsers/trace_json/usual.h"

enum { MOST_ARGUMENTS = 256, LONGEST_NUMBER = 40 };

/* Nearly every time and id is only digits, and too few to overflow. */
HOT bool is_plain_number(const JsonScalar *scalar, int64_t *number) {
    enum { MOST_DIGITS = 18 };
    const char *at = scalar->text.data, *end = at + scalar->text.size;
    if (at == end || end - at > MOST_DIGITS)
        return false;
    int64_t sum = 0;
    for (; at < end && is_digit(*at); at++)
        sum = sum * 10 + (*at - '0');
    *number = sum;
    return at == end;
}

/* Microseconds, as a decimal: a double would lose nanoseconds. */
static int64_t read_time(JsonStream *json) {
    JsonScalar scalar;
    if (!json_scalar(json, &scalar))
        return UNKNOWN;
    int64_t ns;
    if (is_plain_number(&scalar, &ns))
        return time_multiply(ns, MICROSECOND_NS);
    Text rest = scalar.text;
    if (!text_take_decimal(&rest, 3, &ns))
        return UNKNOWN;
    if (rest.size) {
        char digits[LONGEST_NUMBER + 1], *end;
        snprintf(digits, sizeof digits, "%.*s", TEXT_ARGUMENTS(text_first(scalar.text, LONGEST_NUMBER)));
        double microseconds = strtod(digits, &end);
        return *end ? UNKNOWN : time_round(microseconds * 1e3);
    }
    /* 0.0019999 is a double's way to write 0.002. */
    const char *point = memchr(scalar.text.data, '.', scalar.text.size);
    bool rounds_up = point && point + 4 < scalar.text.data + scalar.text.size && point[4] >= '5';
    return time_add(ns, !rounds_up ? 0 : scalar.text.data[0] == '-' ? -1 : 1);
}

HOT NameId name_id(EventBatch *batch, const JsonStream *json, Text text) {
    return names_id(&batch->names, text_first(text, json->limits->name_bytes));
}

static Label read_label(EventBatch *batch, JsonStream *json) {
    JsonScalar scalar;
    if (!json_scalar(json, &scalar))
        return NO_LABEL;
    int64_t number;
    if (is_plain_number(&scalar, &number))
        return NUMBER_LABEL(number);
    Text rest = scalar.text;
    if (text_take_integer(&rest, &number) && (!rest.size || (!scalar.is_string && text_is(rest, ".0"))) &&
        known(number))
        return NUMBER_LABEL(number);
    uint64_t handle;
    rest = scalar.text;
    if (!text_take(&rest, "0x") || !text_take_hexadecimal(&rest, &handle) || rest.size)
        return TEXT_LABEL(name_id(batch, json, scalar.text));
    if (handle <= INT64_MAX)
        return NUMBER_LABEL((int64_t)handle);
    char digits[LONGEST_NUMBER], *first = digits + sizeof digits;
    for (; handle; handle /= 10)
        *--first = (char)('0' + handle % 10);
    return TEXT_LABEL(name_id(batch, json, (Text){first, (size_t)(digits + sizeof digits - first)}));
}

static void keep_text(EventBatch *batch, Text text) {
    VECTOR_RESERVE(batch->texts, batch->texts.count + text.size + 1);
    memcpy(batch->texts.items + batch->texts.count, text.data, text.size);
    batch->texts.count += text.size;
}

HOT bool needs_arguments(const Event *event) {
    return event->phase == 'C' || event->phase == 'M' || event->flutter;
}

/* The phase and the name may come after them. */
HOT bool may_need_arguments(const Event *event) {
    return !event->phase || !event->name.base || needs_arguments(event);
}

/* The key is the last of the event's texts, from `key_at` on. */
static void keep_argument(EventBatch *batch, size_t key_at, Text value) {
    EventArgument argument = {key_at, batch->texts.count - key_at, value.size};
    keep_text(batch, value);
    batch->texts.items[batch->texts.count++] = '\0';
    VECTOR_PUSH(batch->arguments, argument);
}

static void read_arguments(EventBatch *batch, Event *event, JsonStream *json) {
    if (!may_need_arguments(event)) {
        json_skip(json);
        return;
    }
    size_t longest = json->limits->name_bytes;
    Text key;
    JsonScalar value;
    for (bool entered = json_enter(json, '{'); entered && json_next_key(json, &key);) {
        size_t key_at = batch->texts.count;
        keep_text(batch, text_first(key, longest));
        if (json_scalar(json, &value) && batch->arguments.count - event->first_argument < MOST_ARGUMENTS)
            keep_argument(batch, key_at, text_first(value.text, longest));
        else
            batch->texts.count = key_at;
    }
}

/* "id2": {"local": "0x1"}, or "global". */
static void read_scoped_id(EventBatch *batch, Event *event, JsonStream *json) {
    Text key;
    for (bool entered = json_enter(json, '{'); entered && json_next_key(json, &key);) {
        event->id_is_local = text_is(key, "local");
        event->id = read_label(batch, json);
    }
}

HOT void keep_name(EventBatch *batch, Event *event, const JsonStream *json, Text name) {
    event->flutter = flutter_slice_named(name);
    event->name.base = name_id(batch, json, take_slice_suffix(name, json->limits, &event->name.suffix));
}

static void read_member(EventBatch *batch, Event *event, JsonStream *json, Text key) {
    JsonScalar scalar;
    if (text_is(key, "ph")) {
        if (json_scalar(json, &scalar) && scalar.text.size == 1)
            event->phase = scalar.text.data[0];
    } else if (text_is(key, "ts")) {
        event->ts_ns = read_time(json);
    } else if (text_is(key, "dur")) {
        event->duration_ns = read_time(json);
    } else if (text_is(key, "pid")) {
        event->pid = read_label(batch, json);
    } else if (text_is(key, "tid")) {
        event->tid = read_label(batch, json);
    } else if (text_is(key, "name")) {
        if (json_scalar(json, &scalar))
            keep_name(batch, event, json, scalar.text);
    } else if (text_is(key, "cat")) {
        event->name.category = json_scalar(json, &scalar) && scalar.text.size ? name_id(batch, json, scalar.text) : 0;
    } else if (text_is(key, "args")) {
        read_arguments(batch, event, json);
    } else if (text_is(key, "id") || text_is(key, "original_id")) { /* the second is export trace's */
        event->id = read_label(batch, json);
    } else if (text_is(key, "id2")) {
        read_scoped_id(batch, event, json);
    } else if (text_is(key, "scope")) {
        if (json_scalar(json, &scalar))
            event->scope = key_of_bytes(scalar.text.data, scalar.text.size).first;
    } else {
        json_skip(json);
    }
}

HOT const char *take_usual_arguments(EventBatch *batch, Event *event, const JsonStream *json, const char *at,
                                     bool are_kept) {
    const Limits *limits = json->limits;
    if (*at != '{' || json->depth >= limits->json_depth)
        return NULL;
    Text key, value;
    for (at++; *at != '}'; at = usual_after_comma(at)) {
        if (!(at = usual_text(at, json->end, &key)) || *at != ':' ||
            !(at = usual_scalar(at + 1 + (at[1] == ' '), json->end, &value)) || (*at != ',' && *at != '}'))
            return NULL;
        size_t key_at = batch->texts.count;
        if (are_kept && batch->arguments.count - event->first_argument < MOST_ARGUMENTS) {
            keep_text(batch, text_first(key, limits->name_bytes));
            keep_argument(batch, key_at, text_first(value, limits->name_bytes));
        }
    }
    return at + 1;
}

/* Gives the end of a member of the usual sort, having done what read_member would; else NULL. Arguments
 * that may be needed are only noted in `*arguments`. */
HOT const char *take_usual_member(EventBatch *batch, Event *event, const JsonStream *json, const char *at,
                                  const char **arguments) {
    int64_t number;
    Text text;
    if (usual_key(&at, "\"pid\":")) {
        if ((at = usual_number(at, &number)))
            event->pid = NUMBER_LABEL(number);
    } else if (usual_key(&at, "\"tid\":")) {
        if ((at = usual_number(at, &number)))
            event->tid = NUMBER_LABEL(number);
    } else if (usual_key(&at, "\"ts\":")) {
        at = usual_microseconds(at, &event->ts_ns);
    } else if (usual_key(&at, "\"ph\":")) {
        if (at[0] != '"' || at[1] == '"' || at[1] == '\\' || at[2] != '"')
            return NULL;
        event->phase = at[1];
        at += 3;
    } else if (usual_key(&at, "\"cat\":")) {
        if ((at = usual_text(at, json->end, &text)))
            event->name.category = text.size ? name_id(batch, json, text) : 0;
    } else if (usual_key(&at, "\"name\":")) {
        if ((at = usual_text(at, json->end, &text)))
            keep_name(batch, event, json, text);
    } else if (!*arguments && usual_key(&at, "\"args\":")) {
        const char *start = at;
        if ((at = take_usual_arguments(batch, event, json, at, false)) && may_need_arguments(event))
            *arguments = start;
    } else if (usual_key(&at, "\"dur\":")) {
        at = usual_microseconds(at, &event->duration_ns);
    } else {
        return usual_key(&at, "\"tts\":") || usual_key(&at, "\"tdur\":") ? usual_microseconds(at, &number) : NULL;
    }
    return at;
}

/* Only a quick way, so whatever stops it is for json_next_key. True if it came to the event's end. */
HOT bool take_usual_members(EventBatch *batch, Event *event, JsonStream *json) {
    const char *at = json->at, *arguments = NULL;
    for (bool is_first = !json->is_after_value; json->end - at > USUAL_BYTES && (is_first || *at == ',');
         is_first = false) {
        const char *end = take_usual_member(batch, event, json, is_first ? at : usual_after_comma(at), &arguments);
        if (!end)
            break;
        at = end;
        json->is_after_value = true;
    }
    bool has_ended = at < json->end && *at == '}' && json->is_after_value;
    if (arguments && (!has_ended || needs_arguments(event)))
        take_usual_arguments(batch, event, json, arguments, true);
    json->at = at + has_ended;
    json->depth -= has_ended;
    return has_ended;
}

bool event_read(EventBatch *batch, JsonStream *json) {
    VECTOR_RESERVE(batch->events, batch->events.count + 1);
    Event *event = &batch->events.items[batch->events.count];
    static const Event blank = {
        .ts_ns = UNKNOWN, .duration_ns = UNKNOWN, .pid.number = UNKNOWN, .tid.number = UNKNOWN, .id.number = UNKNOWN};
    *event = blank;
    event->first_argument = batch->arguments.count;
    event->offset = json_offset(json);
    if (!json_enter(json, '{'))
        return false;
    for (Text key; !take_usual_members(batch, event, json) && json_next_key(json, &key);)
        read_member(batch, event, json, key);
    if (json->fault || !event->phase)
        return !json->fault;
    if (needs_arguments(event))
        event->argument_count = (uint16_t)(batch->arguments.count - event->first_argument);
    event->name.base = event->name.base ?: name_id(batch, json, text_of(""));
    batch->events.count++;
    return true;
}

void event_batch_free(EventBatch *batch) {
    VECTOR_FREE(batch->events);
    VECTOR_FREE(batch->arguments);
    VECTOR_FREE(batch->texts);
    VECTOR_FREE(batch->bundle_ids);
    names_free(&batch->names);
}
