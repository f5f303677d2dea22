#include "reports/writer.h"
#include "tests/generate/bytes.h"
#include "tests/generate/random.h"
#include "tests/support/testing.h"

static json_t *any_string(Random *random) {
    static const char *const pieces[] = {"a",  "word ", "\"",   "\\",     "/",      "<",
                                         "\n", "\x01",  "\x7F", "\u00e9", "\u2028", "\U0001F600"};
    char text[64] = "", *end = text;
    for (int64_t count = random_between(random, 0, 6); count--;)
        end = stpcpy(end, pieces[random_between(random, 0, COUNT_OF(pieces) - 1)]);
    return json_string(text);
}

/* NOLINTNEXTLINE(misc-no-recursion): four deep */
static json_t *any_value(Random *random, int depth) {
    int64_t kind = random_between(random, 0, depth < 4 ? 8 : 5),
            whole = (int64_t)random_next(random) >> random_between(random, 0, 63);
    if (kind <= 1)
        return kind ? any_string(random) : json_integer(whole);
    if (kind == 2)
        return json_real((double)whole / pow(10, (double)random_between(random, 0, 9)));
    if (kind == 3)
        return json_real(ldexp(random_fraction(random) - 0.5, (int)random_between(random, -70, 70)));
    if (kind <= 5)
        return kind == 4 ? json_null() : json_boolean(whole & 1);
    json_t *container = kind == 6 ? json_array() : json_object();
    for (int64_t count = random_between(random, 0, 7); count--;) {
        json_t *key = any_string(random), *value = any_value(random, depth + 1);
        kind == 6 ? json_array_append_new(container, value)
                  : json_object_set_new(container, json_string_value(key), value);
        json_decref(key);
    }
    return container;
}

static char *written(const json_t *value, JsonStyle style) {
    char *text;
    size_t size;
    Writer writer = {.out = open_memstream(&text, &size)};
    write_json(&writer, value, style);
    writer_flush(&writer);
    fclose(writer.out);
    return text;
}

TEST(json_is_written_as_jansson_writes_it_and_a_pages_has_no_tag) {
    static const size_t flags[] = {[JSON_ON_A_LINE] = JSON_COMPACT | JSON_ENSURE_ASCII,
                                   [JSON_INDENTED] = JSON_INDENT(2) | JSON_ENSURE_ASCII,
                                   [JSON_IN_PAGE] = JSON_COMPACT};
    Random random = {1};
    for (int round = 0; round < 1000; round++) {
        json_t *value = any_value(&random, 0);
        for (JsonStyle style = JSON_ON_A_LINE; style <= JSON_IN_PAGE; style++) {
            char *ours = written(value, style), *theirs = json_dumps(value, JSON_WRITING | flags[style]);
            Bytes wanted = {0};
            for (const char *at = theirs; *at; at++)
                style == JSON_IN_PAGE &&*at == '<' ? bytes_printf(&wanted, "\\u003c")
                                                   : bytes_printf(&wanted, "%c", *at);
            assert_true(text_is(bytes_text(&wanted), ours));
            VECTOR_FREE(wanted);
            free(ours);
            free(theirs);
        }
        json_decref(value);
    }
}
