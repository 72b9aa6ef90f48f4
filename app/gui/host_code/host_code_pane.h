#pragma once

#include "gui/host_code/host_files.h"
#include "gui/shell/background_pane.h"

class QComboBox;
class QLabel;
class QStackedWidget;
class QTabBar;

namespace clyde {

class CodeEditor;
class EmptyState;

/// The host program that Export would write.
class HostCodePane : public BackgroundPane {
    Q_OBJECT

public:
    explicit HostCodePane(WorkbenchContext& context);

    HostLanguage language() const;

signals:
    void exportAsked();

private:
    void makeWidgets() override;
    void start(std::optional<Request> request) override;
    /// As refresh(), for another experiment or language.
    void reset();
    void present(Result<std::vector<HostFile>> files);
    void showFile();
    void showNothing(const QString& title, const QString& hint);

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
