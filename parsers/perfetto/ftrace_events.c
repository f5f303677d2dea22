/* Records the events of a bundle, whole or compact. */
#include "parsers/perfetto/ftrace.h"

enum { IN_INTERRUPT_FLAGS = 0x08 | 0x10 };

HOT int64_t event_time(FtraceBundle *bundle, uint64_t timestamp) {
    int64_t ns = on_boottime(bundle->hops, timestamp);
    if (__builtin_expect((uint64_t)ns < (uint64_t)bundle->first_ns, 0)) /* UNKNOWN is then above any time */
        bundle->first_ns = ns;
    bundle->last_ns = time_max(bundle->last_ns, ns);
    return ns;
}

/* The low six bits mean the same in every kernel. Above them, before Linux 4.14: 0x40 dead, 0x200 parked, 0x400 no
 * load, which with "uninterruptible" is an idle worker; since: 0x40 parked, 0x80 idle. Any other bit alone is
 * preemption. */
HOT SwitchReason switch_reason(uint64_t state) {
    if (state & 0x30)
        return LEFT_DEAD;
    if (state & 0x02)
        return state & 0x400 ? LEFT_SLEEPING : LEFT_UNINTERRUPTIBLE;
    return state & 0x2FF ? LEFT_SLEEPING : LEFT_RUNNABLE;
}

HOT ThreadLog *task_of(const FtraceBundle *bundle, uint64_t pid) {
    return record_task(bundle->reader, (int32_t)pid);
}

HOT ThreadLog *named_task(const FtraceBundle *bundle, int64_t ns, Field pid, Field comm) {
    ThreadLog *task = thread_log_at(task_of(bundle, pid.value), ns);
    record_task_comm(bundle->reader, task, ns, comm.bytes);
    return task;
}

typedef struct KernelRecord {
    int64_t ns;
    uint64_t pid, flags;
    Field fields[8];
} KernelRecord;

typedef void EventReader(const FtraceBundle *bundle, const KernelRecord *event);

static void read_switch(const FtraceBundle *bundle, const KernelRecord *event) {
    enum { PREVIOUS_COMM = 1, PREVIOUS_PID, PREVIOUS_STATE = 4, NEXT_COMM, NEXT_PID };
    const Field *fields = event->fields;
    ThreadLog *previous = named_task(bundle, event->ns, fields[PREVIOUS_PID], fields[PREVIOUS_COMM]);
    ThreadLog *next = named_task(bundle, event->ns, fields[NEXT_PID], fields[NEXT_COMM]);
    record_switch(bundle->reader, event->ns, bundle->cpu, previous, switch_reason(fields[PREVIOUS_STATE].value), next);
}

static void read_waking(const FtraceBundle *bundle, const KernelRecord *event) {
    enum { COMM = 1, PID };
    ThreadLog *woken = named_task(bundle, event->ns, event->fields[PID], event->fields[COMM]);
    record_waking(bundle->reader, event->ns, bundle->cpu, task_of(bundle, event->pid),
                  (event->flags & IN_INTERRUPT_FLAGS) != 0, woken);
}

/* The caller is an address, unless the config asked for symbols. */
static void read_blocked_reason(const FtraceBundle *bundle, const KernelRecord *event) {
    enum { PID = 1, CALLER, IO_WAIT };
    const Field *fields = event->fields;
    record_blocked_reason(bundle->reader, event->ns, task_of(bundle, fields[PID].value), fields[IO_WAIT].value != 0,
                          sequence_name(bundle->sequence, INTERNED_KERNEL_SYMBOL, fields[CALLER].value));
}

static void read_binder_send(const FtraceBundle *bundle, const KernelRecord *event) {
    enum { DEBUG_ID = 1, TO_PROCESS = 3, TO_THREAD, REPLY, CODE, FLAGS };
    const Field *fields = event->fields;
    record_binder_send(bundle->reader, event->ns, task_of(bundle, event->pid),
                       (BinderSend){.transaction = (uint32_t)fields[DEBUG_ID].value,
                                    .code = (uint32_t)fields[CODE].value,
                                    .flags = (uint32_t)fields[FLAGS].value,
                                    .to_pid = (uint32_t)fields[TO_PROCESS].value,
                                    .to_tid = (uint32_t)fields[TO_THREAD].value,
                                    .is_reply = fields[REPLY].value != 0});
}

