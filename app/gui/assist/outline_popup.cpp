#include "gui/assist/outline_popup.h"

#include "gui/theme/theme.h"

#include <QApplication>
#include <QBoxLayout>
#include <QKeyEvent>
#include <QLineEdit>
#include <QTreeWidget>

namespace clyde {
namespace {

QString kindName(SymbolKind kind)
{
    switch (kind) {
    case SymbolKind::Kernel:
        return QObject::tr("kernel");
    case SymbolKind::Function:
        return QObject::tr("function");
    case SymbolKind::Type:
        return QObject::tr("type");
    case SymbolKind::Macro:
        return QObject::tr("macro");
    default:
        return QObject::tr("variable");
    }
}

} // namespace

OutlinePopup::OutlinePopup(std::vector<Symbol> symbols, int line, QWidget* editor)
    : QFrame(editor, Qt::Popup), m_symbols(std::move(symbols)), m_line(line), m_filter(new QLineEdit),
      m_list(new QTreeWidget)
{
    setAttribute(Qt::WA_DeleteOnClose);
    setFrameShape(QFrame::StyledPanel);
    m_filter->setPlaceholderText(m_symbols.empty() ? tr("This file declares nothing yet")
                                                   : tr("Go to a kernel, function, type or macro"));
    m_filter->setAccessibleName(tr("Symbol name"));
    m_filter->installEventFilter(this);
    m_list->setAccessibleName(tr("Outline"));
    m_list->setColumnCount(3);
    m_list->setHeaderHidden(true);
    m_list->setRootIsDecorated(false);
    m_list->setUniformRowHeights(true);
    m_list->setFocusPolicy(Qt::NoFocus);
    m_list->setFont(monospaceFont());
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(6, 6, 6, 6);
    layout->addWidget(m_filter);
    layout->addWidget(m_list);
    connect(m_filter, &QLineEdit::textChanged, this, &OutlinePopup::fill);
    connect(m_filter, &QLineEdit::returnPressed, this, &OutlinePopup::choose);
    connect(m_list, &QTreeWidget::itemClicked, this, &OutlinePopup::choose);

    fill({});
    m_list->resizeColumnToContents(0);
    m_list->resizeColumnToContents(1);
    resize(qBound(360, editor->width() - 40, 720), 300);
    move(editor->mapToGlobal(QPoint((editor->width() - width()) / 2, 8)));
    show();
    m_filter->setFocus();
}

void OutlinePopup::fill(const QString& filter)
{
    m_list->clear();
    QList<QTreeWidgetItem*> items;
    qsizetype current = 0;
    for (std::size_t i = 0; i < m_symbols.size(); ++i) {
        const Symbol& symbol = m_symbols[i];
        const QString name = QString::fromStdString(symbol.name);
        if (!name.contains(filter, Qt::CaseInsensitive))
            continue;
        if (filter.isEmpty() ? symbol.location.line <= m_line : name == filter)
            current = items.size();
        auto* item = new QTreeWidgetItem({name, kindName(symbol.kind), QString::fromStdString(symbol.detail)});
        item->setData(0, Qt::UserRole, static_cast<int>(i));
        item->setForeground(1, colour(symbol.kind == SymbolKind::Kernel ? Colour::Accent : Colour::Muted));
        item->setForeground(2, colour(Colour::Muted));
        items << item;
    }
    m_list->addTopLevelItems(items);
    m_list->setCurrentItem(items.value(current));
}

void OutlinePopup::choose()
{
    const QTreeWidgetItem* item = m_list->currentItem();
    close();
    if (item)
        emit chosen(m_symbols[item->data(0, Qt::UserRole).toUInt()].location);
}

bool OutlinePopup::eventFilter(QObject*, QEvent* event)
{
    const int key = event->type() == QEvent::KeyPress ? static_cast<QKeyEvent*>(event)->key() : 0;
    const bool movesInList =
        key == Qt::Key_Up || key == Qt::Key_Down || key == Qt::Key_PageUp || key == Qt::Key_PageDown;
    if (movesInList)
        QApplication::sendEvent(m_list, event);
    return movesInList;
}

} // namespace clyde
