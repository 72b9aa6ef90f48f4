#include "gui/forms/memory_row.h"

#include "base/units.h"
#include "data/formats/data_file.h"
#include "draft/draft.h"
#include "draft/model.h"
#include "gui/forms/contents.h"
#include "gui/forms/data_file_choice.h"
#include "plan/image_formats.h"

#include <QDragEnterEvent>
#include <QMimeData>
#include <QPainter>
#include <QUrl>

namespace clyde {
namespace {

const std::string nullChoice = "(null)";
const std::string newChoice = "(new)";

class DropTarget : public QWidget {
public:
    DropTarget(ExperimentForm& form, StepArgument slot) : m_form(form), m_slot(std::move(slot))
    {
        setAcceptDrops(true);
    }

protected:
    void dragEnterEvent(QDragEnterEvent* event) override
    {
        if (!isDataFile(fileOf(*event)) || m_slot.memory(m_form.document()).empty())
            return;
        event->setDropAction(Qt::CopyAction);
        event->accept();
        highlight(true);
    }

    void dragLeaveEvent(QDragLeaveEvent*) override { highlight(false); }

    void dropEvent(QDropEvent* event) override
    {
        highlight(false);
        event->setDropAction(Qt::CopyAction);
        event->accept();
        bindDataFile(m_form, m_slot.memory(m_form.document()), fileOf(*event));
    }

    void paintEvent(QPaintEvent*) override
    {
        if (m_isHighlighted)
            QPainter(this).fillRect(rect(), colour(Colour::Selection));
    }

private:
    static std::string fileOf(const QDropEvent& event)
    {
        return event.mimeData()->urls().value(0).toLocalFile().toStdString();
    }

    void highlight(bool on)
    {
        m_isHighlighted = on;
        update();
    }

