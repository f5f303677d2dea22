/* The numbers in each record of the journals, for the code that writes them and the code that reads them back. A thread
 * is its ThreadLog's index. */
#pragma once

#include "parsers/capture/threads.h"

/* ThreadLog.slices. The first number is made by slice_head. Then come the length of a complete slice, and the suffix
 * and the category if the head says so. */
typedef enum SliceMark { MARK_END, MARK_BEGIN, MARK_COMPLETE, MARK_INSTANT, MARK_UNFINISHED } SliceMark;
enum { MARK_MASK = 7, HEAD_HAS_DETAIL = 8, HEAD_NAME_SHIFT = 4 };

HOT uint64_t slice_head(SliceMark mark, SliceName name) {
    return (uint64_t)name.base << HEAD_NAME_SHIFT | (name.suffix || name.category ? HEAD_HAS_DETAIL : 0) | mark;
}

HOT SliceName take_slice_name(Cursor *cursor, uint64_t head) {
    SliceName name = {.base = (NameId)(head >> HEAD_NAME_SHIFT)};
    if (head & HEAD_HAS_DETAIL) {
        name.suffix = cursor_take(cursor);
        name.category = (NameId)cursor_take(cursor);
    }
    return name;
}

/* ThreadRecords.async: the phase and the key; then, unless it is an end, the thread plus one, the pid, the id, the
 * name's base, suffix and category, and the track. A label is its text, then its number. */
HOT uint64_t pack_label_number(Label label) {
    return fold_sign(label.number) + 1; /* UNKNOWN becomes 0 */
}

HOT Label take_label(Cursor *cursor) {
    NameId text = (NameId)cursor_take(cursor);
    return (Label){unfold_sign(cursor_take(cursor) - 1), text};
}

/* An event of a CPU past these is damaged: Linux has no more. */
enum { MOST_CPUS = 8192 };

/* Why a thread left its CPU. */
typedef enum SwitchReason { LEFT_RUNNABLE, LEFT_SLEEPING, LEFT_UNINTERRUPTIBLE, LEFT_DEAD } SwitchReason;

/* ThreadRecords.scheduling. The first number holds the kind, a detail and the CPU; the second is a thread. */
typedef enum KernelEvent {
    KERNEL_SWITCH,         /* to the thread; the detail is a SwitchReason; then the previous thread */
    KERNEL_COMPACT_SWITCH, /* the same without the previous thread */
    KERNEL_WAKING,         /* of the thread; the detail is a WakerKind; with WAKER_NAMED, then the waker */
    KERNEL_NEW_TASK,       /* then the thread that created it */
    KERNEL_BLOCKED,        /* the detail is io_wait; then the function's name */
    KERNEL_LOST,           /* the thread means nothing */
} KernelEvent;
enum { KERNEL_KIND_MASK = 7, KERNEL_DETAIL_SHIFT = 3, KERNEL_DETAIL_MASK = 3, KERNEL_CPU_SHIFT = 5 };

typedef enum WakerKind { WAKER_ON_CPU, WAKER_NAMED, WAKER_INTERRUPT } WakerKind;

HOT bool kernel_has_third(uint64_t head) {
    enum { NAMED_WAKING = WAKER_NAMED << KERNEL_DETAIL_SHIFT | KERNEL_WAKING };
    unsigned kinds = 1 << KERNEL_SWITCH | 1 << KERNEL_NEW_TASK | 1 << KERNEL_BLOCKED;
    return ((kinds * 0x01010101 | 1 << NAMED_WAKING) >> head % (1 << KERNEL_CPU_SHIFT)) & 1;
}

/* ThreadRecords.binder: the kind, the thread and the transaction; then, unless it was received, the code, and the pid
 * and tid sent to. */
typedef enum BinderKind { BINDER_CALL, BINDER_ONE_WAY, BINDER_REPLY, BINDER_RECEIVED } BinderKind;

typedef struct BinderSend {
    uint32_t transaction, code, flags, to_pid, to_tid;
    bool is_reply;
} BinderSend;
