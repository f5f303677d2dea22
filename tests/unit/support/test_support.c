#include <sched.h>

#include "analyzer/pipeline/run_name.h"
#include "parsers/support/calendar.h"
#include "parsers/support/map.h"
#include "parsers/support/names.h"
#include "parsers/support/parallel.h"
#include "parsers/support/pattern.h"
#include "parsers/support/spelling.h"
#include "parsers/support/statistics.h"
#include "tests/support/testing.h"

static int64_t integer_of(const char *string) {
    Text text = text_of(string);
    int64_t value;
    return text_take_integer(&text, &value) ? value : -1;
}

static int64_t decimal_of(const char *string, int digits) {
    Text text = text_of(string);
    int64_t value;
    return text_take_decimal(&text, digits, &value) ? value : -1;
}

TEST(a_number_that_does_not_fit_is_refused) {
    assert_int_equal(integer_of(" 9223372036854775807,"), INT64_MAX);
    assert_int_equal(integer_of("-9223372036854775808"), INT64_MIN);
    assert_int_equal(integer_of("9223372036854775808"), -1);
    assert_int_equal(integer_of("184467440737095516160"), -1);
    assert_int_equal(decimal_of("9223372037.0", 9), -1);
}

TEST(hexadecimal_is_read_in_either_case_and_refused_past_64_bits) {
    Text text = text_of(" 0fFfffffffffffffEg"), too_long = text_of("10000000000000000"), none = text_of("g");
    uint64_t value = 0;
    assert_true(text_take_hexadecimal(&text, &value) && text_is(text, "g"));
    assert_int_equal(value, UINT64_MAX - 1);
    assert_false(text_take_hexadecimal(&too_long, &value) || text_take_hexadecimal(&none, &value));
}

TEST(decimals_are_exact_with_a_point_or_a_comma) {
    assert_int_equal(decimal_of("16,67", 6), 16670000);
    assert_int_equal(decimal_of("683202.115809", 9), 683202115809000);
    assert_int_equal(decimal_of("-0.5", 3), -500);
    assert_int_equal(decimal_of("1.23456", 2), 123);
}

TEST(time_arithmetic_gives_unknown_in_place_of_overflow) {
    assert_int_equal(time_add(INT64_MAX, 1), UNKNOWN);
    assert_int_equal(time_subtract(-2, INT64_MAX), UNKNOWN);
    assert_int_equal(time_add(UNKNOWN, 5), UNKNOWN);
    assert_int_equal(time_multiply(INT64_MAX / 2, 3), UNKNOWN);
    assert_int_equal(time_round(NAN), UNKNOWN);
    assert_int_equal(time_min(UNKNOWN, 5), 5);
}

TEST(names_are_one_pointer_and_always_well_formed) {
    Names names = {0};
    const char *first = names_intern(&names, text_of("caf\xC3\xA9"));
    for (int i = 0; i < 5000; i++)
        assert_int_equal(strtol(names_format(&names, "%d", i), NULL, 10), i);
    assert_ptr_equal(names_intern(&names, text_of("caf\xC3\xA9")), first);
    assert_string_equal(names_intern(&names, (Text){"a\0b\xFF", 4}), "a\xEF\xBF\xBD"
                                                                     "b\xEF\xBF\xBD");
    assert_int_equal(text_valid_size(text_of("ab\xED\xA0\x80")), 2);   /* a surrogate */
    assert_int_equal(text_valid_size(text_of("\xF4\x90\x80\x80")), 0); /* past U+10FFFF */
    assert_int_equal(text_valid_size(text_of("\xC0\xAF")), 0);         /* overlong */
    names_free(&names);
}

TEST(a_map_keeps_every_pair_apart) {
    Map map = {0};
    for (size_t i = 0; i < 10000; i++)
        assert_int_equal(map_claim(&map, KEY(i / 100, i % 100), i), i);
    assert_int_equal(map_claim(&map, KEY(12, 34), 0), 1234);
    assert_int_equal(map_get(&map, KEY(34, 100)), NO_INDEX);
    map_free(&map);
}

TEST(percentiles_interpolate_linearly) {
    double items[] = {10, 20, 30, 40};
    Values values = {items, 4, 4};
    assert_near(values_percentile(&values, 50), 25, 0);
    assert_near(values_percentile(&values, 90), 37, 1e-12);
    assert_near(values_percentile(&values, 100), 40, 0);
    assert_true(isnan(values_percentile(&(Values){0}, 50)));
}

TEST(many_values_of_either_sign_sort) {
    Values values = {0};
    for (int i = 0; i < 2001; i++)
        VECTOR_PUSH(values, (i * 997 % 2001 - 1000) / 3.0);
    values_sort(&values);
    for (int i = 0; i < 2001; i++)
        assert_near(values.items[i], (i - 1000) / 3.0, 0);
    VECTOR_FREE(values);
}

