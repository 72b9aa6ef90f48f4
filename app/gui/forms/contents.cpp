#include "gui/forms/contents.h"

#include "base/units.h"
#include "gui/forms/data_file_choice.h"
#include "system/files.h"

#include <QAction>
#include <QApplication>
#include <QFileDialog>

#include "gui/forms/script_choice.h"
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
    if (kind == "script") {
        CLYDE_TRY(requireScript(form, document));
        CLYDE_TRY(replaceContents(document, table, kind, "true"));
        return document.remove(table / "shape");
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
                                                          {"holds", QT_TR_NOOP("true for each element i")},
                                                          {"file", QT_TR_NOOP("path")},
                                                          {"equals", QT_TR_NOOP("buffer")}};
    return QObject::tr(hints.contains(key) ? hints.at(key) : QT_TR_NOOP("value"));
}

TextField* makeContentsField(ExperimentForm& form, const QString& name, const PathFinder& table, const KeyFinder& key)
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

ContentsEditor makeContentsEditor(ExperimentForm& form, const QString& name, const PathFinder& table,
                                  const KeyFinder& key, const std::function<void(const std::string&)>& takeFile,
                                  QWidget* remark)
{
    TextField* field = makeContentsField(form, name, table, key);
    QAction* browse = field->addBrowseButton([&form, takeFile] {
        if (const std::string path = askForDataFile(form); !path.empty())
            takeFile(path);
    });
    QToolButton* script = makeScriptButton(form);
    remark = remark ? remark : new Caption;
    const ContentsEditor editor{makeRow({{field, 1}, script, {remark, 1}}),
                                makeRow({{makeContentsField(form, name, table, key), 1}})};
    editor.beside->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    editor.below->layout()->setContentsMargins(field->fontMetrics().height(), 0, 0, 0);
    follow(form, editor.beside, [=, &form] {
        const std::string kind = key(form.document());
        const bool isFormula = kind == "formula" || kind == "holds";
        const bool isShort = form.document().find(table(form.document()) / kind) && !isFormula && kind != "script" &&
                             kind != "uninitialized";
        field->setVisible(isShort);
        browse->setVisible(kind == "file");
        script->setVisible(kind == "script");
        remark->setVisible(!isShort && kind != "script");
        if (editor.below->parentWidget() || !isFormula) // or it would be a window of its own
            editor.below->setVisible(isFormula);
    });
    return editor;
}

ContentsRows makeContentsRows(ExperimentForm& form, const QString& name, const KeyFinder& memory)
{
    const auto table = [memory](const ExperimentDocument& document) { return document.memoryPath(memory(document)); };
    const auto kind = [table](const ExperimentDocument& document) { return contentsKindOf(document, table(document)); };
    std::vector<std::string> kinds = contentsKeys;
    kinds.insert(kinds.begin(), "zeros");
    QComboBox* chooser = makeChoice(form, QObject::tr("Contents of %1").arg(name), fixedChoices(kinds),
                                    {kind, [&form, memory](ExperimentDocument& document, const std::string& chosen) {
                                         return chooseContents(form, document, memory(document), chosen);
                                     }});
    auto* remark = new Caption;
    follow(form, remark, [&form, remark, table, memory] {
        const ExperimentDocument& document = form.document();
        const BufferPlan* planned = form.plannedBuffer(memory(document));
        remark->setText({}, document.find(table(document) / "edits") ? QObject::tr("and edits")
                            : planned ? QString::fromStdString(formatBytes(planned->contents.byteSize()))
                                      : QString());
    });
    const auto takeFile = [&form, memory](const std::string& path) {
        bindDataFile(form, memory(form.document()), path);
    };
    const ContentsEditor editor =
        makeContentsEditor(form, QObject::tr("Value of %1").arg(name), table, kind, takeFile, remark);
    return {{chooser, {editor.beside, 3}}, editor.below};
}

ContentsRows makeFieldContentsRows(ExperimentForm& form, const QString& name, const PathFinder& field)
{
    const auto kind = [field](const ExperimentDocument& document) {
        return keyPresent(document, field(document), contentsKeys, "as above");
    };
    const auto choose = [field](ExperimentDocument& document, const std::string& chosen) {
        const TomlPath path = field(document);
        const std::string value = firstValueFor(chosen, false);
        return value.empty() ? document.prune(path, path.size() - 2) : document.set(path, tomlTable({{chosen, value}}));
    };
    const ContentsEditor editor = makeContentsEditor(form, QObject::tr("Value of %1").arg(name), field, kind);
    return {{makeChoice(form, QObject::tr("Contents of %1").arg(name),
                        fixedChoices({"as above", "fill", "random", "formula"}), {kind, choose}),
             {editor.beside, 1}},
            editor.below};
}

TextField* makePathField(ExperimentForm& form, const QString& name, const FieldBinding& binding, const QString& filter)
{
    auto* field = new TextField(form, name, binding, QObject::tr("none"));
    field->addBrowseButton([&form, name, binding, filter] {
        if (const std::string path = askForPath(form, name, filter); !path.empty())
            form.edit([&](ExperimentDocument& document) { return binding.write(document, pathAsWritten(form, path)); });
    });
    return field;
}

std::string askForPath(ExperimentForm& form, const QString& title, const QString& filter)
{
    const QString folder = QString::fromStdString(folderOf(form.context().experimentPath()));
    QWidget* parent = QApplication::activeWindow();
    return (filter.isEmpty() ? QFileDialog::getExistingDirectory(parent, title, folder)
                             : QFileDialog::getOpenFileName(parent, title, folder, filter))
        .toStdString();
}

std::string askForDataFile(ExperimentForm& form)
{
    return askForPath(form, QObject::tr("Choose a data file"),
                      QObject::tr("Data (*.npy *.npz *.csv *.tsv *.txt *.png *.jpg *.jpeg *.bin)"));
}

std::string pathAsWritten(const ExperimentForm& form, const std::string& path)
{
    const auto relative = std::filesystem::path(path).lexically_proximate(folderOf(form.context().experimentPath()));
    return relative.string().starts_with("../../../") ? path : relative.string();
}

} // namespace clyde
