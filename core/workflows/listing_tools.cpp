#include "workflows/listing_tools.h"

#include "base/text.h"
#include "base/units.h"
#include "protocol/memory_allowance.h"
#include "system/process.h"

#include "experiment/paths.h"
#include <QCoreApplication>
#include <QDeadlineTimer>
#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QProcess>
#include <QTemporaryDir>

namespace clyde {
namespace {

constexpr std::chrono::seconds toolTimeout{120};
constexpr qint64 maxToolOutput = 64 << 20;

/// A scratch folder, and programs that read from it.
class ToolBench {
public:
    explicit ToolBench(const JobControl& control) : m_control(control) {}

    /// Gives the path of a new file that holds `bytes`.
    Result<std::string> add(std::string_view bytes)
    {
        if (!m_folder.isValid())
            return fail("cannot make a temporary folder: {}", m_folder.errorString().toStdString());
        std::string path = m_folder.filePath(QString("input%1").arg(m_fileCount++)).toStdString();
        CLYDE_TRY(writeFile(path, bytes));
        m_inputSize += bytes.size();
        return path;
    }

    Result<std::string> run(const std::string& program, const std::vector<std::string>& arguments,
                            const std::string& input = "/dev/null") const
    {
        QStringList words;
        for (const std::string& argument : arguments)
            words << QString::fromStdString(argument);
        QProcess process;
        process.setChildProcessModifier([memory = CLYDE_TRY(clangAllowance(m_inputSize))] {
            endWithParent(Ending::Kill);
            limitDataSize(memory);
        });
        process.setStandardInputFile(QString::fromStdString(input));
        process.start(QString::fromStdString(program), words);
        if (!process.waitForStarted())
            return fail("{} is needed for this, and is not installed", program);
        for (const QDeadlineTimer deadline(toolTimeout);
             process.state() != QProcess::NotRunning && !process.waitForFinished(20);) {
            const bool isTooLong = process.bytesAvailable() > maxToolOutput;
            if (!m_control.stopRequested && !deadline.hasExpired() && !isTooLong)
                continue;
            process.kill();
            process.waitForFinished();
            return isTooLong ? fail("{} wrote more than {}, which is the limit", program, formatBytes(maxToolOutput))
                             : fail("{} was stopped before it finished", program);
        }
        if (process.exitStatus() != QProcess::NormalExit || process.exitCode() != 0)
            return tl::unexpected(Error{fileNameOf(program) + " could not read the program",
                                        {},
                                        process.readAllStandardError().left(2000).toStdString()});
        return process.readAllStandardOutput().toStdString();
    }

private:
    const JobControl& m_control;
    QTemporaryDir m_folder;
    int m_fileCount = 0;
    std::uint64_t m_inputSize = 0;
};

/// A file that has clang read the snapshot's headers in place of those on disk.
Result<std::string> addHeaderOverlay(ToolBench& bench, const ProgramSource& program)
{
    QJsonArray roots;
    for (const SourceFile& header : program.headers) {
        const std::string copy = CLYDE_TRY(bench.add(header.text));
        roots.append(QJsonObject{{"type", "file"},
                                 {"name", QString::fromStdString(header.path)},
                                 {"external-contents", QString::fromStdString(copy)}});
    }
    const QJsonObject overlay{{"version", 0}, {"use-external-names", false}, {"roots", roots}};
    return bench.add(QJsonDocument(overlay).toJson(QJsonDocument::Compact).toStdString());
}

std::string joinWithLineMarks(const ProgramSource& program)
{
    std::string text;
    for (const SourceFile& source : program.sources) {
        text += "#line 1 \"";
        for (const unsigned char byte : source.path)
            text += fmt::format("\\{:03o}", byte);
        text += "\"\n" + ProgramSource{{source}}.joinedText();
    }
    return text;
}

} // namespace

Result<std::vector<std::string>> compileWithClang(const JobControl& control, const ClangProgram& program,
                                                  ClangOutput output)
{
    ToolBench bench(control);
    std::vector<std::string> arguments = program.arguments;
    if (output == ClangOutput::HostAssembly)
        std::erase_if(arguments, [](const std::string& word) { return word.starts_with("--target="); });
    if (output == ClangOutput::Preprocessed)
        arguments.emplace_back("-E");
    else
        arguments.insert(arguments.end(),
                         {"-S", "-gline-tables-only", "-fdebug-compilation-dir=/", "-fno-discard-value-names"});
    if (output == ClangOutput::Ir)
        arguments.emplace_back("-emit-llvm");
    const std::string overlay = CLYDE_TRY(addHeaderOverlay(bench, program.source));
    arguments.insert(arguments.end(), {"-w", "-nostdlibinc", "-ivfsoverlay", overlay, "-o", "-", ""});

    std::vector<std::string> texts;
    for (const ProgramSource& unit : program.units()) {
        arguments.back() = CLYDE_TRY(bench.add(joinWithLineMarks(unit)));
        texts.push_back(CLYDE_TRY(bench.run(CLYDE_CLANG_PROGRAM, arguments)));
    }
    return texts;
}

Result<std::string> bitcodeToText(const JobControl& control, std::string_view bitcode)
{
    ToolBench bench(control);
    const std::string path = CLYDE_TRY(bench.add(bitcode));
    return bench.run(CLYDE_CLANG_PROGRAM, {"-x", "ir", path, "-S", "-emit-llvm", "-w", "-fno-discard-value-names",
                                           "-Xclang", "-disable-llvm-passes", "-o", "-"});
}

Result<std::string> formatSource(const JobControl& control, const std::string& path, std::string_view text,
                                 const std::optional<LineRange>& lines)
{
    if (extensionOf(path) == ".py" || isExperimentFile(path))
        return fail("only OpenCL C can be formatted");
    ToolBench bench(control);
    std::vector<std::string> arguments{"--assume-filename=" + path, "--fallback-style=WebKit", "--sort-includes=false"};
    if (lines)
        arguments.push_back(fmt::format("--lines={}:{}", lines->first, lines->last));
    const std::string bundled = resolvePath(QCoreApplication::applicationDirPath().toStdString(), "clang-format");
    const std::string input = CLYDE_TRY(bench.add(text));
    std::string formatted = CLYDE_TRY(
        bench.run(QFile::exists(bundled.c_str()) ? bundled : CLYDE_CLANG_PROGRAM "-format", arguments, input));
    // For a file that .clang-format-ignore names, it prints nothing.
    return formatted.empty() ? std::string(text) : formatted;
}

Result<std::string> disassemble(const JobControl& control, std::string_view elfImage)
{
    ToolBench bench(control);
    const std::string path = CLYDE_TRY(bench.add(elfImage));
    return bench.run("objdump", {"--disassemble", "--line-numbers", "--no-show-raw-insn", "--section=.text", path});
}

} // namespace clyde
