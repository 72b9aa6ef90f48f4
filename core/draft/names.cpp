#include "draft/names.h"

#include "base/text.h"

#include <cctype>
#include <span>
#include <string>

namespace clyde::drafting {
namespace {

/// "maxIter2" and "max_iter" both give " max iter ".
std::string wordsOfName(std::string_view path)
{
    std::string words = " ";
    for (std::size_t i = 0; i < path.size(); ++i) {
        const auto c = static_cast<unsigned char>(path[i]);
        if (i > 0 && std::isupper(c) && std::islower(static_cast<unsigned char>(path[i - 1])))
            words += ' ';
        words += std::isalpha(c) ? path[i] : ' ';
    }
    return lowerCase(words) + ' ';
}

std::string_view lastPart(std::string_view path)
{
    return path.substr(path.rfind('.') + 1);
}

/// Whether the words hold one of the patterns, which '|' separates. A blank in a pattern is the edge of a word.
bool mentions(const std::string& words, std::string_view patterns)
{
    const std::size_t bar = patterns.find('|');
    return words.find(patterns.substr(0, bar)) != std::string::npos ||
           (bar != std::string_view::npos && mentions(words, patterns.substr(bar + 1)));
}

struct NamedSetting {
    std::string_view patterns;
    Setting setting;
};

std::optional<Setting> findSetting(std::span<const NamedSetting> table, std::string_view path)
{
    const std::string words = wordsOfName(lastPart(path));
    for (const NamedSetting& row : table)
        if (mentions(words, row.patterns))
            return row.setting;
    return std::nullopt;
}

std::optional<Setting> findIntegerSetting(std::string_view path)
{
    static const NamedSetting table[] = {
        {"iter|repeat| reps |loops", {100, 1, 1000, 1}},
        {"steps| octave|passes", {8, 1, 64, 1}},
        {"seed", {42, 1, 100, 1}},
        {"radius| halo | half |border| pad", {2, 0, 16, 1}},
        {"filter|mask w|mask h|mask s| kernel|window| ksize | taps ", {5, 1, 15, 2}},
        {"bins |bucket|clusters|classes", {16, 1, 256, 1}},
        {"channels|components", {4, 1, 4, 1}},
        {" tile| block s|blocksize|chunk| per ", {16, 1, 64, 1}},
        {"thresh", {100, 0, 127, 1}},
        {"shift| bit|level| pass |stage|flag| mode |enable| dir", {1, 0, 7, 1}},
    };
    return findSetting(table, path);
}

} // namespace

Meaning meaningOfInteger(std::string_view path)
{
    const std::string words = wordsOfName(lastPart(path).size() == 1 ? path : lastPart(path));
    const bool isSize = mentions(words, " n |size| dim| len|count| num|total|elem|items| res |resolution|extent|shape");
    if (findIntegerSetting(path))
        return Meaning::Setting;
    if (mentions(words, "offset| off | start| base | first | begin"))
        return Meaning::Offset;
    if (mentions(words, "stride|pitch| ld | lda | ldb | ldc | step | nb | inc | incx | incy "))
        return Meaning::Pitch;
    if (mentions(words, "width|cols |columns| w | nx |dimx|xdim|sizex|xsize") || (isSize && mentions(words, " x ")))
        return Meaning::Width;
    if (mentions(words, "height|rows | h | ny |dimy|ydim|sizey|ysize") || (isSize && mentions(words, " y ")))
        return Meaning::Height;
    if (mentions(words, "depth|slices|layers| nz |dimz|zdim|sizez|zsize") || (isSize && mentions(words, " z ")))
        return Meaning::Depth;
    return isSize ? Meaning::Count : Meaning::Unknown;
}

Setting settingOfInteger(std::string_view path)
{
    const Meaning meaning = meaningOfInteger(path);
    if (meaning == Meaning::Offset || meaning == Meaning::Pitch)
        return {1, meaning == Meaning::Offset ? 0 : 1, 16, 1};
    return findIntegerSetting(path).value_or(Setting{3, 1, 16, 1});
}

Setting settingOfFloat(std::string_view path)
{
    static const NamedSetting table[] = {
        {" eps|soften| tol", {0.001, 0, 0.1, 0.001}},
        {" dt | dx | dy | dz |delta| step|timestep| rate | lr ", {0.01, 0, 0.1, 0.001}},
        {"gamma", {2.2, 0.1, 5, 0.1}},
        {"sigma|radius", {1.5, 0.1, 8, 0.1}},
        {"angle|theta|phase", {0.5, 0, 6.28, 0.01}},
        {" xmin | ymin | x min| y min| min x| min y| left | bottom ", {-1.5, -2, 2, 0.01}},
        {" xmax | ymax | x max| y max| max x| max y| right | top ", {1.5, -2, 2, 0.01}},
        {" min| lo | low", {0.25, 0, 1, 0.01}},
        {" max| hi | high| upper", {0.75, 0, 1, 0.01}},
        {"thresh| t |mix|blend|beta|weight|damp|decay|amount|prob|opacity|cent", {0.5, 0, 1, 0.01}},
    };
    return findSetting(table, path).value_or(Setting{2.0, 0, 10, 0.1});
}

bool soundsLikeOutput(std::string_view name)
{
    return mentions(wordsOfName(name), " out| dst| dest| res | result| sum|total|hist| bins |count| acc ");
}

} // namespace clyde::drafting
