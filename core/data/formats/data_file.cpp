#include "data/formats/data_file.h"

#include "base/units.h"
#include "data/formats/fitting.h"
#include "data/formats/formats.h"
#include "data/scan.h"

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <filesystem>
#include <fstream>

namespace clyde {
namespace {

enum class Format { Npy, Npz, Table, Picture, Raw };

std::optional<Format> formatOf(const std::string& extension)
{
    if (extension == ".npy")
        return Format::Npy;
    if (extension == ".npz")
        return Format::Npz;
    if (extension == ".csv" || extension == ".tsv" || extension == ".txt")
        return Format::Table;
    if (extension == ".png" || extension == ".jpg" || extension == ".jpeg")
        return Format::Picture;
    if (extension == ".bin" || extension == ".raw")
        return Format::Raw;
    return std::nullopt;
}

/// Into memory that can become an array's contents as it is.
Result<Bytes> loadFile(const std::string& path)
{
    std::error_code error;
    const std::uint64_t size = std::filesystem::file_size(path, error);
    if (error)
        return fail("{}", std::filesystem::exists(path, error) ? "it is not a regular file" : "there is no such file");
    if (size == 0)
        return fail("it is empty");
    Bytes bytes = CLYDE_TRY(allocateContents(size));
    bytes.populate();
    std::ifstream file(path, std::ios::binary);
    if (!file.read(reinterpret_cast<char*>(bytes.data()), static_cast<std::streamsize>(size)))
        return fail("{}", file.eof() ? "it shrank while it was being read" : std::strerror(errno));
    return bytes;
}

Result<Array> readRaw(const Bytes& file, const DataRequest& request)
{
    const ElementType& type = request.type;
    if (file.size() % type.size != 0)
        return fail("it holds {}, but each {} takes {} on the device", formatCount(file.size(), "byte"), type.name,
                    type.size);
    Shape shape = CLYDE_TRY(fitElements({file.size() / type.size}, request));
    return Array{type, std::move(shape), file};
}

Result<> writeRaw(const Array& array, const ByteSink& sink)
{
    std::vector<std::byte> scratch;
    const std::uint64_t step = taskSizeOf(array.type);
    for (std::uint64_t at = 0; at < array.count(); at += step) {
        const auto bytes = array.read(at, std::min(step, array.count() - at), scratch);
        sink({reinterpret_cast<const char*>(bytes.data()), bytes.size()});
    }
    return {};
}

Result<Array> readByExtension(const std::string& path, const DataRequest& request)
{
    const std::string extension = extensionOf(path);
    const auto format = formatOf(extension);
    if (!format)
        return fail("data files end in .npy, .npz, .csv, .tsv, .txt, .png, .jpg or .bin");
    const Bytes file = CLYDE_TRY(loadFile(path));
    switch (*format) {
    case Format::Npy:
        return readNpy(file, request);
    case Format::Npz:
        return readNpz(file, request);
    case Format::Table:
        return readTable(file.text(), extension == ".tsv", request);
    case Format::Picture:
        return request.pixels ? readPictureAsImage(file.text(), request) : readPicture(file.text(), request);
    case Format::Raw:
        break;
    }
    return readRaw(file, request);
}

Result<> writeByExtension(const std::string& extension, const Array& array, const std::optional<PixelLayout>& pixels,
                          const ByteSink& sink)
{
    if (extension == ".png")
        return pixels ? writeImageAsPng(array, *pixels, sink) : writePng(array, sink);
    if (formatOf(extension) == Format::Npy)
        return writeNpy(array, sink);
    if (formatOf(extension) == Format::Table)
        return writeTable(array, extension == ".csv" ? ',' : extension == ".tsv" ? '\t' : ' ', sink);
    if (formatOf(extension) == Format::Raw)
        return writeRaw(array, sink);
    return fail("data is saved as .npy, .csv, .tsv, .txt, .png or .bin");
}

} // namespace

bool isDataFile(const std::string& path)
{
    return formatOf(extensionOf(path)).has_value();
}

Result<Array> readDataFile(const std::string& path, const DataRequest& request)
{
    return readByExtension(path, request).map_error([&path](Error error) {
        const int line = error.location.line;
        error.message = fmt::format("cannot read '{}'{}: {}", line > 0 ? fileNameOf(path) : path,
                                    line > 0 ? fmt::format(", line {}", line) : "", error.message);
        if (line > 0)
            error.location.file = path;
        return error;
    });
}

Result<> writeDataFile(const std::string& path, const Array& array, const std::optional<PixelLayout>& pixels)
{
    CLYDE_TRY(array.stored.fetch());
    return writeFile(path, [&](const ByteSink& sink) {
        return writeByExtension(extensionOf(path), array, pixels, sink).map_error([&path](const Error& error) {
            return Error{fmt::format("cannot write '{}': {}", path, error.message)};
        });
    });
}

} // namespace clyde
