/* For a parser that takes its stream in chunks, and decodes those on all cores. */
#pragma once

#include "parsers/streams/stream.h"
#include "parsers/support/parallel.h"

/* A chunk and its decoded events fit a core's own cache. It ends with the first record to pass CHUNK_BYTES, which is
 * nearly always within CHUNK_ROOM_BYTES. */
enum { CHUNK_ROOM_BYTES = 2 * DEFAULT_BUFFER_BYTES, CHUNK_BYTES = CHUNK_ROOM_BYTES - 32 * 1024 };

static inline void stream_in_chunks(Stream *stream, const OrderedStages *stages, void *context) {
    stream->share->chunk_readers++;
    bool is_long = stream_peek(stream, CHUNK_ROOM_BYTES).size >= CHUNK_ROOM_BYTES;
    parallel_ordered(is_long ? parallel_workers(MOST_WORKERS, 1) : 1, stages, context);
    stream->share->chunk_readers--;
}
