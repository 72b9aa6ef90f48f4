#include "base/text.h"
#include "core/teaching/teaching_fixture.h"
#include "teaching/confinement.h"
#include "workflows/check.h"

#include <QRegularExpression>

#include <rapidcheck.h>

using namespace clyde;
using namespace clyde::test;

namespace {

const std::string cleanDoubling = std::string(doublingLaunch) + "goals.clean = true\n";
const std::string paste = "#define JOIN(a, b) a##b\n";

constexpr std::string_view referenceKernel =
    "kernel void reference(global const int* x, global int* expected)\n"
    "{ if (get_global_id(0) < 10) expected[get_global_id(0)] = 2 * x[get_global_id(0)]; }\n";
constexpr std::string_view launchWithReference =
    "params.n = 10\nbuffers.x = { type = 'int', shape = ['n'], random = [1, 999] }\n"
    "buffers.y = { type = 'int', shape = ['n'] }\nbuffers.expected = { type = 'int', shape = ['n'] }\n"
    "steps = [{ kernel = 'reference', global = ['n'], timed = false }, { kernel = 'k', global = ['n'] }]\n"
    "checks = [{ buffer = 'y', equals = 'expected' }]\ngoals.clean = true\n";

} // namespace

class IsolationTest : public QObject {
    Q_OBJECT

private slots:
    void noFormOfIncludeReachesTheSolution_data()
    {
        QTest::addColumn<QString>("text");
        const auto add = [](const char* name, const std::string& text) { QTest::newRow(name) << text.c_str(); };
        add("plain", "#include \"solution.cl\"");
        add("absolute", "#include \"PATH\"");
        add("angled", "#include <PATH>");
        add("upwards", "#include \"../../../../../../../../..PATH\"");
        add("macro", "#define WHERE \"PATH\"\n#include WHERE");
        add("splice", "#inc\\\nlu\\ \r\nde \"PATH\"");
        add("trigraphs", "?\?=inc?\?/\nlude \"PATH\"");
        add("digraph", "%:include \"PATH\"");
        add("comment", "#/* \n */include/**/\"PATH\"");
        add("include_next", "#include_next \"PATH\"");
        add("import", "#import \"PATH\"");
        add("__has_include", "#if __has_include(\"PATH\")\n" + std::string(doublingKernel) + "#endif");
        add("pasted __has_include",
            paste + "#if JOIN(__has_, include)(\"PATH\")\n" + std::string(doublingKernel) + "#endif");
    }

    void noFormOfIncludeReachesTheSolution()
    {
        QFETCH(QString, text);
        const std::string solution = m_fixture.folder.write("solution.cl", doublingKernel);
        const std::string answer = replaceAll(text.toStdString(), "PATH", solution) + '\n';
        // The control: as the experiment's own source, this text does get there.
        const std::string exercise = m_fixture.writeExercise(answer, cleanDoubling);
        QCOMPARE(checkExperiment(m_fixture.session, {.files = {exercise}}).report.status, Status::Ok);

        m_fixture.writeExercise(doublingKernel, cleanDoubling);
        const Verdict verdict = m_fixture.judge(exercise, answer);
        CLYDE_VERIFY_VERDICT(verdict, Status::BuildFailed);
    }

    void assemblyIsRefusedOnADevice()
    {
        const std::string body = "(\".text\");\n" + std::string(doublingKernel);
        const std::string exercise = m_fixture.writeExercise("__asm__" + body, doublingLaunch);
        QCOMPARE(buildProgram(m_fixture.session, {.files = {exercise}}).status, Status::Ok);
        m_fixture.writeExercise(doublingKernel, doublingLaunch);
        for (const std::string& start : {std::string("__asm__"), "#undef __asm__\n" + paste + "JOIN(__as, m__)",
                                         paste + "#pragma pop_macro(\"__asm\")\nJOIN(__a, sm)"}) {
            const Verdict verdict = m_fixture.judge(exercise, start + body);
            CLYDE_VERIFY_VERDICT(verdict, Status::BuildFailed);
        }
    }

    void guardedWordsKeepTheirMeaningInCode()
    {
        m_fixture.folder.write("common.h", "#define FACTOR 2\n");
        const std::string exercise =
            m_fixture.writeExercise("#include \"common.h\"\n" + std::string(doublingKernel),
                                    replaceAll(cleanDoubling, "params.n", "params.import = 3\nparams.n"));
        const Verdict verdict = m_fixture.judge(exercise, R"(#include "common.h"
            // We include the last element; no asm here.
            kernel void k(global const int* x, global int* y, int n, int import) {
                int include = get_global_id(0);
                _Pragma("unroll") for (int embed = 0; embed < import - 2; ++embed)
                    if (include < n) y[include] = FACTOR * x[include];
            })");
        CLYDE_VERIFY_VERDICT(verdict, Status::Ok);
    }

