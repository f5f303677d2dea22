/* Which runs a site keeps, and in what order. */
#include "tests/support/labs.h"
#include "tests/support/testing.h"

#define BATCH "gpuanalyze batch latest -o site"
#define BUILDS(where)                                                                                                  \
    "SELECT group_concat(build, ' ') FROM (SELECT build FROM runs WHERE " where " ORDER BY time_ns, arrival)"

static void record(Scratch *scratch, const char *path, int seed, double work_scale) {
    write_dump(scratch, path, (Scenario){.seed = (uint64_t)seed + 1, .frames = 100, .work_scale = work_scale});
}

/* Its manifest comes last. */
static void upload(Scratch *scratch, int night, int seed) {
    record(scratch, "bundle/gfxinfo.txt", seed, 1);
    write_manifest(scratch, "bundle", night, "");
    shell(scratch, "mkdir -p latest && tar czf latest/scroll.tar.gz -C bundle gfxinfo.txt manifest.json");
}

static void write_benchmark(Scratch *scratch, int night, int iterations, double ms) {
    const char *runs = "";
    for (int i = 0; i < iterations; i++)
        runs =
            arena_format(&scratch->arena, "%s%s%g", runs, i ? ", " : "", ms + (night * 7 + i * 3) % 11 + night * .01);
    scratch_write(scratch, "latest/app-benchmarkData.json",
                  text_of(arena_format(&scratch->arena,
                                       "{\"context\": {\"build\": {\"model\": \"Phone\"}}, \"benchmarks\": [{\"name\": "
                                       "\"start\", \"className\": \"app.Feed\", \"metrics\": "
                                       "{\"timeToInitialDisplayMs\": {\"runs\": [%s]}}, \"sampledMetrics\": {}}]}",
                                       runs)));
}

TEST(each_recording_under_one_name_is_a_run_and_one_met_again_is_not) {
    Scratch *scratch = scratch_new();
    for (int night = 0; night < 10; night++) {
        record(scratch, "latest/scroll.txt", night, 1);
        shell(scratch, BATCH " --set build=same");
    }
    assert_int_equal(ask_history(scratch, "SELECT count(*) FROM runs"), 10);
    record(scratch, "latest/scroll.txt", 3, 1);
    shell(scratch, "gzip < latest/scroll.txt > latest/copy.gz && cd latest && gpuanalyze scroll.txt");
    json_t *result = json_from(scratch, BATCH " --set build=same", 0);
    assert_json(result, "batch.runs", "1");
    assert_json(result, "runs", "10");
    assert_int_equal(ask_history(scratch, "SELECT count(*) FROM runs WHERE path LIKE '%-report%'"), 0);
    scratch_free(scratch);
}

TEST(runs_with_no_time_are_in_the_order_in_which_they_came) {
    static const char *const builds[] = {"f3", "e9", "d1", "c7", "b2", "a8", "99", "85", "74", "60"};
    for (int has_builds = 0; has_builds < 2; has_builds++) {
        Scratch *scratch = scratch_new();
        json_t *result = NULL;
        for (int night = 0; night < 10; night++) {
            write_benchmark(scratch, night, night % 2 ? 3 : 4, night < 9 ? 400 : 640);
            result = json_from(scratch,
                               arena_format(&scratch->arena, BATCH " --set %s=%s", has_builds ? "build" : "app",
                                            has_builds ? builds[night] : "app"),
                               0);
        }
        assert_json(result, "runs", "35");
        assert_int_equal(strtol(shell(scratch, "find site -name report.json | wc -l"), NULL, 10), 35);
        assert_json(result, "changes.0.open", "true");
        assert_json(result, "changes.0.nights", "1");
        scratch_free(scratch);
    }
}

