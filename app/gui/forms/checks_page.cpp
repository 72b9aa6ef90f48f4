#include "gui/forms/contents.h"
#include "gui/forms/pages.h"
#include "gui/theme/theme.h"

#include "gui/forms/script_choice.h"
#include <algorithm>

namespace clyde {
namespace {

const std::vector<std::string> checkKinds = alternativesOf(Table::Check);

std::string firstExpectation(const ExperimentDocument& document, const TomlPath& check, const std::string& kind)
{
    const std::string buffer = document.plainText(check / "buffer");
    std::vector<std::string> others = document.memoryNames();
    std::erase(others, buffer);
    if (kind == "equals")
        return tomlString(others.empty() ? "" : others.back());
    if (kind == "holds")
        return tomlString(fmt::format("i == 0 || {0}[i - 1] <= {0}[i]", buffer));
    return kind == "script"   ? "true"
           : kind == "sum"    ? "0"
           : kind == "values" ? "[]"
           : kind == "file"   ? tomlString("")
                              : "\"0\"";
}

QWidget* makeOutcome(ExperimentForm& form, std::size_t index)
{
    QLabel* label = makeNote();
    label->setObjectName("checkOutcome");
    label->setWordWrap(false);
    label->setFixedWidth(label->fontMetrics().horizontalAdvance(QObject::tr("✓ passes")));
    follow(form, label, [&form, label, index] {
        const ReportPointer report = form.context().lastRun();
        const bool isKnown = report && report->run && !form.context().isStale() && index < report->run->checks.size();
        const bool passed = isKnown && report->run->checks[index].passed;
        label->setText(!isKnown ? QObject::tr("not run") : passed ? QObject::tr("✓ passes") : QObject::tr("✗ fails"));
        setTextColour(label, !isKnown ? Colour::Muted : passed ? Colour::Success : Colour::Error);
    });
    return label;
}

void addCheckDetails(QVBoxLayout& rows, ExperimentForm& form, const TomlPath& check, const QString& name)
{
    const auto field = [&](const char* key, const QString& label, const Notation& notation, const QString& hint) {
        return Cell(new TextField(form, label.arg(name), bindItem(check / key, notation), hint), 1);
    };
    rows.addWidget(makeRow({makeRowCaption({}, QObject::tr("   Tolerance")),
                            field("abs", QObject::tr("Absolute tolerance of %1"), expressionNotation, "abs"),
                            field("rel", QObject::tr("Relative tolerance of %1"), expressionNotation, "rel"),
                            field("ulp", QObject::tr("Tolerance in ULP of %1"), expressionNotation, "ulp")}));
    rows.addWidget(
        makeRow({makeRowCaption({}, QObject::tr("   Field")),
                 field("field", QObject::tr("Field of %1"), stringNotation, QObject::tr("whole elements"))}));
}

QWidget* makeCheckRow(ExperimentForm& form, std::size_t index)
{
    const TomlPath check{"checks", index};
    const QString name = QObject::tr("check %1").arg(index + 1);
    const auto kind = [check](const ExperimentDocument& document) {
        return keyPresent(document, check, checkKinds, "formula");
    };
    const auto choose = [&form, check, kind](ExperimentDocument& document, const std::string& chosen) -> Result<> {
        const std::string old = kind(document);
        CLYDE_TRY(document.set(check / chosen, firstExpectation(document, check, chosen)));
        for (const std::string& key : keysOf(Table::Check))
            if (key == old || (chosen == "holds" && key != chosen && key != "buffer"))
                CLYDE_TRY(document.remove(check / key));
        return chosen == "script" ? requireScript(form, document) : Result<>();
    };
    const PathFinder table = [check](const ExperimentDocument&) { return check; };
    const auto takeFile = [&form, check](const std::string& path) {
        form.edit([&](ExperimentDocument& document) {
            return document.set(check / "file", tomlString(pathAsWritten(form, path)));
        });
    };
    const ContentsEditor editor =
        makeContentsEditor(form, QObject::tr("Expectation of %1").arg(name), table, kind, takeFile);
    return makeFoldingRow(
        name,
        {{makeChoice(form, QObject::tr("Buffer of %1").arg(name), &ExperimentDocument::memoryNames,
                     bindItem(check / "buffer", stringNotation)),
          2},
         makeChoice(form, QObject::tr("Kind of %1").arg(name), fixedChoices(checkKinds), {kind, choose}),
         {editor.beside, 3},
         makeOutcome(form, index),
         makeRemoveButton(form, name, table)},
        [&form, check, name](QVBoxLayout& rows) { addCheckDetails(rows, form, check, name); }, editor.below);
}

/// The last buffer that the run changed; failing that, the last one.
std::string likelyOutput(const ExperimentForm& form)
{
    const ReportPointer report = form.context().lastRun();
    for (std::size_t i = report && report->run && report->plan ? report->run->buffers.size() : 0; i-- > 0;)
        if (report->run->buffers[i].changed)
            return report->plan->buffers[i].name;
    return form.document().memoryNames().back();
}

} // namespace

QWidget* makeChecksPage(ExperimentForm& form)
{
    auto* page = new QWidget;
    QVBoxLayout* column = makeColumn(page);
    QToolButton* add = makeTextButton("add", QObject::tr("Add a Check"), [&form, page] {
        form.edit([&](ExperimentDocument& document) {
            return document.appendTable({"checks"}, {{"buffer", tomlString(likelyOutput(form))}, {"formula", "\"0\""}});
        });
        const QString name = QObject::tr("Expectation of check %1").arg(form.document().lengthOf({"checks"}));
        for (TextField* field : page->findChildren<TextField*>())
            if (field->accessibleName() == name && field->isVisible())
                field->setFocus(Qt::TabFocusReason);
    });
    follow(form, add, [&form, add] { add->setEnabled(!form.document().memoryNames().empty()); });
    column->addWidget(makeRow({add, {nullptr, 1}}));
    const auto count = [&form] { return form.document().lengthOf({"checks"}); };
    column->addWidget(makeSection(
        form, [count] { return std::to_string(count()); },
        [&form, count](QVBoxLayout& rows) {
            for (std::size_t i = 0; i < count(); ++i)
                rows.addWidget(makeCheckRow(form, i));
            if (count() == 0)
                rows.addWidget(makeNote(
                    QObject::tr("A check compares a buffer after the run with a formula such as "
                                "a * x[i] + y[i], another buffer, a sum, values, a file or what a Python script "
                                "works out. One that \"holds\" tests a property, such as being sorted.")));
        }));
    column->addStretch();
    return page;
}

} // namespace clyde
