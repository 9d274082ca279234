#include "frontends/ascendc/cube/matmul_service.h"

#include <optional>
#include <string_view>

#include "abi/elementwise.h"
#include "abi/sync.h"
#include "machine/accessing.h"
#include "machine/issue.h"
#include "machine/launch.h"
#include "machine/library_flags.h"
#include "support/call_stacks.h"

namespace kernscope::cube {
namespace {

// The system workspace starts with two message queues for each vector core, and later has a copy of each one's UB.
constexpr uint32_t kGroupsWithQueues = 25;
constexpr uint64_t kQueueBytesOfGroup = 32 << 10;
constexpr uint64_t kUbStates = 844800, kUbStateBytesOfGroup = 128, kUbCopies = 848000;
constexpr const char* kRegistration = "REGIST_MATMUL_OBJ";

struct Service {
  std::optional<bool> saturating;
};

Access in_workspace(const void* workspace, uint64_t offset, uint64_t bytes) {
  const Place start{.address = reinterpret_cast<uint64_t>(workspace), .space = Space::GM};
  return writing("workspace", start + offset, span(bytes));
}

// Nothing orders this with the vector cores, since the queues are in use for as long as those run.
void keep_queues(const Core& core, const void* workspace, bool passes_ub) {
  const uint64_t group = core.identity.group;
  if (group >= kGroupsWithQueues) return;
  if (!workspace) {
    return bad_argument(kRegistration,
                        "there is no system workspace; give the kernel a `__kfc_workspace__` parameter "
                        "of at least `GetLibApiWorkSpaceSize()` bytes, or build with HAVE_WORKSPACE");
  }
  const Site site = here(kRegistration);
  Access last = passes_ub ? in_workspace(workspace, kUbCopies + 2 * group * capacity_of(Space::UB), kBlockBytes)
                          : in_workspace(workspace, kUbStates + group * kUbStateBytesOfGroup, kUbStateBytesOfGroup);
  if (!admit(site, last) || last.strays) return;
  Instruction clear(Opcode::Library, Pipe::MTE3);
  const Operand queues = clear.add(in_workspace(workspace, group * kQueueBytesOfGroup, kQueueBytesOfGroup));
  issue(kRegistration, std::move(clear), [=](Execution& run) { run.calculate({Op::Fill, Scalar{}}, run[queues]); });
}

template <class T>
uint64_t hash_of(const T& plain) {
  return std::hash<std::string_view>{}({reinterpret_cast<const char*>(&plain), sizeof plain});
}

// The two lowest bits of a request's signal are the vector core, and whether it has begun or finished.
constexpr uint64_t kFinished = 2;

}  // namespace

bool serve_matmuls(const Registration& objects, const void* workspace) {
  Core& core = this_core();
  core.borrows_l1 = core.is_vector();
  if (!core.launch->mixed() || objects.dual_master) return false;
  if (core.is_vector()) {
    core.local<Service>().saturating = vector::saturation();
    core.local<LibraryFlags>() = {.count = 2 * objects.count, .taken = here(kRegistration)};
    return false;
  }
  keep_queues(core, workspace, objects.passes_ub);
  return true;
}

bool products_saturate() { return this_core().local<Service>().saturating.value_or(vector::saturation()); }

void expect_answer(Core& core) {
  if (core.identity.sub_blocks > 1) core.local<LibraryFlags>().answers_pile_up = true;
}

SharedRequest::SharedRequest(const char* api, const MatmulState& state, const Output& output) : api_(api) {
  Core& core = this_core();
  const auto in_gm = [](const Place& place) { return place.space == Space::GM || place.space == Space::None; };
  if (!core.is_vector() || core.identity.sub_blocks < 2 || output.atomic || state.a.loader || state.b.loader) return;
  if (state.options.dual_master || state.options.shared_by_vector_cores) return;
  if (!std::ranges::all_of(std::array{state.a.place, state.b.place, state.bias.place, output.place}, in_gm)) return;
  const uint64_t request[] = {
      core.identity.group, state.a.place.address, state.b.place.address, state.bias.place.address, state.a.transposed,
      state.b.transposed,  state.scale,           state.scales.address,  hash_of(state.tiling)};
  target_ = output.place.address;
  key_ = hash_of(request) << 2 | core.identity.sub_block;
  auto& signals = core.launch->cross_core.signals;
  const auto earlier = signals.find({target_, key_ ^ 1});
  if (earlier == signals.end() || earlier->second.empty()) {
    signals[{target_, key_}].emplace_back();
    return;
  }
  earlier->second.pop_front();
  await_signal(api, {std::exchange(target_, 0), (key_ ^ 1) | kFinished});
}

void SharedRequest::finish() const {
  if (target_) post_signal(api_, {target_, key_ | kFinished}, Pipe::FIX);
}

}  // namespace kernscope::cube
