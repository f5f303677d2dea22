#include "parsers/input/input.h"
#include "reports/trace_events.h"
#include "tests/generate/bundle.h"
#include "tests/generate/random.h"
#include "tests/support/analyses.h"
#include "tests/support/testing.h"

static Analysed *analyse_text(const char *text) {
    return analyse(NO_FLAGS, MEMBERS({"input", text_of(text)}));
}

static size_t count_rows(const Analysed *analysed, const char *table) {
    json_t *rows = table_rows(analysed, table);
    size_t count = json_array_size(rows);
    json_decref(rows);
    return count;
}

TEST(every_phase_gives_what_it_should) {
    Text file = load_file("fixtures/interchange/phases.json");
    Analysed *analysed = analyse_text(file.data);
    json_t *slices = table_rows(analysed, "slices"), *counters = table_rows(analysed, "counters");
    assert_int_equal(json_array_size(slices), 7);
    json_t *outer = json_find(slices, "name", "outer <T>");
    assert_json(outer, "start_ns", "9007199254000001");
    assert_json(outer, "duration_ns", "740992");
    assert_json(outer, "category", "\"a,b\"");
    assert_json(outer, "thread", "\"Main\"");
    assert_json(outer, "process", "\"viewer\"");
    assert_json(outer, "clock", "\"monotonic\"");
    assert_json(json_find(slices, "name", "inner 12"), "duration_ns", "15000");
    assert_json(json_find(slices, "name", "inner 12"), "depth", "1");
    assert_json(json_find(slices, "pid", "GPU"), "tid", "\"18446744073709551615\"");
    assert_json(json_find(slices, "pid", "GPU"), "duration_ns", "2");
    assert_json(json_find(slices, "category", "net"), "duration_ns", "30000");
    assert_json(json_find(slices, "category", "net"), "id", "\"16\"");
    assert_json(json_find(slices, "category", "disk"), "duration_ns", "40000");
    assert_json(json_find(slices, "name", "first"), "duration_ns", "20000");
    assert_json(json_find(slices, "name", "second"), "duration_ns", "50000");
    assert_int_equal(json_array_size(counters), 2);
    assert_json(json_find(counters, "name", "heap used"), "value", "2.5");
    assert_json(analysed->report, "inputs.0.complete", "true");
    json_decref(slices);
    json_decref(counters);
    analysed_free(analysed);
    free((char *)file.data);
}

TEST(the_size_of_the_read_buffer_changes_nothing) {
    Text file = load_file("fixtures/interchange/phases.json");
    Bytes padded = {0};
    /* The first bytes are read at once, for the bid. */
    bytes_printf(&padded, "{\"metadata\": {\"a\": \"%*s\\\"\"}, %s", 20000, "", file.data + 1);
    for (size_t buffer_bytes = 1; buffer_bytes < 40; buffer_bytes += 3) {
        Bundle *bundle = bundle_new(default_limits(), NEED_ALL);
        input_read_memory(bundle, "t", bytes_text(&padded), (InputOptions){buffer_bytes, false, NULL});
        assert_true(only_capture(bundle)->complete);
        assert_int_equal(only_capture(bundle)->start_ns, 9007199254000001);
        assert_int_equal(only_capture(bundle)->end_ns, 9007199254740993);
        assert_int_equal(only_capture(bundle)->threads.threads.count, 4);
        bundle_free(bundle);
    }
    VECTOR_FREE(padded);
    free((char *)file.data);
}

