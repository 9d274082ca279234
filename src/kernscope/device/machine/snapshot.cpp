#include "machine/snapshot.h"

#include "checks/definedness.h"
#include "machine/launch.h"
#include "machine/sites.h"
#include "machine/text.h"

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
  for_each_undefined(memory, 0, memory.size, [&](uint64_t begin, uint64_t end, Origin) {
    !edges.empty() && edges.back() == begin ? void(edges.back() = end) : void(edges.insert(edges.end(), {begin, end}));
  });
  send_record("snapshot-undefined", Json(),
              {reinterpret_cast<const char*>(edges.data()), edges.size() * sizeof(uint64_t)});
}

void send_core(Core& core) {
  const bool finished = core.state == Core::State::Finished, blocked = core.state == Core::State::Blocked;
  const bool started = &core == running || finished || core.paused_at || blocked;
  const char* state = finished           ? "finished"
                      : blocked          ? "blocked"
                      : &core == running ? "running"
                      : started          ? "ready"
                                         : "not started";
  const Site site = finished ? 0 : blocked ? core.blocked_at : &core == running ? here("") : core.paused_at;
  Json record;
  record.string("name", core.name).string("state", state).string("waits_for", blocked ? core.waits_for : "");
  if (started) record.number("block", core.identity.block);
  send_record("snapshot-core", record.objects("frames", frames_of(site)));
  for (int space = static_cast<int>(Space::UB); space < kSpaces && started; ++space) {
    if (core.on_chip.in_use(static_cast<Space>(space)))
      send_memory(core.on_chip.memory(static_cast<Space>(space)), core.name);
  }
}

}  // namespace

void offer_snapshot(int64_t finding) {
  send_record("snapshot-offer", Json().number("id", finding).number("awaits_reply", true));
  if (receive_line().empty()) return;
  for (size_t index = 0; active_launch && index < active_launch->cores.size(); ++index)
    send_core(*active_launch->cores[index]);
  for_each_live_global([](Memory& memory) { send_memory(memory, ""); });
  send_record("snapshot-end", Json());
}

}  // namespace kernscope
