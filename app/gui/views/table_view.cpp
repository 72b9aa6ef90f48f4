#include "gui/views/table_view.h"

#include "data/cell_text.h"
#include "gui/views/buffer_table.h"

#include <QApplication>
#include <QBoxLayout>
#include <QClipboard>
#include <QLineEdit>
#include <QToolButton>

namespace clyde {

TableView::TableView(ExperimentContext& context, BufferList& buffers)
    : m_table(new BufferTable(body())), m_index(new QLineEdit)
{
    addSideChoice(Sides::Both);
    addColumnChoice();
    m_hex = addSwitch(tr("Hex"), tr("Show and edit bits in hexadecimal"),
                      [this] { m_table->elements().setHex(m_hex->isChecked()); });
    controls().addStretch();
    controls().addWidget(m_index);
    m_index->setAccessibleName(tr("Go to index"));
    m_index->setToolTip(tr("A flat index, or one for each axis (Ctrl+G)"));
    m_index->setPlaceholderText(tr("Go to index"));
    m_index->setMaximumWidth(130);
    connect(m_index, &QLineEdit::returnPressed, this, &TableView::goToTyped);

    m_table->setObjectName("bufferTable");
    m_table->setAccessibleName(tr("Elements"));
    m_table->elements().setEditor([this, &buffers](std::span<const CellEdit> cells) {
        emit said({});
        return buffers.edit(std::string(buffer().name), cells);
    });
    connect(&m_table->elements(), &BufferTableModel::refused, this,
            [this](const QString& reason) { emit said(tr("Not changed: %1").arg(reason), true); });
    connect(&m_table->elements(), &BufferTableModel::fetchFailed, this,
            [this](const QString& reason) { emit said(tr("Run again to see these rows: %1").arg(reason), true); });
    connect(m_table, &BufferTable::said, this, [this](const QString& message) { emit said(message); });
    const auto keys = &QKeySequence::keyBindings;
    m_table->addCommand("paste", tr("&Paste"), keys(QKeySequence::Paste),
                        [this] { m_table->paste(QApplication::clipboard()->text()); });
    m_table->addCommand({}, tr("Set to &Zero"), {Qt::Key_Delete}, [this] { m_table->paste("0"); });
    m_table->addCommand("undo", tr("&Undo"), keys(QKeySequence::Undo), [&context] { context.undo(); });
    m_table->addCommand("redo", tr("&Redo"), {QKeySequence("Ctrl+Shift+Z"), QKeySequence("Ctrl+Y")},
                        [&context] { context.redo(); });
    m_table->addCommand("search", tr("&Go to Index"), {QKeySequence("Ctrl+G")}, [this] {
        m_index->selectAll();
        m_index->setFocus();
    });
    offerOrigins(*m_table);
    setFocusProxy(m_table);
}

void TableView::present(bool isNew)
{
    BufferTableModel::Contents contents{.columns = columns()};
    for (const Side& side : sides())
        contents.sides.push_back(
            {side.name, side.array, !side.isOutput && buffer().editable, {side.isOutput ? buffer().before : nullptr}});
    m_table->setContents(std::move(contents), !isNew);
}

void TableView::goTo(std::uint64_t element)
{
    m_table->goTo(element);
    m_table->setFocus();
}

void TableView::goToTyped()
{
    const auto index = readIndex(m_index->text().toStdString(), buffer().input->shape);
    emit said(index ? QString() : QString::fromStdString(index.error().message), !index);
    if (index)
        goTo(*index);
}

} // namespace clyde
