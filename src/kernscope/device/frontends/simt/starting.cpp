// The two ways to start threads, and the limits on their number and on the UB that they leave to their cache.
#include "frontends/simt/block.h"
#include "machine/launch.h"
#include "machine/ub_layout.h"
#include "support/text.h"

namespace kernscope::simt {
namespace {

constexpr uint32_t kMostThreadsByDefault = 1024;
constexpr uint64_t kLeastCacheBytes = 32 << 10;

struct DynamicArea {
  Place place;
};

uint64_t count_of(dim3 extents) { return std::min<uint64_t>(uint64_t{extents.x} * extents.y, UINT32_MAX) * extents.z; }

bool is_a_block(Site site, dim3 threads) {
  if (count_of(threads) >= 1 && count_of(threads) <= kMostThreads) return true;
  report_error("bad-argument", site,
               text("%s: a block has %u x %u x %u threads, outside 1 to %u", actor(site).c_str(), threads.x, threads.y,
                    threads.z, kMostThreads));
  return false;
}

void check_bound(Site site, uint64_t threads, int64_t stated) {
  const int64_t most = stated ? stated : kMostThreadsByDefault;
  if (static_cast<int64_t>(threads) <= most && most <= kMostThreads) return;
  if (most > kMostThreads) {
    report_error("bad-argument", site, text("the function's bound of %ld threads is over %u", most, kMostThreads));
    return;
  }
  report_error(
      "bad-argument", site,
      text("%s starts %lu threads, and the function is compiled for at most %ld", actor(site).c_str(), threads, most),
      text("start fewer, or give it `__launch_bounds__(%lu)`", threads));
}

void report_overflow(Site site, const std::string& message, uint64_t needed, uint64_t room, const char* help) {
  report({"buffer-overflow", Severity::Error, site}, [&](Finding& finding) {
    finding.message = message;
    finding.spots = {{site, ""}};
    finding.facts.string("space", "UB").number("capacity", room).number("excess", needed - room);
    finding.help = help;
  });
}

// The threads' data cache is what is left of UB, and it starts where the launch says that the dynamic area ends.
void check_room(Core& core, Site site) {
  const UbLayout& layout = core.local<UbLayout>();
  const uint64_t stated = core.launch->geometry.dynamic_ub_bytes;
  const uint64_t handed_out = layout.highest.owner ? layout.highest.end - layout.dynamic.value_or(0) : 0;
  const uint64_t used = layout.static_bytes() + std::max(stated, handed_out);
  const uint64_t room = capacity_of(Space::UB) - kLeastCacheBytes;
  if (used > room) {
    report_overflow(
        site, text("the kernel takes %s of UB, and one with threads may take %lu", bytes_text(used).c_str(), room),
        used, room, "the threads' data cache needs 32 KiB of UB; use smaller buffers");
  } else if (stated && handed_out > round_up(stated, kBlockBytes)) {
    report_overflow(
        layout.highest.owner,
        text("the buffers take %s of dynamic UB, and the launch asks for %lu", bytes_text(handed_out).c_str(), stated),
        handed_out, stated, "the rest is the threads' data cache; ask for more at the launch");
  }
}

void run_block(Core& core, const Issue& issue, dim3 threads, Body body) {
  Block block(core, issue, threads, body);
  block.run();
  check_bound(issue.site, count_of(threads), block.most_threads);
  check_room(core, issue.site);
}

void run_kernel_threads(void (*thread)(const void*), const void* closure) {
  Core& core = this_core();
  const Extents grid = core.launch->geometry.grid;
  const Extents threads = core.launch->geometry.threads;
  const uint32_t block = core.identity.group;
  gridDim = {grid.x, grid.y, grid.z};
  blockIdx = {block % grid.x, block / grid.x % grid.y, block / grid.x / grid.y};
  const Site site = core.launch->task.site;
  if (!is_a_block(site, {threads.x, threads.y, threads.z})) return;
  run_block(core, core.pipes.start(Pipe::V, site), {threads.x, threads.y, threads.z}, {thread, closure, 0});
}

}  // namespace

void configure_grid(dim3 grid, dim3 threads, uint64_t dynamic_ub_bytes, void* stream) {
  const Geometry geometry{
      dynamic_ub_bytes, run_kernel_threads, {grid.x, grid.y, grid.z}, {threads.x, threads.y, threads.z}};
  configure_on_stream(static_cast<int64_t>(std::min<uint64_t>(count_of(grid), INT64_MAX)), stream, geometry);
}

void call_threads(const char* api, dim3 threads, Body body) {
  Core& core = this_core();
  if (!core.is_vector()) return;
  if (core.function) return bad_argument(api, "a vector function cannot start another");
  const Site site = here(api);
  if (!is_a_block(site, threads)) return;
  spend(core, kInstructionSteps);
  core.launch->scheduler.maybe_yield(core);
  if (!core.pipes.stalled(Pipe::V)) return run_block(core, core.pipes.start(Pipe::V, site), threads, body);
  std::vector<std::max_align_t> closure(divide_up(body.closure_bytes, sizeof(std::max_align_t)));
  memcpy(closure.data(), body.closure, body.closure_bytes);
  core.pipes.hold(Pipe::V, site, [&core, threads, body, closure](const Issue& issue) {
    run_block(core, issue, threads, {body.run, closure.data(), body.closure_bytes});
  });
}

void* dynamic_ub() {
  Core& core = this_core();
  Place& area = core.local<DynamicArea>().place;
  if (!area.owner) {
    UbLayout& layout = core.local<UbLayout>();
    const uint32_t begin = layout.dynamic_begin();
    const uint64_t bytes = std::min<uint64_t>(core.launch->geometry.dynamic_ub_bytes, capacity_of(Space::UB));
    const auto end = static_cast<uint32_t>(begin + round_up(bytes, kBlockBytes));
    area = {.address = begin, .begin = begin, .end = end, .owner = core.launch->task.site, .space = Space::UB};
    if (end > layout.highest.end) layout.highest = area;
  }
  return reinterpret_cast<void*>(pointer_to(area));
}

}  // namespace kernscope::simt
