#include "parsers/systrace/events.h"

#include "parsers/reader/kgsl.h"

/* Moves past the next `key`. A thread's name may hold spaces, so the fields cannot be split at those. */
HOT bool skip_to(Text *fields, const char *key, Text *before) {
    size_t size = strlen(key);
    const char *end = fields->data + fields->size;
    for (const char *at = fields->data; (at = memchr(at, '=', (size_t)(end - at))); at++) {
        if ((size_t)(at + 1 - fields->data) >= size && memcmp(at + 1 - size, key, size) == 0) {
            if (before)
                *before = (Text){fields->data, (size_t)(at + 1 - size - fields->data)};
            *fields = (Text){at + 1, (size_t)(end - at - 1)};
            return true;
        }
    }
    return false;
}

HOT bool take_number(Text *fields, const char *key, uint64_t *value) {
    return skip_to(fields, key, NULL) && text_take_unsigned(fields, value);
}

static bool take_hexadecimal(Text *fields, const char *key, uint64_t *value) {
    if (!skip_to(fields, key, NULL))
        return false;
    text_take(fields, "0x");
    return text_take_hexadecimal(fields, value);
}

/* NAME pid=123, from just after `comm=` */
HOT ThreadLog *take_task(const TextEvent *event, Text *fields, const char *pid_key) {
    Text comm;
    uint64_t pid;
    if (!skip_to(fields, pid_key, &comm) || !text_take_unsigned(fields, &pid))
        return NULL;
    ThreadLog *task = record_task(event->reader, (int32_t)pid);
    record_task_comm(event->reader, task, event->ns, comm);
    return task;
}

/* R, R+, S, D, D|K, I, x… An idle worker is I, and D|N before Linux 4.14. */
static SwitchReason switch_reason(Text state) {
    switch (state.size ? state.data[0] : 'S') {
    case 'R':
        return LEFT_RUNNABLE;
    case 'D':
        return text_holds(text_take_word(&state), "N") ? LEFT_SLEEPING : LEFT_UNINTERRUPTIBLE;
    case 'X':
    case 'Z':
    case 'x':
        return LEFT_DEAD;
    default:
        return LEFT_SLEEPING;
    }
}

/* prev_comm=adbd prev_pid=14582 prev_prio=120 prev_state=S ==> next_comm=swapper/0 next_pid=0 next_prio=120 */
static bool read_switch(const TextEvent *event, Text fields) {
    ThreadLog *previous = text_take(&fields, "prev_comm=") ? take_task(event, &fields, " prev_pid=") : NULL;
    if (!previous || !skip_to(&fields, " prev_state=", NULL))
        return false;
    SwitchReason reason = switch_reason(fields);
    ThreadLog *next = skip_to(&fields, " next_comm=", NULL) ? take_task(event, &fields, " next_pid=") : NULL;
    if (next)
        record_switch(event->reader, event->ns, event->cpu, previous, reason, next);
    return next != NULL;
}

/* comm=kworker/5:0 pid=6371 prio=120 target_cpu=005 */
static bool read_waking(const TextEvent *event, Text fields) {
    ThreadLog *woken = text_take(&fields, "comm=") ? take_task(event, &fields, " pid=") : NULL;
    if (woken)
        record_waking(event->reader, event->ns, event->cpu, event->task, event->in_interrupt, woken);
    return woken != NULL;
}

/* pid=6371 iowait=0 caller=worker_thread+0x368/0x458 */
static bool read_blocked_reason(const TextEvent *event, Text fields) {
    uint64_t pid, io_wait;
    if (!take_number(&fields, "pid=", &pid) ||
        !(take_number(&fields, "iowait=", &io_wait) || take_number(&fields, "io_wait=", &io_wait)))
        return false;
    Text caller = skip_to(&fields, "caller=", NULL) ? text_take_word(&fields) : text_of("");
    text_split(caller, "+", &caller, NULL);
    bool is_named = caller.size && !is_digit(caller.data[0]);
    record_blocked_reason(event->reader, event->ns, record_task(event->reader, (int32_t)pid), io_wait != 0,
                          is_named ? reader_name_id(event->reader, caller) : 0);
    return true;
}

