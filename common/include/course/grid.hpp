/// @file
/// Arithmetic for sizing a launch.
#pragma once

namespace course {

/// How many groups of `groupSize` it takes to cover `count` items: the quotient, rounded up.
constexpr int divideRoundingUp(int count, int groupSize) {
  return count / groupSize + (count % groupSize != 0 ? 1 : 0);
}

}  // namespace course
