#include "support/constants.h"

#include <dlfcn.h>
#include <link.h>

#include <fstream>
#include <vector>

namespace kernscope {
namespace {

template <class Entry>
std::vector<Entry> read_table(std::ifstream& file, uint64_t offset, uint64_t count) {
  std::vector<Entry> entries(count);
  file.seekg(offset).read(reinterpret_cast<char*>(entries.data()), count * sizeof(Entry));
  return entries;
}

}  // namespace

std::optional<Constant> constant_at(uint64_t address) {
  Dl_info info;
  link_map* module;
  if (!dladdr1(reinterpret_cast<void*>(address), &info, reinterpret_cast<void**>(&module), RTLD_DL_LINKMAP)) return {};
  // The loader knows exported symbols alone.
  std::ifstream file(*module->l_name ? module->l_name : "/proc/self/exe", std::ios::binary);
  const Elf64_Ehdr header = read_table<Elf64_Ehdr>(file, 0, 1)[0];
  const std::vector<Elf64_Shdr> sections = read_table<Elf64_Shdr>(file, header.e_shoff, header.e_shnum);
  for (const Elf64_Shdr& table : sections) {
    if (table.sh_type != SHT_SYMTAB) continue;
    for (const Elf64_Sym& symbol : read_table<Elf64_Sym>(file, table.sh_offset, table.sh_size / sizeof(Elf64_Sym))) {
      const uint64_t start = module->l_addr + symbol.st_value;
      if (ELF64_ST_TYPE(symbol.st_info) != STT_OBJECT || address - start >= symbol.st_size) continue;
      if (symbol.st_shndx >= sections.size() || sections[symbol.st_shndx].sh_flags & SHF_WRITE) continue;
      return Constant{start, symbol.st_size};
    }
  }
  return {};
}

}  // namespace kernscope
