// Calls that fill registers, and that move elements between them.
#include <numeric>

#include "compute/elementwise.h"
#include "frontends/reg/elements.h"

namespace kernscope::reg {
namespace {

constexpr TypeSet kUpTo32Bits = kAnyType & ~kIntegers64 & ~kComplex;

// The first lane whose bit is undefined, or the number of lanes.
uint32_t first_undefined(const Predicate& lanes, Shape shape) {
  uint32_t lane = lanes.undefined.any() ? 0 : lanes_of(shape);
  while (lane < lanes_of(shape) && !lanes.undefined.at(lane * step_of(shape))) ++lane;
  return lane;
}

void spoil_from(Values& result, uint32_t first, Origin origin) {
  for (uint32_t lane = first; lane < result.count(); ++lane) result.set_origin(lane, origin);
}

// `choose(index)` indexes `a` and `b` laid end to end, for an index of the two results laid likewise.
template <class Choose>
void shuffle_pair(const char* api, Shape shape, Register* first, Register* second, const Register* a, const Register* b,
                  Choose choose) {
  Call call(api);
  if (!takes(call, kAnyType, shape)) return;
  if (first == second) return bad_argument(api, "its two results need two registers");
  if (size_of(shape.type) == 8 && shape.registers == 1) return bad_argument(api, "64 bits need `RegTraitNumTwo`");
  const Values sources[] = {read(call, shape, a), read(call, shape, b)};
  const uint32_t count = lanes_of(shape);
  Elements results[] = {Elements(shape), Elements(shape)};
  for (uint32_t to = 0; to < 2; ++to) {
    for (uint32_t from = 0; from < 2; ++from) {
      rearrange(results[to], sources[from], [&](uint32_t lane) {
        const uint32_t chosen = choose(to * count + lane) - from * count;
        return chosen < count ? chosen : kStays;
      });
    }
  }
  write(call, shape, first, results[0]);
  write(call, shape, second, results[1]);
}

// Where the narrow elements start in their register, unless the choice of a half is invalid.
uint32_t first_narrow(const Call& call, Shape wide, bool upper) {
  if (!takes(call, kIntegers & ~kIntegers8, wide)) return kStays;
  if (!upper || wide.registers == 1) return upper ? lanes_of(wide) : 0;
  bad_argument(call.api(), "with `RegTraitNumTwo` it takes only `HighLowPart::LOWEST`");
  return kStays;
}

}  // namespace

void duplicate(const char* api, Shape shape, Merge merge, Register* target, Scalar value, const Mask* mask) {
  Call call(api);
  if (!takes(call, kAnyType, shape)) return;
  Elements result(shape);
  fill(result, value);
  mask ? write(call, shape, target, result, call.read(*mask), merge) : write(call, shape, target, result);
}

void duplicate_lane(const char* api, Shape shape, Merge merge, Register* target, const Register* source, bool last,
                    const Mask& mask) {
  Call call(api);
  if (!takes(call, kAnyType, shape)) return;
  Elements result(shape);
  const uint32_t chosen = last ? result.count() - 1 : 0;
  rearrange(result, read(call, shape, source), [=](uint32_t) { return chosen; });
  write(call, shape, target, result, call.read(mask), merge);
}

void arange(const char* api, Shape shape, Register* target, Scalar least, bool descending) {
  Call call(api);
  if (!takes(call, kSigned | kFloats, shape)) return;
  // The vendor's library drops the order for 64 bits in one register.
  if (descending && step_of(shape) == 8) unsupported("`%s` of int64_t in one register, in decreasing order", api);
  Elements result(shape);
  const uint32_t count = result.count();
  with_type(shape.type, [&]<class T>() {
    const T start = least.as<T>();
    for (uint32_t lane = 0; lane < count; ++lane)
      result.data<T>()[lane] = start + static_cast<int>(descending ? count - 1 - lane : lane);
  });
  write(call, shape, target, result);
}

void copy_lanes(const char* api, Shape shape, Merge merge, Register* target, const Register* source, const Mask* mask) {
  Call call(api);
  if (!takes(call, kAnyType, shape)) return;
  Elements result(shape);
  rearrange(result, read(call, shape, source), std::identity());
  mask ? write(call, shape, target, result, call.read(*mask), merge) : write(call, shape, target, result);
}

void select_lanes(const char* api, Shape shape, Register* target, const Register* on, const Register* off,
                  const Mask& mask) {
  Call call(api);
  if (!takes(call, kAnyType, shape)) return;
  const Predicate choice = call.read(mask);
  const uint32_t step = step_of(shape);
  Elements result(shape);
  rearrange(result, read(call, shape, off), std::identity());
  rearrange(result, read(call, shape, on), [&](uint32_t lane) { return choice.on.at(lane * step) ? lane : kStays; });
  for (uint32_t lane = first_undefined(choice, shape); lane < result.count(); ++lane) {
    if (choice.undefined.at(lane * step))
      result.set_origin(lane, combine(call.site(), choice.origin, result.origin(lane)));
  }
  write(call, shape, target, result);
}

void pack(const char* api, Shape wide, bool upper, Register* target, const Register* source) {
  Call call(api);
  const uint32_t first = first_narrow(call, wide, upper);
  if (first == kStays) return;
  const Values elements = read(call, wide, source);
  const uint32_t count = elements.count();
  Result result(elements.element() / 2);
  rearrange(result, viewed_as(elements, result.element()),
            [=](uint32_t lane) { return lane - first < count ? 2 * (lane - first) : kStays; });
  call.write(*target, result);
}

void unpack(const char* api, Shape wide, bool upper, Register* target, const Register* source) {
  Call call(api);
  const uint32_t first = first_narrow(call, wide, upper);
  if (first == kStays) return;
  const Values elements = call.read(*source, size_of(wide.type) / 2);
  Elements halves(2 * lanes_of(wide), elements.element());
  rearrange(halves, elements, [=](uint32_t index) { return index % 2 ? kStays : first + index / 2; });
  if (contains(kSigned, wide.type)) {
    with_word(halves.element(), [&]<class Word>() {
      for (uint32_t low = 0; low < halves.count(); low += 2) {
        halves.data<Word>()[low + 1] = halves.data<std::make_signed_t<Word>>()[low] < 0 ? ~Word{} : 0;
        halves.set_origin(low + 1, whole(halves.origin(low)));
      }
    });
  }
  write(call, wide, target, viewed_as(halves, size_of(wide.type)));
}

void interleave(const char* api, Shape shape, Register* first, Register* second, const Register* a, const Register* b) {
  const uint32_t count = lanes_of(shape);
  shuffle_pair(api, shape, first, second, a, b, [=](uint32_t index) { return index % 2 * count + index / 2; });
}

void deinterleave(const char* api, Shape shape, Register* even, Register* odd, const Register* a, const Register* b) {
  const uint32_t count = lanes_of(shape);
  shuffle_pair(api, shape, even, odd, a, b,
               [=](uint32_t index) { return index < count ? 2 * index : 2 * (index - count) + 1; });
}

void squeeze(const char* api, Shape shape, bool counts_bytes, Register* target, const Register* source,
             const Mask& mask) {
  Call call(api);
  if (!takes(call, kUpTo32Bits, shape)) return;
  const Predicate lanes = call.read(mask);
  const uint32_t doubtful = first_undefined(lanes, shape);
  Elements result(shape);
  uint8_t kept[kRegisterBytes];
  uint32_t count = 0;
  uint32_t certain = 0;
  for (uint32_t lane = 0; lane < result.count(); ++lane) {
    if (lanes.on.at(lane * step_of(shape))) kept[count++] = lane;
    if (lane < doubtful) certain = count;
  }
  rearrange(result, read(call, shape, source), [&](uint32_t lane) { return lane < count ? kept[lane] : kStays; });
  if (doubtful < result.count()) {
    spoil_from(result, certain, lanes.origin);
    if (counts_bytes) call.report_use(lanes.origin, "to count the elements that it keeps");
  }
  if (counts_bytes) squeezed_bytes() += count * result.element();
  call.write(*target, result);
}

void unsqueeze(const char* api, Shape shape, Register* target, const Mask& mask) {
  Call call(api);
  if (!takes(call, kIntegers & ~kIntegers64, shape)) return;
  const Predicate lanes = call.read(mask);
  Elements result(shape);
  with_word(result.element(), [&]<class Word>() {
    Word* const counts = result.data<Word>();
    for (uint32_t lane = 1; lane < result.count(); ++lane)
      counts[lane] = counts[lane - 1] + lanes.on.at((lane - 1) * sizeof(Word));
  });
  spoil_from(result, first_undefined(lanes, shape) + 1, lanes.origin);
  call.write(*target, result);
}

void gather_lanes(const char* api, Shape shape, Register* target, const Register* source, const Register* indices) {
  Call call(api);
  if (!takes(call, kUpTo32Bits, shape)) return;
  const Values chosen = read(call, shape, indices);
  Elements result(shape);
  // An index wraps round, so only its lowest byte counts.
  const uint32_t step = result.element();
  const uint32_t last = result.count() - 1;
  rearrange(result, read(call, shape, source),
            [&](uint32_t lane) { return chosen.data<uint8_t>()[lane * step] & last; });
  for (uint32_t lane = 0; !chosen.all_defined() && lane <= last; ++lane) {
    if (const Origin origin = chosen.byte_origin(lane * step)) result.set_origin(lane, whole(origin));
  }
  call.write(*target, result);
}

}  // namespace kernscope::reg
