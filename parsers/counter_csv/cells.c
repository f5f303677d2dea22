#include "parsers/counter_csv/cells.h"

void csv_split(CsvRow *row, Text line, char separator) {
    VECTOR_RESERVE(row->bytes, line.size + 1);
    row->cells.count = 0;
    char *out = row->bytes.items, *cell = out;
    bool is_quoted = false;
    for (size_t at = 0; at <= line.size; at++) {
        if (at == line.size || (line.data[at] == separator && !is_quoted)) {
            VECTOR_PUSH(row->cells, text_trim((Text){cell, (size_t)(out - cell)}));
            cell = out;
        } else if (line.data[at] == '"' && is_quoted && at + 1 < line.size && line.data[at + 1] == '"') {
            *out++ = line.data[at++];
        } else if (line.data[at] == '"' && (is_quoted || !text_trim((Text){cell, (size_t)(out - cell)}).size)) {
            is_quoted = !is_quoted;
        } else {
            *out++ = line.data[at];
        }
    }
}

void csv_row_free(CsvRow *row) {
    VECTOR_FREE(row->cells);
    VECTOR_FREE(row->bytes);
}

bool csv_is_in_quotes(Text line, char separator, bool was_in_quotes) {
    bool is_quoted = was_in_quotes, may_open = !was_in_quotes;
    for (size_t at = 0; at < line.size; at++) {
        char c = line.data[at];
        if (c == '"' && (is_quoted || may_open))
            is_quoted = !is_quoted, may_open = true;
        else if (!is_quoted)
            may_open = c == separator || (may_open && is_blank(c));
    }
    return is_quoted;
}

bool csv_is_empty(Text cell) {
    static const char *const words[] = {"", "[NULL]", "NULL", "None", "N/A", "#N/A", "NA", "-", "\\N"};
    for (size_t i = 0; i < COUNT_OF(words); i++)
        if (text_is_any_case(cell, words[i]))
            return true;
    return false;
}

/* Spaces of any width and apostrophes group thousands, and a percent sign follows a value in its own unit. */
static bool take_decoration(Text *cell) {
    return text_take(cell, " ") || text_take(cell, "\xE2\x80\xAF") || text_take(cell, "'") ||
           text_take(cell, "\xE2\x80\x99") || text_take(cell, "%");
}

/* The position of the last point or comma if it is the decimal mark, else the size. */
static size_t find_mark(Text plain, bool *could_group) {
    size_t last = plain.size, marks = 0, like_last = 0;
    for (size_t at = 0; at < plain.size; at++)
        if (plain.data[at] == '.' || plain.data[at] == ',')
            last = at, marks++;
    for (size_t at = 0; marks && at < plain.size; at++)
        like_last += plain.data[at] == plain.data[last];
    size_t first = plain.size && plain.data[0] == '-';
    *could_group = marks == 1 && last + 4 == plain.size && last > first && last - first <= 3 &&
                   plain.data[first] != '0' && is_digit(plain.data[last + 1]) && is_digit(plain.data[last + 2]);
    return like_last > 1 ? plain.size : last;
}

bool csv_tidy_number(Text cell, CsvNumber *number) {
    char bytes[sizeof number->digits];
    Text plain = {bytes, 0};
    while (cell.size && plain.size < sizeof bytes - 1) {
        if (text_take(&cell, "\xE2\x88\x92"))
            bytes[plain.size++] = '-';
        else if (!take_decoration(&cell))
            bytes[plain.size++] = cell.data[0], cell = text_from(cell, 1);
    }
    size_t mark = find_mark(plain, &number->could_group), size = 0;
    number->mark = mark < plain.size ? bytes[mark] : 0;
    for (size_t at = 0; at < plain.size; at++) {
        /* A group has three digits, or two in India; 1.2.3 is no number. */
        bool groups = (bytes[at] == '.' || bytes[at] == ',') && at + 3 < plain.size && is_digit(bytes[at + 1]) &&
                      is_digit(bytes[at + 2]);
        if (at == mark || !groups)
            number->digits[size++] = at == mark ? '.' : bytes[at];
    }
    number->digits[size] = '\0';
    return size && !cell.size;
}
