/* What an inquiry asks of a whole trace or process, found on first use and kept. */
#pragma once

#include "analyzer/causes/inquiry.h"

Crew lookup_crew(Inquiry *inquiry, int64_t pid);

/* The doFrame of the frame's process and vsync id, for a layer's frame that no drawing was matched to; or NULL. */
const TracedFrame *lookup_do_frame(Inquiry *inquiry);
bool lookup_has_do_frames(Inquiry *inquiry, int64_t pid);

/* Whether the runtime's markers, the `dalvik` category, were recorded. */
bool lookup_has_runtime_markers(Inquiry *inquiry);

/* Whether the kernel was cooling a CPU at that time or, where the trace does not say, the thermal service's dump
 * reports throttling. */
bool lookup_is_cooling(Inquiry *inquiry, int64_t ns);

/* The GPU's frequency on the frame's clock; or NULL. Of several GPUs', the first. */
const Curve *lookup_gpu_clock(Inquiry *inquiry);

void lookups_free(struct Lookups *lookups);
