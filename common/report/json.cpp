#include "report/json.hpp"

#include <nlohmann/json.hpp>

namespace warpwise::report {
namespace {

using nlohmann::json;

// A program's output need not be valid UTF-8.
std::string toText(const json& document) {
  return document.dump(2, ' ', false, json::error_handler_t::replace) + '\n';
}

json toJson(const Verdict& verdict) {
  json figures = json::object();
  for (const Figure& figure : verdict.figures) figures[figure.name] = figure.value;
  return {{"name", nameOf(verdict.check)},
          {"status", nameOf(verdict.status)},
          {"findings", verdict.evidence.findings},
          {"notes", verdict.notes},
          {"figures", figures},
          {"case", verdict.evidence.failingCase},
          {"output", verdict.evidence.output},
          {"replay", verdict.replay}};
}

json toJson(const Measurement& row) {
  const Experiment& experiment = row.experiment;
  return {{"id", experiment.id},
          {"size", row.size()},
          {"sizes", row.sizes.describe()},
          {"ms", 1e3 * row.gpu->seconds},
          {"baseline", experiment.race.baseline.label},
          {"baseline_ms", 1e3 * row.baseline->seconds},
          {"baseline_scaled", row.baseline->scaled},
          {"rate", row.rate},
          {"unit", experiment.ceiling().unit + "/s"},
          {"share_of_ceiling", row.rate / row.ceilingRate},
          {"notes", row.notes}};
}

}  // namespace

std::string listJson(const std::vector<Exercise>& exercises) {
  json entries = json::array();
  for (const Exercise& exercise : exercises) {
    json points;
    for (const auto& [check, value] : exercise.checks) points[std::string(nameOf(check))] = value;
    entries.push_back({{"name", exercise.name},
                       {"lesson", exercise.lesson},
                       {"title", exercise.title},
                       {"starter", displayPath(exercise.starter())},
                       {"solution", displayPath(exercise.solution())},
                       {"minutes", exercise.minutes},
                       {"challenge", exercise.challenge},
                       {"points", points}});
  }
  return toText({{"exercises", entries}});
}

std::string checkJson(const std::vector<ExerciseResult>& results, std::uint64_t seed) {
  json entries = json::array();
  for (const ExerciseResult& result : results) {
    json checks = json::array();
    for (const Verdict& verdict : result.verdicts) checks.push_back(toJson(verdict));
    entries.push_back({{"name", result.exercise->name},
                       {"lesson", result.exercise->lesson},
                       {"solved", result.solved()},
                       {"checks", checks}});
  }
  return toText({{"seed", seed}, {"exercises", entries}});
}

std::string benchJson(const std::string& device, const std::vector<Measurement>& rows) {
  json entries = json::array();
  for (const Measurement& row : rows) {
    if (row.gpu) entries.push_back(toJson(row));
  }
  return toText({{"device", device.empty() ? json() : json(device)}, {"rows", entries}});
}

}  // namespace warpwise::report
