/* The answer for fixtures/android/bugreport.txt, whose figures can be read off its text, and for smaller inputs. */
#include "reports/terminal/summary.h"
#include "reports/ticket.h"
#include "reports/words/blocks.h"
#include "tests/generate/archives.h"
#include "tests/generate/traces.h"
#include "tests/support/analyses.h"
#include "tests/support/testing.h"

static Analysed *analyse_report(const char *const *flags) {
    Text report = load_file("fixtures/android/bugreport.txt");
    Analysed *analysed = analyse(flags, MEMBERS({"bugreport.txt", report}));
    free((char *)report.data);
    return analysed;
}

static Analysed *analyse_text(const char *const *flags, const char *text) {
    return analyse(flags, MEMBERS({"dump.txt", text_of(text)}));
}

static json_t *finding(const Analysed *analysed, const char *id) {
    return json_find(json_at(analysed->report, "findings"), "id", id);
}

#define DAVEY(seconds)                                                                                                 \
    " 7 8 I HWUI: Davey! duration=800ms; Flags=0, IntendedVsync=" seconds "000000000, Vsync=" seconds "000000000, "    \
    "HandleInputStart=" seconds "000000000, AnimationStart=" seconds "000000000, PerformTraversalsStart=" seconds      \
    "000000000, DrawStart=" seconds "000000000, SyncStart=" seconds "100000000, IssueDrawCommandsStart=" seconds       \
    "200000000, SwapBuffers=" seconds "300000000, FrameCompleted=" seconds "800000000,\n"

TEST(episodes_are_in_local_time_with_what_was_logged_near_them) {
    Analysed *analysed = analyse_report(NO_FLAGS);
    const json_t *report = analysed->report;
    assert_json(report, "episode_count", "2");
    assert_json(report, "episodes.0.local_time", "\"2026-03-01 14:32:00.000\"");
    assert_json(report, "episodes.0.duration_ns", "2200000000");
    assert_json(report, "episodes.0.apps", "[\"com.example.shop\"]");
    assert_json(report, "episodes.0.janky_frames", "2");
    assert_json(report, "episodes.0.skipped_frames", "53");
    /* 900 and 1200 ms, less an interval each; the `Skipped` line tells of the first again, and adds its last 5 ms. */
    assert_near(json_real_at(json_array_get(json_at(report, "episodes"), 0), "lost_ms"), 2071.7, 0.1);
    assert_json(report, "episodes.0.nearby.0.text", "\"a main-thread lock wait of 480 ms in com.example.shop\"");
    assert_json(report, "episodes.0.nearby.1.kind", "\"low_memory_kill\"");
    assert_json(report, "episodes.0.nearby_count", "2");
    assert_json(report, "episodes.1.nearby", "[]");
    analysed_free(analysed);
}

TEST(log_events_share_the_frames_clock) {
    Analysed *analysed = analyse_report(NO_FLAGS);
    const json_t *events = json_at(analysed->analysis->document.detail, "log_events");
    const json_t *lock = json_find(events, "kind", "lock");
    assert_json(lock, "clock", "\"boottime\"");
    /* It began 20 ms into the second late frame, which began 420 s after the first. */
    assert_json(lock, "start_ns", "420020000000");
    analysed_free(analysed);
}

TEST(a_davey_line_keeps_its_own_time_across_a_sleep) {
    /* The link alone would put the frame 900 s before the dump, at 14:20. */
    Analysed *analysed = analyse_text(
        NO_FLAGS, "03-01 09:00:00.800" DAVEY(
                      "100") "nowRTC=1772372100000=2026-03-01 14:35:00.000 nowELAPSED=90000000\n"
                             "Applications Graphics Acceleration Info:\nUptime: 1000000 Realtime: 90000000\n");
    assert_json(analysed->report, "episodes.0.local_time", "\"2026-03-01 09:00:00.000\"");
    analysed_free(analysed);
}

TEST(local_bounds_follow_the_logs_own_times) {
    static const char log[] = "04-30 21:22:00.800" DAVEY("100") "05-01 09:00:00.800" DAVEY(
        "200") "05-01 15:00:01.000 7 7 I Choreographer: Skipped 60 frames!\n";
    static const char *const cases[][3] = {
        {"21:20", "21:25", "\"04-30 21:22:00.000\""},
        {"23:50", "09:10", "\"05-01 09:00:00.000\""},
        {"14:59", "15:30", "\"05-01 14:59:59.999\""},
        {"2026-05-01 08:00", "2026-05-01 10:00", "\"05-01 09:00:00.000\""},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Analysed *analysed = analyse_text(FLAGS("--from", cases[i][0], "--to", cases[i][1]), log);
        assert_json(analysed->report, "episode_count", "1");
        assert_json(analysed->report, "episodes.0.local_time", cases[i][2]);
        analysed_free(analysed);
    }
}

