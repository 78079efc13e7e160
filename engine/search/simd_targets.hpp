// Chooses the instruction sets that Highway compiles for. Include it before any of Highway's headers.
#pragma once

// That leaves SSE2, which every x86-64 processor has, AVX2 and AVX-512.
#define HWY_DISABLED_TARGETS (HWY_SSSE3 | HWY_SSE4 | HWY_AVX3_DL | HWY_AVX3_ZEN4 | HWY_AVX3_SPR | HWY_AVX10_2)