static void read_binder_receive(const FtraceBundle *bundle, const KernelRecord *event) {
    enum { DEBUG_ID = 1 };
    record_binder_receive(bundle->reader, event->ns, task_of(bundle, event->pid),
                          (uint32_t)event->fields[DEBUG_ID].value);
}

static void read_reclaim_begin(const FtraceBundle *bundle, const KernelRecord *event) {
    record_direct_reclaim(bundle->reader, event->ns, task_of(bundle, event->pid), true);
}

static void read_reclaim_end(const FtraceBundle *bundle, const KernelRecord *event) {
    record_direct_reclaim(bundle->reader, event->ns, task_of(bundle, event->pid), false);
}

static void read_new_task(const FtraceBundle *bundle, const KernelRecord *event) {
    enum { PID = 1, COMM, CLONE_FLAGS };
    ThreadLog *task = task_of(bundle, event->fields[PID].value);
    record_new_task(bundle->reader, event->ns, task_of(bundle, event->pid), task, event->fields[COMM].bytes,
                    event->fields[CLONE_FLAGS].value);
}

static void read_rename(const FtraceBundle *bundle, const KernelRecord *event) {
    enum { PID = 1, NEW_COMM = 3 };
    /* Linux 6.14 left the pid out. */
    if (event->fields[PID].number)
        named_task(bundle, event->ns, event->fields[PID], event->fields[NEW_COMM]);
}

static void read_cpu_frequency(const FtraceBundle *bundle, const KernelRecord *event) {
    enum { KHZ = 1, CPU };
    record_cpu_frequency(bundle->reader, event->ns, event->fields[CPU].value, event->fields[KHZ].value);
}

static void read_cpu_limits(const FtraceBundle *bundle, const KernelRecord *event) {
    enum { LEAST_KHZ = 1, MOST_KHZ, CPU };
    const Field *fields = event->fields;
    record_cpu_limits(bundle->reader, event->ns, fields[CPU].value, fields[LEAST_KHZ].value, fields[MOST_KHZ].value);
}

static void read_gpu_frequency(const FtraceBundle *bundle, const KernelRecord *event) {
    enum { GPU = 1, KHZ };
    record_gpu_frequency(bundle->reader, event->ns, (uint32_t)event->fields[GPU].value, event->fields[KHZ].value);
}

static void read_kgsl_frequency(const FtraceBundle *bundle, const KernelRecord *event) {
    enum { KHZ = 1, GPU };
    record_gpu_frequency(bundle->reader, event->ns, (uint32_t)event->fields[GPU].value, event->fields[KHZ].value);
}

static void read_memory_total(const FtraceBundle *bundle, const KernelRecord *event) {
    enum { GPU = 1, PID, SIZE };
    const Field *fields = event->fields;
    record_gpu_memory(bundle->reader, event->ns, (uint32_t)fields[GPU].value, (uint32_t)fields[PID].value,
                      fields[SIZE].value);
}

static void read_temperature(const FtraceBundle *bundle, const KernelRecord *event) {
    enum { MILLIDEGREES = 2, ZONE = 4 };
    record_temperature(bundle->reader, event->ns, event->fields[ZONE].bytes,
                       field_int32(event->fields[MILLIDEGREES], 0));
}

static void read_cooling(const FtraceBundle *bundle, const KernelRecord *event) {
    enum { TARGET = 1, TYPE };
    record_cooling(bundle->reader, event->ns, event->fields[TYPE].bytes, event->fields[TARGET].value);
}

static void read_queued(const FtraceBundle *bundle, const KernelRecord *event) {
    ftrace_read_kgsl(bundle, event->ns, event->pid, KGSL_QUEUED, event->fields);
}

static void read_submitted(const FtraceBundle *bundle, const KernelRecord *event) {
    ftrace_read_kgsl(bundle, event->ns, event->pid, KGSL_SUBMITTED, event->fields);
}

static void read_retired(const FtraceBundle *bundle, const KernelRecord *event) {
    ftrace_read_kgsl(bundle, event->ns, event->pid, KGSL_RETIRED, event->fields);
}

