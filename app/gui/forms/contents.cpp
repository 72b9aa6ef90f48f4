#include "gui/forms/contents.h"

#include "base/units.h"
#include "gui/forms/data_file_choice.h"
#include "gui/theme/icons.h"
#include "system/files.h"

#include <QAction>
#include <QApplication>
#include <QFileDialog>

#include <algorithm>
#include <filesystem>

namespace clyde {
namespace {

constexpr std::size_t maxValuesInField = 256;
constexpr std::uint64_t maxValuesListed = 4096;

const std::vector<std::string> contentsKeys = alternativesOf(Table::Buffer);

std::string contentsKindOf(const ExperimentDocument& document, const TomlPath& table)
{
    return keyPresent(document, table, contentsKeys, document.find(table / "fields") ? "by field" : "zeros");
}

std::string shapeNotation(const Shape& shape)
{
    std::vector<std::string> sizes;
    for (const std::uint64_t size : shape)
        sizes.push_back(std::to_string(size));
    return tomlList(sizes);
}

std::string firstValueFor(const std::string& kind, bool holdsIntegers)
{
    const Key* key = findKey(Table::Buffer, kind);
    return kind == "random" && holdsIntegers ? "[0, 100]" : std::string(key ? key->example : "");
}

Result<> chooseContents(ExperimentForm& form, ExperimentDocument& document, const std::string& memory,
                        const std::string& kind)
{
    const TomlPath table = document.memoryPath(memory);
    const BufferPlan* planned = form.plannedBuffer(memory);
    if (kind == "file") {
        QTimer::singleShot(0, &form, [&form, memory] { bindDataFile(form, memory, askForDataFile(form)); });
        return {};
    }
    if (!document.find(table / "shape"))
        CLYDE_TRY(document.set(table / "shape", shapeNotation(planned ? planned->contents.shape : Shape{1})));
    if (kind == "values")
        return replaceContents(document, table, kind, planned ? CLYDE_TRY(valuesNotation(planned->contents)) : "[0]");
    const bool holdsIntegers =
        planned && !planned->contents.type.isStruct() && !isFloating(planned->contents.type.scalar);
    return replaceContents(document, table, kind, firstValueFor(kind, holdsIntegers));
}

QString placeholderFor(const std::string& key)
{
    static const std::map<std::string, const char*> hints{{"random", QT_TR_NOOP("low, high")},
                                                          {"values", "1, 2, 3"},
                                                          {"formula", QT_TR_NOOP("for element i")},
                                                          {"file", QT_TR_NOOP("path")},
                                                          {"equals", QT_TR_NOOP("buffer")}};
    return QObject::tr(hints.contains(key) ? hints.at(key) : QT_TR_NOOP("value"));
}

} // namespace

std::string keyPresent(const ExperimentDocument& document, const TomlPath& table, const std::vector<std::string>& keys,
                       const std::string& otherwise)
{
    const auto key =
        std::ranges::find_if(keys, [&](const std::string& k) { return document.find(table / k) != nullptr; });
    return key == keys.end() ? otherwise : *key;
}

Result<> replaceContents(ExperimentDocument& document, const TomlPath& table, const std::string& key,
                         const std::string& value)
{
    if (!value.empty())
        CLYDE_TRY(document.set(table / key, value));
    for (const std::string& other : contentsKeys)
        if (other != key)
            CLYDE_TRY(document.remove(table / other));
    for (const char* other : {"seed", "edits", "fields"})
        CLYDE_TRY(document.remove(table / other));
    return {};
}

Result<std::string> valuesNotation(const Array& array)
{
    const std::vector<Column> columns = columnsOf(array.type);
    if (array.count() * columns.size() > maxValuesListed)
        return fail("{} are too many to list: edit cells in the table, or use a formula or a file",
                    formatCount(array.count() * columns.size(), "value"));
    std::vector<std::string> values;
    for (std::uint64_t index = 0; index < array.count(); ++index) {
        std::vector<std::string> row;
        for (const Column& column : columns)
            (array.type.isStruct() ? row : values)
                .push_back(tomlExpression(formatScalar(column.scalar, array.valueAt(index, column))));
        if (!row.empty())
            values.push_back(tomlList(row));
    }
    return tomlList(values);
}

TextField* makeContentsField(ExperimentForm& form, const QString& name, const PathFinder& table,
                             const std::function<std::string(const ExperimentDocument&)>& key)
{
    const auto path = [=](const ExperimentDocument& document) { return table(document) / key(document); };
    const auto read = [=](const ExperimentDocument& document) {
        const std::size_t length = document.lengthOf(path(document));
        return length > maxValuesInField ? formatCount(length, "value") : document.typedText(path(document));
    };
    const auto write = [=](ExperimentDocument& document, const std::string& text) {
        const std::string kind = key(document);
        const bool isList = kind == "values" || kind == "random";
        const std::string value = isList                            ? listNotation(text)
                                  : kind == "fill" || kind == "sum" ? valueNotation(text)
                                                                    : stringNotation(text);
        return document.set(path(document), !value.empty() ? value : isList ? "[]" : tomlString(""));
    };
    auto* field = new TextField(form, name, {read, write, path});
    follow(form, field, [&form, field, path, key] {
        field->setPlaceholderText(placeholderFor(key(form.document())));
        field->setReadOnly(form.document().lengthOf(path(form.document())) > maxValuesInField);
    });
    return field;
}

std::vector<Cell> makeContentsCells(ExperimentForm& form, const QString& name,
                                    const std::function<std::string(const ExperimentDocument&)>& memory)
{
    const auto table = [memory](const ExperimentDocument& document) { return document.memoryPath(memory(document)); };
    const auto kind = [table](const ExperimentDocument& document) { return contentsKindOf(document, table(document)); };
    std::vector<std::string> kinds = contentsKeys;
    kinds.insert(kinds.begin(), "zeros");
    QComboBox* chooser = makeChoice(form, QObject::tr("Contents of %1").arg(name), fixedChoices(kinds),
                                    {kind, [&form, memory](ExperimentDocument& document, const std::string& chosen) {
                                         return chooseContents(form, document, memory(document), chosen);
                                     }});
    TextField* field = makeContentsField(form, QObject::tr("Value of %1").arg(name), table, kind);
    QAction* browse = field->addAction(icon("folder"), QLineEdit::TrailingPosition);
    browse->setToolTip(QObject::tr("Choose another file"));
    QObject::connect(browse, &QAction::triggered, &form,
                     [&form, memory] { bindDataFile(form, memory(form.document()), askForDataFile(form)); });
    auto* remark = new Caption;
    QWidget* value = makeRow({{field, 1}, {remark, 1}});
    value->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    follow(form, value, [&form, field, browse, remark, kind, table, memory] {
        const ExperimentDocument& document = form.document();
        const bool hasValue = document.find(table(document) / kind(document)) && kind(document) != "uninitialized";
        const BufferPlan* planned = form.plannedBuffer(memory(document));
        field->setVisible(hasValue);
        remark->setVisible(!hasValue);
        browse->setVisible(kind(document) == "file");
        remark->setText({}, document.find(table(document) / "edits") ? QObject::tr("and edits")
                            : planned ? QString::fromStdString(formatBytes(planned->contents.byteSize()))
                                      : QString());
    });
    return {chooser, {value, 3}};
}

std::vector<Cell> makeFieldContentsCells(ExperimentForm& form, const QString& name, const PathFinder& field)
{
    const auto kind = [field](const ExperimentDocument& document) {
        return keyPresent(document, field(document), contentsKeys, "as above");
    };
    const auto choose = [field](ExperimentDocument& document, const std::string& chosen) -> Result<> {
        TomlPath path = field(document);
        const std::string value = firstValueFor(chosen, false);
        CLYDE_TRY(document.setOrRemove(path, value.empty() ? "" : tomlTable({{chosen, value}})));
        path.pop_back();
        return document.keysOf(path).empty() ? document.remove(path) : Result<>();
    };
    TextField* value = makeContentsField(form, QObject::tr("Value of %1").arg(name), field, kind);
    follow(form, value, [&form, value, kind] { value->setEnabled(kind(form.document()) != "as above"); });
    return {makeChoice(form, QObject::tr("Contents of %1").arg(name),
                       fixedChoices({"as above", "fill", "random", "formula"}), {kind, choose}),
            {value, 1}};
}

std::string askForDataFile(ExperimentForm& form)
{
    return QFileDialog::getOpenFileName(QApplication::activeWindow(), QObject::tr("Choose a data file"),
                                        QString::fromStdString(folderOf(form.context().experimentPath())),
                                        QObject::tr("Data (*.npy *.csv *.tsv *.txt *.png *.jpg *.jpeg *.bin)"))
        .toStdString();
}

std::string pathNotation(const ExperimentForm& form, const std::string& path)
{
    const auto relative = std::filesystem::path(path).lexically_proximate(folderOf(form.context().experimentPath()));
    return tomlString(relative.string().starts_with("../../../") ? path : relative.string());
}

} // namespace clyde
