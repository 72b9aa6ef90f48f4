#include "gui/forms/controls.h"

#include "gui/theme/theme.h"

#include <QAbstractItemView>
#include <QEvent>
#include <QPainter>
#include <QTextDocument>

#include <QMenu>
#include <algorithm>
#include <map>
#include <memory>
#include <utility>

namespace clyde {
namespace {

constexpr int formGap = 4;
constexpr int gapBeforeNote = 6;
constexpr auto columnProperty = "captionColumn";

class WheelGuard : public QObject {
public:
    using QObject::QObject;

    bool eventFilter(QObject* watched, QEvent* event) override
    {
        if (event->type() != QEvent::Wheel || static_cast<QWidget*>(watched)->hasFocus())
            return false;
        event->ignore();
        return true;
    }
};

class CaptionAligner : public QObject {
public:
    using QObject::QObject;

    bool eventFilter(QObject* watched, QEvent* event) override
    {
        if (event->type() != QEvent::LayoutRequest && event->type() != QEvent::Resize)
            return false;
        const auto* page = static_cast<QWidget*>(watched);
        const QList<Caption*> captions = page->findChildren<Caption*>();
        std::map<QString, int> widths;
        for (const Caption* caption : captions) {
            int& width = widths[caption->property(columnProperty).toString()];
            width = std::max(width, caption->isVisibleTo(page) ? caption->fullWidth() + formGap : 0);
        }
        for (Caption* caption : captions)
            if (const QString column = caption->property(columnProperty).toString(); !column.isEmpty())
                caption->setFixedWidth(std::min(widths[column], page->parentWidget()->width() / 3));
        return false;
    }
};

void chainFocus(QWidget* widget, QWidget*& previous)
{
    if (widget->focusPolicy() & Qt::TabFocus) {
        if (previous)
            QWidget::setTabOrder(previous, widget);
        previous = widget;
    } else if (const QLayout* layout = widget->layout()) {
        for (int i = 0; i < layout->count(); ++i)
            if (QWidget* child = layout->itemAt(i)->widget())
                chainFocus(child, previous);
    }
}

void chainFocusAround(QWidget* widget)
{
    while (widget->parentWidget() && widget->parentWidget()->layout())
        widget = widget->parentWidget();
    chainFocusAfter(nullptr, widget);
}

} // namespace

void chainFocusAfter(QWidget* previous, QWidget* page)
{
    chainFocus(page, previous);
}

QString plainTip(const QString& text)
{
    return text.isEmpty() ? text : Qt::convertFromPlainText(text, Qt::WhiteSpaceNormal);
}

void follow(ExperimentForm& form, QObject* owner, const std::function<void()>& update)
{
    QObject::connect(&form, &ExperimentForm::changed, owner, update);
    update();
}

void scrollPast(QWidget* control)
{
    control->setFocusPolicy(Qt::StrongFocus);
    control->installEventFilter(new WheelGuard(control));
}

Caption::Caption(const QString& text, const QString& note)
{
    setText(text, note);
}

void Caption::setText(const QString& text, const QString& note)
{
    if (text == m_text && note == m_note)
        return;
    m_text = text;
    m_note = note;
    if (property(columnProperty).isValid() && parentWidget())
        parentWidget()->updateGeometry();
    setAccessibleName((text + ' ' + note).trimmed());
    setToolTip(plainTip(accessibleName()));
    update();
}

int Caption::fullWidth() const
{
    return fontMetrics().horizontalAdvance(m_text + m_note) +
           (m_text.isEmpty() || m_note.isEmpty() ? 0 : gapBeforeNote);
}

void Caption::paintEvent(QPaintEvent*)
{
    QPainter painter(this);
    QRect rest = rect();
    for (const auto& [text, tint] : {std::pair(m_text, Colour::Text), std::pair(m_note, Colour::Muted)}) {
        const QString shown = fontMetrics().elidedText(text, Qt::ElideRight, rest.width());
        painter.setPen(colour(isEnabled() ? tint : Colour::Disabled));
        painter.drawText(rest, Qt::AlignVCenter, shown);
        rest.setLeft(rest.left() + fontMetrics().horizontalAdvance(shown) + (text.isEmpty() ? 0 : gapBeforeNote));
    }
}

Caption* makeRowCaption(const QString& text, const QString& note, const char* column)
{
    auto* caption = new Caption(text, note);
    caption->setProperty(columnProperty, column);
    return caption;
}

void alignCaptions(QWidget* page)
{
    page->installEventFilter(new CaptionAligner(page));
}

QLabel* makeNote(const QString& text, Colour tint)
{
    auto* label = new QLabel(text);
    label->setTextFormat(Qt::PlainText);
    label->setWordWrap(true);
    label->setMinimumWidth(1);
    setTextColour(label, tint);
    return label;
}

QWidget* makeHeading(const QString& title, QWidget* button)
{
    QLabel* label = makeNote(title);
    label->setWordWrap(false);
    QFont font = label->font();
    font.setWeight(QFont::DemiBold);
    label->setFont(font);
    auto* rule = new QWidget;
    rule->setFixedHeight(1);
    setBackgroundColour(rule, Colour::Border);
    return button ? makeRow({label, {rule, 1}, button}) : makeRow({label, {rule, 1}});
}

QToolButton* makeIconButton(const QString& iconName, const QString& name, const std::function<void()>& act)
{
    auto* button = new QToolButton;
    button->setIcon(icon(iconName));
    button->setAutoRaise(true);
    button->setAccessibleName(name);
    button->setToolTip(plainTip(name));
    button->setFocusPolicy(Qt::TabFocus);
    if (act)
        QObject::connect(button, &QToolButton::clicked, button, act);
    return button;
}

QToolButton* makeTextButton(const QString& iconName, const QString& text, const std::function<void()>& act)
{
    QToolButton* button = makeIconButton(iconName, text, act);
    button->setText(text);
    button->setToolTip({});
    button->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    return button;
}

QToolButton* makeRemoveButton(ExperimentForm& form, const QString& what, const PathFinder& path, std::size_t kept)
{
    return makeIconButton("remove", QObject::tr("Remove %1").arg(what), [&form, path, kept] {
        form.edit([&](ExperimentDocument& document) { return document.prune(path(document), kept); });
    });
}

QToolButton* makeMenuButton(const QString& iconName, const QString& text, const std::function<void(QMenu&)>& fill)
{
    QToolButton* button = makeTextButton(iconName, text, {});
    QObject::connect(button, &QToolButton::clicked, button, [button, fill] {
        auto* menu = new QMenu(button);
        menu->setAttribute(Qt::WA_DeleteOnClose);
        fill(*menu);
        menu->popup(button->mapToGlobal(button->rect().bottomLeft()));
    });
    return button;
}

Choices fixedChoices(std::vector<std::string> choices)
{
    return [choices = std::move(choices)](const ExperimentDocument&) { return choices; };
}

QComboBox* makeChoice(ExperimentForm& form, const QString& name, const Choices& choices, const FieldBinding& binding)
{
    auto* box = new QComboBox;
    box->setAccessibleName(name);
    box->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    box->setMinimumContentsLength(6);
    scrollPast(box);
    const auto refresh = [&form, box, choices, binding] {
        const QString current = QString::fromStdString(binding.read(form.document()));
        QStringList items;
        for (const std::string& choice : choices(form.document()))
            items << QString::fromStdString(choice);
        if (!items.contains(current))
            items.prepend(current);
        if (box->property("items").toStringList() != items) {
            box->setProperty("items", items);
            box->clear();
            box->addItems(items);
            box->view()->setMinimumWidth(box->view()->sizeHintForColumn(0) + 32);
        }
        box->setCurrentIndex(static_cast<int>(items.indexOf(current)));
    };
    QObject::connect(box, &QComboBox::activated, box, [&form, box, binding, refresh] {
        const std::string choice = box->currentText().toStdString();
        if (choice != binding.read(form.document()))
            form.edit([&](ExperimentDocument& document) { return binding.write(document, choice); });
        refresh();
    });
    follow(form, box, refresh);
    return box;
}

QCheckBox* makeSwitch(ExperimentForm& form, const QString& text, const FieldBinding& binding)
{
    auto* box = new QCheckBox(text);
    box->setAccessibleName(text);
    QObject::connect(box, &QCheckBox::clicked, box, [&form, binding](bool on) {
        form.edit([&](ExperimentDocument& document) { return binding.write(document, on ? "true" : "false"); });
    });
    follow(form, box, [&form, box, binding] { box->setChecked(binding.read(form.document()) == "true"); });
    return box;
}

FieldBinding bindPresence(const PathFinder& path, const std::string& notation, bool usual)
{
    return {[=](const ExperimentDocument& document) {
                const std::string text = document.plainText(path(document));
                return (text == notation || tomlString(text) == notation) != usual ? "true" : "false";
            },
            [=](ExperimentDocument& document, const std::string& on) {
                return document.setOrRemove(path(document), (on == "true") != usual ? notation : "");
            }};
}

QWidget* makeRow(const std::vector<Cell>& cells)
{
    auto* row = new QWidget;
    auto* layout = new QHBoxLayout(row);
    layout->setContentsMargins({});
    layout->setSpacing(formGap + 2);
    for (const Cell& cell : cells) {
        if (cell.widget)
            layout->addWidget(cell.widget, cell.stretch);
        else
            layout->addStretch(cell.stretch);
    }
    return row;
}

QVBoxLayout* makeColumn(QWidget* parent)
{
    auto* layout = new QVBoxLayout(parent);
    layout->setContentsMargins({});
    layout->setSpacing(formGap);
    return layout;
}

QWidget* makeSection(ExperimentForm& form, const std::function<std::string()>& key,
                     const std::function<void(QVBoxLayout&)>& fill)
{
    auto* section = new QWidget;
    makeColumn(section);
    follow(form, section, [section, key, fill, shown = std::make_shared<std::optional<std::string>>()] {
        if (const std::string now = key(); std::exchange(*shown, now) == now)
            return;
        // The old widgets may be in the midst of the event that led here.
        if (const std::unique_ptr<QLayoutItem> old{section->layout()->takeAt(0)}) {
            old->widget()->hide();
            old->widget()->deleteLater();
        }
        auto* contents = new QWidget;
        fill(*makeColumn(contents));
        section->layout()->addWidget(contents);
        contents->show();
        chainFocusAround(section);
    });
    return section;
}

QWidget* makeFoldingRow(const QString& name, std::vector<Cell> cells, const std::function<void(QVBoxLayout&)>& fill,
                        QWidget* secondLine)
{
    auto* whole = new QWidget;
    QVBoxLayout* column = makeColumn(whole);
    QToolButton* button = makeIconButton("more", QObject::tr("More about %1").arg(name), {});
    button->setCheckable(true);
    cells.emplace_back(button);
    column->addWidget(makeRow(cells));
    if (secondLine)
        column->addWidget(secondLine);
    QObject::connect(button, &QToolButton::toggled, whole, [=, lines = column->count()](bool unfolded) {
        if (column->count() == lines) {
            auto* details = new QWidget;
            QVBoxLayout* rows = makeColumn(details);
            rows->setContentsMargins(0, 0, button->width() + formGap + 2, 2 * formGap);
            fill(*rows);
            column->addWidget(details);
            chainFocusAround(whole);
        }
        column->itemAt(lines)->widget()->setVisible(unfolded);
    });
    return whole;
}

} // namespace clyde
