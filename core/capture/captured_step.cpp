#include "capture/captured_step.h"

#include "plan/image_formats.h"
#include "toml/editor.h"

#include <fmt/ranges.h>

namespace clyde {
namespace {

using ArgumentKind = recording::Argument::Kind;

std::string listOfSizes(const std::vector<std::uint64_t>& sizes)
{
    return fmt::format("[{}]", fmt::join(sizes, ", "));
}

template <typename Row>
Result<std::string> nameOfCode(std::span<const Row> table, std::uint32_t code, std::string_view what)
{
    const auto row = std::ranges::find(table, code, &Row::code);
    if (row == table.end())
        return fail("it uses the {} {:#x}, which experiments lack", what, code);
    return tomlString(row->name);
}

std::string valueNotation(const ElementType& type, std::string bytes)
{
    bytes.resize(type.size);
    TomlEntries fields;
    std::vector<std::string> scalars;
    for (const Column& column : columnsOf(type)) {
        const Number value = loadScalar(column.scalar, reinterpret_cast<const std::byte*>(&bytes[column.offset]));
        std::string text = value.isInteger() ? tomlNumber(value) : formatScalar(column.scalar, value);
        if (!value.isInteger() && text.find_first_not_of("-0123456789") == std::string::npos)
            text += ".0";
        fields.emplace_back(column.name, text);
        scalars.push_back(text);
    }
    return type.isStruct() ? tomlTable(fields) : type.width > 1 ? tomlList(scalars) : scalars[0];
}

/// The same bytes as integers, for a parameter whose type is not known.
std::optional<ElementType> integersOfSize(std::uint64_t size)
{
    for (const int width : {1, 2, 4, 8, 16})
        for (const Scalar scalar : {Scalar::UChar, Scalar::UShort, Scalar::UInt, Scalar::ULong})
            if (sizeOf(scalar) * width == size)
                return vectorType(scalar, width);
    return std::nullopt;
}

std::string declarationOf(const ParameterInfo& parameter)
{
    constexpr std::array spaces{"", "global ", "constant ", "local "};
    if (parameter.kind == ParameterKind::Image)
        return (parameter.isReadOnly    ? "read_only "
                : parameter.isWriteOnly ? "write_only "
                                        : "read_write ") +
               parameter.type;
    if (!parameter.isPointer())
        return parameter.type;
    const bool isConst = parameter.isReadOnly && parameter.space != AddressSpace::Constant;
    return fmt::format("{}{}{}*", spaces.at(std::size_t(parameter.space)), isConst ? "const " : "", parameter.type);
}

class StepCapturer {
public:
    StepCapturer(const recording::Launch& launch, const std::vector<ParameterInfo>& parameters, const TypeTable& types)
        : m_launch(launch), m_parameters(parameters), m_types(types), m_names(launch.memories.size()),
          m_typeNames(launch.memories.size())
    {
        m_result.dataFiles.resize(launch.memories.size());
    }

    Result<CapturedStep> capture()
    {
        TomlEntries byName;
        std::vector<std::string> byPosition;
        for (std::size_t i = 0; i < m_parameters.size(); ++i) {
            byPosition.push_back(CLYDE_TRY(argument(i)));
            byName.emplace_back(m_parameters[i].name, byPosition.back());
        }
        const bool needsWrapper = std::ranges::any_of(m_launch.arguments, &recording::Argument::offset);
        if (needsWrapper)
            CLYDE_TRY(writeWrapper());

        std::string& text = m_result.text;
        text += fmt::format("\n[[steps]]\nkernel = {}\nglobal = {}\n",
                            tomlString(needsWrapper ? wrapperName() : m_launch.kernel), listOfSizes(m_launch.global));
        if (!m_launch.local.empty())
            text += fmt::format("local = {}\n", listOfSizes(m_launch.local));
        if (std::ranges::any_of(m_launch.offset, std::identity()))
            text += fmt::format("offset = {}\n", listOfSizes(m_launch.offset));
        if (byName.empty() || byName[0].first.empty()) {
            text += fmt::format("args = {}\n", tomlList(byPosition));
        } else {
            text += "\n[steps.args]\n";
            for (const auto& [name, value] : byName)
                text += fmt::format("{} = {}\n", tomlKey(name), value);
        }
        return m_result;
    }

private:
    std::optional<ElementType> findType(const std::string& name) const
    {
        const auto own = m_types.find(name);
        return own != m_types.end() ? own->second : builtinType(name);
    }

