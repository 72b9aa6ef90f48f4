#pragma once

#include <QAction>
#include <QWidget>

#include <functional>

namespace clyde {

/// For a panel that edits documents: makes the keys of Undo and Redo work while it has the keyboard.
inline void addUndoKeys(QWidget& panel, const std::function<void()>& undo, const std::function<void()>& redo)
{
    for (const auto& [keys, act] : {std::pair(QKeySequence::Undo, undo), std::pair(QKeySequence::Redo, redo)}) {
        auto* action = new QAction(&panel);
        action->setShortcuts(keys);
        action->setShortcutContext(Qt::WidgetWithChildrenShortcut);
        QObject::connect(action, &QAction::triggered, &panel, act);
        panel.addAction(action);
    }
}

} // namespace clyde
