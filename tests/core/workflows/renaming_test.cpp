#include "base/text.h"
#include "support/paths.h"
#include "support/test.h"
#include "workflows/lookups.h"

using namespace clyde;

namespace {

constexpr auto renamedSource = R"(#include "point.h"
#define AT(k) data[k]
#define LIMIT 4
kernel void scale(global Point* data, int n)
{
    int x = n; // n stays in comments
    for (int n = 0; n < LIMIT; ++n)
        AT(n).x = x * GAIN + norm(AT(0));
#if LIMIT > 9
    x = 0;
#endif
}
)";

/// Where `word` last stands in `line` of the source. Gives the lines that change, or the refusal.
std::string linesRenamed(Session& session, int line, std::string_view word, const std::string& name)
{
    const test::ScratchFolder folder;
    folder.write("point.h", "typedef struct { float x; } Point;\nfloat norm(Point p) { return fabs(p.x); }\n");
    const std::string experiment =
        folder.write("k.toml", "sources = ['k.cl']\ndefines.GAIN = 2\nsteps = [{ kernel = 'scale', global = 1 }]");
    const SourceLocation place{folder.write("k.cl", renamedSource), line,
                               int(LineIndex(renamedSource).line(line).rfind(word)) + 1};
    const auto edits = planRename(session, {{.files = {experiment}}, session.devices().devices.back(), place}, name);
    if (!edits)
        return edits.error().message;
    std::string lines;
    for (const Replacement& edit : *edits)
        lines += edit.range.file == experiment
                     ? edit.text.substr(edit.text.find("{ kernel")) + ' '
                     : fmt::format("{}{} ", edit.range.file == place.file ? "" : "h", edit.range.line);
    return lines;
}

} // namespace

class RenamingTest : public QObject {
    Q_OBJECT

    Session m_session;

private slots:
    void changesOnlyWhatMeansTheSame()
    {
        QCOMPARE(linesRenamed(m_session, 7, "n", "k"), "7 7 7 8 ");
        QCOMPARE(linesRenamed(m_session, 6, "x", "first"), "6 8 10 ");
        QCOMPARE(linesRenamed(m_session, 8, "x =", "across"), "8 h1 h2 ");
        QCOMPARE(linesRenamed(m_session, 8, "norm", "size"), "8 h2 ");
        QCOMPARE(linesRenamed(m_session, 4, "Point", "Dot"), "4 h1 h2 ");
        QCOMPARE(linesRenamed(m_session, 3, "LIMIT", "MOST"), "3 7 9 ");
    }

    void keepsTheExperimentWorking()
    {
        QCOMPARE(linesRenamed(m_session, 4, "scale", "grow"), "{ kernel = \"grow\", global = 1 }] 4 ");
        QCOMPARE(linesRenamed(m_session, 4, "data", "points"),
                 "{ kernel = 'scale', global = 1, args = { points = \"data\" } }] 2 4 ");
    }

    void refusesWhatWouldChangeTheMeaning()
    {
        CLYDE_VERIFY_CONTAINS(linesRenamed(m_session, 7, "n", "x"), "already means something else");
        CLYDE_VERIFY_CONTAINS(linesRenamed(m_session, 6, "x", "LIMIT"), "already means something else");
        CLYDE_VERIFY_CONTAINS(linesRenamed(m_session, 6, "x", "float4"), "part of OpenCL C");
        CLYDE_VERIFY_CONTAINS(linesRenamed(m_session, 6, "x", "1x"), "not a name");
        CLYDE_VERIFY_CONTAINS(linesRenamed(m_session, 8, "GAIN", "G"), "not from a file");
    }
};

CLYDE_TEST(RenamingTest)
#include "renaming_test.moc"
