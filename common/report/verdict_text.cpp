#include "report/verdict_text.hpp"

#include <fmt/format.h>

#include <map>
#include <span>
#include <sstream>

#include "harness/installation.hpp"
#include "harness/sizes.hpp"
#include "report/table.hpp"

namespace warpwise::report {
namespace {

constexpr std::size_t kIndent = 4;
constexpr std::size_t kMostFindings = 3;  // of one check, so that a failure fits a screen
constexpr std::size_t kMostOutputLines = 14;

std::string sourceLine(const Finding& finding) {
  const fs::path file = installation().root / finding.file;
  if (finding.line <= 0 || !fs::is_regular_file(file)) return {};
  std::istringstream lines(readFile(file));
  std::string line;
  for (int number = 0; number < finding.line; ++number) {
    if (!std::getline(lines, line)) return {};
  }
  line.erase(0, line.find_first_not_of(" \t"));
  return fmt::format("{} | {}", finding.line, line);
}

std::string formatFinding(const Finding& finding, std::size_t indent, const Style& style) {
  const bool error = finding.severity == Severity::Error;
  const std::string place =
      finding.file + (finding.line > 0 ? fmt::format(":{}", finding.line) : "");
  std::string heading = excerpt(place + ": ", indent, 1);
  heading.pop_back();
  heading += style.paint(error ? Colour::Red : Colour::Yellow, error ? "error" : "warning");
  std::string text = heading + ": " + excerpt(finding.kind, 0, 1);
  if (finding.kind != "compile-error") text += excerpt(sourceLine(finding), indent + 2, 1);
  text += style.paragraph(finding.message, indent + 2);
  if (!finding.cure.empty()) text += style.paragraph(finding.cure, indent + 2);
  return text;
}

std::string formatEvidence(const Evidence& evidence, const Style& style) {
  std::string text;
  const std::size_t shown = std::min(evidence.findings.size(), kMostFindings);
  for (const Finding& finding : std::span(evidence.findings).first(shown)) {
    text += formatFinding(finding, kIndent, style);
  }
  if (const std::size_t more = evidence.findings.size() - shown; more > 0) {
    text += style.paragraph(fmt::format("{} more; --json lists them all.", more), kIndent);
  }
  text += excerpt(evidence.map, kIndent + 2, kMostOutputLines);
  if (!evidence.output.empty()) {
    text += style.paragraph("Output:", kIndent);
    text += excerpt(evidence.output, kIndent + 2, kMostOutputLines);
  }
  if (!evidence.failingCase.empty()) {
    text += style.paragraph("Case: " + evidence.failingCase, kIndent);
  }
  return text;
}

std::string headingOf(const Verdict& verdict, const Style& style) {
  Colour colour = verdict.status == Status::Passed ? Colour::Green : Colour::Yellow;
  if (verdict.status == Status::Failed) colour = Colour::Red;
  return fmt::format("  {:<10} {}", nameOf(verdict.check),
                     style.paint(colour, std::string(nameOf(verdict.status))));
}

std::string perRequest(std::uint64_t total, std::uint64_t requests) {
  return requests == 0 ? "" : fmt::format("{:.1f}", static_cast<double>(total) / requests);
}

std::string formatKernels(const std::vector<sim::KernelCounts>& kernels) {
  if (kernels.empty()) return {};
  std::vector<Row> rows{{"kernel", "launches", "threads", "active lanes", "sectors/load",
                         "sectors/store", "bank conflicts"}};
  for (const sim::KernelCounts& kernel : kernels) {
    const sim::Counts& counts = kernel.counts;
    rows.push_back({kernel.name, withCommas(kernel.launches), withCommas(kernel.threads),
                    perRequest(counts.activeLanes, counts.warpInstructions),
                    perRequest(counts.globalLoad.sectors, counts.globalLoad.requests),
                    perRequest(counts.globalStore.sectors, counts.globalStore.requests),
                    withCommas(counts.sharedLoad.conflicts + counts.sharedStore.conflicts)});
  }
  return formatTable(rows);
}

}  // namespace

std::string formatVerdict(const Verdict& verdict, const Style& style) {
  std::string text = headingOf(verdict, style) + '\n';
  for (const std::string& note : verdict.notes) text += style.paragraph(note, kIndent);
  text += formatEvidence(verdict.evidence, style);
  if (!verdict.replay.empty()) text += excerpt("Replay: " + verdict.replay, kIndent, 1);
  return text;
}

std::string formatExercise(const ExerciseResult& result, const Style& style) {
  std::string text = fmt::format("{}  {}\n", style.paint(Colour::Bold, result.exercise->name),
                                 result.exercise->title);
  const bool wrong = result.verdicts.front().status == Status::Failed;
  for (const Verdict& verdict : result.verdicts) {
    const bool repeatsCorrect = wrong && verdict.check != Check::Correct;
    text += repeatsCorrect ? headingOf(verdict, style) + " (for the same reason)\n"
                           : formatVerdict(verdict, style);
  }
  return text;
}

std::string formatSummary(const std::vector<ExerciseResult>& results, std::uint64_t seed) {
  std::map<Status, int> checks;
  int solved = 0;
  for (const ExerciseResult& result : results) {
    solved += result.solved();
    for (const Verdict& verdict : result.verdicts) ++checks[verdict.status];
  }
  std::string counts;
  for (const auto& [status, count] : checks) {
    counts += fmt::format("{}{} {}", counts.empty() ? "" : ", ", count, nameOf(status));
  }
  return fmt::format("{} of {} solved. Checks: {}. Seed {}.\n", solved, results.size(), counts,
                     seed);
}

std::string formatRun(const StandaloneRun& run, const Style& style) {
  std::string text = excerpt(run.output, 0, 4 * kMostOutputLines);
  for (const Finding& finding : run.report.findings) text += formatFinding(finding, 0, style);
  if (!run.ending) return text;
  text += formatKernels(run.report.kernels);
  const std::size_t findings = run.report.findings.size();
  if (run.target == Target::Simulator) {
    text += fmt::format("Simulated, with {} finding{}.\n", findings, findings == 1 ? "" : "s");
  }
  if (run.ending->exitCode != 0) {
    text += fmt::format("The program exited with status {}.\n", run.ending->exitCode);
  }
  return text;
}

}  // namespace warpwise::report
