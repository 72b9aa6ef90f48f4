#include "data/formats/codecs.h"

#include "base/units.h"
#include "data/formats/fitting.h"

#include <png.h>

#include <csetjmp>
#include <cstdio>
#include <cstring>

#include <jpeglib.h>

#include <jerror.h>

namespace clyde {
namespace {

constexpr std::uint64_t maxPixels = 1 << 30;

/// Both libraries report an error by jumping out of the call.
struct CodecTrap {
    std::jmp_buf target{};
    char message[JMSG_LENGTH_MAX] = {};

    /// `calls` must hold nothing that needs a destructor.
    template <typename Calls>
    Result<> run(const Calls& calls)
    {
        if (setjmp(target) != 0)
            return fail("the picture is damaged or of an unknown kind ({})", message);
        calls();
        return {};
    }
};

[[noreturn]] void leavePng(png_structp png, png_const_charp message)
{
    auto& trap = *static_cast<CodecTrap*>(png_get_error_ptr(png));
    std::snprintf(trap.message, sizeof trap.message, "%s", message);
    std::longjmp(trap.target, 1);
}

void ignorePngWarning(png_structp, png_const_charp) {}

void takePngBytes(png_structp png, png_bytep to, std::size_t size)
{
    auto& rest = *static_cast<std::string_view*>(png_get_io_ptr(png));
    if (size > rest.size())
        png_error(png, "the file is truncated");
    std::memcpy(to, rest.data(), size);
    rest.remove_prefix(size);
}

unsigned char* pictureRow(const Picture& picture, std::size_t row)
{
    return reinterpret_cast<unsigned char*>(picture.samples.data() + row * picture.rowSize());
}

Result<Picture> decodePng(std::string_view file)
{
    CodecTrap trap;
    png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, &trap, leavePng, ignorePngWarning);
    png_infop info = png_create_info_struct(png);
    Picture picture;
    int passes = 0;
    const auto readHeader = [&] {
        png_set_read_fn(png, &file, takePngBytes);
        png_read_info(png, info);
        png_set_expand(png);
        png_set_swap(png);
        passes = png_set_interlace_handling(png);
        png_read_update_info(png, info);
        picture.width = png_get_image_width(png, info);
        picture.height = png_get_image_height(png, info);
        picture.channels = png_get_channels(png, info);
        picture.sampleSize = png_get_bit_depth(png, info) / 8;
    };
    const auto readRows = [&] {
        for (int pass = 0; pass < passes; ++pass)
            for (std::size_t row = 0; row < picture.height; ++row)
                png_read_row(png, pictureRow(picture, row), nullptr);
    };
    const Result<> result =
        trap.run(readHeader).and_then([&] { return picture.allocate(); }).and_then([&] { return trap.run(readRows); });
    png_destroy_read_struct(&png, &info, nullptr);
    return result.map([&] { return picture; });
}

[[noreturn]] void leaveJpeg(j_common_ptr jpeg)
{
    auto& trap = *static_cast<CodecTrap*>(jpeg->client_data);
    jpeg->err->format_message(jpeg, trap.message);
    std::longjmp(trap.target, 1);
}

Result<Picture> decodeJpeg(std::string_view file)
{
    CodecTrap trap;
    jpeg_error_mgr errors{};
    jpeg_decompress_struct jpeg{};
    jpeg.err = jpeg_std_error(&errors);
    jpeg.client_data = &trap;
    errors.error_exit = leaveJpeg;
    // After a warning about the compressed data, libjpeg would make up the missing pixels.
    errors.emit_message = [](j_common_ptr common, int level) {
        if (level < 0 && common->err->msg_code != JWRN_EXTRANEOUS_DATA && common->err->msg_code != JWRN_JFIF_MAJOR)
            leaveJpeg(common);
    };
    Picture picture;
    const auto readHeader = [&] {
        jpeg_create_decompress(&jpeg);
        jpeg_mem_src(&jpeg, reinterpret_cast<const unsigned char*>(file.data()), file.size());
        jpeg_read_header(&jpeg, TRUE);
        jpeg.out_color_space = jpeg.num_components == 1 ? JCS_GRAYSCALE : JCS_RGB;
        picture.width = jpeg.image_width;
        picture.height = jpeg.image_height;
        picture.channels = jpeg.num_components == 1 ? 1 : 3;
    };
    const auto readRows = [&] {
        jpeg_start_decompress(&jpeg);
        while (jpeg.output_scanline < picture.height) {
            JSAMPROW row = pictureRow(picture, jpeg.output_scanline);
            jpeg_read_scanlines(&jpeg, &row, 1);
        }
    };
    const Result<> result =
        trap.run(readHeader).and_then([&] { return picture.allocate(); }).and_then([&] { return trap.run(readRows); });
    jpeg_destroy_decompress(&jpeg);
    return result.map([&] { return picture; });
}

} // namespace

Result<> Picture::allocate()
{
    if (std::uint64_t(width) * height > maxPixels)
        return fail("the picture is {} x {}, and the limit is {}", width, height, formatCount(maxPixels, "pixel"));
    samples = CLYDE_TRY(allocateContents(rowSize() * height));
    return {};
}

Result<Picture> decodePicture(std::string_view file)
{
    if (file.starts_with("\x89PNG"))
        return decodePng(file);
    if (file.starts_with("\xFF\xD8"))
        return decodeJpeg(file);
    return fail("it is neither a PNG nor a JPEG picture");
}

Result<> encodePng(const Picture& picture, const ByteSink& sink)
{
    CodecTrap trap;
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, &trap, leavePng, ignorePngWarning);
    png_infop info = png_create_info_struct(png);
    const auto put = [](png_structp writer, png_bytep bytes, std::size_t size) {
        (*static_cast<const ByteSink*>(png_get_io_ptr(writer)))({reinterpret_cast<const char*>(bytes), size});
    };
    const Result<> result = trap.run([&] {
        constexpr int kinds[] = {PNG_COLOR_TYPE_GRAY, PNG_COLOR_TYPE_GA, PNG_COLOR_TYPE_RGB, PNG_COLOR_TYPE_RGBA};
        png_set_write_fn(png, const_cast<ByteSink*>(&sink), put, [](png_structp) {});
        png_set_IHDR(png, info, picture.width, picture.height, picture.sampleSize == 1 ? 8 : 16,
                     kinds[picture.channels - 1], PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT,
                     PNG_FILTER_TYPE_DEFAULT);
        png_set_compression_level(png, 2);
        png_set_filter(png, 0, PNG_FILTER_UP);
        png_write_info(png, info);
        png_set_swap(png);
        for (std::size_t row = 0; row < picture.height; ++row)
            png_write_row(png, pictureRow(picture, row));
        png_write_end(png, nullptr);
    });
    png_destroy_write_struct(&png, &info);
    return result;
}

} // namespace clyde
