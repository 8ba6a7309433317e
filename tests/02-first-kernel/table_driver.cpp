#include "harness/runner/drive.hpp"
#include "product_table.hpp"

void warpwise::drive(const Call& call) {
  productTable(call.array("a"), call.array("b"), call.array("table"), call.size("rows"),
               call.size("columns"));
}
