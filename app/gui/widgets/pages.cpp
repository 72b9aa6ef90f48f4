#include "gui/widgets/pages.h"

#include "gui/theme/colours.h"

#include <QBoxLayout>
#include <QEvent>
#include <QPainter>
#include <QWidget>

#include <utility>

namespace clyde {
namespace {

constexpr auto veilName = "veil";

/// Covers its parent. Qt's opacity effect would leave the ground under opaque children unpainted.
class Veil : public QWidget {
public:
    explicit Veil(QWidget& covered) : QWidget(&covered)
    {
        setObjectName(veilName);
        setAttribute(Qt::WA_TransparentForMouseEvents);
        setGeometry(covered.rect());
        covered.installEventFilter(this);
        show();
    }

protected:
    bool eventFilter(QObject*, QEvent* event) override
    {
        if (event->type() == QEvent::Resize)
            setGeometry(parentWidget()->rect());
        return false;
    }

    void paintEvent(QPaintEvent*) override
    {
        QColor mist = colour(Colour::Window);
        mist.setAlpha(120);
        QPainter(this).fillRect(rect(), mist);
    }
};

} // namespace

QVBoxLayout* stackParts(QWidget* page, std::initializer_list<PagePart> parts)
{
    auto* layout = new QVBoxLayout(page);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    for (const auto& [part, stretch] : parts) {
        if (const auto* widget = std::get_if<QWidget*>(&part))
            layout->addWidget(*widget, stretch);
        else
            layout->addLayout(std::get<QLayout*>(part), stretch);
    }
    return layout;
}

void setFaded(QWidget& results, bool faded)
{
    const auto* veil = results.findChild<QWidget*>(veilName, Qt::FindDirectChildrenOnly);
    if (!faded)
        delete veil;
    else if (!veil)
        new Veil(results);
}

void orderTabs(const QWidget& page)
{
    QWidget* previous = nullptr;
    for (QWidget* widget : page.findChildren<QWidget*>())
        if ((widget->focusPolicy() & Qt::TabFocus) && !widget->focusProxy() && widget->window() == page.window())
            if (QWidget* before = std::exchange(previous, widget))
                QWidget::setTabOrder(before, widget);
}

} // namespace clyde
