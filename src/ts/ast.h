// The syntax tree of a TypeScript, TSX or JavaScript file, with every name resolved.
//
// A node has up to four children. A list is its first node, and goes on through `next`. Parentheses, `!`,
// `satisfies`, type arguments, overloads, abstract members and `declare` statements leave no trace.
#ifndef TS_AST_H
#define TS_AST_H

#include "base/context.h"

typedef struct Node Node;
typedef struct Scope Scope;
typedef struct Binding Binding;
typedef struct Module Module;

// Beside each kind are its children and payload. `?` may be NULL, and `[]` is a list.
typedef enum {
    // Expressions
    NODE_NUMBER,      // number; FLAG_HAS_POINT
    NODE_BIGINT,      // number, rounded
    NODE_STRING,      // name: the cooked text, as UTF-8
    NODE_BOOLEAN,     // number: 0 or 1
    NODE_NULL,        //
    NODE_REGEX,       //
    NODE_TEMPLATE,    // items[]: strings and expressions in turn, first and last a string
    NODE_IDENTIFIER,  // name, binding? (NULL for a global), next_reference?
    NODE_THIS,        //
    NODE_SUPER,       //
    NODE_META,        // name: `import.meta`, `new.target`, or `import` for the callee of `import(…)`
    NODE_ARRAY,       // items[]; also a pattern
    NODE_HOLE,        // an omitted element
    NODE_OBJECT,      // items[] of NODE_PROPERTY and NODE_SPREAD; also a pattern
    NODE_PROPERTY,    // key, value?, annotation?; key is a NODE_STRING unless computed; also a class member
    NODE_SPREAD,      // operand; also a rest element or parameter
    NODE_FUNCTION,    // id?, parameters[] of NODE_DECLARATOR, body (a block or an expression), returns?, scope
    NODE_CLASS,       // id?, base?, members[] of NODE_PROPERTY and static NODE_BLOCK, decorators[] (theirs too), scope
    NODE_MEMBER,      // object, name (a private one keeps its `#`); FLAG_OPTIONAL
    NODE_INDEX,       // object, index; FLAG_OPTIONAL
    NODE_CALL,        // callee, arguments[]; FLAG_OPTIONAL
    NODE_NEW,         // callee, arguments[]
    NODE_TAGGED,      // callee, arguments: one NODE_TEMPLATE
    NODE_CHAIN,       // operand: the extent that a `?.` inside it skips
    NODE_UNARY,       // op, operand
    NODE_UPDATE,      // op (JS_ADD or JS_SUBTRACT), operand; FLAG_PREFIX
    NODE_BINARY,      // op, left, right; also `&&`, `||`, `??` and the comma
    NODE_ASSIGN,      // op (JS_NONE for `=`), left, right; also a default inside a pattern
    NODE_CONDITIONAL, // test, then, otherwise
    NODE_AWAIT,       // operand
    NODE_YIELD,       // operand?; FLAG_GENERATOR for `yield*`
    NODE_CAST,        // operand, annotation: `x as T` and `<T>x`, but not `as const`
    NODE_JSX, // callee? (a component), arguments: one NODE_OBJECT of its props, `children` included; text is raw

    // Statements
    NODE_BLOCK,      // items[], scope? (NULL when it declares nothing, and for a function's body)
    NODE_EXPRESSION, // operand
    NODE_VARIABLES,  // items[] of NODE_DECLARATOR; op is their BindingKind
    NODE_DECLARATOR, // target (a pattern; a NODE_SPREAD for a rest parameter), value?, annotation?
    NODE_IF,         // test, then, otherwise?
    NODE_FOR,        // init? (a statement), condition?, step?, loop_body, scope?
    NODE_FOR_OF,     // init (NODE_VARIABLES or a pattern), iterable, loop_body, scope?; FLAG_ASYNC
    NODE_FOR_IN,     // as NODE_FOR_OF
    NODE_WHILE,      // condition, loop_body
    NODE_DO_WHILE,   // condition, loop_body
    NODE_SWITCH,     // test, cases[], scope?
    NODE_CASE,       // test? (NULL for `default`), statements[]
    NODE_BREAK,      // name?
    NODE_CONTINUE,   // name?
    NODE_RETURN,     // operand?
    NODE_THROW,      // operand
    NODE_TRY,        // attempt, caught? (a pattern), handler?, finalizer?, scope? (of caught and handler)
    NODE_LABELED,    // name, operand
    NODE_WITH,       // left (the object), right (the body)
    NODE_ENUM,       // id, members[] of NODE_PROPERTY, scope (in which the members are names)
    NODE_NAMESPACE,  // id, members[] (statements), scope
    NODE_EMPTY,      // also an export list, an import (items[]: its names) and a type declaration (id, annotation)
                     // A function or class declaration is its expression's kind with FLAG_DECLARATION.

    // Types, as far as they can tell what a host value is
    NODE_TYPE_NAME,         // callee (an identifier or members of one; `number` too), arguments[] of types
    NODE_TYPE_QUERY,        // operand: `typeof x.y`
    NODE_TYPE_ARRAY,        // operand
    NODE_TYPE_TUPLE,        // items[]
    NODE_TYPE_OBJECT,       // items[] of NODE_PROPERTY with an annotation; also an interface's body
    NODE_TYPE_UNION,        // items[]; a literal type is its literal's node
    NODE_TYPE_INTERSECTION, // items[]; also an interface's bases and its body
    NODE_TYPE_OTHER,        //
} NodeKind;

