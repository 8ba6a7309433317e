// `course demo` and `course bench`.
#include <fmt/format.h>
#include <omp.h>
#include <unistd.h>

#include <algorithm>

#include "cli/commands.hpp"
#include "harness/gpu.hpp"
#include "harness/installation.hpp"
#include "harness/spelling.hpp"
#include "report/json.hpp"
#include "report/measurement_text.hpp"
#include "report/png.hpp"

namespace warpwise::cli {
namespace {

constexpr int kDemoCalls = 3;
constexpr int kBenchCalls = 7;

// On a terminal each activity replaces the last, and an empty one clears the line.
void showProgress(const std::string& activity) {
  const bool inPlace = isatty(STDERR_FILENO) != 0;
  if (inPlace) fmt::print(stderr, "\r\x1b[K");
  if (!activity.empty()) fmt::print(stderr, "... {}{}", activity, inPlace ? "" : "\n");
}

// A solution that fails its own experiment is a failed check, not a fault of the set-up.
template <typename Work>
int checked(Work work) {
  try {
    work();
    return kSuccess;
  } catch (const Refusal& refusal) {
    const Evidence& evidence = refusal.evidence;
    fmt::print(stderr, "course: an experiment failed ({}): {}\n{}", evidence.failingCase,
               refusal.what(), evidence.output);
    return kCheckFailed;
  }
}

std::vector<Experiment> benchmarks(const std::vector<std::string>& wanted) {
  std::vector<Experiment> rows = allExperiments();
  std::erase_if(rows, [](const Experiment& row) { return !row.benchmark; });
  std::vector<std::string> ids(rows.size());
  std::transform(rows.begin(), rows.end(), ids.begin(), [](auto& row) { return row.id; });
  for (const std::string& id : wanted) requireKnown(id, ids, "benchmark");
  std::erase_if(rows, [&](const Experiment& row) {
    return !wanted.empty() && std::find(wanted.begin(), wanted.end(), row.id) == wanted.end();
  });
  return rows;
}

void drawScenes(const Laboratory& laboratory) {
  const fs::path folder = installation().root / "build" / "demo";
  fs::create_directories(folder);
  for (const Scene& scene : allScenes()) {
    const fs::path file = folder / (scene.name + ".png");
    report::writePng(laboratory.draw(scene), file);
    fmt::print("Picture of {}: {}\n", scene.caption, displayPath(file));
  }
}

}  // namespace

int demo(const Options&) {
  return checked([] {
    const report::Style style(STDOUT_FILENO);
    Laboratory laboratory(Rivals::Cpu, kDemoCalls, showProgress);
    std::vector<Experiment> experiments = allExperiments();
    std::erase_if(experiments, [](const Experiment& row) { return !row.demo; });
    const std::vector<Measurement> rows = laboratory.run(experiments);
    fmt::print("\nGPU: {}. The fair CPU programs use SIMD and {} threads.\n\n{}\n",
               hasGpu() ? gpu().name : "none", omp_get_max_threads(),
               report::formatDemo(rows, style));
    if (!hasGpu()) {
      fmt::print("{}", style.paragraph(fmt::format(
                           "Not measured: GPU times, speedups and ceilings, because {}. The "
                           "simulator ran the same CUDA code at small sizes, checked its results "
                           "and counted its work; a count is not a speed.",
                           whyNoGpu())));
    }
    std::fflush(stdout);
    drawScenes(laboratory);
    fmt::print("To begin the course: ./course check {}\n", allExercises().front().name);
  });
}

int bench(const Options& options) {
  const std::vector<Experiment> experiments = benchmarks(options.names);
  if (!hasGpu()) {
    fmt::print(options.json ? stderr : stdout,
               "Not measured: the benchmarks time a GPU, and {}. ./course demo runs without one.\n",
               whyNoGpu());
    if (options.json) fmt::print("{}", report::benchJson("", {}));
    return kSuccess;
  }
  return checked([&] {
    const auto rows = Laboratory(Rivals::Baseline, kBenchCalls, showProgress).run(experiments);
    if (options.json) return fmt::print("{}", report::benchJson(gpu().name, rows));
    fmt::print("\n{}\n\n{}", gpu().name, report::formatBench(rows, report::Style(STDOUT_FILENO)));
  });
}

}  // namespace warpwise::cli
