#pragma once

#include "export/host_program.h"

#include <map>
#include <set>

namespace clyde::host {

/// One thing said in both languages, as format strings. An empty one is left unsaid.
struct Phrase {
    std::string_view cpp;
    std::string_view python;
};

/// Lines of host code.
class Text {
public:
    explicit Text(HostLanguage language, int depth = 0) : m_language(language), m_depth(depth) {}

    bool isCpp() const { return m_language == HostLanguage::Cpp; }
    const std::string& text() const { return m_text; }

    template <typename... Args>
    std::string format(const Phrase& phrase, const Args&... args) const
    {
        return fmt::format(fmt::runtime(isCpp() ? phrase.cpp : phrase.python), args...);
    }

    template <typename... Args>
    void say(const Phrase& phrase, const Args&... args)
    {
        addLines(format(phrase, args...));
    }

    /// Says the head of a block, which close() ends. Python has no block where its phrase is empty.
    template <typename... Args>
    void open(const Phrase& phrase, const Args&... args)
    {
        const std::string head = format(phrase, args...);
        addLines(head);
        m_indents.push_back(head.empty() ? 0 : 1);
        m_depth += m_indents.back();
    }

    void close(std::string_view afterBrace = {});
    void addLines(std::string_view lines);
    void blankLine();
    void gapBetweenDefinitions() { m_text += isCpp() ? "\n" : "\n\n"; }
    /// Starts a paragraph with a comment, which may hold any text.
    void heading(std::string_view comment);
    void append(const Text& other) { m_text += other.m_text; }

private:
    HostLanguage m_language;
    int m_depth;
    std::vector<int> m_indents;
    std::string m_text;
};

/// Gives out names that clash with neither each other, nor the language, nor the harness.
class Names {
public:
    /// In lower case, so that no macro of a header can catch it.
    std::string variable(std::string_view wish);
    std::string type(std::string_view wish);

private:
    std::string claim(const std::string& wish);

    std::set<std::string> m_taken;
    std::map<std::string, int> m_claims; ///< the last number given to each wish
};

/// A struct's field as C++ can name it.
std::string memberName(const std::string& field);
/// A string literal of both languages.
std::string stringLiteral(std::string_view text);
/// Text that is safe in a line comment.
std::string commentable(std::string_view text);
std::string upperCase(std::string_view text);
/// Items with commas between, on lines of their own if they would make a long one.
std::string commaList(const std::vector<std::string>& items);

} // namespace clyde::host
