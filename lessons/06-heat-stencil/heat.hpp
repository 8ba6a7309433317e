/// @file
/// The contract of the heat exercises.
#pragma once

#include <stdexcept>
#include <string>

/// The share of each neighbour's difference that a cell takes in one step: diffusivity times the
/// time step, over the cell width squared. Only a stable value can be constructed.
class Coefficient {
 public:
  /// Above this, a cell overshoots its neighbours and rounding errors grow without bound.
  static constexpr float kStabilityLimit = 0.25f;

  /// @throws std::invalid_argument unless 0 <= `value` <= kStabilityLimit.
  explicit Coefficient(float value) : value_(value) {
    if (value >= 0.0f && value <= kStabilityLimit) return;
    throw std::invalid_argument("the heat coefficient " + std::to_string(value) +
                                " is unstable: it must lie between 0 and 0.25");
  }

  /// The coefficient as a number.
  float value() const { return value_; }

 private:
  float value_;
};

/// Lets heat spread through a square plate.
///
/// Cells on the four edges keep their temperature. In each step every other cell becomes
/// `centre + coefficient * (north + south + west + east - 4 * centre)`, with all five values taken
/// from the step before. The work may still be running on the GPU when the function returns.
///
/// The three arrays are separate `cudaMalloc` allocations of `n * n` floats, stored row by row.
///
/// @param initial      The temperatures at the start. It must not change.
/// @param result       Receives the whole plate, edges included, after `steps` steps.
/// @param scratch      Working space. Its content is undefined before and after.
/// @param n            Cells along a side, from 0 to 32,768.
/// @param steps        Time steps, 0 or more.
/// @param coefficient  How fast the heat spreads.
void solveHeat(const float* initial, float* result, float* scratch, int n, int steps,
               Coefficient coefficient);
