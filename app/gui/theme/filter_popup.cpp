#include "gui/theme/filter_popup.h"

#include <QApplication>
#include <QBoxLayout>
#include <QKeyEvent>
#include <QLineEdit>
#include <QTreeWidget>

namespace clyde {

FilterPopup::FilterPopup(QWidget* over, const QString& fieldName, const QString& listName)
    : QFrame(over, Qt::Popup), m_field(new QLineEdit), m_list(new QTreeWidget)
{
    setAttribute(Qt::WA_DeleteOnClose);
    setFrameShape(QFrame::StyledPanel);
    m_field->setAccessibleName(fieldName);
    m_field->installEventFilter(this);
    m_list->setAccessibleName(listName);
    m_list->setColumnCount(3);
    m_list->setHeaderHidden(true);
    m_list->setRootIsDecorated(false);
    m_list->setUniformRowHeights(true);
    m_list->setFocusPolicy(Qt::NoFocus);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(6, 6, 6, 6);
    layout->addWidget(m_field);
    layout->addWidget(m_list);
    connect(m_field, &QLineEdit::textChanged, this, &FilterPopup::refill);
    connect(m_field, &QLineEdit::returnPressed, this, &FilterPopup::pickCurrent);
    connect(m_list, &QTreeWidget::itemClicked, this, &FilterPopup::pickCurrent);
}

void FilterPopup::popUp(int height)
{
    refill();
    m_list->resizeColumnToContents(0);
    m_list->resizeColumnToContents(1);
    const QWidget* over = parentWidget();
    resize(qBound(360, over->width() - 40, 48 * fontMetrics().height()), height);
    move(over->mapToGlobal(QPoint((over->width() - width()) / 2, 8)));
    show();
    m_field->setFocus();
}

void FilterPopup::refill()
{
    m_list->clear();
    fill(m_field->text());
}

void FilterPopup::pickCurrent()
{
    const QTreeWidgetItem* row = m_list->currentItem();
    close();
    if (row)
        pick(*row);
}

bool FilterPopup::eventFilter(QObject*, QEvent* event)
{
    const int key = event->type() == QEvent::KeyPress ? static_cast<QKeyEvent*>(event)->key() : 0;
    const bool movesInList =
        key == Qt::Key_Up || key == Qt::Key_Down || key == Qt::Key_PageUp || key == Qt::Key_PageDown;
    if (movesInList)
        QApplication::sendEvent(m_list, event);
    return movesInList;
}

} // namespace clyde
