/// @file
/// The contract of the first kernel.
#pragma once

/// Multiplies two arrays element by element on the GPU: `product[i] = a[i] * b[i]`.
///
/// The three arrays are in device memory and do not overlap. The work may still be running on the
/// GPU when the function returns.
///
/// @param a        `n` floats. They must not change.
/// @param b        `n` floats. They must not change.
/// @param product  Receives `n` floats.
/// @param n        The length of each array, from 0 to 2^30.
void multiplyOnDevice(const float* a, const float* b, float* product, int n);