TEST(a_cut_bundle_displaces_nothing_and_stays_under_its_night) {
    Scratch *scratch = scratch_new();
    upload(scratch, 0, 0);
    const char *sound = shell(scratch, BATCH " > /dev/null && cat site/runs/latest/scroll.tar.gz/report.json");
    upload(scratch, 1, 1);
    shell(scratch, "cp latest/scroll.tar.gz whole && head -c $(($(wc -c < whole) / 2)) whole > latest/scroll.tar.gz");
    assert_json(json_from(scratch, BATCH " --strict", 1), "batch.lost_input", "1");
    assert_json(json_from(scratch, BATCH, 0), "batch.unchanged", "1");
    json_from(scratch, "gpuanalyze index site --strict", 1);
    assert_string_equal(scratch_read(scratch, "site/runs/latest/scroll.tar.gz/report.json"), sound);
    json_from(scratch, "head -c 30 whole > latest/scroll.tar.gz && " BATCH, 3);
    assert_string_equal(scratch_read(scratch, "site/runs/latest/scroll.tar.gz/report.json"), sound);
    upload(scratch, 2, 2);
    json_t *result = json_from(scratch, BATCH " --strict", 0);
    assert_json(result, "failures.0.recent", "false");
    assert_null(scratch_read(scratch, "site/runs/latest/scroll.tar.gz/failure.json"));
    assert_string_equal(
        ask_history_text(scratch, "SELECT group_concat(status, ' ') FROM (SELECT * FROM runs ORDER BY arrival)"),
        "ok damaged unreadable ok");
    json_from(scratch, "gpuanalyze index site --strict", 0);
    scratch_free(scratch);
}

TEST(a_damaged_run_is_no_part_of_a_trend) {
    Scratch *scratch = scratch_new();
    for (int night = 0; night < 8; night++) {
        const char *folder = arena_format(&scratch->arena, "latest/%d", night);
        write_manifest(scratch, folder, night, "");
        record(scratch, arena_format(&scratch->arena, "%s/gfxinfo.txt", folder), night, night < 7 ? 1 : 1.5);
    }
    json_t *result = json_from(scratch, "gzip < \"$ROOT/README.md\" | head -c 200 > latest/7/trace.gz && " BATCH, 0);
    assert_json(result, "changes", "[]");
    assert_json(result, "lab_faults.0.kind", "\"damaged_input\"");
    assert_holds(json_string_at(result, "text"), "1 damaged run");
    scratch_free(scratch);
}

TEST(a_folders_labels_stick_and_a_runs_own_relabel_it) {
    Scratch *scratch = scratch_new();
    record(scratch, "latest/stale/gfxinfo.txt", 9, 1);
    shell(scratch, "echo nonsense > latest/broken.txt");
    for (int night = 0; night < 3; night++) {
        write_manifest(scratch, "latest", night, "");
        record(scratch, "latest/fresh.txt", night, 1);
        shell(scratch, ": > latest/empty.txt && " BATCH);
    }
    assert_string_equal(ask_history_text(scratch, BUILDS("path LIKE '%fresh%'")), "b0 b1 b2");
    assert_string_equal(ask_history_text(scratch, BUILDS("path LIKE '%stale%'")), "b0");
    assert_string_equal(ask_history_text(scratch, BUILDS("path LIKE '%broken%'")), "b0");
    assert_string_equal(ask_history_text(scratch, BUILDS("path LIKE '%empty%'")), "b0 b1 b2");
    write_manifest(scratch, "latest/stale", 7, "");
    shell(scratch, BATCH);
    assert_string_equal(ask_history_text(scratch, BUILDS("path LIKE '%stale%'")), "b7");
    shell(scratch, BATCH " --set build=named");
    assert_string_equal(ask_history_text(scratch, BUILDS("path LIKE '%fresh%'")), "b0 b1 named");
    scratch_free(scratch);
}

TEST(a_run_that_was_deleted_from_the_site_costs_no_earlier_one) {
    Scratch *scratch = scratch_new();
    for (int night = 0; night < 5; night++) {
        upload(scratch, night, night);
        shell(scratch, night == 2 ? BATCH " && rm -r site/runs/latest/scroll.tar.gz" : BATCH);
    }
    assert_string_equal(
        ask_history_text(scratch, "SELECT group_concat(build, ' ') FROM (SELECT * FROM runs ORDER BY arrival)"),
        "b0 b1 b3 b4");
    scratch_free(scratch);
}

