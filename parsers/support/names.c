#include "parsers/support/names.h"

static void grow(Names *names) {
    size_t count = names->slot_count ? names->slot_count * 2 : 256;
    NameSlot *slots = allocate(count, sizeof *slots);
    for (size_t i = 0; i < names->slot_count; i++) {
        if (!names->slots[i].id)
            continue;
        size_t at = names->slots[i].hash & (count - 1);
        while (slots[at].id)
            at = (at + 1) & (count - 1);
        slots[at] = names->slots[i];
    }
    free(names->slots);
    names->slots = slots;
    names->slot_count = count;
}

__attribute__((noinline)) static NameId add(Names *names, Text text) {
    if (names->texts.count * 2 >= names->slot_count)
        grow(names);
    Key digest = key_of_bytes(text.data, text.size);
    NameSlot *slot = names_slot(names, digest);
    if (slot->id)
        return slot->id;
    if (text_valid_size(text) < text.size) {
        char *repaired = text_repair(text);
        NameId id = names_id(names, text_of(repaired));
        free(repaired);
        return id;
    }
    char *copy = memcpy(arena_allocate(&names->arena, text.size + 1, 1), text.data, text.size);
    VECTOR_PUSH(names->texts, (Text){copy, text.size});
    *slot = (NameSlot){digest.second, (uint32_t)digest.first, (NameId)names->texts.count};
    return slot->id;
}

NameId names_id(Names *names, Text text) {
    text.data = text.size ? text.data : "";
    return (names->slot_count ? names_slot(names, key_of_bytes(text.data, text.size))->id : 0) ?: add(names, text);
}

const char *names_intern(Names *names, Text text) {
    NameId id = names_id(names, text);
    return names->texts.items[id - 1].data;
}

const char *names_format(Names *names, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = format_string_list(format, arguments);
    va_end(arguments);
    const char *name = names_intern(names, text_of(text));
    free(text);
    return name;
}

void names_free(Names *names) {
    arena_free(&names->arena);
    VECTOR_FREE(names->texts);
    free(names->slots);
    *names = (Names){0};
}
