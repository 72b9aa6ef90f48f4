#include "gui/widgets/commands.h"

#include "gui/theme/icons.h"

#include <QAction>
#include <QFileDialog>
#include <QMenu>
#include <QToolButton>

namespace clyde {

QAction* makeCommand(QObject* owner, const QString& name, const QString& iconName, const QString& text,
                     const QKeySequence& keys)
{
    auto* action = new QAction(iconName.isEmpty() ? QIcon() : icon(iconName), text, owner);
    action->setObjectName(name);
    action->setShortcut(keys);
    action->setShortcutContext(Qt::ApplicationShortcut);
    if (!keys.isEmpty())
        action->setToolTip(QString("%1 (%2)").arg(action->iconText(), keys.toString(QKeySequence::NativeText)));
    return action;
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
