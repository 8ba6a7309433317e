// Runs experiments.
#pragma once

#include <functional>
#include <map>

#include "harness/experiment.hpp"

namespace warpwise {

struct Time {
  double seconds = 0;
  bool scaled = false;  // from a shorter run
  double best = 0;      // `seconds` is the median
};

// One row of a table. What the machine cannot measure, or was not asked for, is empty.
struct Measurement {
  Experiment experiment;
  Sizes sizes;
  std::optional<Time> gpu, baseline, serial, fair;
  double rate = 0;  // in the ceiling's unit, a second
  double ceilingRate = 0;
  std::optional<sim::Report> counts;
  std::vector<std::string> notes;

  int size() const { return sizes[experiment.sizeName]; }
};

struct Picture {
  Shape shape;
  std::vector<double> values;
};

// What the GPU is compared with.
enum class Rivals { Cpu, Baseline };

class Laboratory {
 public:
  // Told of each activity as it starts, and of an empty one when the work is done.
  using Progress = std::function<void(const std::string& activity)>;

  Laboratory(Rivals rivals, int calls, Progress progress);

  // Compiles on all cores first, so that no compiler runs beside a timing.
  std::vector<Measurement> run(const std::vector<Experiment>& experiments);
  Picture draw(const Scene& scene) const;

 private:
  std::vector<Program> programsOf(const Experiment& experiment) const;
  Measurement measureRow(const Experiment& experiment);
  Time time(const Contender& contender, const Workload& workload);
  double rateOf(const Ceiling& ceiling);

  Rivals rivals_;
  TimingOptions options_;
  Progress progress_;
  std::map<std::string, Time> times_;  // rows share rivals
};

}  // namespace warpwise
