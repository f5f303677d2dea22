/* A site's runs, arranged into series and nights, and what is found in them. The lab owns all; names are interned, so
 * equal ones have one pointer. What is not known is NULL, UNKNOWN or NAN. */
#pragma once

#include "analyzer/comparison/recording.h"
#include "analyzer/comparison/setup.h"
#include "analyzer/nightly/change_points.h"
#include "parsers/support/calendar.h"
#include "parsers/support/map.h"
#include "parsers/support/natural_order.h"
#include "parsers/support/paths.h"
#include "reports/words/blocks.h"

enum { MOST_GATES = 3, RECENT_NIGHTS = 7, GPU_NIGHTS = 14 };

/* The runs of one night lie within this. */
#define NIGHT_NS (DAY_NS / 2)

typedef struct Run {
    int64_t id;
    const char *path, *stamp; /* of its report.json or failure.json */
    const char *input;        /* of a failure */
    const char *met_on;       /* of a failure: the name of the night that was the latest when it was first met */
    int64_t met_among;        /* and how many sound runs the lab had then */
    const char *status, *text;
    int64_t time_ns, frames, thermal_status;
    Setup setup;
    const char *branch, *build, *commit, *url;
    const char *budget_status, *budget_text, *validation_status;
    int64_t arrival; /* its number among the inputs that have had its name */
    bool failed, is_bugreport;
    bool is_damaged;           /* part of its input was lost */
    bool is_replaced;          /* a later input has had its name */
    bool names_app;            /* a manifest or a flag does */
    double frame_ms;           /* the median */
    double values[MOST_GATES]; /* of the gates that `gates_key` stands for; once loaded, of its series' */
    int64_t gates_key;
    Identity identity;
    size_t first_finding, finding_count; /* while the lab is loaded */

    size_t rank, night; /* its places in the lab's runs and nights */
    bool is_misdated;   /* its date is far from the rest; it comes last, and hides nothing */
    bool is_tonight;
    bool is_early;     /* its series had hardly begun, or it has neither a series nor a time */
    bool is_set_aside; /* for a lab fault */
    bool is_empty;     /* it recorded no frames, and takes what it lacks of its series' traits from the run before */
} Run;

typedef VECTOR(Run *) Runs;

/* One build's runs on one night: a point of the trend. */
typedef struct Night {
    Runs runs;
    double median[MOST_GATES], low[MOST_GATES], high[MOST_GATES]; /* of those not set aside */
} Night;

/* All that was run on one night, in any series or none. */
typedef struct LabNight {
    const char *name, *page;
    int64_t start_ns;
    Runs runs;
    bool has_only_failures; /* and no date; then `follows` is the night that it comes after, or NO_INDEX */
    size_t follows;
} LabNight;

typedef struct Change {
    size_t gate;
    ChangePoint point; /* in nights */
    size_t previous;   /* the last night known to be at the old level */
    bool is_worse;
    bool is_open;           /* worse, recent, and not undone */
    const char *lab_fault;  /* the kind that explains it; then it is no change of the product's */
    const char *comparison; /* the name of its files */
    const char *why;        /* what that says */
} Change;

typedef struct LabFault {
    const char *kind, *text;
    size_t night;
    bool starts_series; /* the runs since cannot be held against those before */
} LabFault;

typedef struct LabSeries {
    const char *name, *page;
    Runs runs;
    VECTOR(Night) nights;
    size_t latest; /* the last night whose date is not in doubt */
    Gates gates;
    VECTOR(Change) changes; /* by night, then gate */
    VECTOR(LabFault) faults;
    const char *latest_comparison; /* of its latest runs with those before, where a slice moved; or NULL */
    Block moved_slices;            /* by that */
} LabSeries;

typedef struct ProblemReport {
    const Run *run;
    double lost_ms;
} ProblemReport;

/* The findings that share a signature. */
typedef struct Problem {
    const char *signature, *title, *owner;
    const char *app; /* NULL unless all of them are about one */
    bool is_serious, is_error, was_seen_before;
    const Run *first, *last, *worst;
    VECTOR(ProblemReport) reports;
    double lost_ms, worst_ms;
    Strings devices, builds; /* in the order in which they were first seen */
} Problem;

typedef struct GpuCheckState {
    const char *id, *status, *observed; /* the worst of the device's latest night */
    size_t runs, failed_runs;           /* on that night */
    const Run *since;                   /* the first of the runs in a row in which it did not pass */
    const Run *passed;                  /* the run before that */
    const char *history[GPU_NIGHTS];    /* its worst status on each of the device's nights */
    const Run *last_read;
} GpuCheckState;

typedef struct GpuDevice {
    const Run *latest;
    Runs nights; /* the worst run of each, the latest night first */
    VECTOR(GpuCheckState) checks;
} GpuDevice;

typedef struct Lab {
    Arena arena;
    Names names;
    Runs runs; /* in order of time, else of name */
    VECTOR(LabNight) nights;
    int64_t latest_ns; /* like `latest_night`, of the runs whose date is not in doubt */
    size_t latest_night;
    int64_t sound_runs;
    VECTOR(LabSeries) series; /* those that differ only in refresh rate or frame source are together */
    VECTOR(Problem) problems;
    VECTOR(GpuDevice) gpu_devices;
    Map problem_index, problem_labels, gpu_index;
    const char *crash; /* how a worker that compared two nights ended, if one crashed */
} Lab;

/* Orders the runs, and groups them into series and nights. The caller then gives the gates and the values. */
void lab_arrange(Lab *lab);

/* Finds each series' lab faults and changes. */
void lab_judge(Lab *lab);
void lab_free(Lab *lab);

bool are_one_night(const Run *first, const Run *later);
bool are_one_family(const LabSeries *left, const LabSeries *right);
const char *run_device(Lab *lab, const Run *run); /* the model with the id */

static inline bool is_undated_failure(const Run *run) {
    return (run->failed || (run->is_damaged && !run->build && !run->commit)) && !known(run->time_ns);
}

static inline const Run *night_run(const LabSeries *series, size_t night) {
    return series->nights.items[night].runs.items[0];
}

/* Whether the night is one of the series' last few, and those are not long past. */
bool is_recent(const Lab *lab, const LabSeries *series, size_t night);

/* order.c, before lab_arrange: ranks the runs as they came, and marks those that were replaced. */
void lab_order_arrivals(Lab *lab);

/* nights.c, for lab_arrange: orders the runs, and gives each its night. */
void lab_find_nights(Lab *lab);

/* How many times worse than `usual` a figure of that gate is; 1 where a ratio means nothing. */
double slowdown_of(const LabSeries *series, size_t gate, double usual, double value);

/* faults.c, for lab_judge: before the nights are summed up, after the changes are found, and across series. */
void set_faulty_runs_aside(Lab *lab, LabSeries *series);
void find_lab_faults(Lab *lab, LabSeries *series);
void find_family_faults(Lab *lab, LabSeries *family, size_t count);

/* problems.c and gpu_checks.c. Findings are added in the order of the runs, and checks in its reverse with a run's
 * worst first. */
Problem *lab_problem(Lab *lab, const char *signature);
void problem_add(Lab *lab, Problem *problem, const Run *run, const char *app, double lost_ms);
int check_severity(const char *status);              /* none, pass, too little data, fail: 0 to 3 */
GpuDevice *lab_gpu_device(Lab *lab, const Run *run); /* NULL if the run is passed over */
bool gpu_device_needs(const GpuDevice *device);
void gpu_device_add(GpuDevice *device, const Run *run, GpuCheckState check);
