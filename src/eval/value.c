// JavaScript's conversions between static values.
#include "base/number.h"
#include "eval/evaluator.h"

#include <math.h>
#include <stdlib.h>

Value text_value(Eval *e, const char *text) {
    return string_value(atom(e, text));
}

Value slice_value(Eval *e, Str text) {
    return string_value(intern(e->context, text));
}

const Atom *index_key(Eval *e, uint32_t index) {
    char digits[10];
    uint32_t start = sizeof digits;
    do digits[--start] = (char)('0' + index % 10);
    while (index /= 10);
    return intern(e->context, (Str){digits + start, (uint32_t)sizeof digits - start});
}

bool key_as_index(const Atom *key, uint32_t *index) {
    if (!key->length || key->length > 9 || (key->text[0] == '0' && key->length > 1)) return false;
    *index = 0;
    for (uint32_t i = 0; i < key->length; i++) {
        if (key->text[i] < '0' || key->text[i] > '9') return false;
        *index = *index * 10 + (uint32_t)(key->text[i] - '0');
    }
    return true;
}

bool as_count(Value value, uint32_t *count) {
    if (value.kind != VALUE_NUMBER || !(value.number >= 0 && value.number < 1e9)) return false;
    *count = (uint32_t)value.number;
    return *count == value.number;
}

bool is_truthy(Value known) {
    switch (known.kind) {
    case VALUE_BOOLEAN: return known.boolean;
    case VALUE_NUMBER: return known.number != 0 && !isnan(known.number);
    case VALUE_STRING: return known.string->length;
    default: return !is_nullish(known);
    }
}

bool same_value(Value a, Value b) {
    if (a.kind != b.kind) return false;
    if (a.kind == VALUE_NUMBER) return a.number == b.number;
    if (a.kind == VALUE_BOOLEAN) return a.boolean == b.boolean;
    return a.kind <= VALUE_NULL && a.kind != VALUE_CELL && a.kind != VALUE_THUNK ? true : a.pointer == b.pointer;
}

bool same_key(Value a, Value b) {
    return same_value(a, b) || (a.kind == VALUE_NUMBER && b.kind == VALUE_NUMBER && isnan(a.number) && isnan(b.number));
}

double parse_decimal(const char *text, const char **end) {
    static const char DIGITS[] = "0123456789";
    const char *digits = text + (*text == '-' || *text == '+'), *at = digits + strspn(digits, DIGITS);
    double sign = *text == '-' ? -1 : 1;
    if (str_starts_with(str_of(digits), "Infinity")) {
        *end = digits + strlen("Infinity");
        return sign * INFINITY;
    }
    if (*at == '.') at += 1 + strspn(at + 1, DIGITS);
    *end = text;
    if (at == digits || (at == digits + 1 && *digits == '.')) return NAN;
    if ((*at | 0x20) == 'e') {
        const char *exponent = at + 1 + (at[1] == '-' || at[1] == '+');
        if (strspn(exponent, DIGITS)) at = exponent + strspn(exponent, DIGITS);
    }
    *end = at;
    return sign * number_parse_decimal((Str){digits, (uint32_t)(at - digits)});
}

static double parse_number(const char *text) {
    static const char BLANKS[] = " \t\r\n";
    text += strspn(text, BLANKS);
    size_t length = strcspn(text, BLANKS);
    if (text[length + strspn(text + length, BLANKS)]) return NAN;
    if (!length) return 0;
    int letter = text[0] == '0' ? text[1] | 0x20 : 0, radix = letter == 'x' ? 16 : letter == 'o' ? 8 : 2;
    if (letter == 'x' || letter == 'o' || letter == 'b') {
        char *end;
        double value = (double)strtoull(text + 2, &end, radix);
        return end == text + length && length > 2 && text[2] >= '0' ? value : NAN;
    }
    const char *end;
    double value = parse_decimal(text, &end);
    return end == text + length ? value : NAN;
}

double to_number(Value primitive) {
    switch (primitive.kind) {
    case VALUE_NUMBER: return primitive.number;
    case VALUE_BOOLEAN: return primitive.boolean;
    case VALUE_NULL: return 0;
    case VALUE_STRING: return parse_number(primitive.string->text);
    default: return NAN;
    }
}

const Atom *to_string(Eval *e, Value value) {
    value = known_scalar(value);
    Buffer text = {.arena = e->arena};
    switch (value.kind) {
    case VALUE_STRING: return value.string;
    case VALUE_UNDEFINED: return atom(e, "undefined");
    case VALUE_NULL: return atom(e, "null");
    case VALUE_BOOLEAN: return atom(e, value.boolean ? "true" : "false");
    case VALUE_NUMBER: buffer_js_number(&text, value.number); return intern(e->context, buffer_finish(&text));
    default: return NULL;
    }
}

Value static_scalar(const Constant *constant) {
    if (constant->type->kind == TYPE_BOOL) return boolean_value(constant->integer);
    return (Value){.kind = VALUE_NUMBER, .cast = (uint8_t)constant->type->kind, .number = constant_to_double(constant)};
}
