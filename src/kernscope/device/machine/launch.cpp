#include "machine/launch.h"

#include <ctime>
#include <map>

#include "checks/race_findings.h"
#include "checks/trial.h"
#include "machine/cross_core.h"
#include "machine/faults.h"
#include "machine/findings.h"
#include "machine/host_lock.h"
#include "machine/scheduler.h"
#include "machine/settings.h"
#include "machine/sites.h"
#include "machine/text.h"

namespace kernscope {

Launch* active_launch = nullptr;

namespace {

constexpr int64_t kMostBlocks = 65535;
constexpr int64_t kUnconfigured = INT64_MIN;

thread_local int64_t configured_blocks = kUnconfigured;

using Bodies = std::map<std::pair<std::string, CoreKind>, KernelBody>;
Bodies& bodies = *new Bodies;
std::map<uint32_t, Core>& physical_cores = *new std::map<uint32_t, Core>;

Core& physical_core(CoreKind kind, uint32_t index) {
  const uint32_t id = kind == CoreKind::Cube ? settings().vector_cores + index : index;
  Core& core = physical_cores.try_emplace(id, id, core_name(id)).first->second;
  core.identity = {.kind = kind, .physical = index};
  core.paused_at = 0;
  core.timeline = {};
  return core;
}

// Blocks past the number of physical cores wait their turn.
uint32_t groups_at_once(const Launch& launch) {
  const bool paired = launch.kernel.cube_cores != 0;
  return std::min(launch.blocks, paired ? settings().cube_cores : settings().vector_cores / launch.kernel.vector_cores);
}

void run_block(Core& core, uint32_t group) {
  const Launch& launch = *active_launch;
  Identity& identity = core.identity;
  identity.sub_blocks = launch.per_block(identity.kind);
  identity.sub_block = identity.physical % identity.sub_blocks;
  identity.group = group;
  identity.groups = launch.blocks;
  identity.block = group * identity.sub_blocks + identity.sub_block;
  core.borrows_l1 = false;
  core.registers = {};
  core.on_chip.reset();
  core.pipes.begin_block();
  core.slots = {};
  core.polling = {};
  core.has_its_arguments = false;
  core.races = {};
  core.locals.clear();
  core.steps = core.next_checkpoint = 0;
  publish_identity(core);
  launch.bodies[static_cast<int>(identity.kind)](launch.arguments);
  if (in_trial) end_trial();
  core.pipes.end_block();
  active_launch->flags.end_block(core);
}

void run_blocks(Core& core) {
  const Launch& launch = *active_launch;
  const uint32_t first = core.identity.physical / launch.per_block(core.identity.kind);
  for (uint32_t group = first; group < launch.blocks; group += groups_at_once(launch)) run_block(core, group);
}

uint64_t forget_accesses(const Launch& launch) {
  uint64_t shadow_bytes = history_bytes();
  for (Memory* memory : launch.touched) {
    shadow_bytes += memory->origins.bytes_used() + memory->histories.bytes_used();
    memory->histories.reset(0, 0);
    memory->polled = false;
  }
  forget_all_histories();
  forget_allowed_races();
  return shadow_bytes;
}

}  // namespace

std::string core_name(uint32_t id) {
  return id < settings().vector_cores ? text("aiv%u", id) : text("aic%u", id - settings().vector_cores);
}

uint64_t as_device_sees(uint64_t pointer) {
  return pointer == 0 || is_device(pointer) ? pointer : kHostShadow + pointer % kHostShadowBytes;
}

std::string stray_address_text(uint64_t address) {
  return address - kHostShadow < kHostShadowBytes ? "the host's memory" : text("address 0x%lx", address);
}

bool is_starting_kernel() { return configured_blocks != kUnconfigured; }

void configure_blocks(int64_t blocks) {
  prepare_for_faults();
  configured_blocks = blocks;
}

bool register_body(const char* key, CoreKind kind, KernelBody body) {
  bodies[{key, kind}] = body;
  return true;
}

void run_kernel(const Kernel& kernel, const char* key, CoreKind kind, KernelBody body, void* const* arguments) {
  const HostLock lock;
  const int64_t blocks = std::exchange(configured_blocks, kUnconfigured);
  if (blocks == kUnconfigured)
    return bad_argument(kernel.name, "a kernel is started with `<<<blocks, nullptr, stream>>>`");
  if (blocks < 1 || blocks > kMostBlocks) {
    return bad_argument(kernel.name, "the block count is %ld, outside 1 to %ld", blocks, kMostBlocks);
  }
  Launch launch{kernel, static_cast<uint32_t>(blocks), here(kernel.name), {}, arguments, {}};
  for (const CoreKind each : {CoreKind::Cube, CoreKind::Vector}) {
    const KernelBody found = launch.bodies[static_cast<int>(each)] = each == kind ? body : bodies[{key, each}];
    const uint32_t cores = groups_at_once(launch) * launch.per_block(each);
    if (cores && !found) unsupported("launching `%s`, which is compiled for one kind of core only,", kernel.name);
    for (uint32_t index = 0; index < cores; ++index) launch.cores.push_back(&physical_core(each, index));
  }
  active_launch = &launch;
  const int64_t block_indices = blocks * std::max(kernel.cube_cores, kernel.vector_cores);
  send_record("launch-begin", Json().string("kernel", kernel.name).number("blocks", block_indices));
  const clock_t start = clock();
  run_cores(launch.cores, run_blocks);
  end_cross_core_sync();
  send_launch_timeline();
  const uint64_t shadow_bytes = forget_accesses(launch);
  const int64_t microseconds = (clock() - start) * 1'000'000 / CLOCKS_PER_SEC;
  if (launch.at_end) launch.at_end();
  flush_findings();
  active_launch = nullptr;
  Json record;
  record.string("kernel", kernel.name).number("blocks", blocks);
  record.number("cube_cores", kernel.cube_cores * blocks).number("vector_cores", kernel.vector_cores * blocks);
  send_record("launch", record.number("cpu_microseconds", microseconds).number("shadow_bytes", shadow_bytes));
}

}  // namespace kernscope
