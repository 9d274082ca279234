// Devices, streams and events, as ACL calls.
#include "device.h"

#include <ATen/CPUGeneratorImpl.h>
#include <ATen/detail/PrivateUse1HooksInterface.h>

#include <map>
#include <mutex>

#include "abi/core.h"
#include "abi/tensors.h"
#include "memory.h"

namespace kernscope::pytorch {
namespace {

aclrtStream handle_of(const c10::Stream& stream) { return c10_npu::NPUStream(stream).stream(); }

void check(aclError status) { TORCH_CHECK(status == ACL_SUCCESS, "an ACL call failed with the error code ", status); }

thread_local std::map<c10::DeviceIndex, c10::Stream> chosen_streams;

struct Guard final : c10::impl::DeviceGuardImplInterface {
  c10::DeviceType type() const override { return kNpu; }

  c10::DeviceIndex deviceCount() const noexcept override {
    uint32_t count = 0;
    aclrtGetDeviceCount(&count);
    return static_cast<c10::DeviceIndex>(count);
  }
  c10::Device getDevice() const override {
    int32_t index = 0;
    if (aclrtGetDevice(&index) != ACL_SUCCESS) {  // a thread starts on device 0
      aclrtGetLastError(ACL_RT_THREAD_LEVEL);
      aclrtSetDevice(0);
    }
    return {kNpu, static_cast<c10::DeviceIndex>(index)};
  }
  void setDevice(c10::Device device) const override {
    TORCH_CHECK(device.index() < deviceCount(), "there is no device ", device, "; the virtual NPU has ",
                +deviceCount());
    uncheckedSetDevice(device);
  }
  void uncheckedSetDevice(c10::Device device) const noexcept override {
    if (device.has_index() && device != getDevice()) aclrtSetDevice(device.index());
  }
  c10::Device exchangeDevice(c10::Device device) const override {
    const c10::Device before = getDevice();
    setDevice(device);
    return before;
  }
  void synchronizeDevice(c10::DeviceIndex index) const override {
    const c10::DeviceGuard on_it({kNpu, index});
    check(aclrtSynchronizeDevice());
  }

  c10::Stream getNewStream(c10::Device device, int /*priority*/ = 0) const override {
    const c10::DeviceGuard on_it(device);
    aclrtStream handle = nullptr;
    check(aclrtCreateStream(&handle));
    return c10::Stream(c10::Stream::UNSAFE, getDevice(), reinterpret_cast<c10::StreamId>(handle));
  }
  c10::Stream getStreamFromGlobalPool(c10::Device device, bool) const override { return getNewStream(device); }
  c10::Stream getDefaultStream(c10::Device device) const override {
    static std::mutex mutex;
    static auto& defaults = *new std::map<c10::DeviceIndex, c10::Stream>;
    const c10::DeviceIndex index = c10_npu::detail::device_or_current(device.index()).index();
    if (const std::lock_guard lock(mutex); defaults.contains(index)) return defaults.at(index);
    const c10::Stream made = getNewStream(device);  // not under the lock, since it takes Python's
    const std::lock_guard lock(mutex);
    return defaults.emplace(index, made).first->second;
  }
  c10::Stream getStream(c10::Device device) const override {
    const c10::Device current = getDevice();  // which also gives this thread its context
    const auto chosen = chosen_streams.find(device.has_index() ? device.index() : current.index());
    return chosen != chosen_streams.end() ? chosen->second : getDefaultStream(device);
  }
  c10::Stream exchangeStream(c10::Stream stream) const override {
    const c10::Stream before = getStream(stream.device());
    chosen_streams.insert_or_assign(stream.device_index(), stream);
    return before;
  }
  void synchronizeStream(const c10::Stream& stream) const override { check(aclrtSynchronizeStream(handle_of(stream))); }
  bool queryStream(const c10::Stream& stream) const override {
    synchronizeStream(stream);
    return true;
  }
  void recordDataPtrOnStream(const c10::DataPtr& data, const c10::Stream&) const override {
    tensors::share_among_streams(data.get());
  }

  void record(void** event, const c10::Stream& stream, c10::DeviceIndex, c10::EventFlag) const override {
    const c10::DeviceGuard on_it(stream.device());
    if (!*event) check(aclrtCreateEvent(event));
    check(aclrtRecordEvent(*event, handle_of(stream)));
  }
  void block(void* event, const c10::Stream& stream) const override {
    if (event) check(aclrtStreamWaitEvent(handle_of(stream), event));
  }
  void synchronizeEvent(void* event) const override {
    if (event) check(aclrtSynchronizeEvent(event));
  }
  bool queryEvent(void* event) const override {
    synchronizeEvent(event);
    return true;
  }
  void destroyEvent(void* event, c10::DeviceIndex) const noexcept override {
    if (event) aclrtDestroyEvent(event);
  }
  double elapsedTime(void* start, void* end, c10::DeviceIndex) const override {
    float milliseconds = 0;
    check(aclrtEventElapsedTime(&milliseconds, start, end));
    return milliseconds;
  }
};

struct Hooks final : at::PrivateUse1HooksInterface {
  bool isBuilt() const override { return true; }
  bool isAvailable() const override { return true; }
  bool hasPrimaryContext(c10::DeviceIndex) const override { return true; }
  c10::DeviceIndex deviceCount() const override { return c10_npu::device_count(); }
  c10::DeviceIndex getCurrentDevice() const override { return c10_npu::current_device(); }
  void setCurrentDevice(c10::DeviceIndex index) const override { c10_npu::set_device(index); }

  const at::Generator& getDefaultGenerator(c10::DeviceIndex) const override { return default_generator(); }
  at::Generator getNewGenerator(c10::DeviceIndex) const override { return at::detail::createCPUGenerator(); }

  bool isPinnedPtr(const void* data) const override { return tensors::is_pinned(data); }
  c10::Allocator* getPinnedMemoryAllocator() const override { return &pinned_allocator(); }
  void resizePrivateUse1Bytes(const c10::Storage& storage, size_t bytes) const override { resize(storage, bytes); }
  c10::Device getDeviceFromPtr(void* data) const override {
    const int32_t* index = tensors::device_of(data);
    TORCH_CHECK(index, "the pointer is not to memory of an npu device");
    return {kNpu, static_cast<c10::DeviceIndex>(*index)};
  }
};

C10_REGISTER_GUARD_IMPL(PrivateUse1, Guard);
const bool hooked = (at::RegisterPrivateUse1HooksInterface(new Hooks), true);

}  // namespace

aclrtStream current_stream(c10::Device device) { return c10_npu::getCurrentNPUStream(device.index()); }

at::Generator& default_generator() {
  static auto& generator = *new at::Generator(at::detail::createCPUGenerator(c10::detail::getNonDeterministicRandom()));
  return generator;
}

}  // namespace kernscope::pytorch

// For `torch.npu`.
extern "C" void kernscope_unsupported(const char* what) { kernscope::unsupported("%s", what); }
extern "C" void kernscope_seed(uint64_t seed) { kernscope::pytorch::default_generator().set_current_seed(seed); }
extern "C" int64_t kernscope_default_stream(int device) { return c10_npu::getDefaultNPUStream(device).id(); }
