#include "openblas.hpp"

void warpwise::drive(const Call& call) { multiplyWithOpenBlas(call); }
