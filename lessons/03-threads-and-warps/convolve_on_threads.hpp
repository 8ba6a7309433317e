/// @file
/// The contract of the convolution whose caller chooses the number of threads.
#pragma once

#include "convolve.hpp"

/// Does what convolveBatch() does, with the outputs shared evenly among `threads` GPU threads.
///
/// No more than that many threads may compute outputs, and none may compute more than its even
/// share, rounded up.
///
/// @param signals, filters, results, pairs, length  As for convolveBatch().
/// @param threads  From 1 to 2^29. It may exceed the number of outputs.
void convolveOnThreads(const float* signals, const float* filters, float* results, int pairs,
                       int length, int threads);