TEST(a_kill_between_two_renames_spoils_no_earlier_run) {
    Scratch *scratch = scratch_new();
    upload(scratch, 0, 0);
    shell(scratch, BATCH " && cp -R site/runs/latest/scroll.tar.gz first");
    upload(scratch, 1, 1);
    shell(scratch, BATCH " && cp first/report.json site/runs/latest/scroll.tar.gz");
    upload(scratch, 2, 2);
    shell(scratch, BATCH " && diff -r -x batch.json first site/runs/latest/scroll.tar.gz@1");
    scratch_free(scratch);
}

/* Version 0.1.0 made it of two nights: scroll.txt and two iterations of a benchmark on each, and broken.txt. */
TEST(a_site_of_schema_1_opens_whole_and_takes_further_nights) {
    Scratch *scratch = scratch_new();
    shell(scratch, "tar xJf \"$ROOT/fixtures/sites/schema-1.tar.xz\"");
    assert_json(json_from(scratch, "gpuanalyze index site", 0), "runs", "7");
    assert_json(json_from(scratch, BATCH " --target-fps 60", 0), "runs", "7");
    write_manifest(scratch, "latest", 2, "");
    write_benchmark(scratch, 2, 2, 400);
    shell(scratch, "gzip < latest/scroll.txt > packed && mv packed latest/scroll.txt");
    record(scratch, "latest/broken.txt", 1, 1);
    assert_json(json_from(scratch, BATCH, 0), "runs", "10");
    record(scratch, "latest/scroll.txt", 2, 1);
    shell(scratch, BATCH);
    assert_string_equal(ask_history_text(scratch, BUILDS("path LIKE '%scroll.txt%'")), "b0 b1 b2");
    assert_string_equal(ask_history_text(scratch, BUILDS("basis = 'macrobenchmark'")), "b0 b0 b1 b1 b2 b2");
    assert_int_equal(ask_history(scratch, "SELECT sum(failed) FROM runs"), 1);
    assert_no_dead_link(scratch);
    scratch_free(scratch);
}

/* The history has a copy of the figures that a run's own metrics would choose, which are not always its series'. */
TEST(a_run_that_lacks_a_metric_gives_its_trend_the_right_others) {
    Scratch *scratch = scratch_new();
    for (int night = 0; night < 12; night++)
        scratch_write(scratch, arena_format(&scratch->arena, "site/runs/lab/%d/report.json", night),
                      text_of(arena_format(&scratch->arena,
                                           "{\"schema\": 1, \"run\": {\"scenario\": \"scroll\", \"build\": \"b%d\"}, "
                                           "\"verdict\": {\"basis\": \"framestats\"}, \"metrics\": {\"frames\": 500, "
                                           "\"janky_percent\": 1, \"duration_p50_ms\": %s, \"duration_p90_ms\": %d}}",
                                           night, night < 8 ? "5" : "null", night < 8 ? 9 : 14)));
    json_t *result = json_from(scratch, "gpuanalyze index site", 0);
    assert_int_equal(json_array_size(json_at(result, "changes")), 1);
    assert_json(result, "changes.0.metric", "\"duration_p90_ms\"");
    assert_json(result, "changes.0.build", "\"b8\"");
    assert_json(result, "changes.0.after", "14.0");
    scratch_free(scratch);
}

TEST(lists_that_are_cut_say_where_the_rest_is) {
    Scratch *scratch = scratch_new();
    for (int run = 0; run <= 5000; run++)
        scratch_write(scratch, arena_format(&scratch->arena, "site/runs/lab/%d/report.json", run),
                      text_of("{\"schema\": 1, \"findings\": [{\"signature\": \"gc\", \"lost_ms\": 1}]}"));
    assert_json(json_from(scratch, "gpuanalyze index site", 0), "problems.0.reports", "5001");
    assert_holds(shell(scratch, "cat site/lists/problem-*.html"), "latest 2,000 reports");
    assert_holds(scratch_read(scratch, "site/lists/runs-5.html"), "Older, by night");
    assert_holds(shell(scratch, "cat site/lists/lab-*.html"), "runs/lab/0/report.html");
    scratch_free(scratch);
}
