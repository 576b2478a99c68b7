#include "tests/fuzz/binary_format.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    fuzz_format("sequencefile", ".LazySimpleSerDe", data, size);
    fuzz_format("sequencefile", ".LazyBinarySerDe", data, size);
    return 0;
}
