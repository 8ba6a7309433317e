// The CPU solvers, which differ only in how they go through the inner cells of one step.
#pragma once

#include <utility>

#include "heat.hpp"

inline float nextTemperature(const float* cell, int n, float coefficient) {
  return *cell + coefficient * (cell[-n] + cell[n] + cell[-1] + cell[1] - 4.0f * *cell);
}

// For 1 step or more. Only the edges are copied first, so that a shortened run scales honestly.
template <typename StepInnerCells>
void solveWith(StepInnerCells stepInnerCells, const float* initial, float* result, float* scratch,
               int n, int steps) {
  for (int i = 0; i < n; ++i) {
    for (const int cell : {i, (n - 1) * n + i, i * n, i * n + n - 1}) {
      result[cell] = scratch[cell] = initial[cell];
    }
  }
  if (steps % 2 == 0) std::swap(result, scratch);
  for (const float* before = initial; steps > 0; --steps) {
    stepInnerCells(before, result);
    before = result;
    std::swap(result, scratch);
  }
}
