#include "gui/views/buffer_view.h"

#include "gui/theme/icons.h"
#include "gui/views/buffer_table.h"
#include "gui/views/image_canvas.h"
#include "gui/widgets/pages.h"

#include <QAction>
#include <QBoxLayout>
#include <QComboBox>
#include <QToolButton>

#include <algorithm>

namespace clyde {
namespace {

constexpr std::uint64_t quickLookElements = 2 << 20;
constexpr std::size_t maxListedColumns = 512;
constexpr Qt::Key originKey = Qt::Key_F4;
constexpr auto originCommand = "&Where Did This Value Come From?";

bool haveOneType(const ElementType& a, const ElementType& b)
{
    return a.name == b.name && std::ranges::equal(columnsOf(a), columnsOf(b), [](const Column& x, const Column& y) {
               return x.name == y.name && x.scalar == y.scalar && x.offset == y.offset;
           });
}

} // namespace

BufferView::BufferView() : m_controls(new QHBoxLayout), m_body(new QHBoxLayout)
{
    stackParts(this, {{m_controls}, {m_body, 1}});
    m_controls->setContentsMargins(6, 2, 6, 4);
    m_controls->setSpacing(4);
}

void BufferView::setBuffer(const BufferData& buffer)
{
    const bool newType = !m_buffer.input || !haveOneType(m_buffer.input->type, buffer.input->type);
    const bool isNew =
        newType || m_buffer.name != buffer.name || m_buffer.input->shape.size() != buffer.input->shape.size();
    m_buffer = buffer;
    if (isNew)
        m_quick.cancel();
    if (newType && m_columnChoice != nullptr)
        listColumns();
    if (m_sideChoice != nullptr)
        m_sideChoice->setVisible(buffer.output != nullptr);
    present(isNew);
}

void BufferView::presentAgain()
{
    m_quick.cancel();
    present(false);
    emit choiceChanged();
}

std::vector<BufferView::Side> BufferView::sides() const
{
    const Sides chosen = !m_buffer.output          ? Sides::Input
                         : m_sideChoice != nullptr ? Sides(m_sideChoice->currentIndex())
                                                   : Sides::Output;
    std::vector<Side> shown;
    if (chosen != Sides::Output)
        shown.push_back({tr("Input"), m_buffer.input, false});
    if (chosen != Sides::Input)
        shown.push_back({tr("Output"), m_buffer.output, true});
    return shown;
}

std::optional<ColumnRange> BufferView::columns() const
{
    if (m_columnChoice == nullptr || m_columnChoice->currentIndex() < 1)
        return std::nullopt;
    return m_columnRanges[m_columnChoice->currentIndex() - 1];
}

QWidget* BufferView::putInTabOrderAfter(QWidget* previous) const
{
    for (const QBoxLayout* layout : {m_controls, m_body}) {
        for (int i = 0; i < layout->count(); ++i) {
            QWidget* widget = layout->itemAt(i)->widget();
            if (widget != nullptr && widget->focusProxy() != nullptr)
                widget = widget->focusProxy();
            if (widget != nullptr && widget->focusPolicy() != Qt::NoFocus)
                setTabOrder(std::exchange(previous, widget), widget);
        }
    }
    return previous;
}

void BufferView::listColumns()
{
    const ElementType& type = m_buffer.input->type;
    const std::vector<Column> all = columnsOf(type);
    const QSignalBlocker blocker(m_columnChoice);
    m_columnChoice->clear();
    m_columnChoice->addItem(type.isStruct() ? tr("All fields") : tr("All components"));
    m_columnRanges.clear();
    const auto fieldOf = [&all](std::size_t i) { return all[i].name.substr(0, all[i].name.find_first_of(".[")); };
    const auto add = [this](const std::string& name, ColumnRange range) {
        m_columnChoice->addItem(QString::fromStdString(name));
        m_columnRanges.push_back(range);
    };
    for (std::size_t first = 0, end = 0; first < all.size(); first = end) {
        while (end < all.size() && fieldOf(end) == fieldOf(first))
            ++end;
        if (end - first > 1)
            add(fieldOf(first), {first, end - first});
        for (std::size_t i = first; i < end && (end - first == 1 || m_columnRanges.size() < maxListedColumns); ++i)
            add(all[i].name, {i, 1});
    }
    m_columnChoice->setVisible(all.size() > 1);
}

QComboBox* BufferView::addChoice(const QString& name, const QStringList& items)
{
    auto* choice = new QComboBox(this);
    choice->setAccessibleName(name);
    choice->setToolTip(name);
    choice->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    choice->setMinimumWidth(56);
    choice->addItems(items);
    m_controls->addWidget(choice);
    connect(choice, &QComboBox::currentIndexChanged, this, [this] {
        if (m_buffer.input)
            presentAgain();
    });
    return choice;
}

void BufferView::addSideChoice(Sides initial)
{
    m_sideChoice = addChoice(tr("Before or after the run"), {tr("Input"), tr("Output"), tr("Both")});
    m_sideChoice->setCurrentIndex(static_cast<int>(initial));
}

void BufferView::addColumnChoice()
{
    m_columnChoice = addChoice(tr("Field or component"));
}

QToolButton* BufferView::addButton(const QString& iconName, const QString& text, const std::function<void()>& work)
{
    auto* button = new QToolButton(this);
    button->setAutoRaise(true);
    button->setText(text);
    button->setToolTip(text);
    button->setAccessibleName(text);
    if (!iconName.isEmpty())
        button->setIcon(icon(iconName));
    m_controls->addWidget(button);
    connect(button, &QToolButton::clicked, this, work);
    return button;
}

QToolButton* BufferView::addSwitch(const QString& text, const QString& tip, const std::function<void()>& work)
{
    QToolButton* button = addButton({}, text, work);
    button->setCheckable(true);
    button->setToolTip(tip);
    return button;
}

void BufferView::offerOrigins(BufferTable& table)
{
    table.addCommand("trace", tr(originCommand), {originKey}, [this, &table] {
        askOrigin(table.currentElement(), table.elements().columnAt(std::max(0, table.currentIndex().column())));
    });
}

void BufferView::offerOrigins(ImageCanvas& canvas)
{
    auto* action = new QAction(icon("trace"), tr(originCommand), &canvas);
    action->setShortcut(originKey);
    action->setShortcutContext(Qt::WidgetShortcut);
    canvas.addAction(action);
    connect(action, &QAction::triggered, this, [this, &canvas] {
        const std::optional<std::uint64_t> first = canvas.pointedElement();
        const std::optional<ColumnRange> shown = columns();
        askOrigin(first ? std::optional(elementShownOf(*first)) : std::nullopt,
                  shown && shown->count == 1 ? std::optional(shown->first) : std::nullopt);
    });
}

void BufferView::askOrigin(std::optional<std::uint64_t> index, std::optional<std::size_t> column)
{
    if (!m_buffer.output)
        emit said(tr("There is no output yet. Press Run (F5), then ask again."));
    else if (!index)
        emit said(tr("Point at a value first."));
    else
        emit originAsked(*index, column);
}

void BufferView::reduce(std::uint64_t elements, const Reduction& reduction)
{
    m_thorough.cancel();
    m_deferred = !isVisible();
    if (m_deferred)
        return;
    m_quick.start([this, elements, reduction, request = ++m_requests](const std::stop_token& stop) {
        return [=, this, finish = reduction({quickLookElements, stop})] {
            if (elements > quickLookElements && request == m_requests)
                m_thorough.start([reduction](const std::stop_token& later) { return reduction({.stop = later}); });
            finish();
        };
    });
}

void BufferView::showEvent(QShowEvent*)
{
    if (m_deferred)
        present(false);
}

QString seriesName(const BufferView::Side& side, const Column& column)
{
    return column.name.empty() ? side.name : QString::fromStdString(column.name) + ' ' + side.name.toLower();
}

QString describeElement(const std::string& name, const Array& array, std::uint64_t index,
                        std::optional<ColumnRange> columns)
{
    constexpr std::size_t mostValues = 4;
    const std::vector<Column> all = columnsOf(array.type);
    const ColumnRange range = columns.value_or(ColumnRange{0, all.size()});
    std::vector<std::string> values;
    for (std::size_t i = range.first; i < range.first + std::min(range.count, mostValues); ++i)
        values.push_back(formatScalar(all[i].scalar, array.valueAt(index, all[i])));
    if (range.count == 1)
        return QString::fromStdString(describeCell(name, array, index, range.first) + " = " + values[0]);
    return QString::fromStdString(fmt::format("{}[{}] = ({}{})", name,
                                              fmt::join(coordinatesOf(array.shape, index), ", "),
                                              fmt::join(values, ", "), range.count > mostValues ? ", …" : ""));
}

} // namespace clyde
