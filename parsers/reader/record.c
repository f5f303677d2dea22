/* The recording functions that every kind of trace shares. */
#include "parsers/reader/kgsl.h"
#include "parsers/support/parallel.h"

enum { MOST_SUFFIX_DIGITS = 18, SAMPLES_FOR_A_WORKER = 50000 };

Text take_slice_suffix(Text name, const Limits *limits, uint64_t *suffix) {
    size_t base = name.size;
    uint64_t number = 0;
    for (uint64_t scale = 1; base && is_digit(name.data[base - 1]) && name.size - base <= MOST_SUFFIX_DIGITS;
         scale *= 10)
        number += scale * (uint64_t)(name.data[--base] - '0');
    size_t digits = name.size - base;
    /* Only a number that prints back the same. */
    *suffix = 0;
    if (!digits || !base || digits > MOST_SUFFIX_DIGITS || (digits > 1 && name.data[base] == '0') ||
        name.size > limits->name_bytes)
        return name;
    bool is_negative = number && base > 2 && name.data[base - 1] == '-' && name.data[base - 2] == ' ';
    base -= is_negative;
    bool is_spaced = base > 1 && name.data[base - 1] == ' ';
    *suffix = (fold_sign(is_negative ? -(int64_t)number : (int64_t)number) << 1 | is_spaced) + 1;
    return text_first(name, base - is_spaced);
}

SliceName slice_name_of(Reader *reader, Text name, NameId category) {
    SliceName split = {.category = category};
    split.base = reader_name_id(reader, take_slice_suffix(name, &reader->bundle->limits, &split.suffix));
    return split;
}

static ThreadLog *claim_thread(Reader *reader, Key key, Label pid, Label tid) {
    ThreadRecords *records = &reader->capture->threads;
    size_t index = map_claim(&records->thread_index, key, records->threads.count);
    if (index == records->threads.count) {
        ThreadLog *thread = ARENA_NEW(&reader->bundle->arena, ThreadLog);
        *thread = (ThreadLog){.last = thread,
                              .last_after_ns = INT64_MIN,
                              .pid = pid,
                              .tid = tid,
                              .index = (uint32_t)index,
                              .named_ns = UNKNOWN,
                              .first_ns = INT64_MAX,
                              .born_ns = UNKNOWN};
        VECTOR_PUSH(records->threads, thread);
        /* A thread weighs as much as many events, and an input can name one in a few bytes. */
        reader_keep(reader, sizeof *thread);
    }
    return records->threads.items[index];
}

ThreadLog *record_thread(Reader *reader, Label pid, Label tid) {
    const int64_t identity[] = {pid.number, pid.text, tid.number, tid.text};
    return claim_thread(reader, key_of_bytes(identity, sizeof identity), pid, tid);
}

ThreadLog *find_task(Reader *reader, int64_t tid) {
    ThreadRecords *records = &reader->capture->threads;
    if (!records->recent_tasks)
        records->recent_tasks = allocate(RECENT_TASKS, sizeof *records->recent_tasks);
    ThreadLog *task = claim_thread(reader, KEY(0, tid), NO_LABEL, NUMBER_LABEL(tid));
    task->is_kernel_task = true;
    return records->recent_tasks[(uint64_t)tid % RECENT_TASKS] = task;
}

/* Another CPU's events may have been read first, so the old holder can have slices of the new. */
static void hand_over_slices(ThreadLog *old, ThreadLog *new) {
    Journal both = old->slices;
    if (time_max(both.reach_ns, both.series.last_ns) < new->born_ns)
        return;
    Merge merge = {0};
    old->slices = (Journal){0};
    merge_add(&merge, &both, 0);
    for (Cursor *cursor; (cursor = merge_next(&merge));) {
        uint64_t numbers[4] = {cursor_take(cursor)};
        size_t count = 1 + ((numbers[0] & MARK_MASK) == MARK_COMPLETE) + (numbers[0] & HEAD_HAS_DETAIL ? 2 : 0);
        for (size_t i = 1; i < count; i++)
            numbers[i] = cursor_take(cursor);
        journal_append(merge.ns < new->born_ns ? &old->slices : &new->slices, merge.ns, numbers, count);
    }
}

