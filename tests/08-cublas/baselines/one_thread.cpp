#include "openblas.hpp"

void warpwise::drive(const Call& call) {
  openblas_set_num_threads(1);
  multiplyWithOpenBlas(call);
}
