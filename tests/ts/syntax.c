// Shows what the parser and the loader make of files, one line for each.
//
//   syntax tree FILE…      the tree, with each name as `name@line:column` of its declaration
//   syntax check FILE…     `ok`, once the tree's invariants are checked
//   syntax parse FILE…     `ok`, for timing
//   syntax truncate FILE…  `ok`, once every prefix of the file is parsed and checked
//   syntax imports FILE…   where each import leads, and where each imported name is declared
#include "ts/disk.h"

#include "ts/parse.h"

static const char *const KINDS[] = {
    "number",  "bigint",   "string", "boolean",    "null",   "regex",       "template", "identifier",   "this",
    "super",   "meta",     "array",  "hole",       "object", "property",    "spread",   "function",     "class",
    "member",  "index",    "call",   "new",        "tagged", "chain",       "unary",    "update",       "binary",
    "assign",  "?:",       "await",  "yield",      "cast",   "jsx",         "block",    "expression",   "variables",
    "declare", "if",       "for",    "for-of",     "for-in", "while",       "do",       "switch",       "case",
    "break",   "continue", "return", "throw",      "try",    "label",       "with",     "enum",         "namespace",
    "empty",   "type",     "typeof", "array-type", "tuple",  "object-type", "union",    "intersection", "other-type"};
_Static_assert(COUNT_OF(KINDS) == NODE_TYPE_OTHER + 1, "one name for each kind");

static void print_place(Context *context, Span span) {
    Location place = sources_locate(&context->sources, span.start);
    printf("%u:%u", place.line, place.column);
}

static void print_flags(const Node *node) {
    static const char *const FUNCTION[] = {"declaration", "arrow", "async", "generator", "gpu", "rebuilt"};
    static const char *const PROPERTY[] = {"computed", "static", "method", "get", "set", "shorthand"};
    for (unsigned bit = 0; bit < COUNT_OF(PROPERTY); bit++) {
        if (!(node->flags >> bit & 1)) continue;
        switch (node->kind) {
        case NODE_PROPERTY:
        case NODE_BLOCK: printf(".%s", PROPERTY[bit]); break;
        case NODE_MEMBER:
        case NODE_INDEX:
        case NODE_CALL: fputs(bit ? ".assigned" : ".optional", stdout); break;
        case NODE_UPDATE: fputs(".prefix", stdout); break;
        case NODE_DECLARATOR: fputs(".field", stdout); break;
        default: printf(".%s", FUNCTION[bit]);
        }
    }
}

static void print_identifier(Context *context, const Node *node) {
    printf("%s%s", node->flags & FLAG_ASSIGNED ? "=" : "", node->name->text);
    if (!node->binding || node->binding->id == node) return;
    putchar('@');
    print_place(context, node->binding->id->span);
}

static bool print_leaf(Context *context, const Node *node) {
    Buffer text = {.arena = &context->arena};
    switch (node->kind) {
    case NODE_IDENTIFIER: print_identifier(context, node); return true;
    case NODE_STRING: buffer_quoted(&text, atom_str(node->name)); break;
    case NODE_BOOLEAN: buffer_text(&text, node->number ? "true" : "false"); break;
    case NODE_META: buffer_text(&text, node->name->text); break;
    case NODE_NUMBER: buffer_format(&text, "%.15g%s", node->number, node->flags & FLAG_HAS_POINT ? "f" : ""); break;
    default: return false;
    }
    fputs(buffer_finish(&text).data, stdout);
    return true;
}

static void print_tree(Context *context, const Node *node) {
    static const char *const KEYWORDS[] = {"const", "let", "var"};
    if (print_leaf(context, node)) return;
    if (node->kind == NODE_EXPRESSION) {
        print_tree(context, node->operand);
        return;
    }
    bool is_operator = node->kind >= NODE_UNARY && node->kind <= NODE_ASSIGN;
    const char *operator_text = is_operator ? js_operator_text(node->op) : "";
    printf("(%s", node->kind == NODE_VARIABLES ? KEYWORDS[node->op] : is_operator ? operator_text : KINDS[node->kind]);
    fputs(node->kind == NODE_ASSIGN ? "=" : node->kind == NODE_UPDATE ? operator_text : "", stdout);
    print_flags(node);
    for (int i = 0; i < 4; i++) {
        for (const Node *child = node->children[i]; child; child = child->next) {
            putchar(' ');
            print_tree(context, child);
        }
    }
    bool is_named = node->kind == NODE_MEMBER || node->kind == NODE_LABELED || node->kind == NODE_BREAK ||
                    node->kind == NODE_CONTINUE;
    if (is_named && node->name) printf(" %s", node->name->text);
    putchar(')');
}

