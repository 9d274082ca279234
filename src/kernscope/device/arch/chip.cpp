#include "arch/chip.h"

#include "arch/names.h"
#include "support/settings.h"

namespace kernscope {

Chip read_chip() {
  const auto number = [](const std::string& name) { return static_cast<uint32_t>(numeric_setting(name)); };
  const Architecture& architecture = number("architecture") == kDav3510.number ? kDav3510 : kDav2201;
  Chip read{setting("chip"), architecture, number("cube_cores"), number("vector_cores")};
  for (int space = 0; space < kSpaces; ++space) {
    const std::string name = name_of(static_cast<Space>(space));
    read.capacity[space] = number(name + ".capacity");
    read.alignment[space] = std::max(number(name + ".alignment"), 1u);
  }
  return read;
}

}  // namespace kernscope
