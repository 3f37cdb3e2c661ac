// The compiler with a planted fault: the op that $WRONG_OP names is taken to commute with interpolation whatever its
// operands. It understands only `build FILE… --host js -o DIR`.
#include "ir/op.h"
#include "tercet.h"

#include <stdio.h>
#include <stdlib.h>

static OpInfo wrong_ops[OP_COUNT];

// This copy takes the place of the library's.
#define OPS wrong_ops
#include "stage/graph.c" // NOLINT(bugprone-suspicious-include)
#undef OPS

static const char *read_file(void *user, const char *path, size_t *length) {
    static char text[1 << 16];
    FILE *file = fopen(path, "rb");
    (void)user;
    if (!file) return NULL;
    *length = fread(text, 1, sizeof text, file);
    fclose(file);
    return *length ? text : NULL;
}

static bool write_output(const char *folder, const tc_output *output) {
    char path[4096];
    snprintf(path, sizeof path, "%s/%s", folder, output->name);
    FILE *file = fopen(path, "wb");
    if (!file) return false;
    fwrite(output->text, 1, output->length, file);
    return !fclose(file);
}

int main(int count, char **arguments) {
    const char *wrong = getenv("WRONG_OP");
    if (!wrong || count < 7) return 2;
    for (int op = 0; op < OP_COUNT; op++) {
        wrong_ops[op] = OPS[op];
        if (!strcmp(OPS[op].name, wrong)) wrong_ops[op].linearity = LINEAR_IN_ALL;
    }
    tc_options options = {.size = sizeof options, .read_file = read_file, .host = TC_HOST_JS};
    tc_result *result = tc_build((const char *const *)arguments + 2, (size_t)count - 6, &options);
    bool is_done = tc_status_of(result) == TC_DONE;
    for (size_t i = 0; tc_output_at(result, i); i++)
        is_done &= write_output(arguments[count - 1], tc_output_at(result, i));
    tc_free(result);
    return !is_done;
}
