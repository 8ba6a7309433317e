/// @file
/// The contract of the matrix product kernels.
#pragma once

/// Computes the matrix product `c = a * b` in full single precision, with a kernel of your own.
///
/// All three matrices are in device memory and stored row by row. Each starts on a 16-byte boundary
/// and has at most 2^30 elements, and each size is from 0 to 65,535. The work may still be running
/// on the GPU when the function returns.
///
/// @param a  `m` rows of `k` floats. They must not change.
/// @param b  `k` rows of `n` floats. They must not change.
/// @param c  Receives `m` rows of `n` floats. Its content is undefined before.
/// @param m  Rows of `a` and `c`.
/// @param n  Columns of `b` and `c`.
/// @param k  Columns of `a` and rows of `b`. If it is 0, every element of `c` becomes 0.
void sgemm(const float* a, const float* b, float* c, int m, int n, int k);
