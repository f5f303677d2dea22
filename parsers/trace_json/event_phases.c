/* What each phase records. */
#include <inttypes.h>
#include <stdio.h>

#include "parsers/reader/flutter_marks.h"
#include "parsers/reader/record.h"
#include "parsers/trace_json/event.h"

/* A batch keeps its names for its next events, up to this many. */
enum { MOST_NAMES_KEPT = 4096 };

typedef struct Recording {
    EventBatch *batch;
    Reader *reader;
    ThreadLog *thread; /* of the latest event */
} Recording;

static Text batch_name(const EventBatch *batch, NameId id) {
    return batch->names.texts.items[id - 1];
}

HOT NameId bundle_id(const Recording *recording, NameId id) {
    NameId *known_id = &recording->batch->bundle_ids.items[id];
    if (id && !*known_id)
        *known_id = reader_name_id(recording->reader, batch_name(recording->batch, id));
    return *known_id;
}

HOT Label label_of(const Recording *recording, Label label) {
    return (Label){label.number, bundle_id(recording, label.text)};
}

HOT SliceName name_of(const Recording *recording, const Event *event) {
    NameId category = bundle_id(recording, event->name.category);
    return (SliceName){bundle_id(recording, event->name.base), category, event->name.suffix};
}

static bool labels_are_equal(Label left, Label right) {
    return left.number == right.number && left.text == right.text;
}

static ThreadLog *thread_of(Recording *recording, const Event *event) {
    Label pid = label_of(recording, event->pid), tid = label_of(recording, event->tid);
    const ThreadLog *latest = recording->thread;
    if (!latest || !labels_are_equal(latest->pid, pid) || !labels_are_equal(latest->tid, tid))
        recording->thread = record_thread(recording->reader, pid, tid);
    return recording->thread;
}

static Text key_of(const EventBatch *batch, const Event *event, size_t index) {
    const EventArgument *argument = &batch->arguments.items[event->first_argument + index];
    return (Text){batch->texts.items + argument->key_at, argument->key_size};
}

static Text value_of(const EventBatch *batch, const Event *event, size_t index) {
    Text key = key_of(batch, event, index);
    return (Text){key.data + key.size, batch->arguments.items[event->first_argument + index].value_size};
}

/* Nestable events pair by category, scope and id. The older S and F also pair by name. */
static void record_async_phase(Recording *recording, const Event *event, AsyncPhase phase) {
    SliceName name = name_of(recording, event);
    bool is_by_name = event->phase < 'a';
    Label pid = label_of(recording, event->pid), id = label_of(recording, event->id);
    Label owner = event->id_is_local ? pid : NO_LABEL;
    const uint64_t identity[] = {
        name.category,          event->scope, (uint64_t)id.number,        id.text,
        (uint64_t)owner.number, owner.text,   is_by_name ? name.base : 0, is_by_name ? name.suffix : 0};
    const ThreadLog *thread = labels_are_equal(event->tid, NO_LABEL) ? NULL : thread_of(recording, event);
    record_async(recording->reader, event->ts_ns,
                 &(AsyncEvent){phase, key_of_bytes(identity, sizeof identity), thread, pid, id, name, 0});
}

/* A counter for each number in `args`, named as Perfetto names it. */
static void record_counters(const EventBatch *batch, const Event *event, Reader *reader) {
    char number[24] = "";
    if (event->name.suffix)
        snprintf(number, sizeof number, "%s%" PRId64, suffix_is_spaced(event->name.suffix) ? " " : "",
                 suffix_number(event->name.suffix));
    const char *id = names_string(&batch->names, event->id.text), *base = names_string(&batch->names, event->name.base);
    char *title = known(event->id.number) ? format_string("%s%s id: %" PRId64, base, number, event->id.number)
                                          : format_string("%s%s%s%s", base, number, id ? " id: " : "", id ? id : "");
    for (size_t i = 0; i < event->argument_count; i++) {
        char *end;
        Text text = value_of(batch, event, i);
        double value = strtod(text.data, &end);
        if (*end || !text.size)
            continue;
        char *name = format_string("%s %.*s", title, TEXT_ARGUMENTS(key_of(batch, event, i)));
        record_sample(reader,
                      record_counter(reader, "track_event", reader_name_id(reader, text_of(name)), event->pid.number),
                      event->ts_ns, value);
        free(name);
    }
    free(title);
}

static void record_metadata(Recording *recording, const Event *event) {
    const EventBatch *batch = recording->batch;
    Reader *reader = recording->reader;
    for (size_t i = 0; i < event->argument_count; i++) {
        Text name = batch_name(batch, event->name.base), value = value_of(batch, event, i);
        if (event->name.suffix || !text_is(key_of(batch, event, i), "name"))
            continue;
        if (text_is(name, "thread_name"))
            thread_of(recording, event)->name = reader_name_id(reader, value);
        else if (text_is(name, "process_name") && known(event->pid.number) && reader_keep(reader, 1))
            VECTOR_PUSH(reader->capture->processes, (ProcessName){event->pid.number, reader_name(reader, value)});
    }
}

static void record_flutter_arguments(const EventBatch *batch, const Event *event, Reader *reader) {
    FlutterArguments arguments = NO_FLUTTER_ARGUMENTS;
    for (size_t i = 0; i < event->argument_count; i++)
        flutter_take_argument(&arguments, key_of(batch, event, i), value_of(batch, event, i));
    record_flutter_mark(reader, event->flutter, event->ts_ns, arguments);
}

static void record_event(Recording *recording, const Event *event) {
    Reader *reader = recording->reader;
    if (event->argument_count && (event->phase == 'B' || event->phase == 'X'))
        record_flutter_arguments(recording->batch, event, reader);
    switch (event->phase) {
    case 'B':
        record_begin(reader, thread_of(recording, event), event->ts_ns, name_of(recording, event));
        break;
    case 'E':
        record_end(reader, thread_of(recording, event), event->ts_ns);
        break;
    case 'X':
        record_complete(reader, thread_of(recording, event), event->ts_ns, event->duration_ns,
                        name_of(recording, event));
        break;
    case 'I':
    case 'i':
    case 'R':
        record_instant(reader, thread_of(recording, event), event->ts_ns, name_of(recording, event));
        break;
    case 'b':
    case 'S':
        record_async_phase(recording, event, ASYNC_BEGIN);
        break;
    case 'e':
    case 'F':
        record_async_phase(recording, event, ASYNC_END);
        break;
    case 'n':
    case 'T':
    case 'p':
        record_async_phase(recording, event, ASYNC_INSTANT);
        break;
    case 'C':
        if (event->argument_count)
            record_counters(recording->batch, event, reader);
        break;
    case 'M':
        record_metadata(recording, event);
        break;
    default: /* flows, samples and object snapshots give no slice */
        break;
    }
}

void event_batch_record(EventBatch *batch, Reader *reader) {
    Recording recording = {batch, reader, NULL};
    while (batch->bundle_ids.count <= batch->names.texts.count)
        VECTOR_PUSH(batch->bundle_ids, 0);
    for (size_t i = 0; i < batch->events.count && !reader->stopped; i++) {
        reader->offset = &batch->events.items[i].offset;
        record_event(&recording, &batch->events.items[i]);
    }
    reader->offset = NULL;
    batch->events.count = batch->arguments.count = batch->texts.count = 0;
    if (batch->names.texts.count > MOST_NAMES_KEPT) {
        names_free(&batch->names);
        batch->bundle_ids.count = 0;
    }
}
