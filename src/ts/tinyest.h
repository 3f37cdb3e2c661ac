// The kinds of node in tinyest, the syntax tree in TypeGPU's metadata. A node is an array that starts with its kind.
#ifndef TS_TINYEST_H
#define TS_TINYEST_H

typedef enum {
    TINY_BLOCK,
    TINY_BINARY,
    TINY_ASSIGN,
    TINY_LOGICAL,
    TINY_UNARY,
    TINY_NUMBER,
    TINY_CALL,
    TINY_MEMBER,
    TINY_INDEX,
    TINY_IDENTIFIER,
    TINY_RETURN,
    TINY_IF,
    TINY_LET,
    TINY_CONST,
    TINY_FOR,
    TINY_WHILE,
    TINY_CONTINUE,
    TINY_BREAK,
    TINY_FOR_OF,
    TINY_SWITCH,
    TINY_ARRAY = 100,
    TINY_PREFIX,
    TINY_POSTFIX,
    TINY_STRING,
    TINY_OBJECT,
    TINY_CONDITIONAL,
    TINY_NULL,
    TINY_BOOLEAN,
    TINY_OTHER,
} TinyKind;

#endif
