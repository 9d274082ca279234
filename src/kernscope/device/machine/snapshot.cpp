#include "machine/snapshot.h"

#include "abi/thread_inspection.h"
#include "arch/names.h"
#include "machine/launch.h"
#include "machine/system.h"
#include "support/call_stacks.h"

namespace kernscope {
namespace {

constexpr uint64_t kPieceBytes = 16 << 20;

void send_memory(const Memory& memory, const std::string& core) {
  Json record;
  record.string("space", name_of(memory.space)).string("core", core).number("address", memory.address_of(0));
  send_record("snapshot-memory", record.objects("frames", frames_of(memory.allocated)));
  for (uint64_t start = 0; start < memory.size; start += kPieceBytes) {
    send_record("snapshot-bytes", Json(),
                {reinterpret_cast<const char*>(memory.data + start), std::min(kPieceBytes, memory.size - start)});
  }
  std::vector<uint64_t> edges;
  memory.for_each_undefined(0, memory.size, [&](uint64_t begin, uint64_t end, Origin) {
    if (edges.empty() || edges.back() != begin) edges.insert(edges.end(), {begin, end});
    edges.back() = end;
  });
  send_record("snapshot-undefined", Json(),
              {reinterpret_cast<const char*>(edges.data()), edges.size() * sizeof(uint64_t)});
}

const char* state_of(const Core& core) {
  if (core.state == Core::State::Finished) return "finished";
  if (core.state == Core::State::Blocked) return "blocked";
  if (&core == running) return "running";
  return core.paused_at ? "ready" : "not started";
}

Site site_of(const Core& core) {
  if (core.state == Core::State::Finished) return 0;
  if (core.state == Core::State::Blocked) return core.blocked_at;
  return &core == running ? here("") : core.paused_at;
}

Json index_of(const simt::BlockView& block, uint32_t thread) {
  const uint32_t row = thread / block.extents[0];
  Json index;
  index.number("x", thread % block.extents[0]);
  return index.number("y", row % block.extents[1]).number("z", row / block.extents[1]);
}

// Neighbours that are in one state at one site make one entry.
std::vector<Json> threads_of(const Core& core) {
  const simt::BlockView& block = kernscope_threads[core.id];
  const auto standing = [&](uint32_t thread) -> std::pair<simt::State, Site> {
    const simt::ThreadView& view = block.threads[thread];
    if (view.state == simt::State::Running) return {view.state, site_of(core)};
    return {view.state, view.state == simt::State::Waiting || view.state == simt::State::Ended ? 0 : view.site};
  };
  std::vector<Json> groups;
  for (uint32_t first = 0, end = 0; first < block.count; first = end) {
    const auto shared = standing(first);
    end = first + 1;
    while (end < block.count && standing(end) == shared) ++end;
    Json& group = groups.emplace_back();
    group.object("first", index_of(block, first)).object("last", index_of(block, end - 1));
    group.number("state", static_cast<uint32_t>(shared.first)).objects("frames", frames_of(shared.second));
  }
  return groups;
}

void send_core(Core& core) {
  const bool started = std::string_view(state_of(core)) != "not started";
  Json record;
  record.string("name", core.name).string("state", state_of(core));
  record.string("waits_for", core.state == Core::State::Blocked ? core.waits_for : "");
  if (started) record.number("block", core.identity.block);
  send_record("snapshot-core", record.objects("frames", frames_of(site_of(core))).objects("threads", threads_of(core)));
  for (int space = static_cast<int>(Space::UB); space < kSpaces && started; ++space) {
    if (core.on_chip.in_use(static_cast<Space>(space)))
      send_memory(core.on_chip.memory(static_cast<Space>(space)), core.name);
  }
}

}  // namespace

void offer_snapshot(int64_t finding) {
  Json offer;
  offer.number("id", finding).number("architecture", architecture().number);
  send_record("snapshot-offer", offer.number("awaits_reply", true));
  if (receive_line().empty()) return;
  if (the_system.launch) {
    for (Core* core : the_system.launch->cores) send_core(*core);
  }
  for (const auto& [address, memory] : the_system.memory.all()) {
    if (!memory.freed) send_memory(memory, "");
  }
  send_record("snapshot-end", Json());
}

}  // namespace kernscope
