#include "compute/undefined.h"

#include <algorithm>
#include <map>
#include <optional>

namespace kernscope {
namespace {

// Interned, like call stacks, for as long as the process lives. The first two stand for kDefined and kUnwritten.
std::vector<Provenance>& provenances = *new std::vector<Provenance>(2);
std::map<Provenance, Origin>& known = *new std::map<Provenance, Origin>;

Origin intern(const Provenance& provenance) {
  static Origin last = kUnwritten;
  if (provenances[last] == provenance) return last;
  if (const auto found = known.find(provenance); found != known.end()) {
    last = found->second;
  } else if (provenances.size() > UINT16_MAX) {
    return kUnwritten;  // still undefined, only less well explained
  } else {
    last = known[provenance] = provenances.size();
    provenances.push_back(provenance);
  }
  return last;
}

Origin mixed_at(Site site, Origin origin) {
  Provenance provenance = provenances[origin];
  if (!provenance.mixed) provenance.mixed = site;
  provenance.bits = 0xff;
  provenance.filler = false;
  return intern(provenance);
}

Origin as_filler(Origin origin) {
  Provenance provenance = provenances[origin];
  provenance.filler = true;
  return intern(provenance);
}

}  // namespace

Provenance provenance_of(Origin origin) { return provenances[origin]; }

Origin left_undefined_by(Site site, Space space) { return intern({.space = space, .made = site, .clobbered = true}); }

Origin filler_left_by(Site site, Space space) {
  return intern({.space = space, .made = site, .clobbered = true, .filler = true});
}

Origin after_read(Site site, Origin origin, Space space, Site made) {
  Provenance provenance = provenances[origin];
  if (provenance.first_read) return origin;
  if (origin == kUnwritten) provenance = {.space = space, .made = made};
  provenance.first_read = site;
  return intern(provenance);
}

Origin in_bits(Origin origin, uint8_t bits) {
  if (origin == kDefined || bits == 0) return kDefined;
  if (provenances[origin].bits == bits) return origin;
  Provenance provenance = provenances[origin];
  provenance.bits = bits;
  return intern(provenance);
}

uint8_t undefined_bits(Origin origin) { return origin == kDefined ? 0 : provenances[origin].bits; }

Origin combine(Site site, Origin a, Origin b) {
  if (a == kDefined && b == kDefined) return kDefined;
  if (a == kDefined || b == kDefined) return mixed_at(site, a == kDefined ? b : a);
  if (provenances[a].filler != provenances[b].filler) {
    const auto [filler, other] = provenances[a].filler ? std::pair{a, b} : std::pair{b, a};
    return provenances[filler].mixed ? mixed_at(site, filler) : whole(other);
  }
  const bool b_tells_more = provenances[b].mixed && !provenances[a].mixed;
  return whole(b_tells_more ? b : a);
}

Origin combine_all(Site site, const Values& values, uint64_t first, uint64_t count, uint64_t stride) {
  if (values.all_defined() || count == 0) return kDefined;
  Origin origin = whole(values.origin(first));
  for (uint64_t index = 1; index < count; ++index)
    origin = combine(site, origin, values.origin(first + index * stride));
  return origin;
}

Origin combine_for_extreme(Site site, const Values& values, uint64_t first, uint64_t count, const void* extreme) {
  const Origin combined = combine_all(site, values, first, count);
  if (combined == kDefined) return kDefined;
  std::optional<Origin> winner;  // of the first lane that holds it, since an index names that one
  for (uint64_t index = first; index < first + count; ++index) {
    const Origin origin = values.origin(index);
    if (origin != kDefined && !provenances[origin].filler) return combined;
    if (!winner && memcmp(values.data() + index * values.element(), extreme, values.element()) == 0) winner = origin;
  }
  return winner == kDefined ? kDefined : as_filler(combined);  // a later round may still discard it
}

void inherit(Site site, Values& result, std::initializer_list<const Values*> sources) {
  if (std::ranges::all_of(sources, &Values::all_defined)) return result.origins.clear();
  for (uint64_t index = 0; index < result.count(); ++index) {
    Origin origin = (*sources.begin())->origin(index);
    for (auto source = sources.begin() + 1; source != sources.end(); ++source) {
      origin = combine(site, origin, (*source)->origin(index));
    }
    result.set_origin(index, whole(origin));
  }
}

void inherit_bits(Site site, Op logic, Values& result, const Values& a, const Values* b) {
  if (!b) {
    result.origins = a.origins;
    return;
  }
  result.origins.resize(result.bytes());
  const uint8_t deciding = logic == Op::And ? 0 : 0xff;
  for (uint64_t byte = 0; byte < result.bytes(); ++byte) {
    const Origin left = a.byte_origin(byte);
    const Origin right = b->byte_origin(byte);
    if (left == kDefined && right == kDefined) continue;
    const uint8_t in_left = undefined_bits(left);
    const uint8_t in_right = undefined_bits(right);
    const uint8_t let_through = (in_left & ~in_right & (b->data<uint8_t>()[byte] ^ deciding)) |
                                (in_right & ~in_left & (a.data<uint8_t>()[byte] ^ deciding));
    const Origin origin = let_through ? mixed_at(site, left ? left : right) : combine(site, left, right);
    result.origins[byte] = in_bits(origin, let_through | (in_left & in_right));
  }
}

void inherit_from_scaled(Site site, Values& result, const Values& matrix, const Values& factors) {
  if (matrix.all_defined() && factors.all_defined()) return;
  for (uint64_t index = 0; index < result.count(); ++index) {
    const Origin own = matrix.origin(index);
    result.set_origin(index, own ? whole(own) : combine(site, factors.origin(index), kDefined));
  }
}

}  // namespace kernscope
