#include "gui/views/buffer_table.h"

#include "base/units.h"
#include "gui/theme/theme.h"
#include "gui/widgets/canvas.h"

#include <QApplication>
#include <QBoxLayout>
#include <QClipboard>
#include <QHeaderView>
#include <QKeyEvent>
#include <QLineEdit>
#include <QPainter>
#include <QScopedValueRollback>
#include <QScrollBar>
#include <QStyledItemDelegate>

namespace clyde {
namespace {

constexpr std::uint64_t windowMargin = 256;
constexpr qint64 maxSelectedCells = 1 << 18;

class CellDelegate : public QStyledItemDelegate {
public:
    using QStyledItemDelegate::QStyledItemDelegate;

    /// A marked cell has a flag in its corner as well as a colour.
    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override
    {
        QStyledItemDelegate::paint(painter, option, index);
        if (!index.data(BufferTableModel::MarkedRole).toBool())
            return;
        const QPoint corner = option.rect.topLeft();
        painter->save();
        painter->setPen(Qt::NoPen);
        painter->setBrush(colour(Colour::Warning));
        painter->drawPolygon(QPolygon({corner, corner + QPoint(7, 0), corner + QPoint(0, 7)}));
        painter->restore();
    }

    /// A run that ends while the user types must not replace the typing.
    void setEditorData(QWidget* editor, const QModelIndex& index) const override
    {
        const auto* line = qobject_cast<QLineEdit*>(editor);
        if (line == nullptr || !line->isModified())
            QStyledItemDelegate::setEditorData(editor, index);
    }
};

} // namespace

BufferTable::BufferTable(QBoxLayout& row) : m_model(new BufferTableModel(this)), m_bar(new QScrollBar(Qt::Vertical))
{
    row.addWidget(this, 1);
    row.addWidget(m_bar);
    setModel(m_model);
    setItemDelegate(new CellDelegate(this));
    setFrameShape(NoFrame);
    setFont(monospaceFont());
    setWordWrap(false);
    setTextElideMode(Qt::ElideMiddle);
    setTabKeyNavigation(false);
    setCornerButtonEnabled(false);
    setContextMenuPolicy(Qt::ActionsContextMenu);
    setVerticalScrollMode(ScrollPerItem);
    setHorizontalScrollMode(ScrollPerPixel);
    setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    horizontalHeader()->setHighlightSections(false);
    verticalHeader()->setSectionResizeMode(QHeaderView::Fixed);
    verticalHeader()->setMinimumSectionSize(1);
    const auto sizeRows = [this] { verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 5); };
    sizeRows();
    connect(&Theme::instance(), &Theme::changed, this, sizeRows);
    connect(&Theme::instance(), &Theme::changed, this, &BufferTable::sizeSections);
    m_bar->setAccessibleName(tr("Position in the buffer"));

    connect(verticalScrollBar(), &QScrollBar::valueChanged, this, &BufferTable::followScrolling, Qt::QueuedConnection);
    connect(verticalScrollBar(), &QScrollBar::rangeChanged, this, &BufferTable::followScrolling, Qt::QueuedConnection);
    connect(m_bar, &QScrollBar::valueChanged, this, [this](int value) {
        if (!m_moving)
            scrollToElement(value == m_bar->maximum() ? lastTop() : value * elementsPerNotch());
    });
    addCommand("copy", tr("&Copy"), QKeySequence::keyBindings(QKeySequence::Copy), [this] { copy(); });
    addCommand({}, tr("Select &All"), {QKeySequence::SelectAll}, [this] { selectAll(); });
}

