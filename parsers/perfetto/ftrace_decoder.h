/* Takes bundles of ftrace events apart. That is most of the work of reading a trace, and needs nothing but the bundle's
 * bytes, so workers do it ahead of the one that records. */
#pragma once

#include "parsers/perfetto/wire.h"
#include "parsers/reader/markers.h"

/* FtraceEventBundle's fields. Either of the last two says where the bundle before this one ended. */
enum {
    BUNDLE_CPU = 1,
    BUNDLE_EVENT,
    BUNDLE_LOST_EVENTS,
    BUNDLE_COMPACT,
    BUNDLE_CLOCK,
    BUNDLE_FTRACE_TIMESTAMP,
    BUNDLE_BOOT_TIMESTAMP,
    BUNDLE_LAST_READ = 9,
    BUNDLE_PREVIOUS_END,
    BUNDLE_FIELDS
};

enum { EVENT_PRINT = 3, FTRACE_EVENT_NUMBERS = 538 };

/* By its field in FtraceEvent: whether ftrace_record_events has a use for an event. */
extern const bool ftrace_events_read[FTRACE_EVENT_NUMBERS];

typedef enum DecodedKind {
    DECODED_END, /* a marker that ends a slice, as most are written */
    DECODED_MARKER,
    DECODED_MESSAGE, /* any other whole event that is read */
    DECODED_TIME,    /* stands for those that are not */
    DECODED_COMM,    /* the next name for compact events to refer to */
    DECODED_COMPACT_SWITCH,
    DECODED_COMPACT_WAKING,
} DecodedKind;

/* Its texts lie in the bundle. */
typedef struct DecodedEvent {
    uint64_t timestamp;
    int32_t pid;
    DecodedKind kind;
    union {
        Marker marker;
        HashedName comm;
        struct {
            uint32_t number; /* its field in FtraceEvent */
            uint32_t flags;
            Text body;
        } message;
        struct {
            uint64_t detail; /* a switch's previous state, or a waking's flags */
            uint64_t comm;   /* UINT64_MAX for none */
        } compact;
    };
} DecodedEvent;

typedef struct Decoder {
    const Limits *limits;
    DecodedEvent *next, *end;
    /* Called when `next` has reached `end`, and moves it back. */
    void (*make_room)(struct Decoder *decoder);
    bool damaged;
} Decoder;

/* A bundle's compact events, of its field BUNDLE_COMPACT; and the others, with which its fields are gathered too. The
 * compact ones are recorded first. */
void ftrace_decode_compact(Decoder *decoder, Text message);
void ftrace_decode_whole(Decoder *decoder, Text message, Field fields[BUNDLE_FIELDS]);

typedef struct DecodedBundle {
    const char *bytes; /* by which it is known */
    Field fields[BUNDLE_FIELDS];
    const DecodedEvent *events; /* the whole ones, then the compact */
    size_t whole_count, count;
} DecodedBundle;

/* Some of the bundles in a run of packets, in order. The others are damaged or did not fit, and are decoded in their
 * turn. A zeroed one is empty. */
typedef struct DecodedAhead {
    Decoder decoder;
    DecodedEvent *events;
    VECTOR(DecodedBundle) bundles;
    size_t taken;
} DecodedAhead;

/* Forgets the last run. */
void decoded_ahead_start(DecodedAhead *ahead, const Limits *limits);
void decoded_ahead_add(DecodedAhead *ahead, Text packet);

/* NULL unless that bundle was decoded. Bundles must be asked for in order. */
const DecodedBundle *decoded_ahead_take(DecodedAhead *ahead, Text message);
void decoded_ahead_free(DecodedAhead *ahead);
