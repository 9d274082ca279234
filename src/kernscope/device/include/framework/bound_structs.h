// After `SetDataPtr`, what is set in a tiling struct goes straight to that buffer.
#pragma once

#include <cstring>
#include <vector>

namespace kernscope::framework {

struct BoundStruct {
  // Our tiling functions fill the library's structs without their setters.
  void flush() {
    for (size_t at = 0; at < passed_on.size(); ++at) {
      if (passed_on[at] != object[at]) buffer[at] = passed_on[at] = object[at];
    }
  }

  const char* object;
  char* buffer;
  std::vector<char> passed_on;
};
inline std::vector<BoundStruct>& bound_structs() {
  static auto& bound = *new std::vector<BoundStruct>;  // it outlives the static structs
  return bound;
}

inline void flush_bound_structs() {
  for (BoundStruct& bound : bound_structs()) bound.flush();
}

inline void unbind_struct(const void* object) {
  flush_bound_structs();
  std::erase_if(bound_structs(), [object](const BoundStruct& bound) { return bound.object == object; });
}

inline void bind_struct(const void* object, size_t size, void* buffer) {
  unbind_struct(object);
  const char* bytes = static_cast<const char*>(object);
  if (buffer) bound_structs().push_back({bytes, static_cast<char*>(buffer), {bytes, bytes + size}});
}

inline void field_was_set(const void* field, size_t size) {
  for (BoundStruct& bound : bound_structs()) {
    const size_t at = reinterpret_cast<size_t>(field) - reinterpret_cast<size_t>(bound.object);
    if (at >= bound.passed_on.size()) continue;
    memcpy(bound.buffer + at, field, size);
    memcpy(&bound.passed_on[at], field, size);
  }
}

}  // namespace kernscope::framework