    bool passes(std::size_t position, std::size_t memory) const
    {
        return m_launch.arguments[position].kind == ArgumentKind::Memory &&
               m_launch.arguments[position].memory == memory;
    }

    Result<std::string> argument(std::size_t position)
    {
        const recording::Argument& given = m_launch.arguments[position];
        const ParameterInfo& parameter = m_parameters[position];
        const bool isUntyped = parameter.type.empty();
        const bool isMemory = parameter.kind == ParameterKind::Image || parameter.kind == ParameterKind::Buffer;
        if (given.kind == ArgumentKind::Memory && (isMemory || isUntyped))
            return memoryArgument(position);
        if (given.kind == ArgumentKind::Sampler && (parameter.kind == ParameterKind::Sampler || isUntyped)) {
            const std::string address = CLYDE_TRY(nameOfCode(addressingModes(), given.addressing, "address mode"));
            const std::string filter = CLYDE_TRY(nameOfCode(filterModes(), given.filter, "filter"));
            return tomlTable(
                {{"normalized", given.normalized ? "true" : "false"}, {"address", address}, {"filter", filter}});
        }
        if (isMemory && given.bytes.find_first_not_of('\0') == std::string::npos)
            return tomlTable({{"null", "true"}});
        if (isMemory || parameter.kind == ParameterKind::Sampler || parameter.type == "queue_t")
            return fail("argument {} is an object that Clyde cannot read, such as one made by an extension",
                        position + 1);

        const std::optional<ElementType> type = findType(parameter.type);
        if (given.kind == ArgumentKind::SizeAlone && type && given.size % type->size == 0)
            return tomlTable({{"local", std::to_string(given.size / type->size)}});
        if (given.kind == ArgumentKind::SizeAlone)
            return tomlTable({{"local_bytes", std::to_string(given.size)}});
        if (type)
            return valueNotation(*type, given.bytes);
        const std::optional<ElementType> integers = integersOfSize(given.bytes.size());
        if (!integers)
            return fail("argument {} is a struct of {} bytes whose layout is not known", position + 1,
                        given.bytes.size());
        return tomlTable({{"value", valueNotation(*integers, given.bytes)}, {"type", tomlString(integers->name)}});
    }

    Result<std::string> memoryArgument(std::size_t position)
    {
        const std::size_t index = m_launch.arguments[position].memory;
        if (m_names[index].empty())
            CLYDE_TRY(declareMemory(index, position));
        const ParameterInfo& parameter = m_parameters[position];
        if (!parameter.isPointer() || parameter.type == m_typeNames[index])
            return tomlString(m_names[index]);
        return tomlTable({{"buffer", tomlString(m_names[index])}, {"cast", "true"}});
    }

    /// What its parameters point to; where they disagree or it is not known, integers, which checks compare exactly.
    ElementType elementTypeOf(std::size_t index, std::size_t first) const
    {
        const std::uint64_t size = m_launch.memories[index].size;
        std::optional<ElementType> type = findType(m_parameters[first].type);
        for (std::size_t i = first; i < m_parameters.size(); ++i)
            if (passes(i, index) && m_parameters[i].type != m_parameters[first].type)
                type.reset();
        if (type && size % type->size == 0) {
            type->name = m_parameters[first].type;
            return *type;
        }
        if (type && !type->isStruct() && size % sizeOf(type->scalar) == 0)
            return vectorType(type->scalar);
        return vectorType(size % sizeOf(Scalar::UInt) == 0 ? Scalar::UInt : Scalar::UChar);
    }

