/* Whether the CPU, the GPU or the display's pace held a frame back. */
#pragma once

#include "analyzer/gpu/frames/fences.h"
#include "analyzer/gpu/frames/work.h"

typedef enum Bound { BOUND_BY_CPU, BOUND_BY_GPU, BOUND_BY_VSYNC, BOUND_UNDECIDED, BOUND_KINDS } Bound;

/* Sets `bound` in each of the surface's frames, and `gpu_ns` in those that have only a fence to give it. `utilization`
 * is the GPU's, in percent, on the surface's axis; or NULL. */
void bound_judge(const Surface *surface, const FrameWork *work, const Fences *fences, const Curve *utilization);

/* How many frames are of each kind. */
typedef struct BoundCounts {
    size_t of[BOUND_KINDS], all;
} BoundCounts;

BoundCounts bound_count(const FrameList *frames, bool late_only);

/* The surface's `bound`, `evidence` and `frames`. */
void bound_describe(const Surface *surface, json_t *object);
