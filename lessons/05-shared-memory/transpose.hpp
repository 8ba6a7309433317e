/// @file
/// The contract of the exercise `transpose`.
#pragma once

/// Transposes a matrix on the GPU: row `r`, column `c` becomes row `c`, column `r`.
///
/// Both matrices are in device memory, row after row, and do not overlap. The work may still be
/// running on the GPU when the function returns.
///
/// @param matrix      `rows * columns` floats, at most 2^30. They must not change.
/// @param transposed  Receives `columns` rows of `rows` floats each.
/// @param rows        From 0 to 2^18.
/// @param columns     From 0 to 2^18.
void transpose(const float* matrix, float* transposed, int rows, int columns);
