/// @file
/// The contract of the program to repair.
#pragma once

/// Finds on the GPU how much each sample differs from the one before it:
/// `changes[i] = samples[i + 1] - samples[i]`.
///
/// Both arrays are in ordinary host memory. The result is complete when the function returns.
///
/// @param samples  `n` floats. They must not change.
/// @param changes  Receives `n - 1` floats.
/// @param n        The number of samples, from 1 to 2^30.
void differences(const float* samples, float* changes, int n);
