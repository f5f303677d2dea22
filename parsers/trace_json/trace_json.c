/* Trace Event Format: an array of events, or an object that has one under `traceEvents`. */
#include "parsers/systrace/lines.h"
#include "parsers/trace_json/event.h"

static Bid bid(Text head, const char *file_name) {
    (void)file_name;
    Text rest = head;
    if (text_take_words(&rest, "["))
        return (text_starts(rest, "{") && text_holds(head, "\"ph\"")) || text_starts(rest, "[[") ? BID_LIKELY : BID_NO;
    if (!text_take_words(&rest, "{"))
        return BID_NO;
    if (text_holds(head, "\"traceEvents\""))
        return BID_CERTAIN;
    /* These can be large, and come first. */
    static const char *const other_keys[] = {"\"metadata\"", "\"otherData\"", "\"systemTraceEvents\"",
                                             "\"stackFrames\"", "\"displayTimeUnit\""};
    for (size_t i = 0; i < COUNT_OF(other_keys); i++)
        if (text_starts(rest, other_keys[i]))
            return BID_LIKELY;
    return BID_NO;
}

typedef struct Container {
    JsonStream json;
    FtraceLines ftrace;
    ClockId clock;
    bool has_events, is_left_open;
} Container;

static void read_events(Container *container) {
    JsonStream *json = &container->json;
    container->has_events |= json_peek(json) == '[';
    bool is_between_events = events_record(json);
    /* A tracer that is killed never closes its array, and the format allows for that. */
    container->is_left_open = json->fault == JSON_ENDED && is_between_events;
}

static void read_metadata(Container *container) {
    JsonStream *json = &container->json;
    Text key;
    JsonScalar value;
    for (bool entered = json_enter(json, '{'); entered && json_next_key(json, &key);) {
        bool is_clock = text_is(key, "clock-domain"), is_gpu = text_is(key, "gpu-gl-renderer");
        if (!is_clock && !is_gpu)
            json_skip(json);
        else if (!json_scalar(json, &value))
            continue;
        else if (is_gpu)
            json->reader->capture->device.gpu_name = reader_name(json->reader, value.text);
        else if (text_is(value.text, "LINUX_CLOCK_MONOTONIC") || text_is(value.text, "LINUX_CLOCK_BOOTTIME"))
            container->clock = text_ends(value.text, "MONOTONIC") ? CLOCK_ID_MONOTONIC : CLOCK_ID_BOOTTIME;
    }
}

/* ftrace's text, in one string. */
static void read_system_events(Container *container) {
    JsonScalar value;
    if (!json_scalar(&container->json, &value))
        return;
    Reader *reader = container->json.reader;
    for (Text rest = value.text, line; rest.size && !reader->stopped;) {
        if (!text_split(rest, "\n", &line, &rest))
            line = rest, rest.size = 0;
        if ((line = text_trim(line)).size && (line.data[0] == '#' || ftrace_is_event(line)))
            ftrace_expect_line(&container->ftrace, reader, line);
    }
}

/* Flutter's integration_test puts a timeline under its test's key. */
static void read_nested(Container *container) {
    JsonStream *json = &container->json;
    Text key;
    for (bool entered = json_enter(json, '{'); entered && json_next_key(json, &key);)
        text_is(key, "traceEvents") ? read_events(container) : json_skip(json);
}

static void read_object(Container *container) {
    JsonStream *json = &container->json;
    Text key;
    for (bool entered = json_enter(json, '{'); entered && json_next_key(json, &key);) {
        if (text_is(key, "traceEvents"))
            read_events(container);
        else if (text_is(key, "metadata"))
            read_metadata(container);
        else if (text_is(key, "systemTraceEvents"))
            read_system_events(container);
        else
            read_nested(container);
    }
}

static void read_trace(Reader *reader) {
    Container container = {.json = json_stream_open(reader), .clock = CLOCK_ID_TRACE};
    for (char first; !reader->stopped && (first = json_peek(&container.json));)
        first == '[' ? read_events(&container) : read_object(&container);
    if (container.is_left_open)
        container.json.fault = JSON_SOUND;
    bool failed_at_once = container.json.fault && !known(reader->capture->start_ns);
    json_stream_close(&container.json);
    if (container.ftrace.has_events)
        ftrace_lines_finish(&container.ftrace, reader);
    else
        reader->capture->clock = container.clock;
    if ((!container.has_events && !container.ftrace.has_events) || failed_at_once)
        reader->capture->format = NULL;
}

const Format trace_json_format = {"trace_json", bid, read_trace};
