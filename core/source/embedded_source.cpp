#include "source/embedded_source.h"

#include "base/text.h"
#include "source/host_layout.h"
#include "source/kernel_strings.h"

#include <algorithm>

namespace clyde {
namespace {

constexpr const char* captureAdvice = "'clyde capture' runs the program and records each kernel as it is built.";

/// The part that is on its first line.
SourceLocation locateBytes(const std::string& path, std::string_view text, std::size_t start, std::size_t end)
{
    const LineIndex lines(text);
    const std::string_view marked = text.substr(start, end - start);
    return {path, lines.lineAt(start), lines.columnAt(start),
            static_cast<int>(characterCount(marked.substr(0, marked.find_first_of("\r\n"))))};
}

Omission describeUnknowable(const std::string& path, std::string_view text, const Unknowable& unknown)
{
    constexpr int longestQuoted = 40;
    Omission omission{locateBytes(path, text, unknown.offset, unknown.offset + unknown.size), unknown.reason};
    const std::string_view rest = text.substr(unknown.offset);
    if (omission.reason.empty())
        omission.reason =
            fmt::format("the kernel's text depends on '{}{}', which is known only when {} runs",
                        rest.substr(0, byteCount(rest, std::min(omission.location.length, longestQuoted))),
                        omission.location.length > longestQuoted ? "..." : "", fileNameOf(path));
    return omission;
}

HostRange hostRangeOf(const SourceFile& file, const SourceLocation& place)
{
    const LineIndex lines(file.text);
    const int column = std::max(place.column, 1);
    return findInHost(file.embedding->stretches, lines.offsetOf(place.line, column),
                      lines.offsetOf(place.line, column + place.length));
}

} // namespace

std::optional<HostSyntax> hostSyntaxOf(const std::string& path, std::string_view text)
{
    constexpr std::size_t largestHostFile = 8 << 20; // its tokens take many times its size
    if (text.size() > largestHostFile)
        return std::nullopt;
    const std::string extension = extensionOf(path);
    if (isAmong(extension, {".py", ".pyw"}))
        return HostSyntax::Python;
    if (isAmong(extension,
                {".c", ".cc", ".cpp", ".cxx", ".c++", ".h", ".hh", ".hpp", ".hxx", ".inc", ".inl", ".m", ".mm"}) ||
        text.find("R\"") != text.npos || startsWithString(text))
        return HostSyntax::Cpp;
    return std::nullopt;
}

Result<SourceFile> sourceFrom(const std::string& path, std::string text, const std::vector<std::string>& wantedKernels)
{
    const std::optional<HostSyntax> syntax = hostSyntaxOf(path, text);
    const HostStrings strings = syntax ? findHostStrings(text, *syntax) : HostStrings{.isOpenCl = true};
    if (strings.isOpenCl)
        return SourceFile{path, std::move(text)};

    KernelStrings chosen = chooseKernelStrings(strings, *syntax, wantedKernels);
    if (chosen.refusal) {
        const Omission why = describeUnknowable(path, text, *chosen.refusal);
        return tl::unexpected(
            Error{why.reason, why.location,
                  !chosen.refusal->reason.empty()
                      ? ""
                      : fmt::format("Clyde reads a host file without running it. Write a macro's name there, and give "
                                    "its value as a define. Or else {}",
                                    captureAdvice)});
    }
    if (chosen.empty() && syntax == HostSyntax::Cpp && !strings.hasMain && !strings.isAllStrings)
        return SourceFile{path, std::move(text)};
    if (chosen.empty())
        return tl::unexpected(Error{"no string in this file holds a kernel",
                                    {path},
                                    fmt::format("If it reads its kernels from another file, open that. If it generates "
                                                "them, {}",
                                                captureAdvice)});

    MappedText laidOut = layOutAsInHost(chosen.code, text);
    std::vector<Omission> omissions;
    for (const Unknowable& unknown : chosen.leftOut)
        omissions.push_back(describeUnknowable(path, text, unknown));
    return SourceFile{
        path, std::move(laidOut.text),
        Embedding{std::move(text), std::move(laidOut.stretches), std::move(chosen.code), std::move(omissions)}};
}

bool hasKernelStrings(const std::string& path, std::string_view text)
{
    const std::optional<HostSyntax> syntax = hostSyntaxOf(path, text);
    if (!syntax || (text.find("kernel") == text.npos && text.find("KERNEL") == text.npos))
        return false;
    HostStrings strings = findHostStrings(text, *syntax);
    strings.isAllStrings = false;
    return !strings.isOpenCl && !chooseKernelStrings(strings, *syntax, {}).empty();
}

SourceFile asPassedByHost(SourceFile file)
{
    if (file.embedding) {
        file.text = file.embedding->code.text;
        file.embedding->stretches = file.embedding->code.stretches;
    }
    return file;
}

SourceLocation locateAsWritten(const SourceFile& file, const SourceLocation& place)
{
    if (!file.embedding || place.line <= 0)
        return place;
    const HostRange range = hostRangeOf(file, {{}, place.line, place.column, std::max(place.length, 1)});
    const SourceLocation found = locateBytes(file.path, file.written(), range.start, range.end);
    return {file.path, found.line, place.column > 0 ? found.column : 0, place.length > 0 ? found.length : 0};
}

std::optional<std::pair<SourceLocation, std::string>> editAsWritten(const SourceFile& file, const SourceLocation& range,
                                                                    std::string_view text)
{
    if (!file.embedding)
        return {{range, std::string(text)}};
    const HostRange bytes = hostRangeOf(file, range);
    std::optional<std::string> spelled = bytes.form.spell(text);
    if (!spelled || !bytes.isUnbroken ||
        std::string_view(file.written()).substr(bytes.start, bytes.end - bytes.start).find_first_of("\r\n") !=
            text.npos)
        return std::nullopt;
    return {{locateBytes(file.path, file.written(), bytes.start, bytes.end), std::move(*spelled)}};
}

bool isInHostCode(const SourceFile& file, const SourceLocation& place)
{
    const std::size_t offset = LineIndex(file.written()).offsetOf(place.line, place.column);
    return file.embedding && std::ranges::none_of(file.embedding->code.stretches, [offset](const Stretch& stretch) {
               return offset >= stretch.hostOffset && offset <= stretch.hostOffset + stretch.hostSize;
           });
}

} // namespace clyde
