#include "machine/operation.h"

#include "checks/bounds.h"
#include "checks/definedness.h"
#include "checks/races.h"
#include "machine/inspection.h"
#include "machine/launch.h"
#include "machine/scheduler.h"
#include "machine/settings.h"
#include "machine/sites.h"
#include "machine/text.h"

namespace kernscope {
namespace {

// Kernels mostly walk through GM, and the checks leave the host time to bring the next tile in.
void prefetch_next_tile(const Access& access) {
  constexpr int64_t kMostBytes = 16 << 10;
  if (!access.memory || access.memory->space != Space::GM || !access.dense()) return;
  const int64_t end = access.high + std::min(access.high - access.low, kMostBytes);
  for (int64_t at = access.high; at < end; at += kCacheLineBytes) __builtin_prefetch(access.memory->data + at, 0, 2);
}

void tell_listener(Site site, const Access& access) {
  MemoryListener* listener = access.memory ? access.memory->listener : nullptr;
  if (!listener || access.low == access.high) return;
  const DType type = access.place.viewed_as;
  if (access.mode == Mode::Read) return listener->touched(site, type, false, access.low, access.high);
  for_each_run(access,
               [&](int64_t start, uint64_t bytes) { listener->touched(site, type, true, start, start + bytes); });
}

}  // namespace

Site prepare_issue(Core& core, const char* api, Pipe pipe) {
  if (!core.has(pipe)) {
    // Both kinds of core run a mixed kernel's unguarded code, and each skips the other's calls.
    if (!active_launch->mixed())
      bad_argument(api, "it runs on pipe %s, which %s lacks", name_of(pipe), core.name.c_str());
    return 0;
  }
  spend(core, kInstructionSteps);
  maybe_yield(core);
  return here(api);
}

Operation::~Operation() {
  for (int index = 0; index < count_; ++index) operand(index).~Access();
}

Access& Operation::add(const char* role, Mode mode, const Place& place, const Region& region, uint32_t alignment) {
  if (count_ == kMostOperands) unsupported("`%s` with more than %d operands", api_at(site()), kMostOperands);
  if (!alignment) alignment = alignment_of(place.space);
  return *new (&operand(count_++)) Access{role, mode, place, simplified(region), alignment};
}

bool Operation::admit() {
  const int first = std::exchange(admitted_, count_);
  for (int index = first; index < count_; ++index) {
    const Space space = operand(index).place.space;
    if (core_.has(space)) continue;
    if (!active_launch->mixed()) reject("it uses %s, which %s lacks", name_of(space), core_.name.c_str());
    return false;
  }
  bool sound = true;
  for (int index = first; index < count_; ++index) sound &= check_bounds(site(), operand(index));
  if (!sound) {
    excuse_writes();
    return false;
  }
  for (const bool writes : {false, true}) {
    for (int index = first; index < count_; ++index) {
      Access& access = operand(index);
      if ((access.mode != Mode::Read) != writes) continue;
      for (int other = first; other < count_ && !writes; ++other) {
        const Access& target = operand(other);
        access.rewritten |= target.mode != Mode::Read && target.memory == access.memory && target.low < access.high &&
                            access.low < target.high;
      }
      core_.steps += access.elements() * access.region.element / kRepeatBytes;
      bool watched = writes && kernscope_inspection.watch_count;
      if (watched) {
        for_each_run(access, [&](int64_t start, uint64_t bytes) {
          watched = watched && !check_watches(site(), *access.memory, start, start + bytes);
        });
      }
      observe(core_, issue_, access);
      tell_listener(site(), access);
    }
  }
  core_.races.repair(core_, issue_.pipe);
  return true;
}

void Operation::reject(const char* format, ...) {
  va_list arguments;
  va_start(arguments, format);
  const std::string reason = vtext(format, arguments);
  va_end(arguments);
  bad_argument(api_at(site()), "%s", reason.c_str());
  excuse_writes();
}

void Operation::excuse_writes() {
  for (int index = 0; index < count_; ++index) {
    Access& access = operand(index);
    if (access.mode == Mode::Read || !core_.has(access.place.space) || !locate(access) || access.memory->freed)
      continue;
    const int64_t low = std::max<int64_t>(access.low, 0);
    const int64_t high = std::min<int64_t>(access.high, access.memory->padded);
    if (low >= high) continue;
    access.memory->origins.fill(low, high, kDefined);
    if (MemoryListener* listener = access.memory->listener)
      listener->touched(site(), access.place.viewed_as, true, low, high);
  }
}

Values Operation::gather(const Access& access, bool always_copy) {
  const uint64_t count = access.elements();
  const uint32_t element = access.region.element;
  if (count == 0) return Values(0, element);
  Memory& memory = *access.memory;
  const bool borrowed = access.dense() && !always_copy;
  Values values = borrowed ? Values(memory.data + access.low, count, element) : Values(count, element);
  uint64_t done = 0;
  for_each_run(access, [&](int64_t start, uint64_t bytes) {
    if (!borrowed) memcpy(values.data() + done, memory.data + start, bytes);
    for_each_undefined(memory, start, start + bytes, [&](uint64_t begin, uint64_t end, Origin origin) {
      values.origins.resize(values.bytes());
      std::fill_n(values.origins.begin() + done + (begin - start), end - begin, traced(origin, site(), access));
    });
    done += bytes;
  });
  return values;
}

Values Operation::output(const Access& access) {
  const uint64_t count = access.elements();
  if (count && access.dense()) return Values(access.memory->data + access.low, count, access.region.element);
  return Values(count, access.region.element);
}

void Operation::store(const Access& access, const Values& values) {
  uint64_t done = 0;
  for_each_run(access, [&](int64_t start, uint64_t bytes) {
    Memory& memory = *access.memory;
    if (values.data() + done != memory.data + start) memmove(memory.data + start, values.data() + done, bytes);
    if (values.all_defined()) memory.origins.fill(start, start + bytes, kDefined);
    for (uint64_t first = 0, end; !values.all_defined() && first < bytes; first = end) {
      const Origin origin = values.origins[done + first];
      for (end = first + 1; end < bytes && values.origins[done + end] == origin;) ++end;
      memory.origins.fill(start + first, start + end, origin);
    }
    done += bytes;
  });
}

void Operation::copy(const Access& to, const Access& from) {
  store(to, gather(from, to.memory == from.memory));
  prefetch_next_tile(from);
  prefetch_next_tile(to);
}

void Operation::clobber(const Access& access) {
  const Origin origin = left_undefined_by(site(), access.place.space);
  for_each_run(access,
               [&](int64_t start, uint64_t bytes) { access.memory->origins.fill(start, start + bytes, origin); });
}

Origin Operation::combine(Origin a, Origin b) {
  if (a == kDefined && b == kDefined) return kDefined;
  if (a != kDefined && b != kDefined) return whole(is_mixed(b) && !is_mixed(a) ? b : a);
  return mixed_at(a | b, site());
}

void Operation::inherit(Values& result, std::initializer_list<const Values*> sources) {
  if (std::all_of(sources.begin(), sources.end(), [](const Values* source) { return source->all_defined(); })) {
    return result.origins.clear();
  }
  for (uint64_t index = 0; index < result.count(); ++index) {
    Origin origin = (*sources.begin())->origin(index);
    for (auto source = sources.begin() + 1; source != sources.end(); ++source) {
      origin = combine(origin, (*source)->origin(index));
    }
    result.set_origin(index, origin == kDefined ? origin : whole(origin));
  }
}

Origin Operation::reduce(const Values& values, uint64_t first, uint64_t count, uint64_t stride) {
  if (values.all_defined() || count == 0) return kDefined;
  Origin origin = values.origin(first);
  for (uint64_t index = 1; index < count; ++index) origin = combine(origin, values.origin(first + index * stride));
  return origin;
}

void Operation::require_defined(const Values& values, const char* use) {
  const auto found = std::find_if(values.origins.begin(), values.origins.end(), [](Origin origin) { return origin; });
  if (found != values.origins.end()) report_undefined_use(site(), *found, use);
}

}  // namespace kernscope
