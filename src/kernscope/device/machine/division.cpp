#include "machine/division.h"

#include <bit>
#include <map>

#include "machine/arithmetic.h"
#include "machine/core.h"
#include "machine/trial.h"
#include "support/findings.h"

namespace kernscope {

#ifdef __x86_64__
namespace {

constexpr uint64_t kResultsTried[] = {0, 0x3fff'ffff};

// An x86 `div` or `idiv`: prefixes, the opcode, and the bytes that name the divisor.
int length_of_division(const uint8_t* start) {
  const uint8_t* at = start;
  while ((*at & 0xfe) != 0xf6) ++at;
  const int mode = at[1] >> 6;
  const bool has_index = mode != 3 && (at[1] & 7) == 4;
  const int base = (has_index ? at[2] : at[1]) & 7;
  const int displacement = mode == 1 ? 1 : mode == 2 || (mode == 0 && base == 5) ? 4 : 0;
  return at - start + 2 + has_index + displacement;
}

void skip_with(mcontext_t& machine, uint64_t result) {
  machine.gregs[REG_RAX] = machine.gregs[REG_RDX] = result;
  machine.gregs[REG_RIP] += length_of_division(reinterpret_cast<const uint8_t*>(machine.gregs[REG_RIP]));
}

struct Divisions {
  std::map<Site, uint64_t> counts;
};

}  // namespace

bool skip_unused_division(Site site, ucontext_t& context) {
  static uint64_t result_in_trial;
  // One line is tried less and less often in each block.
  if (!in_trial && std::has_single_bit(++this_core().local<Divisions>().counts[site])) {
    if (!decided_by(site, "quotient").empty()) return false;
    if (changes_what_follows(kResultsTried, [](uint64_t result) { result_in_trial = result; })) return false;
  }
  skip_with(context.uc_mcontext, in_trial ? result_in_trial : 0);
  if (in_trial) return true;
  report({"bad-argument", Severity::Warning, site}, [&](Finding& finding) {
    finding.message = "the kernel divides an integer by zero, and was not seen to use the result";
    finding.spots = {{site, ""}};
    finding.help = "divide only where the result is needed: the compiler may assume that no divisor is zero";
  });
  return true;
}
#else
bool skip_unused_division(Site, ucontext_t&) { return false; }
#endif

}  // namespace kernscope
