// What the machine adds to each finding, and the findings that front ends ask it for.
#include "machine/inspection.h"
#include "machine/observer.h"
#include "machine/snapshot.h"
#include "machine/system.h"
#include "machine/trial.h"
#include "machine/vector_function.h"
#include "support/findings.h"
#include "support/settings.h"
#include "support/text.h"

namespace kernscope {
namespace {

class MachineContext final : public FindingContext {
  void counted(Finding& finding) override {
    if (finding.count == 1 && the_system.launch) finding.kernel = the_system.launch->kernel.name;
    if (!running) return;
    std::vector<bool>& seen = running->is_vector() ? finding.vector_blocks : finding.cube_blocks;
    if (seen.size() <= running->identity.block) seen.resize(running->identity.block + 1);
    seen[running->identity.block] = true;
  }

  void described(Finding& finding) override {
    if (running && running->function) running->function->annotate(finding);
  }

  void published(const Finding& finding, const std::string& record) override {
    if (settings().core_file && finding.severity == Severity::Error) offer_snapshot(finding.id());
    kernscope_inspection.finding = record.c_str();
    kernscope_on_finding();
  }

  void stopping() override {
    if (in_trial) end_trial();
    notify(&Observer::on_stop);
  }
};

// An instruction that was held back is reported where it was issued.
Site site_of_call(const char* api) { return running && running->executing ? running->executing : here(api); }

Finding& report_call(const char* kind, const char* api, const std::string& message, const char* help,
                     uint64_t variant = 0) {
  const Site site = site_of_call(api);
  return report({kind, Severity::Error, site, variant}, [&](Finding& finding) {
    finding.message = message;
    finding.spots = {{site, ""}};
    finding.help = help;
    if (*api) finding.facts.string("api", api);
  });
}

}  // namespace

FindingContext& finding_context() {
  static MachineContext context;
  return context;
}

void bad_argument(const char* api, const char* format, ...) {
  va_list arguments;
  va_start(arguments, format);
  const std::string reason = vtext(format, arguments);
  va_end(arguments);
  report_call("bad-argument", api, text("`%s`: %s", api, reason.c_str()), "", reinterpret_cast<uintptr_t>(format));
}

void undocumented_use(const char* api, const char* reason) {
  const Site site = site_of_call(api);
  report({"bad-argument", Severity::Warning, site, std::hash<std::string_view>()(reason)}, [&](Finding& finding) {
    finding.message = text("`%s`: %s", api, reason);
    finding.spots = {{site, ""}};
    finding.notes = {"the documentation rules this out; it may work today, and nothing promises that it will"};
  });
}

void size_never_given(const char* caller) {
  if (strstr(caller, "/kernscope/device/") || strstr(caller, "/kernscope-toolkit/")) return;
  const Site site = here("GetSize");
  report({"uninitialized-read", Severity::Warning, site}, [&](Finding& finding) {
    finding.message = "`GetSize` is called on a `GlobalTensor` that was given no size";
    finding.spots = {{site, ""}};
    finding.notes = {"it gives 0 or whatever the tensor held before, never the size of the allocation"};
    finding.help = "pass the number of elements to `SetGlobalBuffer`";
  });
}

void unsupported(const char* format, ...) {
  va_list arguments;
  va_start(arguments, format);
  const std::string what = vtext(format, arguments);
  va_end(arguments);
  stop_run(report_call("unsupported", "", what + " is not modelled",
                       "guard the call with `#ifndef __KERNSCOPE__` to check the rest of the program"));
}

void trap(const char* api, const char* message) {
  stop_run(report_call("kernel-assert", api, message, "on a device this ends the task with 507035 or 507015"));
}

}  // namespace kernscope
