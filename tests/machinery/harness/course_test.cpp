// The lessons as a whole: nothing missing, nothing stray, and references that can be trusted.
#include <cmath>
#include <set>

#include "../../../lessons/06-heat-stencil/heat.hpp"
#include "06-heat-stencil/reference.hpp"
#include "harness/experiment.hpp"
#include "harness/installation.hpp"
#include "support.hpp"

namespace warpwise {
namespace {

TEST(Course, EveryExerciseIsComplete) {
  std::set<std::string> names;
  const fs::path book = installation().root / "book" / "src";
  for (const Exercise& exercise : allExercises()) {
    SCOPED_TRACE(exercise.name);
    EXPECT_TRUE(names.insert(exercise.name).second);
    EXPECT_HOLDS(readFile(exercise.starter()), "// TODO");
    EXPECT_EQ(readFile(exercise.solution()).find("TODO"), std::string::npos);
    EXPECT_TRUE(fs::exists(exercise.testFolder() / "mistakes" / (exercise.name + ".json")));
    EXPECT_HOLDS(readFile(book / "hints" / (exercise.name + ".md")), "Hint 2");
    const std::string chapter = readFile(book / (exercise.lesson + ".md"));
    EXPECT_HOLDS(chapter, displayPath(exercise.starter()));
    EXPECT_HOLDS(chapter, displayPath(exercise.solution()));
    EXPECT_EQ(specificationOf(exercise).metrics.size(), exercise.limits.size());
  }
}

TEST(Course, EveryLessonHasAMinimumSpeedup) {
  std::map<std::string, double> highest;
  for (const Exercise& exercise : allExercises()) {
    highest[exercise.lesson] = std::max(highest[exercise.lesson], exercise.minimumSpeedup);
  }
  for (const auto& [lesson, speedup] : highest) EXPECT_GT(speedup, 1) << lesson;
}

TEST(Course, EverySolutionBelongsToAnExercise) {
  std::set<fs::path> listed;
  std::set<fs::path> found;
  for (const Exercise& exercise : allExercises()) listed.insert(exercise.solution());
  for (const auto& entry : fs::recursive_directory_iterator(installation().root / "solutions")) {
    if (entry.is_regular_file()) found.insert(entry.path());
  }
  EXPECT_EQ(found, listed);
}

TEST(Course, ASeedFixesTheInputsAndAnotherChangesThem) {
  const auto firstValue = [](std::uint64_t seed) { return Random(seed).values(0, 1)(0); };
  EXPECT_EQ(firstValue(7), firstValue(7));
  EXPECT_NE(firstValue(7), firstValue(8));
}

TEST(Course, TheHeatContractRejectsAnUnstableCoefficient) {
  EXPECT_EQ(Coefficient(0.25f).value(), 0.25f);
  EXPECT_EQ(Coefficient(0.0f).value(), 0.0f);
  for (const float unstable : {0.2501f, -0.01f, NAN, INFINITY}) {
    try {
      ADD_FAILURE() << Coefficient(unstable).value() << " was accepted";
    } catch (const std::invalid_argument& error) {
      EXPECT_HOLDS(error.what(), "is unstable");
    }
  }
}

TEST(Course, TheClosedFormOfHeatMatchesASolverAndTellsStepsApart) {
  Session serial(contenderFor(heat::onCpu("", "serial.cpp", 0)).program, {});
  for (int seed = 0; seed < 10; ++seed) {
    Random random(seed);
    const int steps = random.integer(2, 240);
    Problem problem = heat::wavyPlate(heat::plate(random.integer(40, 150), steps), random);
    EXPECT_NO_THROW(serial.call(problem, Mode::Checked, random));
  }
  Random random(0);
  Problem problem = heat::wavyPlate(heat::plate(150, 240), random);
  problem.scalar("steps", 239);
  EXPECT_THROW(serial.call(problem, Mode::Timed, random), Refusal);
}

// On a machine with no GPU, the demo would otherwise be the first to run these.
TEST(Course, TheCpuRivalsOfEveryExperimentAreRight) {
  for (const Experiment& experiment : allExperiments()) {
    if (!experiment.simulated) continue;
    for (const Baseline& rival : {experiment.serial.value(), experiment.fair.value()}) {
      const Contender contender = contenderFor(rival);
      const ProblemMaker problem = problemFor(contender, experiment.race.workload);
      Random random(1);
      Session session(contender.program, {});
      EXPECT_NO_THROW(session.call(problem(*experiment.simulated, random), Mode::Checked, random))
          << experiment.id << " on " << rival.label;
    }
  }
}

}  // namespace
}  // namespace warpwise
