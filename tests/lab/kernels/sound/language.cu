// Indices, memory spaces, types, control flow and calls.
// defaults: grid=4 block=256
#include <stdio.h>
#include <cassert>
#include <cfloat>
#include <cstdint>

#define KERNEL(name) __global__ void name(const unsigned* in, unsigned* out, int n)
#define ID (blockIdx.x * blockDim.x + threadIdx.x)

KERNEL(guarded_copy) {
  if (ID < n) out[ID] = in[ID] + 1;
}

KERNEL(grid_stride_loop) {  // grid=3 block=37
  for (int i = ID; i < n; i += gridDim.x * blockDim.x) out[i] = in[n - 1 - i] ^ i;
}

KERNEL(three_dimensions) {  // grid=3,2,4 block=5,3,7
  const unsigned block = (blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
  const unsigned thread = (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
  unsigned lane;
  asm("mov.u32 %0, %%laneid;" : "=r"(lane));
  out[block * 105 + thread] = threadIdx.x | threadIdx.y << 3 | threadIdx.z << 6 | blockIdx.x << 9 | blockIdx.y << 12 |
                              blockIdx.z << 15 | gridDim.z << 18 | lane << 21 | warpSize << 26;
}

KERNEL(largest_block) {  // grid=1 block=1024
  __shared__ unsigned all[1024];
  all[threadIdx.x] = in[ID];
  __syncthreads();
  out[ID] = all[1023 - threadIdx.x];
}

KERNEL(tiled_transpose) {  // grid=2,2 block=32,8
  __shared__ unsigned tile[32][33];
  for (int y = threadIdx.y; y < 32; y += 8)
    tile[y][threadIdx.x] = in[(blockIdx.y * 32 + y) * 64 + blockIdx.x * 32 + threadIdx.x];
  __syncthreads();
  for (int y = threadIdx.y; y < 32; y += 8)
    out[(blockIdx.x * 32 + y) * 64 + blockIdx.y * 32 + threadIdx.x] = tile[threadIdx.x][y];
}

KERNEL(tiled_product) {  // grid=2,2 block=16,16
  __shared__ unsigned a[16][16], b[16][16];
  const int x = threadIdx.x, y = threadIdx.y, row = blockIdx.y * 16 + y, column = blockIdx.x * 16 + x;
  unsigned sum = 0;
  for (int first = 0; first < 32; first += 16) {
    a[y][x] = in[row * 32 + first + x];
    b[y][x] = in[1024 + (first + y) * 32 + column];
    __syncthreads();
    for (int k = 0; k < 16; ++k) sum += a[y][k] * b[k][x];
    __syncthreads();
  }
  out[row * 32 + column] = sum;
}

KERNEL(dynamic_shared_in_parts) {  // block=64 shared=704
  extern __shared__ uint64_t longs[];
  __shared__ unsigned fixed[64];
  auto* shorts = reinterpret_cast<int16_t*>(longs + 64);
  auto* bytes = reinterpret_cast<int8_t*>(shorts + 64);
  const int t = threadIdx.x;
  longs[t] = uint64_t{in[ID]} * in[ID + 1];
  shorts[t] = in[ID] >> 3;
  bytes[t] = in[ID] >> 7;
  fixed[t] = t * t;
  __syncthreads();
  out[ID] = (longs[t ^ 33] >> 20) + shorts[t ^ 5] * bytes[63 - t] + fixed[t ^ 1];
}

__constant__ int weights[5] = {-1, 4, 9, 4, -7};
__constant__ struct {
  char tag;
  double scale;
  short steps[3];
} settings = {'q', 2.5, {-3, 5}};

KERNEL(constant_memory) {
  unsigned sum = settings.tag + static_cast<int>(settings.scale * 4) + settings.steps[ID % 3];
  for (int k = 0; k < 5; ++k) sum += weights[(k + ID) % 5] * in[ID + k];
  out[ID] = sum;
}

__device__ unsigned primes[6] = {2, 3, 5, 7, 11};
__device__ unsigned* some_primes[2] = {primes + 1, primes + 4};
__device__ const char* const words[3] = {"count", "scan", "fill"};

KERNEL(device_variables) { out[ID] = some_primes[in[ID] & 1][ID & 1] * 256 + words[ID % 3][in[ID] >> 30]; }

KERNEL(local_insertion_sort) {  // grid=1 block=100
  unsigned own[12];
  for (int k = 0; k < 12; ++k) {
    int at = k;
    for (; at > 0 && own[at - 1] > in[ID * 12 + k]; --at) own[at] = own[at - 1];
    own[at] = in[ID * 12 + k];
  }
  for (int k = 0; k < 12; ++k) out[ID * 12 + k] = own[k];
}

KERNEL(local_array_partly_filled) {
  unsigned found[16];
  int count = 0;
  for (int k = 0; k < 16; ++k) {
    if (in[ID + k] % 3 == 0) found[count++] = in[ID + k];
  }
  unsigned sum = 0;
  for (int k = 0; k < count; ++k) sum = sum * 31 + found[k];
  out[ID] = sum;
}

__device__ __noinline__ unsigned add_to(unsigned* anywhere, unsigned more) { return *anywhere += more; }

KERNEL(generic_pointers) {
  __shared__ unsigned common[256];
  unsigned own[2] = {in[ID], 7};
  common[threadIdx.x] = 5;
  unsigned* chosen = in[ID] % 3 == 0 ? &common[threadIdx.x] : in[ID] % 3 == 1 ? &own[ID & 1] : &out[ID];
  out[1024 + ID] = add_to(chosen, ID) + own[0] * 3 + own[1] + common[threadIdx.x];
  out[2048 + ID] = __isShared(chosen) + 2 * __isGlobal(chosen) + 4 * __isLocal(chosen);
}

KERNEL(bytes_side_by_side) {
  const auto* from = reinterpret_cast<const int8_t*>(in);
  reinterpret_cast<int8_t*>(out)[ID] = from[ID] / 3 + (from[ID + 1] >> 2) + static_cast<uint8_t>(from[ID + 2]) % 7;
}

KERNEL(shorts_side_by_side) {
  const auto* from = reinterpret_cast<const int16_t*>(in);
  const int16_t a = from[ID], b = from[ID + 1];
  reinterpret_cast<int16_t*>(out)[ID] = (a < b ? a / (b | 1) : a % 77) + static_cast<uint16_t>(a) / 9 + (b >> 3);
}

KERNEL(long_integers) {
  const int64_t a = reinterpret_cast<const int64_t*>(in)[ID], b = static_cast<int>(in[ID]) >> ID % 24 | 1;
  reinterpret_cast<uint64_t*>(out)[ID] =
      static_cast<uint64_t>(a / b) * (a % 1000003) + (a >> ID % 64) + __umul64hi(a, b);
}

KERNEL(vector_types) {
  const uint4 a = reinterpret_cast<const uint4*>(in)[ID];
  const int2 b = reinterpret_cast<const int2*>(in)[ID];
  const char4 c = reinterpret_cast<const char4*>(in)[ID];
  const ushort2 d = reinterpret_cast<const ushort2*>(in)[ID + 1];
  const uint3 e = reinterpret_cast<const uint3*>(in)[ID];
  reinterpret_cast<uint4*>(out)[ID] = make_uint4(a.w + b.x, a.z * c.y + c.w, a.y - d.y + e.z, a.x ^ b.y ^ e.x);
  reinterpret_cast<uchar4*>(out + 4096)[ID] = make_uchar4(c.w, c.z, d.x, c.x);
  if (ID < 256) reinterpret_cast<double2*>(out + 7168)[ID] = make_double2(b.x, a.y);
}

KERNEL(cached_loads) {
  __stcg(out + ID, __ldg(in + ID) + __ldcs(in + ID + 1) + __ldca(in + ID + 2) + __ldcg(in + ID + 3));
}

struct Padded {
  char tag;
  double weight;
  short parts[3];
  unsigned low : 5, high : 11;
};

__device__ __noinline__ Padded turned(Padded old, int by) {
  old.parts[by % 3] += old.tag;
  old.weight += by;
  old.high += old.low;
  return old;
}

KERNEL(structs_by_value) {
  Padded one;
  one.tag = in[ID];
  one.weight = in[ID + 1];
  for (int k = 0; k < 3; ++k) one.parts[k] = in[ID + k] >> 20;
  one.low = in[ID] >> 8;
  one.high = in[ID] >> 13;
  const Padded other = turned(turned(one, ID), 5);
  out[ID] = static_cast<uint64_t>(other.weight) + other.parts[0] + 3 * other.parts[1] + 5 * other.parts[2] + other.high;
}

struct Entry {
  unsigned key;
  bool is_odd;
};

KERNEL(padded_structs_in_shared) {
  __shared__ Entry entries[256];
  entries[threadIdx.x] = {in[ID], in[ID] % 2 == 1};
  __syncthreads();
  const Entry other = entries[255 - threadIdx.x];
  out[ID] = other.is_odd ? other.key : 1;
}

KERNEL(memory_functions) {  // grid=1
  unsigned char own[19];
  memset(own, ID, sizeof own);
  memcpy(own + ID % 4, reinterpret_cast<const char*>(in) + ID, ID % 13);
  memcpy(reinterpret_cast<char*>(out) + 19 * ID, own, sizeof own);
}

template <int count, class Combine>
__device__ unsigned fold(const unsigned* values, Combine combine) {
  if constexpr (count == 1) {
    return *values;
  } else {
    return combine(fold<count / 2>(values, combine), fold<count - count / 2>(values + count / 2, combine));
  }
}

KERNEL(templates_and_lambdas) {
  out[ID] = fold<7>(in + ID, [n](unsigned a, unsigned b) { return a * n - b; }) +
            fold<3>(in + ID, [](auto a, auto b) { return max(a, b); });
}

__device__ __noinline__ unsigned doubled(unsigned x) { return 2 * x; }
__device__ __noinline__ unsigned squared(unsigned x) { return x * x; }
__device__ __noinline__ unsigned reversed(unsigned x) { return __brev(x); }
__device__ unsigned (*operations[3])(unsigned) = {doubled, squared, reversed};

KERNEL(function_pointers) { out[ID] = operations[in[ID] % 3](operations[ID / 40 % 3](in[ID])); }

struct Shape {
  __device__ virtual unsigned area() const = 0;
};
struct Square : Shape {
  unsigned side;
  __device__ explicit Square(unsigned length) : side(length) {}
  __device__ unsigned area() const override { return side * side; }
};
struct Strip : Shape {
  __device__ unsigned area() const override { return 12; }
};
__device__ __noinline__ unsigned area_of(const Shape& shape) { return shape.area(); }

KERNEL(virtual_functions) {
  const Square square(in[ID]);
  const Strip strip;
  out[ID] = area_of(in[ID] & 4 ? static_cast<const Shape&>(square) : strip);
}

KERNEL(switch_with_many_cases) {
  unsigned x = in[ID];
  switch (x % 13) {
    case 0: x = x * 3; break;
    case 1: x = in[x % 1000]; [[fallthrough]];
    case 2: x ^= x >> 7; break;
    case 3: return;
    case 4: x = __popc(x); break;
    case 5: x /= n; break;
    case 6: out[1024 + ID] = 6; break;
    case 7: x = in[ID + 7] % (x | 1); break;
    case 8: x = __clz(x); break;
    case 9: x = ~x; break;
    case 10: x -= in[3]; break;
    default: x = 0;
  }
  out[ID] = x;
}

KERNEL(loops_of_uneven_length) {  // grid=1
  unsigned steps = 0;
  for (unsigned x = in[ID] % 500 + 1; x != 1; ++steps) {
    if (x % 2 == 0) {
      x /= 2;
      continue;
    }
    for (int k = 0; k < 3; ++k) {
      if (in[x % 1000 + k] % 97 == 0) goto done;
    }
    if (steps > 90) break;
    x = 3 * x + 1;
  }
done:
  out[ID] = steps;
}

KERNEL(variable_set_only_where_used) {
  unsigned best;
  bool is_found = false;
  for (int k = 0; k < n % 7; ++k) {
    if (in[ID + k] % 5 == 0 && (!is_found || in[ID + k] < best)) {
      best = in[ID + k];
      is_found = true;
    }
  }
  out[ID] = is_found && best > 1000000000 ? best : 1;
}

__device__ unsigned fibonacci(unsigned k) { return k < 2 ? k : fibonacci(k - 1) + fibonacci(k - 2); }

KERNEL(recursion) {  // grid=1 block=64
  out[ID] = fibonacci(in[ID] % 10);
}

__device__ __noinline__ void descend(const unsigned* above, unsigned depth, unsigned* total) {
  const unsigned here[2] = {above[0] + above[1], above[depth & 1] * 3};
  if (depth > 0) descend(here, depth - 1, total);
  *total = *total * 7 + here[*total & 1];
}

KERNEL(pointers_into_callers_frames) {  // grid=1
  unsigned total = 0;
  descend(in + ID, in[ID] % 6, &total);
  out[ID] = total;
}

KERNEL(inline_assembly) {
  unsigned low, high, mixed, below;
  asm("{ .reg .u32 t; add.cc.u32 t, %2, %3; addc.u32 %1, %2, 0; mov.u32 %0, t; }"
      : "=r"(low), "=r"(high)
      : "r"(in[ID]), "r"(in[ID + 1]));
  asm("lop3.b32 %0, %1, %2, %3, 0xCA;" : "=r"(mixed) : "r"(low), "r"(high), "r"(in[ID + 2]));
  asm("mov.u32 %0, %%lanemask_lt;" : "=r"(below));
  out[ID] = mixed + below;
}

KERNEL(assertions_that_hold) {
  assert(n == 1000);
  assert(in[ID] != in[ID + 1] && "neighbours differ");
  out[ID] = in[ID] / n;
}

KERNEL(printing) {  // grid=2 block=2
  const int x = in[ID];
  out[ID] = printf("> %d %u %#x %5d|%-5d|%+05d %c %s %lld %llu %%\n", x, x, x, ID, ID, ID, 'a' + ID, words[ID % 3],
                   x * 100000LL, x * 100000ULL);
  printf("> %f %.2f %e %g %10.3f %g %.3s %hd %lu\n", x / 1024.0, x / 65536.0F, x * 1.0, 1.0 / x, x / 1e6, FLT_MAX,
         "binning", static_cast<short>(x), sizeof(Padded));
  if (ID == 3) out[4] = printf("> no arguments\n");
}

KERNEL(padded_structs_through_shared_to_global) {  // grid=1
  __shared__ Padded staged[256];
  Padded& own = staged[threadIdx.x];
  own.tag = in[ID];
  own.weight = in[ID + 1];
  for (int k = 0; k < 3; ++k) own.parts[k] = in[ID + k];
  own.low = 3;
  own.high = in[ID] >> 21;
  __syncthreads();
  Padded* copy = reinterpret_cast<Padded*>(out + 2048) + ID;
  *copy = staged[255 - threadIdx.x];
  __syncthreads();
  out[ID] = copy->tag + copy->parts[2] + copy->high;
  __syncthreads();
  memset(copy, 0, sizeof *copy);
}

KERNEL(partly_filled_tile_read_under_guards) {
  __shared__ unsigned tile[256];
  const int count = min(n - static_cast<int>(blockIdx.x) * 256, 256);
  if (threadIdx.x < count) tile[threadIdx.x] = in[ID];
  __syncthreads();
  unsigned below = 0;
#pragma unroll
  for (int k = 224; k < 256; ++k) below += k < count && tile[k] < in[ID];
  out[ID] = below;
}

KERNEL(shared_value_read_only_by_its_writer) {
  __shared__ unsigned own;
  if (threadIdx.x == 7) own = in[ID];
  out[1024 + ID] = in[ID] / n;
  asm volatile("" ::: "memory");
  out[ID] = threadIdx.x == 7 ? own : 1;
}