void BufferTable::setContents(BufferTableModel::Contents contents, bool keepPlace)
{
    const std::uint64_t top = keepPlace ? topElement() : 0;
    const QModelIndex current = currentIndex();
    const std::size_t column = current.isValid() ? m_model->columnAt(current.column()) : 0;
    const auto* editor = qobject_cast<QLineEdit*>(indexWidget(current));
    const QString typed = editor != nullptr && editor->isModified() ? editor->text() : QString();
    bool wasReset = false;
    const auto watch = connect(m_model, &QAbstractItemModel::modelReset, [&wasReset] { wasReset = true; });
    m_model->setContents(std::move(contents));
    disconnect(watch);
    if (keepPlace && !wasReset)
        return;
    sizeSections();
    executeDelayedItemsLayout();
    updateGeometries();
    if (!keepPlace)
        selectionModel()->clear();
    else if (current.isValid())
        setCurrentIndex(m_model->index(current.row(), m_model->firstSectionOf(column)));
    scrollToElement(top);
    if (keepPlace && !typed.isEmpty())
        resumeTyping(typed);
}

/// The first run adds columns, and a reset of the model closes the editor.
void BufferTable::resumeTyping(const QString& typed)
{
    edit(currentIndex(), AllEditTriggers, nullptr);
    if (auto* editor = qobject_cast<QLineEdit*>(indexWidget(currentIndex()))) {
        editor->selectAll();
        editor->insert(typed);
    }
}

void BufferTable::sizeSections()
{
    const int digit = fontMetrics().horizontalAdvance('0');
    const QFontMetrics heading = horizontalHeader()->fontMetrics();
    for (int section = 0; section < std::min(m_model->columnCount(), 512); ++section) {
        const int title = heading.horizontalAdvance(m_model->headerData(section, Qt::Horizontal).toString());
        setColumnWidth(section, std::max(m_model->usualLength(section) * digit, title) + 14);
    }
    const QString widest = QString::fromStdString(fmt::format("{}", fmt::join(m_model->shape(), ", ")));
    verticalHeader()->setFixedWidth(std::max(heading.horizontalAdvance(widest), digit * int(widest.size())) + 18);
}

std::uint64_t BufferTable::topElement() const
{
    return m_model->firstElement() + verticalScrollBar()->value();
}

std::optional<std::uint64_t> BufferTable::currentElement() const
{
    if (!currentIndex().isValid())
        return std::nullopt;
    return m_model->firstElement() + currentIndex().row();
}

std::uint64_t BufferTable::lastTop() const
{
    return m_model->elementCount() - m_model->rowCount() + verticalScrollBar()->maximum();
}

std::uint64_t BufferTable::elementsPerNotch() const
{
    return (m_model->elementCount() >> 30) + 1;
}

void BufferTable::goTo(std::uint64_t element, std::size_t column)
{
    executeDelayedItemsLayout();
    scrollToElement(element - std::min<std::uint64_t>(element, verticalScrollBar()->pageStep() / 2));
    setCurrentIndex(m_model->index(static_cast<int>(element - m_model->firstElement()), m_model->sectionOf(column)));
}

void BufferTable::scrollToElement(std::uint64_t top)
{
    const QScopedValueRollback moving(m_moving, true);
    top = std::min(top, lastTop());
    const std::uint64_t first = m_model->firstElement();
    if (top < first + windowMargin || top + 2 * windowMargin > first + m_model->rowCount())
        moveWindow(top - std::min<std::uint64_t>(top, BufferTableModel::windowRows / 2));
    verticalScrollBar()->setValue(static_cast<int>(top - m_model->firstElement()));
    m_bar->setRange(0, static_cast<int>(lastTop() / elementsPerNotch()));
    m_bar->setVisible(m_bar->maximum() > 0);
    m_bar->setPageStep(verticalScrollBar()->pageStep());
    m_bar->setValue(static_cast<int>(top / elementsPerNotch()));
}

void BufferTable::followScrolling()
{
    scrollToElement(topElement());
}

