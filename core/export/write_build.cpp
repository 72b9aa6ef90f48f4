#include "base/text.h"
#include "device/quirks.h"
#include "device/vendor_options.h"
#include "export/host_writer.h"
#include "plan/portable_files.h"
#include "source/embedded_source.h"

#include <fmt/ranges.h>

#include <filesystem>

namespace clyde::host {
namespace {

/// Drivers split options at blanks and drop quotes, so a define that has either goes in a file.
void writeDefines(Writer& writer)
{
    Text& out = writer.body;
    std::string inFile;
    out.say({"std::string defines;", "defines = \"\""});
    for (const Define& define : writer.plan.program.source.defines) {
        const auto number = writer.plan.scope.find(define.name);
        const bool isVariable = number != writer.plan.scope.end() && number->second.isInteger() &&
                                number->second.toString() == define.value;
        if (isVariable)
            out.say({"defines += \" -D{}=\" + std::to_string({});", "defines += f\" -D{}={{{}}}\""}, define.name,
                    writer.translator.whole(*Expression::parse(define.name)));
        else if (define.value.find_first_of(" \t\"'\\") == std::string::npos)
            out.say({"defines += {};", "defines += {}"},
                    stringLiteral(fmt::format(" -D{}={}", define.name, define.value)));
        else
            inFile += fmt::format("#define {} {}\n", define.name, define.value);
    }
    if (!inFile.empty())
        writer.prelude =
            fmt::format("read_file({}) + ", writer.addFile("kernels/defines", ".h", Bytes::copyOf(inFile)));
}

void writeBuildFromSources(Writer& writer)
{
    Text& out = writer.body;
    const ProgramSource& source = writer.plan.program.source;
    std::vector<std::string> options = optionsForDevice(source, writer.program.device);
    const PortableHeaders headers = makePortable(source, "include");
    for (const SourceFile& header : headers.files)
        writer.addFile(header.path, "", Bytes::copyOf(header.text));
    for (const std::string& folder : headers.includeFolders)
        options.push_back("-I " + folder);
    // Few drivers know -include.
    std::string forced;
    for (const std::string& header : headers.forcedIncludes)
        forced += fmt::format("#include \"{}\"\n", header);
    if (!forced.empty())
        options.emplace_back("-I .");

    if (!source.defines.empty())
        writeDefines(writer);
    const std::string prelude = writer.prelude + (forced.empty() ? "" : stringLiteral(forced) + " + ");
    std::string optionsCode = stringLiteral(fmt::format("{}", fmt::join(options, " ")));
    if (!source.defines.empty())
        optionsCode = options.empty() ? "defines" : optionsCode + " + defines";
    out.say({"const std::string options = {};", "options = {}"}, optionsCode);

    std::vector<std::string> texts;
    for (const SourceFile& file : source.sources) {
        const std::string stem = plainName(std::filesystem::path(file.path).stem().string());
        const std::string ended = ProgramSource{.sources = {asPassedByHost(file)}}.joinedText();
        texts.push_back(fmt::format("read_file({})", writer.addFile("kernels/" + stem, ".cl", Bytes::copyOf(ended))));
    }
    if (writer.plan.program.kind == ProgramPlan::Kind::Joined) {
        out.say({"const std::string source = {}{};", "source = {}{}"}, prelude,
                fmt::format("{}", fmt::join(texts, " + ")));
        out.say({"cl::Program program(context, source);\nprogram.build(options.c_str());",
                 "program = cl.Program(context, source).build(options, cache_dir=False)"});
        return;
    }
    out.say({"std::vector<cl::Program> units;", "units = []"});
    for (const std::string& text : texts)
        out.say({"units.emplace_back(context, {}{});\nunits.back().compile(options.c_str());",
                 "units.append(cl.Program(context, {}{}).compile(options))"},
                prelude, text);
    if (quirks::needsBuildAfterLink(source.options, writer.program.device))
        out.say({"const cl::Program program = cl::linkProgram(units, \"-create-library\");\n"
                 "program.build(options.c_str());",
                 "program = cl.link_program(context, units, \"-create-library\")\n"
                 "program.build(options, cache_dir=False)"});
    else
        out.say({"const cl::Program program = cl::linkProgram(units);", "program = cl.link_program(context, units)"});
}

void writeBuildFromModule(Writer& writer)
{
    Text& out = writer.body;
    const ProgramPlan& program = writer.plan.program;
    if (!program.source.defines.empty())
        writeDefines(writer);
    if (program.kind == ProgramPlan::Kind::Builtin) {
        out.say({"const cl::Program program(context, {{device}}, {});",
                 "program = cl.create_program_with_built_in_kernels(context, [device], {})"},
                stringLiteral(fmt::format("{}", fmt::join(program.builtinKernels, ";"))));
        if (quirks::buildsBuiltInKernels(writer.program.device))
            out.say({"program.build();", "program.build()"});
        return;
    }
    const bool isSpirv = program.kind == ProgramPlan::Kind::Spirv;
    out.say({"const std::string binary = read_file({});", "binary = open({}, \"rb\").read()"},
            writer.addFile("kernels/program", isSpirv ? ".spv" : ".bin", Bytes::copyOf(program.module.text)));
    if (isSpirv)
        out.say({"cl::Program program(clCreateProgramWithIL(context(), binary.data(), binary.size(), nullptr));",
                 "program = cl.Program(context, binary)"});
    else
        out.say(
            {"cl::Program program(context, {{device}}, {{std::vector<unsigned char>(binary.begin(), binary.end())}});",
             "program = cl.Program(context, [device], [binary])"});
    out.say({"program.build({});", "program.build({})"},
            stringLiteral(fmt::format("{}", fmt::join(optionsForDevice(program.source, writer.program.device), " "))));
}

} // namespace

void writeBuild(Writer& writer)
{
    if (writer.plan.program.source.sources.empty()) {
        writer.body.heading("Load the kernels, which were compiled beforehand.");
        writeBuildFromModule(writer);
    } else {
        writer.body.heading("The driver compiles the kernels, now that it knows the device.");
        writeBuildFromSources(writer);
    }
}

} // namespace clyde::host
