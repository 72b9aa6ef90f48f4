#include "support/fuzz.h"

#include "support/paths.h"
#include "support/test.h"
#include "system/files.h"

#include <QDirIterator>
#include <QFile>

#include <algorithm>
#include <random>

namespace clyde::test {
namespace {

// clang-format off
const std::vector<std::string> awkwardNumbers{
    "0", "-1", "1", "2", "3", "255", "65536", "2147483647", "4294967296", "9223372036854775807",
    "-9223372036854775808", "18446744073709551615", "18446744073709551616", "1e308", "1e-400", "0.5", "0x", "nan", "inf"};
const std::vector<std::string> awkwardTexts{
    "\n", "\r\n", "\r", "\t", " ", "\\\n", "\\", "\"", "'", "\"\"\"", "(", ")", "[", "]", "[[", "]]", "{", "}", ",", ";",
    ":", ".", "=", "#", "##", "/*", "*/", "//", "<", ">", "*", "-", "|", "^", "%", "...", "\x1b[", "\xEF\xBB\xBF",
    "\xC3\xA9", "\xE2\x88\x92", "\xC2\xA0", "\xFF\xFF\xFF\xFF", "\xC3", std::string(1, '\0'), std::string(4, '\0')};
// clang-format on

class Mutator {
public:
    Mutator(const std::vector<std::string>& samples, unsigned seed) : m_samples(samples), m_random(seed) {}

    std::string next()
    {
        std::string text = pick(m_samples);
        for (std::size_t changes = 1 + below(1 + below(6)); changes > 0; --changes)
            change(text);
        return text;
    }

private:
    /// The standard's distributions differ between libraries.
    std::size_t below(std::size_t end) { return m_random() % end; }
    const std::string& pick(const std::vector<std::string>& texts) { return texts[below(texts.size())]; }

    /// Some bytes, a word or a line, as an offset and a size.
    std::pair<std::size_t, std::size_t> partOf(const std::string& text, std::size_t kind)
    {
        const std::size_t at = below(text.size() + 1);
        if (kind == 0)
            return {at, below(9)};
        const char* edges = kind == 1 ? " \n,;()[]{}\"'=" : "\n";
        const std::size_t start = text.substr(0, at).find_last_of(edges) + 1;
        return {start, std::min(text.find_first_of(edges, at), text.size()) - start + (kind == 1 ? 0 : 1)};
    }

    void change(std::string& text)
    {
        const std::size_t kind = below(3);
        const auto [at, size] = partOf(text, kind);
        const std::string& other = pick(m_samples);
        const auto [otherAt, otherSize] = partOf(other, kind);
        const std::size_t digits = std::min(text.find_first_of("0123456789", at), text.size());
        const std::size_t way = below(16);
        if (way < 2)
            text.erase(at, size);
        else if (way < 5)
            text.replace(at, size, other, otherAt, otherSize);
        else if (way < 7)
            text.insert(at, other, otherAt, otherSize);
        else if (way < 10)
            text.insert(at, pick(awkwardTexts));
        else if (way < 12)
            text.replace(digits, text.find_first_not_of("0123456789", digits) - digits, pick(awkwardNumbers));
        else if (way < 14)
            text.replace(at, 1, 1, static_cast<char>(text[at] ^ (1 << below(8))));
        else if (way < 15)
            for (std::size_t copies = below(size < 200 ? 40 : 2); copies > 0; --copies)
                text.insert(at, text.substr(at, size));
        else
            text.resize(at);
    }

    const std::vector<std::string>& m_samples;
    std::mt19937 m_random;
};

} // namespace

std::vector<std::string> samplesIn(const std::vector<std::string>& folders, const char* pattern)
{
    std::vector<std::string> samples;
    for (const std::string& folder : folders)
        for (QDirIterator files(sourcePath(folder).c_str(), {pattern}, QDir::Files, QDirIterator::Subdirectories);
             files.hasNext();)
            samples.push_back(valueOf(readFile(files.next().toStdString())));
    std::ranges::sort(samples);
    return samples;
}

void fuzz(const std::vector<std::string>& samples, int rounds, const std::function<void(const std::string&)>& check)
{
    QVERIFY(!samples.empty());
    const std::size_t total =
        samples.size() + std::size_t(rounds) * std::max(1, qEnvironmentVariableIntValue("CLYDE_FUZZ_FACTOR"));
    Mutator mutator(samples, qEnvironmentVariableIntValue("CLYDE_FUZZ_SEED"));
    QFile kept(buildPath(std::string("tests/fuzz-") + QTest::currentTestFunction()).c_str());
    QVERIFY(kept.open(QIODevice::WriteOnly | QIODevice::Unbuffered));
    for (std::size_t round = 0; round < total; ++round) {
        const std::string input = round < samples.size() ? samples[round] : mutator.next();
        QVERIFY(kept.seek(0) && kept.write(input.data(), qint64(input.size())) >= 0 && kept.resize(kept.pos()));
        try {
            check(input);
        } catch (const std::exception& error) {
            QTest::qFail(error.what(), __FILE__, __LINE__);
        }
        if (QTest::currentTestFailed()) {
            qWarning("round %zu failed; its input is in %s", round, qPrintable(kept.fileName()));
            return;
        }
    }
    kept.remove();
}

bool namesACause(const std::string& message)
{
    return message.size() > 10 && message.find("std::") == std::string::npos &&
           message.find("basic_string") == std::string::npos;
}

} // namespace clyde::test
