#pragma once

struct ShiftPlan {
  int32_t total, perCore;
  int32_t platform[6];
};
