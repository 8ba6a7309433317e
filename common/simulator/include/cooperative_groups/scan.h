// The scans live with the reduction, which is built on them.
#pragma once

#include "reduce.h"
