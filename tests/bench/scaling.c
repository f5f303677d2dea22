/* Ten times the input, on each axis, should cost at most eleven times the time and the memory. Where an axis needs
 * frames to show in, they grow with it, so that a cost of frames times threads, say, shows too. */
#include "tests/bench/harness/bench.h"
#include "tests/generate/bundle.h"

typedef struct Axis {
    const char *name;
    int size;
    void (*write)(Bytes *out, int size);
} Axis;

static void write_trace(Bytes *out, Scenario scenario) {
    scenario.late_every = 15;
    Simulation *run = simulate(scenario);
    write_perfetto_trace(out, run, TRACE_PART_ALL);
    simulation_free(run);
}

static void write_frames(Bytes *out, int size) {
    write_trace(out, (Scenario){.frames = size});
}

static void write_threads(Bytes *out, int size) {
    write_trace(out, (Scenario){.frames = size / 10, .background_threads = size});
}

static void write_surfaces(Bytes *out, int size) {
    write_trace(out, (Scenario){.frames = size * 4, .apps = size});
}

static void write_names(Bytes *out, int size) {
    write_trace(out, (Scenario){.frames = size / 50, .background_threads = 100, .background_names = size});
}

static void write_counters(Bytes *out, int size) {
    write_trace(out, (Scenario){.frames = 100, .extra_gpu_counters = size});
}

/* Each is a dump of a few frames of its own. */
static void write_members(Bytes *out, int size) {
    Packer *packer = packer_open(out, CONTAINER_TAR);
    Bytes dump = {0};
    for (int i = 0; i < size; i++) {
        Simulation *run = simulate((Scenario){.seed = i, .frames = 3, .start_ns = (5000 + i) * SECOND_NS});
        char *path = format_string("%d/gfxinfo.txt", i);
        dump.count = 0;
        write_gfxinfo(&dump, run, DUMP_FRAMESTATS_14);
        packer_add(packer, path, bytes_text(&dump));
        free(path);
        simulation_free(run);
    }
    VECTOR_FREE(dump);
    packer_close(packer);
}

static void write_polls(Bytes *out, int size) {
    Simulation *run = simulate((Scenario){.frames = size * 26, .late_every = 15});
    write_bundle(out, run, CONTAINER_TAR, 0);
    simulation_free(run);
}

static void generate(Bytes *out, const void *argument) {
    const Axis *axis = argument;
    axis->write(out, axis->size);
}

static const char *input_of(Bench *bench, Axis axis) {
    char *name = format_string("%s-%d", axis.name, axis.size);
    const char *input = bench_input(bench, name, generate, &axis);
    free(name);
    return input;
}

void run_benchmark(Bench *bench) {
    static const Axis axes[] = {{"frames", 3000, write_frames},    {"threads", 3000, write_threads},
                                {"surfaces", 500, write_surfaces}, {"names", 20000, write_names},
                                {"counters", 500, write_counters}, {"members", 2000, write_members},
                                {"polls", 200, write_polls}};
    for (const Axis *axis = axes; axis < axes + COUNT_OF(axes); axis++) {
        const char *inputs[] = {input_of(bench, *axis),
                                input_of(bench, (Axis){axis->name, axis->size * 10, axis->write})};
        Measurement both[2];
        bench_analyze_both(bench, inputs, both);
        Measurement small = both[0], large = both[1];
        bench_print_title("Ten times the %s, from %d", axis->name, axis->size);
        bench_print_row("small", small, 0);
        bench_print_row("large", large, 0);
        bench_print_ratio("large", large, "small", small);
    }
}
