#include "gui/forms/name_prompt.h"

#include "gui/forms/controls.h"
#include "source/c_tokens.h"

#include <QMenu>
#include <QWidgetAction>

namespace clyde {
namespace {

Result<> addNamedValue(ExperimentDocument& document, const std::string& table, const QString& typed)
{
    const std::string name = typed.section('=', 0, 0).trimmed().toStdString();
    const std::string value = expressionNotation(typed.section('=', 1).toStdString());
    if (!isIdentifier(name))
        return fail("'{}' is not a name: use letters, digits and _, and start with a letter", name);
    if (document.find(document.inEffect({table, name})))
        return fail("[{}] has '{}' already", table, name);
    return document.set({table, name}, value.empty() ? "1" : value);
}

} // namespace

QWidget* makeNamePrompt(ExperimentForm& form, const QString& title, const std::string& table)
{
    QToolButton* button = makeIconButton("add", title, {});
    QObject::connect(button, &QToolButton::clicked, button, [&form, button, table] {
        auto* popup = new QMenu(button);
        popup->setAttribute(Qt::WA_DeleteOnClose);
        auto* field = new QLineEdit;
        field->setAccessibleName(QObject::tr("Name and value"));
        field->setPlaceholderText(QObject::tr("name = value, then Enter"));
        field->setMinimumWidth(field->fontMetrics().horizontalAdvance(field->placeholderText()) + 40);
        auto* action = new QWidgetAction(popup);
        action->setDefaultWidget(field);
        popup->addAction(action);
        QObject::connect(field, &QLineEdit::returnPressed, popup, [&form, popup, field, table] {
            if (form.edit([&](ExperimentDocument& document) { return addNamedValue(document, table, field->text()); }))
                popup->close();
        });
        popup->popup(button->mapToGlobal(button->rect().bottomRight()) - QPoint(popup->sizeHint().width(), 0));
        field->setFocus();
    });
    return button;
}

} // namespace clyde
