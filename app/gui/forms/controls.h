#pragma once

#include "gui/forms/text_field.h"
#include "gui/theme/colours.h"

#include <QBoxLayout>
#include <QCheckBox>
#include <QComboBox>
#include <QLabel>
#include <QToolButton>

namespace clyde {

/// A tool tip that shows `text` as it is.
QString plainTip(const QString& text);

/// Calls `update` now, and whenever the experiment changes while `owner` lives.
void follow(ExperimentForm& form, QObject* owner, const std::function<void()>& update);

/// Leaves the wheel to the page that scrolls, unless the control has the focus.
void scrollPast(QWidget* control);

/// Makes Tab follow the page's layout, whatever the order in which its widgets were made.
void chainFocusAfter(QWidget* previous, QWidget* page);

/// Plain text on one line, elided to fit, with a muted note after it.
class Caption : public QWidget {
    Q_OBJECT

public:
    explicit Caption(const QString& text = {}, const QString& note = {});

    void setText(const QString& text, const QString& note = {});
    /// The width that shows all of the text.
    int fullWidth() const;
    QSize sizeHint() const override { return {0, fontMetrics().height()}; }

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    QString m_text;
    QString m_note;
};

/// The caption that starts a row. It lines up with the others of its `column` on a page that aligns them.
Caption* makeRowCaption(const QString& text, const QString& note = {}, const char* column = "rows");
/// Keeps each column of captions as wide as its longest, up to a third of the page.
void alignCaptions(QWidget* page);
/// Plain text that wraps.
QLabel* makeNote(const QString& text = {}, Colour tint = Colour::Muted);
/// A title and a rule, then `button` if there is one.
QWidget* makeHeading(const QString& title, QWidget* button = nullptr);
QToolButton* makeIconButton(const QString& iconName, const QString& name, const std::function<void()>& act);
QToolButton* makeTextButton(const QString& iconName, const QString& text, const std::function<void()>& act);

/// Takes the item out of the experiment, and then each table or list around it that it leaves empty, short of `kept`
/// keys.
QToolButton* makeRemoveButton(ExperimentForm& form, const QString& what, const PathFinder& path,
                              std::size_t kept = SIZE_MAX);
/// A text button whose menu is filled each time that it opens.
QToolButton* makeMenuButton(const QString& iconName, const QString& text, const std::function<void(QMenu&)>& fill);

using Choices = std::function<std::vector<std::string>(const ExperimentDocument&)>;
Choices fixedChoices(std::vector<std::string> choices);
/// A value that is not among the choices is shown too.
QComboBox* makeChoice(ExperimentForm& form, const QString& name, const Choices& choices, const FieldBinding& binding);
/// The binding's text is "true" or "false".
QCheckBox* makeSwitch(ExperimentForm& form, const QString& text, const FieldBinding& binding);
/// A key that holds `notation` while the switch differs from `usual`, and is absent otherwise.
FieldBinding bindPresence(const PathFinder& path, const std::string& notation, bool usual = false);

struct Cell {
    Cell(QWidget* widget, int stretch = 0) : widget(widget), stretch(stretch) {}

    QWidget* widget;
    int stretch;
};

/// Widgets side by side. A null widget is empty space.
QWidget* makeRow(const std::vector<Cell>& cells);
QVBoxLayout* makeColumn(QWidget* parent);

/// Widgets that are made anew when `key` changes, and only then. The key leaves out what they edit themselves.
QWidget* makeSection(ExperimentForm& form, const std::function<std::string()>& key,
                     const std::function<void(QVBoxLayout&)>& fill);

/// A row, and perhaps a `secondLine`, with a button that unfolds more rows. Those are made when they are first shown.
QWidget* makeFoldingRow(const QString& name, std::vector<Cell> cells, const std::function<void(QVBoxLayout&)>& fill,
                        QWidget* secondLine = nullptr);

} // namespace clyde
