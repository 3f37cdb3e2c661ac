// A libFuzzer target: the WGSL front end, and the passes and emitters behind it.
#include "fuzz/compile.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    compile("/main.wgsl", data, size);
    return 0;
}
