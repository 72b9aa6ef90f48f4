#include "base/hash.h"
#include "base/text.h"
#include "core/plan/made_up_program.h"
#include "diagnostics/build_log.h"
#include "diagnostics/catalogue.h"
#include "diagnostics/diagnose_build.h"
#include "diagnostics/preflight.h"
#include "diagnostics/render.h"
#include "source/c_tokens.h"
#include "source/embedded_source.h"
#include "source/headers.h"
#include "support/clang.h"
#include "support/fuzz.h"
#include "support/paths.h"
#include "support/test.h"

using namespace clyde;
using test::fuzz;

namespace {

std::vector<std::string> kernelSamples()
{
    std::vector<std::string> samples = test::samplesIn({"tests/data", "resources/examples"}, "*.cl");
    for (const Mistake& mistake : mistakeCatalogue())
        samples.push_back(mistake.kernel);
    samples.insert(samples.end(), 20, R"(#include "h.h"
#define JOIN(a, ...) a ## __VA_ARGS__ #a
#define PICK <h.h>
#include PICK
#if defined(N) && (N << 2) / 3 > 1 ? !X : ~0u
inline int f(int n) { return JOIN(f, )(n - 1); }
#elif __OPENCL_VERSION__
#undef N
#endif
kernel void k(global float* x, int n) { local float t[N][2]; x[get_global_id(0) * n] = f(1); }
)");
    return samples;
}

ProgramSource programWith(const std::string& text)
{
    return {{{"/p/k.cl", text}}, {{"/p/h.h", "#pragma once\n#define N 4\n"}}, {"/p"}};
}

void verifyPlaces(const Diagnostics& diagnostics, const ProgramSource& program)
{
    for (const Diagnostic* diagnostic : flattened(diagnostics)) {
        QVERIFY(diagnostic->location.line >= 0 && diagnostic->location.column >= 0 && diagnostic->location.length >= 0);
        for (const Fix& fix : diagnostic->fixes) {
            for (const auto& [range, text] : fix.replacements) {
                const SourceFile* file = program.findFile(range.file);
                QVERIFY2(file != nullptr, fix.title.c_str());
                const std::string_view line = LineIndex(file->text).line(range.line);
                QVERIFY2(range.column >= 1 && std::size_t(range.column + range.length) <= characterCount(line) + 1,
                         fix.title.c_str());
            }
        }
    }
    const auto textOf = [&](const std::string&) { return program.sources[0].text; };
    QVERIFY(renderDiagnostics(diagnostics, textOf, false).find('\x1b') == std::string::npos);
}

} // namespace

class SourceFuzzTest : public QObject {
    Q_OBJECT

private slots:
    void tokens()
    {
        fuzz(kernelSamples(), 2000, [](const std::string& text) {
            std::size_t end = 0;
            for (const Token& token : tokenize(text)) {
                QVERIFY(!token.text.empty() && token.offset >= end && token.text.data() == text.data() + token.offset);
                end = token.offset + token.text.size();
            }
            QVERIFY(end <= text.size());
        });
    }

    void includes()
    {
        const test::ScratchFolder folder;
        const TextOverlay headers{{folder.path("a.h"), "#include \"b.h\""}, {folder.path("b.h"), "#include <a.h>"}};
        fuzz({"#include \"a.h\" // why\n", "#define H <b.h>\n  # include H\n", "#include STRING(a.h)\n"}, 2000,
             [&](const std::string& text) {
                 ProgramSource program{{{folder.path("k.cl"), text}}};
                 QVERIFY(collectHeaders(program, headers));
                 QVERIFY(program.headers.empty() || program.headers.size() == headers.size());
             });
    }

