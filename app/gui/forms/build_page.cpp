#include "base/text.h"
#include "base/wildcard.h"
#include "gui/forms/contents.h"
#include "gui/forms/name_prompt.h"
#include "gui/forms/pages.h"
#include "gui/forms/script_choice.h"
#include "source/option_kinds.h"

#include <QGridLayout>

#include <fmt/ranges.h>

#include <algorithm>

namespace clyde {
namespace {

const std::vector<std::string> precisions{"half", "float", "double"};

TomlPath optionsPath(const ExperimentDocument& document)
{
    return document.inEffect({"options"});
}

/// Those whose flag matches `pattern`, in which * stands for any text.
std::vector<BuildOption> findOptions(const std::string& text, std::string_view pattern)
{
    std::vector<BuildOption> found = splitBuildOptions(text).value_or(std::vector<BuildOption>());
    std::erase_if(found, [pattern](const BuildOption& option) { return !matchAny({pattern}, option.flag); });
    return found;
}

/// An empty variant's `options` must stay, since it stands for "none".
Result<> setOptions(ExperimentDocument& document, std::string_view options)
{
    const TomlPath path = optionsPath(document);
    return document.setOrRemove(path, path.size() == 1 ? stringNotation(options) : tomlString(trimmed(options)));
}

Result<> replaceOption(ExperimentDocument& document, std::string_view pattern, const std::string& option)
{
    std::string options = document.plainText(optionsPath(document));
    CLYDE_TRY(splitBuildOptions(options));
    for (std::vector<BuildOption> found = findOptions(options, pattern); !found.empty(); found.pop_back()) {
        const std::size_t start = found.back().start - (found.back().start > 0 ? 1 : 0);
        options.erase(start, found.back().end - start);
    }
    return setOptions(document, options + ' ' + option);
}

std::string optionIn(const ExperimentDocument& document, std::string_view pattern)
{
    const std::vector<BuildOption> found = findOptions(document.plainText(optionsPath(document)), pattern);
    return found.empty() ? "" : found.back().flag;
}

QCheckBox* makeOptionSwitch(ExperimentForm& form, const QString& text, const char* option)
{
    QCheckBox* box = makeSwitch(
        form, text,
        {[option](const ExperimentDocument& document) { return optionIn(document, option).empty() ? "false" : "true"; },
         [option](ExperimentDocument& document, const std::string& on) {
             return replaceOption(document, option, on == "true" ? option : "");
         }});
    box->setToolTip(option);
    return box;
}

QComboBox* makeLanguageChoice(ExperimentForm& form)
{
    static constexpr auto pattern = "-cl-std=*";
    const auto choices = [&form](const ExperimentDocument&) {
        std::vector<std::string> versions{"default"};
        for (const int version : {110, 120, 200, 300})
            if (!form.program() ||
                version <= std::max(form.program()->device.languageVersion, form.program()->device.version))
                versions.push_back(fmt::format("CL{}.{}", version / 100, version / 10 % 10));
        return versions;
    };
    const auto read = [](const ExperimentDocument& document) {
        const std::string option = optionIn(document, pattern);
        return option.empty() ? "default" : option.substr(option.find('=') + 1);
    };
    const auto write = [](ExperimentDocument& document, const std::string& version) {
        return replaceOption(document, pattern, version == "default" ? "" : "-cl-std=" + version);
    };
    return makeChoice(form, QObject::tr("Language version"), choices, {read, write});
}

QWidget* makeSwitches(ExperimentForm& form)
{
    const auto key = [](const char* name) { return [name](const ExperimentDocument&) { return TomlPath{name}; }; };
    auto* switches = new QWidget;
    auto* grid = new QGridLayout(switches);
    grid->setContentsMargins({});
    grid->setVerticalSpacing(4);
    for (QCheckBox* box :
         {makeOptionSwitch(form, QObject::tr("Fast math"), "-cl-fast-relaxed-math"),
          makeOptionSwitch(form, QObject::tr("Allow multiply-add"), "-cl-mad-enable"),
          makeOptionSwitch(form, QObject::tr("No optimisation"), "-cl-opt-disable"),
          makeOptionSwitch(form, QObject::tr("Warnings are errors"), "-Werror"),
          makeSwitch(form, QObject::tr("Compile apart, then link"), bindPresence(key("link"), "true")),
          makeSwitch(form, QObject::tr("Out-of-order queue"), bindPresence(key("queue"), "\"out-of-order\""))})
        grid->addWidget(box, grid->count() / 2, grid->count() % 2);
    return switches;
}

QWidget* makeDefineRow(ExperimentForm& form, const std::string& name)
{
    const QString label = QString::fromStdString(name);
    const FieldBinding binding = bindDefine([name](const ExperimentDocument& document) {
        return document.inEffect({"defines", name});
    });
    std::vector<Cell> buttons;
    for (const std::string& precision : precisions) {
        auto* button = new QToolButton;
        button->setText(QString::fromStdString(precision));
        button->setAccessibleName(QObject::tr("Set %1 to %2").arg(label, button->text()));
        button->setCheckable(true);
        const auto refresh = [&form, button, binding, precision] {
            button->setChecked(binding.read(form.document()) == precision);
        };
        QObject::connect(button, &QToolButton::clicked, button, [&form, binding, precision, refresh] {
            form.edit([&](ExperimentDocument& document) { return binding.write(document, precision); });
            refresh();
        });
        follow(form, button, refresh);
        buttons.emplace_back(button);
    }
    QWidget* quickSwitch = makeRow(buttons);
    quickSwitch->layout()->setSpacing(2);
    QWidget* row = makeRow(
        {makeRowCaption(label),
         {new TextField(form, QObject::tr("Define %1").arg(label), binding, QObject::tr("text, or = expression")), 1},
         quickSwitch,
         makeRemoveButton(form, label, binding.path)});
    follow(form, row, [&form, quickSwitch, binding] {
        quickSwitch->setHidden(std::ranges::count(precisions, binding.read(form.document())) == 0);
    });
    return row;
}

QWidget* makeIncludeRow(ExperimentForm& form, std::size_t index)
{
    const auto folder = [index](const ExperimentDocument& document) {
        return document.lengthOf({"include"}) == 0 ? TomlPath{"include"} : TomlPath{"include", index};
    };
    const QString name = QObject::tr("Include folder %1").arg(index + 1);
    return makeRow({{makePathField(form, name, bindItem(folder, tomlString)), 1},
                    makeRemoveButton(form, name.toLower(), folder, 0)});
}

void addIncludeFolder(ExperimentForm& form)
{
    if (const std::string folder = askForPath(form, QObject::tr("Choose a folder of headers")); !folder.empty())
        form.edit([&](ExperimentDocument& document) {
            return document.append({"include"}, tomlString(pathAsWritten(form, folder)));
        });
}

} // namespace

QWidget* makeBuildPage(ExperimentForm& form)
{
    auto* page = new QWidget;
    QVBoxLayout* column = makeColumn(page);
    FieldBinding options = bindItem(optionsPath, stringNotation);
    options.write = setOptions;
    column->addWidget(makeRow({makeRowCaption(QObject::tr("Options")),
                               {new TextField(form, QObject::tr("Build options"), options, QObject::tr("none")), 1}}));
    column->addWidget(makeRow({makeRowCaption(QObject::tr("OpenCL C")), {makeLanguageChoice(form), 1}}));
    column->addWidget(makeSwitches(form));
    column->addWidget(makeScriptRow(form));

    column->addWidget(
        makeHeading(QObject::tr("Defines"), makeNamePrompt(form, QObject::tr("Add a define"), "defines")));
    const auto defines = [&form] { return form.document().keysInEffect("defines"); };
    column->addWidget(makeSection(
        form, [defines] { return fmt::format("{}", fmt::join(defines(), "\n")); },
        [&form, defines](QVBoxLayout& rows) {
            for (const std::string& name : defines())
                rows.addWidget(makeDefineRow(form, name));
        }));

    column->addWidget(
        makeHeading(QObject::tr("Include folders"),
                    makeIconButton("add", QObject::tr("Add an include folder"), [&form] { addIncludeFolder(form); })));
    const auto folders = [&form] { return form.document().elementsOf({"include"}).size(); };
    column->addWidget(makeSection(
        form, [folders] { return std::to_string(folders()); },
        [&form, folders](QVBoxLayout& rows) {
            for (std::size_t i = 0; i < folders(); ++i)
                rows.addWidget(makeIncludeRow(form, i));
            if (folders() == 0)
                rows.addWidget(makeNote(QObject::tr("Each source’s own folder is always searched.")));
        }));
    column->addStretch();
    return page;
}

} // namespace clyde
