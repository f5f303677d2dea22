/* Bundles of the kernel's events, one CPU's at a time. These are most of a trace, so they go straight into the
 * capture's journals, on BOOTTIME. */
#include "parsers/perfetto/ftrace.h"

enum { FTRACE_CLOCK_MONO_RAW = 4 };

typedef struct CpuProgress {
    int64_t last_ns;  /* of its events so far; or UNKNOWN */
    uint64_t drops;   /* of the sequence, when its last bundle came */
    int64_t since_ns; /* the end of the bundle before its first, which a ring buffer overwrote; or UNKNOWN */
} CpuProgress;

/* A copy of a bundle whose clock no snapshot had tied to BOOTTIME yet. */
typedef struct HeldBundle {
    Text bytes;
    size_t sequence;
} HeldBundle;

typedef struct Ftrace {
    VECTOR(CpuProgress) cpus;
    uint32_t sequence;
    uint64_t drops;
    int64_t first_ns;
    Hops to_boot; /* by the bundles' own snapshots */
    VECTOR(HeldBundle) held;
    Arena held_bytes;
} Ftrace;

static void note_progress(const FtraceBundle *bundle, const Field *fields) {
    Ftrace *ftrace = bundle->perfetto->ftrace;
    VECTOR_RESERVE(ftrace->cpus, bundle->cpu + (size_t)1);
    while (ftrace->cpus.count <= bundle->cpu)
        VECTOR_PUSH(ftrace->cpus, (CpuProgress){UNKNOWN, 0, UNKNOWN});
    CpuProgress *cpu = &ftrace->cpus.items[bundle->cpu];
    uint64_t previous_end = fields[BUNDLE_PREVIOUS_END].value ?: fields[BUNDLE_LAST_READ].value;
    int64_t previous_ns = previous_end ? on_boottime(bundle->hops, previous_end) : UNKNOWN;
    bool is_first = !known(cpu->last_ns);
    bool follows_drop = !is_first && cpu->drops != ftrace->drops && (!known(previous_ns) || previous_ns > cpu->last_ns);
    if (fields[BUNDLE_LOST_EVENTS].value || follows_drop) {
        int64_t end_ns = known_or(bundle->first_ns, cpu->last_ns);
        if (known(end_ns))
            record_loss(bundle->reader, (LostEvents){bundle->cpu, cpu->last_ns, end_ns});
    } else if (is_first && previous_ns < bundle->first_ns) {
        cpu->since_ns = previous_ns;
    }
    cpu->drops = ftrace->drops;
    cpu->last_ns = time_max(cpu->last_ns, bundle->last_ns);
    ftrace->first_ns = time_min(ftrace->first_ns, bundle->first_ns);
}

/* NULL for BOOTTIME, and empty while the clock is not known. */
static const Hops *hops_of(Perfetto *perfetto, const Field *fields) {
    Hops *own = &perfetto->ftrace->to_boot;
    if (!fields[BUNDLE_CLOCK].value)
        return NULL;
    Hop hop = {(int64_t)fields[BUNDLE_FTRACE_TIMESTAMP].value, (int64_t)fields[BUNDLE_BOOT_TIMESTAMP].value};
    if (hop.from_ns && hop.to_ns && (!own->count || VECTOR_LAST(*own)->from_ns < hop.from_ns))
        VECTOR_PUSH(*own, hop);
    return fields[BUNDLE_CLOCK].value == FTRACE_CLOCK_MONO_RAW && !own->count ? &perfetto->clocks.raw_to_boot : own;
}

/* A bundle that was not decoded ahead is decoded and recorded a few events at a time. */
typedef struct Piecemeal {
    Decoder decoder;
    FtraceBundle *bundle;
    DecodedEvent events[128];
} Piecemeal;

static void record_piece(Decoder *decoder) {
    Piecemeal *piecemeal = (Piecemeal *)decoder;
    ftrace_record_events(piecemeal->bundle, piecemeal->events, (size_t)(decoder->next - piecemeal->events));
    decoder->next = piecemeal->events;
}

