/* For functions whose loops the compiler can vectorise. */
#ifndef PPS_BASE_VECTORISE_H
#define PPS_BASE_VECTORISE_H

/* Defines __GLIBC__, whose loader picks the clone. */
#include <stdint.h>

/* Compiles a static function a second time, for processors with AVX2: plain x86-64 cannot compare
 * vectors of 64-bit integers. Both give the same bits, since no operation is fused or reordered. */
#if defined(__x86_64__) && defined(__GLIBC__) && !defined(__clang__) &&                            \
    !defined(__SANITIZE_THREAD__)
#define PPS_VECTORISED __attribute__((target_clones("avx2", "default")))
#else
#define PPS_VECTORISED
#endif

#endif
