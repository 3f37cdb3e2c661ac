// JavaScript's built-in objects and their methods, as far as the compiler runs them.
#ifndef EVAL_JS_JS_H
#define EVAL_JS_JS_H

#include "eval/evaluator.h"

typedef enum { KEYS, VALUES, ENTRIES } Listing;

// global.c, math.c

extern const Native FUNCTION_METHODS[];
extern const Namespace MATH;
Value js_global(Eval *e, const Atom *name); // VALUE_UNSET if the compiler does not know it

Value clone_value(Eval *e, Value value, Value (*clone_other)(Eval *, Value)); // than plain objects and arrays

// array.c

extern const Native ARRAY_METHODS[], GPU_ARRAY_CHANGES[];
Value like_receiver(Call *call, Values items); // a typed array, if the receiver is one
bool read_position(Call *call, uint32_t index, uint32_t count, uint32_t *position); // as `slice` does, if it is given

// list.c

extern const Native ARRAY_CHANGES[], TYPED_ARRAYS[];
Value new_typed_array(Call *call);
void reverse_values(Values *values);
void own_items(Eval *e, Object *array); // before they are changed
const Type *typed_array_element(Eval *e, const Native *constructor);
Value typed_array_static(Eval *e, const Native *constructor, const Atom *key); // VALUE_UNSET if there is none
Value typed_array_size(const Object *array, const Atom *key);                  // likewise
Value array_from(Call *call);
Value array_of(Call *call);
Value array_of_length(Call *call);
Value to_element(Eval *e, const Object *array, Value value); // as a typed array stores it

// collection.c

Value new_collection(Call *call);
Value collection_member(Eval *e, Value collection, const Atom *key);
bool list_collection(Eval *e, Object *collection, Values *items);

// A loop lists what it goes through at the start, where JavaScript looks again on each pass.
typedef struct {
    const Object *source;
    Values items;
} Listed;

Listed remember_listed(Eval *e, Value iterable);
bool is_still_listed(const Listed *listed, uint32_t pass); // whether that pass would get what was listed for it

// string.c

extern const Native STRING_METHODS[], NUMBER_METHODS[];
Value parse_float(Call *call);
Value parse_int(Call *call);
Value character_at(Eval *e, const Atom *string, uint32_t index);
bool append_text(Eval *e, Buffer *text, Value part);
bool list_characters(Eval *e, const Atom *string, Values *items);
uint32_t utf16_length(const Atom *string);

#endif