static void require(bool holds, Context *context, const Node *node, const char *what) {
    if (holds) return;
    Location place = sources_locate(&context->sources, node->span.start);
    fprintf(stderr, "%s:%u:%u: %s: %s\n", place.source->path, place.line, place.column, KINDS[node->kind], what);
    exit(1);
}

static void check_identifier(Context *context, const Node *node) {
    const Binding *binding = node->binding;
    require(binding || !(node->flags & FLAG_DECLARES), context, node, "declares nothing");
    if (!binding) return;
    require(binding->name == node->name, context, node, "has another name's binding");
    require(binding->scope->bindings.items[binding->slot] == binding, context, node, "is not in its scope");
    require(binding->id == node || binding->references, context, node, "is not among the references");
    require(!(node->flags & FLAG_ASSIGNED) || binding->is_reassigned, context, node, "assigns unnoticed");
}

static void check_tree(Context *context, const Node *node, Map *serials) {
    require(!map_slot(&context->arena, serials, node->serial + 1)->number++, context, node, "shares its serial");
    require(node->span.start && node->span.start <= node->span.end, context, node, "has no span");
    if (node->kind == NODE_IDENTIFIER) {
        check_identifier(context, node);
        return;
    }
    for (int i = 0; i < 4; i++) {
        for (const Node *child = node->children[i]; child; child = child->next) {
            require(child->parent == node, context, child, "has the wrong parent");
            require(child->span.start >= node->span.start && child->span.end <= node->span.end, context, child,
                    "lies outside its parent");
            check_tree(context, child, serials);
        }
    }
}

static void check_prefixes(const Source *source) {
    for (uint32_t length = 0; length < source->text.length; length++) {
        Context context;
        context_init(&context);
        Frontend frontend = ts_frontend(&context);
        Module *module =
            ts_parse_module(&frontend, sources_add(&context.sources, source->path, (Str){source->text.data, length}));
        if (module->body) check_tree(&context, module->body, &(Map){0});
        context_free(&context);
    }
}

static void print_origin(Context *context, Origin origin) {
    if (origin.binding) {
        printf("%s:", origin.binding->scope->module->source->path);
        print_place(context, origin.binding->id->span);
    } else if (origin.opaque) {
        printf("opaque(%s %s)", origin.opaque->specifier->text, origin.opaque_name ? origin.opaque_name->text : "*");
    } else {
        fputs(origin.module ? origin.module->source->path : "nowhere", stdout);
    }
}

static void print_imports(Disk *disk, const Module *module) {
    for (uint32_t i = 0; i < module->imports.count; i++) {
        bool is_project = loader_is_project_import(disk->loader, module, module->imports.items[i]);
        const Module *target = loader_import(disk->loader, module, module->imports.items[i]);
        require(is_project == (target && !target->is_package), &disk->context, module->body, "misjudges an import");
        printf("%s%s ", target ? target->source->path : "none", target && target->is_package ? "(package)" : "");
    }
    for (uint32_t i = 0; i < module->scope->bindings.count; i++) {
        const Binding *binding = module->scope->bindings.items[i];
        if (binding->kind != BINDING_IMPORT) continue;
        printf("%s=", binding->name->text);
        print_origin(&disk->context, (binding->source->is_type_only ? loader_follow_type_import
                                                                    : loader_follow_import)(disk->loader, binding));
        putchar(' ');
    }
}

static void show(Disk *disk, const char *mode, const Module *module) {
    Context *context = &disk->context;
    if (!module->body) {
        fputs("error ", stdout);
        print_place(context, module->error->span);
        printf(" %s", module->error->message);
        return;
    }
    if (strcmp(mode, "parse") != 0) check_tree(context, module->body, &(Map){0});
    if (!strcmp(mode, "truncate")) check_prefixes(module->source);
    if (!strcmp(mode, "imports")) {
        print_imports(disk, module);
    } else if (!strcmp(mode, "tree")) {
        for (const Node *statement = module->body->items; statement; statement = statement->next) {
            print_tree(context, statement);
            putchar(' ');
        }
    } else {
        fputs("ok", stdout);
    }
}

int main(int count, char **arguments) {
    for (int i = 2; i < count; i++) {
        Disk disk;
        disk_start(&disk);
        show(&disk, arguments[1], disk_open(&disk, arguments[i]));
        putchar('\n');
        context_free(&disk.context);
    }
    return 0;
}