TEST(a_line_that_is_there_twice_counts_once) {
    Analysed *analysed = analyse_text(NO_FLAGS, "03-01 09:00:00.800" DAVEY("100") "03-01 09:00:00.800" DAVEY(
                                                    "100") "03-01 09:00:05.000 1 1 I am_anr: [0,7,a.b,0,Input]\n03-01 "
                                                           "09:00:12.000 1 1 E ActivityManager: ANR in a.b\n");
    assert_json(analysed->report, "metrics.frames", "1");
    assert_json(analysed->report, "log_counts.davey", "1");
    assert_json(analysed->report, "log_counts.anr", "1");
    assert_json(analysed->report, "episodes.0.local_time", "\"03-01 09:00:00.000\"");
    assert_json(finding(analysed, "anr"), "process", "\"a.b\"");
    assert_json(analysed->report, "anr_count", "1");
    analysed_free(analysed);
}

TEST(the_time_that_a_window_was_hidden_is_not_lost) {
    Analysed *analysed = analyse_text(
        NO_FLAGS,
        "03-01 09:00:00.000 7 8 I HWUI: Davey! duration=60000ms; Flags=0, IntendedVsync=1000000000, Vsync=1000000000, "
        "HandleInputStart=1000000000, AnimationStart=1000000000, PerformTraversalsStart=1000000000, "
        "DrawStart=1000000000, SyncStart=1010000000, "
        "IssueDrawCommandsStart=1020000000, SwapBuffers=1050000000, FrameCompleted=61000000000,\n");
    assert_json(analysed->report, "episodes.0.longest_ms", "50.0");
    assert_near(json_real_at(json_array_get(json_at(analysed->report, "episodes"), 0), "lost_ms"), 50 - 16.67, 0.01);
    assert_non_null(reported(analysed, "davey_unseen"));
    analysed_free(analysed);
}

TEST(skipped_frames_make_an_episode) {
    Analysed *analysed = analyse_text(NO_FLAGS, "03-01 09:00:01.000 7 7 I Choreographer: Skipped 60 frames!\n"
                                                "03-01 09:00:01.500 9 9 W other: Suspending all threads took: 50ms\n");
    assert_json(analysed->report, "episodes.0.lost_is_estimate", "true");
    assert_json(analysed->report, "episodes.0.nearby", "[]");
    assert_json(finding(analysed, "skipped_frames"), "title",
                "\"The main thread stalled once, for about 1.0 s (60 Hz assumed)\"");
    analysed_free(analysed);
}

/* 60 intervals, less the 783 ms by which the frame was late. */
TEST(stalls_beside_late_frames_say_that_their_time_is_only_the_rest) {
    Analysed *analysed = analyse_text(
        NO_FLAGS, "03-01 09:00:01.000" DAVEY("1") "03-01 09:00:09.000 7 7 I Choreographer: Skipped 60 frames!\n");
    assert_holds(json_string_at(finding(analysed, "skipped_frames"), "title"),
                 "for about 217 ms more than its late frames lost");
    analysed_free(analysed);
}

TEST(the_scope_follows_how_many_apps_are_janky) {
#define APP(name, janky) "Package: a." name "\nStats since: 1ns\nTotal frames rendered: 100\nJanky frames: " janky "\n"
    static const char *const cases[][2] = {
        {APP("a", "50"), "\"unknown\""},
        {APP("a", "1") APP("b", "1"), "\"none\""},
        {APP("a", "50") APP("b", "1") APP("c", "1"), "\"one_app\""},
        {APP("a", "50") APP("b", "50") APP("c", "1"), "\"several_apps\""},
        {APP("a", "50") APP("b", "50") APP("c", "50") APP("d", "1"), "\"several_apps\""},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Analysed *analysed = analyse_text(NO_FLAGS, cases[i][0]);
        assert_json(analysed->report, "scope.kind", cases[i][1]);
        analysed_free(analysed);
    }
}

TEST(the_state_and_the_coverage_are_stated) {
    Analysed *analysed = analyse_report(NO_FLAGS);
    const json_t *report = analysed->report;
    assert_json(report, "device.state.thermal_status", "2");
    assert_json(report, "device.state.battery_saver", "true");
    assert_json(report, "device.state.gpu_celsius", "null");
    assert_json(report, "device.state.app_gpu_memory_bytes", "314572800");
    assert_json(report, "coverage.rows", "null");
    assert_json(report, "coverage.summary.duration_ns", "900100000000");
    assert_json(report, "coverage.log.duration_ns", "889000000000");
    analysed_free(analysed);
}

