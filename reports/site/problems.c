/* The list of problems, and the page of one. */
#include "parsers/support/text.h"
#include "reports/site/parts.h"

enum { MOST_BUILDS = 50 };

/* google/panther/panther:14/UQ1A.240105.004/11206848:user/release-keys is "UQ1A.240105.004". */
static const char *shorten_fingerprint(SitePage *page, const char *name) {
    Text rest = text_of(name), id;
    bool is_fingerprint = text_ends(rest, "-keys") && text_split(rest, ":", NULL, &rest) &&
                          text_split(rest, "/", NULL, &rest) && text_split(rest, "/", &id, NULL);
    return is_fingerprint ? arena_text(&page->arena, id) : name;
}

static void write_names(SitePage *page, const char *label, const json_t *names, int64_t count) {
    enum { FEW = 3 };
    html_print(page->out, "<td class=\"name\" data-label=\"%s\">", label);
    if (count > FEW)
        html_print(page->out, "<details><summary>%lld</summary>", (long long)count);
    for (size_t i = 0; i < json_array_size(names); i++)
        html_print(page->out, "%s%s", i ? ", " : "",
                   shorten_fingerprint(page, json_string_value(json_array_get(names, i))));
    html_print(page->out, "%s", count > (int64_t)json_array_size(names) ? ", …" : "");
    fputs(count > FEW ? "</details></td>" : "</td>", page->out);
}

static const char *tell_lost(SitePage *page, double lost_ms) {
    return format_duration(&page->arena, lost_ms > 0 ? lost_ms : NAN);
}

void site_problems(SitePage *page, const json_t *problems, size_t most) {
    site_begin_table(page, "Problems",
                     HEADINGS("Problem", NUMBERS "Reports", NUMBERS "Time lost", "Devices", "Builds", "First seen"));
    for (size_t i = 0; i < json_array_size(problems) && i < most; i++) {
        const json_t *problem = json_array_get(problems, i);
        fputs("<tr><td class=\"prose\">", page->out);
        site_link(page, json_string_at(problem, "page") ?: json_string_at(problem, "worst.report"),
                  json_string_at(problem, "title"));
        html_print(page->out,
                   "</td><td class=\"number\" data-label=\"Reports\">%lld</td>"
                   "<td class=\"number\" data-label=\"Time lost\">%s</td>",
                   (long long)json_integer_at(problem, "reports"), tell_lost(page, json_real_at(problem, "lost_ms")));
        write_names(page, "Devices", json_at(problem, "devices"), json_integer_at(problem, "device_count"));
        write_names(page, "Builds", json_at(problem, "builds"), json_integer_at(problem, "build_count"));
        fputs("<td class=\"name\" data-label=\"First seen\">", page->out);
        site_link(page, json_string_at(problem, "first_seen.report"), site_when(page, json_at(problem, "first_seen")));
        fputs("</td></tr>\n", page->out);
    }
    html_table_end(page->out);
}

void render_problems_page(FILE *out, const Document *document) {
    SitePage page = site_begin(out, "./", "Problems");
    const json_t *problems = json_at(document->summary, "problems");
    html_print(out, "<p class=\"muted\">%s</p>\n",
               json_array_size(problems) ? "The reports' findings, grouped by signature. A run that names no build is "
                                           "listed by its OS build."
                                         : "No report has a finding.");
    if (json_array_size(problems))
        site_problems(&page, problems, MOST_ROWS);
    site_more(&page, json_array_size(problems), MOST_ROWS, NULL);
    site_end(&page);
}

static void write_reports(SitePage *page, const json_t *device, size_t number) {
    const json_t *runs = json_at(device, "runs");
    html_print(page->out, "<h2 id=\"device-%zu\">%s</h2>\n", number, json_string_at(device, "device"));
    /* NOLINTNEXTLINE(bugprone-suspicious-missing-comma): NUMBERS is a prefix. */
    site_begin_table(page, json_string_at(device, "device"), HEADINGS("Report", "Build", "Date", NUMBERS "Time lost"));
    for (size_t i = 0; i < json_array_size(runs); i++) {
        const json_t *run = json_array_get(runs, i);
        fputs("<tr><td class=\"prose\">", page->out);
        site_link(page, json_string_at(run, "report"), json_string_at(run, "run"));
        html_print(page->out,
                   "</td><td class=\"name\" data-label=\"Build\">%s</td><td class=\"when\">%s</td>"
                   "<td class=\"number\" data-label=\"Time lost\">%s</td></tr>\n",
                   shorten_fingerprint(page, json_string_at(run, "build") ?: "-"), site_date(page, run),
                   tell_lost(page, json_real_at(run, "lost_ms")));
    }
    html_table_end(page->out);
}

/* Its runs are in order of build. */
static void write_device_row(SitePage *page, const json_t *device, size_t number) {
    const json_t *runs = json_at(device, "runs");
    json_t *builds = allocated(json_array());
    int64_t build_count = 0;
    double lost_ms = 0;
    for (size_t from = 0, to = 0; from < json_array_size(runs); from = to) {
        const json_t *build = json_at(json_array_get(runs, from), "build");
        for (; json_equal(json_at(json_array_get(runs, to), "build"), build); to++)
            lost_ms += json_real_at(json_array_get(runs, to), "lost_ms");
        if (build_count++ < MOST_BUILDS)
            json_push(builds, json_of_string(arena_format(
                                  &page->arena, "%s (%zu)",
                                  shorten_fingerprint(page, json_string_value(build) ?: "unknown"), to - from)));
    }
    html_print(page->out,
               "<tr><td class=\"prose\"><a href=\"#device-%zu\">%s</a></td><td class=\"number\" "
               "data-label=\"Reports\">%zu</td>"
               "<td class=\"number\" data-label=\"Time lost\">%s</td>",
               number, json_string_at(device, "device"), json_array_size(runs), tell_lost(page, lost_ms));
    write_names(page, "Builds", builds, build_count);
    fputs("</tr>\n", page->out);
    json_decref(builds);
}

void render_problem_page(FILE *out, const Document *document) {
    const json_t *problem = document->summary, *devices = json_at(problem, "devices");
    SitePage page = site_begin(out, "../", json_string_at(problem, "title"));
    html_print(out, "<p class=\"links\"><span class=\"muted\">%s on %s</span><code>%s</code>",
               format_count(&page.arena, json_real_at(problem, "reports"), "report"),
               format_count(&page.arena, (double)json_array_size(devices), "device"),
               json_string_at(problem, "signature"));
    site_link(&page, json_string_at(problem, "worst.report"), "Worst report");
    fputs("</p>\n", out);
    if (json_real_at(problem, "listed") < json_real_at(problem, "reports"))
        html_print(out, "<p>The devices and the tables here are of the latest %s. history.sqlite has them all.</p>\n",
                   format_count(&page.arena, json_real_at(problem, "listed"), "report"));
    site_begin_table(&page, "By device",
                     HEADINGS("Device", NUMBERS "Reports", NUMBERS "Time lost", "Builds, with their reports"));
    for (size_t i = 0; i < json_array_size(devices); i++)
        write_device_row(&page, json_array_get(devices, i), i + 1);
    html_table_end(out);
    for (size_t i = 0; i < json_array_size(devices); i++)
        write_reports(&page, json_array_get(devices, i), i + 1);
    site_end(&page);
}
