#include "tests/support/members.h"
#include "tests/support/testing.h"

TEST(a_file_of_another_tool_names_it_and_what_to_give) {
    static const struct {
        const char *file, *tool, *remedy;
    } cases[] = {
        {"09:01:02.500000=58\r\n09:01:03.500000=41\r\n", "SoloX", "framestats"},
        {"datetime,activity window,fps,jank\n2025-01-01 08-00-00,a.b/.C,50,3\n", "mobileperf", "framestats"},
        {"Feed_scroll\nframeOverrunMs P50 1.0, P90 8.0, P95 9.0, P99 20.0\n", "Macrobenchmark", "benchmarkData.json"},
        {"Start_cold\ntimeToInitialDisplayMs   min 301.0,   median 320.5,   max 1,044.0\n", "Macrobenchmark",
         "compare"},
        {"RequestedLayerState{StatusBar#70 parentId=69}\n", "--list", "--latency"},
        {"{\"budgets\": [{\"metric\": \"fps\", \"min\": 50}]}", "budget", "--budget"},
        {"PERFILE2\1\2\3", "simpleperf", "gpuanalyze-capture"},
        {"7z\xBC\xAF\x27\x1C", "7-Zip", "unpack"},
        {"```json\n{\"frame_count\": 3}\n```\n", "Markdown fence", "take out"},
        {"// saved today\n{\"frame_count\": 3}\n", "a comment", "take out"},
        {"09:01:02 a note about the median\n", "no format", "skipped"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Bundle *bundle = read_bytes(text_of(cases[i].file));
        const Diagnostic *diagnostic = find_diagnostic(only_capture(bundle), DIAGNOSTIC_input_unknown);
        require(diagnostic);
        assert_holds(diagnostic->message, cases[i].tool);
        assert_holds(diagnostic->message, cases[i].remedy);
        bundle_free(bundle);
    }
}
