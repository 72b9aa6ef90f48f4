#pragma once

#include <QWidget>

class QComboBox;
class QLabel;
class QStackedWidget;
class QTabBar;

namespace clyde {

class ExperimentContext;
class ExperimentForm;

/// Forms over the experiment's text: the launch of one step, the steps, the checks, the build options, and
/// what to compare.
class LaunchPanel : public QWidget {
    Q_OBJECT

public:
    explicit LaunchPanel(ExperimentContext& context, QWidget* parent = nullptr);

    enum Page { Launch, Steps, Checks, Build, Compare, PageCount };

    void openPage(Page page);
    QSize sizeHint() const override { return {440, 350}; }

signals:
    void benchAsked();

protected:
    bool event(QEvent* event) override;

private:
    QWidget* makeHeader();
    void showPage(int page);
    void refresh();
    void labelChecks();
    void placeProblem();

    ExperimentForm* m_form;
    QTabBar* m_tabs;
    QComboBox* m_variant = nullptr;
    QStackedWidget* m_pages;
    QLabel* m_problem;
    QWidget* m_roomForProblem;
    QWidget* m_body;
    QWidget* m_empty;
};

} // namespace clyde
