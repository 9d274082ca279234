// What the host's own code can ask of a launch, beyond abi/launch.h.
#pragma once

namespace kernscope {

// Takes the launch that has just been configured off its stream, so that the host waits for it to end.
void wait_for_next_launch();

}  // namespace kernscope
