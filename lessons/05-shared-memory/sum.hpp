/// @file
/// The contract of the exercise `reduce`.
#pragma once

/// Adds up an array on the GPU, in any order.
///
/// Both pointers are to device memory. The work may still be running on the GPU when the function
/// returns.
///
/// @param values  `n` floats. They must not change.
/// @param total   One float, which may hold anything. Receives the sum, or 0 if `n` is 0.
/// @param n       From 0 to 2^30.
void sumArray(const float* values, float* total, int n);
