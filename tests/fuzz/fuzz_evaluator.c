// A libFuzzer target: the evaluator, and the passes and emitters behind it.
#include "fuzz/compile.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    compile("/main.ts", data, size);
    return 0;
}
