#include "machine/library_flags.h"

#include "support/findings.h"
#include "support/text.h"

namespace kernscope {

void check_flag_is_free(Core& core, Site site, int id) {
  const LibraryFlags& flags = core.local<LibraryFlags>();
  if (id >= flags.count) return;
  report({"bad-argument", flags.answers_pile_up ? Severity::Error : Severity::Warning, site}, [&](Finding& finding) {
    finding.message = text("cross-core flag %d belongs to the Matmul objects, whose answers can end this wait", id);
    finding.spots = {{site, "waits for it"}, {flags.taken, text("takes ids 0 to %d", flags.count - 1)}};
    finding.help = text("use an id from %d on", flags.count);
  });
}

}  // namespace kernscope
