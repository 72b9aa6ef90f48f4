#include "system/redirection.h"

#include <fmt/format.h>

#include <dlfcn.h>
#include <link.h>
#include <sys/mman.h>
#include <unistd.h>

#include <map>
#include <span>
#include <stdexcept>

namespace clyde {
namespace {

template <typename T>
T* atAddress(std::uintptr_t address)
{
    return reinterpret_cast<T*>(address); // NOLINT(performance-no-int-to-ptr)
}

/// The entry of a library's global offset table through which it calls `function`, or null.
void** findImport(const link_map& library, std::string_view function)
{
    // The loader has already made the section's addresses absolute.
    std::map<Elf64_Sxword, Elf64_Xword> dynamic;
    for (const Elf64_Dyn* entry = library.l_ld; entry->d_tag != DT_NULL; ++entry)
        dynamic[entry->d_tag] = entry->d_un.d_val;
    const auto* symbols = atAddress<const Elf64_Sym>(dynamic[DT_SYMTAB]);
    const auto* names = atAddress<const char>(dynamic[DT_STRTAB]);
    const std::span calls(atAddress<const Elf64_Rela>(dynamic[DT_JMPREL]), dynamic[DT_PLTRELSZ] / sizeof(Elf64_Rela));
    for (const Elf64_Rela& call : calls)
        if (names + symbols[ELF64_R_SYM(call.r_info)].st_name == function)
            return atAddress<void*>(library.l_addr + call.r_offset);
    return nullptr;
}

bool makeWritable(void** entry)
{
    const auto page = reinterpret_cast<std::uintptr_t>(entry) / getpagesize() * getpagesize();
    return mprotect(atAddress<void>(page), getpagesize(), PROT_READ | PROT_WRITE) == 0;
}

} // namespace

Redirection::Redirection(std::string_view libraries, const char* function, void* replacement)
{
    link_map* library = nullptr;
    dlinfo(dlopen(nullptr, RTLD_LAZY), RTLD_DI_LINKMAP, &library);
    for (; library != nullptr; library = library->l_next) {
        const bool isChosen = std::string_view(library->l_name).find(libraries) != std::string_view::npos;
        if (void** entry = isChosen ? findImport(*library, function) : nullptr) {
            m_original = dlsym(dlopen(library->l_name, RTLD_LAZY | RTLD_NOLOAD), function);
            m_entries.emplace_back(entry, *entry);
        }
    }
    if (m_original == nullptr || !std::ranges::all_of(m_entries, makeWritable, &std::pair<void**, void*>::first))
        throw std::runtime_error(fmt::format("the calls of {} to {} cannot be redirected", libraries, function));
    for (const auto& [entry, held] : m_entries)
        *entry = replacement;
}

Redirection::~Redirection()
{
    for (const auto& [entry, held] : m_entries)
        *entry = held;
}

} // namespace clyde