/* transaction=34312626 dest_node=0 dest_proc=25523 dest_thread=25653 reply=1 flags=0x0 code=0x0 */
static bool read_binder_send(const TextEvent *event, Text fields) {
    uint64_t id, pid, tid, reply, flags, code;
    if (!take_number(&fields, "transaction=", &id) || !take_number(&fields, "dest_proc=", &pid) ||
        !take_number(&fields, "dest_thread=", &tid) || !take_number(&fields, "reply=", &reply) ||
        !take_hexadecimal(&fields, "flags=", &flags) || !take_hexadecimal(&fields, "code=", &code))
        return false;
    record_binder_send(
        event->reader, event->ns, event->task,
        (BinderSend){(uint32_t)id, (uint32_t)code, (uint32_t)flags, (uint32_t)pid, (uint32_t)tid, reply != 0});
    return true;
}

static bool read_binder_receive(const TextEvent *event, Text fields) {
    uint64_t id;
    if (!take_number(&fields, "transaction=", &id))
        return false;
    record_binder_receive(event->reader, event->ns, event->task, (uint32_t)id);
    return true;
}

static bool read_reclaim_begin(const TextEvent *event, Text fields) {
    (void)fields;
    record_direct_reclaim(event->reader, event->ns, event->task, true);
    return true;
}

static bool read_reclaim_end(const TextEvent *event, Text fields) {
    (void)fields;
    record_direct_reclaim(event->reader, event->ns, event->task, false);
    return true;
}

/* pid=7952 comm=main clone_flags=3d0f00 oom_score_adj=0 */
static bool read_new_task(const TextEvent *event, Text fields) {
    uint64_t pid, flags;
    Text comm;
    if (!take_number(&fields, "pid=", &pid) || !text_take(&fields, " comm=") ||
        !text_split(fields, " clone_flags=", &comm, NULL) || !take_hexadecimal(&fields, " clone_flags=", &flags))
        return false;
    ThreadLog *task = record_task(event->reader, (int32_t)pid);
    record_new_task(event->reader, event->ns, event->task, task, comm, flags);
    return true;
}

/* pid=7952 oldcomm=main newcomm=RenderThread oom_score_adj=0. Linux 6.14 left the pid out. */
static bool read_rename(const TextEvent *event, Text fields) {
    uint64_t pid;
    if (!text_take(&fields, "pid="))
        return true;
    if (!text_take_unsigned(&fields, &pid) || !skip_to(&fields, " newcomm=", NULL))
        return false;
    text_split(fields, " oom_score_adj=", &fields, NULL);
    record_task_comm(event->reader, record_task(event->reader, (int32_t)pid), event->ns, fields);
    return true;
}

/* state=1785600 cpu_id=0 */
static bool read_cpu_frequency(const TextEvent *event, Text fields) {
    uint64_t khz, cpu;
    if (!take_number(&fields, "state=", &khz) || !take_number(&fields, "cpu_id=", &cpu))
        return false;
    record_cpu_frequency(event->reader, event->ns, cpu, khz);
    return true;
}

/* min=1708800 max=1785600 cpu_id=0 */
static bool read_cpu_limits(const TextEvent *event, Text fields) {
    uint64_t least, most, cpu;
    if (!(take_number(&fields, "min=", &least) || take_number(&fields, "min_freq=", &least)) ||
        !(take_number(&fields, "max=", &most) || take_number(&fields, "max_freq=", &most)) ||
        !take_number(&fields, "cpu_id=", &cpu))
        return false;
    record_cpu_limits(event->reader, event->ns, cpu, least, most);
    return true;
}

/* Drivers each define this event: state=585000 gpu_id=0, or gpu_freq=585000Khz gpu_id=0 */
static bool read_gpu_frequency(const TextEvent *event, Text fields) {
    uint64_t khz, gpu;
    Text again = fields;
    if (!take_number(&fields, "state=", &khz) && !take_number(&fields, "gpu_freq=", &khz))
        return false;
    record_gpu_frequency(event->reader, event->ns, take_number(&again, "gpu_id=", &gpu) ? (uint32_t)gpu : 0, khz);
    return true;
}

