#pragma once

#include <QLabel>
#include <QProgressBar>
#include <QTabBar>

namespace clyde {

/// For plain text that wraps. `name` is its object name.
QLabel* makeLabel(const char* name = "", const QMargins& margins = {});
/// Tabs that are only as wide as their titles, with no page under them.
QTabBar* makeTabBar(const char* name, const QString& accessibleName, const QStringList& titles = {});

class ProgressBar : public QProgressBar {
public:
    explicit ProgressBar(const QString& accessibleName);

    /// As Engine::progressed() gives it.
    void setFraction(double fraction);
};

} // namespace clyde
