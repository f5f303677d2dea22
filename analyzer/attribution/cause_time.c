#include "analyzer/attribution/cause_time.h"

typedef struct NodeTotal {
    double ns;      /* with its descendants' */
    size_t end;     /* they follow it, up to this index; 0 if it has none */
    bool is_around; /* it is the whole that was last asked for, or lies within it */
} NodeTotal;

CauseTime cause_time_of(Attribution *attribution, size_t first, CauseId cause) {
    CauseTime time = {.attribution = attribution, .first_node = NO_INDEX};
    VECTOR_RESERVE(time.segments, attribution->segments.count - first + 1);
    /* Without a branch, since causes alternate past any guessing. */
    for (size_t i = first; i < attribution->segments.count; i++) {
        time.segments.items[time.segments.count] = &attribution->segments.items[i];
        time.segments.count += attribution->segments.items[i].cause == cause;
    }
    FOR_EACH(segment, time.segments) {
        size_t node = (*segment)->node;
        time.ns += (double)(*segment)->length_ns;
        time.first_node = node < time.first_node ? node : time.first_node;
        time.end_node = node + 1 > time.end_node ? node + 1 : time.end_node; /* NO_INDEX + 1 is 0 */
    }
    return time;
}

void cause_time_free(CauseTime *time) {
    VECTOR_FREE(time->segments);
    free(time->totals);
}

static NodeTotal *total_nodes(CauseTime *time) {
    const SliceNode *nodes = time->attribution->nodes.items;
    while (nodes[time->first_node].parent != NO_INDEX)
        time->first_node = nodes[time->first_node].parent;
    size_t from = time->first_node;
    NodeTotal *totals = allocate(time->end_node - from, sizeof *totals);
    FOR_EACH(segment, time->segments)
        if ((*segment)->node != NO_INDEX)
            totals[(*segment)->node - from].ns += (double)(*segment)->length_ns;
    for (size_t i = time->end_node; i-- > from;) {
        NodeTotal *own = &totals[i - from];
        own->end = own->end ?: i + 1;
        if (nodes[i].parent == NO_INDEX)
            continue;
        NodeTotal *parent = &totals[nodes[i].parent - from];
        parent->ns += own->ns;
        parent->end = own->end > parent->end ? own->end : parent->end;
    }
    return totals;
}

static bool is_of(const SliceNode *node, const SliceNode *model) {
    return node->kind.label == model->kind.label && node->slice.thread == model->slice.thread;
}

/* The time of that node's label on its thread, which starts empty. */
static SliceTime *claim_time(Attribution *attribution, SliceTimes *times, size_t index) {
    const SliceNode *nodes = attribution->nodes.items, *node = &nodes[index];
    uint32_t *first = attribution_place(attribution, node->kind.label_id);
    if (times->items && *first < times->count && times->items[*first].label == node->kind.label) {
        SliceTime *time = &times->items[*first];
        while (!is_of(&nodes[time->node], node) && time->on_other_thread)
            time = &times->items[time->on_other_thread];
        if (is_of(&nodes[time->node], node))
            return time;
        time->on_other_thread = times->count;
    } else {
        *first = (uint32_t)times->count;
    }
    VECTOR_PUSH(*times, (SliceTime){.label = node->kind.label, .node = index});
    return VECTOR_LAST(*times);
}

SliceTimes cause_time_by_slice(CauseTime *time, const SliceTime *whole) {
    SliceTimes times = {0};
    if (!time->end_node)
        return times;
    NodeTotal *totals = time->totals ?: (time->totals = total_nodes(time));
    const SliceNode *nodes = time->attribution->nodes.items;
    size_t from = time->first_node;
    for (size_t i = from; i < time->end_node; i++) {
        NodeTotal *total = &totals[i - from];
        if (total->ns <= 0)
            continue;
        bool is_within = !whole || (nodes[i].parent != NO_INDEX && totals[nodes[i].parent - from].is_around);
        total->is_around = is_within || is_of(&nodes[i], &nodes[whole->node]);
        SliceTime *sum = is_within ? claim_time(time->attribution, &times, i) : NULL;
        if (sum && i >= sum->counted_until) {
            sum->ns += total->ns;
            sum->node = total->ns > totals[sum->node - from].ns ? i : sum->node;
            sum->counted_until = total->end;
        }
    }
    return times;
}
