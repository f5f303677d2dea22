/* The profile as JSON: the summary, with each stream put at its path, a row to a line. */
#include <stdlib.h>

#include "parsers/support/vector.h"
#include "reports/gpu/profile.h"
#include "reports/masked.h"
#include "reports/writer.h"

typedef struct Output {
    Writer writer;
    const Document *document;
    bool is_first_row;
} Output;

static void start_row(Output *output) {
    write_string(&output->writer, output->is_first_row ? "\n" : ",\n");
    output->is_first_row = false;
}

static void write_row(void *sink, const void *row) {
    Output *output = sink;
    json_t *shown = masked_row(output->document, row);
    start_row(output);
    write_json(&output->writer, shown, JSON_ON_A_LINE);
    json_decref(shown);
}

static void write_figure(Writer *writer, const char *before, double value) {
    write_string(writer, before);
    if (isnan(value))
        write_string(writer, "null");
    else
        write_real(writer, value);
}

static void write_entry(void *sink, const void *row) {
    Output *output = sink;
    Writer *writer = &output->writer;
    const ProfileEntry *entry = row;
    start_row(output);
    write_string(writer, "{\"group_id\":");
    write_unsigned(writer, entry->group_id);
    write_string(writer, ",\"metric_to_value\":{");
    FOR_EACH(value, *entry) {
        write_string(writer, value == entry->items ? "\"" : ",\"");
        write_unsigned(writer, value->metric_id);
        write_figure(writer, "\":{\"estimate\":", value->estimate);
        write_figure(writer, ",\"min\":", value->min);
        write_figure(writer, ",\"max\":", value->max);
        write_character(writer, '}');
    }
    write_string(writer, "}}");
}

static void write_key(Output *output, const char *key, size_t *members) {
    write_string(&output->writer, (*members)++ ? ",\n" : "{");
    write_json_string(&output->writer, key);
    write_character(&output->writer, ':');
}

/* `prefix` is the object's path and a dot, or empty for the summary itself. */
static void write_object(Output *output, json_t *object, const char *prefix) {
    size_t members = 0;
    const char *key;
    json_t *value;
    json_object_foreach(object, key, value) {
        write_key(output, key, &members);
        char *path = format_string("%s.", key);
        if (!*prefix && json_object_size(value))
            write_object(output, value, path);
        else
            write_json(&output->writer, value, JSON_ON_A_LINE);
        free(path);
    }
    const ProfileRows *rows = output->document->profile;
    const struct {
        const char *prefix, *key;
        RowWalker *walk;
        RowVisitor *write;
    } streams[] = {{"", "groups", rows->groups, write_row},
                   {"", "counters", rows->counters, write_row},
                   {"slices.", "slices", rows->slices, write_row},
                   {"gpu_counters.", "entries", rows->entries, write_entry}};
    for (size_t i = 0; i < COUNT_OF(streams); i++) {
        if (strcmp(streams[i].prefix, prefix) != 0)
            continue;
        write_key(output, streams[i].key, &members);
        write_character(&output->writer, '[');
        output->is_first_row = true;
        streams[i].walk(rows->source, streams[i].write, output);
        write_character(&output->writer, ']');
    }
    write_character(&output->writer, '}');
}

void render_profile_json(FILE *out, const Document *document) {
    Output output = {.writer.out = out, .document = document};
    write_object(&output, document->summary, "");
    write_character(&output.writer, '\n');
    writer_flush(&output.writer);
}
