#include "profiler/absent_calls.hpp"

#include <link.h>
#include <sys/mman.h>
#include <unistd.h>
#include <algorithm>
#include <span>
#include <string_view>
#include <vector>
#include "profiler/counters.hpp"

namespace hopmark::profiler {
namespace {

const Elf64_Phdr* segment_of(const dl_phdr_info& file, Elf64_Word type) {
  const std::span segments(file.dlpi_phdr, file.dlpi_phnum);
  const auto found = std::ranges::find(segments, type, &Elf64_Phdr::p_type);
  return found != segments.end() ? &*found : nullptr;
}

// 0 if the file's dynamic section has none.
Word dynamic_entry(const dl_phdr_info& file, Elf64_Sxword tag) {
  const Elf64_Phdr* section = segment_of(file, PT_DYNAMIC);
  if (section == nullptr) return 0;
  const auto* entry = value_of<const Elf64_Dyn*>(file.dlpi_addr + section->p_vaddr);
  while (entry->d_tag != DT_NULL && entry->d_tag != tag) ++entry;
  return entry->d_tag == tag ? entry->d_un.d_val : 0;
}

// The loader has added the file's base to these, unless the section is read-only.
template <class T>
const T* dynamic_table(const dl_phdr_info& file, Elf64_Sxword tag) {
  const Word address = dynamic_entry(file, tag);
  return value_of<const T*>(address < file.dlpi_addr ? address + file.dlpi_addr : address);
}

// The loader makes the whole pages of one segment read-only once it has filled them in.
void clear_word(const dl_phdr_info& file, Word address) {
  const auto page_of = [](Word place) { return place & -static_cast<Word>(getpagesize()); };
  const Elf64_Phdr* sealed = segment_of(file, PT_GNU_RELRO);
  const Word start = sealed != nullptr ? file.dlpi_addr + sealed->p_vaddr : 0;
  const bool is_sealed =
      sealed != nullptr && address >= page_of(start) && address < page_of(start + sealed->p_memsz);
  void* page = value_of<void*>(page_of(address));
  if (is_sealed && mprotect(page, 1, PROT_READ | PROT_WRITE) != 0) return;
  *value_of<Word*>(address) = 0;
  if (is_sealed) mprotect(page, 1, PROT_READ);
}

int clear_weak_references(dl_phdr_info* loaded, std::size_t /*size*/, void* names) {
  const dl_phdr_info& file = *loaded;
  const auto& absent = *static_cast<const std::vector<std::string_view>*>(names);
  // With text relocations, a reference may lie in code.
  if (dynamic_entry(file, DT_RELA) == 0 || (dynamic_entry(file, DT_FLAGS) & DF_TEXTREL) != 0)
    return 0;
  const auto* symbols = dynamic_table<Elf64_Sym>(file, DT_SYMTAB);
  const auto* strings = dynamic_table<char>(file, DT_STRTAB);
  const std::span relocations(dynamic_table<Elf64_Rela>(file, DT_RELA),
                              dynamic_entry(file, DT_RELASZ) / sizeof(Elf64_Rela));
  // The first so many name no symbol.
  for (const Elf64_Rela& each : relocations.subspan(dynamic_entry(file, DT_RELACOUNT))) {
    const Elf64_Sym& symbol = symbols[ELF64_R_SYM(each.r_info)];
    if (ELF64_ST_BIND(symbol.st_info) != STB_WEAK || symbol.st_shndx != SHN_UNDEF) continue;
    std::string_view name = strings + symbol.st_name;
    if (name.starts_with("PMPI")) name.remove_prefix(1);
    if (std::ranges::count(absent, name) > 0) clear_word(file, file.dlpi_addr + each.r_offset);
  }
  return 0;
}

}  // namespace

void hide_absent_calls(const void* caller) {
  std::vector<std::string_view> absent;
  for (const char* name : call_names) {
    if (next_symbol(name, caller) == nullptr) absent.emplace_back(name);
  }
  if (!absent.empty()) dl_iterate_phdr(clear_weak_references, &absent);
}

}  // namespace hopmark::profiler
