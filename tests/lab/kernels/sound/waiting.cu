// Threads that wait for each other by polling memory.
// defaults: grid=3 block=64

#define KERNEL(name) __global__ void name(const unsigned* in, unsigned* out, int n)
#define ID (blockIdx.x * blockDim.x + threadIdx.x)

KERNEL(spin_lock) {
  unsigned* lock = out + in[ID] % 2;
  while (atomicCAS(lock, 0, 1) != 0) {
  }
  __threadfence();
  lock[2] += in[ID];
  __threadfence();
  atomicExch(lock, 0);
}

KERNEL(spin_lock_in_shared) {
  __shared__ unsigned lock, sum;
  if (threadIdx.x == 0) lock = sum = 0;
  __syncthreads();
  for (bool is_done = false; !is_done;) {
    if (atomicCAS(&lock, 0, 1) == 0) {
      __threadfence_block();
      sum += in[ID];
      __threadfence_block();
      atomicExch(&lock, 0);
      is_done = true;
    }
  }
  __syncthreads();
  out[ID] = sum;
}

KERNEL(earlier_warp_waits_for_later) {
  unsigned* flag = out + 1024 + blockIdx.x;
  if (threadIdx.x == 63) {
    out[ID] = in[ID];
    __threadfence();
    atomicExch(flag, 1);
  } else if (threadIdx.x < 4) {
    while (atomicAdd(flag, 0) == 0) __nanosleep(20);
    __threadfence();
    out[ID] = out[blockIdx.x * 64 + 63] + ID;
  }
}

// Each block draws a ticket, so the one that it waits for has already started.
KERNEL(chained_scan) {  // grid=10
  __shared__ unsigned ticket, before;
  volatile unsigned* ready = out + 16;
  unsigned* totals = out + 32;
  if (threadIdx.x == 0) {
    ticket = atomicAdd(out, 1);
    while (ticket > 0 && ready[ticket - 1] == 0) {
    }
    __threadfence();
    before = ticket > 0 ? totals[ticket - 1] : 0;
    totals[ticket] = before + in[ticket];
    __threadfence();
    ready[ticket] = 1;
  }
  __syncthreads();
  out[64 + ticket * 64 + threadIdx.x] = before + threadIdx.x;
}
