// What an operator's tiling function is given, and what it leaves. hosting/host_main.cpp fills and reads these.
#pragma once

#include <cstring>
#include <memory>
#include <optional>
#include <vector>

#include "framework/platform.h"
#include "framework/tensors.h"

namespace gert {

// By their place in the definition.
class RuntimeAttrs {
 public:
  template <class T>
  const T* GetAttrPointer(size_t index) const {
    return index < kernscope_values.size() ? reinterpret_cast<const T*>(kernscope_values[index].data()) : nullptr;
  }
  size_t GetAttrNum() const { return kernscope_values.size(); }
  const int64_t* GetInt(size_t index) const { return GetAttrPointer<int64_t>(index); }
  const float* GetFloat(size_t index) const { return GetAttrPointer<float>(index); }
  const bool* GetBool(size_t index) const { return GetAttrPointer<bool>(index); }
  const char* GetStr(size_t index) const { return GetAttrPointer<char>(index); }
  const TypedContinuousVector<int64_t>* GetListInt(size_t index) const {
    return GetAttrPointer<TypedContinuousVector<int64_t>>(index);
  }
  const TypedContinuousVector<float>* GetListFloat(size_t index) const {
    return GetAttrPointer<TypedContinuousVector<float>>(index);
  }

  std::vector<std::vector<char>> kernscope_values;
};

// Which of the node's tensors one input or output of the definition stands for.
class AnchorInstanceInfo {
 public:
  size_t GetInstanceStart() const { return kernscope_start; }
  size_t GetInstanceNum() const { return kernscope_count; }

  size_t kernscope_start = 0;
  size_t kernscope_count = 0;
};

}  // namespace gert

namespace kernscope::framework {

// A node's inputs, or its outputs. An optional one that is left out keeps its place.
struct Side {
  const gert::Tensor* at(size_t index) const {
    return index < tensors.size() && tensors[index] ? &*tensors[index] : nullptr;
  }
  const gert::AnchorInstanceInfo* anchor(size_t index) const {
    return index < anchors.size() ? &anchors[index] : nullptr;
  }
  const gert::Tensor* instance(size_t index, size_t nth) const {
    const gert::AnchorInstanceInfo* found = anchor(index);
    return found && nth < found->GetInstanceNum() ? at(found->GetInstanceStart() + nth) : nullptr;
  }

  std::vector<std::optional<gert::Tensor>> tensors;
  std::vector<gert::AnchorInstanceInfo> anchors;
};

inline const gert::StorageShape* shape_of(const gert::Tensor* tensor) { return tensor ? &tensor->GetShape() : nullptr; }

}  // namespace kernscope::framework

namespace gert {

class ComputeNodeInfo {
 public:
  const char* GetNodeName() const { return kernscope_type.c_str(); }
  const char* GetNodeType() const { return kernscope_type.c_str(); }
  size_t GetInputsNum() const { return kernscope_inputs.tensors.size(); }
  size_t GetOutputsNum() const { return kernscope_outputs.tensors.size(); }
  size_t GetIrInputsNum() const { return kernscope_inputs.anchors.size(); }
  size_t GetIrOutputsNum() const { return kernscope_outputs.anchors.size(); }
  const AnchorInstanceInfo* GetInputInstanceInfo(size_t index) const { return kernscope_inputs.anchor(index); }
  const AnchorInstanceInfo* GetOutputInstanceInfo(size_t index) const { return kernscope_outputs.anchor(index); }
  const RuntimeAttrs* GetAttrs() const { return &kernscope_attributes; }

  std::string kernscope_type;
  kernscope::framework::Side kernscope_inputs;
  kernscope::framework::Side kernscope_outputs;
  RuntimeAttrs kernscope_attributes;
};

class ExtendedKernelContext {
 public:
  const ComputeNodeInfo* GetComputeNodeInfo() const { return &kernscope_node; }
  const char* GetNodeName() const { return kernscope_node.GetNodeName(); }
  const char* GetNodeType() const { return kernscope_node.GetNodeType(); }
  size_t GetComputeNodeInputNum() const { return kernscope_node.GetInputsNum(); }
  size_t GetComputeNodeOutputNum() const { return kernscope_node.GetOutputsNum(); }
  const RuntimeAttrs* GetAttrs() const { return kernscope_node.GetAttrs(); }
  const AnchorInstanceInfo* GetIrInputInstanceInfo(size_t index) const { return inputs().anchor(index); }
  const AnchorInstanceInfo* GetIrOutputInstanceInfo(size_t index) const { return outputs().anchor(index); }
  const CompileTimeTensorDesc* GetInputDesc(size_t index) const { return inputs().at(index); }
  const CompileTimeTensorDesc* GetOutputDesc(size_t index) const { return outputs().at(index); }
  const CompileTimeTensorDesc* GetRequiredInputDesc(size_t index) const { return inputs().instance(index, 0); }
  const CompileTimeTensorDesc* GetOptionalInputDesc(size_t index) const { return inputs().instance(index, 0); }
  const CompileTimeTensorDesc* GetDynamicInputDesc(size_t index, size_t nth) const {
    return inputs().instance(index, nth);
  }
  const Tensor* GetInputTensor(size_t index) const { return inputs().at(index); }
  const Tensor* GetRequiredInputTensor(size_t index) const { return inputs().instance(index, 0); }
  const Tensor* GetOptionalInputTensor(size_t index) const { return inputs().instance(index, 0); }
  const Tensor* GetDynamicInputTensor(size_t index, size_t nth) const { return inputs().instance(index, nth); }

