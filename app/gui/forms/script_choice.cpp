#include "gui/forms/script_choice.h"

#include "experiment/paths.h"
#include "gui/forms/contents.h"

#include <fmt/ranges.h>

namespace clyde {
namespace {

/// It runs as it is, and gives what the experiment asks of it now.
std::string firstScriptFor(const ExperimentForm& form)
{
    const ExperimentDocument& document = form.document();
    std::string inputs;
    for (const std::string& name : document.memoryNames()) {
        const BufferPlan* planned = form.plannedBuffer(name);
        Shape shape = planned ? planned->contents.shape : Shape{1};
        if (const std::size_t columns = planned ? columnsOf(planned->contents.type).size() : 1; columns > 1)
            shape.push_back(columns);
        if (document.find(document.memoryPath(name) / "script"))
            inputs += fmt::format("        {}: np.zeros([{}]),\n", tomlString(name), fmt::join(shape, ", "));
    }
    std::string expected;
    for (const TomlPath& check : document.elementsOf({"checks"}))
        if (document.find(check / "script"))
            expected += fmt::format("        {0}: inputs[{0}],\n", tomlString(document.plainText(check / "buffer")));
    return fmt::format(R"(import numpy as np


def inputs(params):
    """An array for each buffer whose contents are "script". It gives the buffer its shape.

    params has the experiment's params by name, as in params["n"].
    """
    return {{
{}    }}


def expected(params, inputs):
    """An array for each check of the kind "script". inputs has every buffer's starting contents."""
    return {{
{}    }}
)",
                       inputs, expected);
}

void openScript(ExperimentForm& form)
{
    if (const std::string script = form.document().plainText({"script"}); !script.empty())
        form.context().showFile(resolvePath(folderOf(form.context().experimentPath()), script), firstScriptFor(form));
}

} // namespace

Result<> requireScript(ExperimentForm& form, ExperimentDocument& document)
{
    if (document.find({"script"}))
        return {};
    QTimer::singleShot(0, &form, [&form] { openScript(form); });
    return document.set({"script"}, tomlString(fileNameOf(scriptPathFor(document.path()))));
}

QToolButton* makeScriptButton(ExperimentForm& form)
{
    QToolButton* button = makeTextButton("code", QObject::tr("Edit Script"), [&form] {
        if (form.document().find({"script"}))
            openScript(form);
        else
            form.edit([&](ExperimentDocument& document) { return requireScript(form, document); });
    });
    button->setToolTip(QObject::tr("Open the Python script that makes inputs and expected values"));
    return button;
}

QWidget* makeScriptRow(ExperimentForm& form)
{
    const FieldBinding path = bindItem(TomlPath{"script"}, stringNotation);
    return makeRow({makeRowCaption(QObject::tr("Script")),
                    {makePathField(form, QObject::tr("Script"), path, QObject::tr("Python (*.py)")), 1},
                    makeScriptButton(form)});
}

} // namespace clyde
