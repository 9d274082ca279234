#pragma once

struct ShiftPlan {
  int32_t total, perCore;
  int32_t platform[6];
  uint32_t selecting[2];
};
