// The workspace that an operator project's build gives its kernels.
#pragma once

#include "ascendc/types.h"
#include "kernscope/tiling_macros.h"

inline GM_ADDR GetSysWorkSpacePtr() { return kernscope::system_workspace(); }

namespace AscendC {

using ::GetSysWorkSpacePtr;
constexpr uint64_t RESERVED_WORKSPACE = kernscope::kSystemWorkspaceBytes;

inline void SetSysWorkspace(GM_ADDR workspace) { kernscope::set_system_workspace(workspace); }
inline void SetSysWorkspaceForce(GM_ADDR workspace) { kernscope::set_system_workspace(workspace); }
inline GM_ADDR GetUserWorkspace(GM_ADDR workspace) { return kernscope::user_workspace(workspace); }

}  // namespace AscendC
