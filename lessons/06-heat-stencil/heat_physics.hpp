/// @file
/// The contract of the serial heat solver.
#pragma once

/// What to simulate, in metres and seconds.
struct Physics {
  double diffusivity;  ///< How readily the material spreads heat, in m²/s. Above 0.
  double cellWidth;    ///< The side of one cell. Above 0.
  double duration;     ///< How long the heat spreads for, 0 or more.
};

/// Lets heat spread through a square plate on the CPU, in the fewest equal steps that are stable.
///
/// A step is as solveHeat() describes it. One that lasts `dt` seconds has the coefficient
/// `diffusivity * dt / (cellWidth * cellWidth)`, which may not exceed Coefficient::kStabilityLimit.
///
/// The three arrays hold `n * n` floats each, in host memory and stored row by row.
///
/// @param initial  The temperatures at the start. It must not change.
/// @param result   Receives the whole plate, edges included, after `physics.duration`.
/// @param scratch  Working space. Its content is undefined before and after.
/// @param n        Cells along a side, from 0 to 32,768.
/// @param physics  The material, the cell's size and the span of time.
/// @return         The number of steps taken, which is 0 only if the duration is.
int simulateHeat(const float* initial, float* result, float* scratch, int n,
                 const Physics& physics);
