/* An export of Flutter's DevTools: its list of frames, and the timeline behind them. That is Trace Event JSON in older
 * versions, and in newer ones a Perfetto trace as an array of bytes. */
#include "parsers/flutter/values.h"
#include "parsers/trace_json/event.h"

extern const Format perfetto_format;

static Bid bid(Text head, const char *file_name) {
    (void)file_name;
    return text_take_words(&head, "{") && text_holds(head, "\"devToolsSnapshot\"") ? BID_CERTAIN : BID_NO;
}

typedef struct Export {
    JsonStream json;
    bool has_binary;
} Export;

/* {"number":5,"startTime":1577048956752,"elapsed":285370,"build":310,"raster":283393,"vsyncOverhead":1417} */
static void read_frame(JsonStream *json) {
    FlutterFrame frame = {NULL, UNKNOWN, UNKNOWN, UNKNOWN, UNKNOWN, UNKNOWN, UNKNOWN};
    int64_t elapsed_ns = UNKNOWN, overhead_ns = UNKNOWN;
    Text key;
    for (bool entered = json_enter(json, '{'); entered && json_next_key(json, &key);) {
        if (text_is(key, "startTime"))
            frame.start_ns = flutter_read_time(json);
        else if (text_is(key, "build"))
            frame.build_ns = flutter_read_time(json);
        else if (text_is(key, "raster"))
            frame.raster_ns = flutter_read_time(json);
        else if (text_is(key, "elapsed"))
            elapsed_ns = flutter_read_time(json);
        else if (text_is(key, "vsyncOverhead"))
            overhead_ns = flutter_read_time(json);
        else if (text_is(key, "number"))
            frame.number = time_round(json_take_real(json));
        else
            json_skip(json);
    }
    if (json->fault)
        return;
    /* `startTime` is the build's, and `elapsed` runs from the vsync. */
    frame.vsync_ns = time_subtract(frame.start_ns, overhead_ns);
    frame.end_ns = time_add(frame.vsync_ns, elapsed_ns);
    if (!known(frame.start_ns) || !known(frame.build_ns) || !known(frame.raster_ns))
        reader_report(json->reader, DIAGNOSTIC_flutter_malformed,
                      "a frame's startTime, build or raster is missing or cannot be real");
    else if (reader_keep(json->reader, 1))
        VECTOR_PUSH(json->reader->capture->results.flutter.frames, frame);
}

typedef struct ByteArray {
    JsonStream *json;
    bool is_open;
} ByteArray;

static size_t read_byte_array(Stream *stream, char *buffer, size_t capacity) {
    ByteArray *array = stream->state;
    JsonStream *json = array->json;
    size_t size = 0;
    while (array->is_open && (size += json_take_bytes(json, buffer + size, capacity - size)) < capacity &&
           (array->is_open = json_next_element(json))) {
        double byte = json_take_real(json);
        if (!(byte >= 0 && byte <= UINT8_MAX)) {
            stream_fail(stream, DIAGNOSTIC_flutter_malformed, "it holds a value that is no byte");
            break;
        }
        buffer[size++] = (char)(uint8_t)byte;
    }
    return size;
}

static void read_binary(Export *export) {
    static const StreamKind kind = {read_byte_array, NULL, NULL};
    JsonStream *json = &export->json;
    Reader *reader = json->reader, inner = *reader;
    const char *format = reader->capture->format;
    ByteArray array = {json, json_enter(json, '[')};
    inner.stream = stream_open(&kind, &array, reader->stream->share);
    export->has_binary = stream_peek(inner.stream, 1).size;
    if (export->has_binary)
        perfetto_format.read(&inner);
    reader->capture->format = format;
    /* The list of frames follows, and a damaged trace does not cost it. */
    if (inner.stream->fault && !json->fault)
        reader_report(reader, inner.stream->fault_id, "in traceBinary, %s", inner.stream->fault);
    reader->stopped |= inner.stopped && !inner.stream->fault;
    stream_close(inner.stream);
    while (array.is_open && json_next_element(json))
        json_skip(json);
}

static void read_app(JsonStream *json) {
    Text key;
    JsonScalar value;
    for (bool entered = json_enter(json, '{'); entered && json_next_key(json, &key);) {
        if (!text_is(key, "isProfileBuild"))
            json_skip(json);
        else if (json_scalar(json, &value))
            json->reader->capture->results.flutter.is_debug_build = text_is(value.text, "false");
    }
}

/* Versions differ in which keys stand at the top, and which under their screen's. */
/* NOLINTNEXTLINE(misc-no-recursion): two deep */
static void read_object(Export *export) {
    JsonStream *json = &export->json;
    Text key;
    for (bool entered = json_enter(json, '{'); entered && json_next_key(json, &key);) {
        if (json->depth == 1 && (text_is(key, "performance") || text_is(key, "timeline")))
            read_object(export);
        else if (text_is(key, "connectedApp"))
            read_app(json);
        else if (text_is(key, "displayRefreshRate"))
            json->reader->capture->device.vsync_period_ns = time_round(1e9 / json_take_real(json));
        else if (text_is(key, "traceBinary") && !export->has_binary)
            read_binary(export);
        else if (text_is(key, "traceEvents"))
            events_record(json);
        else if (text_is(key, "flutterFrames"))
            for (bool is_list = json_enter(json, '['); is_list && json_next_element(json);)
                read_frame(json);
        else
            json_skip(json);
    }
}

static void read_export(Reader *reader) {
    Capture *capture = reader->capture;
    Export export = {.json = json_stream_open(reader)};
    read_object(&export);
    json_stream_close(&export.json);
    if (!export.has_binary || !known(capture->start_ns))
        capture->clock = CLOCK_ID_MONOTONIC;
    disown_if_empty(reader, "this export of DevTools holds no frames");
}

const Format flutter_devtools_format = {"flutter_devtools", bid, read_export};
