#include "tests/fuzz/binary_format.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    fuzz_format("orc", "", data, size);
    return 0;
}
