/// @file
/// The contracts of the exercises that are given a time step and write the loop round it.
#pragma once

#include <cuda_runtime.h>

// ANCHOR: plates
/// Queues one time step on `stream`, from the plate in `before` to `after`, and returns at once.
using QueueStep = void (*)(const float* before, float* after, cudaStream_t stream);

/// Three separate device arrays of `n * n` floats, stored row by row.
struct Plates {
  const float* initial;  ///< The temperatures at the start. It must not change.
  float* result;         ///< Receives the plate after the last step.
  float* scratch;        ///< Working space. Its content is undefined before and after.
  int n;                 ///< Cells along a side, from 1 to 32,768.
};
// ANCHOR_END: plates

// ANCHOR: repeat
/// Takes a given number of steps. The work may still be running when the function returns.
///
/// @param plates     Where the plate comes from and goes to.
/// @param steps      Time steps, 1 or more.
/// @param queueStep  The step. It may be a different one in each call of this function.
void repeatStep(const Plates& plates, int steps, QueueStep queueStep);
// ANCHOR_END: repeat

// ANCHOR: settle
/// How many steps settlePlate() takes between two looks at the plate.
constexpr int kStepsPerRound = 16;

/// Takes rounds of kStepsPerRound steps until the plate has settled.
///
/// It has settled if, in the last step of a round, no cell rose or fell by more than `tolerance`.
///
/// @param plates     Where the plate comes from and goes to.
/// @param tolerance  In degrees, above 0.
/// @param maxRounds  Stop after this many rounds even if the plate has not settled; 1 or more.
/// @param queueStep  The step.
/// @return           The number of rounds taken.
int settlePlate(const Plates& plates, float tolerance, int maxRounds, QueueStep queueStep);
// ANCHOR_END: settle
