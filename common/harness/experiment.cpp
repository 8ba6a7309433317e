#include "harness/experiment.hpp"

#include <algorithm>

namespace warpwise {
namespace {

struct Published {
  std::vector<Experiment> experiments;
  std::vector<Scene> scenes;
};

Published& published() {
  static Published all;
  return all;
}

}  // namespace

Publication::Publication(const std::vector<Experiment>& experiments,
                         const std::vector<Scene>& scenes) {
  Published& all = published();
  all.experiments.insert(all.experiments.end(), experiments.begin(), experiments.end());
  all.scenes.insert(all.scenes.end(), scenes.begin(), scenes.end());
}

std::vector<Experiment> allExperiments() {
  std::vector<Experiment> experiments = published().experiments;
  std::stable_sort(experiments.begin(), experiments.end(), [](auto& one, auto& other) {
    return exerciseNamed(one.exercise).lesson < exerciseNamed(other.exercise).lesson;
  });
  return experiments;
}

const std::vector<Scene>& allScenes() { return published().scenes; }

}  // namespace warpwise
