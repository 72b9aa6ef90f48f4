#pragma once

#include "gui/host_code/host_files.h"

#include <QTimer>
#include <QWidget>

class QComboBox;
class QLabel;
class QStackedWidget;
class QTabBar;

namespace clyde {

class CodeEditor;
class EmptyState;
class Engine;

/// The host program that Export would write. It works only while it is visible, on an engine of its own.
class HostCodePane : public QWidget {
    Q_OBJECT

public:
    explicit HostCodePane(RequestSource request);

    /// Call when the request may have changed.
    void refresh();
    /// As refresh(), for another experiment.
    void reset();
    HostLanguage language() const;

signals:
    void engineMade(clyde::Engine* engine);
    void exportAsked();

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    void makeWidgets();
    void start();
    void present(Result<std::vector<HostFile>> files);
    void showFile();
    void colourText();
    void showNothing(const QString& title, const QString& hint);

    RequestSource m_request;
    Engine* m_engine = nullptr;
    QTimer m_pause;
    bool m_isOld = true;
    std::vector<HostFile> m_files;
    std::string m_shownPath;

    QTabBar* m_languages = nullptr;
    QComboBox* m_fileChoice = nullptr;
    QLabel* m_notice = nullptr;
    QStackedWidget* m_pages = nullptr;
    EmptyState* m_empty = nullptr;
    CodeEditor* m_text = nullptr;
};

} // namespace clyde
