// What the steps of tc_build share. build.c has their order.
#ifndef DRIVER_BUILD_H
#define DRIVER_BUILD_H

#include "driver/compile.h"
#include "driver/roots.h"

// More groups or batches than this would only cost memory.
enum { MOST_JOBS = 64 };

typedef struct {
    RootTask task; // with no module if the root has errors, or comes from an earlier build
    const char *wish, *file;
    RootSource source;
    bool has_errors;
    uint64_t fingerprint; // of its IR and its position, in an incremental build
    uint64_t weight;      // of its module
    uint32_t place;       // among the build's roots

    Compiled compiled;
    bool is_compiled; // before it was named, and its IR is used up
    bool is_reused;
} BuildRoot;

typedef Vec(BuildRoot *) BuildRoots;

// Inputs that are read together.
typedef struct {
    Vec(const char *) inputs;
    Answers answers;
    Vec(BuildRoot) roots;
    Product findings; // its sources and their diagnostics
    bool *is_kept;    // for each `keep` option, whether anything has that name
    bool needs_whole_app;
    bool must_be_read; // whatever an earlier build knows of it
    bool is_spoilt;    // it must be read again, with no overlap
} Group;

typedef struct History History;

typedef struct {
    Request request;
    Inputs inputs;
    const History *history; // or NULL
    Group *groups;
    uint32_t group_count;
    Map file_ranks;   // by a hash of the path: the order in which one search from all inputs meets the files
    BuildRoots roots; // without errors, in the order of the outputs
    BuildRoots pending;
    ListedPrograms listed; // in the manifest
} Build;

// groups.c
void split_inputs(Build *build);
bool join_groups_if_needed(Build *build); // once they are read; true if it did

// naming.c
void order_and_name_roots(Build *build);

// history.c
const History *usable_history(const Build *build);
bool recall_group(const History *history, Request *request, Group *group); // false when anything has changed
bool recall_root(const Build *build, BuildRoot *root);
uint64_t fingerprint_of(IrModule *module, const tc_options *options);
void save_history(Build *build);

#endif
