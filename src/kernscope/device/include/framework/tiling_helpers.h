// Two helpers that most tiling of the operator libraries starts with.
#pragma once

#include "framework/prelude.h"

namespace Ops::Base {

inline bool IsRegbaseSocVersion(const gert::ExtendedKernelContext*) {
  return platform_ascendc::PlatformAscendC(nullptr).GetCurNpuArch() == NpuArch::DAV_3510;
}

// A template, so that it gives way to the one that the atvoss library defines.
template <class = void>
const gert::Shape& EnsureNotScalar(const gert::Shape& shape) {
  static const gert::Shape kOneElement{1};
  return shape.IsScalar() ? kOneElement : shape;
}

}  // namespace Ops::Base
