// The library's calls as JavaScript makes them, through WebAssembly or a Node addon: words go in, and texts come out.
// The other end is js/engine/call.ts.
#ifndef BRIDGE_H
#define BRIDGE_H

#include <stdbool.h>
#include <stddef.h>

#ifdef __wasm__
#define FROM_JAVASCRIPT(name) __attribute__((import_module("tercet"), import_name(#name)))
#define TO_JAVASCRIPT(name) __attribute__((export_name(#name)))
#else
#define FROM_JAVASCRIPT(name)
#define TO_JAVASCRIPT(name)
#endif

// `words` is the call's name, then the name and the value of each option and input, then NULL. It may be overwritten.
TO_JAVASCRIPT(call) void bridge_call(void *host, const char **words);

// The callbacks of tc_options.
FROM_JAVASCRIPT(readFile) const char *host_read_file(void *host, const char *path, size_t *length);
FROM_JAVASCRIPT(realPath) const char *host_real_path(void *host, const char *path);
FROM_JAVASCRIPT(resolveImport) const char *host_resolve_import(void *host, const char *importer, const char *specifier);
FROM_JAVASCRIPT(hasModule) bool host_has_module(void *host, const char *path, const char *digest);

// Adds a text to the answer.
FROM_JAVASCRIPT(answer) void host_answer(void *host, const char *text, size_t length);

#endif
