#include "cpu_solver.hpp"

void solveHeat(const float* initial, float* result, float* scratch, int n, int steps,
               Coefficient coefficient) {
  const auto step = [n, r = coefficient.value()](const float* before, float* after) {
    for (int row = 1; row < n - 1; ++row) {
      for (int cell = row * n + 1; cell < (row + 1) * n - 1; ++cell) {
        after[cell] = nextTemperature(before + cell, n, r);
      }
    }
  };
  solveWith(step, initial, result, scratch, n, steps);
}
