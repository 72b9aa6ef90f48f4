#include "gui/forms/controls.h"
#include "gui/forms/pages.h"
#include "gui/forms/step_edits.h"

#include <QHeaderView>
#include <QMenu>
#include <QScopedValueRollback>
#include <QShortcut>
#include <QTreeWidget>

#include "base/text.h"
#include <algorithm>

namespace clyde {
namespace {

using StepEdit = std::function<Result<TomlPath>(ExperimentDocument&, const TomlPath&)>;

void editStep(ExperimentForm& form, const StepEdit& change)
{
    TomlPath next;
    if (form.edit([&](ExperimentDocument& document) {
            return change(document, form.step()).map([&](TomlPath step) { next = std::move(step); });
        }))
        form.showStep(next);
}

QString summaryOf(const ExperimentDocument& document, const TomlPath& step)
{
    const auto text = [&](const char* key) { return QString::fromStdString(document.typedText(step / key)); };
    QStringList parts;
    if (document.find(step / "repeat"))
        parts << QObject::tr("repeat %1").arg(text("repeat"));
    if (document.find(step / "counter"))
        parts << QObject::tr("counter %1").arg(text("counter"));
    if (document.find(step / "until"))
        parts << QObject::tr("until %1").arg(text("until"));
    if (document.find(step / "swap"))
        parts << QObject::tr("swap %1").arg(text("swap"));
    if (text("timed") == "false")
        parts << QObject::tr("not timed");
    if (document.find(step / "global"))
        parts << QObject::tr("global %1").arg(text("global"));
    return parts.join(QStringLiteral(" · "));
}

class StepTree : public QTreeWidget {
public:
    explicit StepTree(ExperimentForm& form) : m_form(form)
    {
        setAccessibleName(QObject::tr("Steps"));
        setColumnCount(2);
        setHeaderHidden(true);
        setRootIsDecorated(false);
        setItemsExpandable(false);
        setAllColumnsShowFocus(true);
        setMinimumHeight(fontMetrics().height() * 5);
        setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Ignored);
        header()->setResizeContentsPrecision(50);
        header()->setSectionResizeMode(0, QHeaderView::ResizeToContents);
        connect(this, &QTreeWidget::currentItemChanged, this, [this](QTreeWidgetItem* item) {
            if (!m_isRefreshing && m_steps.contains(item))
                m_form.showStep(m_steps.at(item));
        });
        follow(form, this, [this] { refresh(); });
    }

private:
    /// Keeps the items that are there, so that a click or a scroll position survives.
    void fill(QTreeWidgetItem* parent, const TomlPath& list)
    {
        const ExperimentDocument& document = m_form.document();
        const int length = static_cast<int>(document.lengthOf(list));
        while (parent->childCount() > length)
            delete parent->child(length);
        for (int i = 0; i < length; ++i) {
            QTreeWidgetItem* item = i < parent->childCount() ? parent->child(i) : new QTreeWidgetItem(parent);
            const TomlPath step = list / static_cast<std::size_t>(i);
            const QString kernel = QString::fromStdString(document.plainText(step / "kernel"));
            item->setText(0, kernel.isEmpty() ? QObject::tr("Group")
                                              : QStringLiteral("%1.  %2  ").arg(++m_numbered).arg(kernel));
            item->setText(1, summaryOf(document, step));
            m_steps[item] = step;
            fill(item, step / "steps");
            item->setExpanded(true);
        }
    }

    void refresh()
    {
        const QScopedValueRollback refreshing(m_isRefreshing, true);
        if (const ExperimentDocument& document = m_form.document();
            document.text() != m_text || document.steps() != m_list) {
            m_text = document.text();
            m_list = document.steps();
            m_steps.clear();
            m_numbered = 0;
            fill(invisibleRootItem(), m_list);
        }
        for (const auto& [item, step] : m_steps)
            if (step == m_form.step() && currentItem() != item)
                setCurrentItem(item);
    }

