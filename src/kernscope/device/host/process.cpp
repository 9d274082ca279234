// The start and the end of a checked program.
#include <dlfcn.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <vector>

#include "machine/faults.h"
#include "machine/observer.h"
#include "machine/system.h"
#include "machine/trial.h"
#include "support/findings.h"

// The interpreter that built this runtime; the toolchain defines it.
extern "C" const char kernscope_python[];

namespace kernscope {
namespace {

pid_t main_process;

// Started directly, a program puts `kernscope run` in its own place, so that it gives the same report and status.
[[noreturn]] void restart_under_kernscope(int count, char** arguments) {
  if (dlsym(RTLD_DEFAULT, "Py_IsInitialized")) {  // a script has begun, and must not run twice
    fprintf(stderr, "error: a library that was built for the virtual NPU is loaded, and this process has none\n");
    fprintf(stderr, "help: load it in the process that `kernscope run python ...` starts\n");
    _exit(2);
  }
  char* program = realpath("/proc/self/exe", nullptr);
  std::vector<const char*> command = {kernscope_python, "-P", "-m", "kernscope", "run", program, "--"};
  command.insert(command.end(), arguments + 1, arguments + count + 1);
  execv(kernscope_python, const_cast<char* const*>(command.data()));
  fprintf(stderr, "error: this program needs kernscope, which was in %s: %s\n", kernscope_python, strerror(errno));
  fprintf(stderr, "help: start it with `kernscope run %s`\n", arguments[0]);
  _exit(2);
}

__attribute__((constructor)) void start(int count, char** arguments) {
  if (!open_channel()) restart_under_kernscope(count, arguments);
  main_process = getpid();
  send_record("start", Json());
}

// A library's destructors run after the program's own, so memory that a static object frees is no leak.
__attribute__((destructor)) void finish() {
  if (in_trial) end_trial();
  if (getpid() != main_process) return;
  if (the_system.launch) report_unfinished_launch();
  notify(&Observer::on_exit);
  flush_findings();
  send_record("end", Json());
}

}  // namespace
}  // namespace kernscope
