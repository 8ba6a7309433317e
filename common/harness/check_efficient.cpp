#include <fmt/format.h>

#include <cmath>

#include "harness/checks.hpp"

namespace warpwise {
namespace {

const Metric& metricFor(const Limit& limit, const Submission& submission) {
  for (const Metric& metric : submission.specification.metrics) {
    if (metric.name == limit.metric) return metric;
  }
  throw SetupError(fmt::format("{} counts no {}", submission.exercise.name, limit.metric));
}

std::string describe(const Metric& metric, double value, const Limit& limit) {
  const std::string needed = std::isfinite(limit.atLeast)
                                 ? fmt::format("at least {:g}", limit.atLeast)
                                 : fmt::format("at most {:g}", limit.atMost);
  const std::string counted =
      value >= 1000 ? withCommas(std::llround(value)) : fmt::format("{:.3g}", value);
  return fmt::format("{} {} (needed: {}).", counted, metric.label, needed);
}

}  // namespace

void checkEfficient(const Submission& submission, Verdict& verdict) {
  const Specification& specification = submission.specification;
  Random random(submission.options.seed);
  const Problem problem = specification.problem(specification.countedCase, random);
  Session session(submission.program(Target::Simulator),
                  {.timeLimit = submission.options.timeLimit, .counts = true});
  session.call(problem, Mode::Checked, random);
  const sim::Report report = session.finish();

  Evidence misses{.failingCase = problem.sizes().describe() + ", on the simulator"};
  for (const Limit& limit : submission.exercise.limits) {
    const Metric& metric = metricFor(limit, submission);
    const double value = metric.value(report, problem);
    const std::string sentence = describe(metric, value, limit);
    verdict.figures.push_back({metric.name, value});
    if (value >= limit.atLeast && value <= limit.atMost) {
      verdict.notes.push_back(sentence);
    } else {
      misses.findings.push_back(
          {.kind = "inefficient", .message = sentence, .cure = metric.advice});
    }
  }
  if (!misses.findings.empty()) throw Refusal(misses);
  verdict.status = Status::Passed;
}

}  // namespace warpwise
