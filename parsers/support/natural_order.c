#include "parsers/support/natural_order.h"

#include "parsers/support/text.h"
#include "parsers/support/vector.h"

int compare_naturally(const char *left, const char *right) {
    if (!left || !right || left == right)
        return compare_strings(left, right);
    size_t same = 0;
    while (left[same] && left[same] == right[same])
        same++;
    while (same && is_digit(left[same - 1]))
        same--;
    const char *a = left + same, *b = right + same;
    while (*a == *b || (is_digit(*a) && is_digit(*b))) {
        if (!*a)
            return strcmp(left, right);
        if (!is_digit(*a)) {
            a++, b++;
            continue;
        }
        while (*a == '0')
            a++;
        while (*b == '0')
            b++;
        size_t a_size = strspn(a, "0123456789"), b_size = strspn(b, "0123456789");
        int order = ORDER(a_size, b_size) ?: memcmp(a, b, a_size);
        if (order)
            return order;
        a += a_size, b += b_size;
    }
    return ORDER((unsigned char)*a, (unsigned char)*b);
}
