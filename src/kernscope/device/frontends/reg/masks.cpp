// Masks: making them, their logic, moving their bits about, and their loads and stores.
#include "abi/reg/masks.h"

#include "frontends/reg/unaligned.h"

namespace kernscope::reg {
namespace {

constexpr uint32_t kBits = kRegisterBytes;
constexpr uint32_t kMaskBytes = kBits / 8;

Mask defined_mask(const MaskBits& on) {
  Mask mask;
  mask.on = on;
  mask.content = Content::Defined;
  return mask;
}

void copy_bit(Predicate& to, uint32_t at, const Predicate& from, uint32_t bit) {
  if (from.on.at(bit)) to.on.set(at);
  if (!from.origin || !from.undefined.at(bit)) return;
  to.undefined.set(at);
  to.origin = from.origin;
}

// Bit `at` of the result is bit `bit_for(at)` of the bytes. `origins` is null if all are defined.
template <class BitFor>
Predicate from_bytes(const uint8_t* bytes, const Origin* origins, BitFor bit_for) {
  Predicate result;
  for (uint32_t at = 0; at < kBits; ++at) {
    const uint32_t bit = bit_for(at);
    if (bytes[bit / 8] >> bit % 8 & 1) result.on.set(at);
    if (!origins || !(undefined_bits(origins[bit / 8]) >> bit % 8 & 1)) continue;
    result.undefined.set(at);
    result.origin = whole(origins[bit / 8]);
  }
  return result;
}

// Every `step`th bit.
Staged to_bytes(const Predicate& mask, uint32_t step) {
  Staged staged;
  for (uint32_t byte = 0; byte < kMaskBytes / step; ++byte) {
    uint8_t on = 0;
    uint8_t undefined = 0;
    for (uint32_t bit = 0; bit < 8; ++bit) {
      on |= mask.on.at((8 * byte + bit) * step) << bit;
      undefined |= mask.undefined.at((8 * byte + bit) * step) << bit;
    }
    staged.data[byte] = on;
    if (mask.origin && undefined) staged.undefined()[byte] = in_bits(mask.origin, undefined);
  }
  return staged;
}

// 64 bits of a mask. A bit that is defined can decide a result alone.
struct Word {
  uint64_t on;
  uint64_t undefined;