  ComputeNodeInfo kernscope_node;

 protected:
  const kernscope::framework::Side& inputs() const { return kernscope_node.kernscope_inputs; }
  const kernscope::framework::Side& outputs() const { return kernscope_node.kernscope_outputs; }
};

class TilingData {
 public:
  void* GetData() { return bytes_.data(); }
  const void* GetData() const { return bytes_.data(); }
  size_t GetCapacity() const { return bytes_.size(); }
  size_t GetDataSize() const { return size_; }
  void SetDataSize(size_t size) { size_ = size; }
  template <class T>
  ge::graphStatus Append(const T* values, size_t count) {
    if (size_ + count * sizeof(T) > GetCapacity()) return ge::GRAPH_FAILED;
    memcpy(&bytes_[size_], values, count * sizeof(T));
    size_ += count * sizeof(T);
    return ge::GRAPH_SUCCESS;
  }
  template <class T>
  ge::graphStatus Append(const T& value) {
    return Append(&value, 1);
  }

 private:
  // A board's is the size of the kernel's struct, which the vendor's build works out.
  std::vector<char> bytes_ = std::vector<char>(64 << 10);
  size_t size_ = 0;
};

class TilingContext : public ExtendedKernelContext {
 public:
  const StorageShape* GetInputShape(size_t index) const { return kernscope::framework::shape_of(inputs().at(index)); }
  const StorageShape* GetOutputShape(size_t index) const { return kernscope::framework::shape_of(outputs().at(index)); }
  const StorageShape* GetRequiredInputShape(size_t index) const { return GetDynamicInputShape(index, 0); }
  const StorageShape* GetOptionalInputShape(size_t index) const { return GetDynamicInputShape(index, 0); }
  const StorageShape* GetDynamicInputShape(size_t index, size_t nth) const {
    return kernscope::framework::shape_of(inputs().instance(index, nth));
  }
  // Every tensor that tiling is given here is contiguous.
  bool InputIsView(size_t) const { return false; }
  bool OutputIsView(size_t) const { return false; }
  const Stride* GetInputStride(size_t) const { return nullptr; }
  const Stride* GetOutputStride(size_t) const { return nullptr; }
  int64_t GetInputOffset(size_t) const { return -1; }
  fe::PlatFormInfos* GetPlatformInfo() const { return &kernscope::framework::the_platform; }
  const void* GetCompileInfo() const { return kernscope_compile_info; }
  template <class T>
  const T* GetCompileInfo() const {
    return static_cast<const T*>(kernscope_compile_info);
  }
  int32_t GetDeterministic() const { return 0; }
  int32_t GetDeterministicLevel() const { return 0; }

  ge::graphStatus SetTilingKey(uint64_t key) { return set(key_, key); }
  uint64_t GetTilingKey() const { return key_; }
  ge::graphStatus SetBlockDim(uint32_t blocks) { return set(blocks_, blocks); }
  uint32_t GetBlockDim() const { return blocks_; }
  ge::graphStatus SetSimdNumBlocks(uint32_t blocks) { return SetBlockDim(blocks); }
  uint32_t GetSimdNumBlocks() const { return blocks_; }
  ge::graphStatus SetScheduleMode(uint32_t mode) { return set(schedule_mode_, mode); }
  uint32_t GetScheduleMode() const { return schedule_mode_; }
  // Only the graph engine acts on it. A single operator's outputs are cleared by `InitValue`.
  ge::graphStatus SetNeedAtomic(bool needs) { return set(needs_atomic_, needs); }
  bool NeedAtomic() const { return needs_atomic_; }
  // The part of UB that a SIMT kernel keeps for itself. Only later chips have those.
  ge::graphStatus SetLocalMemorySize(uint32_t bytes) { return set(local_memory_, bytes); }
  ge::graphStatus SetDynUBufSize(uint32_t bytes) { return SetLocalMemorySize(bytes); }
  uint32_t GetLocalMemorySize() const { return local_memory_; }
  size_t* GetWorkspaceSizes(size_t count) {
    if (count > std::size(workspaces_)) return nullptr;
    workspace_count_ = count;
    return workspaces_;
  }
  size_t GetWorkspaceNum() const { return workspace_count_; }
  TilingData* GetRawTilingData() { return &data_; }
  template <class T>
  T* GetTilingData() {
    if (sizeof(T) > data_.GetCapacity()) return nullptr;
    data_.SetDataSize(sizeof(T));
    return static_cast<T*>(data_.GetData());
  }

  const void* kernscope_compile_info = nullptr;

 private:
  template <class T>
  static ge::graphStatus set(T& field, T value) {
    field = value;
    return ge::GRAPH_SUCCESS;
  }

  uint64_t key_ = 0;
  uint32_t blocks_ = 0;
  uint32_t schedule_mode_ = 0;
  uint32_t local_memory_ = 0;
  bool needs_atomic_ = false;
  size_t workspaces_[16] = {};
  size_t workspace_count_ = 0;
  TilingData data_;
};

class TilingParseContext : public ExtendedKernelContext {
 public:
  fe::PlatFormInfos* GetPlatformInfo() const { return &kernscope::framework::the_platform; }
  const char* GetCompiledJson() const { return "{}"; }
  template <class T>
  T* GetCompiledInfo() {
    return static_cast<T*>(kernscope_compile_info);
  }

  void* kernscope_compile_info = nullptr;
};

}  // namespace gert
