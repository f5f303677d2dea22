#include "reports/page/html.h"

#include <ctype.h>

#include "parsers/support/embed.h"
#include "parsers/support/text.h"
#include "reports/writer.h"

EMBED(shell_head, "reports/page/head.html");
EMBED(shell_style, "reports/page/base.css");

static void write_escaped(FILE *out, Text text) {
    size_t start = 0;
    for (size_t at = 0; at < text.size; at++) {
        char byte = text.data[at];
        size_t control = byte == '\n' || byte == '\t' ? 0 : control_size(text_from(text, at));
        if (!control && byte != '<' && byte != '>' && byte != '&' && byte != '"' && byte != '\'')
            continue;
        fwrite(text.data + start, 1, at - start, out);
        control ? fputs(REPLACEMENT_CHARACTER, out) : fprintf(out, "&#%d;", byte);
        at += control ? control - 1 : 0;
        start = at + 1;
    }
    fwrite(text.data + start, 1, text.size - start, out);
}

void html_text(FILE *out, const char *text) {
    write_escaped(out, text_of(text ? text : ""));
}

void html_name(FILE *out, const char *name) {
    Text rest = text_of(name ?: ""), part;
    while (text_split(rest, ".", &part, &rest)) {
        write_escaped(out, part);
        fputs(rest.size && isalpha((unsigned char)*rest.data) ? ".<wbr>" : ".", out);
    }
    write_escaped(out, rest);
}

/* Writes the conversion that opens `format`, just after its %, and moves past it. */
static void convert(FILE *out, Text *format, va_list *arguments) {
    int64_t precision = 6;
    if (text_take(format, ".") && !text_take_integer(format, &precision) && text_take(format, "*"))
        precision = va_arg(*arguments, int);
    if (text_take(format, "s"))
        html_text(out, va_arg(*arguments, const char *));
    else if (text_take(format, "d"))
        fprintf(out, "%d", va_arg(*arguments, int));
    else if (text_take(format, "ld"))
        fprintf(out, "%ld", va_arg(*arguments, long));
    else if (text_take(format, "lld"))
        fprintf(out, "%lld", va_arg(*arguments, long long));
    else if (text_take(format, "zu"))
        fprintf(out, "%zu", va_arg(*arguments, size_t));
    else if (text_take(format, "f"))
        fprintf(out, "%.*f", (int)precision, va_arg(*arguments, double));
    else if (text_take(format, "g"))
        fprintf(out, "%.*g", (int)precision, va_arg(*arguments, double));
    else if (text_take(format, "%"))
        fputc('%', out);
}

void html_print(FILE *out, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    Text rest = text_of(format), markup;
    while (text_split(rest, "%", &markup, &rest)) {
        fwrite(markup.data, 1, markup.size, out);
        convert(out, &rest, &arguments);
    }
    fwrite(rest.data, 1, rest.size, out);
    va_end(arguments);
}

void html_json(FILE *out, const char *id, const json_t *value) {
    html_print(out, "<script type=\"application/json\" id=\"%s\">", id);
    Writer writer = {.out = out};
    write_json(&writer, value, JSON_IN_PAGE);
    writer_flush(&writer);
    fputs("</script>\n", out);
}

void html_begin(FILE *out, const Shell *shell) {
    fputs(shell_head, out);
    html_print(out, "<title>%s</title>\n<style>\n", shell->title);
    fputs(shell_style, out);
    for (const char *const *style = shell->styles; style && *style; style++)
        fputs(*style, out);
    fputs("</style>\n</head>\n<body>\n", out);
}

/* import {draw} from './canvas.js'; */
static void write_without_imports(FILE *out, const char *script) {
    Text rest = text_of(script), code;
    if (text_starts(rest, "import "))
        text_split(rest, ";", NULL, &rest);
    while (text_split(rest, "\nimport ", &code, &rest)) {
        fwrite(code.data, 1, code.size, out);
        text_split(rest, ";", NULL, &rest);
    }
    fwrite(rest.data, 1, rest.size, out);
}

void html_end(FILE *out, const Shell *shell) {
    if (shell->scripts) {
        fputs("<script type=\"module\">\n", out);
        for (const char *const *script = shell->scripts; *script; script++)
            write_without_imports(out, *script);
        fputs("</script>\n", out);
    }
    fputs("</body>\n</html>\n", out);
}

void html_open_link(FILE *out, const char *root, const char *path, const char *anchor) {
    fprintf(out, "<a href=\"%s", root);
    for (const char *at = path ?: ""; *at; at++) {
        if (isalnum((unsigned char)*at) || strchr("/._-@", *at))
            putc_unlocked(*at, out);
        else
            fprintf(out, "%%%02X", (unsigned char)*at);
    }
    html_print(out, "%s%s\">", anchor ? "#" : "", anchor);
}
