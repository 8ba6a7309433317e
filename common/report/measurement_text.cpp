#include "report/measurement_text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "report/table.hpp"

namespace warpwise::report {
namespace {

std::string formatTime(const std::optional<Time>& time) {
  return time ? (time->scaled ? "~" : "") + formatSeconds(time->seconds) : "";
}

std::string formatSpeedup(const std::optional<Time>& slow, const std::optional<Time>& fast) {
  return slow && fast ? formatRatio(slow->seconds / fast->seconds) : "";
}

std::string formatRate(double rate, const Ceiling& ceiling) {
  if (rate >= 0.9995e12) return fmt::format("{:.3g} T{}/s", rate / 1e12, ceiling.unit);
  return fmt::format("{:.3g} G{}/s", rate / 1e9, ceiling.unit);
}

std::string formatShare(const Measurement& row) {
  if (!row.gpu) return "";
  const double percent = 100 * row.rate / row.ceilingRate;
  return fmt::format("{:.{}f}% {}", percent, percent < 1 ? 2 : 0, row.experiment.ceiling().name);
}

std::string footnotes(const std::vector<Measurement>& rows, const Style& style) {
  std::set<std::string> ceilings;
  std::string notes;
  bool scaled = false;
  for (const Measurement& row : rows) {
    for (const auto& time : {row.gpu, row.baseline, row.serial, row.fair}) {
      scaled |= time && time->scaled;
    }
    for (const std::string& note : row.notes) {
      notes += style.paragraph(row.experiment.label() + ": " + note);
    }
    if (!row.gpu) continue;
    const Ceiling& ceiling = row.experiment.ceiling();
    ceilings.insert(fmt::format("{} {} ({})", ceiling.name, formatRate(row.ceilingRate, ceiling),
                                ceiling.program.label));
  }
  std::string list;
  for (const std::string& ceiling : ceilings) list += (list.empty() ? "" : ", ") + ceiling;
  return (scaled ? "~ is scaled up from a shorter run.\n" : "") +
         (list.empty() ? "" : style.paragraph("Ceilings, measured in this run: " + list + ".")) +
         notes;
}

std::string timesTable(const std::vector<Measurement>& rows) {
  std::vector<Row> table{
      {"experiment", "serial CPU", "fair CPU", "GPU", "vs serial", "vs fair", "of ceiling"}};
  for (const Measurement& row : rows) {
    // Without a GPU, rows that differ only in their kernel would repeat the same CPU times.
    const Row line{row.gpu ? row.experiment.label() : row.experiment.work,
                   formatTime(row.serial),
                   formatTime(row.fair),
                   formatTime(row.gpu),
                   formatSpeedup(row.serial, row.gpu),
                   formatSpeedup(row.fair, row.gpu),
                   formatShare(row)};
    if (std::find(table.begin(), table.end(), line) == table.end()) table.push_back(line);
  }
  return formatTable(table);
}

std::string unlessZero(std::uint64_t count) { return count == 0 ? "" : withCommas(count); }

std::string compact(const Sizes& sizes) {
  std::string text;
  for (const Size& size : sizes.entries()) text += fmt::format("{}={} ", size.name, size.value);
  return text.substr(0, text.size() - 1);
}

std::string countsTable(const std::vector<Measurement>& rows) {
  std::vector<Row> table{
      {"simulated", "size", "launches", "threads", "sectors", "a request", "cuBLAS", "overlap"}};
  for (const Measurement& row : rows) {
    if (!row.counts) continue;
    const sim::Report& report = *row.counts;
    const sim::KernelCounts total = totalOf(report);
    const auto& [loads, stores] = std::tie(total.counts.globalLoad, total.counts.globalStore);
    const double requests = loads.requests + stores.requests;
    const std::uint64_t sectors = loads.sectors + stores.sectors;
    const double copied = report.bytesToDevice + report.bytesToHost;
    const double overlapped = report.overlappedBytesToDevice + report.overlappedBytesToHost;
    table.push_back({row.experiment.id, compact(*row.experiment.simulated),
                     unlessZero(total.launches), unlessZero(total.threads), unlessZero(sectors),
                     requests > 0 ? fmt::format("{:.1f}", sectors / requests) : "",
                     unlessZero(report.libraryCalls),
                     copied > 0 ? fmt::format("{:.0f}%", 100 * overlapped / copied) : ""});
  }
  if (table.size() == 1) return {};
  return '\n' + formatTable(table, 2) +
         "A sector is 32 bytes of device memory. Overlap is the share of copies that can run "
         "beside a kernel.\n";
}

}  // namespace

std::string formatDemo(const std::vector<Measurement>& rows, const Style& style) {
  return timesTable(rows) + footnotes(rows, style) + countsTable(rows);
}

std::string formatBench(const std::vector<Measurement>& rows, const Style& style) {
  std::vector<Row> table{
      {"id", "baseline", "size", "time", "baseline's", "ratio", "rate", "of ceiling"}};
  for (const Measurement& row : rows) {
    const Experiment& experiment = row.experiment;
    table.push_back({experiment.id, experiment.race.baseline.label, withCommas(row.size()),
                     formatTime(row.gpu), formatTime(row.baseline),
                     formatSpeedup(row.baseline, row.gpu),
                     row.gpu ? formatRate(row.rate, experiment.ceiling()) : "", formatShare(row)});
  }
  return formatTable(table, 2) + footnotes(rows, style);
}

}  // namespace warpwise::report
