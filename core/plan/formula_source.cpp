#include "plan/formula_source.h"

#include "base/text.h"
#include "plan/buffer_sizes.h"
#include "source/c_tokens.h"

#include <algorithm>
#include <bit>
#include <set>

namespace clyde {
namespace {

/// `i` and integer params are long, so that products do not overflow; the macros let them meet int literals.
constexpr std::string_view prelude = R"(
#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif
#ifdef cl_khr_fp16
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#endif
#undef min
#undef max
#undef clamp
#define min(a, b) ((b) < (a) ? (b) : (a))
#define max(a, b) ((a) < (b) ? (b) : (a))
#define clamp(x, low, high) min(max(x, low), high)
long clyde_index(long count, global long* fault, long index)
{
    if (index >= 0 && index < count)
        return index;
    *fault = index;
    return 0;
}
)";

std::string widthSuffix(const ElementType& type)
{
    return type.width > 1 ? std::to_string(type.width) : "";
}

bool holdsDouble(const ElementType& type)
{
    return type.isStruct() ? std::ranges::any_of(type.fields, [](const Field& f) { return holdsDouble(f.type); })
                           : type.scalar == Scalar::Double;
}

class FormulaWriter {
public:
    FormulaWriter(Formula formula, Array target, const Plan& plan, const DeviceInfo& device, const Counters* counters)
        : m_formula(std::move(formula)), m_target(std::move(target)), m_plan(plan), m_device(device),
          m_scope(plan.scope), m_tokens(tokenize(m_formula.text))
    {
        if (counters != nullptr) {
            m_scope["iteration"] = counters->iteration;
            for (const Counters::Named& counter : counters->named)
                m_scope[counter.name] = counter.pass;
        }
        replaceBufferSizes();
    }

    FormulaKernel write()
    {
        std::string parameters =
            fmt::format("global {}* clyde_out, long clyde_count, global long* clyde_faults", pointee(m_target.type));
        bool usesDouble = holdsDouble(m_target.type);
        for (std::size_t index = 0; index < m_plan.buffers.size(); ++index) {
            const BufferPlan& buffer = m_plan.buffers[index];
            if (!mentions(buffer.name))
                continue;
            parameters += fmt::format(", global const {}* {}, long clyde_count{}", pointee(buffer.contents.type),
                                      buffer.name, m_kernel.inputs.size());
            m_kernel.inputs.push_back(index);
            usesDouble |= holdsDouble(buffer.contents.type);
        }
        for (const auto& [name, value] : m_scope)
            if (mentions(name) && std::ranges::count(m_plan.buffers, name, &BufferPlan::name) == 0 &&
                std::ranges::count(m_plan.program.source.defines, name, &Define::name) == 0)
                parameters += fmt::format(", {} {}", addParam(name, value, usesDouble), name);

        const std::string text = fmt::format("{}{}kernel void {}({})\n{{\n    const long i = get_global_id(0);\n"
                                             "    if (i < clyde_count)\n        {};\n}}\n",
                                             prelude, m_declarations, FormulaKernel::name, parameters, assignment());
        ProgramSource& source = m_kernel.program.source;
        source.sources.push_back({"formula", text});
        const std::vector<Define>& defines = m_plan.program.source.defines;
        const auto isMentioned = [this](const Define& d) { return mentions(d.name.substr(0, d.name.find('('))); };
        if (std::ranges::any_of(defines, isMentioned))
            source.defines = defines;
        return std::move(m_kernel);
    }

private:
    /// Each becomes a param. One that cannot is left for the compiler to refuse.
    void replaceBufferSizes()
    {
        for (auto call = m_tokens.begin(); call != m_tokens.end(); ++call) {
            const auto close = call->text == "len" || call->text == "shape"
                                   ? std::ranges::find(call, m_tokens.end(), ")", &Token::text)
                                   : m_tokens.end();
            if (close == m_tokens.end() || !isName(call - m_tokens.begin()))
                continue;
            const auto parsed =
                Expression::parse(m_formula.text.substr(call->offset, close->offset + 1 - call->offset));
            const Result<Number> size =
                parsed && parsed->names().size() == 1 ? measureBuffer(parsed->names()[0], m_plan) : fail("");
            if (!size)
                continue;
            const auto alias = m_sizes.emplace(fmt::format("clyde_size{}", m_sizes.size()), parsed->names()[0]).first;
            m_scope[alias->first] = *size;
            call->text = alias->first;
            call = m_tokens.erase(call + 1, close + 1) - 1;
        }
    }