TEST(steady_lag_is_found_without_a_late_frame) {
    Analysed *analysed = analyse_report(NO_FLAGS);
    assert_json(finding(analysed, "frame_rate_override"), "title",
                "\"com.example.shop is held to 30 fps by a game mode\"");
    assert_json(finding(analysed, "refresh_rate_limited"), "evidence.0.text",
                "\"It ran at 120 Hz for 10% of the 50 min that it has been on since boot.\"");
    assert_holds(json_string_at(finding(analysed, "compositor_missed_frames"), "title"), "57 frames");
    analysed_free(analysed);
    analysed = analyse_text(
        NO_FLAGS, "refresh-rate : 60.00 Hz\n{id=0, fps=60.00}\n{id=1, fps=120.00}\nTotal missed frame count: 0\n");
    assert_int_equal(json_array_size(json_at(analysed->report, "findings")), 1);
    assert_json(finding(analysed, "refresh_rate_below_peak"), "severity", "\"info\"");
    analysed_free(analysed);
}

#define LATENCY "16666666\n1 1000000000 1\n1 1016666666 1\n1 1516666666 1\n1 1533333332 1\n"

TEST(a_gap_in_latency_is_a_possible_stall_unless_the_layer_is_a_games) {
    Analysed *analysed = analyse(NO_FLAGS, MEMBERS({"a.txt", text_of(LATENCY)}, {"b.txt", text_of(LATENCY)}));
    assert_json(analysed->report, "metrics.frames", "2");
    assert_json(finding(analysed, "possible_stall"), "evidence.0.duration_ns", "500000000");
    analysed_free(analysed);
    analysed = analyse_text(FLAGS("--target-fps", "60"), LATENCY);
    assert_json(analysed->report, "metrics.frames", "3");
    assert_json(analysed->report, "metrics.janky_frames", "1");
    assert_null(finding(analysed, "possible_stall"));
    analysed_free(analysed);
}

TEST(the_next_commands_suit_the_android_version) {
    static const char *const cases[][3] = {
        {"[ro.build.version.sdk]: [10]", "next_steps.0.commands.0", "\"adb logcat -d -v time > logcat.txt\""},
        {LATENCY, "next_steps.0.commands.0", "\"adb shell dumpsys SurfaceFlinger --list\""},
        {"[ro.build.version.sdk]: [19]", "next_steps.0.commands.0", "\"adb shell setprop debug.hwui.profile true\""},
        {"[ro.build.version.sdk]: [28]", "next_steps.1.commands.0",
         "\"adb shell atrace -t 15 -b 16384 -a PACKAGE sched freq gfx view input am wm dalvik res > trace.txt\""},
        {"[ro.build.version.sdk]: [34]", "next_steps.1.commands.1",
         "\"adb pull /data/misc/perfetto-traces/jank.pftrace\""},
        {"** Graphics info for pid 1 [a.b] **\nTotal frames rendered: 3", "next_steps.0.commands.0",
         "\"adb shell dumpsys gfxinfo a.b reset\""},
        {"** Graphics info for pid 1 [com.example.app] **\nTotal frames rendered: 3", "next_steps.0.commands.0",
         "\"adb shell dumpsys gfxinfo com.example.app reset\""},
        {"01-02 03:04:05.678  7  7 I example.shopapp: Late-enabling -Xcheck:jni\n"
         "01-02 03:04:06.678  7  7 I Choreographer: Skipped 90 frames!  The application may be doing too much work.\n",
         "next_steps.1.commands.0", "\"adb shell dumpsys gfxinfo PACKAGE reset\""},
        {"** Graphics info for pid 1 [a;reboot] **\nTotal frames rendered: 3", "next_steps.0.commands.0",
         "\"adb shell dumpsys gfxinfo PACKAGE reset\""},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Analysed *analysed = analyse_text(NO_FLAGS, cases[i][0]);
        assert_json(analysed->report, cases[i][1], cases[i][2]);
        analysed_free(analysed);
    }
}

TEST(a_report_that_stops_early_says_so) {
    Analysed *analysed = analyse_text(NO_FLAGS, "== dumpstate: 2026-03-01 14:34:50\nAndroid SDK version: 34\n");
    assert_non_null(reported(analysed, "bugreport_unfinished"));
    analysed_free(analysed);
}

TEST(a_trace_in_the_zip_joins_the_timeline) {
    Simulation *run = simulate((Scenario){.frames = 60, .late_every = 10});
    Bytes trace = {0}, zip = {0};
    write_perfetto_trace(&trace, run, TRACE_PART_ALL);
    Packer *packer = packer_open(&zip, CONTAINER_ZIP);
    packer_add(packer, "bugreport.txt", text_of("== dumpstate: 2026-03-01 14:34:50\n[ro.product.model]: [Fable 8]\n"));
    packer_add(packer, "FS/data/misc/perfetto-traces/bugreport/systrace.pftrace", bytes_text(&trace));
    packer_close(packer);
    Analysed *analysed = analyse(NO_FLAGS, MEMBERS({"bugreport.zip", bytes_text(&zip)}));
    assert_json(analysed->report, "verdict.basis", "\"frame_timeline\"");
    assert_json(analysed->report, "metrics.frames", "60");
    assert_json(analysed->report, "device.model", "\"Fable 8\"");
    assert_json(analysed->report, "next_steps", "[]");
    analysed_free(analysed);
    simulation_free(run);
    VECTOR_FREE(trace);
    VECTOR_FREE(zip);
}

