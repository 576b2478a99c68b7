#include "tests/fuzz/binary_format.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    fuzz_format("rcfile", ".ColumnarSerDe", data, size);
    fuzz_format("rcfile", ".LazyBinaryColumnarSerDe", data, size);
    return 0;
}
