#include "device_multiply.hpp"
#include "harness/runner/drive.hpp"

void warpwise::drive(const Call& call) {
  multiplyOnDevice(call.array("a"), call.array("b"), call.array("product"), call.size("n"));
}