TEST(no_number_in_a_report_is_too_large) {
    static const char *const extremes[] = {"9223372036854775807", "-9223372036854775807", "9223372036854"};
    Text report = load_file("fixtures/android/bugreport.txt");
    for (size_t start = 1; start < report.size; start++) {
        size_t size = is_digit(report.data[start - 1]) ? 0 : strspn(report.data + start, "0123456789");
        if (size) {
            size_t i = start % COUNT_OF(extremes);
            char *text = format_string("%.*s%s%s", (int)start, report.data, extremes[i], report.data + start + size);
            Analysed *analysed = analyse_text(i % 2 ? FLAGS("--from", "0") : NO_FLAGS, text);
            assert_holds(rendered(analysed, render_terminal_summary), "Fable");
            assert_holds(rendered(analysed, render_ticket_markdown), "Fable");
            analysed_free(analysed);
            free(text);
        }
    }
    free((char *)report.data);
}

TEST(the_screen_says_what_the_app_was_doing) {
    Document document = {
        .summary =
            json_loads("{\"verdict\": {\"app\": \"a\"}, \"apps\": [{\"name\": \"a\", \"surfaces\": [0]}],"
                       "\"surfaces\": [{\"pacing\": {\"rates\": [{\"fps\": 30, \"duration_ns\": 2500000000}]}}],"
                       "\"launches\": [{\"package\": \"b\"}, {\"package\": \"a\", \"kind\": \"cold\", \"duration_ns\": "
                       "265000000}], \"launch_verdict\": {\"launch\": 1},"
                       "\"journeys\": [{\"name\": \"SMOOTH\", \"metrics\": {\"lost_ms\": 0}},"
                       "{\"name\": \"SHADE\", \"metrics\": {\"lost_ms\": 47, \"janky_frames\": 3, \"frames\": 21}}]}",
                       0, NULL)};
    char *screen;
    size_t size;
    FILE *out = open_memstream(&screen, &size);
    require(out && document.summary);
    render_terminal_summary(out, &document);
    fclose(out);
    assert_holds(screen, "30 fps for 2.5 s");
    assert_holds(screen, "cold, took 265 ms");
    assert_holds(screen, "47 ms  SHADE: 3 of 21 frames late");
    assert_lacks(screen, "SMOOTH");
    free(screen);
    json_decref(document.summary);
}

TEST(causes_do_not_crowd_out_a_warning) {
    json_t *summary = json_loads(
        "{\"verdict\": {\"app\": \"a\"}, \"findings\": [{\"title\": \"other\", \"process\": \"b\", \"lost_ms\": 9},"
        "{\"title\": \"first\", \"lost_ms\": 3}, {\"lost_ms\": 2}, {\"lost_ms\": 1}, {\"title\": \"anr\"}]}",
        0, NULL);
    Arena arena = {0};
    Block shown = findings_block(&arena, summary, 3);
    require(shown.count == 3);
    assert_string_equal(shown.rows[0].text, "first");
    assert_string_equal(shown.rows[2].text, "anr");
    arena_free(&arena);
    json_decref(summary);
}

TEST(a_cut_davey_line_is_still_told_of) {
    Analysed *analysed = analyse_text(NO_FLAGS, "I/HWUI(7): Davey! duration=3400ms ...\n"
                                                "I/HWUI(7): Davey! duration=860ms; Flags=0\n"
                                                "03-01 10:00:00.000" DAVEY("50"));
    assert_json(finding(analysed, "davey"), "title", "\"A frame froze twice, for up to 3.4 s\"");
    analysed_free(analysed);
}

#define LAYER_AT(hz, frames, janky)                                                                                    \
    "displayRefreshRate = " hz " fps\nrenderRate = " hz " fps\nlayerName = a.b/.Main#7\ntotalFrames = " frames         \
    "\ntotalTimelineFrames = " frames "\njankyFrames = " janky "\n"

TEST(a_layers_totals_at_each_refresh_rate_add_up_and_a_later_dump_replaces_them) {
    Analysed *analysed =
        analyse_text(NO_FLAGS, LAYER_AT("60", "500", "0") LAYER_AT("60", "1000", "1") LAYER_AT("120", "900", "400"));
    assert_json(analysed->report, "metrics.frames", "1900");
    assert_json(analysed->report, "metrics.janky_frames", "401");
    analysed_free(analysed);
}
