#include "reports/page/listing.h"

#include "parsers/support/text.h"
#include "parsers/support/vector.h"

enum { MOST_ROWS = 300 };

/* What is between backquotes is code. */
static void write_with_code(FILE *out, Text text) {
    Arena arena = {0};
    Text words, code, rest;
    while (text_split(text, "`", &words, &rest) && text_split(rest, "`", &code, &text))
        html_print(out, "%s<code>%s</code>", arena_text(&arena, words), arena_text(&arena, code));
    html_text(out, arena_text(&arena, text));
    arena_free(&arena);
}

void write_advice(FILE *out, const char *advice) {
    if (!advice)
        return;
    const char *rest = strchr(advice, '\n');
    fputs("<p>", out);
    write_with_code(out, (Text){advice, strcspn(advice, "\n")});
    fputs("</p>", out);
    if (rest)
        html_print(out, "<pre>%s</pre>", rest + strspn(rest, "\n"));
}

void write_surface_link(FILE *out, const json_t *summary, const json_t *surface, size_t index) {
    (void)summary;
    const char *name = json_string_at(surface, "name");
    html_print(out, "<a href=\"#surface=%zu\">", index);
    html_name(out, name && *name ? name : json_string_at(surface, "process") ?: "Unnamed surface");
    fputs("</a>", out);
}

void write_time_link(FILE *out, const json_t *summary, const json_t *row, const char *app, const char *label) {
    const char *clock = json_string_at(row, "clock");
    int64_t start_ns = json_integer_at(row, "start_ns");
    int64_t end_ns = time_add(start_ns, json_integer_at(row, "duration_ns"));
    if (!clock || !known(start_ns) || !known(end_ns)) {
        html_text(out, label);
        return;
    }
    fputs("<a href=\"#", out);
    const json_t *apps = json_at(summary, "apps");
    for (size_t i = 0; app && i < json_array_size(apps); i++)
        if (compare_strings(json_string_at(json_array_get(apps, i), "name"), app) == 0)
            html_print(out, "app=%zu&amp;", i);
    html_print(out, "clock=%s&amp;range=%.9f,%.9f\">%s</a>", clock, time_to_seconds(start_ns), time_to_seconds(end_ns),
               label);
}

static bool is_number(Form form) {
    return form >= FORM_COUNT;
}

static void write_number_cell(FILE *out, const Field *field, const json_t *row) {
    double value = json_real_at(row, field->path);
    value /= field->form == FORM_MS ? MILLISECOND_NS : field->form == FORM_SECONDS ? SECOND_NS : 1;
    if (!isfinite(value)) {
        fputs("<td class=\"number muted\" data-value=\"\">–", out);
        return;
    }
    html_print(out, "<td class=\"number\" data-value=\"%.15g\">", value);
    /* 8.0 lines up with the 8.3 above it. */
    bool keeps_point = field->form != FORM_COUNT && fabs(value) >= 1 && fabs(value) < 99.95;
    if (field->form == FORM_ID || field->form == FORM_SECONDS)
        html_print(out, "%.*f", field->form == FORM_ID ? 0 : 3, value);
    else
        html_text(out, figure_of(value, keeps_point ? 1 : DECIMALS_USUAL, NULL).text);
}

static void write_words(FILE *out, const json_t *value) {
    if (json_is_boolean(value))
        fputs(json_is_true(value) ? "yes" : "no", out);
    html_name(out, json_string_value(value));
    for (size_t i = 0; i < json_array_size(value); i++) {
        fputs(i ? ", " : "", out);
        html_name(out, json_string_value(json_array_get(value, i)));
    }
}

/* As formatWord in scripts/format.js. */
static void write_word(FILE *out, const char *id) {
    char *word = format_string("%s", strcmp(id, "cpu") == 0 ? "CPU" : strcmp(id, "gpu") == 0 ? "GPU" : id);
    for (char *gap = word; (gap = strchr(gap, '_'));)
        *gap = ' ';
    html_text(out, word);
    free(word);
}

