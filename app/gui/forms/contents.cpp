#include "gui/forms/contents.h"

#include "base/files.h"
#include "base/units.h"
#include "gui/forms/data_file_choice.h"
#include "gui/theme/icons.h"

#include <QAction>
#include <QApplication>
#include <QFileDialog>

#include <algorithm>
#include <filesystem>

namespace clyde {
namespace {

constexpr std::size_t maxValuesInField = 256;
constexpr std::uint64_t maxValuesListed = 4096;

const std::vector<std::string> contentsKeys{"fill", "random", "values", "formula", "file", "uninitialized"};

std::string contentsKindOf(const Sheet& sheet, const TomlPath& table)
{
    return keyPresent(sheet, table, contentsKeys, sheet.find(table / "fields") ? "by field" : "zeros");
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
    if (kind == "random")
        return holdsIntegers ? "[0, 100]" : "[0, 1]";
    return kind == "fill" ? "1" : kind == "formula" ? "\"i\"" : kind == "uninitialized" ? "true" : "";
}

Result<> chooseContents(ExperimentForm& form, Sheet& sheet, const std::string& memory, const std::string& kind)
{
    const TomlPath table = sheet.memoryPath(memory);
    const BufferPlan* planned = form.plannedBuffer(memory);
    if (kind == "file") {
        QTimer::singleShot(0, &form, [&form, memory] { bindDataFile(form, memory, askForDataFile(form)); });
        return {};
    }
    if (!sheet.find(table / "shape"))
        CLYDE_TRY(sheet.set(table / "shape", shapeNotation(planned ? planned->contents.shape : Shape{1})));
    if (kind == "values")
        return replaceContents(sheet, table, kind, planned ? CLYDE_TRY(valuesNotation(planned->contents)) : "[0]");
    const bool holdsIntegers =
        planned && !planned->contents.type.isStruct() && !isFloating(planned->contents.type.scalar);
    return replaceContents(sheet, table, kind, firstValueFor(kind, holdsIntegers));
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

std::string keyPresent(const Sheet& sheet, const TomlPath& table, const std::vector<std::string>& keys,
                       const std::string& otherwise)
{
    const auto key = std::ranges::find_if(keys, [&](const std::string& k) { return sheet.find(table / k) != nullptr; });
    return key == keys.end() ? otherwise : *key;
}

Result<> replaceContents(Sheet& sheet, const TomlPath& table, const std::string& key, const std::string& value)
{
    if (!value.empty())
        CLYDE_TRY(sheet.set(table / key, value));
    for (const std::string& other : contentsKeys)
        if (other != key)
            CLYDE_TRY(sheet.remove(table / other));
    for (const char* other : {"seed", "edits", "fields"})
        CLYDE_TRY(sheet.remove(table / other));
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
                             const std::function<std::string(const Sheet&)>& key)
{
    const auto path = [=](const Sheet& sheet) { return table(sheet) / key(sheet); };
    const auto read = [=](const Sheet& sheet) {
        const std::size_t length = sheet.lengthOf(path(sheet));
        return length > maxValuesInField ? formatCount(length, "value") : sheet.typedText(path(sheet));
    };
    const auto write = [=](Sheet& sheet, const std::string& text) {
        const std::string kind = key(sheet);
        const bool isList = kind == "values" || kind == "random";
        const std::string value = isList                            ? listNotation(text)
                                  : kind == "fill" || kind == "sum" ? valueNotation(text)
                                                                    : stringNotation(text);
        return sheet.set(path(sheet), !value.empty() ? value : isList ? "[]" : tomlString(""));
    };
    auto* field = new TextField(form, name, {read, write, path});
    follow(form, field, [&form, field, path, key] {
        field->setPlaceholderText(placeholderFor(key(form.sheet())));
        field->setReadOnly(form.sheet().lengthOf(path(form.sheet())) > maxValuesInField);
    });
    return field;
}

std::vector<Cell> makeContentsCells(ExperimentForm& form, const QString& name,
                                    const std::function<std::string(const Sheet&)>& memory)
{
    const auto table = [memory](const Sheet& sheet) { return sheet.memoryPath(memory(sheet)); };
    const auto kind = [table](const Sheet& sheet) { return contentsKindOf(sheet, table(sheet)); };
    std::vector<std::string> kinds = contentsKeys;
    kinds.insert(kinds.begin(), "zeros");
    QComboBox* chooser = makeChoice(form, QObject::tr("Contents of %1").arg(name), fixedChoices(kinds),
                                    {kind, [&form, memory](Sheet& sheet, const std::string& chosen) {
                                         return chooseContents(form, sheet, memory(sheet), chosen);
                                     }});
    TextField* field = makeContentsField(form, QObject::tr("Value of %1").arg(name), table, kind);
    QAction* browse = field->addAction(icon("folder"), QLineEdit::TrailingPosition);
    browse->setToolTip(QObject::tr("Choose another file"));
    QObject::connect(browse, &QAction::triggered, &form,
                     [&form, memory] { bindDataFile(form, memory(form.sheet()), askForDataFile(form)); });
    auto* remark = new Caption;
    QWidget* value = makeRow({{field, 1}, {remark, 1}});
    value->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    follow(form, value, [&form, field, browse, remark, kind, table, memory] {
        const Sheet& sheet = form.sheet();
        const bool hasValue = sheet.find(table(sheet) / kind(sheet)) && kind(sheet) != "uninitialized";
        const BufferPlan* planned = form.plannedBuffer(memory(sheet));
        field->setVisible(hasValue);
        remark->setVisible(!hasValue);
        browse->setVisible(kind(sheet) == "file");
        remark->setText({}, sheet.find(table(sheet) / "edits") ? QObject::tr("and edits")
                            : planned ? QString::fromStdString(formatBytes(planned->contents.byteSize()))
                                      : QString());
    });
    return {chooser, {value, 3}};
}

std::vector<Cell> makeFieldContentsCells(ExperimentForm& form, const QString& name, const PathFinder& field)
{
    const auto kind = [field](const Sheet& sheet) { return keyPresent(sheet, field(sheet), contentsKeys, "as above"); };
    const auto choose = [field](Sheet& sheet, const std::string& chosen) -> Result<> {
        TomlPath path = field(sheet);
        const std::string value = firstValueFor(chosen, false);
        CLYDE_TRY(sheet.setOrRemove(path, value.empty() ? "" : tomlTable({{chosen, value}})));
        path.pop_back();
        return sheet.keysOf(path).empty() ? sheet.remove(path) : Result<>();
    };
    TextField* value = makeContentsField(form, QObject::tr("Value of %1").arg(name), field, kind);
    follow(form, value, [&form, value, kind] { value->setEnabled(kind(form.sheet()) != "as above"); });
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
