// Filling GM with one value.
#pragma once

#include "abi/workspaces.h"
#include "ascendc/pipe.h"

namespace kernscope {

template <class T>
void fill_from_stack_buffer(const char* api, const AscendC::GlobalTensor<T>& target, uint64_t count, T value) {
  if (identity().kind != CoreKind::Vector) return;
  const uint32_t used = GetTPipePtr() ? GetTPipePtr()->arena(AscendC::TPosition::VECCALC).next : 0;
  workspaces::fill_global(api, target.place, rest_of_memory(api, Space::UB, used), count, sizeof(T), Scalar::of(value));
}

}  // namespace kernscope

namespace AscendC {

template <class T>
void InitOutput(GlobalTensor<T> gmWorkspaceAddr, uint32_t size, std::type_identity_t<T> value = {}) {
  kernscope::fill_from_stack_buffer("InitOutput", gmWorkspaceAddr, size, value);
}

template <class T>
void Fill(const GlobalTensor<T>& gmWorkspaceAddr, uint64_t size, std::type_identity_t<T> value) {
  kernscope::fill_from_stack_buffer("Fill", gmWorkspaceAddr, size, value);
  kernscope::pipe_barrier("Fill", kernscope::Pipe::MTE3);
}

template <class T>
void InitGlobalMemory(const GlobalTensor<T>& gmWorkspaceAddr, uint64_t size, std::type_identity_t<T> value) {
  kernscope::fill_from_stack_buffer("InitGlobalMemory", gmWorkspaceAddr, size, value);
  kernscope::pipe_barrier("InitGlobalMemory", kernscope::Pipe::MTE3);
}

}  // namespace AscendC