/* A blank before each colon keeps every member from the quick way. */
TEST(members_are_read_alike_however_they_are_spaced) {
    static const char *const members[][2] = {{"ph", "\"X\""},
                                             {"ph", "\"C\""},
                                             {"ph", "\"\\u0069\""},
                                             {"ph", "\"XX\""},
                                             {"ts", "7"},
                                             {"ts", "12.345"},
                                             {"ts", "12.5"},
                                             {"ts", "1.23456"},
                                             {"ts", "1e3"},
                                             {"ts", "1234567890123456"},
                                             {"ts", "\"9\""},
                                             {"dur", "3.001"},
                                             {"dur", "-1"},
                                             {"pid", "5"},
                                             {"pid", "5.0"},
                                             {"tid", "\"GPU\""},
                                             {"tid", "6"},
                                             {"name", "\"b\\n\""},
                                             {"name", "\"c\""},
                                             {"name", "null"},
                                             {"cat", "\"\""},
                                             {"cat", "\"x,y\""},
                                             {"tts", "1"},
                                             {"tdur", "[]"},
                                             {"args", "{}"},
                                             {"args", "{\"u\":1, \"v\": \"2\",}"},
                                             {"args", "{\"u\":4,\"w\":{}}"},
                                             {"args", "{\"u\":4,\"v\":0.5}"}};
    static const char *const colons[] = {" : ", ":", ": "};
    json_t *wanted = NULL;
    for (size_t style = 0; style < COUNT_OF(colons); style++) {
        Random random = {1};
        Bytes trace = {0};
        for (int event = 0; event < 2000; event++) {
            bytes_printf(&trace, "%c{\"ph\" :\"X\",\"ts\" :%d,\"dur\" :1", event ? ',' : '[', event);
            for (int count = 0; count < 6; count++) {
                const char *const *member = members[random_between(&random, 0, COUNT_OF(members) - 1)];
                bytes_printf(&trace, ",%s\"%s\"%s%s", style == 2 ? " " : "", member[0], colons[style], member[1]);
            }
            bytes_printf(&trace, "}");
        }
        bytes_printf(&trace, "]");
        Analysed *analysed = analyse(NO_FLAGS, MEMBERS({"input", bytes_text(&trace)}));
        json_t *rows = json_pack("[oo]", table_rows(analysed, "slices"), table_rows(analysed, "counters"));
        assert_true(json_array_size(json_array_get(rows, 0)) > 1000 && json_array_size(json_array_get(rows, 1)) > 50);
        wanted = wanted ?: json_incref(rows);
        assert_true(json_equal(rows, wanted));
        json_decref(rows);
        analysed_free(analysed);
        VECTOR_FREE(trace);
    }
    json_decref(wanted);
}

#define EVENT "{\"ph\":\"X\",\"name\":\"a\",\"ts\":1,\"dur\":1}"

