#include "machine/faults.h"

#include <signal.h>
#include <sys/syscall.h>
#include <ucontext.h>
#include <unistd.h>

#include "machine/findings.h"
#include "machine/launch.h"
#include "machine/scheduler.h"
#include "machine/settings.h"
#include "machine/sites.h"
#include "machine/text.h"

namespace kernscope {
namespace {

constexpr size_t kSignalStackBytes = 120 << 10;
constexpr int kCrashes[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP};
// A loop over plain variables makes no call that could count its steps, so its CPU time is counted in their place.
constexpr uint64_t kStepsPerSilentSecond = 100'000'000;

struct sigaction host_actions[NSIG];
thread_local uint64_t steps_at_last_tick;
thread_local uint64_t silent_seconds;

Site site_of(const void* context) {
  const mcontext_t& machine = static_cast<const ucontext_t*>(context)->uc_mcontext;
#ifdef __aarch64__
  return interrupted_at("", machine.pc, machine.regs[29]);
#else
  return interrupted_at("", machine.gregs[REG_RIP], machine.gregs[REG_RBP]);
#endif
}

void on_crash(int signal, siginfo_t* info, void* context) {
  if (!running) {  // the host's own crash takes its usual course
    sigaction(signal, &host_actions[signal], nullptr);
    raise(signal);
    return;
  }
  const Site site = site_of(context);
  const bool access = signal == SIGSEGV || signal == SIGBUS;
  const auto address = reinterpret_cast<uintptr_t>(info->si_addr);
  const char* kind = access ? "out-of-bounds" : signal == SIGFPE ? "bad-argument" : "kernel-assert";
  stop_run(report({kind, Severity::Error, site}, [&](Finding& finding) {
    finding.spots = {{site, ""}};
    if (!access) {
      finding.message = signal == SIGFPE ? "the kernel divides an integer by zero" : "the kernel traps";
    } else if (running->stack_top - address < 2 * kCoreStackBytes) {
      finding.message = "the kernel overflows its stack";
      finding.help = "look for endless recursion or a very large local array";
    } else {
      finding.message =
          text("the kernel uses a pointer to %s, which is not device memory", stray_address_text(address).c_str());
      finding.help = "check that the pointer was set, and that it comes from `aclrtMalloc`";
    }
  }));
}

void on_tick(int, siginfo_t*, void* context) {
  silent_seconds = running->steps == steps_at_last_tick ? silent_seconds + 1 : 0;
  steps_at_last_tick = running->steps;
  if (silent_seconds > settings().step_limit / kStepsPerSilentSecond) {
    report_endless_loop(site_of(context), text("it has not touched device memory for %lu s", silent_seconds));
  }
}

bool install_handlers() {
  struct sigaction action{};
  action.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_RESTART;
  action.sa_sigaction = on_crash;
  for (const int signal : kCrashes) sigaction(signal, &action, &host_actions[signal]);
  action.sa_sigaction = on_tick;
  return sigaction(SIGVTALRM, &action, nullptr) == 0;  // gdb passes this signal on without stopping
}

}  // namespace

FaultGuard::FaultGuard() : signal_stack_(new char[kSignalStackBytes]) {
  [[maybe_unused]] static const bool installed = install_handlers();
  const stack_t stack{signal_stack_.get(), 0, kSignalStackBytes};
  sigaltstack(&stack, nullptr);
  sigevent event{};
  event.sigev_notify = SIGEV_THREAD_ID;
  event.sigev_signo = SIGVTALRM;
  event._sigev_un._tid = syscall(SYS_gettid);
  timed_ = timer_create(CLOCK_THREAD_CPUTIME_ID, &event, &timer_) == 0;
  const itimerspec every_second{{1, 0}, {1, 0}};
  if (timed_) timer_settime(timer_, 0, &every_second, nullptr);
}

FaultGuard::~FaultGuard() {
  if (timed_) timer_delete(timer_);
  const stack_t none{nullptr, SS_DISABLE, 0};
  sigaltstack(&none, nullptr);
}

}  // namespace kernscope
