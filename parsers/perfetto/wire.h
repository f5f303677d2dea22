/* Protobuf's wire format, read in place. Nothing here allocates, and a field's bytes lie in the message's. */
#pragma once

#include "parsers/capture/series.h"
#include "parsers/support/text.h"

typedef enum WireType { WIRE_VARINT = 0, WIRE_FIXED64 = 1, WIRE_BYTES = 2, WIRE_FIXED32 = 5 } WireType;

/* Whatever its type, a field can be read as a number and as bytes: the one that it is not is 0, or empty. */
typedef struct Field {
    uint32_t number; /* 0 in a field that is absent */
    WireType type;
    uint64_t value;
    Text bytes;
} Field;

typedef struct Wire {
    const uint8_t *at, *end;
    bool *damaged; /* set at a field that cannot be read, which ends the message */
} Wire;

HOT Wire wire_of(Text message, bool *damaged) {
    const uint8_t *at = (const uint8_t *)(message.data ? message.data : "");
    return (Wire){at, at + message.size, damaged};
}

/* A varint of up to eight bytes, where eight can be read. Gives what follows it, or NULL for a longer one. */
HOT const uint8_t *take_word_varint(const uint8_t *at, uint64_t *value) {
    uint64_t word;
    memcpy(&word, at, sizeof word);
    uint64_t stops = ~word & UINT64_C(0x8080808080808080);
    if (__builtin_expect(!stops, 0))
        return NULL;
    /* Keeps the bytes up to the first without its top bit, and closes the gaps between their seven bits. */
    word &= (stops ^ (stops - 1)) & UINT64_C(0x7F7F7F7F7F7F7F7F);
    word -= (word & UINT64_C(0x7F007F007F007F00)) >> 1;
    word = (word & UINT64_C(0x00003FFF00003FFF)) | (word & UINT64_C(0x3FFF00003FFF0000)) >> 2;
    *value = (word & UINT64_C(0x0FFFFFFF)) | (word >> 32) << 28;
    return at + ((unsigned)__builtin_ctzll(stops) >> 3) + 1;
}

HOT uint32_t join_short_varint(uint32_t sevens) {
    sevens -= (sevens & 0x7F007F00) >> 1;
    return (sevens & 0x3FFF) | (sevens >> 16) << 14;
}

/* The same for four bytes, which any length or pid fits. */
HOT const uint8_t *take_short_varint(const uint8_t *at, uint32_t *value) {
    uint32_t word;
    memcpy(&word, at, sizeof word);
    uint32_t stops = ~word & 0x80808080;
    if (__builtin_expect(!stops, 0))
        return NULL;
    *value = join_short_varint(word & (stops ^ (stops - 1)) & 0x7F7F7F7F);
    return at + ((unsigned)__builtin_ctz(stops) >> 3) + 1;
}

/* A short length takes one byte, or is padded to four, by the recorder's version. Four can be read. */
HOT const uint8_t *take_length(const uint8_t *at, uint32_t *value) {
    uint32_t word;
    memcpy(&word, at, sizeof word);
    *value = word & 0x7F;
    if (!(word & 0x80))
        return at + 1;
    return word >> 8 == 0x8080 ? at + 4 : take_short_varint(at, value);
}

HOT bool wire_varint(Wire *wire, uint64_t *value) {
    const uint8_t *at = wire->at, *after;
    if (__builtin_expect(at < wire->end && *at < 0x80, 1)) {
        *value = *wire->at++;
        return true;
    }
    if (wire->end - at >= (ptrdiff_t)sizeof *value && (after = take_word_varint(at, value))) {
        wire->at = after;
        return true;
    }
    uint64_t word = 0;
    for (unsigned shift = 0; at < wire->end && shift < 70; shift += 7) {
        word |= (uint64_t)(*at & 0x7F) << shift;
        if (*at++ < 0x80) {
            *value = word;
            wire->at = at;
            return true;
        }
    }
    return false;
}

HOT bool wire_fail(Wire *wire) {
    *wire->damaged = true;
    wire->at = wire->end;
    return false;
}

/* False at the end of the message. */
HOT bool wire_next(Wire *wire, Field *field) {
    uint64_t tag, size;
    if (wire->at == wire->end)
        return false;
    if (!wire_varint(wire, &tag) || tag < 8 || tag > UINT32_MAX)
        return wire_fail(wire);
    *field = (Field){.number = (uint32_t)(tag >> 3), .type = (WireType)(tag & 7), .bytes = {"", 0}};
    if (field->type == WIRE_VARINT)
        return wire_varint(wire, &field->value) || wire_fail(wire);
    if (field->type == WIRE_BYTES) {
        if (!wire_varint(wire, &size) || size > (uint64_t)(wire->end - wire->at))
            return wire_fail(wire);
        field->bytes = (Text){(const char *)wire->at, size};
    } else {
        size = field->type == WIRE_FIXED64 ? 8 : field->type == WIRE_FIXED32 ? 4 : UINT64_MAX;
        if (size > (uint64_t)(wire->end - wire->at))
            return wire_fail(wire);
        uint64_t value = 0;
        memcpy(&value, wire->at, size == 8 ? 8 : 4);
        field->value = value;
    }
    wire->at += size;
    return true;
}

/* The next of a packed array of varints, whose sizes no processor could predict. */
HOT bool wire_next_packed(Wire *wire, uint64_t *value) {
    uint32_t small;
    const uint8_t *after;
    if (wire->end - wire->at >= (ptrdiff_t)sizeof small && (after = take_short_varint(wire->at, &small))) {
        wire->at = after;
        *value = small;
        return true;
    }
    return wire->at != wire->end && (wire_varint(wire, value) || wire_fail(wire));
}

/* Fills fields[n] with the last field numbered n, for each n below `count`. They must be zeroed. */
HOT void wire_gather(Text message, bool *damaged, Field *fields, size_t count) {
    Field field;
    for (Wire wire = wire_of(message, damaged); wire_next(&wire, &field);)
        if (field.number < count)
            fields[field.number] = field;
}

/* The values of a repeated number, packed or not. */
typedef struct Repeated {
    Wire message, packed;
    uint32_t number;
} Repeated;

static inline Repeated repeated_of(Text message, bool *damaged, uint32_t number) {
    return (Repeated){wire_of(message, damaged), wire_of((Text){0}, damaged), number};
}

static inline bool repeated_next(Repeated *repeated, uint64_t *value) {
    for (Field field; !wire_next_packed(&repeated->packed, value);) {
        if (!wire_next(&repeated->message, &field))
            return false;
        if (field.number != repeated->number)
            continue;
        if (field.type != WIRE_BYTES) {
            *value = field.value;
            break;
        }
        repeated->packed = wire_of(field.bytes, repeated->packed.damaged);
    }
    return true;
}

static inline double field_double(Field field) {
    double value;
    memcpy(&value, &field.value, sizeof value);
    return value;
}

/* Of an int32, which the wire widens to 64 bits; `absent` if the message lacks it. */
static inline int64_t field_int32(Field field, int64_t absent) {
    return field.number ? (int32_t)field.value : absent;
}
