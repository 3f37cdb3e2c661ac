#include "base/context.h"
#include "check.h"

enum { SIDE = 256 };

// Many tables take a hash for the pair that it was made from.
static void check_pairs_differ(uint64_t first_base, uint64_t first_step, uint64_t second_base, uint64_t second_step) {
    Context context;
    context_init(&context);
    Map seen = {0};
    for (uint64_t i = 0; i < SIDE; i++)
        for (uint64_t j = 0; j < SIDE; j++)
            map_slot(&context.arena, &seen, hash_mix(first_base + i * first_step, second_base + j * second_step) | 1);
    CHECK(seen.count == SIDE * SIDE);
    context_free(&context);
}

int main(void) {
    uint64_t address = 0x55d0c0de0000;
    check_pairs_differ(0, 1, 0, 1);
    check_pairs_differ(address, 8, 1, 1);
    check_pairs_differ(address, 8, address, 8);
    return check_totals();
}
