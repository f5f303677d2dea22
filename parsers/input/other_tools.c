#include "parsers/input/other_tools.h"

#define GIVE_A_TRACE "give a trace from gpuanalyze-capture"
#define GIVE_FRAMES "give a dump of `dumpsys gfxinfo PACKAGE framestats`, or for a game a trace from gpuanalyze-capture"
#define UNPACK "unpack it, and give the folder"

static const struct {
    const char *opening; /* in which # is any digit */
    const char *parts[3];
    const char *message; /* NULL for that of the next row */
} tools[] = {
    {"##:##:##.######=", {0}, "it is SoloX's log, which has no single frames: " GIVE_FRAMES},
    {"datetime,", {"activity", "fps", "jank"}, "it is mobileperf's table, which has no single frames: " GIVE_FRAMES},
    {"", {"Ms ", " P50 ", " P99 "}, NULL},
    {"",
     {"Ms ", " min ", " median "},
     "it is Macrobenchmark's console table, which has no iterations: give the *-benchmarkData.json under "
     "build/outputs/ to gpuanalyze compare, or one of the traces beside it to gpuanalyze"},
    {"", {"RequestedLayerState{"}, NULL},
    {"",
     {"WindowedMagnification:", "#"},
     "it is the list of layers from `dumpsys SurfaceFlinger --list`: give `dumpsys SurfaceFlinger --latency 'LAYER'` "
     "for the app's layer, which for a game has SurfaceView and (BLAST) in its name"},
    {"", {"{", "\"budgets\"", "\"metric\""}, "it is a budget, and no recording: give it with --budget FILE"},
    {"PERFILE2", {0}, NULL},
    {"SIMPLEPERF", {0}, "it is simpleperf's profile, which has call stacks and no frames: " GIVE_A_TRACE},
    {"*version", {"clock="}, NULL},
    {"SLOW",
     {0},
     "it is ART's method trace, which has no frames: record a System Trace in Android Studio, or " GIVE_A_TRACE},
    {"JAVA PROFILE #", {0}, "it is a Java heap dump, which has no frames: " GIVE_A_TRACE},
    {"RDOC", {0}, "it is RenderDoc's capture, which holds commands and no times: " GIVE_A_TRACE},
    {"GFXR", {0}, "it is GFXReconstruct's capture, which holds commands and no times: " GIVE_A_TRACE},
    {"ProtoPack", {0}, "it is AGI's capture of one frame: give the .perfetto file of a system profile from AGI"},
    {"\x17\x08\x44tracing",
     {0},
     "it is trace-cmd's trace.dat: give the text of /sys/kernel/tracing/trace, or " GIVE_A_TRACE},
    {"\x09LYRTRACE", {0}, NULL},
    {"\x09WINTRACE", {0}, "it is a trace for Winscope, which has layers or windows and no frame times: " GIVE_A_TRACE},
    {"//", {"{", "\":"}, "it is JSON with a comment above it: take out the comment"},
    {"```", {"{"}, "it is JSON inside a Markdown fence: take out the lines that open with ```"},
    {"7z\xBC\xAF", {0}, "it is a 7-Zip archive: " UNPACK},
    {"Rar!", {0}, "it is a RAR archive: " UNPACK},
};

static bool opens_like(Text head, const char *opening) {
    for (size_t at = 0; opening[at]; at++)
        if (at == head.size || (opening[at] == '#' ? !is_digit(head.data[at]) : head.data[at] != opening[at]))
            return false;
    return true;
}

const char *describe_other_tool(Text head) {
    bool matches = false;
    for (size_t i = 0; i < COUNT_OF(tools); i++) {
        bool holds_all = opens_like(head, tools[i].opening);
        for (size_t part = 0; holds_all && part < COUNT_OF(tools[i].parts) && tools[i].parts[part]; part++)
            holds_all = text_holds(head, tools[i].parts[part]);
        matches |= holds_all;
        if (matches && tools[i].message)
            return tools[i].message;
    }
    return NULL;
}