    bool isName(std::size_t token) const
    {
        return m_tokens[token].kind == Token::Kind::Identifier && (token == 0 || m_tokens[token - 1].text != ".");
    }

    bool mentions(std::string_view name) const
    {
        if (name == "i")
            return false;
        for (std::size_t token = 0; token < m_tokens.size(); ++token)
            if (m_tokens[token].text == name && isName(token))
                return true;
        return false;
    }

    /// Without cl_khr_fp16, half can be loaded and stored but not declared.
    bool isStorageOnly(const ElementType& type) const
    {
        return !type.isStruct() && type.scalar == Scalar::Half && !m_device.hasExtension("cl_khr_fp16");
    }

    std::string pointee(const ElementType& type) { return isStorageOnly(type) ? "half" : declare(type); }

    /// Declares a type with the same layout, and returns its name.
    std::string declare(const ElementType& type)
    {
        const std::string name =
            type.isStruct() ? declareStruct(type) : std::string(nameOf(type.scalar)) + widthSuffix(type);
        if (isIdentifier(type.name) && !builtinType(type.name) && mentions(type.name) &&
            m_aliases.insert(type.name).second)
            m_declarations += fmt::format("#ifndef {1}\ntypedef {0} {1};\n#endif\n", name, type.name);
        return name;
    }

    std::string declareStruct(const ElementType& type)
    {
        if (const auto known = m_structs.find(type.name); known != m_structs.end() && !type.name.empty())
            return known->second;
        const bool isUnion = type.fields.size() > 1 && type.fields.back().offset == 0;
        std::string members;
        std::uint64_t end = 0;
        for (const Field& field : type.fields) {
            members += fmt::format(" {} {}", declare(field.type), field.name);
            std::uint64_t size = field.type.size;
            for (const std::uint64_t extent : field.extents) {
                members += fmt::format("[{}]", extent);
                size *= extent;
            }
            // Alignment places it. A padding member would take one of the values of a compound literal.
            members += fmt::format(" __attribute__((aligned({})));",
                                   field.offset > end ? std::bit_ceil(field.offset - end + 1) : 1);
            end = field.offset + size;
        }
        if (type.size > end)
            members += fmt::format(" char clyde_tail[{}];", isUnion ? type.size : type.size - end);
        const std::string name = fmt::format("clyde_type{}", m_structCount++);
        const std::string tag = type.name.substr(std::min(type.name.find(' '), type.name.size()));
        m_declarations +=
            fmt::format("typedef {} __attribute__((packed, aligned({}))){} {{{} }} {};\n", isUnion ? "union" : "struct",
                        type.alignment, isIdentifier(trimmed(tag)) ? tag : "", members, name);
        m_declarations +=
            fmt::format("typedef char {0}_has_overlapping_fields[sizeof({0}) == {1} ? 1 : -1];\n", name, type.size);
        return m_structs[type.name] = name;
    }

    std::string_view addParam(const std::string& name, const Number& value, bool usesDouble)
    {
        const Scalar real = usesDouble ? Scalar::Double : Scalar::Float;
        for (const Scalar scalar : {value.isInteger() ? Scalar::Long : real, Scalar::ULong, Scalar::Double}) {
            std::vector<std::byte> bytes(sizeOf(scalar));
            if (storeScalar(scalar, value, bytes.data())) {
                m_kernel.params.push_back({m_sizes.contains(name) ? m_sizes[name] : name, scalar, std::move(bytes)});
                return nameOf(scalar);
            }
        }
        return {};
    }