  Word operator~() const { return {~on, undefined}; }
  Word operator&(Word other) const {
    return {on & other.on, (undefined | other.undefined) & (on | undefined) & (other.on | other.undefined)};
  }
  Word operator|(Word other) const { return ~(~*this & ~other); }
  Word operator^(Word other) const { return {on ^ other.on, undefined | other.undefined}; }
};

Word apply(MaskOp op, Word a, Word b, Word control) {
  switch (op) {
    case MaskOp::Move: return a & control;
    case MaskOp::Not: return ~a & control;
    case MaskOp::And: return a & b & control;
    case MaskOp::Or: return (a | b) & control;
    case MaskOp::Xor: return (a ^ b) & control;
    default: return (a & control) | (b & ~control);
  }
}

}  // namespace

Mask make_mask(uint32_t element, uint32_t count, uint32_t step) {
  if (step == 1) return defined_mask(first_lanes(count, element));
  MaskBits on = {};
  for (uint32_t lane = 0; lane < std::min(count, kBits / element); lane += step) on.set(lane * element);
  return defined_mask(on);
}

Mask next_mask(uint32_t element, uint32_t& remaining) {
  const uint32_t count = std::min(remaining, kBits / element);
  remaining -= count;
  return defined_mask(first_lanes(count, element));
}

Mask mask_from_vector_mask(const char* api, uint32_t element) {
  const auto* bytes = reinterpret_cast<const uint8_t*>(function_for(api).vector_mask);
  return defined_mask(from_bytes(bytes, nullptr, [=](uint32_t at) { return at / element; }).on);
}

void mask_from_register(const char* api, Mask& target, const Register& source, uint32_t element, uint32_t part) {
  Call call(api);
  const Values values = call.read(source, 1);
  const auto bit_for = [=](uint32_t at) { return (part * kBits + at) / element; };
  call.combines_lanes((part + 1) * kMaskBytes / element / element);
  call.write(target,
             from_bytes(values.data<uint8_t>(), values.all_defined() ? nullptr : values.origins.data(), bit_for));
}

void combine_masks(const char* api, MaskOp op, Mask& target, const Mask& a, const Mask& b, const Mask& control) {
  Call call(api);
  const Predicate sources[] = {call.read(a), call.read(b), call.read(control)};
  Predicate result;
  for (size_t index = 0; index < std::size(result.on.words); ++index) {
    const auto word = [=](const Predicate& from) { return Word{from.on.words[index], from.undefined.words[index]}; };
    const Word combined = apply(op, word(sources[0]), word(sources[1]), word(sources[2]));
    result.on.words[index] = combined.on;
    result.undefined.words[index] = combined.undefined;
    for (const Predicate& source : sources) {
      if (combined.undefined & word(source).undefined) result.origin = source.origin;
    }
  }
  call.write(target, result);
}

void pack_mask(const char* api, Mask& target, const Mask& source, bool upper) {
  Call call(api);
  const Predicate from = call.read(source);
  Predicate result;
  for (uint32_t bit = 0; bit < kBits / 2; ++bit) copy_bit(result, upper * kBits / 2 + bit, from, 2 * bit);
  call.write(target, result);
}

void unpack_mask(const char* api, Mask& target, const Mask& source, bool upper) {
  Call call(api);
  const Predicate from = call.read(source);
  Predicate result;
  for (uint32_t bit = 0; bit < kBits / 2; ++bit) copy_bit(result, 2 * bit, from, upper * kBits / 2 + bit);
  call.write(target, result);
}

void interleave_masks(const char* api, Mask& low, Mask& high, const Mask& a, const Mask& b, uint32_t element) {
  Call call(api);
  const Predicate sources[] = {call.read(a), call.read(b)};
  Predicate results[2];
  for (uint32_t bit = 0; bit < 2 * kBits; ++bit) {
    const uint32_t lane = bit / element;
    copy_bit(results[bit / kBits], bit % kBits, sources[lane % 2], lane / 2 * element + bit % element);
  }
  call.write(low, results[0]);
  call.write(high, results[1]);
}

void deinterleave_masks(const char* api, Mask& even, Mask& odd, const Mask& a, const Mask& b, uint32_t element) {
  Call call(api);
  const Predicate sources[] = {call.read(a), call.read(b)};
  Predicate results[2];
  for (uint32_t bit = 0; bit < 2 * kBits; ++bit) {
    const uint32_t lane = bit / element;
    copy_bit(results[lane % 2], lane / 2 * element + bit % element, sources[bit / kBits], bit % kBits);
  }
  call.write(even, results[0]);
  call.write(odd, results[1]);
}

void load_mask(const char* api, Mask& target, Address from, uint32_t bytes) {
  Call call(api);
  Transfer transfer(call, kVectorLoad, from, &target);
  Staged staged;
  std::fill_n(staged.data, bytes, 0);
  if (transfer.is_aligned(std::min(bytes, kMaskBytes), bytes)) transfer.read(0, bytes, staged, 0, {});
  const auto bit_for = [=](uint32_t at) { return at * bytes / kMaskBytes; };
  call.write(target, from_bytes(staged.data, staged.all_defined ? nullptr : staged.origins, bit_for));
  target.lineage = transfer.lineage();
}

void store_mask(const char* api, Address to, const Mask& source, uint32_t bytes) {
  Call call(api);
  const Predicate mask = call.read(source);
  store_through(call, nullptr, to, &source, to_bytes(mask, kMaskBytes / bytes), bytes, kBits, bytes);
}

void store_mask_unaligned(const char* api, Address to, const Mask& source, Carry& carry, uint32_t element) {
  Call call(api);
  const Predicate mask = call.read(source);
  const uint32_t bytes = kMaskBytes / element;
  store_through(call, &carry, to, &source, to_bytes(mask, element), bytes, kBits / element, bytes);
}

}  // namespace kernscope::reg
