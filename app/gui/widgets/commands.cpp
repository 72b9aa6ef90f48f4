#include "gui/widgets/commands.h"

#include "gui/theme/icons.h"

#include <QAction>
#include <QFileDialog>
#include <QMenu>
#include <QToolButton>

namespace clyde {

QAction* ActionGroup::add(const CommandSpec& command, const QObject* receiver, const std::function<void()>& act) const
{
    auto* action = new QAction(command.icon.isEmpty() ? QIcon() : icon(command.icon), command.text, bar);
    action->setObjectName(command.name);
    action->setShortcut(command.keys);
    action->setShortcutContext(Qt::ApplicationShortcut);
    const QString tip = command.tip.isEmpty() ? action->iconText() : command.tip;
    const QString keys = command.keys.toString(QKeySequence::NativeText);
    action->setToolTip(keys.isEmpty() ? tip : QString("%1 (%2)").arg(tip, keys));
    QObject::connect(action, &QAction::triggered, receiver, act);
    add(action);
    return action;
}

void ActionGroup::add(QAction* action) const
{
    bar->insertAction(end, action);
}

QToolButton* makeCommandButton(QAction* action)
{
    auto* button = new QToolButton;
    button->setDefaultAction(action);
    button->setAutoRaise(true);
    button->setAccessibleName(action->iconText());
    return button;
}

QToolButton* makeExportButton(const QString& tip)
{
    auto* button = new QToolButton;
    button->setAutoRaise(true);
    button->setIcon(icon("export"));
    button->setAccessibleName(QObject::tr("Export"));
    button->setToolTip(tip);
    button->setPopupMode(QToolButton::InstantPopup);
    button->setMenu(new QMenu(button));
    return button;
}

void askForSavePath(QWidget& parent, const QString& title, const QString& proposal, const QStringList& filters,
                    const std::function<void(const QString&)>& save)
{
    auto* dialog = new QFileDialog(&parent, title, proposal, filters.join(";;"));
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setAcceptMode(QFileDialog::AcceptSave);
    const auto takeSuffix = [dialog](const QString& filter) {
        dialog->setDefaultSuffix(filter.section('.', -1).chopped(1));
    };
    takeSuffix(filters.front());
    QObject::connect(dialog, &QFileDialog::filterSelected, dialog, takeSuffix);
    QObject::connect(dialog, &QFileDialog::fileSelected, &parent, save);
    dialog->open();
}

} // namespace clyde