/* Strings are scanned 16 bytes at a time. */
TEST(a_strings_end_and_its_escapes_are_found_at_every_offset) {
    static const char letters[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
    enum { LONGEST = 35 };
    Bytes trace = {0}, name = {0};
    bytes_printf(&trace, "[");
    for (int size = 1; size <= LONGEST; size++)
        for (int escaped = 0; escaped <= 1; escaped++)
            bytes_printf(&trace, "{\"ph\":\"X\",\"pid\":1,\"tid\":1,\"ts\":%d,\"dur\":1,\"name\":\"%.*s%s\"},\n",
                         size * 10 + escaped * 5, size, letters, escaped ? "\\\"\u00e9\\\\" : "");
    Analysed *analysed = analyse(NO_FLAGS, MEMBERS({"input", bytes_text(&trace)}));
    json_t *slices = table_rows(analysed, "slices");
    assert_int_equal(json_array_size(slices), 2 * LONGEST);
    for (size_t i = 0; i < json_array_size(slices); i++) {
        name.count = 0;
        bytes_printf(&name, "%.*s%s", (int)(i / 2 + 1), letters, i % 2 ? "\"\u00e9\\" : "");
        assert_true(text_is(bytes_text(&name), json_string_at(json_array_get(slices, i), "name")));
    }
    json_decref(slices);
    analysed_free(analysed);
    VECTOR_FREE(trace);
    VECTOR_FREE(name);
}

TEST(an_array_may_be_left_open) {
    const char *whole[] = {"[" EVENT "]",    "[" EVENT, "[" EVENT ",\n", "[" EVENT ",]", "{\"traceEvents\":[{}," EVENT,
                           "[" EVENT "]\n[]"};
    for (size_t i = 0; i < COUNT_OF(whole); i++) {
        Analysed *analysed = analyse_text(whole[i]);
        assert_int_equal(count_rows(analysed, "slices"), 1);
        assert_json(analysed->report, "inputs.0.complete", "true");
        assert_json(analysed->report, "clock.name", "\"trace\"");
        analysed_free(analysed);
    }
}

TEST(a_fault_keeps_what_came_before_and_gives_its_byte) {
    const char *cases[][3] = {
        {"[" EVENT ",{\"ph\" \"X\"}," EVENT "]", "json_malformed", "44"},
        {"[" EVENT " " EVENT "]", "json_malformed", "38"},
        {"[" EVENT ",{\"args\":{\"a\":oops}}]", "json_malformed", "51"},
        {"[" EVENT ",{\"ph\":\"X\",\"ts\":12", "input_cut_short", "53"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Analysed *analysed = analyse_text(cases[i][0]);
        assert_int_equal(count_rows(analysed, "slices"), 1);
        assert_json(reported(analysed, cases[i][1]), "offset", cases[i][2]);
        analysed_free(analysed);
    }
}

TEST(json_nested_ten_million_deep_is_refused) {
    const char *openings[] = {"", "{\"traceEvents\":[{\"args\":"};
    for (size_t i = 0; i < COUNT_OF(openings); i++) {
        Bytes deep = {0};
        bytes_printf(&deep, "%s%*s", openings[i], 10000000, "");
        memset(deep.items + strlen(openings[i]), '[', 10000000);
        Analysed *analysed = try_to_analyse(NO_FLAGS, MEMBERS({"deep", bytes_text(&deep)}));
        assert_int_equal(analysed->failure.code, EXIT_DATA);
        assert_holds(analysed->failure.message, "json_depth=256");
        analysed_free(analysed);
        VECTOR_FREE(deep);
    }
}

TEST(ftrace_text_inside_the_object_is_read) {
    Analysed *analysed = analyse_text("{\"traceEvents\":[],\"systemTraceEvents\":\"# tracer: nop\\n"
                                      " app-5 [000] .... 1.000000: tracing_mark_write: B|5|draw\\n app-5 [000] .... "
                                      "1.500000: tracing_mark_write: E|5\\n\"}");
    json_t *slices = table_rows(analysed, "slices");
    assert_json(slices, "0.duration_ns", "500000000");
    json_decref(slices);
    analysed_free(analysed);
}

static int by_text(const void *left, const void *right) {
    return strcmp(*(char *const *)left, *(char *const *)right);
}

/* The slices that are not ours, sorted, in one string that the caller frees. */
static char *own_slices(Analysed *analysed) {
    json_t *rows = table_rows(analysed, "slices");
    VECTOR(char *) lines = {0};
    for (size_t i = 0; i < json_array_size(rows); i++) {
        json_t *row = json_array_get(rows, i);
        json_object_del(row, "input");
        json_object_del(row, "running_ns");
        if (!text_starts(text_of(json_string_at(row, "category") ?: ""), "gpuanalyze."))
            VECTOR_PUSH(lines, json_dumps(row, 0));
    }
    assert_true(lines.count >= 7);
    VECTOR_SORT(lines, by_text);
    Bytes all = {0};
    FOR_EACH(line, lines) {
        bytes_printf(&all, "%s\n", *line);
        free(*line);
    }
    VECTOR_FREE(lines);
    json_decref(rows);
    return all.items;
}

static Analysed *read_back(Analysed *first) {
    const char *exported = rendered(first, render_trace_events);
    json_t *parsed = json_loads(exported, 0, NULL);
    require(parsed);
    json_decref(parsed);
    return analyse_text(exported);
}

TEST(an_exported_trace_reads_back_to_the_same_slices) {
    Simulation *run =
        simulate((Scenario){.seed = 9, .frames = 30, .late_every = 7, .background_threads = 3, .background_tasks = 4});
    Bytes bundle = {0};
    write_bundle(&bundle, run, CONTAINER_TAR, TRACE_PART_ALL);
    Text inputs[] = {bytes_text(&bundle), load_file("fixtures/interchange/phases.json")};
    for (size_t i = 0; i < COUNT_OF(inputs); i++) {
        Analysed *first = analyse(NO_FLAGS, MEMBERS({"input", inputs[i]})), *second = read_back(first);
        char *wanted = own_slices(first), *got = own_slices(second);
        assert_string_equal(got, wanted);
        assert_int_equal(count_rows(second, "counters"), count_rows(first, "counters"));
        free(wanted);
        free(got);
        analysed_free(first);
        analysed_free(second);
    }
    free((char *)inputs[1].data);
    VECTOR_FREE(bundle);
    simulation_free(run);
}

TEST(a_dump_exports_its_frames_with_their_stages_and_causes) {
    Text dump = load_file("fixtures/dumps/gfxinfo-android11.txt");
    Analysed *first = analyse_text(dump.data), *second = read_back(first);
    json_t *slices = table_rows(second, "slices"), *late = json_find(slices, "name", "late: layout");
    assert_json(late, "start_ns", "8033333334");
    assert_json(late, "duration_ns", "30000000");
    assert_json(late, "clock", "\"boottime\"");
    assert_json(json_find(slices, "name", "command_issue"), "start_ns", "8002100000");
    json_decref(slices);
    analysed_free(first);
    analysed_free(second);
    free((char *)dump.data);
}

TEST(flutters_arguments_are_kept_in_any_order_of_keys) {
    static const char *const members[] = {"\"ph\":\"B\"", "\"name\":\"Animator::BeginFrame\"",
                                          "\"args\":{\"frame_number\":\"7\"}"};
    for (size_t order = 0; order < 6; order++) {
        size_t first = order / 2, step = 1 + order % 2;
        char *trace = format_string("[{%s,%s,%s,\"ts\":1}%*s]", members[first], members[(first + step) % 3],
                                    members[(first + 2 * step) % 3], 100, "");
        Bundle *bundle = read_bytes(text_of(trace));
        assert_int_equal(only_capture(bundle)->results.flutter.marks.count, 1);
        bundle_free(bundle);
        free(trace);
    }
}
