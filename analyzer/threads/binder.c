/* Ties a binder call's four events together. The call and its reply each have a transaction id, which their receiver
 * repeats; a reply answers the innermost call that its thread is serving. */
#include "analyzer/threads/store.h"

typedef struct BinderMatcher {
    Map in_flight;            /* from a transaction, to its call */
    VECTOR(size_t) serving;   /* by thread: the innermost call that it has yet to answer, plus one */
    VECTOR(size_t) enclosing; /* by call: what its server was serving before, likewise */
    bool has_sends;
} BinderMatcher;

static size_t *serving(BinderMatcher *matcher, const Thread *thread) {
    while (matcher->serving.count <= thread->index)
        VECTOR_PUSH(matcher->serving, 0);
    return &matcher->serving.items[thread->index];
}

static void follow_reply(BinderMatcher *matcher, Trace *trace, int64_t ns, const Thread *server, BinderSend reply) {
    size_t earlier = map_get(&matcher->in_flight, KEY(reply.transaction, 0));
    if (earlier != NO_INDEX && trace->calls.items[earlier].replied_ns == ns)
        return; /* another capture's copy */
    /* A call whose reply was lost would otherwise take every later one. */
    for (size_t *innermost = serving(matcher, server); *innermost;) {
        size_t index = *innermost - 1;
        BinderCall *call = &trace->calls.items[index];
        *innermost = matcher->enclosing.items[index];
        if (!reply.to_tid || call->client->tid == reply.to_tid) {
            call->replied_ns = ns;
            map_put(&matcher->in_flight, KEY(reply.transaction, 0), index);
            return;
        }
    }
}

static void follow_send(BinderMatcher *matcher, Trace *trace, int64_t ns, Thread *thread, BinderKind kind,
                        BinderSend send) {
    if (kind == BINDER_REPLY) {
        follow_reply(matcher, trace, ns, thread, send);
        return;
    }
    size_t index = trace->calls.count;
    ThreadStore *store = thread->store;
    const BinderCall *last = store->calls.count ? &trace->calls.items[VECTOR_LAST(store->calls)->call] : NULL;
    if (last && last->sent_ns == ns && last->code == send.code)
        return; /* another capture's copy */
    VECTOR_PUSH(trace->calls, (BinderCall){.client = thread,
                                           .sent_ns = ns,
                                           .received_ns = UNKNOWN,
                                           .replied_ns = UNKNOWN,
                                           .returned_ns = UNKNOWN,
                                           .server_pid = send.to_pid,
                                           .code = send.code,
                                           .is_one_way = kind == BINDER_ONE_WAY});
    VECTOR_PUSH(matcher->enclosing, 0);
    VECTOR_PUSH(store->calls, (CallMade){.call = index});
    map_put(&matcher->in_flight, KEY(send.transaction, 0), index);
}

static void follow_receipt(BinderMatcher *matcher, Trace *trace, int64_t ns, const Thread *thread,
                           uint32_t transaction) {
    size_t index = map_get(&matcher->in_flight, KEY(transaction, 0));
    if (index == NO_INDEX)
        return;
    BinderCall *call = &trace->calls.items[index];
    if (!call->server) {
        call->server = thread;
        call->received_ns = ns;
        if (!call->is_one_way) {
            matcher->enclosing.items[index] = *serving(matcher, thread);
            *serving(matcher, thread) = index + 1;
        }
    } else if (thread == call->client && known(call->replied_ns) && !known(call->returned_ns)) {
        call->returned_ns = ns;
    }
}

static void follow(BinderMatcher *matcher, Trace *trace, const Source *source, int64_t ns, Cursor *cursor) {
    BinderKind kind = (BinderKind)cursor_take(cursor);
    uint32_t thread = source_thread(source, source->calling, cursor_take(cursor), ns);
    BinderSend send = {.transaction = (uint32_t)cursor_take(cursor)};
    if (kind != BINDER_RECEIVED) {
        matcher->has_sends = true;
        send.code = (uint32_t)cursor_take(cursor);
        send.to_pid = (uint32_t)cursor_take(cursor);
        send.to_tid = (uint32_t)cursor_take(cursor);
    }
    if (thread && kind == BINDER_RECEIVED)
        follow_receipt(matcher, trace, ns, &trace->threads.items[thread - 1], send.transaction);
    else if (thread)
        follow_send(matcher, trace, ns, &trace->threads.items[thread - 1], kind, send);
}

static int64_t client_end_ns(const BinderCall *call) {
    if (call->is_one_way)
        return call->sent_ns;
    return time_max(time_max(call->sent_ns, call->received_ns), time_max(call->replied_ns, call->returned_ns));
}

void build_binder_calls(Builder *builder) {
    Trace *trace = builder->trace;
    BinderMatcher matcher = {0};
    Merge merge = {0};
    FOR_EACH(source, builder->sources)
        merge_add(&merge, &source->capture->threads.binder, source->shift_ns);
    for (Cursor *cursor; (cursor = merge_next(&merge));)
        follow(&matcher, trace, &builder->sources.items[merge.source], merge.ns, cursor);
    FOR_EACH(thread, trace->threads) {
        int64_t reach_ns = UNKNOWN;
        FOR_EACH(made, thread->store->calls)
            made->reach_ns = reach_ns = time_max(reach_ns, client_end_ns(&trace->calls.items[made->call]));
    }
    builder->has_binder = matcher.has_sends;
    map_free(&matcher.in_flight);
    VECTOR_FREE(matcher.serving);
    VECTOR_FREE(matcher.enclosing);
}

void thread_binder_calls(const Thread *thread, int64_t from_ns, int64_t to_ns, BinderCalls *calls) {
    calls->count = 0;
    if (!thread)
        return;
    const ThreadStore *store = thread->store;
    for (size_t i = COUNT_WHILE(at, store->calls.count, store->calls.items[at].reach_ns < from_ns);
         i < store->calls.count; i++) {
        const BinderCall *call = &thread->trace->calls.items[store->calls.items[i].call];
        if (call->sent_ns >= to_ns)
            break;
        if (client_end_ns(call) > from_ns || call->sent_ns >= from_ns)
            VECTOR_PUSH(*calls, call);
    }
}