    ExperimentForm& m_form;
    std::map<QTreeWidgetItem*, TomlPath> m_steps;
    std::string m_text; ///< that the items were made from
    TomlPath m_list;
    int m_numbered = 0;
    bool m_isRefreshing = false;
};

QToolButton* makeAddStepButton(ExperimentForm& form)
{
    QToolButton* button = makeMenuButton("add", QObject::tr("Add"), [&form](QMenu& menu) {
        for (const std::string& kernel : kernelNames(form.program()))
            menu.addAction(QString::fromStdString(kernel), &form, [&form, kernel] {
                editStep(form, [&](ExperimentDocument& document, const TomlPath& step) {
                    return addStep(document, step, kernel, *form.program());
                });
            });
    });
    button->setAccessibleName(QObject::tr("Add a step"));
    follow(form, button, [&form, button] { button->setEnabled(form.program() != nullptr); });
    return button;
}

QWidget* makeStepTools(ExperimentForm& form, QWidget* tree)
{
    using Condition = std::function<bool(const TomlPath&)>;
    const auto tool = [&](const char* iconName, const QString& name, const QKeySequence& key, const StepEdit& change,
                          const Condition& applies = {}) {
        QToolButton* button = makeIconButton(iconName, name, [&form, change] { editStep(form, change); });
        button->setToolTip(QStringLiteral("%1 (%2)").arg(name, key.toString(QKeySequence::NativeText)));
        new QShortcut(key, tree, button, &QToolButton::click, Qt::WidgetShortcut);
        follow(form, button, [&form, button, applies] {
            button->setEnabled(!form.step().empty() && (!applies || applies(form.step())));
        });
        return button;
    };
    QToolButton* run = makeTextButton("run", QObject::tr("Run to Here"),
                                      [&form] { form.context().run(launchesThrough(*form.plan(), form.step())); });
    follow(form, run, [&form, run] { run->setEnabled(form.plan() && !form.step().empty()); });
    return makeRow(
        {makeAddStepButton(form),
         tool("copy", QObject::tr("Duplicate the step"), Qt::Key_Insert, duplicateStep),
         tool("remove", QObject::tr("Remove the step"), Qt::Key_Delete, removeStep),
         tool("up", QObject::tr("Move up"), Qt::CTRL | Qt::Key_Up, moveStepUp,
              [](const TomlPath& step) { return indexOf(step) > 0; }),
         tool("down", QObject::tr("Move down"), Qt::CTRL | Qt::Key_Down, moveStepDown,
              [&form](const TomlPath& step) { return indexOf(step) + 1 < form.document().lengthOf(listOf(step)); }),
         tool("right", QObject::tr("Put in a group"), Qt::CTRL | Qt::Key_Right, groupStep),
         tool("left", QObject::tr("Take out of the group"), Qt::CTRL | Qt::Key_Left, ungroupStep,
              [&form](const TomlPath& step) { return isInGroup(form.document(), step); }),
         {nullptr, 1},
         run});
}

/// Choosing one side of a swap fills in the other with a buffer of the same type and shape.
Result<> chooseSwap(ExperimentDocument& document, const TomlPath& swap, std::size_t side, const std::string& name)
{
    if (name == "(none)")
        return document.remove(swap);
    if (document.lengthOf(swap) == 2)
        return document.set(swap / side, tomlString(name));
    std::vector<std::string> others = document.memoryNames();
    std::erase(others, name);
    if (others.empty())
        return fail("a swap needs two buffers");
    const auto formOf = [&](const std::string& memory) {
        return document.typedText(document.memoryPath(memory) / "type") +
               document.typedText(document.memoryPath(memory) / "shape");
    };
    const auto twin = std::ranges::find(others, formOf(name), formOf);
    std::vector<std::string> pair(2, tomlString(twin == others.end() ? others[0] : *twin));
    pair[side] = tomlString(name);
    return document.set(swap, tomlList(pair));
}

QWidget* makeRepeatRow(ExperimentForm& form)
{
    const auto key = [&form](const char* name) {
        return [&form, name](const ExperimentDocument&) { return form.step() / name; };
    };
    const auto swapChoice = [&](std::size_t side, const QString& name) {
        const auto choices = [](const ExperimentDocument& document) {
            std::vector<std::string> names = document.memoryNames();
            names.insert(names.begin(), "(none)");
            return names;
        };
        const auto read = [&form, side](const ExperimentDocument& document) {
            return document.find(form.step() / "swap" / side) ? document.plainText(form.step() / "swap" / side)
                                                              : "(none)";
        };
        return makeChoice(form, name, choices,
                          {read, [&form, side](ExperimentDocument& document, const std::string& chosen) {
                               return chooseSwap(document, form.step() / "swap", side, chosen);
                           }});
    };
    QCheckBox* timed = makeSwitch(form, QObject::tr("Timed"), bindPresence(key("timed"), "false", true));
    QWidget* row =
        makeRow({makeRowCaption(QObject::tr("Repeat")),
                 {new TextField(form, QObject::tr("Repeat"), bindItem(key("repeat"), expressionNotation), "1"), 1},
                 new QLabel(QObject::tr("Swap")),
                 {swapChoice(0, QObject::tr("First buffer to swap")), 1},
                 {swapChoice(1, QObject::tr("Second buffer to swap")), 1},
                 timed});
    follow(form, row, [&form, row] { row->setEnabled(!form.step().empty()); });
    return row;
}

QWidget* makeLoopRow(ExperimentForm& form)
{
    const auto bindLoopKey = [&form](const std::string& key, const std::string& passes) {
        FieldBinding binding =
            bindItem([&form, key](const ExperimentDocument&) { return form.step() / key; }, stringNotation);
        binding.write = [&form, key, passes, write = binding.write](ExperimentDocument& document,
                                                                    const std::string& text) -> Result<> {
            if (!text.empty() && !document.find(form.step() / "repeat"))
                CLYDE_TRY(document.set(form.step() / "repeat", passes));
            // A draft gives each of a kernel's numbers a param. A counter of that name takes its place.
            for (const char* table : {"params", "sliders"})
                if (const TomlPath param{table, std::string(trimmed(text))}; key == "counter" && document.find(param))
                    CLYDE_TRY(document.prune(param));
            return write(document, text);
        };
        return binding;
    };
    QWidget* row =
        makeRow({makeRowCaption(QObject::tr("Counter")),
                 {new TextField(form, QObject::tr("Counter"), bindLoopKey("counter", "1"), QObject::tr("name")), 1},
                 new QLabel(QObject::tr("Until")),
                 {new TextField(form, QObject::tr("Until"), bindLoopKey("until", "1000"),
                                QObject::tr("such as error[0] < 1e-4f")),
                  3}});
    follow(form, row, [&form, row] { row->setEnabled(!form.step().empty()); });
    return row;
}

} // namespace

QWidget* makeStepsPage(ExperimentForm& form, const std::function<void()>& openStep)
{
    auto* page = new QWidget;
    QVBoxLayout* column = makeColumn(page);
    auto* tree = new StepTree(form);
    QObject::connect(tree, &QTreeWidget::itemActivated, page, openStep);
    column->addWidget(makeStepTools(form, tree));
    column->addWidget(tree, 1);
    column->addWidget(makeRepeatRow(form));
    column->addWidget(makeLoopRow(form));
    return page;
}

} // namespace clyde
