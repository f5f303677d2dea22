/* What a frame's trace markers say of the GPU, for the many traces that have no render stages. */
#pragma once

#include "analyzer/frames/atrace.h"
#include "analyzer/model/analysis.h"

typedef struct BufferMark {
    Slice slice;
    int64_t reach_ns; /* the latest end of this one and its thread's earlier ones */
} BufferMark;

/* The caller frees it with fences_free. A zeroed one has read nothing. */
typedef struct Fences {
    VECTOR(BufferMark) marks; /* by trace, thread and start */
    Map index;                /* of those that are "waiting for GPU completion N" */
} Fences;

typedef struct FrameFences {
    int64_t gpu_ns;         /* how long its buffers' fences took to signal; or UNKNOWN */
    int64_t buffer_wait_ns; /* in dequeueBuffer */
} FrameFences;

void fences_gather(Fences *fences, const Analysis *analysis);
FrameFences fences_of_frame(const Fences *fences, const Frame *frame);
void fences_free(Fences *fences);