    Result<> declareMemory(std::size_t index, std::size_t first)
    {
        const recording::Memory& memory = m_launch.memories[index];
        const std::string& name = m_names[index] =
            m_parameters[first].name.empty() ? fmt::format("arg{}", first + 1) : m_parameters[first].name;
        const auto& [before, after] =
            m_result.dataFiles[index] = {name + ".bin", name + (memory.changed ? ".expected.bin" : ".bin")};
        ElementType type;
        if (memory.image) {
            const std::string order = CLYDE_TRY(nameOfCode(channelOrders(), memory.image->order, "channel order"));
            const std::string channel = CLYDE_TRY(nameOfCode(channelTypes(), memory.image->channel, "channel type"));
            m_result.text += fmt::format("\n[images.{}]\norder = {}\nchannel = {}\nshape = {}\n", tomlKey(name), order,
                                         channel, listOfSizes(memory.image->shape));
            type = pixelTypeOf(*std::ranges::find(channelOrders(), memory.image->order, &ChannelOrder::code),
                               *std::ranges::find(channelTypes(), memory.image->channel, &ChannelType::code));
        } else {
            type = elementTypeOf(index, first);
            m_typeNames[index] = type.name;
            m_result.text += fmt::format("\n[buffers.{}]\ntype = {}\nshape = [{}]\n", tomlKey(name),
                                         tomlString(type.name), memory.size / type.size);
        }
        m_result.text += fmt::format("file = {}\n", tomlString(before));

        // An output may hold the right values already, as in a program's second launch.
        bool isOutput = memory.changed;
        for (std::size_t i = first; i < m_parameters.size(); ++i)
            isOutput |= passes(i, index) && !m_parameters[i].isReadOnly;
        if (m_launch.finished && isOutput)
            m_result.outputs.push_back({name, memory.image.has_value(), type, before, after});
        return {};
    }

    std::string wrapperName() const { return m_launch.kernel + "_on_sub_buffers"; }

    Result<> writeWrapper()
    {
        if (m_launch.program.kind != ProgramPlan::Kind::Joined || m_parameters[0].name.empty())
            return fail("its arguments are overlapping sub-buffers, which need a program that builds from one source");
        std::vector<std::string> declarations;
        std::vector<std::string> values;
        for (std::size_t i = 0; i < m_parameters.size(); ++i) {
            const ParameterInfo& parameter = m_parameters[i];
            ParameterInfo bytes = parameter;
            bytes.type = "char";
            declarations.push_back(declarationOf(parameter) + ' ' + parameter.name);
            values.push_back(m_launch.arguments[i].offset == 0
                                 ? parameter.name
                                 : fmt::format("({})(({}){} + {})", declarationOf(parameter), declarationOf(bytes),
                                               parameter.name, m_launch.arguments[i].offset));
        }
        m_result.wrapper =
            fmt::format("// The program passed sub-buffers that overlap. Here they are places in one buffer.\n"
                        "kernel void {}({})\n{{\n    {}({});\n}}\n",
                        wrapperName(), fmt::join(declarations, ", "), m_launch.kernel, fmt::join(values, ", "));
        return {};
    }

    const recording::Launch& m_launch;
    const std::vector<ParameterInfo>& m_parameters;
    const TypeTable& m_types;
    std::vector<std::string> m_names; ///< of each memory that has been declared
    std::vector<std::string> m_typeNames;
    CapturedStep m_result;
};

} // namespace

Result<CapturedStep> captureStep(const recording::Launch& launch, const std::vector<ParameterInfo>& parameters,
                                 const TypeTable& types)
{
    return StepCapturer(launch, parameters, types).capture();
}

} // namespace clyde