static void decode_and_record(FtraceBundle *bundle, Text message, Field *fields) {
    Piecemeal piecemeal;
    piecemeal.bundle = bundle;
    piecemeal.decoder = (Decoder){&bundle->reader->bundle->limits, piecemeal.events,
                                  piecemeal.events + COUNT_OF(piecemeal.events), record_piece, false};
    ftrace_decode_compact(&piecemeal.decoder, fields[BUNDLE_COMPACT].bytes);
    ftrace_decode_whole(&piecemeal.decoder, message, fields);
    record_piece(&piecemeal.decoder);
    bundle->perfetto->damaged |= piecemeal.decoder.damaged;
}

/* Returns false, having read nothing, if the bundle's clock is not known. `decoded` may be NULL. */
static bool read_bundle(Perfetto *perfetto, const Sequence *sequence, Text message, const DecodedBundle *decoded) {
    Field gathered[BUNDLE_FIELDS] = {0};
    if (!decoded)
        wire_gather(message, &perfetto->damaged, gathered, BUNDLE_FIELDS);
    const Field *fields = decoded ? decoded->fields : gathered;
    if (fields[BUNDLE_CPU].value >= MOST_CPUS) {
        perfetto->damaged = true;
        return true;
    }
    Reader *reader = perfetto->reader;
    FtraceBundle bundle = {perfetto, reader,  sequence, (uint32_t)fields[BUNDLE_CPU].value, hops_of(perfetto, fields),
                           UNKNOWN,  UNKNOWN, {0}};
    if (bundle.hops && !bundle.hops->count)
        return false;
    if (decoded) {
        ftrace_record_events(&bundle, decoded->events + decoded->whole_count, decoded->count - decoded->whole_count);
        ftrace_record_events(&bundle, decoded->events, decoded->whole_count);
    } else {
        decode_and_record(&bundle, message, gathered);
    }
    VECTOR_FREE(bundle.comms);
    if (known(bundle.first_ns) && record_time(reader, bundle.first_ns))
        record_time(reader, bundle.last_ns);
    note_progress(&bundle, fields);
    return true;
}

void read_ftrace_bundle(Perfetto *perfetto, const Packet *packet, Text message) {
    if (!perfetto->ftrace) {
        perfetto->ftrace = allocate(1, sizeof *perfetto->ftrace);
        perfetto->ftrace->first_ns = UNKNOWN;
    }
    Ftrace *ftrace = perfetto->ftrace;
    ftrace->sequence = packet->sequence->id;
    if (!read_bundle(perfetto, packet->sequence, message, decoded_ahead_take(perfetto->ahead, message)) &&
        reader_keep(perfetto->reader, message.size)) {
        Text copy = {arena_copy(&ftrace->held_bytes, message.data, message.size, 1), message.size};
        VECTOR_PUSH(ftrace->held, (HeldBundle){copy, (size_t)(packet->sequence - perfetto->sequences.items)});
    }
}

void ftrace_note_drop(Perfetto *perfetto, const Sequence *sequence) {
    if (perfetto->ftrace && perfetto->ftrace->sequence == sequence->id)
        perfetto->ftrace->drops++;
}

void ftrace_finish(Perfetto *perfetto) {
    Ftrace *ftrace = perfetto->ftrace;
    if (!ftrace)
        return;
    FOR_EACH(held, ftrace->held)
        if (!read_bundle(perfetto, &perfetto->sequences.items[held->sequence], held->bytes, NULL))
            reader_report_at(perfetto->reader, DIAGNOSTIC_trace_clock_unknown, UNKNOWN, 1,
                             "ftrace is on a clock that no snapshot ties to the trace's");
    FOR_EACH(cpu, ftrace->cpus)
        if (cpu->since_ns > ftrace->first_ns)
            record_loss(perfetto->reader, (LostEvents){cpu - ftrace->cpus.items, UNKNOWN, cpu->since_ns});
    VECTOR_FREE(ftrace->cpus);
    VECTOR_FREE(ftrace->to_boot);
    VECTOR_FREE(ftrace->held);
    arena_free(&ftrace->held_bytes);
    free(ftrace);
}
