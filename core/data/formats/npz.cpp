#include "data/formats/fitting.h"
#include "data/formats/formats.h"

#include <fmt/ranges.h>
#include <zip.h>

namespace clyde {
namespace {

using Archive = std::unique_ptr<zip_t, decltype(&zip_discard)>;

Result<Archive> openArchive(const Bytes& file)
{
    zip_source_t* source = zip_source_buffer_create(file.data(), file.size(), 0, nullptr);
    Archive archive(zip_open_from_source(source, ZIP_RDONLY, nullptr), zip_discard);
    if (archive)
        return archive;
    zip_source_free(source);
    return fail("it is not a whole zip archive, as numpy.savez writes");
}

Result<zip_stat_t> chooseArray(zip_t* archive, const std::string& wanted)
{
    constexpr std::string_view suffix = ".npy";
    constexpr std::size_t mostNamed = 20;
    std::vector<std::string_view> names;
    zip_stat_t last{};
    for (zip_int64_t index = 0; index < zip_get_num_entries(archive, 0); ++index) {
        zip_stat_t entry{};
        if (zip_stat_index(archive, index, 0, &entry) != 0 || !std::string_view(entry.name).ends_with(suffix))
            continue;
        names.emplace_back(entry.name).remove_suffix(suffix.size());
        if (names.back() == wanted)
            return entry;
        last = entry;
    }
    if (names.size() == 1)
        return last;
    if (names.empty())
        return fail("it holds no array");
    return fail("it has no array named '{}'; it has '{}'{}", wanted,
                fmt::join(std::span(names).first(std::min(names.size(), mostNamed)), "', '"),
                names.size() > mostNamed ? " and more" : "");
}

} // namespace

Result<Array> readNpz(const Bytes& file, const DataRequest& request)
{
    constexpr std::uint64_t greatestRatio = 1100; // deflate cannot do better
    const Archive archive = CLYDE_TRY(openArchive(file));
    const zip_stat_t entry = CLYDE_TRY(chooseArray(archive.get(), request.name));
    if (entry.size / greatestRatio > file.size())
        return fail("'{}' is damaged: its size is impossible", entry.name);
    const std::unique_ptr<zip_file_t, decltype(&zip_fclose)> reader(zip_fopen_index(archive.get(), entry.index, 0),
                                                                    zip_fclose);
    if (!reader)
        return fail("'{}': {}", entry.name, zip_strerror(archive.get()));
    const Bytes npy = CLYDE_TRY(allocateContents(entry.size));
    char beyond = 0; // reading to the end compares the checksum
    if (zip_fread(reader.get(), npy.data(), npy.size()) != zip_int64_t(npy.size()) ||
        zip_fread(reader.get(), &beyond, 1) != 0)
        return fail("'{}' is damaged", entry.name);
    return readNpy(npy, request).map_error([&entry](const Error& error) {
        return Error{fmt::format("in '{}': {}", entry.name, error.message)};
    });
}

} // namespace clyde
