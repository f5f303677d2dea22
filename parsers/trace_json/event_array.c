/* Reads a long array of events on all cores. Where an event ends is known only by reading all before it, so the array
 * is cut by a guess. A chunk that starts where one did, and holds only whole events, proves the guess at its own end.
 * From any other on, the bytes go back to the stream and are read an event at a time. */
#include "parsers/streams/chunks.h"
#include "parsers/trace_json/event.h"

enum { LONGEST_OPENING = 64 };

typedef struct Chunk {
    _Alignas(CACHE_LINE_BYTES) TakenBytes bytes; /* empty once recorded */
    uint64_t offset;
    EventBatch batch;
    bool is_whole;
} Chunk;

typedef struct Chunks {
    Chunk slots[MOST_SLOTS];
    const JsonStream *json;
    uint64_t recorded_offset;
    VECTOR(char) unrecorded; /* from there on */
} Chunks;

static void keep_if_unrecorded(Chunks *chunks, Chunk *chunk) {
    Text bytes = chunk->bytes.text;
    if (!bytes.size)
        return;
    size_t at = chunk->offset - chunks->recorded_offset;
    VECTOR_RESERVE(chunks->unrecorded, at + bytes.size);
    memcpy(chunks->unrecorded.items + at, bytes.data, bytes.size);
    chunks->unrecorded.count += bytes.size;
    chunk->bytes.text.size = 0;
}

/* Cuts after a brace that is followed by what the chunk itself opens with, such as `,\n{"pid":`. */
static bool take_chunk(void *context, size_t slot) {
    Chunks *chunks = context;
    Chunk *chunk = &chunks->slots[slot];
    keep_if_unrecorded(chunks, chunk);
    Stream *stream = chunks->json->reader->stream;
    Text bytes = text_first(stream_peek(stream, CHUNK_ROOM_BYTES), CHUNK_ROOM_BYTES), opening, before;
    if (!text_split(text_first(bytes, LONGEST_OPENING), ":", &opening, NULL))
        return false;
    char boundary[LONGEST_OPENING + 2] = "}";
    memcpy(boundary + 1, opening.data, opening.size + 1);
    if (!text_split(text_from(bytes, CHUNK_BYTES), boundary, &before, NULL))
        return false;
    chunk->offset = stream->offset;
    stream_take(stream, CHUNK_BYTES + before.size + 1, &chunk->bytes);
    return true;
}

static void read_chunk(void *context, size_t slot) {
    Chunks *chunks = context;
    Chunk *chunk = &chunks->slots[slot];
    JsonStream json = json_piece_open(chunks->json, chunk->bytes.text, chunk->offset);
    while (json.at < json.end && json_next_element(&json))
        event_read(&chunk->batch, &json);
    chunk->is_whole = !json.fault && json.depth == chunks->json->depth;
    json_decref(json.decoded);
}

static bool record_chunk(void *context, size_t slot) {
    Chunks *chunks = context;
    Chunk *chunk = &chunks->slots[slot];
    if (!chunk->is_whole)
        return false;
    event_batch_record(&chunk->batch, chunks->json->reader);
    chunks->recorded_offset += chunk->bytes.text.size;
    chunk->bytes.text.size = 0;
    return !chunks->json->reader->stopped;
}

/* After an event. Gives the offset up to which another try would be in vain. */
static uint64_t record_chunks(JsonStream *json) {
    static const OrderedStages stages = {take_chunk, read_chunk, record_chunk};
    Stream *stream = json->reader->stream;
    json_pause(json);
    Chunks chunks = {.json = json, .recorded_offset = stream->offset};
    stream_in_chunks(stream, &stages, &chunks);
    for (Chunk *chunk = chunks.slots; chunk < chunks.slots + MOST_SLOTS; chunk++) {
        keep_if_unrecorded(&chunks, chunk);
        free(chunk->bytes.buffer);
        event_batch_free(&chunk->batch);
    }
    uint64_t taken_offset = stream->offset;
    if (chunks.unrecorded.count)
        stream_give_back(stream, (Text){chunks.unrecorded.items, chunks.unrecorded.count});
    VECTOR_FREE(chunks.unrecorded);
    json_resume(json);
    return taken_offset + CHUNK_BYTES;
}

bool events_record(JsonStream *json) {
    EventBatch batch = {0};
    bool is_between_events = true;
    uint64_t next_try = json_offset(json) + CHUNK_BYTES;
    for (bool entered = json_enter(json, '['); entered && json_next_element(json);) {
        is_between_events = event_read(&batch, json);
        event_batch_record(&batch, json->reader);
        if (is_between_events && json_offset(json) >= next_try && !json->reader->stopped)
            next_try = record_chunks(json);
    }
    event_batch_free(&batch);
    return is_between_events;
}
