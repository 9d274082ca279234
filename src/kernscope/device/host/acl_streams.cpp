// Streams and events. Their work has always been done, so a query finds it complete, and counts as a wait.
#include "host/contexts.h"
#include "machine/system.h"
#include "support/call_stacks.h"
#include "support/host_lock.h"

namespace kernscope {
namespace {

constexpr float kMillisecondsForATask = 0.001F;

aclError create_stream(const char* api, aclrtStream* out) {
  const HostLock lock;
  const Site site = here(api);
  aclError error = ACL_SUCCESS;
  auto& handle = new_handle<StreamHandle>();
  const int32_t device = require_context(site, error).device;
  handle.stream = &the_system.devices[device].streams.emplace_back(device, site);
  return give<void*>(out, &handle) ?: error;
}

aclError destroy_stream(const char* api, aclrtStream stream, bool waits) {
  const HostLock lock;
  const Site site = here(api);
  StreamHandle* handle = stream ? live_handle<StreamHandle>(site, stream, "bad-free") : nullptr;
  if (!handle) return noted(ACL_ERROR_INVALID_PARAM);
  if (waits) Stream::host_waits_for(handle->stream->clock());
  handle->destroyed = site;
  return ACL_SUCCESS;
}

aclError wait_for_stream(const char* api, aclrtStream handle) {
  const HostLock lock;
  aclError error = ACL_SUCCESS;
  if (const Stream* stream = stream_of(here(api), handle, error)) Stream::host_waits_for(stream->clock());
  return error;
}

aclError create_event(const char* api, aclrtEvent* out) {
  const HostLock lock;
  aclError error = ACL_SUCCESS;
  require_context(here(api), error);
  return give<void*>(out, &new_handle<EventHandle>()) ?: error;
}

aclError wait_for_event(const char* api, aclrtEvent handle) {
  const HostLock lock;
  const auto* event = live_handle<EventHandle>(here(api), handle);
  if (!event) return noted(ACL_ERROR_INVALID_PARAM);
  Stream::host_waits_for(event->recorded);
  return ACL_SUCCESS;
}

template <class Action>
aclError on_stream(const char* api, aclrtEvent event_handle, aclrtStream stream_handle, Action action) {
  const HostLock lock;
  const Site site = here(api);
  aclError error = ACL_SUCCESS;
  auto* event = live_handle<EventHandle>(site, event_handle);
  Stream* stream = stream_of(site, stream_handle, error);
  if (!event) return noted(ACL_ERROR_INVALID_PARAM);
  if (stream) action(*event, *stream);
  return error;
}

}  // namespace

Stream* stream_of(Site site, aclrtStream handle, aclError& error) {
  if (!handle) return require_context(site, error).default_stream;
  const auto* live = live_handle<StreamHandle>(site, handle);
  if (!live) error = noted(ACL_ERROR_INVALID_PARAM);
  return live ? live->stream : nullptr;
}

}  // namespace kernscope

using namespace kernscope;

aclError aclrtCreateStream(aclrtStream* stream) { return create_stream("aclrtCreateStream", stream); }
aclError aclrtCreateStreamWithConfig(aclrtStream* stream, uint32_t, uint32_t flag) {
  if (flag & ~(ACL_STREAM_FAST_LAUNCH | ACL_STREAM_FAST_SYNC)) unsupported("a stream with the flags 0x%x", flag);
  return create_stream("aclrtCreateStreamWithConfig", stream);
}
aclError aclrtDestroyStream(aclrtStream stream) { return destroy_stream("aclrtDestroyStream", stream, true); }
aclError aclrtDestroyStreamForce(aclrtStream stream) {
  return destroy_stream("aclrtDestroyStreamForce", stream, false);
}

aclError aclrtSynchronizeStream(aclrtStream stream) { return wait_for_stream("aclrtSynchronizeStream", stream); }
aclError aclrtSynchronizeStreamWithTimeout(aclrtStream stream, int32_t) {
  return wait_for_stream("aclrtSynchronizeStreamWithTimeout", stream);
}
aclError aclrtStreamQuery(aclrtStream stream, aclrtStreamStatus* status) {
  return wait_for_stream("aclrtStreamQuery", stream) ?: give(status, ACL_STREAM_STATUS_COMPLETE);
}

