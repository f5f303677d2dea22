/* In ASCII, so that no control character from an input can reach a terminal. */
#include "reports/data.h"
#include "reports/writer.h"

void render_summary_json(FILE *out, const Document *document) {
    Writer writer = {.out = out};
    write_json(&writer, document->summary, JSON_INDENTED);
    write_character(&writer, '\n');
    writer_flush(&writer);
}

typedef struct ColumnWriter {
    Writer writer;
    const Table *table;
    const Column *column;
    int64_t rows;
} ColumnWriter;

static void write_cell(void *sink, const void *row) {
    ColumnWriter *state = sink;
    Writer *writer = &state->writer;
    ColumnType type = state->column->type;
    Cell cell = table_relative_cell(state->table, state->column, row);
    if (state->rows++)
        write_character(writer, ',');
    if (type == COLUMN_TEXT) {
        write_json_string(writer, cell.text);
    } else if (type == COLUMN_REAL ? !isfinite(cell.real) : type != COLUMN_HANDLE && !known(cell.integer)) {
        write_string(writer, "null");
    } else if (type == COLUMN_REAL) {
        write_real(writer, cell.real);
    } else if (type == COLUMN_INTEGER || type == COLUMN_TIME) {
        write_integer(writer, cell.integer);
    } else {
        write_character(writer, '"');
        type == COLUMN_HANDLE ? write_unsigned(writer, cell.handle) : write_integer(writer, cell.integer);
        write_character(writer, '"');
    }
}

void render_table_json(FILE *out, const Document *document) {
    const Table *table = document_table(document, document->chosen_table);
    fprintf(out, "{\"schema\":%d,\"table\":\"%s\",\n\"clock\":{\"origins\":", REPORT_SCHEMA, table->name);
    json_dumpf(json_at(document->summary, "clock.origins"), out, JSON_WRITING | JSON_COMPACT);
    fputs("},\n\"columns\":{", out);
    ColumnWriter state = {.writer.out = out, .table = table};
    for (size_t i = 0; i < table->column_count; i++) {
        state.column = &table->columns[i];
        state.rows = 0;
        write_string(&state.writer, i ? ",\n" : "\n");
        write_json_string(&state.writer, state.column->name);
        write_string(&state.writer, ":[");
        table->each_row(table->source, write_cell, &state);
        write_character(&state.writer, ']');
        writer_flush(&state.writer);
    }
    fprintf(out, "},\n\"rows\":%lld}\n", (long long)state.rows);
}
