#include "base/hash.h"
#include "base/text.h"
#include "capture/layer/objects.h"
#include "source/headers.h"
#include "source/option_kinds.h"

#include <algorithm>
#include <span>
#include <sstream>

namespace clyde::layer {
namespace {

using recording::Program;
using ProgramKind = ProgramPlan::Kind;
using BuildCallback = void (*)(cl_program, void*);

/// Where the headers that a program hands over as text are said to lie.
const std::string embeddedFolder = "/embedded";

std::optional<Program> recall(cl_program program)
{
    const std::scoped_lock lock(objects().mutex);
    const auto found = objects().programs.find(program);
    return found == objects().programs.end() ? std::nullopt : std::optional(found->second);
}

cl_program remember(cl_program program, std::optional<Program> description)
{
    const std::scoped_lock lock(objects().mutex);
    if (program != nullptr && description)
        objects().programs[program] = std::move(*description);
    else
        objects().programs.erase(program);
    return program;
}

cl_program createFromSource(cl_context context, cl_uint count, const char** texts, const std::size_t* sizes,
                            cl_int* error)
{
    cl_program program = next.clCreateProgramWithSource(context, count, texts, sizes, error);
    std::string text;
    for (cl_uint i = 0; program != nullptr && i < count; ++i)
        text += sizes != nullptr && sizes[i] != 0 ? std::string_view(texts[i], sizes[i]) : texts[i];
    std::erase(text, '\0'); // a size may count the terminator
    return remember(program, Program{ProgramKind::Joined, {.sources = {{"", text}}}});
}

cl_program createFromBinary(cl_context context, cl_uint count, const cl_device_id* devices, const std::size_t* sizes,
                            const unsigned char** binaries, cl_int* statuses, cl_int* error)
{
    cl_program program = next.clCreateProgramWithBinary(context, count, devices, sizes, binaries, statuses, error);
    Program description;
    if (program != nullptr) {
        const std::string key = hashHex({reinterpret_cast<const char*>(binaries[0]), sizes[0]});
        const std::scoped_lock lock(objects().mutex);
        if (const auto origin = objects().programsByBinary.find(key); origin != objects().programsByBinary.end())
            description = origin->second;
    }
    // A module marks a source that has been compiled already, so that a build leaves its options alone.
    description.module = "loaded";
    return remember(program, description);
}

cl_program createFromSpirv(cl_context context, const void* module, std::size_t size, cl_int* error)
{
    cl_program program = next.clCreateProgramWithIL(context, module, size, error);
    return program == nullptr
               ? nullptr
               : remember(program, Program{ProgramKind::Spirv, {}, {static_cast<const char*>(module), size}});
}

cl_program createFromBuiltins(cl_context context, cl_uint count, const cl_device_id* devices, const char* names,
                              cl_int* error)
{
    cl_program program = next.clCreateProgramWithBuiltInKernels(context, count, devices, names, error);
    Program description{ProgramKind::Builtin};
    std::istringstream list(program != nullptr ? names : "");
    for (std::string name; std::getline(list, name, ';');)
        description.builtinKernels.emplace_back(trimmed(name));
    return remember(program, description);
}

/// Headers are read now, as the driver is about to: they may be gone by the time of a launch.
void noteOptions(cl_program program, const char* text, const TextOverlay& embedded)
{
    std::optional<Program> description = recall(program);
    if (!description || description->source.sources.empty() || !description->module.empty())
        return;
    const std::string here = absolutePath(".");
    Result<BuildOptions> options = sortBuildOptions(text != nullptr ? text : "", here, Quoting::Driver);
    if (!options) {
        remember(program, std::nullopt);
        return;
    }
    ProgramSource& source = description->source;
    source.sources[0].path = resolvePath(here, "source");
    source.defines = options->defines;
    source.options = options->others;
    source.includeFolders = options->includeFolders;
    if (!embedded.empty())
        source.includeFolders.insert(source.includeFolders.begin(), embeddedFolder);
    source.includeFolders.push_back(here);
    source.forcedIncludes.clear();
    for (const std::string& name : options->forcedIncludes)
        if (const Result<std::string> path = findForcedInclude(name, here, source, embedded))
            source.forcedIncludes.push_back(*path);
    collectHeaders(source, embedded);
    remember(program, description);
}

cl_int buildProgram(cl_program program, cl_uint count, const cl_device_id* devices, const char* options,
                    BuildCallback callback, void* data)
{
    noteOptions(program, options, {});
    return next.clBuildProgram(program, count, devices, options, callback, data);
}

cl_int compileProgram(cl_program program, cl_uint count, const cl_device_id* devices, const char* options,
                      cl_uint headerCount, const cl_program* headers, const char** names, BuildCallback callback,
                      void* data)
{
    TextOverlay embedded;
    for (cl_uint i = 0; i < headerCount && headers != nullptr && names != nullptr; ++i)
        if (const std::optional<Program> header = recall(headers[i]);
            header && !header->source.sources.empty() && names[i])
            embedded.emplace(resolvePath(embeddedFolder, names[i]), header->source.sources[0].text);
    noteOptions(program, options, embedded);
    return next.clCompileProgram(program, count, devices, options, headerCount, headers, names, callback, data);
}

/// An experiment compiles all its sources alike, so units that differ in options or headers cannot be told as sources.
std::optional<Program> joinUnits(std::span<const cl_program> units)
{
    Program whole{ProgramKind::Linked};
    for (cl_program handle : units) {
        const std::optional<Program> unit = recall(handle);
        if (!unit || unit->source.sources.empty())
            return std::nullopt;
        ProgramSource& source = whole.source;
        if (!source.sources.empty() &&
            (source.defines != unit->source.defines || source.options != unit->source.options ||
             source.forcedIncludes != unit->source.forcedIncludes))
            return std::nullopt;
        source.defines = unit->source.defines;
        source.options = unit->source.options;
        source.forcedIncludes = unit->source.forcedIncludes;
        source.sources.insert(source.sources.end(), unit->source.sources.begin(), unit->source.sources.end());
        for (const std::string& folder : unit->source.includeFolders)
            if (std::ranges::count(source.includeFolders, folder) == 0)
                source.includeFolders.push_back(folder);
        for (const SourceFile& header : unit->source.headers) {
            if (const SourceFile* known = source.findFile(header.path); known == nullptr)
                source.headers.push_back(header);
            else if (*known != header)
                return std::nullopt;
        }
    }
    return whole;
}

cl_program linkProgram(cl_context context, cl_uint count, const cl_device_id* devices, const char* options,
                       cl_uint unitCount, const cl_program* units, BuildCallback callback, void* data, cl_int* error)
{
    cl_program program = next.clLinkProgram(context, count, devices, options, unitCount, units, callback, data, error);
    return program == nullptr ? nullptr : remember(program, joinUnits({units, unitCount}));
}

/// A program that keeps binaries in order to load them again still gets its source.
cl_int getProgramInfo(cl_program program, cl_program_info name, std::size_t room, void* value, std::size_t* size)
{
    const cl_int code = next.clGetProgramInfo(program, name, room, value, size);
    if (code != CL_SUCCESS || name != CL_PROGRAM_BINARIES || value == nullptr)
        return code;
    const std::optional<Program> description = recall(program);
    if (!description || description->source.sources.empty())
        return code;
    const auto sizes = infoList<std::size_t>(next.clGetProgramInfo, program, CL_PROGRAM_BINARY_SIZES);
    const auto* binaries = static_cast<const char* const*>(value);
    const std::scoped_lock lock(objects().mutex);
    for (std::size_t i = 0; i < std::min(sizes.size(), room / sizeof(char*)); ++i)
        if (binaries[i] != nullptr)
            objects().programsByBinary[hashHex({binaries[i], sizes[i]})] = *description;
    return code;
}

} // namespace

Result<Program> describeProgram(cl_program program, cl_device_id device)
{
    if (std::optional<Program> known = recall(program); known && known->kind != ProgramKind::Binary)
        return std::move(*known);
    const auto devices = infoList<cl_device_id>(next.clGetProgramInfo, program, CL_PROGRAM_DEVICES);
    const auto sizes = infoList<std::size_t>(next.clGetProgramInfo, program, CL_PROGRAM_BINARY_SIZES);
    std::vector<std::string> binaries(sizes.size());
    std::vector<char*> places(sizes.size());
    for (std::size_t i = 0; i < sizes.size(); ++i) {
        binaries[i].resize(sizes[i]);
        places[i] = binaries[i].data();
    }
    const auto index = std::size_t(devices.size() == 1 ? 0 : std::ranges::find(devices, device) - devices.begin());
    if (index >= sizes.size() || sizes[index] == 0 ||
        next.clGetProgramInfo(program, CL_PROGRAM_BINARIES, places.size() * sizeof(char*), places.data(), nullptr) !=
            CL_SUCCESS)
        return fail("the driver gives neither the source nor the binary of its program");
    return Program{.module = std::move(binaries[index])};
}

void watchPrograms(cl_icd_dispatch& table)
{
    table.clCreateProgramWithSource = createFromSource;
    table.clCreateProgramWithBinary = createFromBinary;
    table.clCreateProgramWithIL = createFromSpirv;
    table.clCreateProgramWithBuiltInKernels = createFromBuiltins;
    table.clBuildProgram = buildProgram;
    table.clCompileProgram = compileProgram;
    table.clLinkProgram = linkProgram;
    table.clGetProgramInfo = getProgramInfo;
}

} // namespace clyde::layer
