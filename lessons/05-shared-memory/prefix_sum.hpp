/// @file
/// The contract of the exercise `prefix-sum`.
#pragma once

/// How many ints of scratch memory prefixSum() gets: enough for a total for every 32 values, a
/// total for every 32 of those, and so on.
constexpr int scratchInts(int n) { return n / 16 + 64; }

/// Computes running sums on the GPU: `sums[i]` is `values[0] + ... + values[i]`.
///
/// All arrays are in device memory. The work may still be running on the GPU when the function
/// returns.
///
/// @param values   `n` ints, whose absolute values add up to less than 2^31. They must not change.
/// @param sums     Receives `n` ints.
/// @param scratch  `scratchInts(n)` ints to use as you like. They may hold anything at first.
/// @param n        From 0 to 2^30.
void prefixSum(const int* values, int* sums, int* scratch, int n);
