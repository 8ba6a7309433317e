// Verdicts and findings as a student reads them.
#pragma once

#include <string>
#include <vector>

#include "harness/standalone.hpp"
#include "harness/verdict.hpp"
#include "report/style.hpp"

namespace warpwise::report {

std::string formatVerdict(const Verdict& verdict, const Style& style);
std::string formatExercise(const ExerciseResult& result, const Style& style);
std::string formatSummary(const std::vector<ExerciseResult>& results, std::uint64_t seed);

// The findings of a whole program, then its kernels' counts.
std::string formatRun(const StandaloneRun& run, const Style& style);

}  // namespace warpwise::report
