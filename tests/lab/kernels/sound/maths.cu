// Floating point: the maths library, the fast intrinsics, and sums that a GPU may fuse.
// defaults: grid=1 block=32
#include <cuda_fp16.h>
#include <math.h>

#define KERNEL(name) __global__ void name(const unsigned* in, unsigned* out, int n)
#define ID (blockIdx.x * blockDim.x + threadIdx.x)

// In [low, high), by operations that cannot be fused.
__device__ float float_in(unsigned bits, float low, float high) {
  return __fmaf_rn(__fmul_rn(bits >> 8, 0x1p-24F), high - low, low);
}
__device__ double double_in(unsigned bits, double low, double high) {
  return __fma_rn(__dmul_rn(bits, 0x1p-32), high - low, low);
}

template <class Real, class... Rest>
__device__ void put(unsigned* out, Real first, Rest... rest) {
  const Real all[] = {first, static_cast<Real>(rest)...};
  for (int k = 0; k <= sizeof...(rest); ++k) reinterpret_cast<Real*>(out)[k * blockDim.x + threadIdx.x] = all[k];
}

KERNEL(saxpy) {  // grid=4 block=256
  if (ID < n) out[ID] = __float_as_uint(fmaf(2.5F, float_in(in[ID], -9, 9), float_in(in[ID + 1], -1, 1)));
}

KERNEL(exact_float_functions) {  // block=256
  const float x = float_in(in[ID], -300, 300), y = float_in(in[ID + 1], 0, 7);
  int exponent;
  float whole;
  const float fraction = frexpf(x, &exponent), rest = modff(x, &whole);
  put(out, sqrtf(y), x / y, 1 / y, floorf(x), ceilf(x), truncf(x), rintf(x), roundf(x), fmodf(x, y), remainderf(x, y),
      fabsf(x), copysignf(y, x), fminf(x, y), fmaxf(x, y), fdimf(x, y), ldexpf(x, ID - 140), nextafterf(x, y), fraction,
      exponent, rest, whole, logbf(x), lroundf(x), __saturatef(y));
}

KERNEL(exact_double_functions) {  // block=128
  const double x = double_in(in[ID], -300, 300), y = double_in(in[ID + 1], 0, 7);
  put(out, sqrt(y), x / y, 1 / y, floor(x), ceil(x), trunc(x), rint(x), round(x), fmod(x, y), remainder(x, y),
      copysign(y, x), fmin(x, y), ldexp(x, -1000 - static_cast<int>(ID)), nextafter(x, y), ilogb(x), llround(x),
      static_cast<float>(x));
}

KERNEL(float_trigonometry) {  // floats=256 ulps=4
  const float x = float_in(in[ID], -10, 10), y = float_in(in[ID + 1], -1, 1);
  put(out, sinf(x), cosf(x), tanf(x), asinf(y), acosf(y), atanf(x), atan2f(y, x), sinpif(x));
}

KERNEL(huge_angles) {  // floats=96 ulps=2
  const float x = ldexpf(float_in(in[ID], -1, 1), 4 * ID);
  put(out, sinf(x), cosf(x), sin(static_cast<double>(x) * x));
}

KERNEL(float_powers) {  // floats=320 ulps=4
  const float x = float_in(in[ID], -20, 20), y = float_in(in[ID + 1], 0, 50);
  put(out, expf(x), exp2f(x), expm1f(x), logf(y), log2f(y), log10f(y), log1pf(y), powf(y, x), cbrtf(x), rsqrtf(y));
}

KERNEL(float_special_functions) {  // floats=256 ulps=8
  const float x = float_in(in[ID], -4, 4), y = float_in(in[ID + 1], 3, 9);
  put(out, sinhf(x), coshf(x), tanhf(x), erff(x), erfcf(x), tgammaf(y), hypotf(x, y), norm3df(x, y, 2));
}

KERNEL(fast_intrinsics) {  // floats=224 ulps=4 absolute=1e-6
  const float x = float_in(in[ID], -3, 3), y = float_in(in[ID + 1], 0.5F, 9);
  put(out, __sinf(x), __cosf(x), __expf(x), __logf(y), __log2f(y), __fdividef(x, y), __powf(y, 0.5F));
}

KERNEL(double_functions) {  // block=16 doubles=192 ulps=2
  const double x = double_in(in[ID], -10, 10), y = double_in(in[ID + 1], 0, 50);
  put(out, sin(x), cos(x), tan(x), atan2(x, y), acos(x / 10), exp(x), log(y), pow(y, x), cbrt(x), rsqrt(y), tanh(x),
      erf(x));
}

KERNEL(functions_at_the_edges) {  // block=8 floats=96 ulps=4
  const float edges[] = {0.0F, -0.0F, INFINITY, -INFINITY, NAN, 1e-42F, -1, 3e38F};
  const float x = edges[ID];
  put(out, sinf(x), expf(x), logf(x), sqrtf(x), rsqrtf(x), powf(x, 3), powf(2, x), atan2f(x, -1), tanhf(x), __expf(x),
      __fdividef(1, x), isnan(x) + 2 * isinf(x) + 4 * signbit(x));
}

KERNEL(softened_gravity) {  // floats=96 ulps=16 absolute=1e-5
  __shared__ float4 bodies[32];
  const float4 own = bodies[ID] =
      make_float4(float_in(in[ID], 0, 9), float_in(in[ID + 32], 0, 9), float_in(in[ID + 64], 0, 9), 1.5F);
  __syncthreads();
  float3 pull = make_float3(0, 0, 0);
  for (const float4& other : bodies) {
    const float x = other.x - own.x, y = other.y - own.y, z = other.z - own.z;
    const float inverse = rsqrtf(x * x + y * y + z * z + 0.1F), strength = other.w * inverse * inverse * inverse;
    pull = make_float3(pull.x + x * strength, pull.y + y * strength, pull.z + z * strength);
  }
  put(out, pull.x, pull.y, pull.z);
}

KERNEL(float_sum_in_any_order) {  // grid=4 block=256 floats=8 ulps=32
  atomicAdd(reinterpret_cast<float*>(out) + ID % 8, float_in(in[ID], 0, 1));
}

KERNEL(cell_keys) {  // grid=4 block=256
  unsigned key = 0;
  for (int axis = 0; axis < 3; ++axis) {
    unsigned cell = min(max(static_cast<int>(floorf(float_in(in[3 * ID + axis], -1, 11) / 0.3F)), 0), 31);
    cell = (cell | cell << 8) & 0x0300F00F;
    cell = (cell | cell << 4) & 0x030C30C3;
    key |= ((cell | cell << 2) & 0x09249249) << axis;
  }
  out[ID] = key;
}

KERNEL(half_precision) {  // block=256
  const __half x = __float2half(float_in(in[ID], -300, 300)),
               y = __float2half_rz(ldexpf(float_in(in[ID + 1], 0, 1), 8 - ID % 32));
  const __half2 both = __hfma2(__halves2half2(x, y), __halves2half2(y, y), __half2half2(x));
  put(out, __half2float(__hadd_rn(x, y)), __half2float(__hmul_rn(x, x)), __low2float(both), __high2float(both),
      __half2int_rd(x), x < y, __half2float(__hmax(x, y)));
}
