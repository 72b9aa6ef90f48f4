#include "gui/forms/contents.h"
#include "gui/forms/name_prompt.h"
#include "gui/forms/pages.h"
#include "gui/forms/step_edits.h"

#include <QMenu>

#include <fmt/ranges.h>

namespace clyde {
namespace {

const TomlPath tunedValues{"tune", "values"};
const TomlPath constraints{"tune", "where"};

PathFinder fixedPath(const TomlPath& path)
{
    return [path](const ExperimentDocument&) { return path; };
}

/// A row for each of `names`, made anew when those change.
QWidget* makeNamedRows(ExperimentForm& form, const Choices& names,
                       const std::function<QWidget*(const std::string&)>& makeOne, const QString& otherwise = {})
{
    return makeSection(
        form, [&form, names] { return fmt::format("{}", fmt::join(names(form.document()), "\n")); },
        [=, &form](QVBoxLayout& rows) {
            for (const std::string& name : names(form.document()))
                rows.addWidget(makeOne(name));
            if (rows.isEmpty() && !otherwise.isEmpty())
                rows.addWidget(makeNote(otherwise));
        });
}

/// The params and defines of the experiment or of a variant.
std::vector<std::string> settingsOf(const ExperimentDocument& document, const TomlPath& owner = {})
{
    std::vector<std::string> names = document.keysOf(owner / "defines");
    std::ranges::move(document.keysOf(owner / "params"), std::back_inserter(names));
    return names;
}

TomlPath settingPath(const ExperimentDocument& document, const TomlPath& owner, const std::string& name)
{
    const bool isParam = document.find(owner / "params" / name) || document.find({"params", name});
    return owner / (isParam ? "params" : "defines") / name;
}

QWidget* makeSettingRow(ExperimentForm& form, const std::string& variant, const std::string& name)
{
    const TomlPath path = settingPath(form.document(), {"variants", variant}, name);
    const FieldBinding binding =
        path[2] == TomlKey("params") ? bindItem(path, tomlExpression) : bindDefine(fixedPath(path));
    const QString label = QObject::tr("%1 of %2").arg(name.c_str(), variant.c_str());
    return makeRow({makeRowCaption(QString::fromStdString("   " + name)),
                    {new TextField(form, label, binding), 1},
                    makeRemoveButton(form, label, binding.path, 2)});
}

QWidget* makeSettingPrompt(ExperimentForm& form, const std::string& variant)
{
    const TomlPath owner{"variants", variant};
    const auto add = [owner](ExperimentDocument& document, const QString& typed) -> Result<> {
        const auto [name, value] = CLYDE_TRY(readAssignment(typed));
        const Value* usual = document.find(settingPath(document, {}, name));
        return document.set(settingPath(document, owner, name), !value.empty() ? tomlExpression(value)
                                                                : usual        ? document.notationOf(*usual)
                                                                               : "1");
    };
    const auto unset = [owner](const ExperimentDocument& document) {
        std::vector<std::string> names = settingsOf(document);
        std::erase_if(names,
                      [&](const std::string& name) { return document.find(settingPath(document, owner, name)); });
        return names;
    };
    return makePrompt(form, {QObject::tr("Change a param or define in %1").arg(variant.c_str()),
                             QObject::tr("name = value"), add, unset});
}

void addVariantDetails(QVBoxLayout& rows, ExperimentForm& form, const std::string& variant)
{
    const TomlPath owner{"variants", variant};
    const QString name = QString::fromStdString(variant);
    const QString usual = QObject::tr("as the experiment");
    TextField* sources =
        makePathField(form, QObject::tr("Sources of %1").arg(name), bindItem(owner / "sources", valueNotation),
                      QObject::tr("OpenCL C (*.cl *.ocl *.opencl);;All files (*)"));
    sources->setPlaceholderText(usual);
    rows.addWidget(makeRow({makeRowCaption({}, QObject::tr("   Sources")), {sources, 1}}));
    rows.addWidget(makeRow({makeRowCaption({}, QObject::tr("   Options")),
                            {new TextField(form, QObject::tr("Options of %1").arg(name),
                                           bindItem(owner / "options", stringNotation), usual),
                             1}}));
    const FieldBinding ownSteps{
        [owner](const ExperimentDocument& document) { return document.find(owner / "steps") ? "true" : "false"; },
        [owner, variant](ExperimentDocument& document, const std::string& on) -> Result<> {
            CLYDE_TRY(on == "true" ? copySteps(document, {"steps"}, variant) : document.remove(owner / "steps"));
            return document.find(owner) ? Result<>() : document.set(owner, "{}");
        }};
    rows.addWidget(makeRow({makeRowCaption({}), {makeSwitch(form, QObject::tr("Has its own steps"), ownSteps), 1}}));
}

QWidget* makeVariantRows(ExperimentForm& form, const std::string& variant)
{
    const TomlPath owner{"variants", variant};
    const QString name = QString::fromStdString(variant);
    auto* caption = new Caption;
    follow(form, caption, [&form, caption, owner, name] {
        std::vector<std::string> kernels;
        for (const TomlPath& step : form.document().kernelStepsIn(owner / "steps"))
            kernels.push_back(form.document().plainText(step / "kernel"));
        caption->setText(name, QString::fromStdString(fmt::to_string(fmt::join(kernels, ", "))));
    });
    QToolButton* remove = makeIconButton("remove", QObject::tr("Remove %1").arg(name), [&form, owner, variant] {
        if (form.context().variant() == variant)
            form.context().setVariant({});
        form.edit([&](ExperimentDocument& document) { return document.prune(owner); });
    });
    return makeFoldingRow(
        name, {{caption, 1}, makeSettingPrompt(form, variant), remove},
        [&form, variant](QVBoxLayout& rows) { addVariantDetails(rows, form, variant); },
        makeNamedRows(
            form, [owner](const ExperimentDocument& document) { return settingsOf(document, owner); },
            [&form, variant](const std::string& setting) { return makeSettingRow(form, variant, setting); }));
}

QWidget* makeRivalButton(ExperimentForm& form, const std::function<void()>& bench)
{
    QToolButton* button =
        makeMenuButton("diff", QObject::tr("Compare with Another Kernel"), [&form, bench](QMenu& menu) {
            for (const KernelInfo& kernel : form.program()->kernels)
                if (!form.kernel() || kernel.name != form.kernel()->name)
                    menu.addAction(QString::fromStdString(kernel.name), &form, [&form, bench, kernel] {
                        if (form.program() && form.edit([&](ExperimentDocument& document) {
                                return addRivalKernel(document, form.step(), kernel, *form.program());
                            }))
                            bench();
                    });
        });
    button->setToolTip(QObject::tr("Makes a variant with another kernel in the chosen step, and times both"));
    follow(form, button, [&form, button] { button->setEnabled(kernelNames(form.program()).size() > 1); });
    return makeRow({button, {nullptr, 1}});
}

void addVariants(QVBoxLayout& column, ExperimentForm& form, const std::function<void()>& bench)
{
    const auto add = [](ExperimentDocument& document, const QString& typed) -> Result<> {
        const std::string name = CLYDE_TRY(readAssignment(typed)).name;
        if (document.find({"variants", name}))
            return fail("there is a variant '{}' already", name);
        return document.set({"variants", name}, "{}");
    };
    column.addWidget(makeHeading(QObject::tr("Variants for Bench"),
                                 makePrompt(form, {QObject::tr("Add a variant"), QObject::tr("its name"), add})));
    column.addWidget(makeNamedRows(
        form, [](const ExperimentDocument& document) { return document.keysOf({"variants"}); },
        [&form](const std::string& variant) { return makeVariantRows(form, variant); }));
    column.addWidget(makeRivalButton(form, bench));
}

/// Around a whole number: its half, itself and its double.
std::string candidatesFor(const ExperimentDocument& document, const std::string& name)
{
    const Value* present = document.find(settingPath(document, {}, name));
    const Int128 whole = present && present->number.isInteger() ? *present->number.toWhole() : 0;
    if (whole < 2)
        return present ? tomlList({document.notationOf(*present)}) : "[8, 16, 32]";
    return tomlList({tomlNumber(whole / 2), tomlNumber(whole), tomlNumber(whole * 2)});
}

QWidget* makeTunedRow(ExperimentForm& form, const std::string& name)
{
    const QString label = QObject::tr("Values of %1").arg(name.c_str());
    const FieldBinding values = bindItem(tunedValues / name, [](std::string_view typed) {
        return listNotation(typed).empty() ? "[]" : listNotation(typed);
    });
    return makeRow({makeRowCaption(QString::fromStdString(name)),
                    {new TextField(form, label, values, "8, 16, 32"), 1},
                    makeRemoveButton(form, QObject::tr("values of %1").arg(name.c_str()), values.path, 0)});
}

QWidget* makeConstraintRow(ExperimentForm& form, std::size_t index)
{
    const auto path = [index](const ExperimentDocument& document) {
        return document.lengthOf(constraints) == 0 ? constraints : constraints / index;
    };
    const QString name = QObject::tr("Constraint %1").arg(index + 1);
    return makeRow(
        {{new TextField(form, name, bindItem(path, tomlString)), 1}, makeRemoveButton(form, name.toLower(), path, 0)});
}

void addTuning(QVBoxLayout& column, ExperimentForm& form)
{
    const auto addValues = [](ExperimentDocument& document, const QString& typed) -> Result<> {
        const auto [name, values] = CLYDE_TRY(readAssignment(typed));
        const std::string list = values.empty() ? candidatesFor(document, name) : listNotation(values);
        return document.find(tunedValues / name) ? document.set(tunedValues / name, list)
                                                 : document.addEntries(tunedValues, {{name, list}});
    };
    const auto untuned = [](const ExperimentDocument& document) {
        std::vector<std::string> names = settingsOf(document);
        std::erase_if(names, [&](const std::string& name) { return document.find(tunedValues / name); });
        return names;
    };
    column.addWidget(
        makeHeading(QObject::tr("Values for Tune"),
                    makePrompt(form, {QObject::tr("Add values to tune"), "TILE = 8, 16, 32", addValues, untuned})));
    column.addWidget(makeNamedRows(
        form, [](const ExperimentDocument& document) { return document.keysOf(tunedValues); },
        [&form](const std::string& name) { return makeTunedRow(form, name); },
        QObject::tr("With none, Tune searches the local size.")));

    const auto addConstraint = [](ExperimentDocument& document, const QString& typed) {
        return Expression::parse(typed.toStdString()).and_then([&](const Expression& constraint) {
            return document.append(constraints, tomlString(constraint.text()));
        });
    };
    column.addWidget(makeHeading(QObject::tr("Constraints on them"),
                                 makePrompt(form, {QObject::tr("Add a constraint"), "BX * BY <= 256", addConstraint})));
    const auto count = [&form] { return form.document().elementsOf(constraints).size(); };
    column.addWidget(makeSection(
        form, [count] { return std::to_string(count()); },
        [&form, count](QVBoxLayout& rows) {
            for (std::size_t i = 0; i < count(); ++i)
                rows.addWidget(makeConstraintRow(form, i));
        }));
}

QWidget* makeMetricRow(ExperimentForm& form, const QString& name, const std::string& key, const QString& example)
{
    FieldBinding binding = bindItem(TomlPath{"metrics", key}, expressionNotation);
    binding.write = [key](ExperimentDocument& document, const std::string& text) {
        const std::string value = expressionNotation(text);
        return value.empty()                ? document.prune({"metrics", key})
               : document.find({"metrics"}) ? document.set({"metrics", key}, value)
                                            : document.addEntries({"metrics"}, {{key, value}});
    };
    return makeRow({makeRowCaption(name), {new TextField(form, name, binding, example), 1}});
}

} // namespace

QWidget* makeComparePage(ExperimentForm& form, const std::function<void()>& bench)
{
    auto* page = new QWidget;
    QVBoxLayout* column = makeColumn(page);
    addVariants(*column, form, bench);
    addTuning(*column, form);
    column->addWidget(makeHeading(QObject::tr("Work of one run, for rates")));
    column->addWidget(makeMetricRow(form, QObject::tr("FLOP"), "flops", QObject::tr("such as 2 * n")));
    column->addWidget(makeMetricRow(form, QObject::tr("Bytes"), "bytes", QObject::tr("such as 12 * n")));
    column->addStretch();
    return page;
}

} // namespace clyde