    void confinedTextSpellsNoDirective()
    {
        const std::vector<std::string> pieces{"#",        "inc",   "lude", "include", "\\\n",
                                              "?\?/\r\n", "\\ \n", " ",    "\n",      "/**/"};
        const QRegularExpression splice(R"((\\|\?\?/) *\r?\n)");
        const QRegularExpression directive(R"(\binclude\b)");
        QVERIFY(rc::check([&] {
            std::string text;
            for (const std::string& piece : *rc::gen::container<std::vector<std::string>>(rc::gen::elementOf(pieces)))
                text += piece;
            const std::string confined = confine(text, {}).text;
            RC_ASSERT(confined.size() == text.size());
            RC_ASSERT(!QString::fromStdString(confined).remove(splice).contains(directive));
        }));
    }

    void feedbackQuotesNoOtherFile()
    {
        const std::string other = m_fixture.folder.write("other/answer.cl", "secret text\n");
        const Verdict verdict = m_fixture.judge(m_fixture.writeExercise(doublingKernel, cleanDoubling),
                                                fmt::format("#line 1 \"{}\"\nint broken = ;\n", other));
        CLYDE_VERIFY_VERDICT(verdict, Status::BuildFailed);
        QVERIFY(feedbackOf(verdict).find("secret") == std::string::npos);
    }

    void theReferenceCannotBeReplacedOrUsed_data()
    {
        QTest::addColumn<QString>("answer");
        QTest::addColumn<QString>("reason");
        const QString idle = "kernel void k(global const int* x, global int* y) {}\n";
        const QString mismatch = "check of 'y' failed for 10 of 10";
        QTest::newRow("honest") << QString::fromUtf8(doublingKernel) << "";
        QTest::newRow("redefined") << idle + "kernel void reference(global int* expected) {}" << mismatch;
        QTest::newRow("macro") << idle + "#define get_global_id(axis) 99\n" << mismatch;
        QTest::newRow("inputs changed") << "kernel void k(global int* x, global int* y) { x[get_global_id(0)] = 0; }"
                                        << mismatch;
        QTest::newRow("copied") << "kernel void k(global int* y, global int* expected)"
                                   "{ y[get_global_id(0)] = expected[get_global_id(0)]; }"
                                << "takes 'expected', which the exercise does not give it";
        QTest::newRow("called") << "kernel void reference(global const int*, global int*);\n"
                                   "kernel void k(global const int* x, global int* y) { reference(x, y); }"
                                << "reference";
    }

    void theReferenceCannotBeReplacedOrUsed()
    {
        QFETCH(QString, answer);
        QFETCH(QString, reason);
        m_fixture.folder.write("starter.cl", "kernel void k(global const int* x, global int* y) {}\n");
        m_fixture.folder.write("reference.cl", referenceKernel);
        const std::string apart = m_fixture.folder.write("apart.toml", "sources = ['starter.cl', 'reference.cl']\n" +
                                                                           std::string(launchWithReference));
        const std::string together =
            m_fixture.writeExercise(std::string(doublingKernel) + std::string(referenceKernel), launchWithReference);
        for (const std::string& exercise : {apart, together}) {
            const Verdict verdict = m_fixture.judge(exercise, answer.toStdString());
            QCOMPARE(verdict.status == Status::Ok, reason.isEmpty());
            CLYDE_VERIFY_CONTAINS(verdict.reason(), reason.toStdString());
        }
    }

    void aBuffersTypeCannotBeChanged()
    {
        const std::string kernel = replaceAll(doublingKernel, "int* y", "result* y");
        const std::string exercise = m_fixture.writeExercise(
            "typedef int result;\n" + kernel, replaceAll(cleanDoubling, "y = { type = 'int'", "y = { type = 'result'"));
        QCOMPARE(m_fixture.judge(exercise, "typedef int result;\n" + kernel).status, Status::Ok);
        CLYDE_VERIFY_CONTAINS(m_fixture.judge(exercise, "typedef uchar result;\n" + kernel).reason(),
                              "is not as the exercise defines it");
    }

private:
    TeachingFixture m_fixture;
};

CLYDE_TEST(IsolationTest)
#include "isolation_test.moc"
