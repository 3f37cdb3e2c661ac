// All the memory of one compilation, in chunks that its arenas take and give back.
//
// No allocation returns NULL. When memory runs out, the work under heap_guard is abandoned where it stands. That is
// safe because a compilation owns nothing but chunks, and the heap knows them all.
#ifndef BASE_HEAP_H
#define BASE_HEAP_H

#include <stdbool.h>
#include <stddef.h>

typedef struct Chunk {
    struct Chunk *older; // among all of the heap's
    struct Chunk *next;  // in its arena, or among the spare ones
    size_t size;
    bool is_listed; // only while chunks are freed
    _Alignas(8) char data[];
} Chunk;

// Why work was abandoned. Only WebAssembly's engine tells when the stack has run out.
typedef enum { SHORT_OF_MEMORY, SHORT_OF_ALLOWANCE, SHORT_OF_STACK } Shortage;

// A zeroed Heap uses malloc, and has no limit.
typedef struct {
    void *(*allocate)(void *user, size_t size);
    void (*release)(void *user, void *memory);
    void *user;
    size_t limit, reserved;
    Shortage shortage; // the last one
    Chunk *all, *spare;
    struct Escape *escape;
} Heap;

// False when `work` was cut short by a shortage. Whatever it was changing may be half done.
bool heap_guard(Heap *heap, void (*work)(void *user), void *user);

// Leaves the innermost heap_guard. Without one it aborts.
_Noreturn void heap_escape(Heap *heap);

// A chunk of at least this size.
Chunk *heap_take(Heap *heap, size_t size);
void heap_give_back(Heap *heap, Chunk *chunk);

// Frees the chunks that no arena has, for another heap to use.
void heap_free_spare(Heap *heap);

// Frees every chunk but `kept`, which may be NULL, and those that follow it in its arena.
void heap_free_except(Heap *heap, Chunk *kept);

// AddressSanitizer sees only chunks, so it is told which of their bytes are in use.
#if defined(__has_feature)
#if __has_feature(address_sanitizer)
#define __SANITIZE_ADDRESS__ 1 // NOLINT(bugprone-reserved-identifier): gcc's name for the same
#endif
#endif
#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/asan_interface.h>
enum { RED_ZONE = 8 };
#define mark_unused(memory, size) __asan_poison_memory_region(memory, size)
#define mark_used(memory, size) __asan_unpoison_memory_region(memory, size)
#else
enum { RED_ZONE = 0 };
#define mark_unused(memory, size) ((void)0)
#define mark_used(memory, size) ((void)0)
#endif

#endif
