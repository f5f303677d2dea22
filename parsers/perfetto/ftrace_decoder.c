#include "parsers/perfetto/ftrace_decoder.h"

#define TAG(number, type) ((number) << 3 | (type))

enum { EVENT_TIMESTAMP = 1, EVENT_PID = 2, EVENT_COMMON_FLAGS = 5, PRINT_TEXT = 2 };

HOT DecodedEvent *add_event(Decoder *decoder, DecodedKind kind, uint64_t timestamp, uint64_t pid) {
    if (__builtin_expect(decoder->next == decoder->end, 0))
        decoder->make_room(decoder);
    DecodedEvent *event = decoder->next++;
    event->timestamp = timestamp;
    event->pid = (int32_t)pid;
    event->kind = kind;
    return event;
}

/* Neighbouring events differ in their timestamps' first four bytes alone. This is the rest of one, and the pid's tag.
 */
typedef struct StampTail {
    uint64_t bytes, mask; /* no event matches a zeroed mask's `bytes` of 1 */
    uint64_t value;
    size_t size;
} StampTail;

enum { STAMP_HEAD_BYTES = 5, STAMP_HEAD_BITS = 28, MOST_IN_BATCH = 256, LOOKAHEAD_BYTES = 32 };

/* Whole events whose markers have yet to be parsed. */
typedef struct Batch {
    Wire rest;
    DecodedEvent *next, *end;
    StampTail tail;
    uint64_t first; /* of the timestamps, those of events that are left out too */
    int64_t last;   /* signed, so that a missing one, UINT64_MAX, is below all */
    DecodedEvent **next_marker, *markers[MOST_IN_BATCH];
} Batch;

HOT uint64_t word_at(const uint8_t *at) {
    uint64_t word;
    memcpy(&word, at, sizeof word);
    return word;
}

static void learn_tail(StampTail *tail, const uint8_t *event) {
    uint32_t high;
    const uint8_t *start = event + STAMP_HEAD_BYTES, *end = take_short_varint(start, &high);
    if (!end || *end != TAG(EVENT_PID, WIRE_VARINT))
        return;
    size_t size = (size_t)(end + 1 - start);
    uint64_t mask = (UINT64_C(1) << 8 * size) - 1;
    *tail = (StampTail){word_at(start) & mask, mask, (uint64_t)high << STAMP_HEAD_BITS, size};
}

HOT bool is_read(uint32_t number) {
    return ftrace_events_read[number < FTRACE_EVENT_NUMBERS ? number : 0];
}

static void decode_any_event(Batch *batch, Text message) {
    DecodedEvent *event = batch->next;
    *event = (DecodedEvent){.timestamp = UINT64_MAX, .kind = DECODED_MESSAGE};
    Field field;
    for (Wire wire = wire_of(message, batch->rest.damaged); wire_next(&wire, &field);) {
        if (field.type == WIRE_BYTES) {
            event->message.number = field.number;
            event->message.body = field.bytes;
        } else if (field.number == EVENT_TIMESTAMP) {
            event->timestamp = field.value;
        } else if (field.number == EVENT_PID) {
            event->pid = (int32_t)field.value;
        } else if (field.number == EVENT_COMMON_FLAGS) {
            event->message.flags = (uint32_t)field.value;
        }
    }
    if (batch->rest.end - (const uint8_t *)message.data >= LOOKAHEAD_BYTES)
        learn_tail(&batch->tail, (const uint8_t *)message.data);
    if (event->message.number == EVENT_PRINT)
        *batch->next_marker++ = event;
    batch->next += is_read(event->message.number);
    batch->first = event->timestamp < batch->first ? event->timestamp : batch->first;
    batch->last = (int64_t)event->timestamp > batch->last ? (int64_t)event->timestamp : batch->last;
}

/* The recorder always writes the time, the pid and the body, in that order. This takes events for as long as they are
 * so: checking once that the three fill an event spares a check at every byte. No processor can guess which kind comes
 * next, so nothing here branches on it. */
