#pragma once

#include "gui/profile/profile_controller.h"

#include <QWidget>

class QLabel;
class QPushButton;
class QScrollArea;
class QStackedLayout;

namespace clyde {

class EmptyState;

/// The verdict, then a card for each advice, then what was measured and what is modelled.
class ProfilePanel : public QWidget {
    Q_OBJECT

public:
    ProfilePanel(ProfileController& controller, EditorArea& editors);

private:
    void refresh();
    void showAbsence();
    QWidget* makePage(const ProfileReport& profiled);
    QWidget* makeCard(const Advice& advice);

    ProfileController& m_controller;
    EditorArea& m_editors;
    ProfileResultPointer m_shown;
    QLabel* m_state;
    QStackedLayout* m_pages;
    EmptyState* m_empty;
    QPushButton* m_start;
    QScrollArea* m_results;
};

} // namespace clyde
