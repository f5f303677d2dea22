#include "parsers/perfetto/framing.h"

#include <inttypes.h>

#include "parsers/perfetto/ftrace_decoder.h"
#include "parsers/streams/chunks.h"
#include "parsers/streams/decoders.h"

enum { MOST_HEADER_BYTES = 11 };

Framing take_packet_header(Text *bytes, uint64_t *size) {
    if (!bytes->data || bytes->data[0] != PACKET_TAG)
        return FRAMING_BAD;
    bool damaged = false;
    Wire wire = wire_of(text_from(*bytes, 1), &damaged);
    if (!wire_varint(&wire, size))
        return bytes->size < MOST_HEADER_BYTES ? FRAMING_CUT : FRAMING_BAD;
    *bytes = (Text){(const char *)wire.at, (size_t)(wire.end - wire.at)};
    return FRAMING_OK;
}

/* Peeks at the packet that lies `*end` bytes ahead, and moves that past it. False at the stream's end, which a cut or
 * bad framing makes a fault. */
static bool peek_packet(Stream *stream, size_t *end) {
    Text bytes = text_from(stream_peek(stream, *end + MOST_HEADER_BYTES), *end), rest = bytes;
    if (!bytes.size)
        return false;
    uint64_t size = 0, limit = stream->share->limits->packet_bytes;
    Framing framing = take_packet_header(&rest, &size);
    if (framing == FRAMING_OK && (size > limit || size > SIZE_MAX / 2)) {
        stream_fail(stream, DIAGNOSTIC_limit_reached,
                    "a packet claims %" PRIu64 " bytes, more than packet_bytes=%" PRIu64, size, limit);
        return false;
    }
    if (framing == FRAMING_BAD) {
        stream_fail(stream, DIAGNOSTIC_input_damaged, "no packet starts here, so the rest of the trace was left out");
        return false;
    }
    size += *end + (bytes.size - rest.size);
    if (framing == FRAMING_CUT || stream_peek(stream, size).size < size) {
        stream_fail(stream, DIAGNOSTIC_input_cut_short, "the trace ends inside a packet");
        return false;
    }
    *end = size;
    return true;
}

static void read_compressed(Perfetto *perfetto, Field field) {
    Reader *reader = perfetto->reader;
    Stream *packed = stream_of_memory(field.bytes, reader->stream->share);
    Stream *unpacked = field.number == PACKET_ZSTD ? zstd_open(packed) : zlib_open(packed);
    read_packets(perfetto, unpacked);
    if (unpacked->fault && unpacked->fault_id == DIAGNOSTIC_limit_reached) {
        reader_report(reader, DIAGNOSTIC_limit_reached, "%s", unpacked->fault);
        reader->stopped = true;
    } else if (unpacked->fault) {
        reader_report(reader, DIAGNOSTIC_trace_packet_damaged, "a packet of compressed packets is damaged");
    }
    stream_close(unpacked);
    stream_close(packed);
}

/* Whole packets, with their headers. */
typedef struct Chunk {
    _Alignas(CACHE_LINE_BYTES) TakenBytes bytes;
    uint64_t offset;
    DecodedAhead ahead;
} Chunk;

typedef struct Chunks {
    Perfetto *perfetto;
    Stream *stream;
    Chunk slots[MOST_SLOTS];
} Chunks;

static bool take_chunk(void *context, size_t slot) {
    Chunks *chunks = context;
    Chunk *chunk = &chunks->slots[slot];
    chunk->offset = chunks->stream->offset;
    size_t size = 0;
    while (size < CHUNK_BYTES && peek_packet(chunks->stream, &size))
        continue;
    stream_take(chunks->stream, size, &chunk->bytes);
    return size > 0;
}

static Text take_packet(Text *rest) {
    uint64_t size = 0;
    take_packet_header(rest, &size);
    Text packet = text_first(*rest, size);
    *rest = text_from(*rest, size);
    return packet;
}

static void decode_chunk(void *context, size_t slot) {
    Chunks *chunks = context;
    Chunk *chunk = &chunks->slots[slot];
    decoded_ahead_start(&chunk->ahead, chunks->stream->share->limits);
    for (Text rest = chunk->bytes.text; rest.size;)
        decoded_ahead_add(&chunk->ahead, take_packet(&rest));
}

static bool record_chunk(void *context, size_t slot) {
    Chunks *chunks = context;
    Chunk *chunk = &chunks->slots[slot];
    Perfetto *perfetto = chunks->perfetto;
    Reader *reader = perfetto->reader;
    bool is_outer = chunks->stream == reader->stream;
    for (Text rest = chunk->bytes.text; rest.size && !reader->stopped;) {
        if (is_outer)
            perfetto->offset = chunk->offset + (chunk->bytes.text.size - rest.size);
        perfetto->ahead = &chunk->ahead;
        Field compressed = packet_read(perfetto, take_packet(&rest));
        /* Perfetto never compresses twice. */
        if (perfetto->damaged || (compressed.number && !is_outer))
            reader_report(reader, DIAGNOSTIC_trace_packet_damaged, "a packet is damaged");
        perfetto->damaged = false;
        if (compressed.number && is_outer)
            read_compressed(perfetto, compressed);
    }
    return !reader->stopped;
}

void read_packets(Perfetto *perfetto, Stream *stream) {
    static const OrderedStages stages = {take_chunk, decode_chunk, record_chunk};
    Chunks chunks = {.perfetto = perfetto, .stream = stream};
    stream_in_chunks(stream, &stages, &chunks);
    for (Chunk *chunk = chunks.slots; chunk < chunks.slots + MOST_SLOTS; chunk++) {
        free(chunk->bytes.buffer);
        decoded_ahead_free(&chunk->ahead);
    }
}
