/// @file
/// The contract of the exercise on loops of unequal length.
#pragma once

/// Fills in a signal that runs in straight ramps from each knot to the next.
///
/// Ramp `r` covers the samples from `knots[r]` up to, but not including, `knots[r + 1]`. Its first
/// sample is `heights[r]`, and it rises evenly so as to reach `heights[r + 1]` at the next knot.
/// Ramps differ greatly in length, and some are empty. The arrays are in device memory. The work
/// may still be running on the GPU when the function returns.
///
/// @param knots    `ramps + 1` indices that never fall, from 0 to `samples`. They must not change.
/// @param heights  `ramps + 1` floats. They must not change.
/// @param signal   Receives `samples` floats.
/// @param ramps    From 1 to 2^24.
/// @param samples  From 0 to 2^30.
void drawRamps(const int* knots, const float* heights, float* signal, int ramps, int samples);
