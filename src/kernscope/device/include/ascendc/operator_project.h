// What an operator project's build gives its kernels: tiling data, tiling keys and the workspace.
#pragma once