__attribute__((noinline)) static void decode_usual_events(Batch *batch) {
    const uint8_t *start = batch->rest.at, *bundle_end = batch->rest.end;
    DecodedEvent *event = batch->next, **marker = batch->next_marker;
    uint32_t least = UINT32_MAX, most = 0;
    while (event < batch->end && bundle_end - start >= LOOKAHEAD_BYTES && *start == TAG(BUNDLE_EVENT, WIRE_BYTES)) {
        uint32_t size, pid, number;
        const uint8_t *at = take_length(start + 1, &size);
        if (!at || bundle_end - at < (ptrdiff_t)size)
            break;
        const uint8_t *end = at + size;
        uint32_t low = (uint32_t)word_at(at + 1);
        if (*at != TAG(EVENT_TIMESTAMP, WIRE_VARINT) || (~low & 0x80808080) ||
            (word_at(at + STAMP_HEAD_BYTES) & batch->tail.mask) != batch->tail.bytes ||
            !(at = take_short_varint(at + STAMP_HEAD_BYTES + batch->tail.size, &pid)))
            break;
        uint32_t is_long = at[0] >> 7, high = at[1] & -is_long;
        number = (at[0] >> 3 & 0xF) | high << 4;
        if (((at[0] & 7) | (high & 0x80)) != WIRE_BYTES || !(at = take_length(at + 1 + is_long, &size)) ||
            end - at != (ptrdiff_t)size)
            break;
        low = join_short_varint(low & 0x7F7F7F7F);
        least = low < least ? low : least;
        most = low > most ? low : most;
        /* "E|1234", with nothing else in the body */
        uint64_t usual_end = TAG(PRINT_TEXT, WIRE_BYTES) + ((uint64_t)size - 2) * 0x100 + ('E' << 16 | '|' << 24);
        bool is_print = number == EVENT_PRINT,
             is_end = is_print & ((uint32_t)word_at(at) == usual_end) & (size - 4 < 0x7C);
        event->timestamp = batch->tail.value | low;
        event->pid = (int32_t)pid;
        event->kind = is_end ? DECODED_END : DECODED_MESSAGE;
        event->message.number = number;
        event->message.flags = 0;
        event->message.body = (Text){(const char *)at, size};
        *marker = event;
        marker += is_print ^ is_end;
        event += is_read(number);
        start = end;
    }
    if (least <= most) {
        batch->first = (batch->tail.value | least) < batch->first ? batch->tail.value | least : batch->first;
        batch->last = time_max(batch->last, (int64_t)(batch->tail.value | most));
    }
    batch->rest.at = start;
    batch->next = event;
    batch->next_marker = marker;
}

HOT void decode_marker(Decoder *decoder, DecodedEvent *event) {
    Text body = event->message.body, text;
    if (body.size >= 2 && body.data[0] == TAG(PRINT_TEXT, WIRE_BYTES) && body.size < 0x80 &&
        (unsigned char)body.data[1] == body.size - 2) {
        text = (Text){body.data + 2, body.size - 2};
    } else {
        Field fields[PRINT_TEXT + 1] = {0};
        wire_gather(body, &decoder->damaged, fields, COUNT_OF(fields));
        text = fields[PRINT_TEXT].bytes;
    }
    event->kind = DECODED_MARKER;
    marker_parse(&event->marker, text, decoder->limits);
}

void ftrace_decode_whole(Decoder *decoder, Text message, Field fields[BUNDLE_FIELDS]) {
    Batch batch;
    batch.rest = wire_of(message, &decoder->damaged);
    batch.tail = (StampTail){.bytes = 1};
    batch.first = UINT64_MAX;
    batch.last = -1;
    while (batch.rest.at < batch.rest.end) {
        if (decoder->next == decoder->end)
            decoder->make_room(decoder);
        batch.next = decoder->next;
        batch.end = decoder->end - batch.next > MOST_IN_BATCH ? batch.next + MOST_IN_BATCH : decoder->end;
        batch.next_marker = batch.markers;
        for (Field field; decode_usual_events(&batch), batch.next < batch.end && wire_next(&batch.rest, &field);) {
            if (field.number == BUNDLE_EVENT && field.type == WIRE_BYTES)
                decode_any_event(&batch, field.bytes);
            else if (field.number < BUNDLE_FIELDS)
                fields[field.number] = field;
        }
        for (DecodedEvent **marker = batch.markers; marker < batch.next_marker; marker++)
            decode_marker(decoder, *marker);
        decoder->next = batch.next;
    }
    if (batch.last >= 0) {
        add_event(decoder, DECODED_TIME, batch.first, 0);
        add_event(decoder, DECODED_TIME, (uint64_t)batch.last, 0);
    }
}

/* For a column whose numbers nearly all fit a byte. */
HOT bool wire_next_small(Wire *wire, uint64_t *value) {
    return wire->at != wire->end && (wire_varint(wire, value) || wire_fail(wire));
}

