#include "checks/allocations.h"

#include "machine/findings.h"
#include "machine/settings.h"
#include "machine/text.h"

namespace kernscope {

void report_leak(const Memory& memory) {
  report({"leak", Severity::Warning, memory.allocated}, [&](Finding& finding) {
    finding.message = text("%s of GM are never freed", bytes_text(memory.size).c_str());
    finding.spots = {{memory.allocated, "allocated here"}};
    finding.facts.number("bytes", memory.size);
    finding.help = "free it before the program ends";
  });
}

void check_used(const Memory& memory) {
  if (memory.used || !settings().check_unused) return;
  report({"unused-memory", Severity::Warning, memory.allocated}, [&](Finding& finding) {
    finding.message = text("no kernel uses these %s of GM", bytes_text(memory.size).c_str());
    finding.spots = {{memory.allocated, "allocated here"}};
    finding.facts.number("bytes", memory.size);
    finding.help = "drop the allocation, or check that the kernel was given the right pointer";
  });
}

}  // namespace kernscope
