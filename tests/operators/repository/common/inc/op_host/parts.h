#pragma once

#include <cstdint>

int64_t FromCommon();
int64_t FromSibling();
int64_t FromOtherChip();
int64_t FromBrokenFile();
int64_t FromLibrary();
int64_t FromNowhere();
extern int64_t absentTable[4];