ThreadLog *task_born_at(Reader *reader, ThreadLog *task, int64_t ns) {
    enum { MOST_HOLDERS = 64 };
    ThreadLog *first = task;
    task = thread_log_at(task, ns);
    /* Two CPUs' clocks can put a thread's first event a little before its birth. */
    if (task->later || task->earlier_holders + 1 == MOST_HOLDERS || time_subtract(ns, task->first_ns) <= MILLISECOND_NS)
        return task;
    ThreadLog *new = task->later =
        claim_thread(reader, KEY(task->earlier_holders + 1, task->tid.number), NO_LABEL, task->tid);
    new->is_kernel_task = true;
    new->earlier_holders = task->earlier_holders + 1;
    new->born_ns = new->first_ns = ns;
    first->last_after_ns = ns - 1;
    if (task != first)
        task->last_after_ns = INT64_MAX;
    first->last = new;
    if (task->named_ns >= ns) {
        record_task_name(new, task->named_ns, task->name);
        task->name = 0;
    }
    hand_over_slices(task, new);
    return new;
}

static bool is_real(Reader *reader, int64_t ns) {
    if (ns > -TRACE_TIME_LIMIT_NS && ns < TRACE_TIME_LIMIT_NS)
        return true;
    reader_report(reader, DIAGNOSTIC_trace_time_invalid, "an event has no time, or one that cannot be real");
    return false;
}

bool record_time(Reader *reader, int64_t ns) {
    Capture *capture = reader->capture;
    if (!is_real(reader, ns))
        return false;
    capture->start_ns = time_min(capture->start_ns, ns);
    capture->end_ns = time_max(capture->end_ns, ns);
    return true;
}

void record_begin(Reader *reader, ThreadLog *thread, int64_t ns, SliceName name) {
    record_mark(reader, thread, ns, MARK_BEGIN, name);
}

void record_end(Reader *reader, ThreadLog *thread, int64_t ns) {
    record_mark(reader, thread, ns, MARK_END, (SliceName){0});
}

void record_instant(Reader *reader, ThreadLog *thread, int64_t ns, SliceName name) {
    record_mark(reader, thread, ns, MARK_INSTANT, name);
}

void record_complete(Reader *reader, ThreadLog *thread, int64_t ns, int64_t duration_ns, SliceName name) {
    if (duration_ns < 0)
        record_mark(reader, thread, ns, MARK_UNFINISHED, name);
    else if (is_real(reader, ns) && record_time(reader, time_add(ns, duration_ns)) &&
             record_admits(reader, ns, NEED_THREADS))
        journal_append(&thread->slices, ns,
                       NUMBERS(slice_head(MARK_COMPLETE, name) | HEAD_HAS_DETAIL, (uint64_t)duration_ns, name.suffix,
                               name.category));
}

void record_async(Reader *reader, int64_t ns, const AsyncEvent *event) {
    if (!record_admits(reader, ns, NEED_THREADS))
        return;
    Journal *journal = &reader->capture->threads.async;
    uint64_t key = key_of_bytes(&event->key, sizeof event->key).first;
    if (event->phase == ASYNC_END)
        journal_append(journal, ns, NUMBERS(ASYNC_END, key));
    else
        journal_append(journal, ns,
                       NUMBERS(event->phase, key, event->thread ? event->thread->index + UINT64_C(1) : 0,
                               event->pid.text, pack_label_number(event->pid), event->id.text,
                               pack_label_number(event->id), event->name.base, event->name.suffix, event->name.category,
                               event->track));
}

