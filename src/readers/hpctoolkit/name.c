#include "readers/hpctoolkit/name.h"

#include "base/array.h"
#include "base/limits.h"

#include <string.h>

enum { RANK_WIDTH = 6, THREAD_WIDTH = 3, HOST_DIGITS = 16, DECIMAL_DIGITS = 10 };

/* Each of the next two takes "-NUMBER" off the end of the first *length bytes of the name. */
static bool take_host(const char *name, size_t *length, uint64_t *host)
{
    *host = 0;
    for (unsigned digits = 0; digits < *length; digits++) {
        char byte = name[*length - 1 - digits];
        bool is_letter = byte >= 'a' && byte <= 'f';

        if (byte == '-') {
            *length -= digits + 1;
            return digits > 0;
        }
        if (digits == HOST_DIGITS || (!is_letter && (byte < '0' || byte > '9')))
            break;
        *host |= (uint64_t)(is_letter ? byte - 'a' + 10 : byte - '0') << 4 * digits;
    }
    return false;
}

/* The number is padded to `width` and no further, which tells a rank from a thread. */
static bool take_decimal(const char *name, size_t *length, size_t width, uint32_t *number)
{
    uint64_t value = 0;
    uint64_t weight = 1;

    for (size_t digits = 0; digits < *length; digits++, weight *= 10) {
        const char *byte = name + *length - 1 - digits;

        if (*byte == '-') {
            *length -= digits + 1;
            *number = (uint32_t)value;
            return value <= PPS_MAX_LABEL &&
                   (digits == width || (digits > width && byte[1] != '0'));
        }
        if (digits == DECIMAL_DIGITS || *byte < '0' || *byte > '9')
            break;
        value += weight * (uint64_t)(*byte - '0');
    }
    return false;
}

static bool take_fields(const char *name, size_t length, bool with_generation,
                        struct pps_hpctoolkit_name *parsed)
{
    parsed->generation = 0;
    if ((with_generation && !take_decimal(name, &length, 1, &parsed->generation)) ||
        !take_decimal(name, &length, 1, &parsed->pid) || !take_host(name, &length, &parsed->host) ||
        !take_decimal(name, &length, THREAD_WIDTH, &parsed->thread) ||
        !take_decimal(name, &length, RANK_WIDTH, &parsed->rank))
        return false;
    parsed->program = name;
    parsed->program_length = (uint32_t)length;
    return length > 0;
}

bool pps_hpctoolkit_name_parse(const char *name, struct pps_hpctoolkit_name *parsed)
{
    const char *suffix = strrchr(name, '.');

    if (!suffix)
        return false;
    parsed->is_log = strcmp(suffix, ".log") == 0;
    if (!parsed->is_log && strcmp(suffix, ".hpcrun") != 0)
        return false;
    return take_fields(name, (size_t)(suffix - name), true, parsed) ||
           take_fields(name, (size_t)(suffix - name), false, parsed);
}

int pps_hpctoolkit_program_compare(const struct pps_hpctoolkit_name *a,
                                   const struct pps_hpctoolkit_name *b)
{
    int by_length = PPS_COMPARE(a->program_length, b->program_length);
    int order = memcmp(a->program, b->program, (by_length < 0 ? a : b)->program_length);

    return order != 0 ? order : by_length;
}

int pps_hpctoolkit_process_compare(const struct pps_hpctoolkit_name *a,
                                   const struct pps_hpctoolkit_name *b)
{
    int order = pps_hpctoolkit_program_compare(a, b);

    if (order != 0)
        return order;
    if (a->rank != b->rank)
        return PPS_COMPARE(a->rank, b->rank);
    if (a->host != b->host)
        return PPS_COMPARE(a->host, b->host);
    if (a->pid != b->pid)
        return PPS_COMPARE(a->pid, b->pid);
    return PPS_COMPARE(a->generation, b->generation);
}
