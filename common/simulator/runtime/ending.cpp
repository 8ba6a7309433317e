// Delivers the report, however the program ends.
#include <fmt/format.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>
#include <cstring>

#include "simulator/runtime/context.hpp"
#include "simulator/runtime/host_guard.hpp"

namespace warpwise::sim {
namespace {

constexpr int kSignals[] = {SIGSEGV, SIGBUS, SIGABRT, SIGFPE, SIGILL, SIGTRAP};
struct sigaction previousActions[NSIG];
const char* reportPath = nullptr;
pid_t owner = 0;  // a forked child leaves the report to its parent

void saveReport() {
  if (reportPath == nullptr || getpid() != owner) return;
  Report& report = context().report;
  report.findings = findings().list();
  try {
    writeReport(report, reportPath);
  } catch (const std::exception& error) {
    fmt::print(stderr, "simulator: {}\n", error.what());
  }
}

void deliver() {
  context().scheduler.flushOutput();
  std::fflush(stdout);
  saveReport();
  if (reportPath != nullptr) return;
  for (const Finding& finding : findings().list()) {
    const std::string where =
        finding.line > 0 ? fmt::format("{}:{}: ", finding.file, finding.line) : "";
    fmt::print(stderr, "{}{}: {}: {}\n  {}\n", where,
               finding.severity == Severity::Error ? "error" : "warning", finding.kind,
               finding.message, finding.cure);
  }
}

void reportLeaks(Memory& memory) {
  memory.forEachLiving([](const Allocation& allocation) {
    if (!allocation.name.empty() || allocation.sort == Allocation::Registered) return;
    const LineId line = allocation.madeAt.line();
    if (!findings().isNew(Kind::Leak, line, kNoLine, true)) return;
    findings().add({.kind = Kind::Leak,
                    .line = line,
                    .message = fmt::format("The {} bytes allocated here are never freed.",
                                           allocation.range.size()),
                    .isWarning = true});
  });
}

// A program that gave up, or whose context died, had no fair chance to free its memory.
void onExit(int status, void*) {
  Context& state = context();
  const std::lock_guard lock(state.mutex);
  if (status == 0 && !state.scheduler.hasFaulted()) reportLeaks(state.memory);
  deliver();
}

void onSignal(int signal, siginfo_t* details, void* interrupted) {
  auto& machine = *static_cast<ucontext_t*>(interrupted);
  const bool isFault = details->si_code > 0;  // and not sent by raise or kill
  const int savedErrno = errno;
  const bool goesOn =
      (signal == SIGSEGV && isFault && handleHostFault(addressOf(details->si_addr), machine)) ||
      (signal == SIGTRAP && finishHostStep(machine));
  errno = savedErrno;
  if (goesOn) return;
  sigaction(signal, &previousActions[signal], nullptr);
  alarm(5);  // the heap may be in no state to write a report
  const std::lock_guard lock(context().mutex);
  deliver();
  if (!isFault || signal == SIGTRAP) raise(signal);  // a fault comes again by itself
}

// Runs before the program's own constructors, so onExit runs after its destructors.
[[gnu::constructor]] void watchForTheEnd() {
  owner = getpid();
  const char* path = std::getenv(kReportVariable);
  if (path != nullptr && *path != '\0')
    reportPath = strdup(std::filesystem::absolute(path).c_str());
  findings().changed = saveReport;  // in case the process is killed outright
  on_exit(onExit, nullptr);

  static char spareStack[1 << 18];  // for when the host's own stack has overflowed
  stack_t stack{};
  if (sigaltstack(nullptr, &stack) == 0 && (stack.ss_flags & SS_DISABLE) != 0) {
    stack = {.ss_sp = spareStack, .ss_flags = 0, .ss_size = sizeof spareStack};
    sigaltstack(&stack, nullptr);
  }
  struct sigaction action {};
  action.sa_sigaction = onSignal;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK;
  for (const int signal : kSignals) sigaction(signal, &action, &previousActions[signal]);
}

}  // namespace
}  // namespace warpwise::sim