static void write_cell(FILE *out, const json_t *summary, const Field *field, const json_t *row, size_t index) {
    if (is_number(field->form)) {
        write_number_cell(out, field, row);
    } else {
        fputs(field->form == FORM_NAME    ? "<td class=\"name\">"
              : field->form == FORM_PROSE ? "<td class=\"prose\">"
                                          : "<td>",
              out);
        if (field->write)
            field->write(out, summary, row, index);
        else if (field->form == FORM_STATUS && json_string_at(row, field->path))
            html_status(out, json_string_at(row, field->path));
        else if (field->form == FORM_WORD)
            write_word(out, json_string_at(row, field->path) ?: "");
        else if (field->form == FORM_CODE)
            html_print(out, "<code class=\"whole\">%s</code>", json_string_at(row, field->path));
        else
            write_words(out, json_at(row, field->path));
    }
    fputs("</td>", out);
}

static bool is_filled(const json_t *rows, const Field *field) {
    for (size_t i = 0; i < json_array_size(rows) && i < MOST_ROWS; i++) {
        const json_t *value = json_at(json_array_get(rows, i), field->path);
        if (field->form == FORM_MARK && json_is_false(value))
            continue;
        if (value && !json_is_null(value) && (!json_is_array(value) || json_array_size(value)))
            return true;
    }
    return false;
}

static void end_listing(FILE *out, size_t shown, size_t total) {
    html_table_end(out);
    if (total > shown)
        html_print(out, "<p class=\"muted\">These are the first %zu of %zu; report.json has them all.</p>\n", shown,
                   total);
}

void write_listing(FILE *out, const json_t *summary, const char *name, const json_t *rows, const Field *fields,
                   size_t field_count) {
    size_t count = json_array_size(rows);
    if (!count)
        return;
    Arena arena = {0};
    VECTOR(const Field *) shown = {0};
    const char **headings = arena_allocate(&arena, field_count + 1, sizeof *headings);
    for (const Field *field = fields; field < fields + field_count; field++) {
        if (!is_filled(rows, field))
            continue;
        headings[shown.count] = arena_format(&arena, "%s%s", is_number(field->form) ? NUMBERS : "", field->heading);
        VECTOR_PUSH(shown, field);
    }
    html_table_begin(out, (HtmlTable){arena_format(&arena, "Table of %s", name), headings, "listing", name});
    for (size_t i = 0; i < count && i < MOST_ROWS; i++) {
        fputs("<tr>", out);
        FOR_EACH(field, shown)
            write_cell(out, summary, *field, json_array_get(rows, i), i);
        fputs("</tr>\n", out);
    }
    end_listing(out, MOST_ROWS, count);
    VECTOR_FREE(shown);
    arena_free(&arena);
}

/* A block is ranked already, and its amounts are in several units, so it is not offered for sorting. */
void write_block(FILE *out, const json_t *summary, const char *name, BlockMaker *make) {
    Arena arena = {0};
    Block block = make(&arena, summary, MOST_ROWS);
    static const char *const classes[] = {"number", NULL, "prose", "prose muted"};
    const char *parts[] = {block.headings.amount, block.headings.tag, block.headings.text, block.headings.note};
    const char *headings[COUNT_OF(parts) + 1] = {0};
    for (size_t part = 0, count = 0; part < COUNT_OF(parts); part++)
        if (parts[part])
            headings[count++] = arena_format(&arena, "%s%s", part ? "" : NUMBERS, parts[part]);
    html_table_begin(out, (HtmlTable){.label = name, .headings = headings, .classes = "listing"});
    for (const BlockRow *row = block.rows; row && row < block.rows + block.count; row++) {
        const char *cells[] = {row->amount, row->tag, row->text, row->note};
        fputs("<tr>", out);
        for (size_t part = 0; part < COUNT_OF(parts); part++)
            if (parts[part])
                html_cell(out, classes[part], cells[part]);
        fputs("</tr>\n", out);
    }
    end_listing(out, block.count, block.total);
    arena_free(&arena);
}
