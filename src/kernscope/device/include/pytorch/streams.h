// torch_npu's devices and streams for C++, on top of what torch itself offers for any device.
#pragma once

#include <c10/core/DeviceGuard.h>
#include <c10/core/Stream.h>
#include <c10/core/StreamGuard.h>

#include "acl/acl.h"

namespace c10_npu {
namespace detail {

inline constexpr c10::DeviceType kNpu = c10::DeviceType::PrivateUse1;

inline const c10::impl::DeviceGuardImplInterface& npu() { return *c10::impl::getDeviceGuardImpl(kNpu); }
inline c10::Device device_or_current(c10::DeviceIndex index) {
  return index < 0 ? npu().getDevice() : c10::Device(kNpu, index);
}

}  // namespace detail

inline c10::DeviceIndex device_count() noexcept { return detail::npu().deviceCount(); }
inline c10::DeviceIndex current_device() { return detail::npu().getDevice().index(); }
inline void set_device(c10::DeviceIndex device) { detail::npu().setDevice({detail::kNpu, device}); }
inline void device_synchronize() { detail::npu().synchronizeDevice(current_device()); }

inline aclError GetDevice(int32_t* device) {
  *device = current_device();
  return ACL_SUCCESS;
}
inline aclError SetDevice(c10::DeviceIndex device) { return aclrtSetDevice(device); }
inline bool npuSynchronizeDevice(bool /*check_error*/ = true) {
  device_synchronize();
  return true;
}

// A stream's id is its ACL handle.
class NPUStream {
 public:
  explicit NPUStream(c10::Stream stream) : stream_(stream) {}

  bool operator==(const NPUStream& other) const { return stream_ == other.stream_; }
  bool operator!=(const NPUStream& other) const { return stream_ != other.stream_; }
  operator aclrtStream() const { return stream(); }
  operator c10::Stream() const { return stream_; }

  // torch_npu's queue of tasks is not modelled, so there is none to empty.
  aclrtStream stream(bool /*need_empty*/ = true) const { return reinterpret_cast<aclrtStream>(id()); }
  c10::Stream unwrap() const { return stream_; }
  c10::StreamId id() const { return stream_.id(); }
  c10::Device device() const { return stream_.device(); }
  c10::DeviceIndex device_index() const { return stream_.device_index(); }
  c10::DeviceType device_type() const { return stream_.device_type(); }
  bool query() const { return stream_.query(); }
  void synchronize() const { stream_.synchronize(); }

 private:
  c10::Stream stream_;
};

inline NPUStream getCurrentNPUStream(c10::DeviceIndex device = -1) {
  return NPUStream(detail::npu().getStream(detail::device_or_current(device)));
}
inline NPUStream getDefaultNPUStream(c10::DeviceIndex device = -1) {
  return NPUStream(detail::npu().getDefaultStream(detail::device_or_current(device)));
}
inline NPUStream getNPUStreamFromPool(c10::DeviceIndex device = -1) {
  return NPUStream(detail::npu().getNewStream(detail::device_or_current(device)));
}
inline void setCurrentNPUStream(NPUStream stream) { detail::npu().exchangeStream(stream); }

struct NPUGuard : c10::DeviceGuard {
  explicit NPUGuard(c10::Device device) : DeviceGuard(device) {}
  explicit NPUGuard(c10::DeviceIndex index) : DeviceGuard({detail::kNpu, index}) {}
  void set_device(c10::Device device) { reset_device(device); }
};

struct OptionalNPUGuard : c10::OptionalDeviceGuard {
  using OptionalDeviceGuard::OptionalDeviceGuard;
  explicit OptionalNPUGuard(c10::DeviceIndex index) { set_index(index); }
  void set_device(c10::Device device) { reset_device(device); }
  void set_index(c10::DeviceIndex index) { reset_device({detail::kNpu, index}); }
};

using NPUStreamGuard = c10::StreamGuard;

}  // namespace c10_npu

namespace torch_npu::utils {

inline c10::DeviceType get_npu_device_type() { return c10_npu::detail::kNpu; }
inline bool is_npu(const c10::Device& device) { return device.is_privateuseone(); }
template <class TensorOrOptions>
auto is_npu(const TensorOrOptions& placed) -> decltype(is_npu(placed.device())) {
  return is_npu(placed.device());
}

}  // namespace torch_npu::utils
