/* What the name of a slice says, worked out once for each name. A zeroed SliceKinds is empty. */
#pragma once

#include "analyzer/attribution/toolkit.h"
#include "parsers/support/map.h"
#include "parsers/support/names.h"
#include "parsers/support/wildcards.h"

/* How much a slice's name says about which code to look at. */
typedef enum Detail {
    DETAIL_NONE,    /* the platform writes it in every frame */
    DETAIL_LIBRARY, /* a toolkit's own code, such as Compose's */
    DETAIL_FULL,    /* any other, such as the app's own section */
} Detail;

typedef struct SliceKind {
    const char *label; /* the name without what differs from frame to frame; interned */
    NameId label_id;
    CauseId cause;   /* CAUSE_UNKNOWN if it names none */
    bool is_wait;    /* it is among the cause's `waits`, and not its `work` */
    bool is_frame;   /* doFrame, or a toolkit's like of it */
    bool is_handoff; /* the UI thread waits in it for RenderThread */
    bool is_phase;   /* its cause counts only within doFrame */
    bool is_between_frames;
    Detail detail;
    const Toolkit *toolkit; /* whose pattern gave the cause; or NULL */
} SliceKind;

typedef struct SliceKinds {
    VECTOR(SliceKind) known;
    Map index;
} SliceKinds;

/* `name` is interned, and `toolkit` may be NULL. The result is valid until the next call. */
NEVER_NULL const SliceKind *slice_kind_of(SliceKinds *kinds, Names *names, const Toolkit *toolkit, const char *name);
void slice_kinds_free(SliceKinds *kinds);
