// Undefined bytes that decide something, or reach the host. compute/undefined.h says how they get there.
#include <map>

#include "compute/undefined.h"
#include "observers/wording.h"

namespace kernscope {
namespace {

void explain(Finding& finding, const Provenance& from, Site use) {
  const char* space = name_of(from.space);
  if (from.first_read && from.first_read != use && from.first_read != from.mixed) {
    finding.spots.push_back({from.first_read, actor(from.first_read) + " is the first to read them, from " + space});
  }
  if (from.made) {
    const std::string label =
        from.clobbered ? actor(from.made) + " leaves them undefined" : text("their %s buffer is allocated here", space);
    finding.spots.push_back({from.made, label});
  }
  finding.facts.string("space", space);
  finding.help =
      from.space == Space::GM
          ? "fill the allocation before it is read, with `aclrtMemcpy`, `aclrtMemset` or a kernel's own write"
          : "write these bytes first (`Duplicate`, or padding in `DataCopyPad`), or leave them out of the count";
}

struct Extent {
  uint64_t first;
  uint64_t bytes;
};

// An error if they spoiled defined data, and otherwise a warning.
void report_read_back(Site host, const Provenance& from, Extent extent) {
  Site guilty = host;
  std::string message = "the host reads back bytes that nothing wrote";
  if (from.mixed) {
    guilty = from.mixed;
    message = actor(guilty) + " mixes undefined bytes into a result that the host reads";
  } else if (from.first_read) {
    guilty = from.first_read;
    message = actor(guilty) + " reads undefined bytes, and they reach the host";
  }
  report({"uninitialized-read", from.mixed ? Severity::Error : Severity::Warning, guilty}, [&](Finding& finding) {
    finding.message = message;
    if (guilty != host) finding.spots = {{guilty, "reads them here"}};
    finding.spots.push_back(
        {host, text("the host reads back %s, from offset %lu", bytes_text(extent.bytes).c_str(), extent.first)});
    explain(finding, from, guilty);
    finding.facts.number("offset", extent.first).number("bytes", extent.bytes);
    if (guilty == host) finding.help = "check that the blocks cover the whole output, the tail too, or copy back less";
  });
}

struct Definedness : Observer {
  void on_undefined_use(Site site, Origin origin, const char* use) override {
    const Provenance from = provenance_of(origin);
    report({"uninitialized-read", Severity::Error, site}, [&](Finding& finding) {
      finding.message = text("%s reads undefined bytes %s", actor(site).c_str(), use);
      finding.spots = {{site, "uses them here"}};
      if (from.mixed) finding.spots.push_back({from.mixed, actor(from.mixed) + " mixes them into defined data"});
      explain(finding, from, site);
    });
  }

  void on_read_back(Site site, const Memory& memory, Range offsets) override {
    std::map<Origin, Extent> extents;
    memory.for_each_undefined(offsets.begin, offsets.end, [&](uint64_t begin, uint64_t end, Origin origin) {
      extents.try_emplace(origin, Extent{begin, 0}).first->second.bytes += end - begin;
    });
    const Provenance never_written{.space = Space::GM, .made = memory.allocated};
    for (const auto& [origin, extent] : extents) {
      report_read_back(site, origin == kUnwritten ? never_written : provenance_of(origin), extent);
    }
  }
};

const bool registered = observe_with<Definedness>();

}  // namespace
}  // namespace kernscope
