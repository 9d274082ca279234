// The constants of the running program, as its files' symbol tables give them.
#pragma once

#include <cstdint>
#include <optional>

namespace kernscope {

struct Constant {
  uint64_t address;
  uint64_t bytes;
};

// The read-only object that holds `address`.
std::optional<Constant> constant_at(uint64_t address);

}  // namespace kernscope
