#include "checks/definedness.h"

#include <map>

#include "checks/wording.h"
#include "machine/findings.h"

namespace kernscope {
namespace {

struct Provenance {
  Space space = Space::None;
  Site made = 0;  // the allocation, or the call that left the bytes undefined
  bool clobbered = false;
  Site first_read = 0;
  Site mixed = 0;
  uint8_t bits = 0xff;

  auto operator<=>(const Provenance&) const = default;
};

std::vector<Provenance>& provenances = *new std::vector<Provenance>(2);  // kDefined and kUnwritten
std::map<Provenance, Origin>& known = *new std::map<Provenance, Origin>;

Origin intern(const Provenance& provenance) {
  static Origin last = kUnwritten;
  if (provenances[last] == provenance) return last;
  const auto found = known.find(provenance);
  if (found != known.end()) return last = found->second;
  if (provenances.size() > UINT16_MAX) return kUnwritten;  // still undefined, only less well explained
  provenances.push_back(provenance);
  return last = known[provenance] = provenances.size() - 1;
}

void explain(Finding& finding, const Provenance& from, Site use) {
  const char* space = name_of(from.space);
  if (from.first_read && from.first_read != use && from.first_read != from.mixed) {
    finding.spots.push_back(
        {from.first_read, text("%s is the first to read them, from %s", actor(from.first_read).c_str(), space)});
  }
  if (from.made) {
    finding.spots.push_back({from.made, from.clobbered ? text("%s leaves them undefined", actor(from.made).c_str())
                                                       : text("their %s buffer is allocated here", space)});
  }
  finding.facts.string("space", space);
  finding.help =
      from.space == Space::GM
          ? "fill the allocation before it is read, with `aclrtMemcpy`, `aclrtMemset` or a kernel's own write"
          : "write these bytes first (`Duplicate`, or padding in `DataCopyPad`), or leave them out of the count";
}

}  // namespace

Origin traced(Origin origin, Site site, const Access& access) {
  Provenance provenance = provenances[origin];
  if (provenance.first_read) return origin;
  if (origin == kUnwritten) {
    provenance.space = access.place.space;
    provenance.made = access.place.space == Space::GM ? access.memory->allocated : access.place.owner;
  }
  provenance.first_read = site;
  return intern(provenance);
}

Origin left_undefined_by(Site site, Space space) { return intern({.space = space, .made = site, .clobbered = true}); }

Origin mixed_at(Origin origin, Site site) {
  Provenance provenance = provenances[origin];
  if (!provenance.mixed) provenance.mixed = site;
  provenance.bits = 0xff;
  return intern(provenance);
}

bool is_mixed(Origin origin) { return provenances[origin].mixed; }

Origin in_bits(Origin origin, uint8_t bits) {
  if (origin == kDefined || bits == 0) return kDefined;
  if (provenances[origin].bits == bits) return origin;
  Provenance provenance = provenances[origin];
  provenance.bits = bits;
  return intern(provenance);
}

uint8_t undefined_bits(Origin origin) { return origin == kDefined ? 0 : provenances[origin].bits; }

void report_undefined_use(Site site, Origin origin, const char* use) {
  const Provenance from = provenances[origin];
  report({"uninitialized-read", Severity::Error, site}, [&](Finding& finding) {
    finding.message = text("%s reads undefined bytes %s", actor(site).c_str(), use);
    finding.spots = {{site, "uses them here"}};
    if (from.mixed) finding.spots.push_back({from.mixed, actor(from.mixed) + " mixes them into defined data"});
    explain(finding, from, site);
  });
}

void check_read_back(Site site, const Memory& memory, uint64_t begin, uint64_t end) {
  struct Extent {
    uint64_t first;
    uint64_t bytes;
  };
  std::map<Origin, Extent> extents;
  for_each_undefined(memory, begin, end, [&](uint64_t from, uint64_t to, Origin origin) {
    extents.try_emplace(origin, Extent{from, 0}).first->second.bytes += to - from;
  });
  for (const auto& [origin, extent] : extents) {
    Provenance from = provenances[origin];
    if (origin == kUnwritten) from = {.space = Space::GM, .made = memory.allocated};
    const Site guilty = from.mixed ? from.mixed : from.first_read ? from.first_read : site;
    report({"uninitialized-read", from.mixed ? Severity::Error : Severity::Warning, guilty}, [&](Finding& finding) {
      const std::string amount = text("%s, from offset %lu", bytes_text(extent.bytes).c_str(), extent.first);
      finding.message = from.mixed        ? actor(guilty) + " mixes undefined bytes into a result that the host reads"
                        : from.first_read ? actor(guilty) + " reads undefined bytes, and they reach the host"
                                          : "the host reads back bytes that nothing wrote";
      if (guilty != site) finding.spots = {{guilty, "reads them here"}};
      finding.spots.push_back({site, "the host reads back " + amount});
      explain(finding, from, guilty);
      finding.facts.number("offset", extent.first).number("bytes", extent.bytes);
      if (guilty == site)
        finding.help = "check that the blocks cover the whole output, the tail too, or copy back less";
    });
  }
}

}  // namespace kernscope