    /// What replaces "name[" and "]" where token `at` starts a subscript of an input.
    std::optional<std::pair<std::string, std::string>> checkedSubscript(std::size_t at) const
    {
        const auto textAt = [this](std::size_t token) { return token < m_tokens.size() ? m_tokens[token].text : ""; };
        const auto input = std::ranges::find(m_kernel.inputs, m_tokens[at].text,
                                             [this](std::size_t index) { return m_plan.buffers[index].name; });
        if (input == m_kernel.inputs.end() || !isName(at) || textAt(at + 1) != "[")
            return std::nullopt;
        const BufferPlan& buffer = m_plan.buffers[*input];
        const ElementType& type = buffer.contents.type;
        const bool isInRange =
            textAt(at + 2) == "i" && textAt(at + 3) == "]" && buffer.contents.count() >= m_target.count();
        const std::string check = isInRange ? "("
                                            : fmt::format("clyde_index(clyde_count{0}, clyde_faults + {0}, ",
                                                          input - m_kernel.inputs.begin());
        if (isStorageOnly(type))
            return {{fmt::format("vload{}_half{}({}", type.width > 1 ? "a" : "", widthSuffix(type), check),
                     fmt::format("), {})", buffer.name)}};
        return {{buffer.name + '[' + check, ")]"}};
    }

    /// The formula, with every subscript of a buffer checked against its size.
    std::string checkedText() const
    {
        std::string text;
        std::vector<std::string> closers;
        std::size_t end = 0;
        for (std::size_t at = 0; at < m_tokens.size(); ++at) {
            const Token& token = m_tokens[at];
            text += token.offset != end ? " " : "";
            if (const auto subscript = checkedSubscript(at)) {
                text += subscript->first;
                closers.push_back(subscript->second);
                ++at;
            } else if (token.text == "]" && !closers.empty()) {
                text += closers.back();
                closers.pop_back();
            } else {
                text += token.text;
                if (token.text == "[")
                    closers.emplace_back("]");
            }
            end = m_tokens[at].offset + m_tokens[at].text.size();
        }
        return text;
    }

    std::string assignment() const
    {
        const ElementType& type = m_target.type;
        if (!isStorageOnly(type))
            return fmt::format("clyde_out[i]{}{} = ({})", m_formula.field.empty() ? "" : ".", m_formula.field,
                               checkedText());
        if (const auto component = findColumns(type, m_formula.field); component && component->count == 1)
            return fmt::format("vstore_half((float)({}), i * {} + {}, clyde_out)", checkedText(), type.size / 2,
                               component->first);
        return fmt::format("vstorea_half{0}((float{0})({1}), i, clyde_out)", type.width, checkedText());
    }

    const Formula m_formula;
    const Array m_target;
    const Plan& m_plan;
    const DeviceInfo& m_device;
    Scope m_scope;
    std::map<std::string, std::string> m_sizes; ///< calls of len() and shape(), by the names that replace them
    std::vector<Token> m_tokens;
    FormulaKernel m_kernel;
    std::string m_declarations;
    std::map<std::string, std::string> m_structs; ///< our names, by the user's
    int m_structCount = 0;
    std::set<std::string> m_aliases;
};

} // namespace

FormulaKernel generateFormulaKernel(const Formula& formula, std::size_t target, const Plan& plan,
                                    const DeviceInfo& device)
{
    const Array& like = plan.buffers[target].contents;
    return FormulaWriter(formula, {like.type, like.shape}, plan, device, nullptr).write();
}

FormulaKernel generateConditionKernel(const Formula& formula, std::uint64_t count, const Plan& plan,
                                      const DeviceInfo& device, const Counters* counters)
{
    return FormulaWriter({fmt::format("!!({}\n)", formula.text)}, {*builtinType("uchar"), {count}}, plan, device,
                         counters)
        .write();
}

} // namespace clyde
