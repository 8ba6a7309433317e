// IEEE half precision in software, for the host side of cuda_fp16.h and for the interpreter.
#pragma once

namespace sim_detail {

inline double halfToDouble(unsigned short bits) {
  const int exponent = bits >> 10 & 31, fraction = bits & 1023;
  double magnitude = __builtin_ldexp(exponent ? fraction + 1024 : 2 * fraction, exponent - 25);
  if (exponent == 31) magnitude = fraction ? __builtin_nan("") : __builtin_inf();
  return bits & 0x8000 ? -magnitude : magnitude;
}

// Rounds to the nearest half, ties to even.
inline unsigned short doubleToHalf(double value) {
  if (value != value) return 0x7fff;
  const int sign = __builtin_signbit(value) ? 0x8000 : 0;
  const double magnitude = __builtin_fabs(value);
  if (magnitude >= 65520) return sign | 0x7c00;
  const int exponent = magnitude < 0x1p-14 ? -14 : __builtin_ilogb(magnitude);
  // A significand that rounds up to 2048 carries into the exponent, which is just right.
  const int significand = int(__builtin_nearbyint(__builtin_ldexp(magnitude, 10 - exponent)));
  return sign | (((exponent + 14) << 10) + significand);
}

}  // namespace sim_detail