typedef enum {
    JS_NONE,
    JS_ADD,
    JS_SUBTRACT,
    JS_MULTIPLY,
    JS_DIVIDE,
    JS_REMAINDER,
    JS_POWER,
    JS_SHIFT_LEFT,
    JS_SHIFT_RIGHT,
    JS_SHIFT_RIGHT_UNSIGNED,
    JS_BIT_AND,
    JS_BIT_OR,
    JS_BIT_XOR,
    JS_LESS,
    JS_LESS_EQUAL,
    JS_GREATER,
    JS_GREATER_EQUAL,
    JS_EQUAL,
    JS_NOT_EQUAL,
    JS_STRICT_EQUAL,
    JS_STRICT_NOT_EQUAL,
    JS_IN,
    JS_INSTANCEOF,
    JS_AND,
    JS_OR,
    JS_NULLISH,
    JS_COMMA,
    JS_NEGATE,
    JS_PLUS,
    JS_NOT,
    JS_BIT_NOT,
    JS_TYPEOF,
    JS_VOID,
    JS_DELETE,
} JsOperator;

// A flag's meaning depends on the node's kind, so they share bits.
enum {
    FLAG_HAS_POINT = 1 << 0, // a number written with a `.`
    FLAG_OPTIONAL = 1 << 0,  // `?.`
    FLAG_PREFIX = 1 << 0,    // `++x`

    FLAG_DECLARES = 1 << 0, // an identifier that introduces its binding
    FLAG_ASSIGNED = 1 << 1, // an identifier, member or index that is written, also inside a pattern or by `delete`
    FLAG_EXTERNAL = 1 << 2, // an identifier that cannot mean a local of the rebuilt function around it
    FLAG_HIDDEN = 1 << 3,   // the `Owner` that the binder put before a bare member, where that name means another thing

    FLAG_DECLARATION = 1 << 0, // functions and classes
    FLAG_ARROW = 1 << 1,
    FLAG_ASYNC = 1 << 2,
    FLAG_GENERATOR = 1 << 3,
    FLAG_USE_GPU = 1 << 4, // the directive, which is not kept among the statements
    FLAG_REBUILT = 1 << 5, // from TypeGPU's metadata, so its spans are not those of JavaScript

    FLAG_COMPUTED = 1 << 0, // properties
    FLAG_STATIC = 1 << 1,
    FLAG_METHOD = 1 << 2, // also a constructor, a getter and a setter
    FLAG_GETTER = 1 << 3,
    FLAG_SETTER = 1 << 4,
    FLAG_SHORTHAND = 1 << 5,

    FLAG_DECORATED = 1 << 6, // classes and their members

    FLAG_FIELD_PARAMETER = 1 << 0, // a declarator: `constructor(private x)`

    FLAG_EXPORTED = 1 << 7, // a statement after `export`
};

struct Node {
    uint8_t kind; // NodeKind
    uint8_t op;   // JsOperator
    uint16_t flags;
    uint32_t serial; // unique in the compilation and dense, for side tables
    Span span;
    Node *parent, *next;
    union {
        double number;
        const Atom *name;
        Scope *scope;
    };
    union {
        Node *children[4]; // for walks that treat all kinds alike; an identifier has none
        // clang-format off
        struct { Binding *binding; Node *next_reference; };
        struct { Node *items; };
        struct { Node *operand; };
        struct { Node *left, *right; };
        struct { Node *object, *index; };
        struct { Node *callee, *arguments; };
        struct { union { Node *key, *target; }; Node *value, *annotation; };
        struct { Node *test; union { Node *then, *cases, *statements; }; Node *otherwise; };
        struct { Node *id; union { Node *parameters, *base; }; union { Node *body, *members; };
                 union { Node *returns, *decorators; }; };
        struct { Node *init; union { Node *condition, *iterable; }; Node *step, *loop_body; };
        struct { Node *attempt, *caught, *handler, *finalizer; };
        // clang-format on
    };
};

