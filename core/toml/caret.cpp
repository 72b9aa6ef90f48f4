#include "toml/caret.h"

#include "toml/limits.h"

#include <algorithm>

namespace clyde {
namespace {

class CaretFinder {
public:
    explicit CaretFinder(std::string_view before) : m_text(before) {}

    TomlCaret find()
    {
        for (std::size_t at = 0; at < m_text.size(); ++at) {
            const char c = m_text[at];
            if (c == '#' && (at = m_text.find('\n', at) - 1) >= m_text.size())
                return {Role::Comment};
            if (c == '"' || c == '\'')
                at = takeString(at);
            else if (c != '#')
                take(c);
        }
        return m_caret;
    }

private:
    using Role = TomlCaret::Role;

    struct Bracket {
        bool isTable = false;
        std::size_t keys = 0;
    };

    /// A string that is left open ends with its line.
    std::size_t takeString(std::size_t start)
    {
        const bool isLong = m_text.substr(start, 3) == std::string(3, m_text[start]);
        const std::string_view text = isLong ? m_text : m_text.substr(0, m_text.find('\n', start));
        const std::size_t end = endOfTomlString(text, start);
        const std::string contents(text.substr(start + 1, end - start - 1));
        m_caret.isInString = end >= m_text.size();
        if (m_caret.role != Role::Value)
            m_word = contents;
        else if (!m_caret.keys.empty() && !m_caret.isInString)
            m_caret.strings[m_caret.keys.back()] = contents;
        return std::min(end, text.size() - 1);
    }

    void take(char c)
    {
        const bool isValue = m_caret.role == Role::Value;
        if (c == '\n' && m_open.empty()) {
            startKey(m_header);
        } else if (c == '[' && !isValue && m_open.empty()) {
            startKey(m_header = 0);
            m_caret.role = Role::Header;
        } else if (c == ']' && m_caret.role == Role::Header) {
            endWord();
            m_header = m_caret.keys.size();
        } else if (c == '[' || c == '{') {
            m_open.push_back({c == '{', m_caret.keys.size()});
            m_caret.role = c == '{' ? Role::Key : Role::Value;
        } else if ((c == ']' || c == '}') && !m_open.empty()) {
            startKey(m_open.back().keys);
            m_open.pop_back();
            m_caret.role = Role::Value;
        } else if (c == ',' && !m_open.empty() && m_open.back().isTable) {
            startKey(m_open.back().keys);
        } else if ((c == '.' || c == '=') && !isValue) {
            endWord();
            m_caret.role = c == '=' ? Role::Value : m_caret.role;
        } else if (!isValue && c != ' ' && c != '\t' && c != '\r') {
            m_word += c;
        }
    }

    void startKey(std::size_t depth)
    {
        m_caret.keys.resize(std::min(depth, m_caret.keys.size()));
        m_caret.role = Role::Key;
        m_word.clear();
    }

    void endWord()
    {
        if (!m_word.empty())
            m_caret.keys.push_back(std::exchange(m_word, {}));
    }

    std::string_view m_text;
    TomlCaret m_caret;
    std::vector<Bracket> m_open;
    std::size_t m_header = 0; ///< keys
    std::string m_word;
};

} // namespace

TomlCaret tomlCaretAt(std::string_view text, std::size_t offset)
{
    return CaretFinder(text.substr(0, offset)).find();
}

} // namespace clyde