Counter *record_counter(Reader *reader, const char *group, NameId name, int64_t pid) {
    Capture *capture = reader->capture;
    Names *names = &reader->bundle->names;
    /* Equal literals in two files need not share an address, so the group counts by its text. */
    uint32_t group_hash = 0;
    for (const char *at = group; *at; at++)
        group_hash = group_hash * 31 + (unsigned char)*at;
    Key key = KEY((uint64_t)group_hash << 32 | name, pid);
    size_t index = map_claim(&capture->threads.counter_index, key, capture->counters.count);
    if (index == capture->counters.count) {
        const char *text = name ? names_string(names, name) : names_intern(names, text_of(group));
        capture_add_counter(reader->bundle, capture, names_intern(names, text_of(group)), text)->pid = pid;
        reader_keep(reader, sizeof(Counter));
    }
    return capture->counters.items[index];
}

void record_sample(Reader *reader, Counter *counter, int64_t ns, double value) {
    if (record_admits(reader, ns, NEED_COUNTERS | NEED_THREADS))
        samples_append(&counter->samples, (Sample){ns, value});
}

/* Through a journal, since samples of one time must keep their order. */
static void sort_samples(void *counters, size_t job, size_t worker) {
    (void)worker;
    Counter *counter = ((Counter **)counters)[job];
    if (strcmp(counter->group, "gpu") == 0 || samples_are_in_order(counter->samples))
        return;
    Journal journal = {0};
    FOR_EACH_SAMPLE(sample, counter->samples) {
        uint64_t bits;
        memcpy(&bits, &sample->value, sizeof bits);
        journal_append(&journal, sample->ts_ns, NUMBERS(bits));
    }
    Merge merge = {0};
    merge_add(&merge, &journal, 0);
    samples_free(&counter->samples);
    for (Cursor *cursor; (cursor = merge_next(&merge));) {
        uint64_t bits = cursor_take(cursor);
        Sample sample = {.ts_ns = merge.ns};
        memcpy(&sample.value, &bits, sizeof bits);
        samples_append(&counter->samples, sample);
    }
}

/* What an app is called between its fork and the moment that it takes its own name. */
static bool is_provisional(const char *name) {
    Text text = text_of(name);
    return text_starts(text, "zygote") || text_starts(text, "usap") || text_is(text, "<pre-initialized>") ||
           text_is(text, "main");
}

static void name_processes(Reader *reader) {
    Capture *capture = reader->capture;
    Map named = {0};
    for (size_t i = 0; i < capture->processes.count; i++)
        map_put(&named, KEY(capture->processes.items[i].pid, 0), i);
    FOR_EACH(each, capture->threads.threads) {
        ThreadLog *task = *each;
        if (!known(task->pid.number) && task->sibling)
            task->pid = task->sibling->pid;
        if (task->is_kernel_task && known(task->pid.number))
            map_claim(&named, KEY(task->pid.number, 1), 0);
    }
    FOR_EACH(each, capture->threads.threads) {
        ThreadLog *task = *each;
        int64_t tid = task->tid.number;
        if (!task->is_kernel_task || tid <= 0)
            continue;
        if (!known(task->pid.number) && map_get(&named, KEY(tid, 1)) != NO_INDEX)
            task->pid = task->tid;
        if (task->pid.number != tid || !task->name)
            continue;
        const char *name = names_string(&reader->bundle->names, task->name);
        size_t index = map_get(&named, KEY(tid, 0));
        if (index == NO_INDEX || (is_provisional(capture->processes.items[index].name) && !is_provisional(name)))
            VECTOR_PUSH(capture->processes, (ProcessName){tid, name});
    }
    map_free(&named);
}

void record_finish(Reader *reader) {
    const ThreadRecords *records = &reader->capture->threads;
    if (!records->threads.count && !records->counter_index.count)
        return;
    uint64_t samples = 0;
    FOR_EACH(counter, reader->capture->counters)
        samples += (*counter)->samples.count;
    parallel_run(parallel_workers(samples, SAMPLES_FOR_A_WORKER), reader->capture->counters.count, sort_samples,
                 reader->capture->counters.items);
    name_processes(reader);
    kgsl_finish(reader);
    free(reader->capture->threads.recent_tasks);
    reader->capture->threads.recent_tasks = NULL;
}