aclError aclrtCreateEvent(aclrtEvent* event) { return create_event("aclrtCreateEvent", event); }
aclError aclrtCreateEventWithFlag(aclrtEvent* event, uint32_t flag) {
  if (flag & ~(ACL_EVENT_SYNC | ACL_EVENT_CAPTURE_STREAM_PROGRESS | ACL_EVENT_TIME_LINE)) {
    unsupported("an event with the flags 0x%x", flag);
  }
  return create_event("aclrtCreateEventWithFlag", event);
}
aclError aclrtCreateEventExWithFlag(aclrtEvent* event, uint32_t flag) { return aclrtCreateEventWithFlag(event, flag); }

aclError aclrtDestroyEvent(aclrtEvent event) {
  const HostLock lock;
  const Site site = here("aclrtDestroyEvent");
  EventHandle* handle = event ? live_handle<EventHandle>(site, event, "bad-free") : nullptr;
  if (!handle) return noted(ACL_ERROR_INVALID_PARAM);
  handle->destroyed = site;
  return ACL_SUCCESS;
}

aclError aclrtRecordEvent(aclrtEvent event, aclrtStream stream) {
  return on_stream("aclrtRecordEvent", event, stream, [](EventHandle& recorded, Stream& on) {
    recorded.tasks_before = on.add_task(0).number;
    recorded.recorded = on.clock();
    recorded.is_recorded = true;
  });
}

// No call that begins a capture is modelled, so no stream is in one.
aclError aclmdlRICaptureGetInfo(aclrtStream stream, aclmdlRICaptureStatus* status, aclmdlRI* modelRI) {
  const HostLock lock;
  aclError error = ACL_SUCCESS;
  stream_of(here("aclmdlRICaptureGetInfo"), stream, error);
  if (status) *status = ACL_MODEL_RI_CAPTURE_STATUS_NONE;
  if (modelRI) *modelRI = nullptr;
  return status || modelRI ? error : noted(ACL_ERROR_INVALID_PARAM);
}

aclError aclrtResetEvent(aclrtEvent event, aclrtStream stream) {
  return on_stream("aclrtResetEvent", event, stream, [](EventHandle& reset, Stream&) { reset = {}; });
}

aclError aclrtStreamWaitEvent(aclrtStream stream, aclrtEvent event) {
  return on_stream("aclrtStreamWaitEvent", event, stream,
                   [](EventHandle& awaited, Stream& waiting) { waiting.wait_for(awaited.recorded); });
}

aclError aclrtSynchronizeEvent(aclrtEvent event) { return wait_for_event("aclrtSynchronizeEvent", event); }
aclError aclrtSynchronizeEventWithTimeout(aclrtEvent event, int32_t) {
  return wait_for_event("aclrtSynchronizeEventWithTimeout", event);
}
aclError aclrtQueryEventStatus(aclrtEvent event, aclrtEventRecordedStatus* status) {
  return wait_for_event("aclrtQueryEventStatus", event) ?: give(status, ACL_EVENT_RECORDED_STATUS_COMPLETE);
}

aclError aclrtEventElapsedTime(float* ms, aclrtEvent startEvent, aclrtEvent endEvent) {
  const HostLock lock;
  const Site site = here("aclrtEventElapsedTime");
  const auto* start = live_handle<EventHandle>(site, startEvent);
  const auto* end = live_handle<EventHandle>(site, endEvent);
  if (!start || !end) return noted(ACL_ERROR_INVALID_PARAM);
  if (!start->is_recorded || !end->is_recorded) return noted(ACL_ERROR_RT_EVENT_TIMESTAMP_INVALID);
  const uint64_t tasks = std::max(end->tasks_before, start->tasks_before + 1) - start->tasks_before;
  return give(ms, static_cast<float>(tasks) * kMillisecondsForATask);
}