/* Columns of packed numbers, with each time as a step from the one before. */
HOT void decode_columns(Decoder *decoder, DecodedKind kind, Wire times, Wire pids, Wire details, Wire comms) {
    uint64_t step = 0, pid = 0, detail = 0, comm = 0;
    for (uint64_t time = 0; wire_next_packed(&times, &step); time += step) {
        bool has_detail = wire_next_small(&details, &detail);
        if (!wire_next_packed(&pids, &pid) || (!has_detail && kind == DECODED_COMPACT_SWITCH)) {
            decoder->damaged = true;
            return;
        }
        DecodedEvent *event = add_event(decoder, kind, time + step, pid);
        event->compact.detail = has_detail ? detail : 0;
        event->compact.comm = wire_next_small(&comms, &comm) ? comm : UINT64_MAX;
    }
}

void ftrace_decode_compact(Decoder *decoder, Text message) {
    enum { SWITCH_TIMES = 1, SWITCH_STATES, SWITCH_PIDS, COMMS = 5, SWITCH_COMMS, WAKING_TIMES, WAKING_PIDS };
    enum { WAKING_COMMS = 11, WAKING_FLAGS, FIELDS };
    Wire columns[FIELDS] = {0};
    Field field;
    for (Wire wire = wire_of(message, &decoder->damaged); wire_next(&wire, &field);) {
        if (field.number == COMMS)
            add_event(decoder, DECODED_COMM, 0, 0)->comm = hash_name(field.bytes, decoder->limits);
        else if (field.number < FIELDS)
            columns[field.number] = wire_of(field.bytes, &decoder->damaged);
    }
    decode_columns(decoder, DECODED_COMPACT_SWITCH, columns[SWITCH_TIMES], columns[SWITCH_PIDS], columns[SWITCH_STATES],
                   columns[SWITCH_COMMS]);
    decode_columns(decoder, DECODED_COMPACT_WAKING, columns[WAKING_TIMES], columns[WAKING_PIDS], columns[WAKING_FLAGS],
                   columns[WAKING_COMMS]);
}

/* Most small packets hold no bundle, and to look would double their cost. */
enum { LEAST_PACKET_BYTES = 256, MOST_EVENTS_AHEAD = 32 * 1024 };

/* The bundle is lost, so its last event's place will do for the rest. */
static void give_up(Decoder *decoder) {
    decoder->damaged = true;
    decoder->next--;
}

void decoded_ahead_start(DecodedAhead *ahead, const Limits *limits) {
    if (!ahead->events)
        ahead->events = reallocate(NULL, MOST_EVENTS_AHEAD, sizeof *ahead->events);
    ahead->decoder = (Decoder){limits, ahead->events, ahead->events + MOST_EVENTS_AHEAD, give_up, false};
    ahead->bundles.count = ahead->taken = 0;
}

void decoded_ahead_add(DecodedAhead *ahead, Text packet) {
    enum { PACKET_FTRACE = 1, FIELDS };
    Decoder *decoder = &ahead->decoder;
    if (packet.size < LEAST_PACKET_BYTES || decoder->next == decoder->end)
        return;
    Field fields[FIELDS] = {0};
    wire_gather(packet, &decoder->damaged, fields, FIELDS);
    Text message = fields[PACKET_FTRACE].bytes;
    DecodedBundle bundle = {.bytes = message.data, .events = decoder->next};
    ftrace_decode_whole(decoder, message, bundle.fields);
    bundle.whole_count = (size_t)(decoder->next - bundle.events);
    ftrace_decode_compact(decoder, bundle.fields[BUNDLE_COMPACT].bytes);
    bundle.count = (size_t)(decoder->next - bundle.events);
    if (bundle.count && !decoder->damaged)
        VECTOR_PUSH(ahead->bundles, bundle);
    decoder->damaged = false;
}

const DecodedBundle *decoded_ahead_take(DecodedAhead *ahead, Text message) {
    while (ahead->taken < ahead->bundles.count && ahead->bundles.items[ahead->taken].bytes <= message.data)
        if (ahead->bundles.items[ahead->taken++].bytes == message.data)
            return &ahead->bundles.items[ahead->taken - 1];
    return NULL;
}

void decoded_ahead_free(DecodedAhead *ahead) {
    free(ahead->events);
    VECTOR_FREE(ahead->bundles);
}
