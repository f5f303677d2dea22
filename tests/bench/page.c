/* report.html of a million frames: what it costs to write, and then, in Chromium, to open, zoom and pan. */
#include <stdio.h>
#include <unistd.h>

#include "tests/bench/harness/bench.h"
#include "tests/bench/harness/process.h"
#include "tests/generate/bundle.h"

static void generate(Bytes *out, const void *argument) {
    Simulation *run = simulate(*(const Scenario *)argument);
    Packer *packer = packer_open(out, CONTAINER_TAR_ZSTD);
    pack_polls(packer, "gfxinfo", run, DUMP_FRAMESTATS_23, 19 * SECOND_NS / 10, NULL);
    pack_recordings(packer, run, 0);
    packer_close(packer);
    simulation_free(run);
}

static void run_in_chromium(const char *page, const void *argument) {
    (void)argument;
    execlp("tests/browser/bench", "tests/browser/bench", page, (char *)NULL);
    generator_fail("cannot run tests/browser/bench");
}

void run_benchmark(Bench *bench) {
    Scenario scenario = {.frames = 1000000, .late_every = 50, .burst_frames = 600};
    const char *input = bench_input(bench, "million-frames.tar.zst", generate, &scenario);
    bench_print_title("A million frames");
    bench_print_row("analyze --json", bench_median(bench, WORDS(input, "--json")), 0);
    bench_print_row("analyze, with its three files",
                    bench_median(bench, WORDS(input, "-o", bench_path(bench, "report"))), 0);
    fflush(stdout);
    process_call(run_in_chromium, bench_path(bench, "report/report.html"), NULL);
}
