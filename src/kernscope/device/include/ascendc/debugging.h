// Printing and dumping.
#pragma once

#include <cstdio>

#include "ascendc/assertions.h"
#include "kernscope/builtins.h"
#ifndef KERNSCOPE_TOOLKIT  // which has its own tensors
#include "ascendc/tensors.h"
#endif

namespace kernscope::printing {

template <class T>
static void dump_elements(const char* api, const Place& start, uint64_t stated_size, uint32_t desc, uint32_t offset,
                          uint32_t count, const AscendC::ShapeInfo& shape = {0, nullptr}) {
  if (dumps_on)
    dump(api, {start, dtype_of<T>, sizeof(T), desc, count, offset, stated_size, shape.shapeDim, shape.shape});
}

template <class T>
static void dump_pointer(const char* api, Space space, T* input, uint32_t desc, uint32_t count) {
  dump_elements<T>(api, place_of(reinterpret_cast<uint64_t>(input), space), UINT64_MAX, desc, 0, count);
}

}  // namespace kernscope::printing

// Kernels and their host code share one file and one `printf`. No overload can win over the C library's for a call
// with only a format, so the name is replaced.
template <class... Args>
static int kernscope_printf(const char* format, Args... args) {
  namespace printing = kernscope::printing;
  if (kernscope::on_host()) return std::printf(format, printing::promoted(args)...);
  if (printing::dumps_on) printing::print("printf", format, {printing::Argument::of(args)...});
  return 0;
}
#define printf(...) kernscope_printf(__VA_ARGS__)

namespace std {
using ::kernscope_printf;
}
namespace cce {
using ::kernscope_printf;
}

namespace __asc_aicore {

using ::kernscope_printf;

template <class... Args>
static void PRINTF(const char* fmt, Args... args) {
  printf(fmt, args...);
}

#define KERNSCOPE_DUMP(name, space)                                                            \
  template <class T>                                                                           \
  static void name(T* input, uint32_t desc, uint32_t dump_size) {                              \
    kernscope::printing::dump_pointer(#name, kernscope::Space::space, input, desc, dump_size); \
  }
KERNSCOPE_DUMP(asc_dump, UB)
KERNSCOPE_DUMP(asc_dump_gm, GM)
KERNSCOPE_DUMP(asc_dump_ubuf, UB)
KERNSCOPE_DUMP(asc_dump_l1buf, L1)
KERNSCOPE_DUMP(asc_dump_cbuf, L0C)
#undef KERNSCOPE_DUMP

static inline void asc_time_stamp(uint32_t desc_id) {
  namespace printing = kernscope::printing;
  if (printing::dumps_on && printing::time_stamps_on) printing::time_stamp("PrintTimeStamp", desc_id);
}

// These mark a stretch for the vendor's profiler, and change no result.
inline void asc_prof_start() {}
inline void asc_prof_stop() {}
#define TRACE_START(...) static_cast<void>(0)
#define TRACE_STOP(...) static_cast<void>(0)

}  // namespace __asc_aicore
using namespace __asc_aicore;

namespace AscendC {

using ::kernscope_printf;
using __asc_aicore::PRINTF;

template <class T>
static void DumpTensor(const LocalTensor<T>& tensor, uint32_t desc, uint32_t dumpSize,
                       const ShapeInfo& shapeInfo = {0, nullptr}) {
  kernscope::printing::dump_elements<T>("DumpTensor", kernscope::place_in(tensor), tensor.GetSize(), desc, 0, dumpSize,
                                        shapeInfo);
}

template <class T>
static void DumpTensor(const GlobalTensor<T>& tensor, uint32_t desc, uint32_t dumpSize,
                       const ShapeInfo& shapeInfo = {0, nullptr}) {
  kernscope::printing::dump_elements<T>("DumpTensor", kernscope::place_in(tensor), tensor.GetSize(), desc, 0, dumpSize,
                                        shapeInfo);
}

template <class T>
static void DumpAccChkPoint(const LocalTensor<T>& tensor, uint32_t index, uint32_t countOff, uint32_t dumpSize) {
  kernscope::printing::dump_elements<T>("DumpAccChkPoint", kernscope::place_in(tensor), tensor.GetSize(), index,
                                        countOff, dumpSize);
}

template <class T>
static void DumpAccChkPoint(const GlobalTensor<T>& tensor, uint32_t index, uint32_t countOff, uint32_t dumpSize) {
  kernscope::printing::dump_elements<T>("DumpAccChkPoint", kernscope::place_in(tensor), tensor.GetSize(), index,
                                        countOff, dumpSize);
}

static inline void PrintTimeStamp(uint32_t descId) { asc_time_stamp(descId); }

inline void MetricsProfStart() {}
inline void MetricsProfStop() {}

}  // namespace AscendC
