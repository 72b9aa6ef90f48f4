#include "base/checked.h"
#include "base/units.h"
#include "data/random.h"
#include "plan/data_cache.h"
#include "plan/element_values.h"
#include "plan/image_formats.h"
#include "plan/planning_context.h"
#include "plan/scope.h"

#include <algorithm>
#include <cmath>

namespace clyde {
namespace {

using ContentsKind = ContentsSpec::Kind;

Result<> chooseImageFormat(BufferPlan& image, const BufferSpec& spec, const DeviceInfo& device)
{
    if (!device.hasImages)
        return failAt(spec.name.location, "{} lacks image support", device.name);
    const ChannelOrder order = CLYDE_TRY(findConstant(channelOrders(), "channel order", spec.order));
    const ChannelType channel = CLYDE_TRY(findConstant(channelTypes(), "channel type", spec.channel));
    if (channel.isPacked() != (order.channels == "rgb"))
        return failAt(spec.order.location,
                      "OpenCL has no '{} {}' image: 'rgb' goes with the packed channel types, such as "
                      "unorm_short_565, and only with them; use 'rgba'",
                      order.name, channel.name);
    image.image = ImageFormat{{}, order.code, channel.code, fmt::format("{} {}", order.name, channel.name)};
    image.contents.type = pixelTypeOf(order, channel);
    return {};
}

Result<> checkAllocation(const BufferPlan& buffer, const DeviceInfo& device)
{
    const auto bytes = checkedProduct(buffer.contents.shape, buffer.contents.type.size);
    if (bytes && *bytes <= device.maxAllocSize)
        return {};
    return tl::unexpected(
        Error{fmt::format("'{}' is {}, which takes {}; the device's largest allocation is {}", buffer.name,
                          describeBuffer(buffer), bytes ? formatBytes(*bytes) : "more than 2^64 bytes",
                          formatBytes(device.maxAllocSize)),
              buffer.location,
              fmt::format("At most {} fit.", formatCount(device.maxAllocSize / buffer.contents.type.size, "element"))});
}

/// Fills in what a buffer holds, once its type is known.
class ContentsPlanner {
public:
    ContentsPlanner(BufferPlan& buffer, const BufferSpec& spec, const PlanningContext& context)
        : m_buffer(buffer), m_spec(spec), m_context(context), m_scope(context.plan.scope),
          m_device(context.program.device), m_type(buffer.contents.type), m_values(m_type, m_scope)
    {
    }

    Result<> plan()
    {
        CLYDE_TRY(loadStored());
        CLYDE_TRY(addRecipe(m_spec.contents, {}));
        for (const FieldSpec& field : m_spec.fields)
            CLYDE_TRY(addRecipe(field.contents, field.field));
        for (const EditSpec& edit : m_spec.edits)
            CLYDE_TRY(addEdit(edit));
        std::ranges::stable_sort(m_buffer.contents.edits, {}, &CellEdit::index);
        return {};
    }

private:
    Result<> loadStored()
    {
        std::optional<Shape> shape;
        for (const Quantity& size : m_spec.shape) {
            m_buffer.contents.shape.push_back(CLYDE_TRY(evaluateCount(size, m_scope, "a size in 'shape'", 1)));
            shape = m_buffer.contents.shape;
        }
        CLYDE_TRY(checkAllocation(m_buffer, m_device));
        if (m_spec.contents.kind == ContentsKind::Values)
            m_buffer.contents = CLYDE_TRY(m_values.readList(m_spec.contents.value, shape));
        const DataRequest request{m_type, shape, pixelLayoutOf(m_buffer), m_buffer.name};
        if (m_spec.contents.kind == ContentsKind::File)
            m_buffer.contents = CLYDE_TRY(readDataFileCached(m_spec.contents.value, request));
        if (const SourceLocation& use = m_spec.contents.value.location; m_spec.contents.kind == ContentsKind::Script) {
            const ScriptArrays inputs = CLYDE_TRY(CLYDE_TRY(m_context.findScript(use))->inputs(m_scope));
            m_buffer.contents = CLYDE_TRY(readScriptArray(inputs, "inputs", request, use));
        }
        if (m_buffer.contents.count() == 0)
            return failAt(m_spec.contents.value.location, "'{}' holds no data", m_spec.contents.value.text);
        return checkAllocation(m_buffer, m_device);
    }

