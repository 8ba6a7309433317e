// `course list` and `course check`.
#include <fmt/format.h>
#include <unistd.h>

#include <deque>

#include "cli/commands.hpp"
#include "harness/judge.hpp"
#include "harness/parallel.hpp"
#include "report/json.hpp"
#include "report/table.hpp"
#include "report/verdict_text.hpp"

namespace warpwise::cli {
namespace {

struct Job {
  Judge judge;
  ExerciseResult result;

  void runChecks(bool timed) {
    for (const auto& [check, points] : result.exercise->checks) {
      if ((check == Check::Fast) == timed) result.verdicts.push_back(judge.check(check));
    }
  }
};

std::deque<Job> jobsFor(const Options& options, const JudgeOptions& judging) {
  const std::vector<const Exercise*> exercises = selectExercises(options.names);
  if (!options.file.empty() && exercises.size() != 1) {
    throw SetupError("--file needs the name of the one exercise that the file answers");
  }
  std::deque<Job> jobs;
  for (const Exercise* exercise : exercises) {
    fs::path file = options.solutions ? exercise->solution() : exercise->starter();
    if (!options.file.empty()) file = options.file;
    jobs.push_back({Judge(*exercise, file, judging), {exercise}});
  }
  return jobs;
}

}  // namespace

int list(const Options& options) {
  if (options.json) {
    fmt::print("{}", report::listJson(allExercises()));
    return kSuccess;
  }
  std::vector<report::Row> rows{{"exercise", "file to edit", "checks", "minutes"}};
  for (const Exercise& exercise : allExercises()) {
    std::string checks;
    for (const auto& [check, points] : exercise.checks) checks += fmt::format("{} ", nameOf(check));
    rows.push_back(
        {exercise.name, displayPath(exercise.starter()), checks, std::to_string(exercise.minutes)});
  }
  fmt::print("{}", report::formatTable(rows, 3));
  return kSuccess;
}

int check(const Options& options) {
  JudgeOptions judging;
  if (options.seed) judging.seed = *options.seed;
  if (!options.on.empty()) judging.only = options.on == "gpu" ? Target::Gpu : Target::Simulator;

  // Everything untimed runs side by side; each timed check then has the machine to itself.
  std::deque<Job> jobs = jobsFor(options, judging);
  forEachInParallel(jobs, [](Job& job) { job.runChecks(false); });
  std::vector<ExerciseResult> results;
  bool anyFailed = false;
  for (Job& job : jobs) {
    job.runChecks(true);
    results.push_back(job.result);
    anyFailed |= job.result.anyFailed();
    if (options.json) continue;
    fmt::print("{}\n", report::formatExercise(job.result, report::Style(STDOUT_FILENO)));
    std::fflush(stdout);
  }
  const auto summary = options.json ? report::checkJson : report::formatSummary;
  fmt::print("{}", summary(results, judging.seed));
  return anyFailed ? kCheckFailed : kSuccess;
}

}  // namespace warpwise::cli
