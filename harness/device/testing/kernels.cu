// Kernels for the tests of devices.
#define INDEX (blockIdx.x * blockDim.x + threadIdx.x)

template <class T>
__device__ void copy(const T* in, T* out, unsigned count) {
  if (INDEX < count) out[INDEX] = in[INDEX];
}

extern "C" {

__global__ void copy_all(const unsigned char* a, const unsigned short* b, const unsigned* c,
                         const unsigned long long* d, unsigned char* w, unsigned short* x,
                         unsigned* y, unsigned long long* z, unsigned count) {
  copy(a, w, count);
  copy(b, x, count);
  copy(c, y, count);
  copy(d, z, count);
}

__global__ void good(const unsigned* in, unsigned* out, unsigned count) { copy(in, out, count); }
// The test driver injects its faults into this one.
__global__ void victim(const unsigned* in, unsigned* out, unsigned count) { copy(in, out, count); }
__global__ void idle(const unsigned*, unsigned*, unsigned) {}
__global__ void stray(const unsigned*, unsigned* out, unsigned) { out[1ull << 40] = 1; }

__global__ void approximate(const float* in, float* out, unsigned count) {
  if (INDEX < count) out[INDEX] = __expf(in[INDEX]);
}
}
