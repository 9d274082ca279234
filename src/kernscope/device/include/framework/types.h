// The sizes and names of data types and formats.
#pragma once

#include <initializer_list>

#include "framework/status.h"

namespace ge {

using float32_t = float;
using float64_t = double;
inline constexpr int64_t UNKNOWN_DIM = -1;
inline constexpr int64_t UNKNOWN_DIM_NUM = -2;
inline const std::vector<int64_t> UNKNOWN_SHAPE = {UNKNOWN_DIM};
inline const std::vector<int64_t> UNKNOWN_RANK = {UNKNOWN_DIM_NUM};
inline constexpr int32_t kDataTypeSizeBitOffset = 1000;
inline constexpr uint32_t kBitNumOfOneByte = 8;

// In bytes. A type of less than a byte gives its bits plus the offset, and one without a size gives -1.
inline int GetSizeByDataType(DataType type) {
  static const struct {
    int bits;
    std::initializer_list<DataType> types;
  } kTypesOfBits[] = {{1, {DT_UINT1}},
                      {2, {DT_INT2, DT_UINT2}},
                      {4, {DT_INT4, DT_FLOAT4_E2M1, DT_FLOAT4_E1M2, DT_HIFLOAT4}},
                      {6, {DT_FLOAT6_E3M2, DT_FLOAT6_E2M3}},
                      {8,
                       {DT_INT8, DT_UINT8, DT_BOOL, DT_QINT8, DT_QUINT8, DT_DUAL_SUB_INT8, DT_DUAL_SUB_UINT8,
                        DT_HIFLOAT8, DT_FLOAT8_E5M2, DT_FLOAT8_E4M3FN, DT_FLOAT8_E8M0}},
                      {16, {DT_FLOAT16, DT_BF16, DT_INT16, DT_UINT16, DT_QINT16, DT_QUINT16}},
                      {32, {DT_FLOAT, DT_INT32, DT_UINT32, DT_QINT32, DT_COMPLEX32}},
                      {40, {DT_DUAL}},
                      {64, {DT_DOUBLE, DT_INT64, DT_UINT64, DT_COMPLEX64, DT_RESOURCE, DT_VARIANT}},
                      {128, {DT_COMPLEX128}}};
  for (const auto& [bits, types] : kTypesOfBits) {
    for (const DataType each : types) {
      if (each == type) return bits < 8 ? kDataTypeSizeBitOffset + bits : bits / 8;
    }
  }
  return -1;
}

inline int64_t GetSizeInBytes(int64_t count, DataType type) {
  const int64_t size = GetSizeByDataType(type);
  const bool in_bits = size > kDataTypeSizeBitOffset;
  int64_t total = 0;
  if (count < 0 || size < 0 || __builtin_mul_overflow(count, size % kDataTypeSizeBitOffset, &total)) return -1;
  return in_bits ? total / 8 + (total % 8 != 0) : total;
}

// A format's number holds a primary format, a group count and the logarithm of C0.
inline int32_t GetPrimaryFormat(int32_t format) { return format & 0xff; }
inline int32_t GetSubFormat(int32_t format) { return format >> 8 & 0xffff; }
inline int32_t GetC0Format(int32_t format) { return format >> 24 & 0xf; }
inline bool HasSubFormat(int32_t format) { return GetSubFormat(format) != 0; }
inline bool HasC0Format(int32_t format) { return GetC0Format(format) != 0; }
inline int64_t GetC0Value(int32_t format) { return HasC0Format(format) ? 1 << (GetC0Format(format) - 1) : -1; }

inline const char* GetFormatName(Format format) {
  const char* macro = kernscope_name_of(format);
  return macro ? macro + sizeof "FORMAT" : "UNKNOWN";
}

class TypeUtils {
 public:
  static std::string DataTypeToSerialString(DataType type) {
    const char* macro = kernscope_name_of(type);
    return type == DT_BF16 ? "DT_BFLOAT16" : macro ? macro : "UNDEFINED";
  }
  static std::string FormatToSerialString(Format format) {
    return kernscope_name_of(format) ? GetFormatName(format) : "RESERVED";
  }
  static DataType SerialStringToDataType(const std::string& name) {
    for (int number = 0; number < DT_MAX; ++number) {
      if (DataTypeToSerialString(DataType(number)) == name) return DataType(number);
    }
    return DT_UNDEFINED;
  }
  static Format SerialStringToFormat(const std::string& name) {
    for (int number = 0; number < FORMAT_END; ++number) {
      if (FormatToSerialString(Format(number)) == name) return Format(number);
    }
    return FORMAT_RESERVED;
  }
  static AscendString DataTypeToAscendString(DataType type) { return DataTypeToSerialString(type).c_str(); }
  static AscendString FormatToAscendString(Format format) { return FormatToSerialString(format).c_str(); }
  static bool GetDataTypeLength(DataType type, uint32_t& length) {
    const int size = GetSizeByDataType(type);
    if (size > 0) length = size;
    return size > 0;
  }
};

}  // namespace ge
