#include "parsers/streams/stream.h"

#include <errno.h>
#include <inttypes.h>
#include <sys/stat.h>
#include <unistd.h>

#define XXH_INLINE_ALL
#define XXH_NO_INLINE_HINTS 1 /* with them, GCC cannot build its streaming functions at -Og */
#include <xxhash.h>

#include "parsers/support/time.h"

#define FREE_EXPANSION_BYTES (UINT64_C(1) << 30)

Stream *stream_open(const StreamKind *kind, void *state, StreamShare *share) {
    Stream *stream = allocate(1, sizeof *stream);
    *stream = (Stream){.kind = kind, .state = state, .share = share, .size = UNKNOWN, .capacity = share->buffer_bytes};
    stream->line_end = '\n';
    stream->buffer = reallocate(NULL, stream->capacity, 1);
    return stream;
}

void stream_close(Stream *stream) {
    if (stream->kind->close)
        stream->kind->close(stream->state);
    free(stream->buffer);
    free(stream->fault);
    free(stream);
}

static void digest_consumed(Stream *stream) {
    if (!stream->digest || stream->offset <= stream->digested)
        return;
    size_t size = stream->offset - stream->digested;
    XXH3_128bits_update(stream->digest, stream->buffer + stream->start - size, size);
    stream->digested = stream->offset;
}

void stream_begin_digest(Stream *stream) {
    XXH3_state_t *digest = allocated(XXH3_createState());
    XXH3_128bits_reset(digest);
    stream->digest = digest;
    stream->digested = stream->offset;
}

Key stream_end_digest(Stream *stream) {
    digest_consumed(stream);
    XXH128_hash_t digest = XXH3_128bits_digest(stream->digest);
    XXH3_freeState(stream->digest);
    stream->digest = NULL;
    return KEY(digest.low64, digest.high64);
}

Text stream_fill(Stream *stream, size_t wanted) {
    if (stream->start && !stream->ended) {
        digest_consumed(stream);
        stream->end -= stream->start;
        memmove(stream->buffer, stream->buffer + stream->start, stream->end);
        stream->start = 0;
    }
    while (stream->end - stream->start < wanted && !stream->ended) {
        if (stream->end == stream->capacity) {
            stream->capacity *= 2;
            stream->buffer = reallocate(stream->buffer, stream->capacity, 1);
        }
        size_t room = stream->capacity - stream->end, most = stream->share->buffer_bytes;
        size_t size = stream->kind->read(stream, stream->buffer + stream->end, room < most ? room : most);
        stream->end += size;
        stream->ended |= !size;
    }
    return (Text){stream->buffer + stream->start, stream->end - stream->start};
}

bool stream_line(Stream *stream, Text *line, bool *terminated) {
    uint64_t limit = stream->share->limits->line_bytes;
    for (size_t searched = 0;;) {
        Text bytes = stream_peek(stream, searched + 1);
        const char *newline = memchr(bytes.data + searched, stream->line_end, bytes.size - searched);
        *line = text_first(bytes, newline ? (size_t)(newline - bytes.data) : bytes.size);
        if (line->size > limit) {
            stream_fail(stream, DIAGNOSTIC_limit_reached, "a line is longer than line_bytes=%" PRIu64, limit);
            stream->end = stream->start;
            return false;
        }
        if (newline || bytes.size == searched) {
            *terminated = newline != NULL;
            stream_consume(stream, line->size + *terminated);
            return bytes.size > 0;
        }
        searched = bytes.size;
    }
}

size_t stream_read(Stream *stream, char *buffer, size_t capacity) {
    Text buffered = text_first((Text){stream->buffer + stream->start, stream->end - stream->start}, capacity);
    if (buffered.size || stream->ended) {
        memcpy(buffer, buffered.data, buffered.size);
        stream_consume(stream, buffered.size);
        return buffered.size;
    }
    size_t size = stream->kind->read(stream, buffer, capacity);
    digest_consumed(stream);
    if (stream->digest)
        XXH3_128bits_update(stream->digest, buffer, size);
    stream->digested = stream->offset += size;
    stream->ended |= !size;
    return size;
}