    Result<> addRecipe(const ContentsSpec& contents, const Word& field)
    {
        const ColumnRange range = CLYDE_TRY(m_values.rangeOf(field));
        if (contents.kind == ContentsKind::Formula) {
            m_buffer.formulas.push_back(CLYDE_TRY(planFormula(contents.value, field, m_type, m_device)));
            return {};
        }
        for (const Formula& formula : m_buffer.formulas) {
            const ColumnRange computed = CLYDE_TRY(m_values.rangeOf({formula.field}));
            if (range.first < computed.first + computed.count && computed.first < range.first + range.count)
                return failAt(field.location, "the formula on line {} already sets '{}': give it a formula of its own",
                              formula.location.line, field.text);
        }
        if (contents.kind == ContentsKind::Fill)
            return addConstant(contents.value, field);
        return contents.kind == ContentsKind::Random ? addRandom(contents, range) : Result<>();
    }

    Result<> addConstant(const Value& value, const Word& field)
    {
        std::vector<ConstantFill> runs;
        const std::vector<ColumnValue> matches = CLYDE_TRY(m_values.match(value, field.text));
        for (const ColumnValue& given : matches) {
            if (runs.empty() || runs.back().columns.first + runs.back().columns.count != given.column)
                runs.push_back({{given.column, 0}});
            runs.back().values.push_back(CLYDE_TRY(m_values.numberFor(given)));
            ++runs.back().columns.count;
        }
        m_buffer.contents.fills.insert(m_buffer.contents.fills.end(), runs.begin(), runs.end());
        return {};
    }

    Result<> addRandom(const ContentsSpec& contents, const ColumnRange& range)
    {
        RandomFill fill{range};
        for (std::size_t column = range.first; column < range.first + range.count; ++column) {
            fill.low = CLYDE_TRY(m_values.numberFor({column, &contents.value.items()[0]}));
            fill.high = CLYDE_TRY(m_values.numberFor({column, &contents.value.items()[1]}));
        }
        const bool isReversed = fill.low.isInteger() && fill.high.isInteger()
                                    ? fill.low.toWhole() > fill.high.toWhole()
                                    : fill.low.toDouble() > fill.high.toDouble();
        if (isReversed || !std::isfinite(fill.low.toDouble()) || !std::isfinite(fill.high.toDouble()))
            return failAt(contents.value.location, "'random' needs finite bounds with the lower first, not [{}, {}]",
                          fill.low.toString(), fill.high.toString());
        const std::optional<Quantity>& seed = contents.seed ? contents.seed : m_spec.contents.seed;
        fill.key = randomKey(m_buffer.name, CLYDE_TRY(evaluateCount(seed.value_or(Quantity()), m_scope, "'seed'", 0)));
        m_buffer.contents.fills.emplace_back(fill);
        return {};
    }

    Result<> addEdit(const EditSpec& edit)
    {
        if (edit.index >= m_buffer.contents.count())
            return failAt(edit.key.location, "this edit is for element {}, but '{}' has only {}", edit.index,
                          m_buffer.name, formatCount(m_buffer.contents.count(), "element"));
        const ColumnRange range = CLYDE_TRY(m_values.rangeOf({edit.column, edit.key.location}));
        if (range.count != 1)
            return failAt(edit.key.location, "an edit sets one scalar: name it, as in \"{}.{}\"", edit.index,
                          m_values.columns()[range.first].name);
        Value value{Value::Kind::Number, CLYDE_TRY(evaluate(edit.value, m_scope))};
        value.location = edit.value.location;
        const Number number = CLYDE_TRY(m_values.numberFor({range.first, &value}));
        m_buffer.contents.edits.push_back({edit.index, range.first, number});
        return {};
    }

    BufferPlan& m_buffer;
    const BufferSpec& m_spec;
    const PlanningContext& m_context;
    const Scope& m_scope;
    const DeviceInfo& m_device;
    const ElementType m_type;
    ElementValues m_values;
};

} // namespace

Result<BufferPlan> planBuffer(const BufferSpec& spec, const PlanningContext& context)
{
    BufferPlan buffer{spec.name.text, spec.name.location};
    buffer.access = spec.access;
    buffer.isCompared = spec.isCompared;
    buffer.uninitialized = spec.contents.kind == ContentsKind::Uninitialized;
    if (spec.isImage)
        CLYDE_TRY(chooseImageFormat(buffer, spec, context.program.device));
    else
        buffer.contents.type = CLYDE_TRY(context.findType(spec.type));
    if (buffer.contents.type.size == 0)
        return failAt(spec.type.location, "'{}' has no size", spec.type.text);

    Result<> planned = ContentsPlanner(buffer, spec, context).plan();
    if (!planned && spec.isImage && planned.error().help.empty() &&
        buffer.image->description.find("norm") != std::string::npos)
        planned.error().help =
            "An image holds its channels as stored: 0 to 255 for unorm_int8, which kernels read as 0 to 1.";
    CLYDE_TRY(std::move(planned));
    return buffer;
}

} // namespace clyde