/* gpu_id=0 pid=1286 size=8138752 */
static bool read_gpu_memory(const TextEvent *event, Text fields) {
    uint64_t gpu, pid, bytes;
    if (!take_number(&fields, "gpu_id=", &gpu) || !take_number(&fields, "pid=", &pid) ||
        !take_number(&fields, "size=", &bytes))
        return false;
    record_gpu_memory(event->reader, event->ns, (uint32_t)gpu, (uint32_t)pid, bytes);
    return true;
}

/* thermal_zone=cpu-1-0-usr id=7 temp_prev=41000 temp=42500 */
static bool read_temperature(const TextEvent *event, Text fields) {
    Text zone;
    int64_t millidegrees;
    if (!text_take(&fields, "thermal_zone=") || !skip_to(&fields, " id=", &zone) || !skip_to(&fields, " temp=", NULL) ||
        !text_take_integer(&fields, &millidegrees))
        return false;
    record_temperature(event->reader, event->ns, zone, millidegrees);
    return true;
}

/* type=thermal-cpufreq-4 target=2 */
static bool read_cooling(const TextEvent *event, Text fields) {
    Text device;
    uint64_t level;
    if (!text_take(&fields, "type=") || !skip_to(&fields, " target=", &device) || !text_take_unsigned(&fields, &level))
        return false;
    record_cooling(event->reader, event->ns, device, level);
    return true;
}

/* ctx=3 ts=7836 inflight=2 recovery=none. Some drivers put a comma after each. */
static bool read_kgsl(const TextEvent *event, Text fields) {
    KgslKind kind = kgsl_kind_of(event->name);
    const KgslLayout *layout = &kgsl_layouts[kind];
    uint64_t values[KGSL_FIELDS] = {0};
    size_t required = 0;
    for (Text word, key; (word = text_take_word(&fields)).size;)
        for (size_t i = 0; i < KGSL_FIELDS && layout->fields[i].printed; i++) {
            Text value;
            if (text_split(word, "=", &key, &value) && text_is(key, layout->fields[i].printed) &&
                text_take_unsigned(&value, &values[i]))
                required += i < layout->required;
        }
    if (required >= layout->required)
        record_kgsl(event->reader, event->ns, event->task, kind, values);
    return required >= layout->required;
}

TextEventReader *text_event_reader(Text name) {
#define EVENT(name, read)                                                                                              \
    { {name, sizeof(name) - 1}, read }
    static const struct {
        Text name;
        TextEventReader *read;
    } kinds[] = {
        EVENT("sched_switch", read_switch),
        EVENT("sched_waking", read_waking),
        EVENT("sched_wakeup", read_waking),
        EVENT("sched_blocked_reason", read_blocked_reason),
        EVENT("binder_transaction", read_binder_send),
        EVENT("binder_transaction_received", read_binder_receive),
        EVENT("cpu_frequency", read_cpu_frequency),
        EVENT("cpu_frequency_limits", read_cpu_limits),
        EVENT("sched_wakeup_new", read_waking),
        EVENT("task_newtask", read_new_task),
        EVENT("task_rename", read_rename),
        EVENT("mm_vmscan_direct_reclaim_begin", read_reclaim_begin),
        EVENT("mm_vmscan_direct_reclaim_end", read_reclaim_end),
        EVENT("gpu_frequency", read_gpu_frequency),
        EVENT("kgsl_gpu_frequency", read_gpu_frequency),
        EVENT("gpu_mem_total", read_gpu_memory),
        EVENT("thermal_temperature", read_temperature),
        EVENT("cdev_update", read_cooling),
    };
#undef EVENT
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if (kinds[i].name.size == name.size && memcmp(kinds[i].name.data, name.data, name.size) == 0)
            return kinds[i].read;
    return kgsl_kind_of(name) < KGSL_KIND_COUNT ? read_kgsl : NULL;
}
