/* Interned strings: equal text gives one pointer and one number, valid until names_free. Every name is well-formed
 * UTF-8 and ends with NUL. Numbers follow the order of reading, so nothing may be sorted by them or by the pointers.
 * A zeroed pool is empty. One thread at a time may add to it. */
#pragma once

#include "parsers/support/arena.h"
#include "parsers/support/map.h"
#include "parsers/support/text.h"
#include "parsers/support/vector.h"

/* For records too numerous to hold a pointer. 0 is no name. */
typedef uint32_t NameId;

/* With 96 bits of the text's digest the text itself need not be fetched and compared. */
typedef struct NameSlot {
    uint64_t check;
    uint32_t hash;
    NameId id;
} NameSlot;

typedef struct Names {
    Arena arena;
    VECTOR(Text) texts; /* by NameId less one */
    NameSlot *slots;
    size_t slot_count;
} Names;

NameId names_id(Names *names, Text text);

/* The slot of the text whose key_of_bytes that is, or the free one where it belongs. The pool must not be empty. */
static inline NameSlot *names_slot(const Names *names, Key digest) {
    for (size_t at = (uint32_t)digest.first;; at++) {
        NameSlot *slot = &names->slots[at & (names->slot_count - 1)];
        if ((slot->check == digest.second && slot->hash == (uint32_t)digest.first) || !slot->id)
            return slot;
    }
}

/* Any digest will do. */
static inline void names_prefetch(const Names *names, Key digest) {
    if (names->slots)
        __builtin_prefetch(&names->slots[(uint32_t)digest.first & (names->slot_count - 1)]);
}

static inline const char *names_string(const Names *names, NameId id) {
    return id ? names->texts.items[id - 1].data : NULL;
}

NEVER_NULL const char *names_intern(Names *names, Text text);
NEVER_NULL const char *names_format(Names *names, const char *format, ...) PRINTF_LIKE(2, 3);
void names_free(Names *names);