    /// Whatever is found in a host, the compiler reads the tokens that the host would pass, and each is in the host.
    void hostFiles()
    {
        const std::vector<std::string> samples{
            "R\"(#define N \\\n 4\n)\" // a\nR\"x(kernel void k() { f(\")\"); })x\";",
            ("#define A \"#if X\\n\\x41\\101\\u00e9\"\nconst char* s[] = {A, \"kernel void k() {\" \"'\\\"'}\"};\nout "
             "<< s << f(1'0);"),
            "auto s = STRINGIFY(kernel void k() { /* c */ }) + string(\"a\"s);\ns += s + s;",
            ("'doc'\na = r'''#define N \\\n4\n'''\nb = '\\n'.join(['kernel void k() {', '}']) # c\nrun(a + b + f'{{ "
             "{x} "
             "}}', b % n)"),
            ("s = (\"kernel void k() { // c\\n\"\n  'ab' \"cd %(n)d ${m} }\").format(1)\nt = dedent(\"\"\"kernel void "
             "j() {}\"\"\")")};
        fuzz(samples, 4000, [](const std::string& text) {
            for (const char* path : {"s.py", "h.cpp"}) {
                const Result<SourceFile> file = sourceFrom(path, text);
                QVERIFY(file || test::namesACause(file.error().message));
                if (!file || !file->embedding)
                    continue;
                for (const Stretch& stretch : file->embedding->stretches)
                    QVERIFY(stretch.offset + stretch.size <= file->text.size() &&
                            stretch.hostOffset + stretch.hostSize <= text.size());
                const auto essence = [](const Token& token) { return std::pair(token.text, token.inDirective); };
                if (file->embedding->code.text.find('\\') == std::string::npos)
                    QVERIFY(std::ranges::equal(tokenize(file->text), tokenize(file->embedding->code.text), {}, essence,
                                               essence));
                for (int line = 1; line < 6; ++line) {
                    QVERIFY(locateAsWritten(*file, {path, line, 9, 5}).line <= LineIndex(text).lineCount());
                    (void)editAsWritten(*file, {path, line, 3, 20}, "\"\n");
                }
            }
        });
    }

    void preflights()
    {
        test::Clang clang;
        fuzz(kernelSamples(), 1500, [&](const std::string& text) {
            const ProgramSource program = programWith(text);
            verifyPlaces(preflight(program, clang.compiler()), program);
            QVERIFY(checkLocalMemory(program, "k", 2, 1, clang.compiler()));
        });
    }

    /// A driver may say any known thing about any place.
    void explanations()
    {
        test::Clang clang;
        fuzz(kernelSamples(), 1000, [&](const std::string& text) {
            const std::vector<Token> tokens = tokenize(text);
            const LineIndex lines(text);
            std::string log;
            for (std::uint64_t seed = 0; seed < 6 && !tokens.empty(); ++seed) {
                const std::uint64_t choice = hash64(text, seed);
                const Token& token = tokens[choice % tokens.size()];
                const Mistake& mistake = mistakeCatalogue()[(choice >> 20) % mistakeCatalogue().size()];
                std::string message = seed == 0 ? "no matching function for call to '<name>'"
                                      : mistake.messages.empty()
                                          ? "use of undeclared identifier '<name>'"
                                          : mistake.messages[(choice >> 40) % mistake.messages.size()];
                message = replaceAll(replaceAll(message, "<from>", "float4"), "<to>", "int4");
                log += fmt::format("input.cl:{}:{}: error: {}\n", lines.lineAt(token.offset),
                                   lines.columnAt(token.offset), replaceAll(message, "<name>", token.text));
            }
            const ProgramSource program = programWith(text);
            const Diagnostics diagnostics = diagnoseBuild(log, program, true, clang.compiler());
            QVERIFY(hasErrors(diagnostics));
            verifyPlaces(diagnostics, program);
        });
    }

    void logs()
    {
        const std::vector<std::string> kernels = kernelSamples();
        fuzz(test::samplesIn({"tests/data/build-logs"}, "*.log"), 1500, [&](const std::string& log) {
            const ProgramSource program = programWith(kernels[hash64(log) % kernels.size()]);
            const Diagnostics diagnostics = diagnoseBuild(log, program, true);
            QVERIFY(hasErrors(diagnostics));
            verifyPlaces(diagnostics, program);
            verifyPlaces(diagnoseForeignLog(log, program), program);

            // Whatever comes before it, neither a message nor a line of unknown shape is lost.
            const std::string longer =
                log + "\nfirst.cl:1:1: error: the first mark\nthe second mark\n\nthe third mark\n";
            const std::string shown = renderDiagnostics(
                diagnoseForeignLog(longer, {}), [](const std::string&) { return std::nullopt; }, false);
            for (const char* mark : {"the first mark", "the second mark", "the third mark"})
                CLYDE_VERIFY_CONTAINS(shown, mark);
        });
    }
};

CLYDE_TEST(SourceFuzzTest)
#include "source_fuzz_test.moc"
