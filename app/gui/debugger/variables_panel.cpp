#include "gui/debugger/variables_panel.h"

#include "gui/debugger/debugger.h"
#include "gui/debugger/wording.h"
#include "gui/theme/theme.h"

#include <QBoxLayout>
#include <QHeaderView>
#include <QScrollBar>
#include <QSplitter>
#include <QTreeWidget>

#include "gui/theme/icons.h"
#include "gui/widgets/pages.h"
#include <QLineEdit>
#include <algorithm>

namespace clyde {
namespace {

enum VariableRole { PathRole = Qt::UserRole, ReadRole, FoldRole };

/// Of more values than twice this, the rest are folded away in runs of this many.
constexpr std::size_t valuesInRun = 64;

QTreeWidget* makeTree(const char* name, const QString& accessibleName, const QStringList& headings)
{
    auto* tree = new QTreeWidget;
    tree->setObjectName(name);
    tree->setAccessibleName(accessibleName);
    tree->setFrameShape(QFrame::NoFrame);
    tree->setUniformRowHeights(true);
    tree->setHeaderLabels(headings);
    return tree;
}

/// What finds a row again once the tree has been made anew.
QString keyOfRow(const QTreeWidgetItem& row)
{
    return row.data(0, row.data(0, PathRole).isValid() ? PathRole : FoldRole).toString();
}

bool isSameCall(const FrameState& first, const FrameState& second)
{
    return first.trace == second.trace && first.cursor().item == second.cursor().item &&
           first.trace->stopAt(first.cursor()).frame == second.trace->stopAt(second.cursor()).frame;
}

bool hasChanged(const TracedValue& now, const TracedValue& before)
{
    return now.text != before.text ||
           !std::ranges::equal(now.parts, before.parts, [](const auto& a, const auto& b) { return !hasChanged(a, b); });
}

const TracedValue* findEarlier(const std::vector<TracedValue>& before, std::size_t index, const TracedValue& value)
{
    const auto isSame = [&value](const TracedValue& other) {
        return other.name == value.name && other.line == value.line;
    };
    if (index < before.size() && isSame(before[index]))
        return &before[index];
    const auto found = std::ranges::find_if(before, isSame);
    return found == before.end() ? nullptr : &*found;
}

void markChanged(QTreeWidgetItem& item, const TracedValue& value, const TracedValue* earlier)
{
    QFont bold = item.treeWidget()->font();
    bold.setBold(true);
    for (int column = 0; column < item.columnCount(); ++column)
        item.setBackground(column, colour(Colour::ChangedCell));
    item.setFont(0, bold);
    item.setFont(1, bold);
    if (earlier && earlier->text != "?" && value.parts.empty())
        item.setText(2, QObject::tr("%1, was %2").arg(toQt(value.type), toQt(earlier->text)));
}

} // namespace

VariablesPanel::VariablesPanel(Debugger& debugger)
    : m_debugger(debugger), m_variables(makeTree("variables", tr("Variables"), {tr("Name"), tr("Value"), tr("Type")})),
      m_stack(makeTree("callStack", tr("Call stack"), {tr("Call stack")}))
{
    m_stack->setRootIsDecorated(false);
    m_variables->setIndentation(14);
    m_variables->setColumnWidth(0, fontMetrics().averageCharWidth() * 23);
    m_variables->setColumnWidth(1, fontMetrics().averageCharWidth() * 22);
    auto* splitter = new QSplitter;
    auto* values = new QWidget;
    stackParts(values, {{m_variables, 1}, {makeWatchField()}});
    splitter->addWidget(values);
    splitter->addWidget(m_stack);
    values->stackUnder(m_stack); // the first child is the one that gets the keyboard
    splitter->setSizes({3000, 900});
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->addWidget(splitter);

    connect(m_variables, &QTreeWidget::itemExpanded, this, [this](QTreeWidgetItem* item) { setExpanded(item, true); });
    connect(m_variables, &QTreeWidget::itemCollapsed, this,
            [this](QTreeWidgetItem* item) { setExpanded(item, false); });
    connect(m_variables, &QTreeWidget::itemSelectionChanged, this, [this] {
        const QList<QTreeWidgetItem*> chosen = m_variables->selectedItems();
        if (const QString path = chosen.isEmpty() ? "" : chosen.front()->data(0, PathRole).toString(); !path.isEmpty())
            m_debugger.survey(path.toStdString());
    });
    connect(m_variables, &QTreeWidget::itemActivated, this, [this](const QTreeWidgetItem* item) {
        if (const QVariant read = item->data(0, ReadRole); read.isValid())
            m_debugger.askOriginOfRead(read.toUInt());
    });
    connect(m_stack, &QTreeWidget::currentItemChanged, this,
            [this](QTreeWidgetItem* item) { m_debugger.chooseFrame(m_stack->indexOfTopLevelItem(item)); });
    connect(&debugger, &Debugger::frameStateChanged, this, &VariablesPanel::takeFrameState);
    connect(&Theme::instance(), &Theme::changed, this, &VariablesPanel::showVariables);
    takeFrameState();
}

QWidget* VariablesPanel::makeWatchField()
{
    auto* field = new QLineEdit;
    field->setObjectName("watchField");
    field->setAccessibleName(tr("Watch"));
    field->setPlaceholderText(tr("Watch an expression, such as x[i + 1] * 2"));
    connect(field, &QLineEdit::returnPressed, this, [this, field] {
        if (const QString typed = field->text().trimmed(); !typed.isEmpty())
            m_debugger.addWatch(typed.toStdString());
        field->clear();
        m_variables->scrollToTop();
    });
    QAction* remove = m_variables->addAction(tr("Remove Watch"), Qt::Key_Delete, this, [this] {
        if (const QTreeWidgetItem* row = m_variables->currentItem())
            m_debugger.removeWatch(row->text(0).toStdString());
    });
    remove->setShortcutContext(Qt::WidgetShortcut);
    m_variables->setContextMenuPolicy(Qt::ActionsContextMenu);
    return field;
}

void VariablesPanel::takeFrameState()
{
    const FrameStatePointer last = std::exchange(m_frameState, m_debugger.frameState());
    if (!last || !m_frameState || !isSameCall(*last, *m_frameState))
        m_before.reset();
    else if (last->cursor() != m_frameState->cursor())
        m_before = last;
    showVariables();
    showStack();
}

/// Parts get rows only while they are open, since an array may have thousands.
void VariablesPanel::setExpanded(const QTreeWidgetItem* item, bool expanded)
{
    const QString path = item->data(0, FoldRole).toString();
    if (expanded)
        m_expanded.insert(path);
    else
        m_expanded.erase(path);
    QMetaObject::invokeMethod(this, &VariablesPanel::showVariables, Qt::QueuedConnection);
}

void VariablesPanel::showVariables()
{
    const QSignalBlocker blocker(m_variables);
    const int scrolled = m_variables->verticalScrollBar()->value();
    const QString current = m_variables->currentItem() ? keyOfRow(*m_variables->currentItem()) : QString();
    m_variables->clear();
    if (!m_frameState)
        return;
    addWatches();
    addAccesses();
    addValues(*m_variables->invisibleRootItem(), {}, m_frameState->variables,
              m_before ? &m_before->variables : nullptr);
    for (QTreeWidgetItemIterator row(m_variables); *row && !current.isEmpty(); ++row)
        if (keyOfRow(**row) == current)
            m_variables->setCurrentItem(*row);
    m_variables->doItemsLayout();
    m_variables->verticalScrollBar()->setValue(scrolled);
}

void VariablesPanel::addValues(QTreeWidgetItem& parent, const std::string& path, const std::vector<TracedValue>& values,
                               const std::vector<TracedValue>* before)
{
    // The newest declarations come first, so that they are in view.
    const auto indexAt = [&](std::size_t row) { return path.empty() ? values.size() - 1 - row : row; };
    for (std::size_t first = 0; first < values.size(); first += valuesInRun) {
        const std::size_t last = std::min(first + valuesInRun, values.size()) - 1;
        QTreeWidgetItem* holder = &parent;
        if (first > 0 && values.size() > 2 * valuesInRun) {
            holder =
                new QTreeWidgetItem(&parent, {toQt(values[indexAt(first)].name + " … " + values[indexAt(last)].name)});
            if (!makeFoldable(*holder, toQt(fmt::format("{}#{}", path, first))))
                continue;
        }
        for (std::size_t row = first; row <= last; ++row) {
            const TracedValue& value = values[indexAt(row)];
            addValue(*holder, path, value,
                     before ? std::optional(findEarlier(*before, indexAt(row), value)) : std::nullopt);
        }
    }
}

void VariablesPanel::addValue(QTreeWidgetItem& parent, const std::string& path, const TracedValue& value,
                              std::optional<const TracedValue*> earlier)
{
    const std::string part = pathOfPart(path, value);
    auto* item = new QTreeWidgetItem(&parent, {toQt(value.name), toQt(value.text), toQt(value.type)});
    item->setData(0, PathRole, toQt(part));
    item->setToolTip(1, "<p>" + toQt(value.text).toHtmlEscaped());
    item->setForeground(2, colour(Colour::Muted));
    if (earlier && (*earlier ? hasChanged(value, **earlier) : value.text != "?"))
        markChanged(*item, value, *earlier);
    if (!value.parts.empty() && makeFoldable(*item, toQt(part)))
        addValues(*item, part, value.parts, earlier && *earlier ? &(*earlier)->parts : nullptr);
}

/// Returns whether it is open.
bool VariablesPanel::makeFoldable(QTreeWidgetItem& item, const QString& key)
{
    item.setData(0, FoldRole, key);
    item.setChildIndicatorPolicy(QTreeWidgetItem::ShowIndicator);
    item.setExpanded(m_expanded.contains(key));
    return m_expanded.contains(key);
}

void VariablesPanel::addWatches()
{
    for (const TracedValue& watch : m_frameState->watches) {
        const TracedValue* earlier = m_before ? findEarlier(m_before->watches, 0, watch) : nullptr;
        const bool isComparable = earlier && !earlier->type.empty() && !watch.type.empty();
        addValue(*m_variables->invisibleRootItem(), {}, watch, isComparable ? std::optional(earlier) : std::nullopt);
        QTreeWidgetItem* row = m_variables->topLevelItem(m_variables->topLevelItemCount() - 1);
        row->setIcon(0, icon("search", Colour::Muted));
        row->setToolTip(0, tr("A watch. Delete removes it."));
        if (watch.type.empty())
            row->setForeground(1, colour(Colour::Muted));
    }
}

void VariablesPanel::addAccesses()
{
    const GroupTrace& trace = *m_frameState->trace;
    for (const std::uint32_t index : m_frameState->accesses) {
        const MemoryAccess& access = trace.accesses[index];
        auto* item =
            new QTreeWidgetItem(m_variables, {toQt(describeTarget(trace, access)), toQt(describeValue(trace, access)),
                                              access.writes() ? tr("about to be written") : tr("about to be read")});
        for (int column = 0; column < item->columnCount(); ++column)
            item->setForeground(column, colour(access.isValid ? Colour::Note : Colour::Error));
        if (access.reads()) {
            item->setData(0, ReadRole, index);
            item->setToolTip(0, tr("Double-click, or press Enter, to see where this value came from"));
        }
    }
}

void VariablesPanel::showStack()
{
    const QSignalBlocker blocker(m_stack);
    m_stack->clear();
    if (!m_frameState)
        return;
    for (const CallFrame& call : m_frameState->stack) {
        const SourceLocation& location = m_frameState->trace->locationAt(call.cursor);
        auto* item = new QTreeWidgetItem(m_stack, {tr("%1, line %2").arg(toQt(call.function)).arg(location.line)});
        item->setToolTip(0, "<p>" + describePlace(location).toHtmlEscaped());
    }
    m_stack->setCurrentItem(m_stack->topLevelItem(static_cast<int>(m_frameState->frame)));
}

} // namespace clyde
