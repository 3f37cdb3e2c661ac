// The methods of strings and numbers that shader text and keys are commonly built with.
#include "eval/gpu/gpu.h"

#include <math.h>

static Value from_buffer(Eval *e, Buffer *text) {
    return string_value(intern(e->context, buffer_finish(text)));
}

uint32_t utf16_length(const Atom *string) {
    uint32_t length = 0;
    for (const char *at = string->text, *end = at + string->length; at < end;)
        length += utf8_next(&at, end) > 0xffff ? 2 : 1;
    return length;
}

bool append_text(Eval *e, Buffer *text, Value part) {
    if (e->now.gpu) part = settle(e, part);
    const Atom *string = to_string(e, part);
    if (string && text->length + string->length <= MOST_ITEMS) {
        buffer_str(text, atom_str(string));
        e->steps += string->length / 8;
        return true;
    }
    if (string)
        fail(e, "make it shorter", "this string is too long");
    else if (is_gpu(part))
        fail(e, "use numbers, or an `enum`", "a string cannot be made at run time on the GPU");
    else
        fail_expecting(e, part, "a part of a string", "a string or a number");
    return false;
}

bool list_characters(Eval *e, const Atom *string, Values *items) {
    for (const char *at = string->text, *end = at + string->length, *start = at; at < end; start = at) {
        utf8_next(&at, end);
        Value character = string_value(intern(e->context, (Str){start, (uint32_t)(at - start)}));
        vec_push(e->arena, items, character);
    }
    return true;
}

static const Atom *string_argument(Call *call, uint32_t index) {
    Value value = static_argument(call, index);
    if (value.kind != VALUE_STRING) fail_expecting(call->e, value, "this argument", "a string");
    return value.kind == VALUE_STRING ? value.string : NULL;
}

typedef enum { INCLUDES, STARTS_WITH, ENDS_WITH } Test;

static Value test(Call *call) {
    const Atom *whole = call->receiver.string, *part = call->count == 1 ? string_argument(call, 0) : NULL;
    if (!part) return failure(call->e);
    if (call->variant == INCLUDES) return boolean_value(strstr(whole->text, part->text));
    return boolean_value((call->variant == STARTS_WITH ? str_starts_with : str_ends_with)(atom_str(whole), part->text));
}

// Positions count UTF-16 units and case depends on tables, so other text is left to the app.
static bool is_ascii(Call *call) {
    if (utf16_length(call->receiver.string) == call->receiver.string->length) return true;
    return fail(call->e, "use ASCII", "this is run only by the app for text beyond ASCII"), false;
}

static Value slice(Call *call) {
    uint32_t start = 0, end = call->receiver.string->length;
    if (!is_ascii(call) || !read_position(call, 0, end, &start) || !read_position(call, 1, end, &end))
        return failure(call->e);
    return string_value(
        intern(call->e->context, (Str){call->receiver.string->text + start, start < end ? end - start : 0}));
}

static Value change_case(Call *call) {
    if (!is_ascii(call)) return failure(call->e);
    Buffer text = {.arena = call->e->arena};
    for (const char *at = call->receiver.string->text; *at; at++) {
        bool is_letter = (*at | 0x20) >= 'a' && (*at | 0x20) <= 'z';
        buffer_char(&text, (char)(!is_letter ? *at : call->variant ? *at & ~0x20 : *at | 0x20));
    }
    return from_buffer(call->e, &text);
}

static Value trim(Call *call) {
    static const char BLANKS[] = " \t\r\n\f\v";
    const char *start = call->receiver.string->text, *end = start + call->receiver.string->length;
    for (start += strspn(start, BLANKS); end > start && strchr(BLANKS, end[-1]);) end--;
    return string_value(intern(call->e->context, (Str){start, (uint32_t)(end - start)}));
}

static Value repeat(Call *call) {
    Value count = static_argument(call, 0);
    Buffer text = {.arena = call->e->arena};
    if (count.kind != VALUE_NUMBER) return fail_expecting(call->e, count, "this count", "a number");
    for (uint32_t i = 1; i <= count.number && call->receiver.string->length; i++)
        if (!append_text(call->e, &text, call->receiver)) return failure(call->e);
    return from_buffer(call->e, &text);
}

static void split_at(Eval *e, const Atom *whole, const Atom *separator, uint32_t most, Values *pieces) {
    for (const char *at = whole->text, *found; at; at = found ? found + separator->length : NULL) {
        found = pieces->count < most ? strstr(at, separator->text) : NULL;
        Value piece = string_value(intern(e->context, found ? (Str){at, (uint32_t)(found - at)} : str_of(at)));
        vec_push(e->arena, pieces, piece);
    }
}

static Value split(Call *call) {
    const Atom *separator = call->count == 1 ? string_argument(call, 0) : NULL;
    Values pieces = {0};
    if (!separator) return failure(call->e);
    if (separator->length)
        split_at(call->e, call->receiver.string, separator, UINT32_MAX, &pieces);
    else
        list_characters(call->e, call->receiver.string, &pieces);
    return new_array(call->e, pieces.items, pieces.count);
}

static Value replace(Call *call) {
    Eval *e = call->e;
    const Atom *old = string_argument(call, 0), *new = old ? string_argument(call, 1) : NULL;
    if (!new) return failure(e);
    if (!old->length || strchr(new->text, '$'))
        return fail(e, "replace plain text with plain text", "this replacement is run only by the app");
    Values pieces = {0};
    Buffer text = {.arena = e->arena};
    split_at(e, call->receiver.string, old, call->variant ? UINT32_MAX : 1, &pieces);
    for (uint32_t i = 0; i < pieces.count; i++)
        if ((i && !append_text(e, &text, string_value(new))) || !append_text(e, &text, pieces.items[i]))
            return failure(e);
    return from_buffer(e, &text);
}

static Value own_text(Call *call) {
    return call->count ? fail(call->e, "use base ten", "other bases are run only by the app")
                       : string_value(to_string(call->e, call->receiver));
}

// C rounds an exact tie to even, and JavaScript away from zero.
static Value to_fixed(Call *call) {
    Value digits = call->count ? static_argument(call, 0) : number_value(0);
    double number = call->receiver.number;
    if (digits.kind != VALUE_NUMBER || !(digits.number >= 0 && digits.number <= 20) || !(fabs(number) < 1e15))
        return fail_expecting(call->e, digits, "the number of digits", "a small whole number");
    double scaled = ldexp(number, (int)digits.number + 1);
    if (scaled == trunc(scaled) && fmod(scaled, 2) != 0) number = nextafter(number, number * 2);
    char *text = (char *)text_format(call->e->arena, "%.*f", (int)digits.number, number == 0 ? 0 : number);
    char *point = text + strspn(text, "-0123456789");
    if (*point) *point = '.';
    return text_value(call->e, text);
}

const Native STRING_METHODS[] = {
    {"includes", test, INCLUDES, NULL},
    {"startsWith", test, STARTS_WITH, NULL},
    {"endsWith", test, ENDS_WITH, NULL},
    {"slice", slice, 0, NULL},
    {"toUpperCase", change_case, true, NULL},
    {"toLowerCase", change_case, false, NULL},
    {"trim", trim, 0, NULL},
    {"repeat", repeat, 0, NULL},
    {"split", split, 0, NULL},
    {"replace", replace, false, NULL},
    {"replaceAll", replace, true, NULL},
    {"toString", own_text, 0, NULL},
    {0},
};

const Native NUMBER_METHODS[] = {{"toString", own_text, 0, NULL}, {"toFixed", to_fixed, 0, NULL}, {0}};
