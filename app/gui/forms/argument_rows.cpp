#include "gui/forms/argument_rows.h"

#include "base/text.h"
#include "base/units.h"
#include "draft/draft.h"
#include "draft/model.h"
#include "gui/forms/controls.h"
#include "gui/forms/memory_row.h"
#include "gui/forms/name_prompt.h"
#include "gui/forms/number_row.h"
#include "plan/image_formats.h"

#include <fmt/ranges.h>

#include <algorithm>

namespace clyde {
namespace {

/// A scalar, vector or array within a by-value argument.
struct ValuePart {
    TomlPath below;
    QString name;
    QString type;
    std::optional<Scalar> scalar; ///< if it is one number
};

void collectParts(std::vector<ValuePart>& parts, const ElementType& type, const TomlPath& below, const QString& name)
{
    if (!type.isStruct())
        parts.push_back({below, name, type.name.c_str(), type.width == 1 ? std::optional(type.scalar) : std::nullopt});
    for (const Field& field : type.fields) {
        const QString fieldName = name + "." + field.name.c_str();
        if (field.extents.empty())
            collectParts(parts, field.type, below / field.name, fieldName);
        else
            parts.push_back({below / field.name, fieldName,
                             fmt::format("{}[{}]", field.type.name, fmt::join(field.extents, "][")).c_str()});
    }
}

/// Empty unless the parameter is passed by value.
std::vector<ValuePart> partsOf(const StepArgument& slot, const ExperimentForm& form)
{
    const ParameterInfo& parameter = slot.parameter();
    if (parameter.kind != ParameterKind::Value)
        return {};
    const QString name =
        parameter.name.empty() ? QObject::tr("Argument %1").arg(slot.index + 1) : parameter.name.c_str();
    const std::optional<ElementType> type = drafting::layoutOf(parameter.type, *form.program());
    const bool isListed = type && type->isStruct() && form.document().lengthOf(slot.path(form.document())) > 0;
    if (!type || isListed)
        return {{{}, name, parameter.type.c_str()}};
    std::vector<ValuePart> parts;
    collectParts(parts, *type, {}, name);
    return parts;
}

FieldBinding bindArgument(const StepArgument& slot, const TomlPath& below, const Notation& notation)
{
    return {[=](const ExperimentDocument& document) { return slot.text(document, below); },
            [=](ExperimentDocument& document, const std::string& text) {
                return slot.set(document, notation(text), below);
            },
            [=](const ExperimentDocument& document) { return slot.path(document, below); }};
}

/// Whether the text is another param or a define, or an expression that `param` could not hold. A mistake is neither.
bool isMeantForArgument(const ExperimentDocument& document, const TomlPath& step, const std::string& text,
                        const std::string& param)
{
    const Result<Expression> typed = Expression::parse(text);
    const Counters counters = countersAt(document, step);
    const auto isDeclared = [&](const std::string& name) {
        return counters.find(name) || document.find(document.inEffect({"params", name})) ||
               document.find(document.inEffect({"defines", name}));
    };
    const auto isKnown = [&](const std::string& name) {
        return isDeclared(name) || name.starts_with("device.") || BufferSize::named(name) ||
               Expression::parse(name)->evaluate({}).has_value();
    };
    return typed && std::ranges::all_of(typed->names(), isKnown) &&
           (isDeclared(std::string(trimmed(text))) || typed->uses(param) || counters.areUsedBy(*typed));
}

/// An argument that names a param shows and sets that param, unless what is typed is meant for the argument.
NumberSource argumentSource(const StepArgument& slot, const ValuePart& part)
{
    const auto param = [slot, below = part.below](const ExperimentDocument& document) {
        return slot.param(document, below);
    };
    const auto inEffect =
        [param, own = bindArgument(slot, part.below, expressionNotation)](const ExperimentDocument& document) {
            return param(document).empty() ? own : paramSource(param(document)).binding;
        };
    const auto write = [=, below = part.below](ExperimentDocument& document, const std::string& text) {
        if (isMeantForArgument(document, slot.step, text, param(document)))
            return slot.set(document, expressionNotation(text), below);
        return inEffect(document).write(document, text);
    };
    return {{[=](const ExperimentDocument& document) { return inEffect(document).read(document); }, write,
             [=](const ExperimentDocument& document) { return inEffect(document).path(document); }},
            param,
            part.scalar};
}

QWidget* makeValueRow(ExperimentForm& form, const StepArgument& slot, const ValuePart& part)
{
    if (part.scalar)
        return makeNumberRow(form, part.name, part.type, argumentSource(slot, part));
    auto* field = new TextField(form, part.name, bindArgument(slot, part.below, valueNotation), QObject::tr("values"));
    return makeRow({makeRowCaption(part.name, part.type), {field, 1}});
}

QWidget* makeLocalRow(ExperimentForm& form, const StepArgument& slot, const QString& name, const QString& note)
{
    const auto key = [slot](const ExperimentDocument& document) {
        return TomlPath{document.find(slot.path(document, {"local_bytes"})) ? "local_bytes" : "local"};
    };
    const FieldBinding size{[=](const ExperimentDocument& document) { return slot.text(document, key(document)); },
                            [=](ExperimentDocument& document, const std::string& text) {
                                return slot.set(document, expressionNotation(text), key(document));
                            },
                            [=](const ExperimentDocument& document) { return slot.path(document, key(document)); }};
    auto* remark = new Caption;
    follow(form, remark, [&form, remark, size, key, slot] {
        if (!form.program())
            return;
        const bool inBytes = key(form.document()) == TomlPath{"local_bytes"};
        const auto type = drafting::layoutOf(slot.parameter().type, *form.program());
        const double count = form.evaluate(size.read(form.document())).value_or(0).toDouble();
        const double bytes = count * static_cast<double>(inBytes ? 1 : type ? type->size : 0);
        QString text = inBytes ? QObject::tr("bytes") : QObject::tr("elements");
        if (bytes >= 1 && bytes < 1e18)
            text += QObject::tr(": %1 of %2")
                        .arg(formatBytes(static_cast<std::uint64_t>(bytes)).c_str(),
                             formatBytes(form.program()->device.localMemSize).c_str());
        remark->setText({}, text);
    });
    return makeRow({makeRowCaption(name, note), {new TextField(form, name, size), 3}, {remark, 4}});
}

QWidget* makeSamplerRow(ExperimentForm& form, const StepArgument& slot, const QString& name)
{
    const auto chooser = [&](const char* key, const QString& label, std::span<const NamedConstant> modes) {
        std::vector<std::string> names;
        for (const NamedConstant& mode : modes)
            names.emplace_back(mode.name);
        FieldBinding binding = bindArgument(slot, {key}, stringNotation);
        binding.read = [read = binding.read, usual = names[0]](const ExperimentDocument& s) {
            return read(s).empty() ? usual : read(s);
        };
        return makeChoice(form, label.arg(name), fixedChoices(names), binding);
    };
    QCheckBox* normalized =
        makeSwitch(form, QObject::tr("0 to 1"), bindArgument(slot, {"normalized"}, expressionNotation));
    normalized->setAccessibleName(QObject::tr("Normalized coordinates of %1").arg(name));
    normalized->setToolTip(QObject::tr("Normalized coordinates"));
    return makeRow({makeRowCaption(name, "sampler"),
                    {chooser("address", QObject::tr("Addressing of %1"), addressingModes()), 3},
                    {chooser("filter", QObject::tr("Filter of %1"), filterModes()), 2},
                    normalized});
}

QWidget* makeUnboundRow(ExperimentForm& form, const StepArgument& slot, const QString& name, const QString& note)
{
    QToolButton* button = makeTextButton("fix", QObject::tr("Give It a Default"), [&form, slot] {
        form.edit([&](ExperimentDocument& document) {
            return assignDefault(document, slot.step, slot.kernel, slot.index, *form.program());
        });
    });
    button->setAccessibleName(QObject::tr("Give %1 a default").arg(name));
    return makeRow({makeRowCaption(name, note), {new Caption({}, QObject::tr("no argument yet")), 1}, button});
}

void addArgumentRows(QVBoxLayout& rows, ExperimentForm& form, const StepArgument& slot)
{
    const ParameterInfo& parameter = slot.parameter();
    const QString name = QString::fromStdString(parameter.name);
    const QString type =
        QString::fromStdString(replaceAll(parameter.type, "struct ", "") + (parameter.isPointer() ? "*" : ""));
    if (!parameter.name.empty() && !slot.isBound(form.document()))
        return rows.addWidget(makeUnboundRow(form, slot, name, type));
    switch (parameter.kind) {
    case ParameterKind::Local:
        return rows.addWidget(makeLocalRow(form, slot, name, "local " + type));
    case ParameterKind::Sampler:
        return rows.addWidget(makeSamplerRow(form, slot, name));
    case ParameterKind::Buffer:
    case ParameterKind::Image:
        return rows.addWidget(makeMemoryRow(form, slot, type));
    case ParameterKind::Value:
        for (const ValuePart& part : partsOf(slot, form))
            rows.addWidget(makeValueRow(form, slot, part));
    }
}

std::vector<StepArgument> slotsOf(const ExperimentForm& form)
{
    std::vector<StepArgument> all;
    for (std::size_t i = 0; form.kernel() && i < form.kernel()->parameters.size(); ++i)
        all.push_back({form.step(), *form.kernel(), i});
    return all;
}

/// All that decides which rows there are.
std::string rowsKey(const ExperimentForm& form)
{
    std::string key = form.kernel() ? form.kernel()->name : form.program() ? "-" : "";
    for (const TomlKey& part : form.step())
        std::visit([&](const auto& value) { key += fmt::format("/{}", value); }, part);
    for (const StepArgument& slot : slotsOf(form)) {
        const ParameterInfo& p = slot.parameter();
        key += fmt::format("\n{} {} {} {}", p.name, p.type, static_cast<int>(p.kind),
                           p.name.empty() || slot.isBound(form.document()));
        for (const ValuePart& part : partsOf(slot, form))
            key += fmt::format(" {}{}{}", part.name.toStdString(), part.type.toStdString(),
                               part.scalar ? nameOf(*part.scalar) : "");
        for (const Field& field : drafting::layoutOf(p.type, *form.program()).value_or(ElementType()).fields)
            key += " " + field.name;
    }
    return key;
}

std::vector<std::string> paramsWithoutRow(const ExperimentForm& form)
{
    std::vector<std::string> names = form.document().keysInEffect("params");
    for (const StepArgument& slot : slotsOf(form))
        for (const ValuePart& part : partsOf(slot, form))
            if (part.scalar)
                std::erase(names, slot.param(form.document(), part.below));
    return names;
}

} // namespace

QWidget* makeArgumentRows(ExperimentForm& form)
{
    return makeSection(
        form, [&form] { return rowsKey(form); },
        [&form](QVBoxLayout& rows) {
            for (const StepArgument& slot : slotsOf(form))
                addArgumentRows(rows, form, slot);
            if (rows.isEmpty())
                rows.addWidget(makeNote(form.kernel()    ? QObject::tr("This kernel takes no arguments.")
                                        : form.program() ? QObject::tr("Choose one of the program’s kernels.")
                                                         : QObject::tr("Arguments appear once the program builds.")));
        });
}

QWidget* makeParamRows(ExperimentForm& form)
{
    const auto key = [&form] { return fmt::format("{}", fmt::join(paramsWithoutRow(form), "\n")); };
    return makeSection(form, key, [&form](QVBoxLayout& rows) {
        rows.addWidget(makeHeading(QObject::tr("Params"), makeNamePrompt(form, QObject::tr("Add a param"), "params")));
        for (const std::string& name : paramsWithoutRow(form))
            rows.addWidget(makeNumberRow(form, QString::fromStdString(name), {}, paramSource(name)));
    });
}

} // namespace clyde
