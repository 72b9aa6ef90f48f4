#include "export/host_text.h"

#include "base/text.h"

#include <fmt/ranges.h>

#include <cctype>

namespace clyde::host {
namespace {

constexpr std::string_view cppWords =
    " alignas alignof and and_eq asm auto bitand bitor bool break case catch char char8_t char16_t char32_t class "
    "co_await co_return co_yield compl concept const const_cast consteval constexpr constinit continue decltype "
    "default "
    "delete do double dynamic_cast else enum errno explicit export extern false float for friend goto if inline int "
    "linux long mutable namespace new noexcept not not_eq nullptr operator or or_eq private protected public register "
    "reinterpret_cast requires return short signed sizeof static static_assert static_cast stderr stdin stdout struct "
    "switch template this thread_local throw true try typedef typeid typename typeof union unix unsigned using virtual "
    "void volatile wchar_t while xor xor_eq ";
constexpr std::string_view pythonWords = " abs as assert async await bool def del elif except False finally from "
                                         "global import in int is lambda len math max "
                                         "min None nonlocal np open pass pow raise range str sys True with yield ";
constexpr std::string_view ownWords =
    " binary bytes_of check Check choose_device cl code compute_formula context copy_1d_image create_image defines "
    "device divide_down divide_up EOF FILE find_kernel Half Halves i Int128 make_1d_array nearest NULL options pair_of "
    "passed power program queue read_data read_file remainder round_up run run_and_report show size_in_bytes source "
    "std sum to_half uniform units wanted_device Watch ";

bool isAmong(std::string_view words, const std::string& name)
{
    return words.find(' ' + name + ' ') != std::string_view::npos;
}

std::string asIdentifier(std::string_view wish)
{
    std::string name;
    for (const unsigned char c : wish)
        name += std::isalnum(c) != 0 ? char(c) : '_';
    // Such starts belong to the compiler and to OpenCL.
    return std::isalpha(name[0]) == 0 || lowerCase(name).starts_with("cl_") ? "my_" + name : name;
}

} // namespace

void Text::close(std::string_view afterBrace)
{
    m_depth -= m_indents.back();
    m_indents.pop_back();
    if (m_text.ends_with("\n\n"))
        m_text.pop_back();
    say({"}}{}", ""}, afterBrace);
}

void Text::addLines(std::string_view lines)
{
    const LineIndex index(lines);
    for (int number = 1; number <= index.lineCount(); ++number)
        if (!index.line(number).empty())
            m_text.append(std::size_t(4) * m_depth, ' ').append(index.line(number)).append(1, '\n');
}

void Text::blankLine()
{
    if (!m_text.ends_with("\n\n") && !m_text.ends_with("{\n") && !m_text.ends_with(":\n"))
        m_text += '\n';
}

void Text::heading(std::string_view comment)
{
    blankLine();
    say({"// {}", "# {}"}, commentable(comment));
}

std::string Names::variable(std::string_view wish)
{
    return claim(lowerCase(asIdentifier(wish)));
}

std::string Names::type(std::string_view wish)
{
    const std::string name = asIdentifier(wish);
    return claim(upperCase(name.substr(0, 1)) + name.substr(1));
}

std::string Names::claim(const std::string& wish)
{
    const bool isReserved = isAmong(cppWords, wish) || isAmong(pythonWords, wish) || isAmong(ownWords, wish);
    std::string name = isReserved ? wish + '_' : wish;
    while (!m_taken.insert(name).second)
        name = fmt::format("{}_{}", wish, ++m_claims.try_emplace(wish, 1).first->second);
    return name;
}

std::string memberName(const std::string& field)
{
    return isAmong(cppWords, field) ? field + '_' : field;
}

std::string stringLiteral(std::string_view text)
{
    std::string literal = "\"";
    for (const unsigned char c : text)
        literal += c >= ' ' && c <= '~' && c != '"' && c != '\\' ? std::string(1, char(c)) : fmt::format("\\{:03o}", c);
    return literal + '"';
}

std::string commentable(std::string_view text)
{
    std::string line;
    for (const unsigned char c : trimmed(text))
        if (c > ' ' || !line.ends_with(' '))
            line += c <= ' ' ? ' ' : c <= '~' && c != '\\' ? char(c) : '?';
    return line;
}

std::string upperCase(std::string_view text)
{
    std::string upper;
    for (const char c : text)
        upper += c >= 'a' && c <= 'z' ? char(c - 'a' + 'A') : c;
    return upper;
}

std::string commaList(const std::vector<std::string>& items)
{
    constexpr std::size_t longestLine = 80;
    if (std::string line = fmt::format("{}", fmt::join(items, ", ")); line.size() <= longestLine)
        return line;
    std::string lines = "\n   ";
    for (const std::string& item : items)
        lines += (lines.size() - lines.rfind('\n') + item.size() > longestLine ? "\n    " : " ") + item + ',';
    return lines + '\n';
}

} // namespace clyde::host
