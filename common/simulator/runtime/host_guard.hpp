// The signal handlers' side of watching host accesses. Both return true if the program may go on.
#pragma once

#include <ucontext.h>

#include "simulator/base/bits.hpp"

namespace warpwise::sim {

bool handleHostFault(u64 address, ucontext_t& machine);
bool finishHostStep(ucontext_t& machine);

}  // namespace warpwise::sim
