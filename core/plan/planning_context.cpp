#include "plan/planning_context.h"

#include "base/text.h"
#include "experiment/suggestion.h"

#include <algorithm>

namespace clyde {

void PlanningContext::warn(Error warning)
{
    diagnostics.push_back(toDiagnostic(std::move(warning)));
    diagnostics.back().severity = Severity::Warning;
}

Result<ElementType> PlanningContext::findType(const Word& name) const
{
    if (auto builtin = builtinType(name.text))
        return std::move(*builtin);
    if (const auto own = program.types.find(name.text); own != program.types.end())
        return own->second;
    std::vector<std::string> known = namesOf(program.types, &TypeTable::value_type::first);
    for (const char* width : {"", "2", "3", "4", "8", "16"})
        for (auto scalar = int(Scalar::Double); scalar > int(Scalar::Bool); --scalar)
            known.push_back(fmt::format("{}{}", nameOf(Scalar(scalar)), width));
    Error error = unknownName("type", name.text, known, name.location).value();
    error.help = program.plan.source.sources.empty()
                     ? "A program without source can use only OpenCL C's built-in types."
                     : "Use an OpenCL C type such as float, uint or uchar4, or a typedef or struct of the source.";
    return tl::unexpected(std::move(error));
}

Result<Script*> PlanningContext::findScript(const SourceLocation& use) const
{
    if (script == nullptr)
        return failAt(use, "scripts cannot run here");
    return script;
}

Result<std::size_t> PlanningContext::findBuffer(const Word& name) const
{
    const auto found = std::ranges::find(plan.buffers, name.text, &BufferPlan::name);
    if (found == plan.buffers.end())
        return unknownName("buffer", name.text, namesOf(plan.buffers, &BufferPlan::name), name.location);
    return found - plan.buffers.begin();
}

bool haveSameLayout(const ElementType& a, const ElementType& b)
{
    if (!a.isStruct() && !b.isStruct())
        return a.scalar == b.scalar && a.width == b.width;
    return a.size == b.size && std::ranges::equal(a.fields, b.fields, [](const Field& x, const Field& y) {
               return x.offset == y.offset && x.extents == y.extents && haveSameLayout(x.type, y.type);
           });
}

std::string describeBuffer(const BufferPlan& buffer)
{
    return fmt::format("{}[{}]", buffer.image ? buffer.image->description : buffer.contents.type.name,
                       fmt::join(buffer.contents.shape, ", "));
}

Result<Formula> planFormula(const Value& text, const Word& field, const ElementType& type, const DeviceInfo& device)
{
    if (trimmed(text.text).empty())
        return failAt(text.location, "the formula is empty");
    CLYDE_TRY(locatedAt(field.location, findColumns(type, field.text)));
    if (!device.hasCompiler)
        return failAt(text.location, "{} has no compiler, which a formula needs", device.name);
    if (!type.isStruct() && type.scalar == Scalar::Double && !device.hasExtension("cl_khr_fp64") &&
        !device.hasExtension("__opencl_c_fp64"))
        return failAt(text.location, "{} lacks double precision (cl_khr_fp64), which this formula needs", device.name);
    return Formula{text.text, field.text, text.location};
}

Result<Formula> planCondition(const Word& text, const DeviceInfo& device)
{
    return planFormula({.text = text.text, .location = text.location}, {}, *builtinType("uchar"), device);
}

} // namespace clyde
