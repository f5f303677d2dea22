/* Orders the runs by where they lie and when they came, for wherever their times do not. */
#include "analyzer/nightly/lab.h"
#include "analyzer/nightly/record_files.h"

typedef struct Arrival {
    Run *run;
    const char *folder, *place; /* "runs/latest" and "runs/latest/scroll" */
    int64_t turn;
} Arrival;

static Arrival arrival_of(Lab *lab, Arena *arena, Run *run) {
    const char *name = record_name(run->path, arena);
    Text place = record_place(name);
    return (Arrival){run, record_folder(name, &lab->names), place.size ? arena_text(arena, place) : name, 0};
}

static int by_turn(const void *left, const void *right) {
    const Arrival *a = left, *b = right;
    return ORDER_BY(compare_naturally(a->folder, b->folder), ORDER(a->turn, b->turn),
                    compare_naturally(a->place, b->place), ORDER(a->run->arrival, b->run->arrival),
                    compare_naturally(a->run->path, b->run->path));
}

static void raise_to(Map *map, Key key, int64_t number) {
    if (map_claim(map, key, (size_t)number) < (size_t)number)
        map_put(map, key, (size_t)number);
}

/* Names that are written anew each night advance together. One that missed a night or joined late has lower numbers
 * than the rest, so a build's turn is the highest number with which it first came under any name in its folder. */
void lab_order_arrivals(Lab *lab) {
    Arena arena = {0};
    VECTOR(Arrival) arrivals = {0};
    FOR_EACH(run, lab->runs)
        VECTOR_PUSH(arrivals, arrival_of(lab, &arena, *run));
    VECTOR_SORT(arrivals, by_turn);
    Map turns = {0};
    const Arrival *unreplaced = arrivals.items; /* the first with its place's highest number so far */
    FOR_EACH(arrival, arrivals) {
        const Run *run = arrival->run;
        const char *build = run->build ?: run->commit;
        const Arrival *before =
            arrival > arrivals.items && strcmp(arrival[-1].place, arrival->place) == 0 ? arrival - 1 : NULL;
        if (build && !(before && (before->run->build ?: before->run->commit) == build))
            raise_to(&turns, KEY(arrival->folder, build), run->arrival);
        for (; unreplaced < arrival && (!before || before->run->arrival < run->arrival); unreplaced++)
            unreplaced->run->is_replaced = before != NULL;
    }
    FOR_EACH(arrival, arrivals) {
        Run *run = arrival->run;
        const char *build = run->build ?: run->commit;
        arrival->turn = build ? (int64_t)map_get(&turns, KEY(arrival->folder, build)) : run->arrival;
    }
    VECTOR_SORT(arrivals, by_turn);
    for (size_t i = 0; i < arrivals.count; i++)
        (lab->runs.items[i] = arrivals.items[i].run)->rank = i;
    map_free(&turns);
    arena_free(&arena);
    VECTOR_FREE(arrivals);
}
