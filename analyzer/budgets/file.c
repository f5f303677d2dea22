/* Reads a budget's file. */
#include "analyzer/budgets/budgets.h"
#include "analyzer/metrics/metric_names.h"
#include "analyzer/model/fields.h"
#include "parsers/runs/json_file.h"

#define EXAMPLE "{\"budgets\": [{\"metric\": \"janky_percent\", \"max\": 5}]}"

/* Scripts write null for what they leave out. */
static Field member_of(Field object, const char *key) {
    Field member = field_member(object, key);
    member.value = json_is_null(member.value) ? NULL : member.value;
    return member;
}

static const char *trimmed(Field field, const char *text) {
    return text ? arena_text(field.reader->arena, text_trim(text_of(text))) : NULL;
}

static Qualifier read_qualifier(Field field) {
    Qualifier qualifier = {.text = trimmed(field, field_pattern(field))};
    if (!qualifier.text || field.reader->failure->code)
        return qualifier;
    char *error = NULL;
    qualifier.pattern =
        pattern_compile(arena_format(field.reader->arena, "(?i)%s", qualifier.text), PATTERN_WHOLE, &error);
    if (!qualifier.pattern)
        field_fault(field, "is no regular expression: %s", error);
    free(error);
    return qualifier;
}

static BudgetRule read_rule(Field field) {
    Failure *failure = field.reader->failure;
    if (json_is_object(field.value))
        field_object(field, "metric min max app scenario");
    const char *metric = field_text(member_of(field, "metric"));
    if (!metric)
        field_fault(field, "needs a \"metric\", as in " EXAMPLE);
    BudgetRule rule = {.metric = metric_name_resolve(trimmed(field, metric ?: ""))};
    if (!metric || !metric_name_check_early(rule.metric, field.origin, failure))
        return rule;
    rule.min = field_number(member_of(field, "min"));
    rule.max = field_number(member_of(field, "max"));
    rule.app = read_qualifier(member_of(field, "app"));
    rule.scenario = read_qualifier(member_of(field, "scenario"));
    if (isnan(rule.min) && isnan(rule.max))
        fail_with(failure, EXIT_USAGE, "%s: %s needs a \"max\" or a \"min\".", field.origin, metric);
    if (rule.min > rule.max)
        fail_with(failure, EXIT_USAGE, "%s: \"min\" is above \"max\".", field.origin);
    return rule;
}

static void read_rules(Budgets *budgets, Field file) {
    json_t *rules = json_at(file.value, "budgets"), *schema = member_of(file, "schema").value;
    if (schema && json_number_value(schema) != 1)
        fail_with(file.reader->failure, EXIT_USAGE, "%s: \"schema\" must be 1.", file.origin);
    if (json_is_object(file.value))
        field_object(file, "$schema schema budgets");
    if (!json_array_size(rules))
        field_fault(file, "has no rules. Write them as in " EXAMPLE);
    for (size_t i = 0; i < json_array_size(rules) && !file.reader->failure->code; i++) {
        const char *origin = arena_format(&budgets->arena, "%s, rule %zu", file.origin, i + 1);
        VECTOR_PUSH(budgets->rules, read_rule((Field){file.reader, origin, NULL, json_array_get(rules, i)}));
    }
}

Budgets *budgets_load(const char *path, const Limits *limits, Failure *failure) {
    Budgets *budgets = allocate(1, sizeof *budgets);
    FieldReader reader = {&budgets->arena, failure, {0}};
    char *fault = NULL;
    budgets->path = arena_format(&budgets->arena, "%s", path);
    budgets->file = json_file_load(path, limits, &fault);
    if (budgets->file)
        read_rules(budgets, (Field){&reader, arena_format(&budgets->arena, "budget %s", path), NULL, budgets->file});
    else
        fail_with(failure, EXIT_USAGE, "budget %s: %s", path, fault);
    free(fault);
    budgets->warnings = reader.warnings;
    if (!failure->code)
        return budgets;
    budgets_free(budgets);
    return NULL;
}

bool budgets_check_names(const Budgets *budgets, json_t *seen, Failure *failure) {
    bool is_good = true;
    for (size_t i = 0; is_good && i < budgets->rules.count; i++) {
        const BudgetRule *rule = &budgets->rules.items[i];
        char *place = format_string("budget %s, rule %zu", budgets->path, i + 1);
        is_good = metric_name_check(rule->metric, seen, rule->app.text || rule->scenario.text, place, failure);
        free(place);
    }
    return is_good;
}

void budgets_free(Budgets *budgets) {
    if (!budgets)
        return;
    FOR_EACH(rule, budgets->rules) {
        pattern_free(rule->app.pattern);
        pattern_free(rule->scenario.pattern);
    }
    VECTOR_FREE(budgets->rules);
    VECTOR_FREE(budgets->warnings);
    json_decref(budgets->file);
    arena_free(&budgets->arena);
    free(budgets);
}
