// A `__gm__` constant is part of a kernel's image. Here it lies in the host's memory, so GM is given a copy of it.
#include <cstring>

#include "abi/core.h"
#include "machine/launch.h"
#include "machine/system.h"
#include "support/call_stacks.h"
#include "support/constants.h"

namespace kernscope {
namespace {

Memory* copy_of(const Constant& constant) {
  Memory* memory = the_system.memory.allocate(constant.bytes, false, here("a constant table"));
  if (!memory) return nullptr;
  memory->constant = true;
  memset(memory->data, 0, memory->padded);
  memcpy(memory->data, reinterpret_cast<const void*>(constant.address), constant.bytes);
  memory->origins.fill(0, memory->padded, kDefined);
  return memory;
}

}  // namespace

uint64_t global_address(const volatile void* pointer) {
  const auto address = reinterpret_cast<uint64_t>(pointer);
  if (is_device(address) || !address || !running) return address;
  if (running->launch->host_pointers.was_passed(address)) return address;
  std::map<uint64_t, Memory*>& tables = the_system.constant_tables;
  auto table = tables.upper_bound(address);
  if (table == tables.begin() || address - (--table)->first >= table->second->size) {
    const std::optional<Constant> constant = constant_at(address);
    Memory* copy = constant ? copy_of(*constant) : nullptr;
    if (!copy) return address;
    table = tables.emplace(constant->address, copy).first;
  }
  return table->second->address_of(address - table->first);
}

}  // namespace kernscope
