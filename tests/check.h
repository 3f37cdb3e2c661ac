// What the C suites share. Each CHECK is one test, and `main` ends with `return check_totals();`.
#ifndef TESTS_CHECK_H
#define TESTS_CHECK_H

#include <stdbool.h>
#include <stdio.h>
#include <string.h>

static int checks_passed, checks_failed;

static inline bool check_at(bool holds, const char *file, int line, const char *claim) {
    if (!holds) printf("FAIL %s:%d: %s\n", file, line, claim);
    ++*(holds ? &checks_passed : &checks_failed);
    return holds;
}

static inline bool check_text_at(const char *actual, const char *expected, const char *file, int line,
                                 const char *claim) {
    if (check_at(actual && !strcmp(actual, expected), file, line, claim)) return true;
    printf("  got      %s\n  expected %s\n", actual ? actual : "NULL", expected);
    return false;
}

// Both give whether they passed.
#define CHECK(...) check_at((__VA_ARGS__), __FILE__, __LINE__, #__VA_ARGS__)
#define CHECK_TEXT(actual, expected) check_text_at(actual, expected, __FILE__, __LINE__, #actual)

// The exit status. No checks is a failure.
static inline int check_totals(void) {
    printf("%d passed, %d failed\n", checks_passed, checks_failed);
    return checks_failed || !checks_passed;
}

#endif
