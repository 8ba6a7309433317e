// Random pairs on the device and room for their results, for the programs that measure a batch.
#pragma once

#include <random>
#include <vector>

#include "../convolve.hpp"
#include "course/device_buffer.hpp"

struct Batch {
  Batch(int pairs, int length)
      : signals(pairs * length), filters(pairs * length), results(pairs * outputsPerPair(length)) {
    std::minstd_rand engine;
    std::uniform_real_distribution<float> uniform(-1, 1);
    std::vector<float> values(pairs * length);
    for (float* array : {signals.data(), filters.data()}) {
      for (float& value : values) value = uniform(engine);
      course::check(cudaMemcpy(array, values.data(), signals.bytes(), cudaMemcpyHostToDevice));
    }
  }

  course::DeviceBuffer<float> signals, filters, results;
};