void stream_take(Stream *stream, size_t size, TakenBytes *taken) {
    TakenBytes spare = *taken;
    *taken = (TakenBytes){{stream->buffer + stream->start, size}, stream->buffer, stream->capacity};
    stream_consume(stream, size);
    digest_consumed(stream);
    if (spare.capacity < stream->capacity) {
        free(spare.buffer);
        spare = (TakenBytes){.buffer = reallocate(NULL, stream->capacity, 1), .capacity = stream->capacity};
    }
    stream->end -= stream->start;
    stream->buffer = memcpy(spare.buffer, stream->buffer + stream->start, stream->end);
    stream->capacity = spare.capacity;
    stream->start = 0;
}

void stream_give_back(Stream *stream, Text bytes) {
    digest_consumed(stream);
    size_t rest = stream->end - stream->start;
    if (stream->capacity < bytes.size + rest)
        stream->buffer = reallocate(stream->buffer, stream->capacity = bytes.size + rest, 1);
    memmove(stream->buffer + bytes.size, stream->buffer + stream->start, rest);
    memcpy(stream->buffer, bytes.data, bytes.size);
    stream->start = 0;
    stream->end = bytes.size + rest;
    stream->offset -= bytes.size;
}

void stream_drain(Stream *stream) {
    for (size_t size; (size = stream_peek(stream, 1).size);)
        stream_consume(stream, size);
}

void stream_fail(Stream *stream, DiagnosticId id, const char *format, ...) {
    stream->ended = true;
    if (stream->fault)
        return;
    va_list arguments;
    va_start(arguments, format);
    stream->fault = format_string_list(format, arguments);
    va_end(arguments);
    stream->fault_id = id;
}

bool stream_inherit_fault(Stream *stream, const Stream *source) {
    if (source->fault)
        stream_fail(stream, source->fault_id, "%s", source->fault);
    return source->fault != NULL;
}

bool stream_unpacked_too_much(const StreamShare *share) {
    double allowed = (double)FREE_EXPANSION_BYTES + (double)share->read_bytes * (double)share->limits->expansion;
    return (double)share->unpacked_bytes > allowed;
}

void stream_count_unpacked(Stream *stream, size_t size) {
    StreamShare *share = stream->share;
    share->unpacked_bytes += size;
    if (stream_unpacked_too_much(share))
        stream_fail(stream, DIAGNOSTIC_limit_reached, "it unpacks to more than expansion=%" PRIu64 " times its size",
                    share->limits->expansion);
}

static size_t read_descriptor(Stream *stream, char *buffer, size_t capacity) {
    ssize_t size;
    do
        size = read(*(int *)stream->state, buffer, capacity);
    while (size < 0 && errno == EINTR);
    if (size < 0) {
        stream_fail(stream, DIAGNOSTIC_input_unreadable, "cannot be read: %s", strerror(errno));
        return 0;
    }
    stream->share->read_bytes += (uint64_t)size;
    if (stream->share->progress_bytes)
        *stream->share->progress_bytes += (uint64_t)size;
    return (size_t)size;
}

static int64_t seek_descriptor(Stream *stream, int64_t offset, int whence) {
    off_t at = whence == SEEK_CUR ? lseek(*(int *)stream->state, (off_t)stream->offset + offset, SEEK_SET)
                                  : lseek(*(int *)stream->state, offset, whence);
    if (at >= 0) {
        stream->start = stream->end = 0;
        stream->offset = (uint64_t)at;
        stream->ended = stream->fault != NULL;
    }
    return at;
}

Stream *stream_of_descriptor(int descriptor, StreamShare *share) {
    static const StreamKind file = {read_descriptor, free, seek_descriptor}, pipe = {read_descriptor, free, NULL};
    int *state = allocate(1, sizeof *state);
    *state = descriptor;
    struct stat status;
    /* Files under /proc are regular, and claim a size of 0. */
    bool is_file = fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode) && status.st_size > 0 &&
                   lseek(descriptor, 0, SEEK_CUR) == 0;
    Stream *stream = stream_open(is_file ? &file : &pipe, state, share);
    if (is_file)
        stream->size = status.st_size;
    return stream;
}

static size_t read_memory(Stream *stream, char *buffer, size_t capacity) {
    Text *rest = stream->state, piece = text_first(*rest, capacity);
    if (piece.size)
        memcpy(buffer, piece.data, piece.size);
    *rest = text_from(*rest, piece.size);
    return piece.size;
}

Stream *stream_of_memory(Text bytes, StreamShare *share) {
    static const StreamKind memory = {read_memory, free, NULL};
    Text *rest = allocate(1, sizeof *rest);
    *rest = bytes;
    return stream_open(&memory, rest, share);
}
