#include "host/project.h"

#include <cstring>

#include "abi/project.h"
#include "machine/accessing.h"
#include "machine/system.h"
#include "support/call_stacks.h"

namespace kernscope {
namespace {

struct Workspace {
  bool provided = false;
  uint8_t* user = nullptr;
  uint8_t* system = nullptr;
  Memory* owned = nullptr;
};

uint64_t current_key = 0;
KeyUse& use = *new KeyUse;
Workspace workspace;

}  // namespace

void set_tiling_key(uint64_t key) {
  current_key = key;
  use = {};
}

uint64_t tiling_key() {
  use.read = true;
  return current_key;
}

bool tiling_key_is(uint64_t key) {
  use.compared_with.insert(key);
  return key == current_key;
}

const KeyUse& key_use() { return use; }

// Fields that the host left unset may be copied, as spare lanes may, so only the bounds are checked.
void copy_tiling(const char* api, void* to, const void* from, uint64_t bytes) {
  const auto address = reinterpret_cast<uint64_t>(from);
  Access access{"tiling", Mode::Read, {.address = address, .space = Space::GM}, span(bytes)};
  const bool on_stack = from && !is_device(address);
  if (on_stack || admit(here(api), access)) {
    memcpy(to, from, bytes);
  } else {
    memset(to, 0, bytes);
  }
}

void provide_workspace(uint8_t* user) { workspace = {.provided = true, .user = user}; }

void withdraw_workspace() {
  if (workspace.owned) the_system.memory.release(*workspace.owned, workspace.owned->allocated);
  workspace = {};
}

void set_system_workspace(uint8_t* given) {
  if (!workspace.provided) workspace.system = given;
}

uint8_t* system_workspace() {
  if (workspace.provided && !workspace.owned) {  // few kernels ask, so it is made on demand
    workspace.owned = the_system.memory.allocate(kSystemWorkspaceBytes, false, here("GetSysWorkSpacePtr"));
    if (!workspace.owned) unsupported("a host with no room for the system workspace");
    workspace.owned->used = true;
    workspace.owned->origins.fill(0, kSystemWorkspaceBytes, kDefined);
    workspace.system = reinterpret_cast<uint8_t*>(workspace.owned->data);
  }
  return workspace.system;
}

uint8_t* user_workspace(uint8_t* given) {
  if (workspace.provided) return workspace.user ? workspace.user : given;
  uint8_t* const start = workspace.system ? workspace.system : given;
  return start ? start + kSystemWorkspaceBytes : nullptr;
}

}  // namespace kernscope
