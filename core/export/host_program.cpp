#include "export/host_program.h"

#include "base/shell_words.h"
#include "export/host_writer.h"

namespace clyde {
namespace {

/// The files of resources/export, in order of their names.
constexpr std::array<std::string_view, 3> fixedFiles{
#include "fixed_files.inc"
};

constexpr std::array harnessNames{
    "Check",         "choose_device", "compute_formula", "copy_1d_image", "create_image", "divide_up", "find_kernel",
    "make_1d_array", "nearest",       "read_data",       "read_file",     "remainder",    "round_up",  "run_and_report",
    "show",          "struct",        "uniform",         "Watch"};

std::string importsFor(const std::string& code)
{
    std::vector<std::string> used;
    for (const std::string name : harnessNames)
        if (code.find(name + '(') != std::string::npos)
            used.push_back(name);
    const std::string list = host::commaList(used);
    return fmt::format("{}import sys\n\nimport numpy as np\nimport pyopencl as cl\n\nfrom harness import {}\n",
                       code.find("math.") != std::string::npos ? "import math\n" : "",
                       list.starts_with('\n') ? '(' + list + ')' : list);
}

std::string assembleMain(const host::Writer& writer, HostLanguage language)
{
    host::Text code(language);
    if (!writer.types.declarations().text().empty()) {
        code.heading("The kernels' structs, laid out as the device has them.");
        code.say({"#pragma pack(push, 1)", ""});
        code.append(writer.types.declarations());
        code.say({"#pragma pack(pop)", ""});
    }
    code.gapBetweenDefinitions();
    code.open({"static bool run(const std::string& wanted_device)\n{{", "def run(wanted_device: str) -> bool:"});
    code.heading("A context holds a device's memory and programs. A queue carries commands to it.");
    code.say({"const cl::Device device = choose_device(wanted_device, {});\nconst cl::Context context(device);",
              "device = choose_device(wanted_device, {})\ncontext = cl.Context([device])"},
             host::stringLiteral(writer.program.device.name));
    if (writer.plan.outOfOrder)
        code.say(
            {"const cl::CommandQueue queue(context, device, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);",
             "queue = cl.CommandQueue(context, device, cl.command_queue_properties.OUT_OF_ORDER_EXEC_MODE_ENABLE)"});
    else
        code.say({"const cl::CommandQueue queue(context, device);", "queue = cl.CommandQueue(context, device)"});
    if (!writer.constants.text().empty()) {
        code.heading("The experiment's params.");
        code.append(writer.constants);
    }
    code.append(writer.body);
    code.close();
    code.gapBetweenDefinitions();
    code.say({"int main(int argc, char** argv)\n{{\n    return run_and_report(run, argc, argv);\n}}",
              "if __name__ == \"__main__\":\n    sys.exit(run_and_report(run))"});

    return code.format({"// Host code for {0}, written by Clyde.\n"
                        "// Build and run it with: cmake -B build && cmake --build build && build/host [DEVICE]\n\n"
                        "#include \"harness.hpp\"\n{2}",
                        "#!/usr/bin/env python3\n#\n# Host code for {0}, written by Clyde.\n"
                        "# Run it with: python3 main.py [DEVICE]\n\n{1}{2}"},
                       host::commentable(fileNameOf(writer.experiment.path)), importsFor(code.text()), code.text());
}

} // namespace

Result<std::vector<HostFile>> generateHostProgram(const Report& report, HostLanguage language)
{
    if (!report.plan || !report.experiment)
        return fail("only an experiment that can run can be exported");
    host::Writer writer(*report.experiment, *report.plan, *report.program, language);
    host::writeBuild(writer);
    CLYDE_TRY(host::writeContents(writer));
    const std::vector<host::Expectation> expected = host::writeExpectations(writer);
    host::writeUploads(writer);
    host::declareWatches(writer);
    host::writeSteps(writer);
    host::writeDownloads(writer);
    host::writeChecks(writer, expected);

    const bool isCpp = language == HostLanguage::Cpp;
    std::vector<HostFile> files{{isCpp ? "main.cpp" : "main.py", Bytes::copyOf(assembleMain(writer, language))},
                                {isCpp ? "harness.hpp" : "harness.py", Bytes::copyOf(fixedFiles[isCpp ? 1 : 2])}};
    if (isCpp)
        files.push_back({"CMakeLists.txt", Bytes::copyOf(fixedFiles[0])});
    files.insert(files.end(), writer.files.begin(), writer.files.end());
    return files;
}

std::string commandToRun(HostLanguage language, const std::string& folder)
{
    return fmt::format("cd {} && {}", quoteForShell(folder),
                       language == HostLanguage::Cpp
                           ? "cmake -B build && cmake --build build && ctest --test-dir build -V"
                           : "python3 main.py");
}

} // namespace clyde