    ExperimentForm& m_form;
    StepArgument m_slot;
    bool m_isHighlighted = false;
};

PathFinder keyOfMemory(const StepArgument& slot, const std::string& key)
{
    return [=](const ExperimentDocument& document) { return document.memoryPath(slot.memory(document)) / key; };
}

QComboBox* makeBindingChoice(ExperimentForm& form, const StepArgument& slot, const QString& name)
{
    const bool isImage = slot.parameter().kind == ParameterKind::Image;
    const auto choices = [isImage](const ExperimentDocument& document) {
        std::vector<std::string> names = document.keysOf({isImage ? "images" : "buffers"});
        names.push_back(newChoice);
        if (!isImage)
            names.push_back(nullChoice);
        return names;
    };
    const auto read = [slot](const ExperimentDocument& document) {
        return slot.text(document, {"null"}) == "true" ? nullChoice
               : slot.memory(document).empty()         ? slot.text(document)
                                                       : slot.memory(document);
    };
    const auto write = [&form, slot](ExperimentDocument& document, const std::string& choice) {
        if (choice == newChoice)
            return assignDefault(document, slot.step, slot.kernel, slot.index, *form.program());
        if (choice == nullChoice)
            return slot.set(document, "{ null = true }");
        return slot.set(document, tomlString(choice),
                        document.find(slot.path(document, {"buffer"})) ? TomlPath{"buffer"} : TomlPath{});
    };
    return makeChoice(form, QObject::tr("Buffer for %1").arg(name), choices, {read, write});
}

template <typename Named>
Choices choicesOf(std::span<const Named> constants)
{
    std::vector<std::string> names;
    for (const Named& constant : constants)
        names.emplace_back(constant.name);
    return fixedChoices(names);
}

QWidget* makeTypeRow(ExperimentForm& form, const StepArgument& slot, const QString& name)
{
    const auto bind = [&](const char* key) { return bindItem(keyOfMemory(slot, key), stringNotation); };
    Caption* caption = makeRowCaption({}, QObject::tr("   Type"));
    if (slot.parameter().kind == ParameterKind::Image)
        return makeRow(
            {caption,
             {makeChoice(form, QObject::tr("Channel order of %1").arg(name), choicesOf(channelOrders()), bind("order")),
              1},
             {makeChoice(form, QObject::tr("Channel type of %1").arg(name), choicesOf(channelTypes()), bind("channel")),
              2}});
    const FieldBinding cast{
        [slot](const ExperimentDocument& document) { return slot.text(document, {"cast"}); },
        [slot](ExperimentDocument& document, const std::string& on) {
            const std::string buffer = tomlString(slot.memory(document));
            return slot.set(document, on == "true" ? tomlTable({{"buffer", buffer}, {"cast", on}}) : buffer);
        }};
    QCheckBox* casts = makeSwitch(form, QObject::tr("Cast"), cast);
    casts->setToolTip(QObject::tr("Pass the bytes as they are, though the types differ"));
    return makeRow({caption, {new TextField(form, QObject::tr("Type of %1").arg(name), bind("type")), 1}, casts});
}

QWidget* makeAccessRow(ExperimentForm& form, const StepArgument& slot, const QString& name)
{
    const PathFinder path = keyOfMemory(slot, "access");
    const FieldBinding access{
        [path](const ExperimentDocument& document) {
            return document.find(path(document)) ? document.plainText(path(document)) : "read-write";
        },
        [path](ExperimentDocument& document, const std::string& choice) {
            return document.setOrRemove(path(document), choice == "read-write" ? "" : tomlString(choice));
        }};
    auto* seed = new TextField(form, QObject::tr("Seed of %1").arg(name),
                               bindItem(keyOfMemory(slot, "seed"), expressionNotation), QObject::tr("random seed"));
    follow(form, seed, [&form, seed, random = keyOfMemory(slot, "random")] {
        seed->setEnabled(form.document().find(random(form.document())) != nullptr);
    });
    return makeRow({makeRowCaption({}, QObject::tr("   Access")),
                    {makeChoice(form, QObject::tr("Access to %1").arg(name),
                                fixedChoices(findKey(Table::Buffer, "access")->choices), access),
                     1},
                    {seed, 1}});
}

void addEditsRow(QVBoxLayout& rows, ExperimentForm& form, const StepArgument& slot)
{
    const PathFinder edits = keyOfMemory(slot, "edits");
    auto* count = new Caption;
    QWidget* row =
        makeRow({makeRowCaption({}, QObject::tr("   Edits")),
                 {count, 1},
                 makeTextButton("remove", QObject::tr("Clear"), [&form, edits] {
                     form.edit([&](ExperimentDocument& document) { return document.remove(edits(document)); });
                 })});
    rows.addWidget(row);
    follow(form, row, [&form, row, count, edits] {
        const Value* cells = form.document().find(edits(form.document()));
        row->setHidden(cells == nullptr);
        if (cells)
            count->setText(QObject::tr("%1 set in the table").arg(formatCount(cells->children.size(), "cell").c_str()));
    });
}

void addMemoryDetails(QVBoxLayout& rows, ExperimentForm& form, const StepArgument& slot, const QString& name)
{
    rows.addWidget(
        makeRow({makeRowCaption({}, slot.parameter().kind == ParameterKind::Image ? QObject::tr("   Image")
                                                                                  : QObject::tr("   Buffer")),
                 {makeBindingChoice(form, slot, name), 1}}));
    auto* declared = new QWidget;
    rows.addWidget(declared);
    QVBoxLayout* column = makeColumn(declared);
    column->addWidget(makeTypeRow(form, slot, name));
    column->addWidget(makeAccessRow(form, slot, name));
    addEditsRow(*column, form, slot);
    for (const Field& field :
         drafting::layoutOf(slot.parameter().type, *form.program()).value_or(ElementType()).fields) {
        const QString fieldName = QString::fromStdString("." + field.name);
        auto [cells, below] =
            makeFieldContentsRows(form, name + fieldName,
                                  [fields = keyOfMemory(slot, "fields"), key = field.name](
                                      const ExperimentDocument& document) { return fields(document) / key; });
        cells.emplace(cells.begin(), makeRowCaption("   " + fieldName, QString::fromStdString(field.type.name)));
        column->addWidget(makeRow(cells));
        column->addWidget(below);
    }
    follow(form, declared, [&form, declared, slot] { declared->setHidden(slot.memory(form.document()).empty()); });
}

} // namespace

QWidget* makeMemoryRow(ExperimentForm& form, const StepArgument& slot, const QString& note)
{
    const QString name = QString::fromStdString(slot.parameter().name);
    Caption* caption = makeRowCaption(name, note);
    auto* shape =
        new TextField(form, QObject::tr("Shape of %1").arg(name), bindItem(keyOfMemory(slot, "shape"), sizesNotation));
    auto [cells, below] =
        makeContentsRows(form, name, [slot](const ExperimentDocument& document) { return slot.memory(document); });
    cells.emplace(cells.begin(), shape, 4);
    QWidget* declared = makeRow(cells);
    auto* undeclared = new Caption;

    auto* row = new DropTarget(form, slot);
    makeColumn(row)->addWidget(makeFoldingRow(
        name, {caption, {declared, 1}, {undeclared, 1}},
        [&form, slot, name](QVBoxLayout& rows) { addMemoryDetails(rows, form, slot, name); }, below));
    follow(form, row, [&form, slot, caption, shape, declared, undeclared, name, note] {
        const ExperimentDocument& document = form.document();
        const QString memory = QString::fromStdString(slot.memory(document));
        const BufferPlan* planned = form.plannedBuffer(slot.memory(document));
        const QString sizes = planned ? QString::fromStdString(formatSizes(planned->contents.shape)) : QString();
        caption->setText(name, memory.isEmpty() || memory == name ? note : QStringLiteral("← ") + memory);
        declared->setHidden(memory.isEmpty());
        undeclared->setHidden(!memory.isEmpty());
        undeclared->setText({}, slot.text(document, {"null"}) == "true"
                                    ? QObject::tr("null pointer")
                                    : QObject::tr("“%1” is not declared").arg(slot.text(document).c_str()));
        shape->setPlaceholderText(planned ? sizes : QObject::tr("shape"));
        shape->setToolTip(QObject::tr("Shape, slowest axis first") + (planned ? ": " + sizes : ""));
    });
    return row;
}

} // namespace clyde
