#include "harness/laboratory.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "harness/gpu.hpp"
#include "harness/judge.hpp"
#include "harness/parallel.hpp"

namespace warpwise {
namespace {

// A whole experiment on a small card, or a picture on the simulator, outlasts a check's call.
constexpr Seconds kTimeLimit(300);

Target cudaTarget() { return hasGpu() ? Target::Gpu : Target::Simulator; }

Program solutionOf(const std::string& name) {
  const Exercise& exercise = exerciseNamed(name);
  return programFor(exercise, exercise.solution(), cudaTarget());
}

Contender subjectOf(const Experiment& experiment) {
  Contender subject{.label = experiment.id, .program = solutionOf(experiment.exercise)};
  if (experiment.other) subject = contenderFor(*experiment.other);
  subject.program.target = cudaTarget();
  subject.mode = experiment.mode;
  return subject;
}

sim::Report count(const Experiment& experiment, std::uint64_t seed) {
  Random random(seed);
  Session session(subjectOf(experiment).program, {.timeLimit = kTimeLimit, .counts = true});
  session.call(experiment.race.workload.problem(*experiment.simulated, random), Mode::Checked,
               random);
  return session.finish();
}

}  // namespace

Laboratory::Laboratory(Rivals rivals, int calls, Progress progress)
    : rivals_(rivals),
      options_{.calls = calls, .seed = freshSeed(), .timeLimit = kTimeLimit},
      progress_(std::move(progress)) {}

std::vector<Program> Laboratory::programsOf(const Experiment& experiment) const {
  std::vector<Program> programs;
  if (hasGpu() || experiment.simulated) programs.push_back(subjectOf(experiment).program);
  if (hasGpu()) programs.push_back(contenderFor(experiment.ceiling().program).program);
  if (hasGpu() && rivals_ == Rivals::Baseline) {
    programs.push_back(contenderFor(experiment.race.baseline).program);
  }
  for (const auto& rival : {experiment.serial, experiment.fair}) {
    if (rival && rivals_ == Rivals::Cpu) programs.push_back(contenderFor(*rival).program);
  }
  return programs;
}

std::vector<Measurement> Laboratory::run(const std::vector<Experiment>& experiments) {
  std::vector<Program> programs;
  for (const Experiment& experiment : experiments) {
    for (Program& program : programsOf(experiment)) {
      const bool isNew = std::find(programs.begin(), programs.end(), program) == programs.end();
      if (isNew) programs.push_back(std::move(program));
    }
  }
  progress_(fmt::format("compiling {} programs", programs.size()));
  forEachInParallel(programs, [](const Program& program) { build(program); });

  std::vector<Measurement> rows;
  for (const Experiment& experiment : experiments) {
    progress_(fmt::format("{}/{} {}", rows.size() + 1, experiments.size(), experiment.label()));
    try {
      rows.push_back(measureRow(experiment));
    } catch (const Unavailable& reason) {
      rows.push_back({.experiment = experiment,
                      .sizes = experiment.race.workload.sizes,
                      .notes = {asSentence(reason.what())}});
    }
  }
  progress_("");
  return rows;
}

Measurement Laboratory::measureRow(const Experiment& experiment) {
  Measurement row{.experiment = experiment};
  const Contender baseline = contenderFor(experiment.race.baseline);
  const Workload workload = hasGpu() ? fitToMachine(experiment.race, baseline, options_, row.notes)
                                     : experiment.race.workload;
  row.sizes = workload.sizes;
  const int repeats = experiment.each != nullptr ? row.sizes[experiment.each] : 1;
  const auto timed = [&](const Contender& contender) {
    const Time all = time(contender, workload);
    return Time{all.seconds / repeats, all.scaled};
  };

  if (rivals_ == Rivals::Cpu) {
    if (experiment.serial) row.serial = timed(contenderFor(*experiment.serial));
    if (experiment.fair) row.fair = timed(contenderFor(*experiment.fair));
  }
  if (!hasGpu()) {
    if (experiment.simulated) row.counts = count(experiment, options_.seed);
    return row;
  }
  if (rivals_ == Rivals::Baseline) row.baseline = timed(baseline);
  row.gpu = timed(subjectOf(experiment));
  row.rate = experiment.amount(row.sizes) / repeats / row.gpu->seconds;
  row.ceilingRate = rateOf(experiment.ceiling());
  return row;
}

Time Laboratory::time(const Contender& contender, const Workload& workload) {
  const ProblemMaker problem = problemFor(contender, workload);
  const std::string key = fmt::format("{} {} {} {}", build(contender.program).string(),
                                      reinterpret_cast<void*>(problem), workload.sizes.describe(),
                                      static_cast<int>(contender.mode));
  if (!times_.contains(key)) {
    const Timing timing = measure(contender, workload, options_);
    times_[key] = {timing.median(), timing.scaled, timing.quantile(0)};
  }
  return times_[key];
}

double Laboratory::rateOf(const Ceiling& ceiling) {
  Workload workload = ceiling.workload;
  shrinkToFit(workload, gpu().freeBytes);
  const double seconds = time(contenderFor(ceiling.program), workload).best;
  return ceiling.amount(workload.sizes) / seconds;
}

Picture Laboratory::draw(const Scene& scene) const {
  progress_("drawing " + scene.caption);
  std::optional<FileLock> lock;
  if (hasGpu()) lock = lockGpu(FileLock::Kind::Shared);
  Random random(options_.seed);
  const Problem problem = scene.problem(hasGpu() ? scene.onGpu : scene.simulated, random);
  Session session(solutionOf(scene.exercise), {.timeLimit = kTimeLimit});
  session.call(problem, Mode::Checked, random);
  const Answer answer = session.answer(problem, scene.output);
  Picture picture{answer.array.shape, std::vector<double>(answer.array.shape.count())};
  for (std::size_t i = 0; i < picture.values.size(); ++i) picture.values[i] = answer.at(i);
  progress_("");
  return picture;
}

}  // namespace warpwise
