/* Which metrics decide a comparison. */
#include "analyzer/comparison/model.h"
#include "analyzer/metrics/metric_names.h"
#include "parsers/capture/reported.h"

/* Five runs a side can pass Holm's correction for so many. */
enum { MOST_RANKED_GATES = 3 };

typedef enum Subject { OF_LAUNCH, OF_FRAMES, OF_FREEZES, OF_DAWN } Subject;

typedef struct UsualGate {
    const char *metric;
    Subject subject;
    bool may_rank;       /* it is tested by ranks if it finds a place */
    bool gates_if_gross; /* where it has none */
} UsualGate;

/* The places go in this order. */
static const UsualGate usual[] = {
    {"timeToInitialDisplayMs", OF_LAUNCH, true, true},
    {"timeToFullDisplayMs", OF_LAUNCH, true, true},
    {"launch_ms", OF_LAUNCH, true, true},
    {"duration_p50_ms", OF_FRAMES, true, true},
    {"duration_p90_ms", OF_FRAMES, true, true},
    {"janky_percent", OF_FRAMES, true, true},
    {"gfxFrameTime50thPercentileMs", OF_FRAMES, true, true},
    {"gfxFrameTime90thPercentileMs", OF_FRAMES, true, true},
    {"gfxFrameJankPercent", OF_FRAMES, true, true},
    {"duration_p95_ms", OF_FRAMES, true, false},
    {"time_to_full_display_ms", OF_LAUNCH, true, true},
    {"time_to_initial_display_ms", OF_LAUNCH, false, true},
    {"frozen_frames", OF_FREEZES, false, true},
    {"duration_max_ms", OF_FREEZES, false, true},
    {"wall_time_ns", OF_DAWN, true, false},
    {"cpu_time_ns", OF_DAWN, true, false},
    {"validation_time_ns", OF_DAWN, true, false},
    {"dawn_step_wall_ns", OF_DAWN, true, false},
    {"dawn_step_cpu_ns", OF_DAWN, true, false},
    {"dawn_step_validation_ns", OF_DAWN, true, false},
    {"dawn_per_submit_ns", OF_DAWN, true, false},
    {"dawn_validation_per_submit_ns", OF_DAWN, true, false},
    {"dawn_recording_per_submit_ns", OF_DAWN, true, false},
    {"dawn_shader_ns", OF_DAWN, false, true},
    {"dawn_pipeline_ns", OF_DAWN, false, true},
};

static const UsualGate *usual_gate_named(const char *metric) {
    for (size_t i = 0; i < COUNT_OF(usual); i++)
        if (strcmp(usual[i].metric, metric) == 0)
            return &usual[i];
    return NULL;
}

bool metric_is_of_launch(const char *metric) {
    const UsualGate *gate = usual_gate_named(metric);
    return gate && gate->subject == OF_LAUNCH;
}

bool metric_gates_if_gross(const char *metric) {
    const UsualGate *gate = usual_gate_named(metric);
    return gate && gate->gates_if_gross;
}

/* The few frames of a launch would only keep the result undecided. */
static Gates ranked_gates(json_t *seen, bool has_few_frames) {
    Gates gates = {0};
    bool has_launch = false;
    for (const UsualGate *gate = usual; gate < usual + COUNT_OF(usual) && gates.count < MOST_RANKED_GATES; gate++) {
        if (!gate->may_rank || !json_object_get(seen, gate->metric) ||
            (gate->subject == OF_FRAMES && has_launch && has_few_frames))
            continue;
        has_launch |= gate->subject == OF_LAUNCH;
        VECTOR_PUSH(gates, (Gate){gate->metric, floors_of(gate->metric)});
    }
    return gates;
}

static Gates other_gates(json_t *seen) {
    Gates gates = {0};
    for (void *entry = json_object_iter(seen); entry && gates.count < MOST_RANKED_GATES;
         entry = json_object_iter_next(seen, entry)) {
        const char *name = json_object_iter_key(entry);
        MetricKind kind = metric_kind_of_any_tool(name);
        if (kind.better != BETTER_NEITHER && strcmp(kind.unit, "count") != 0)
            VECTOR_PUSH(gates, (Gate){name, floors_of(name)});
    }
    return gates;
}

Gates usual_gates(json_t *seen) {
    Gates gates = ranked_gates(seen, false);
    return gates.count ? gates : other_gates(seen);
}

void note_figures(json_t *seen, json_t *metrics) {
    const char *name;
    json_t *value;
    json_object_foreach(metrics, name, value) {
        if (!isnan(report_figure(value)))
            json_put(seen, name, json_true());
    }
}

void note_metrics(json_t *seen, const RunSamples *runs) {
    FOR_EACH(run, *runs)
        note_figures(seen, json_at((*run)->report, "metrics"));
}

static bool most_have(const RunSamples *runs, const char *metric) {
    size_t having = 0;
    FOR_EACH(run, *runs)
        having += !isnan(sample_metric(*run, metric));
    return 2 * having > runs->count;
}

/* A launch that one run happened to catch is not what the scenario measures. */
static void forget_stray_launches(json_t *seen, const Group *group) {
    for (size_t i = 0; i < COUNT_OF(usual); i++)
        if (usual[i].subject == OF_LAUNCH && !most_have(&group->runs[SIDE_BASE], usual[i].metric) &&
            !most_have(&group->runs[SIDE_NEW], usual[i].metric))
            json_object_del(seen, usual[i].metric);
}

Gates group_usual_gates(Group *group, json_t *seen) {
    forget_stray_launches(seen, group);
    Gates gates = ranked_gates(seen, usual_frames(&group->runs[SIDE_BASE]) < LEAST_FRAMES);
    const char *basis = group->setup.traits[TRAIT_BASIS];
    if (gates.count)
        return gates;
    /* Frames were recorded and not measured. No other figure stands in for them. */
    if (basis && !is_a_benchmark(basis)) {
        VECTOR_PUSH(gates, (Gate){"duration_p50_ms", floors_of("duration_p50_ms")});
        return gates;
    }
    gates = other_gates(seen);
    if (gates.count)
        VECTOR_PUSH(group->notes, "These runs have no launch and no frame times, so their first figures gate. Choose "
                                  "others with --metric.");
    return gates;
}