TEST(iso_times_are_read_in_their_own_zone) {
    int64_t ns;
    /* date -ud 2026-03-01T01:30:00Z +%s */
    const char *same[] = {"2026-03-01T01:30:00Z", "2026-03-01 02:30+01:00", "2026-02-28T20:00:00.0-0530"};
    for (size_t i = 0; i < COUNT_OF(same); i++) {
        require(calendar_parse_iso(text_of(same[i]), &ns));
        assert_int_equal(ns, 1772328600 * SECOND_NS);
    }
    assert_string_equal(calendar_format(ns + 123456789).text, "2026-03-01 01:30:00.123");
    assert_false(calendar_parse_iso(text_of("2026-02-30"), &ns));
    assert_false(calendar_parse_iso(text_of("01/03/2026"), &ns));
}

TEST(a_costly_pattern_is_given_up_and_says_so) {
    char *error = NULL;
    Pattern *whole = pattern_compile("com\\.a|com\\.ab", PATTERN_WHOLE, &error),
            *costly = pattern_compile("(a+)+$", PATTERN_ANYWHERE, &error);
    assert_true(pattern_matches(whole, "com.ab"));
    assert_false(pattern_matches(whole, "com.abc"));
    assert_false(pattern_matches(costly, "aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa!"));
    assert_true(pattern_gave_up(costly) && !pattern_gave_up(whole));
    assert_null(pattern_compile("(", PATTERN_WHOLE, &error));
    assert_holds(error, "parenthesis");
    free(error);
    pattern_free(whole);
    pattern_free(costly);
}

TEST(a_misspelt_name_finds_its_nearest) {
    Spelling spelling = spelling_of(text_of("frmaes"));
    spelling_offer(&spelling, "passes");
    spelling_offer(&spelling, "frames");
    assert_string_equal(spelling.best, "frames");
    assert_true(spelling_is_close(&spelling));
}

TEST(a_run_is_named_without_its_endings) {
    const char *cases[][2] = {{"runs/bundle.tar.gz", "bundle"},
                              {"-", "stdin"},
                              {"a.perfetto-trace", "a"},
                              {"bugreport-QP1A.191005.007.zip", "bugreport-QP1A.191005.007"},
                              {"com.example.shop.tar.zst", "com.example.shop"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char *name = run_name_of(cases[i][0]);
        assert_string_equal(name, cases[i][1]);
        free(name);
    }
}

typedef struct Tally {
    int times_done[1000];
    size_t by_worker[MOST_WORKERS], first_worker;
} Tally;

static void tally_job(void *context, size_t job, size_t worker) {
    Tally *tally = context;
    tally->times_done[job]++;
    tally->by_worker[worker] += job;
    if (!job)
        tally->first_worker = worker;
}

TEST(each_job_is_done_once_and_the_first_by_the_caller) {
    for (size_t workers = 1; workers <= MOST_WORKERS + 2; workers++) {
        Tally tally = {.first_worker = 9};
        parallel_run(workers, 0, tally_job, &tally);
        parallel_run(workers, 1000, tally_job, &tally);
        size_t sum = 0;
        for (size_t i = 0; i < MOST_WORKERS && i < workers; i++)
            sum += tally.by_worker[i];
        assert_int_equal(sum, 999 * 1000 / 2);
        for (size_t i = 0; i < 1000; i++)
            assert_int_equal(tally.times_done[i], 1);
        assert_int_equal(tally.first_worker, 0);
    }
    assert_int_equal(parallel_workers(199, 100), 1);
    assert_in_range(parallel_workers(299, 100), 1, 2);
}

typedef struct Line {
    size_t taken, finished, last, in_hand[MOST_SLOTS], squares[MOST_SLOTS];
    bool is_in_order;
} Line;

static bool take_number(void *context, size_t slot) {
    Line *line = context;
    line->in_hand[slot] = line->taken;
    return line->taken < 500 && ++line->taken;
}

static void square_number(void *context, size_t slot) {
    Line *line = context;
    if (line->in_hand[slot] % 7 == 0)
        sched_yield();
    line->squares[slot] = line->in_hand[slot] * line->in_hand[slot];
}

static bool finish_number(void *context, size_t slot) {
    Line *line = context;
    line->is_in_order &= line->squares[slot] == line->finished * line->finished;
    return line->finished++ < line->last;
}

TEST(ordered_jobs_finish_in_turn_and_stop_at_the_same_one_for_any_number_of_workers) {
    static const OrderedStages stages = {take_number, square_number, finish_number};
    for (size_t workers = 1; workers <= MOST_WORKERS; workers++) {
        Line whole = {.last = SIZE_MAX, .is_in_order = true}, cut = {.last = 99, .is_in_order = true};
        parallel_ordered(workers, &stages, &whole);
        parallel_ordered(workers, &stages, &cut);
        assert_true(whole.is_in_order && cut.is_in_order);
        assert_int_equal(whole.finished, 500);
        assert_int_equal(cut.finished, 100);
        assert_int_equal(cut.taken, 100 + MOST_SLOTS);
    }
}
