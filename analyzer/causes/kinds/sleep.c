#include "analyzer/causes/explain.h"

static void follow(Inquiry *inquiry, const Leg *leg) {
    const ThreadState *state = &leg->state;
    if (state->blocked_in) {
        inquiry_claim(inquiry, "It was in the kernel's %s, and not for I/O", state->blocked_in);
    } else if (state->waker) {
        if (!inquiry->subject && state->waker->name)
            explain_subject(inquiry, thread_label_of(&inquiry->kept->names, state->waker->name));
        Evidence *evidence = inquiry_claim(inquiry, "%s woke it", inquiry_thread_name(inquiry, state->waker));
        evidence->thread = state->waker;
        evidence->start_ns = state->start_ns;
        evidence->duration_ns = time_subtract(state->end_ns, state->start_ns);
        /* A bystander asleep outside any slice had nothing to do yet, and its waker is no part of the wait. */
        if (!inquiry->hops || leg->node != NO_INDEX)
            explain_thread(inquiry, (ThreadSpan){state->waker, state->start_ns, state->end_ns});
    } else if (state->kind == STATE_SLEEPING && (inquiry->trace->content & HAS_WAKINGS)) {
        inquiry_claim(inquiry, "A timer or another interrupt woke it");
    }
}

const Cause sleep_cause = {
    .id = "sleep",
    .owner = "app",
    .title = "Asleep or waiting for another thread",
    .advice = "Look for Thread.sleep, join, Future.get, a latch or runBlocking on this thread. Draw without the "
              "result, and have it posted back when it is ready.",
    .follow = follow,
};
