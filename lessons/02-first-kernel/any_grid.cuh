/// @file
/// The contract of the kernel that does not choose its own launch.
#pragma once

/// Multiplies two arrays element by element: `product[i] = a[i] * b[i]`.
///
/// The caller may launch it with any one-dimensional grid of 1 to 2^30 threads. The three arrays
/// are in device memory and do not overlap.
///
/// @param a        `n` floats. They must not change.
/// @param b        `n` floats. They must not change.
/// @param product  Receives `n` floats.
/// @param n        The length of each array, from 0 to 2^30.
__global__ void multiplyOnAnyGrid(const float* a, const float* b, float* product, int n);
