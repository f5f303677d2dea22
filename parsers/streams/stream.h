/* Bytes from a file, a decompressor or an archive's member: peek, then consume. Streams stack, each pulling from the
 * one beneath, and all of them read forwards only. */
#pragma once

#include <stdatomic.h>

#include "parsers/capture/diagnostics.h"
#include "parsers/support/limits.h"
#include "parsers/support/map.h"
#include "parsers/support/text.h"

enum { DEFAULT_BUFFER_BYTES = 128 * 1024 };

typedef struct Stream Stream;

/* What the streams of one input share. */
typedef struct StreamShare {
    const Limits *limits;
    size_t buffer_bytes;                         /* how much to read at a time; the results never depend on it */
    _Atomic uint64_t read_bytes, unpacked_bytes; /* against the expansion limit */
    _Atomic uint64_t *progress_bytes;            /* also counts the bytes read; or NULL */
    _Atomic int chunk_readers;                   /* these unpack on their own threads */
} StreamShare;

typedef struct StreamKind {
    /* Gives 1 to `capacity` bytes, or 0 at the end. On a fault it calls stream_fail, and may still return bytes. */
    size_t (*read)(Stream *stream, char *buffer, size_t capacity);
    void (*close)(void *state); /* or NULL */
    /* As lseek. NULL unless the source can. */
    int64_t (*seek)(Stream *stream, int64_t offset, int whence);
} StreamKind;

struct Stream {
    const StreamKind *kind;
    void *state;
    StreamShare *share;
    int64_t size; /* if known beforehand, else UNKNOWN */

    char *buffer;
    size_t capacity, start, end; /* the unconsumed bytes are buffer[start, end) */
    uint64_t offset;             /* of the first of those */
    bool ended;
    char line_end;

    void *digest;      /* xxHash's state, or NULL */
    uint64_t digested; /* it has the bytes before this offset */

    char *fault; /* why it ended early, or NULL */
    DiagnosticId fault_id;
};

NEVER_NULL Stream *stream_open(const StreamKind *kind, void *state, StreamShare *share);
void stream_close(Stream *stream);

Text stream_fill(Stream *stream, size_t wanted);

/* All that is buffered: at least `wanted` bytes, unless the stream ends first. The buffer grows only as bytes arrive,
 * so a false length costs nothing. Valid until the next peek. */
static inline Text stream_peek(Stream *stream, size_t wanted) {
    size_t size = stream->end - stream->start;
    return size >= wanted ? (Text){stream->buffer + stream->start, size} : stream_fill(stream, wanted);
}

/* At most what the last peek gave. */
static inline void stream_consume(Stream *stream, size_t size) {
    stream->start += size;
    stream->offset += size;
}

/* The next line without its LF, valid until the next peek; false at the end. `*terminated` says whether it had an LF.
 * A line past the limit fails the stream. */
bool stream_line(Stream *stream, Text *line, bool *terminated);

/* Consumes up to `capacity` bytes into `buffer`, past the stream's own where that is empty; 0 at the end. */
size_t stream_read(Stream *stream, char *buffer, size_t capacity);

/* The caller frees `buffer`. */
typedef struct TakenBytes {
    Text text;
    char *buffer;
    size_t capacity;
} TakenBytes;

/* Consumes bytes that were peeked, and keeps them without a copy: the stream's buffer changes places with `taken`'s,
 * which is zeroed or was taken before. */
void stream_take(Stream *stream, size_t size, TakenBytes *taken);

/* Takes back the consuming of the latest bytes, which are those given. */
void stream_give_back(Stream *stream, Text bytes);

void stream_drain(Stream *stream);

/* A digest of the bytes consumed between the two calls. The stream may not seek meanwhile. */
void stream_begin_digest(Stream *stream);
Key stream_end_digest(Stream *stream);

/* Ends the stream once its buffered bytes are consumed. The first fault is the one kept. */
void stream_fail(Stream *stream, DiagnosticId id, const char *format, ...) PRINTF_LIKE(3, 4);

/* Fails `stream` as `source` has failed, if it has, and says whether. */
bool stream_inherit_fault(Stream *stream, const Stream *source);

/* A decompressor declares each piece of its output. Fails the stream past the expansion limit. */
void stream_count_unpacked(Stream *stream, size_t size);
bool stream_unpacked_too_much(const StreamShare *share);

/* The sources. Neither closes or frees what it is given. */
NEVER_NULL Stream *stream_of_descriptor(int descriptor, StreamShare *share);
NEVER_NULL Stream *stream_of_memory(Text bytes, StreamShare *share);
