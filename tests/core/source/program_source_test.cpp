#include "base/text.h"
#include "source/c_tokens.h"
#include "source/headers.h"
#include "source/program_source.h"
#include "support/paths.h"
#include "support/test.h"

#include <rapidcheck.h>

#include <filesystem>

using namespace clyde;
using test::ScratchFolder;

class ProgramSourceTest : public QObject {
    Q_OBJECT

private slots:
    void tokensSkipCommentsAndFollowContinuedDirectives()
    {
        std::string seen;
        for (const Token& token : tokenize("#define A \\\r\n 1e-3f // B\nx/* y */= \"a\\\" /*\";"))
            seen += fmt::format("{}{} ", token.inDirective ? "d:" : "", token.text);
        QCOMPARE(seen, "d:# d:define d:A d:1e-3f x = \"a\\\" /*\" ; ");
    }

    void everyJoinedLineLeadsBackToItsFile()
    {
        QVERIFY(rc::check([] {
            const auto texts =
                rc::gen::element<std::string>("", "a", "a\n", "a\r\nb", "a\rb\r", "\n\nc\n", "a \\", "b\\\n");
            ProgramSource program;
            for (const std::string& text : *rc::gen::nonEmpty(rc::gen::container<std::vector<std::string>>(texts)))
                program.sources.push_back({std::to_string(program.sources.size()), text});
            const std::string joined = program.joinedText();
            const LineIndex lines(joined);
            for (int line = 1; line <= lines.lineCount(); ++line) {
                const SourceLocation place = program.locateJoinedLine(line);
                RC_ASSERT(LineIndex(program.findFile(place.file)->text).line(place.line) == lines.line(line));
            }
        }));
    }

    void headersComeFromUnsavedTextAndMayIncludeEachOther()
    {
        const ScratchFolder folder;
        folder.write("a.h", "#include \"sub/b.h\" // why\n");
        folder.write("sub/b.h", "on disk");
        folder.write("unused.h", "");
        ProgramSource program{
            .sources = {{folder.path("k.cl"), "// #include \"unused.h\"\n # include <a.h>\n#include \"absent.h\""}},
            .includeFolders = {folder.path()}};
        QVERIFY(collectHeaders(program, {{folder.path("sub/b.h"), "\xEF\xBB\xBF#include \"../a.h\""}}));
        QCOMPARE(program.headers.size(), 2U);
        QCOMPARE(program.headers[1].text, "#include \"../a.h\"");
    }

    void aFailedWriteLeavesTheOldFileAndNothingElse()
    {
        const ScratchFolder folder;
        const std::string path = folder.write("file", "old");
        QVERIFY(!writeFile(path, [](const ByteSink& sink) -> Result<> {
            sink("half");
            return fail("interrupted");
        }));
        QCOMPARE(folder.read("file"), "old");
        QCOMPARE(std::distance(std::filesystem::directory_iterator(folder.path()), {}), 1);
    }

    void aWriteKeepsLinksAndPermissions()
    {
        namespace fs = std::filesystem;
        const ScratchFolder folder;
        fs::permissions(folder.write("file", "old"), fs::perms::owner_all);
        fs::create_symlink("file", folder.path("link"));
        QVERIFY(writeFile(folder.path("link"), "new"));
        QCOMPARE(folder.read("file"), "new");
        QVERIFY(fs::is_symlink(folder.path("link")));
        QCOMPARE(fs::status(folder.path("file")).permissions(), fs::perms::owner_all);
    }
};

CLYDE_TEST(ProgramSourceTest)
#include "program_source_test.moc"
