/* Arrays long enough to be cut into chunks, with all that can make the guess at a cut wrong. */
#include "parsers/input/input.h"
#include "tests/generate/random.h"
#include "tests/support/analyses.h"
#include "tests/support/testing.h"

enum { EVENTS = 24000 };

typedef struct Written {
    Bytes bytes;
    size_t starts[EVENTS];
} Written;

/* Event N starts at N ms and lasts N ns. */
static Written *write_events(uint64_t seed, double trap_chance) {
    static const char *const separators[] = {",", ",\n", "\r\n  , "};
    const char *separator = separators[seed % COUNT_OF(separators)];
    Random random = {seed};
    Written *written = allocate(1, sizeof *written);
    Bytes *out = &written->bytes;
    bytes_printf(out, "{\"traceEvents\":[");
    for (int event = 0; event < EVENTS; event++) {
        bytes_printf(out, "%s", event ? separator : "");
        written->starts[event] = out->count;
        bytes_printf(out,
                     "{\"ph\":\"X\",\"pid\":\"p%d\",\"tid\":1,\"ts\":%d000,\"dur\":%d.%03d,\"name\":\"%dth\",\"args\":{"
                     "\"a\":[{}",
                     event / 10000, event + 1, (event + 1) / 1000, (event + 1) % 1000, event + 1);
        for (int64_t traps = random_chance(&random, trap_chance) ? random_between(&random, 1, 9) : 0; traps--;)
            bytes_printf(out, "%s{\"ph\":\"X\",\"ts\":1,\"dur\":1}", separator);
        bytes_printf(out, "],\"b\":\"%*s\"}}", event == EVENTS / 3 && trap_chance > 0 ? 600000 : 0, "");
    }
    bytes_printf(out, "],\"others\":[{}");
    for (int other = 0; other < EVENTS; other++)
        bytes_printf(out, "%s{\"ph\":\"X\",\"ts\":1,\"dur\":1}", separator);
    bytes_printf(out, "],\"metadata\":{\"clock-domain\":\"LINUX_CLOCK_BOOTTIME\"}}");
    return written;
}

static void written_free(Written *written) {
    VECTOR_FREE(written->bytes);
    free(written);
}

static void assert_first_events(const Analysed *analysed, size_t count) {
    json_t *slices = table_rows(analysed, "slices");
    assert_int_equal(json_array_size(slices), count);
    for (size_t i = 0; i < count; i++) {
        const json_t *slice = json_array_get(slices, i);
        int64_t number = json_integer_at(slice, "duration_ns");
        assert_in_range(number, 1, count);
        assert_int_equal(json_integer_at(slice, "start_ns"), number * MILLISECOND_NS);
        assert_int_equal(strtol(json_string_at(slice, "name"), NULL, 10), number);
        assert_int_equal(json_string_at(slice, "pid")[1], '0' + (number - 1) / 10000);
    }
    json_decref(slices);
}

TEST(each_event_is_read_once_and_nothing_that_only_looks_like_one) {
    static const double trap_chances[] = {0, 0.05, 0.2, 1};
    for (size_t i = 0; i < COUNT_OF(trap_chances); i++) {
        Written *written = write_events(i, trap_chances[i]);
        Analysed *analysed = analyse(NO_FLAGS, MEMBERS({"input", bytes_text(&written->bytes)}));
        assert_first_events(analysed, EVENTS);
        const Capture *capture = only_capture(analysed->analysis->bundle);
        assert_true(capture->complete && capture->clock == CLOCK_ID_BOOTTIME);
        assert_int_equal(capture->bytes, written->bytes.count);
        assert_int_equal(capture->digest.first, key_of_bytes(written->bytes.items, written->bytes.count).first);
        analysed_free(analysed);
        written_free(written);
    }
}

TEST(a_fault_far_in_keeps_what_came_before_and_gives_its_byte) {
    for (size_t event = EVENTS / 2; event < EVENTS; event += EVENTS / 4) {
        bool is_cut = event > EVENTS / 2;
        Written *written = write_events(event, 0);
        size_t at = written->starts[event] + strlen("{\"ph\"");
        written->bytes.items[at] = ';';
        Analysed *analysed =
            analyse(NO_FLAGS, MEMBERS({"input", text_first(bytes_text(&written->bytes), is_cut ? at : SIZE_MAX)}));
        assert_first_events(analysed, event);
        assert_int_equal(json_integer_at(reported(analysed, is_cut ? "input_cut_short" : "json_malformed"), "offset"),
                         at);
        analysed_free(analysed);
        written_free(written);
    }
}

TEST(an_event_with_no_time_is_reported_at_its_own_byte) {
    Written *written = write_events(0, 0);
    size_t at = written->starts[EVENTS / 2];
    *strstr(written->bytes.items + at, "ts") = 'x';
    Analysed *analysed = analyse(NO_FLAGS, MEMBERS({"input", bytes_text(&written->bytes)}));
    assert_int_equal(json_integer_at(reported(analysed, "trace_time_invalid"), "offset"), at);
    analysed_free(analysed);
    written_free(written);
}
