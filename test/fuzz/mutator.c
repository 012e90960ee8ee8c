/* Most inputs are text, in which changes to single bytes seldom make a number that is at the edge
 * of its type. So one mutation in four puts such a number in the place of another. */
#include <ctype.h>
#include <stdint.h>
#include <string.h>

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t most);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t most, unsigned seed);

static const char *const edges[] = {
    "0",
    "1",
    "-1",
    "65536",
    "2147483647",
    "2147483648",
    "4294967295",
    "4294967296",
    "9223372036854775807",
    "-9223372036854775808",
    "18446744073709551615",
    "1e19",
    "1.7e308",
    "-1.7e308",
    "5e-324",
    "1e999",
    "nan",
};

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t most, unsigned seed)
{
    const size_t count = sizeof edges / sizeof *edges;
    const char *edge = edges[seed / 4 % count];
    size_t length = strlen(edge);
    size_t start = size ? seed / 4 / count % size : 0;

    if (seed % 4 != 0)
        return LLVMFuzzerMutate(data, size, most);
    while (start < size && !isdigit(data[start]))
        start++;

    size_t end = start;

    while (start > 0 && (isdigit(data[start - 1]) || data[start - 1] == '.'))
        start--;
    while (end < size && (isdigit(data[end]) || data[end] == '.'))
        end++;
    if (start == end || start + length + (size - end) > most)
        return LLVMFuzzerMutate(data, size, most);
    memmove(data + start + length, data + end, size - end);
    for (size_t i = 0; i < length; i++)
        data[start + i] = (uint8_t)edge[i];
    return start + length + (size - end);
}
