#pragma once

#include <QWidget>

class QComboBox;
class QLabel;
class QStackedWidget;
class QTabBar;

namespace clyde {

class ExperimentContext;
class ExperimentForm;

/// Forms over the experiment's text: the launch of one step, the steps, the checks and the build options.
class LaunchPanel : public QWidget {
    Q_OBJECT

public:
    explicit LaunchPanel(ExperimentContext& context, QWidget* parent = nullptr);

    QSize sizeHint() const override { return {440, 350}; }

protected:
    bool event(QEvent* event) override;

private:
    enum Page { Launch, Steps, Checks, Build, PageCount };

    QWidget* makeHeader();
    void showPage(int page);
    void refresh();

    ExperimentForm* m_form;
    QTabBar* m_tabs;
    QComboBox* m_variant = nullptr;
    QStackedWidget* m_pages;
    QLabel* m_problem;
    QWidget* m_body;
    QWidget* m_empty;
};

} // namespace clyde
