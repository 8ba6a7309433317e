/// @file
/// The contract of the exercise `histogram`.
#pragma once

/// How many values a sample can have.
constexpr int kBins = 256;

/// Counts on the GPU how often each value occurs among some 8-bit samples.
///
/// Both arrays are in device memory. The work may still be running on the GPU when the function
/// returns.
///
/// @param samples  `n` bytes. They must not change.
/// @param counts   `kBins` elements, which may hold anything. Element `v` receives the number of
///                 samples that equal `v`.
/// @param n        From 0 to 2^30.
void countSamples(const unsigned char* samples, unsigned* counts, int n);
