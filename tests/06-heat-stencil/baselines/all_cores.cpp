#include "cpu_solver.hpp"

static void stepOnAllCores(const float* before, float* after, int n, float coefficient) {
#pragma omp parallel for
  for (int row = 1; row < n - 1; ++row) {
#pragma omp simd
    for (int cell = row * n + 1; cell < (row + 1) * n - 1; ++cell) {
      after[cell] = nextTemperature(before + cell, n, coefficient);
    }
  }
}

void solveHeat(const float* initial, float* result, float* scratch, int n, int steps,
               Coefficient coefficient) {
  const auto step = [&](const float* before, float* after) {
    stepOnAllCores(before, after, n, coefficient.value());
  };
  solveWith(step, initial, result, scratch, n, steps);
}
