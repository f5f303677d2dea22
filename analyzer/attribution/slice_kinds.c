#include "analyzer/attribution/slice_kinds.h"

#include "analyzer/attribution/labels.h"

static void match_cause(SliceKind *kind, CauseId cause, const char *const *work, const char *const *waits,
                        const char *name) {
    if (kind->cause)
        return;
    kind->is_wait = name_matches(waits, name);
    kind->cause = kind->is_wait || name_matches(work, name) ? cause : CAUSE_UNKNOWN;
}

static void match_toolkit(SliceKind *kind, const Toolkit *toolkit, const char *name) {
    CauseId earlier = kind->cause;
    for (CauseId id = 0; id < CAUSE_COUNT; id++)
        match_cause(kind, id, toolkit->causes[id].work, toolkit->causes[id].waits, name);
    if (kind->cause != earlier)
        kind->toolkit = toolkit;
    kind->is_between_frames |= name_matches(toolkit->between_frames, name);
    kind->is_frame |= name_matches(toolkit->frames, name);
    kind->is_handoff |= name_matches(toolkit->handoffs, name);
    if (name_matches(toolkit->routine, name))
        kind->detail = DETAIL_NONE;
    else if (kind->detail == DETAIL_FULL && name_matches(toolkit->library, name))
        kind->detail = DETAIL_LIBRARY;
}

static SliceKind classify(Names *names, const Toolkit *toolkit, const char *name) {
    SliceKind kind = {.label = label_of(names, name), .detail = DETAIL_FULL};
    kind.label_id = names_id(names, text_of(kind.label));
    if (toolkit)
        match_toolkit(&kind, toolkit, name);
    for (size_t i = 0; toolkits[i]; i++)
        if (toolkits[i]->is_anywhere)
            match_toolkit(&kind, toolkits[i], name);
    for (CauseId id = 0; id < CAUSE_COUNT; id++)
        match_cause(&kind, id, cause_of(id)->work, cause_of(id)->waits, name);
    kind.is_phase = cause_of(kind.cause)->is_phase && !kind.is_between_frames;
    if (kind.is_frame || kind.is_handoff || kind.is_phase)
        kind.detail = DETAIL_NONE;
    return kind;
}

const SliceKind *slice_kind_of(SliceKinds *kinds, Names *names, const Toolkit *toolkit, const char *name) {
    size_t index = map_claim(&kinds->index, KEY(name, toolkit), kinds->known.count);
    if (index == kinds->known.count)
        VECTOR_PUSH(kinds->known, classify(names, toolkit, name));
    return &kinds->known.items[index];
}

void slice_kinds_free(SliceKinds *kinds) {
    VECTOR_FREE(kinds->known);
    map_free(&kinds->index);
}
