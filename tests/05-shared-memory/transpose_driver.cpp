#include "harness/runner/drive.hpp"
#include "transpose.hpp"

void warpwise::drive(const Call& call) {
  transpose(call.array("matrix"), call.array("transposed"), call.size("rows"),
            call.size("columns"));
}
