#include "base/heap.h"

#include <stdint.h>
#include <stdlib.h>

enum { SMALLEST_CHUNK = 8 << 10, LARGEST_CHUNK = 4 << 20, CHUNKS_IN_HEAP = 16 };

#ifdef __wasm__
// WebAssembly has no setjmp, so its host does the same with an exception. That also catches the end of the engine's
// stack, whose size and frames are not ours to choose.
typedef enum { WORK_ESCAPED, WORK_DONE, WORK_OVERFLOWED } Ending;
#define FROM_HOST(name) __attribute__((import_module("tercet"), import_name(name)))
FROM_HOST("guard") Ending host_guard(void (*work)(void *), void *user);
FROM_HOST("escape") _Noreturn void host_escape(void);

// Its one use is to give heap_guard a stack frame, whose end puts the stack pointer back.
struct Escape {
    char unused;
};

static bool try_work(Heap *heap, void (*work)(void *), void *user) {
    Ending ending = host_guard(work, user);
    if (ending == WORK_OVERFLOWED) heap->shortage = SHORT_OF_STACK;
    return ending == WORK_DONE;
}
#define THROW(escape) host_escape()

// V8 collects all its garbage each time that a module's memory grows, and malloc asks for no more than it needs. So a
// large memory grows by half at once. Pages cost nothing until they are used.
static void *allocate(size_t size) {
    enum { PAGE = 1 << 16, LARGE = 32 << 20 };
    size_t pages = __builtin_wasm_memory_size(0);
    void *memory = malloc(size);
    if (pages < LARGE / PAGE || pages == __builtin_wasm_memory_size(0)) return memory;
    void *volatile room = malloc(pages / 2 * PAGE);
    free(room);
    return memory;
}
#else
#include <setjmp.h>

struct Escape {
    jmp_buf jump;
};

static bool try_work(Heap *heap, void (*work)(void *), void *user) {
    if (setjmp(heap->escape->jump)) return false;
    work(user);
    return true;
}
#define THROW(escape) longjmp((escape)->jump, 1)

static void *allocate(size_t size) {
    return malloc(size);
}
#endif

bool heap_guard(Heap *heap, void (*work)(void *user), void *user) {
    struct Escape escape, *outer = heap->escape;
    heap->escape = &escape;
    bool is_done = try_work(heap, work, user);
    heap->escape = outer;
    return is_done;
}

void heap_escape(Heap *heap) {
    if (!heap->escape) abort();
    THROW(heap->escape);
}

static Chunk *take_spare(Heap *heap, size_t size) {
    for (Chunk **link = &heap->spare; *link; link = &(*link)->next) {
        Chunk *chunk = *link;
        if (chunk->size < size) continue;
        *link = chunk->next;
        return chunk;
    }
    return NULL;
}

// Chunks grow with the heap, so that a large compilation seldom allocates, but stay a small share of it: each arena
// leaves the end of one unused, and in a huge page that costs as much as if it were used.
static Chunk *new_chunk(Heap *heap, size_t size) {
    size_t usual = heap->reserved / CHUNKS_IN_HEAP;
    if (usual < SMALLEST_CHUNK) usual = SMALLEST_CHUNK;
    if (usual > LARGEST_CHUNK) usual = LARGEST_CHUNK;
    size_t room = (heap->limit ? heap->limit : SIZE_MAX / 2) - heap->reserved;
    heap->shortage = size > room ? SHORT_OF_ALLOWANCE : SHORT_OF_MEMORY;
    if (size > room) heap_escape(heap);
    if (size < usual) size = usual < room ? usual : room;

    Chunk *chunk = heap->allocate ? heap->allocate(heap->user, sizeof *chunk + size) : allocate(sizeof *chunk + size);
    if (!chunk) heap_escape(heap);
    *chunk = (Chunk){.older = heap->all, .size = size};
    mark_unused(chunk->data, size);
    heap->reserved += size;
    return heap->all = chunk;
}

Chunk *heap_take(Heap *heap, size_t size) {
    Chunk *chunk = take_spare(heap, size);
    if (!chunk && size > LARGEST_CHUNK) heap_free_spare(heap); // the allocator may join them into what is needed
    return chunk ? chunk : new_chunk(heap, size);
}

void heap_give_back(Heap *heap, Chunk *chunk) {
    mark_unused(chunk->data, chunk->size);
    chunk->next = heap->spare;
    heap->spare = chunk;
}

static void release(Heap *heap, Chunk *chunk) {
    heap->reserved -= chunk->size;
    mark_used(chunk->data, chunk->size);
    if (heap->release)
        heap->release(heap->user, chunk);
    else
        free(chunk);
}

// Frees either the listed chunks or all the others.
static void sweep(Heap *heap, Chunk *list, bool frees_listed) {
    for (; list; list = list->next) list->is_listed = true;
    heap->spare = NULL;
    for (Chunk **link = &heap->all; *link;) {
        Chunk *chunk = *link;
        if (chunk->is_listed == frees_listed) {
            *link = chunk->older;
            release(heap, chunk);
        } else {
            chunk->is_listed = false;
            link = &chunk->older;
        }
    }
}

void heap_free_spare(Heap *heap) {
    sweep(heap, heap->spare, true);
}

void heap_free_except(Heap *heap, Chunk *kept) {
    sweep(heap, kept, false);
}
