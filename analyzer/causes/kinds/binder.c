#include "analyzer/causes/explain.h"
#include "analyzer/causes/walk.h"

/* "IPackageManager::getPackageInfo" of "AIDL::java::IPackageManager::getPackageInfo::server"; or NULL. */
static const char *method_of(Names *names, const Slice *slice) {
    Text name = text_of(slice->name);
    if (!(text_take(&name, "AIDL::") && text_split(name, "::", NULL, &name)) && !text_take(&name, "HIDL::"))
        return NULL;
    size_t size = name.size;
    while (size && name.data[size - 1] != ':')
        size--;
    return size > 2 ? names_intern(names, text_first(name, size - 2)) : NULL;
}

static const char *method_served(Inquiry *inquiry, ThreadSpan server) {
    const char *method = NULL;
    size_t first = server.thread ? walk_slices(inquiry, server) : inquiry->nodes.count;
    for (size_t i = first; i < inquiry->nodes.count && !method; i++)
        if (inquiry->nodes.items[i].slice.start_ns >= server.start_ns)
            method = method_of(&inquiry->kept->names, &inquiry->nodes.items[i].slice);
    inquiry->nodes.count = first;
    return method;
}

/* Without the kernel's record of the call, the thread that ended the wait served it. */
static ThreadSpan server_of(const Leg *leg) {
    const BinderCall *call = leg->call;
    if (!call || !call->server)
        return (ThreadSpan){leg->state.waker, leg->state.start_ns, leg->state.end_ns};
    return (ThreadSpan){call->server, call->sent_ns, known_or(call->replied_ns, leg->state.end_ns)};
}

static void follow(Inquiry *inquiry, const Leg *leg) {
    Names *names = &inquiry->kept->names;
    const BinderCall *call = leg->call;
    ThreadSpan server = server_of(leg);
    const Thread *host = server.thread ?: call ? trace_thread(inquiry->trace, call->server_pid) : NULL;
    const char *process = process_of(host), *method = method_served(inquiry, server);
    const Node *own = inquiry_node(inquiry, leg->node);
    method = method ?: own ? method_of(names, &own->slice) : NULL;
    if (!method && !host)
        return;
    Evidence *evidence = method
                             ? inquiry_claim(inquiry, "The call was to %s in %s", method, process ?: "another process")
                         : call ? inquiry_claim(inquiry, "The call was to %s, with the transaction code %u",
                                                process ?: "another process", call->code)
                                : inquiry_claim(inquiry, "The call was to %s", process ?: "another process");
    evidence->thread = server.thread;
    evidence->start_ns = server.start_ns;
    evidence->duration_ns = time_subtract(server.end_ns, server.start_ns);
    if (method)
        explain_subject(inquiry, process ? names_format(names, "%s in %s", method, process) : method);
    else if (process)
        explain_subject(inquiry,
                        inquiry->subject ? names_format(names, "%s, from %s", process, inquiry->subject) : process);
    if (!method && !inquiry->hops)
        inquiry->doubts |= DOUBT(NO_METHOD);
    explain_thread(inquiry, server);
}

const Cause binder_cause = {
    .id = "binder",
    .owner = "app",
    .title = "Blocking binder call",
    .advice = "The thread waited for another process to answer. Make the call on a background thread, or make it once "
              "and keep the answer.",
    .waits = SLICES("binder transaction", "AIDL::*[cC]lient", "HIDL::*::client"),
    .follow = follow,
};