/// The selection and the current cell stay with their elements, as far as those remain in the window.
void BufferTable::moveWindow(std::uint64_t first)
{
    first = std::min(first, m_model->elementCount() - m_model->rowCount());
    const auto shift = static_cast<qint64>(m_model->firstElement() - first);
    if (shift == 0)
        return;
    if (QWidget* editor = state() == EditingState ? indexWidget(currentIndex()) : nullptr) {
        commitData(editor);
        closeEditor(editor, QAbstractItemDelegate::NoHint);
    }
    const qint64 lastRow = m_model->rowCount() - 1;
    QItemSelection moved;
    for (const QItemSelectionRange& range : selectionModel()->selection())
        if (range.bottom() + shift >= 0 && range.top() + shift <= lastRow)
            moved.select(m_model->index(int(std::max<qint64>(range.top() + shift, 0)), range.left()),
                         m_model->index(int(std::min(range.bottom() + shift, lastRow)), range.right()));
    const QModelIndex current = currentIndex();
    m_model->setFirstElement(first);
    const int row = int(std::clamp<qint64>(current.row() + shift, -1, lastRow + 1));
    // This also moves the anchor from which Shift extends the selection.
    setCurrentIndex(m_model->index(row, current.column()));
    selectionModel()->select(moved, QItemSelectionModel::ClearAndSelect);
}

QModelIndex BufferTable::moveCursor(CursorAction action, Qt::KeyboardModifiers modifiers)
{
    if (modifiers == Qt::ControlModifier && (action == MoveHome || action == MoveEnd)) {
        const int column = std::max(currentIndex().column(), 0);
        scrollToElement(action == MoveHome ? 0 : lastTop());
        return m_model->index(action == MoveHome ? 0 : m_model->rowCount() - 1, column);
    }
    if (!currentIndex().isValid())
        return m_model->index(verticalScrollBar()->value(), 0);
    return QTableView::moveCursor(action, modifiers);
}

QAction* BufferTable::addCommand(const QString& iconName, const QString& text, const QList<QKeySequence>& keys,
                                 const std::function<void()>& work)
{
    auto* action = new QAction(iconName.isEmpty() ? QIcon() : icon(iconName), text, this);
    action->setShortcuts(keys);
    action->setShortcutContext(Qt::WidgetShortcut);
    connect(action, &QAction::triggered, this, work);
    addAction(action);
    return action;
}

QAction* BufferTable::commandFor(const QKeyEvent& event) const
{
    for (QAction* action : actions())
        if (action->shortcuts().contains(QKeySequence(event.keyCombination())))
            return action;
    return nullptr;
}

bool BufferTable::event(QEvent* event)
{
    if (event->type() != QEvent::ShortcutOverride || commandFor(*static_cast<QKeyEvent*>(event)) == nullptr)
        return QTableView::event(event);
    event->accept();
    return true;
}

void BufferTable::keyPressEvent(QKeyEvent* event)
{
    const bool enter = isEnterKey(event->key());
    if (QAction* command = commandFor(*event))
        command->trigger();
    else if (!enter || state() == EditingState || !edit(currentIndex(), EditKeyPressed, event))
        QTableView::keyPressEvent(event);
}

/// A whole column of a large buffer is more than the window holds.
bool BufferTable::selectsTooMuch() const
{
    qint64 cells = 0;
    for (const QItemSelectionRange& range : selectionModel()->selection()) {
        if (range.height() == m_model->rowCount() && m_model->elementCount() > std::uint64_t(range.height()))
            return true;
        cells += qint64(range.width()) * range.height();
    }
    return cells > maxSelectedCells;
}

void BufferTable::copy()
{
    if (selectsTooMuch()) {
        emit said(tr("That is too much to copy: save the buffer as a file."));
    } else if (const QModelIndexList cells = selectedIndexes(); !cells.isEmpty()) {
        QApplication::clipboard()->setText(m_model->textOf(cells));
        emit said(tr("Copied %1.").arg(QString::fromStdString(formatCount(cells.size(), "value"))));
    }
}

void BufferTable::paste(const QString& text)
{
    if (selectsTooMuch())
        emit said(tr("That is too much to edit by hand: give the buffer a fill or a file."));
    else
        m_model->paste(text, selectedIndexes());
}

} // namespace clyde
