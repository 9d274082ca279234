#include "machine/faults.h"
#include "machine/division.h"

#include <signal.h>
#include <sys/syscall.h>
#include <ucontext.h>
#include <unistd.h>

#include <mutex>

#include "machine/deadlock.h"
#include "machine/division.h"
#include "machine/system.h"
#include "support/call_stacks.h"
#include "support/findings.h"
#include "support/settings.h"
#include "support/text.h"

namespace kernscope {
namespace {

constexpr size_t kSignalStackBytes = 120 << 10;
constexpr int64_t kStackProbeBytes = 128 << 10;  // user code touches its stack at least this often as it grows it
constexpr int kCrashes[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGABRT};
// A loop over plain variables makes no call that could count its steps, so its CPU time is counted in their place.
constexpr uint64_t kStepsPerSilentSecond = 100'000'000;

struct sigaction host_actions[NSIG];
thread_local bool entering_kernel;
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

bool overflowed_stack(const siginfo_t* info, const void* context) {
  const mcontext_t& machine = static_cast<const ucontext_t*>(context)->uc_mcontext;
#ifdef __aarch64__
  const int64_t stack = machine.sp;
#else
  const int64_t stack = machine.gregs[REG_RSP];
#endif
  return std::abs(reinterpret_cast<int64_t>(info->si_addr) - stack) < kStackProbeBytes;
}

[[noreturn]] void stop_at(Site site, const char* kind, const std::string& message, const char* help = "") {
  stop_run(report_error(kind, site, message, help));
}

[[noreturn]] void report_stack_overflow(Site site) {
  stop_at(site, "out-of-bounds", "the kernel overflows its stack",
          "look for endless recursion or a very large local array");
}

void on_crash(int signal, siginfo_t* info, void* context) {
  if (!running && signal == SIGSEGV && entering_kernel && overflowed_stack(info, context)) {
    report_stack_overflow(site_of(context));  // the host enters a kernel to launch it, and makes room for its locals
  }
  if (!running) {  // the host's own crash takes its usual course
    sigaction(signal, &host_actions[signal], nullptr);
    raise(signal);
    return;
  }
  const Site site = signal == SIGABRT ? unwound("") : site_of(context);
  const bool access = signal == SIGSEGV || signal == SIGBUS;
  if (access && overflowed_stack(info, context)) report_stack_overflow(site);
  if (access) report_stray_pointer(site, stray_address_text(reinterpret_cast<uintptr_t>(info->si_addr)));
  if (signal == SIGFPE && skip_unused_division(site, *static_cast<ucontext_t*>(context))) return;
  if (signal == SIGFPE) stop_at(site, "bad-argument", "the kernel divides an integer by zero");
  stop_at(site, "kernel-assert", signal == SIGABRT ? "the kernel aborts" : "the kernel traps");
}

void on_tick(int, siginfo_t*, void* context) {
  silent_seconds = running->steps == steps_at_last_tick ? silent_seconds + 1 : 0;
  steps_at_last_tick = running->steps;
  if (silent_seconds > settings().step_limit / kStepsPerSilentSecond) {
    report_endless_loop(site_of(context), text("it has not touched device memory for %lu s", silent_seconds));
  }
}

void install_handlers() {
  struct sigaction action{};
  action.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_RESTART;
  action.sa_sigaction = on_crash;
  for (const int signal : kCrashes) sigaction(signal, &action, &host_actions[signal]);
  action.sa_sigaction = on_tick;
  sigaction(SIGVTALRM, &action, nullptr);  // gdb passes this signal on without stopping
}

}  // namespace

void report_stray_pointer(Site site, const std::string& target) {
  stop_at(site, "out-of-bounds", text("the kernel uses a pointer to %s, which is not device memory", target.c_str()),
          "check that the pointer was set, and that it comes from `aclrtMalloc`");
}

void report_unfinished_launch() {
  const std::string message =
      text("the program exits before the launch of `%s` has ended", the_system.launch->kernel.name);
  stop_at(unwound(""), "kernel-assert", message,
          running ? "a kernel cannot call `exit`; leave it with `return`" : "wait for the thread that launched it");
}

void set_entering_kernel(bool entering) {
  entering_kernel = entering;
  static std::once_flag installed;
  std::call_once(installed, install_handlers);
  stack_t stack;
  sigaltstack(nullptr, &stack);
  if (!(stack.ss_flags & SS_DISABLE)) return;
  thread_local const std::unique_ptr<char[]> signal_stack(new char[kSignalStackBytes]);
  stack = {signal_stack.get(), 0, kSignalStackBytes};
  sigaltstack(&stack, nullptr);
}

FaultGuard::FaultGuard() : signal_stack_(new char[kSignalStackBytes]) {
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
