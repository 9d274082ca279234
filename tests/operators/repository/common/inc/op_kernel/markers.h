#pragma once

constexpr int32_t kSharedMarker = 1000;
