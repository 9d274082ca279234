#include "frontends/reg/call.h"

#include <bit>

#include "frontends/reg/function.h"
#include "frontends/reg/overruns.h"
#include "support/call_stacks.h"

namespace kernscope::reg {
namespace {

constexpr int kWords = kRegisterBytes / 64;

// The bits that elements of that size obey.
uint64_t lane_bits(uint32_t element) {
  constexpr uint64_t kBits[] = {UINT64_MAX, 0x5555'5555'5555'5555, 0x1111'1111'1111'1111, 0x0101'0101'0101'0101};
  return element <= 8 ? kBits[std::countr_zero(element)] : UINT64_MAX / ((uint64_t{1} << element) - 1);
}

Content content_of(const Origin* origins) {
  Origin any = kDefined;
  for (uint32_t byte = 0; byte < kRegisterBytes; ++byte) any |= origins[byte];
  return any ? Content::PartlyDefined : Content::Defined;
}

// For bytes or their origins. Zero means defined.
template <class T>
void blend(T* target, const T* result, const Predicate& lanes, uint32_t element, Merge merge) {
  if (lanes.has_no_gaps(element)) {
    const uint32_t count = lanes.reach(element) * element;
    memmove(target, result, count * sizeof(T));
    if (merge == Merge::Zeroing) std::fill(target + count, target + kRegisterBytes, 0);
    return;
  }
  for (uint32_t byte = 0; byte < kRegisterBytes; ++byte) {
    const T kept = merge == Merge::Zeroing ? 0 : target[byte];
    target[byte] = lanes.on.at(byte & -element) ? result[byte] : kept;
  }
}

}  // namespace

MaskBits first_lanes(uint32_t count, uint32_t element) {
  const uint64_t bytes = uint64_t{count} * element;
  MaskBits bits;
  for (uint64_t word = 0; word < kWords; ++word) {
    const uint64_t within = bytes - std::min(bytes, 64 * word);
    bits.words[word] = lane_bits(element) & (within < 64 ? (uint64_t{1} << within) - 1 : UINT64_MAX);
  }
  return bits;
}

bool Predicate::is_full(uint32_t element) const {
  return !origin && !(lane_bits(element) & ~(on.words[0] & on.words[1] & on.words[2] & on.words[3]));
}

uint32_t Predicate::reach(uint32_t element) const {
  for (int word = kWords - 1; word >= 0; --word) {
    if (const uint64_t bits = on.words[word] & lane_bits(element))
      return ((64 * word + std::bit_width(bits) - 1) >> std::countr_zero(element)) + 1;
  }
  return 0;
}

bool Predicate::has_no_gaps(uint32_t element) const {
  uint32_t count = 0;
  for (const uint64_t word : on.words) count += std::popcount(word & lane_bits(element));
  return count == reach(element);
}

Call::Call(const char* api) : api_(api), function_(function_for(api)) { function_.take_step(); }

Site Call::site() {
  if (!site_) site_ = here(api_);
  return site_;
}

Origin Call::never_written() {
  const Origin origin = left_undefined_by(here("a register that nothing has written"), Space::UB);
  return after_read(site(), origin, Space::UB, 0);
}

Values Call::read(const Register& source, uint32_t element) {
  auto* bytes = reinterpret_cast<std::byte*>(const_cast<uint8_t*>(source.bytes));
  Values values(bytes, kRegisterBytes >> std::countr_zero(element), element);
  lineage_ = function_.journal.join(lineage_, source.lineage);
  if (source.content == Content::Defined) return values;
  all_defined_ = false;
  if (source.content == Content::PartlyDefined) {
    values.origins.assign(source.origins, source.origins + kRegisterBytes);
  } else {
    values.origins.assign(kRegisterBytes, never_written());
  }
  return values;
}

Predicate Call::read(const Mask& source) {
  lineage_ = function_.journal.join(lineage_, source.lineage);
  if (source.content == Content::Defined) return {source.on};
  all_defined_ = false;
  if (source.content == Content::PartlyDefined) return {source.on, source.undefined, source.origin};
  return {{}, first_lanes(kRegisterBytes, 1), never_written()};
}

void Call::combines_lanes(uint32_t count) { lineage_ = function_.journal.combine(lineage_, count); }

void Call::write(Register& target, const Values& result) {
  memmove(target.bytes, result.data(), kRegisterBytes);
  target.lineage = lineage_;
  target.content = result.all_defined() ? Content::Defined : content_of(result.origins.data());
  if (target.content != Content::Defined) std::ranges::copy(result.origins, target.origins);
}

void Call::write(Register& target, const Values& result, const Predicate& lanes, Merge merge) {
  const uint32_t element = result.element();
  if (lanes.is_full(element)) return write(target, result);
  Journal& journal = function_.journal;
  const bool merges = merge == Merge::Merging;
  target.lineage = journal.join(journal.limit(lineage_, lanes.reach(element)), merges ? target.lineage : 0);
  blend(target.bytes, result.data<uint8_t>(), lanes, element, merge);
  if (result.all_defined() && !lanes.origin && (!merges || target.content == Content::Defined)) {
    target.content = Content::Defined;
    return;
  }
  static constexpr Origin kAllDefined[kRegisterBytes] = {};
  if (merges && target.content != Content::PartlyDefined)
    std::ranges::fill(target.origins, target.content == Content::Defined ? kDefined : never_written());
  blend(target.origins, result.all_defined() ? kAllDefined : result.origins.data(), lanes, element, merge);
  for (uint32_t byte = 0; lanes.origin && byte < kRegisterBytes; byte += element) {
    if (!lanes.undefined.at(byte)) continue;
    std::fill_n(target.origins + byte, element, combine(site(), lanes.origin, result.byte_origin(byte)));
  }
  target.content = content_of(target.origins);
}

void Call::write(Mask& target, const Predicate& result) {
  const bool partly = result.origin && result.undefined.any();
  target.on = result.on;
  target.undefined = result.undefined;
  target.origin = partly ? result.origin : kDefined;
  target.content = partly ? Content::PartlyDefined : Content::Defined;
  target.lineage = lineage_;
}

void Call::report_use(Origin origin, const char* use) {
  if (!report_if_overrun(origin, site(), use)) notify(&Observer::on_undefined_use, site(), origin, use);
}

}  // namespace kernscope::reg
