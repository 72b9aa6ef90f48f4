#include "gui/forms/name_prompt.h"

#include "source/c_tokens.h"

#include <QMenu>
#include <QWidgetAction>

namespace clyde {

QWidget* makePrompt(ExperimentForm& form, const Prompt& prompt)
{
    QToolButton* button = makeIconButton("add", prompt.title, {});
    QObject::connect(button, &QToolButton::clicked, button, [&form, button, prompt] {
        auto* popup = new QMenu(button);
        popup->setAttribute(Qt::WA_DeleteOnClose);
        const auto add = [&form, prompt](const QString& typed) {
            return form.edit([&](ExperimentDocument& document) { return prompt.add(document, typed); });
        };
        auto* field = new QLineEdit;
        field->setAccessibleName(QObject::tr("Name and value"));
        field->setPlaceholderText(QObject::tr("%1, then Enter").arg(prompt.placeholder));
        field->setMinimumWidth(field->fontMetrics().horizontalAdvance(field->placeholderText()) + 40);
        auto* action = new QWidgetAction(popup);
        action->setDefaultWidget(field);
        popup->addAction(action);
        for (const std::string& start : prompt.starts ? prompt.starts(form.document()) : std::vector<std::string>())
            popup->addAction(QString::fromStdString(start).replace('&', "&&"), &form,
                             [add, start] { add(QString::fromStdString(start)); });
        QObject::connect(field, &QLineEdit::returnPressed, popup, [add, popup, field] {
            if (add(field->text()))
                popup->close();
        });
        popup->popup(button->mapToGlobal(button->rect().bottomRight()) - QPoint(popup->sizeHint().width(), 0));
        field->setFocus();
    });
    return button;
}

Result<Assignment> readAssignment(const QString& typed)
{
    const std::string name = typed.section('=', 0, 0).trimmed().toStdString();
    if (!isIdentifier(name))
        return fail("'{}' is not a name: use letters, digits and _, and start with a letter", name);
    return Assignment{name, typed.section('=', 1).trimmed().toStdString()};
}

QWidget* makeNamePrompt(ExperimentForm& form, const QString& title, const std::string& table)
{
    const auto add = [table](ExperimentDocument& document, const QString& typed) -> Result<> {
        const auto [name, value] = CLYDE_TRY(readAssignment(typed));
        if (document.find(document.inEffect({table, name})))
            return fail("[{}] has '{}' already", table, name);
        return document.set({table, name}, value.empty() ? "1" : expressionNotation(value));
    };
    return makePrompt(form, {title, QObject::tr("name = value"), add});
}

} // namespace clyde