/* By their fields in FtraceEvent. */
/* clang-format off */
#define EVENT_READERS(X) \
    X(4, read_switch) /* sched_switch */ \
    X(11, read_cpu_frequency) /* cpu_frequency */ \
    X(12, read_cpu_limits) /* cpu_frequency_limits */ \
    X(17, read_waking) /* sched_wakeup */ \
    X(18, read_blocked_reason) /* sched_blocked_reason */ \
    X(20, read_waking) /* sched_waking */ \
    X(46, read_reclaim_begin) /* mm_vmscan_direct_reclaim_begin */ \
    X(47, read_reclaim_end) /* mm_vmscan_direct_reclaim_end */ \
    X(50, read_binder_send) /* binder_transaction */ \
    X(51, read_binder_receive) /* binder_transaction_received */ \
    X(114, read_waking) /* sched_wakeup_new */ \
    X(235, read_new_task) /* task_newtask */ \
    X(236, read_rename) /* task_rename */ \
    X(332, read_gpu_frequency) /* gpu_frequency */ \
    X(340, read_memory_total) /* gpu_mem_total */ \
    X(341, read_temperature) /* thermal_temperature */ \
    X(342, read_cooling) /* cdev_update */ \
    X(509, read_kgsl_frequency) /* kgsl_gpu_frequency */ \
    X(534, read_queued) /* kgsl_adreno_cmdbatch_queued */ \
    X(535, read_submitted) /* kgsl_adreno_cmdbatch_submitted */ \
    X(537, read_retired) /* kgsl_adreno_cmdbatch_retired */
/* clang-format on */
enum { EVENT_GENERIC = 327 };

#define X(number, reader) [number] = (reader),
static EventReader *const event_readers[FTRACE_EVENT_NUMBERS] = {EVENT_READERS(X)};
#undef X

#define X(number, reader) [number] = true,
const bool ftrace_events_read[FTRACE_EVENT_NUMBERS] = {[EVENT_PRINT] = true, [EVENT_GENERIC] = true, EVENT_READERS(X)};
#undef X

__attribute__((noinline)) static void read_body(const FtraceBundle *bundle, int64_t ns, const DecodedEvent *decoded) {
    KernelRecord event = {.ns = ns, .pid = (uint64_t)decoded->pid, .flags = decoded->message.flags};
    wire_gather(decoded->message.body, &bundle->perfetto->damaged, event.fields, COUNT_OF(event.fields));
    event_readers[decoded->message.number](bundle, &event);
}

HOT ThreadLog *compact_task(const FtraceBundle *bundle, int64_t ns, const DecodedEvent *event) {
    ThreadLog *task = thread_log_at(record_task(bundle->reader, event->pid), ns);
    if (event->compact.comm < bundle->comms.count)
        record_task_name(task, ns, bundle->comms.items[event->compact.comm]);
    return task;
}

void ftrace_record_events(FtraceBundle *bundle, const DecodedEvent *events, size_t count) {
    enum { AHEAD = 8 };
    Reader *reader = bundle->reader;
    const Names *names = &reader->bundle->names;
    for (const DecodedEvent *event = events; event < events + count; event++) {
        if (events + count - event > AHEAD)
            names_prefetch(names, event[AHEAD].marker.name.digest);
        if (event->kind == DECODED_COMM) {
            NameId name = reader_hashed_name_id(reader, &event->comm);
            VECTOR_PUSH(bundle->comms, name);
            continue;
        }
        int64_t ns = event_time(bundle, event->timestamp);
        if (event->kind == DECODED_END)
            record_mark(reader, task_seen_at(record_task(reader, event->pid), ns), ns, MARK_END, (SliceName){0});
        else if (event->kind == DECODED_MARKER)
            record_marker(reader, ns, record_task(reader, event->pid), &event->marker);
        else if (event->kind == DECODED_COMPACT_SWITCH)
            record_switch(reader, ns, bundle->cpu, NULL, switch_reason(event->compact.detail),
                          compact_task(bundle, ns, event));
        else if (event->kind == DECODED_COMPACT_WAKING)
            record_waking(reader, ns, bundle->cpu, NULL, (event->compact.detail & IN_INTERRUPT_FLAGS) != 0,
                          compact_task(bundle, ns, event));
        else if (event->kind == DECODED_MESSAGE && event->message.number == EVENT_GENERIC)
            ftrace_read_generic(bundle, ns, (uint64_t)event->pid, event->message.body);
        else if (event->kind == DECODED_MESSAGE)
            read_body(bundle, ns, event);
    }
}
