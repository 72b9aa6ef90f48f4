#include "gui/welcome/command_palette.h"

#include "gui/theme/theme.h"

#include <QHeaderView>
#include <QLineEdit>
#include <QMainWindow>
#include <QMenuBar>
#include <QRegularExpression>
#include <QTreeWidget>

#include <algorithm>
#include <optional>

namespace clyde {
namespace {

QString withoutMnemonic(QString label)
{
    static const QRegularExpression mnemonic("&(.)");
    return label.replace(mnemonic, "\\1");
}

/// Lower is better. Each word of `filter` must be in the name or the menu, unless `filter` is the name's initials.
std::optional<int> rankOf(const QString& name, const QString& menu, const QString& filter)
{
    const auto holdsWords = [words = filter.split(' ')](const QString& text) {
        return std::ranges::all_of(words,
                                   [&](const QString& word) { return text.contains(word, Qt::CaseInsensitive); });
    };
    QString initials;
    for (const QString& word : name.split(' ', Qt::SkipEmptyParts))
        initials += word.front();
    const bool ranks[] = {name.compare(filter, Qt::CaseInsensitive) == 0, name.startsWith(filter, Qt::CaseInsensitive),
                          initials.startsWith(filter, Qt::CaseInsensitive), holdsWords(name),
                          holdsWords(menu + ' ' + name)};
    const auto* best = std::ranges::find(ranks, true);
    return best == std::end(ranks) ? std::nullopt : std::optional(int(best - ranks));
}

} // namespace

CommandPalette::CommandPalette(QMainWindow& window) : FilterPopup(&window, tr("Command name"), tr("Commands"))
{
    collect(*window.menuBar(), {});
    field().setPlaceholderText(tr("Type a command, an example or a lesson"));
    popUp(std::min(24 * fontMetrics().height(), window.height() - 24));
    move(pos() + QPoint(0, window.menuBar()->height()));
    list().header()->setStretchLastSection(false);
    list().header()->setSectionResizeMode(QHeaderView::ResizeToContents);
    list().header()->setSectionResizeMode(0, QHeaderView::Stretch);
}

void CommandPalette::collect(const QWidget& menu, const QString& path)
{
    for (QAction* action : menu.actions()) {
        if (action->isSeparator() || !action->isVisible())
            continue;
        const QString name = withoutMnemonic(action->text());
        if (QMenu* inner = action->menu()) {
            // Some menus are filled only as they open.
            emit inner->aboutToShow();
            collect(*inner, path.isEmpty() ? name : path + " › " + name);
        } else {
            m_commands.push_back({action, name, path});
        }
    }
}

void CommandPalette::fill(const QString& filter)
{
    std::vector<std::tuple<bool, int, int>> found;
    for (int index = 0; index < std::ssize(m_commands); ++index)
        if (const auto& [action, name, menu] = m_commands[index]; action)
            if (const auto rank = rankOf(name, menu, filter.simplified()))
                found.emplace_back(!action->isEnabled(), *rank, index);
    std::ranges::sort(found);

    QPixmap blank(16, 16);
    blank.fill(Qt::transparent);
    for (const auto& [isDisabled, rank, index] : found) {
        const auto& [action, name, menu] = m_commands[index];
        auto* row = new QTreeWidgetItem(&list(), {name, menu, action->shortcut().toString(QKeySequence::NativeText)});
        row->setData(0, Qt::UserRole, index);
        row->setIcon(0, action->isChecked() ? icon("tick") : action->icon().isNull() ? blank : action->icon());
        row->setForeground(1, colour(isDisabled ? Colour::Disabled : Colour::Muted));
        row->setTextAlignment(2, Qt::AlignRight | Qt::AlignVCenter);
        row->setDisabled(isDisabled);
    }
    if (found.empty())
        (new QTreeWidgetItem(&list(), {tr("No command has those words")}))->setDisabled(true);
    else if (!list().topLevelItem(0)->isDisabled())
        list().setCurrentItem(list().topLevelItem(0));
}

void CommandPalette::pick(const QTreeWidgetItem& row)
{
    // Later, so that the command finds the keyboard back where it was.
    if (QAction* action = m_commands[row.data(0, Qt::UserRole).toInt()].action; action && !row.isDisabled())
        QMetaObject::invokeMethod(action, &QAction::trigger, Qt::QueuedConnection);
}

} // namespace clyde
