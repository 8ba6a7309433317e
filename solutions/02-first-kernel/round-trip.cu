// The multiply of the first lesson, with its arrays on the host and its arithmetic on the GPU.
#include "course/check.hpp"
#include "course/device_buffer.hpp"
#include "course/grid.hpp"
#include "multiply.hpp"

constexpr int kThreadsPerBlock = 256;

__global__ void multiplyKernel(const float* a, const float* b, float* product, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) product[i] = a[i] * b[i];
}

void multiply(const float* a, const float* b, float* product, int n) {
  if (n == 0) return;
  // Their destructors free the memory, also when a check below throws.
  const course::DeviceBuffer<float> deviceA(n);
  const course::DeviceBuffer<float> deviceB(n);
  const course::DeviceBuffer<float> deviceProduct(n);
  const std::size_t bytes = n * sizeof(float);

  course::check(cudaMemcpy(deviceA.data(), a, bytes, cudaMemcpyHostToDevice));
  course::check(cudaMemcpy(deviceB.data(), b, bytes, cudaMemcpyHostToDevice));

  const int blocks = course::divideRoundingUp(n, kThreadsPerBlock);
  multiplyKernel<<<blocks, kThreadsPerBlock>>>(deviceA.data(), deviceB.data(), deviceProduct.data(),
                                               n);
  course::check(cudaGetLastError());

  // This copy waits for the kernel, so it also reports any fault that the kernel met.
  course::check(cudaMemcpy(product, deviceProduct.data(), bytes, cudaMemcpyDeviceToHost));
}
