// What the checks learn of the operators that a framework carries out by itself.
#include <set>

#include "abi/tensors.h"
#include "compute/undefined.h"
#include "host/contexts.h"
#include "machine/accessing.h"
#include "machine/system.h"
#include "observers/definedness.h"
#include "support/call_stacks.h"
#include "support/host_lock.h"

namespace kernscope::tensors {
namespace {

// Of a strided view, only so many stretches are checked for races: a view that races mostly does so from its start.
constexpr uint64_t kMostStretches = 256;

// A view as stretches of adjacent bytes.
class Stretches {
 public:
  explicit Stretches(const View& view)
      : memory(*the_system.memory.near(reinterpret_cast<uint64_t>(view.data))),
        begin(static_cast<const std::byte*>(view.data) - memory.data),
        end(begin + view.extent() * view.element_bytes),
        length_(view.element_bytes) {
    for (size_t axis = 0; axis < view.sizes.size(); ++axis) {
      if (view.sizes[axis] > 1) axes_.emplace_back(view.strides[axis] * view.element_bytes, view.sizes[axis]);
    }
    std::ranges::sort(axes_);
    while (!axes_.empty() && axes_.front().first <= length_) {
      length_ += axes_.front().first * (axes_.front().second - 1);
      axes_.erase(axes_.begin());
    }
  }

  uint64_t count() const {
    uint64_t count = 1;
    for (const auto& [step, size] : axes_) count *= size;
    return count;
  }

  Range operator[](uint64_t index) const {
    uint64_t start = begin;
    for (const auto& [step, size] : axes_) {
      start += index % size * step;
      index /= size;
    }
    return {start, start + length_};
  }

  bool all_defined(Range range) const { return memory.origins.all_are(range.begin, range.end, kDefined); }

  Memory& memory;
  const uint64_t begin;
  const uint64_t end;

 private:
  uint64_t length_;
  std::vector<std::pair<uint64_t, uint64_t>> axes_;  // the step in bytes and the size, by step
};

const char* kept_for_good(const char* name) {
  static auto& names = *new std::set<std::string>;
  return names.emplace(name).first->c_str();
}

}  // namespace

int64_t View::extent() const {
  int64_t last = 0;
  for (size_t axis = 0; axis < sizes.size(); ++axis) last += (sizes[axis] - 1) * strides[axis];
  return last + 1;
}

Operator::Operator(const char* name, aclrtStream handle) {
  const HostLock lock;
  site_ = here(kept_for_good(name));
  aclError error = ACL_SUCCESS;
  Stream* stream = stream_of(site_, handle, error);
  stream_ = stream;
  task_ = stream ? stream->add_task(site_).number : 0;
}

bool Operator::admits(const View& view) const {
  const HostLock lock;
  const Place place{.address = reinterpret_cast<uint64_t>(view.data), .space = Space::GM};
  Access access{"", Mode::Read, place, span(view.extent() * view.element_bytes)};
  return admit(site_, access);
}

void Operator::touches(const View& view, bool writes) const {
  const HostLock lock;
  const Stretches stretches(view);
  const Task task{static_cast<Stream*>(stream_), task_, site_};
  for (uint64_t index = 0; index < std::min(stretches.count(), kMostStretches); ++index) {
    const auto [begin, end] = stretches[index];
    const Mode mode = writes ? Mode::Write : Mode::Read;
    notify(&Observer::on_host_access, Touch{site_, mode, stretches.memory, begin, end, {}, nullptr, &task});
  }
}

void Operator::reads_back(const View& view) const {
  const HostLock lock;
  const Stretches stretches(view);
  if (stretches.all_defined({stretches.begin, stretches.end})) return;
  for (uint64_t index = 0, count = stretches.count(); index < count; ++index) {
    if (!stretches.all_defined(stretches[index]))
      notify(&Observer::on_read_back, site_, stretches.memory, stretches[index]);
  }
}

void Operator::computes_with(Mark mark, bool certain) const {
  const HostLock lock;
  report_undefined_operand(site_, mark, certain);
}

bool may_be_undefined(const View& view) {
  const HostLock lock;
  const Stretches stretches(view);
  return !stretches.all_defined({stretches.begin, stretches.end});
}

void define(const View& view) {
  const HostLock lock;
  const Stretches stretches(view);
  if (stretches.all_defined({stretches.begin, stretches.end})) return;
  for (uint64_t index = 0, count = stretches.count(); index < count; ++index) {
    const auto [begin, end] = stretches[index];
    stretches.memory.origins.fill(begin, end, kDefined);
  }
}

void get_marks(const View& view, Mark* marks) {
  const HostLock lock;
  const Stretches whole(view);
  std::fill_n(marks, view.extent(), 0);
  whole.memory.for_each_undefined(whole.begin, whole.end, [&](uint64_t begin, uint64_t end, Origin origin) {
    std::fill(marks + (begin - whole.begin) / view.element_bytes,
              marks + divide_up(end - whole.begin, view.element_bytes), origin_to_carry(whole.memory, origin));
  });
}

void set_marks(const View& view, const Mark* marks) {
  const HostLock lock;
  const Stretches whole(view);
  for (int64_t first = 0, end = 0, count = view.extent(); first < count; first = end) {
    while (end < count && marks[end] == marks[first]) ++end;
    if (marks[first] == kKeepMark) continue;
    whole.memory.origins.fill(whole.begin + first * view.element_bytes, whole.begin + end * view.element_bytes,
                              marks[first]);
  }
}

}  // namespace kernscope::tensors