typedef enum {
    BINDING_CONST, // also `using`
    BINDING_LET,   // also a caught exception
    BINDING_VAR,
    BINDING_PARAMETER,
    BINDING_FUNCTION,
    BINDING_CLASS,
    BINDING_ENUM,
    BINDING_ENUM_MEMBER,
    BINDING_NAMESPACE,
    BINDING_IMPORT,
    BINDING_TYPE, // an alias or an interface; only type nodes resolve to one
} BindingKind;

typedef enum {
    IMPORT_CODE,  // or JSON
    IMPORT_TEXT,  // `?raw`, or `with { type: 'text' }`
    IMPORT_OTHER, // `?url`, `?worker`, `with { type: 'bytes' }`: what only the running app has
} ImportKind;

typedef struct {
    const Atom *specifier;
    Span span;
    ImportKind kind;
    bool is_type_only;
    bool is_resolved; // `module` is final, and NULL if there is no such file
    Module *module;
} ImportSource;

struct Binding {
    const Atom *name;
    BindingKind kind;
    bool is_reassigned, is_exported;
    uint32_t slot; // its place among the scope's bindings
    Scope *scope;
    Node *id;          // the identifier that introduces it
    Node *declaration; // its declarator, function, class, enum, enum property, namespace, or an alias's type
    Node *references;  // every other identifier that means it, in source order, through `next_reference`
    ImportSource *source;
    const Atom *imported; // the name in the source module; NULL for `* as`

    // Only for the binder: the binding that the name meant before, and the end of `references`.
    Binding *hidden;
    Node **last_reference;
};

// A function has one scope for its own name, its parameters and its body.
struct Scope {
    Scope *parent;
    Node *node;     // NULL for a module
    Node *function; // the nearest enclosing function, or NULL
    Module *module;
    Vec(Binding *) bindings;
};

// `export default EXPRESSION` is a `const` named `default`.
typedef struct {
    const Atom *name;     // NULL for `export *`
    Binding *binding;     // for a local or an imported name; NULL for `export … from`
    ImportSource *source; // for `export … from`
    const Atom *imported; // NULL for `export *` and `export * as`
} Export;

// A wrapper from `unplugin-typegpu` that the parser took off: a function's registration, or an automatic name.
typedef struct {
    const Node *kept; // what stands in its place; it has no parent if the parser went on to discard it
    Span wrapper;
    Span code;     // the JavaScript of the function or the value
    Span metadata; // nowhere for a name
} Prebuilt;

struct Module {
    const Source *source;
    Node *body; // a block whose scope is the module's; NULL after a syntax error. JSON is a default export
    Scope *scope;
    const Diagnostic *error;     // that syntax error
    bool has_decorators;         // of which those on parameters leave no trace in the tree
    bool is_package;             // found in node_modules, and so no file of the project
    Vec(ImportSource *) imports; // static ones, then `import('literal')`
    Vec(Export) exports;
    Map exported_values, exported_types; // name to Export
    Map starred; // name to the `export *` that brings it, among the first `starred_count` exports
    uint32_t starred_count;
    Vec(Node *) calls; // every call, `new`, tagged template and JSX element, in source order
    Vec(Prebuilt) prebuilt;
};

const char *js_operator_text(JsOperator op);

// Whether the statement declares names in its own block, as all but `var` do.
static inline bool is_lexical_declaration(const Node *statement) {
    switch (statement->kind) {
    case NODE_VARIABLES: return statement->op != BINDING_VAR;
    case NODE_EMPTY: return statement->annotation;
    case NODE_FUNCTION:
    case NODE_CLASS: return statement->flags & FLAG_DECLARATION;
    default: return statement->kind == NODE_ENUM || statement->kind == NODE_NAMESPACE;
    }
}

// The string in `import('literal')`, or NULL for any other call. Its ImportSource has the same span.
const Node *dynamic_import_specifier(const Node *call);

// `attributes` is the object after `with`, or NULL.
ImportKind import_kind(const Atom *specifier, const Node *attributes);

// The `value` of `const name = value`, given an identifier that means that name. NULL for any other node.
const Node *constant_initialiser(const Node *node);

// The value of an object literal's last property of that name. NULL if there is none, or `object` is no object.
const Node *literal_property(const Node *object, const char *key);

static inline bool node_is_global(const Node *node, const char *name) {
    return node->kind == NODE_IDENTIFIER && !node->binding && atom_is(node->name, name);
}

static inline bool js_is_logical(JsOperator op) {
    return op == JS_AND || op == JS_OR || op == JS_NULLISH;
}

// Whether a `?.` before it may skip it.
static inline bool node_is_in_optional_chain(const Node *node) {
    for (; node->kind == NODE_MEMBER || node->kind == NODE_INDEX || node->kind == NODE_CALL; node = node->object)
        if (node->flags & FLAG_OPTIONAL) return true;
    return false;
}

static inline bool is_loop(const Node *node) {
    return node->kind >= NODE_FOR && node->kind <= NODE_DO_WHILE;
}

#endif
