#include "harness/specification.hpp"

#include <map>
#include <set>

#include "harness/gpu.hpp"
#include "harness/installation.hpp"

namespace warpwise {
namespace {

std::map<std::string, Specification>& registry() {
  static std::map<std::string, Specification> specifications;
  return specifications;
}

fs::path testFile(const std::string& relative) {
  return (installation().root / "tests" / relative).lexically_normal();
}

// Later lessons return to earlier contracts, so the headers of all lessons are in reach.
std::vector<fs::path> contractFolders() {
  std::set<fs::path> folders;
  for (const Exercise& exercise : allExercises()) folders.insert(exercise.starter().parent_path());
  return {folders.begin(), folders.end()};
}

}  // namespace

Registration::Registration(Specification specification) {
  const std::string name = specification.exercise;
  registry().emplace(name, std::move(specification));
}

const Specification& specificationOf(const Exercise& exercise) {
  const auto found = registry().find(exercise.name);
  if (found != registry().end()) return found->second;
  throw SetupError(displayPath(exercise.testFolder()) + " has no checks for " + exercise.name);
}

Program programFor(const Exercise& exercise, const fs::path& answer, Target target) {
  return {.target = target,
          .sources = {answer, testFile(specificationOf(exercise).driver)},
          .includes = contractFolders()};
}

Contender contenderFor(const Baseline& baseline) {
  Program program{.target = baseline.target, .includes = contractFolders()};
  for (const std::string& source : baseline.sources) program.sources.push_back(testFile(source));
  return {.label = baseline.label,
          .program = program,
          .shortened = baseline.shortened,
          .problem = baseline.problem};
}

Workload fitToMachine(const Race& race, const Contender& baseline, const TimingOptions& options,
                      std::vector<std::string>& notes) {
  Workload workload = race.workload;
  if (workload.scalable != nullptr && hasGpu()) {
    std::string note = shrinkToFit(workload, gpu().freeBytes);
    if (!note.empty()) notes.push_back(std::move(note));
  }
  if (race.calibrate != nullptr) {
    workload.sizes = race.calibrate(workload.sizes, [&](const Sizes& sizes) {
      return measure(baseline, {workload.problem, sizes}, options).median();
    });
  }
  return workload;
}

}  // namespace warpwise
