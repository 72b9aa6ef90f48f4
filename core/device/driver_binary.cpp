#include "device/driver_binary.h"

#include <elf.h>

#include <cstdint>
#include <cstring>

namespace clyde {

std::string_view findPtx(std::string_view binary)
{
    const std::string_view text = binary.substr(0, binary.find('\0'));
    return text.find("\n.target sm_") == text.npos ? "" : text;
}

std::string_view findBitcode(std::string_view binary)
{
    constexpr std::uint32_t enterBlock = 1;
    constexpr std::uint32_t stringTable = 23;
    const std::size_t start = binary.find("BC\xC0\xDE");
    if (start == binary.npos)
        return {};
    // A module is a run of blocks, each behind a word that names it and one that counts its words.
    std::size_t end = start + 4;
    for (std::uint32_t head[2]; binary.size() - end >= sizeof head;) {
        std::memcpy(head, binary.data() + end, sizeof head);
        const std::size_t size = sizeof head + 4 * std::size_t(head[1]);
        if ((head[0] & 3) != enterBlock || size > binary.size() - end)
            break;
        end += size;
        if ((head[0] >> 2 & 0xFF) == stringTable)
            break;
    }
    return end == start + 4 ? "" : binary.substr(start, end - start);
}

std::vector<std::string_view> findNativeCode(std::string_view binary)
{
    constexpr std::string_view magic = ELFMAG "\2\1";
    std::vector<std::string_view> images;
    for (std::size_t start = binary.find(magic); start != binary.npos; start = binary.find(magic, start + 1)) {
        const std::string_view rest = binary.substr(start);
        Elf64_Ehdr header;
        if (rest.size() < sizeof header)
            break;
        std::memcpy(&header, rest.data(), sizeof header);
        const std::size_t tableSize = std::size_t(header.e_shnum) * header.e_shentsize;
        // Some linkers put sections after their table, and readers ignore what follows an image.
        if (header.e_machine != EM_NONE && header.e_shoff <= rest.size() && tableSize <= rest.size() - header.e_shoff)
            images.push_back(rest.substr(0, rest.find(magic, header.e_shoff + tableSize)));
    }
    return images;
}

} // namespace clyde
