// The heat equation on one CPU core, with the longest time step that is stable.
#include <algorithm>
#include <cmath>
#include <utility>

#include "heat.hpp"
#include "heat_physics.hpp"

static void stepInnerCells(const float* before, float* after, int n, Coefficient coefficient) {
  for (int row = 1; row < n - 1; ++row) {
    for (int column = 1; column < n - 1; ++column) {
      const float* centre = before + (row * n + column);
      const float neighbours = centre[-n] + centre[n] + centre[-1] + centre[1];
      after[row * n + column] = *centre + coefficient.value() * (neighbours - 4.0f * *centre);
    }
  }
}

int simulateHeat(const float* initial, float* result, float* scratch, int n,
                 const Physics& physics) {
  // The coefficient that a single step would have. Rounding the count up keeps each share stable.
  const double whole =
      physics.diffusivity * physics.duration / (physics.cellWidth * physics.cellWidth);
  const int steps = static_cast<int>(std::ceil(whole / Coefficient::kStabilityLimit));

  // Both arrays start as the plate, so both have its edges, and either can be read first.
  std::copy_n(initial, n * n, result);
  std::copy_n(initial, n * n, scratch);
  if (steps == 0) return 0;

  const Coefficient coefficient(static_cast<float>(whole / steps));
  float* before = result;
  float* after = scratch;
  if (steps % 2 == 1) std::swap(before, after);  // so that the last step writes `result`
  for (int step = 0; step < steps; ++step) {
    stepInnerCells(before, after, n, coefficient);
    std::swap(before, after);
  }
  return steps;
}
