// GoogleTests that are listed in data files and run by ctest one at a time.
#pragma once

#include <gtest/gtest.h>

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <functional>
#include <iostream>
#include <string>

#include "cli/commands.hpp"

namespace warpwise {

// ctest takes this exit status, and nothing else, for a skip. Exercises.cmake holds the same.
constexpr int kSkipped = 77;

inline std::uint64_t seedFromEnvironmentOr(std::uint64_t otherwise) {
  const char* seed = std::getenv("WARPWISE_SEED");
  return seed != nullptr ? std::stoull(seed) : otherwise;
}

// GoogleTest's filters give '-' a meaning of their own, so its names have '_' in its place.
inline void registerTest(std::string suite, std::string name, const std::function<void()>& body) {
  struct ListedTest : testing::Test {
    explicit ListedTest(std::function<void()> body) : body(std::move(body)) {}
    void TestBody() override { body(); }
    std::function<void()> body;
  };
  for (std::string* text : {&suite, &name}) std::replace(text->begin(), text->end(), '-', '_');
  testing::RegisterTest(suite.c_str(), name.c_str(), nullptr, nullptr, __FILE__, __LINE__,
                        [body]() -> testing::Test* { return new ListedTest(body); });
}

// The exit status for ctest. A filter that matches no test is a failure, not a pass.
inline int runTests(const std::function<void()>& registerAll) {
  try {
    registerAll();
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return cli::kWrongUsage;
  }
  if (RUN_ALL_TESTS() != 0) return cli::kCheckFailed;
  const testing::UnitTest& tests = *testing::UnitTest::GetInstance();
  if (tests.test_to_run_count() == 0) return cli::kWrongUsage;
  return tests.skipped_test_count() > 0 ? kSkipped : cli::kSuccess;
}

}  // namespace warpwise
