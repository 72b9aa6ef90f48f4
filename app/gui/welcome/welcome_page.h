#pragma once

#include <QScrollArea>

class QMainWindow;

namespace clyde {

class Course;
class EditorArea;

/// Ways to begin, laid over everything below the menu bar. It leaves when the keyboard goes elsewhere in the window.
class WelcomePage : public QScrollArea {
    Q_OBJECT

public:
    WelcomePage(QMainWindow& window, EditorArea& editors, Course& course);

    /// Lays the page out anew, so that its lists are up to date.
    void present();
    void dismiss();

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    bool focusNextPrevChild(bool next) override;

private:
    QLayout* makeHeader();
    QWidget* makeStartColumn();
    QLayout* makeGallery();
    QLayout* makeCourse();
    void cover();

    QMainWindow& m_window;
    EditorArea& m_editors;
    Course& m_course;
};

} // namespace clyde
