#include "base/units.h"
#include "draft/draft.h"
#include "gui/forms/argument_rows.h"
#include "gui/forms/controls.h"
#include "gui/forms/pages.h"
#include "gui/forms/step_edits.h"
#include "gui/theme/theme.h"
#include "plan/launch_rules.h"

#include <fmt/ranges.h>

#include <QApplication>
#include <algorithm>

namespace clyde {
namespace {

constexpr std::size_t suggestionsShown = 3;

Caption* makeSizeCaption(const QString& text)
{
    return makeRowCaption(text, {}, "sizes");
}

/// A draft that nobody has touched makes way for the other kernel's own.
Result<> chooseKernel(const ExperimentForm& form, ExperimentDocument& document, const std::string& name)
{
    const BuiltProgram& program = *form.program();
    if (form.step().empty())
        return addStep(document, {}, name, program).map([](const TomlPath&) {});
    if (form.context().redraft(name))
        return {};
    return assignKernel(document, form.step(), *std::ranges::find(program.kernels, name, &KernelInfo::name), program);
}

QWidget* makeKernelRow(ExperimentForm& form)
{
    const FieldBinding kernel{
        [&form](const ExperimentDocument& document) { return document.plainText(form.step() / "kernel"); },
        [&form](ExperimentDocument& document, const std::string& name) { return chooseKernel(form, document, name); }};
    QComboBox* chooser = makeChoice(
        form, QObject::tr("Kernel"), [&form](const ExperimentDocument&) { return kernelNames(form.program()); },
        kernel);
    const auto steps = [&form] { return form.document().kernelStepsIn(form.document().steps()); };
    const auto go = [&form, steps](std::ptrdiff_t by) {
        const std::vector<TomlPath> all = steps();
        form.showStep(all[(std::ranges::find(all, form.step()) - all.begin() + by + std::ssize(all)) % all.size()]);
    };
    QLabel* place = makeNote();
    place->setWordWrap(false);
    QWidget* pager = makeRow({makeIconButton("chevron-left", QObject::tr("Previous step"), [go] { go(-1); }), place,
                              makeIconButton("chevron-right", QObject::tr("Next step"), [go] { go(1); })});
    QWidget* row = makeRow({makeSizeCaption(QObject::tr("Kernel")), {chooser, 1}, pager});
    follow(form, row, [&form, steps, pager, place] {
        const std::vector<TomlPath> all = steps();
        pager->setHidden(all.size() < 2);
        place->setText(
            QObject::tr("Step %1 of %2").arg(std::ranges::find(all, form.step()) - all.begin() + 1).arg(all.size()));
    });
    return row;
}

/// A number that replaces a param in `local` sets that param, since local memory and buffers may be sized by it.
Result<> setLocalSize(ExperimentDocument& document, const TomlPath& step, const std::string& text)
{
    const TomlPath local = step / "local";
    const TomlEditor typed =
        CLYDE_TRY(TomlEditor::open("sizes = " + (sizesNotation(text).empty() ? "[]" : sizesNotation(text))));
    const std::vector<Value>& sizes = typed.find({"sizes"})->children;
    const std::vector<TomlPath> axes = document.elementsOf(local);
    if (sizes.size() != axes.size() || sizes.empty())
        return document.setOrRemove(local, sizesNotation(text));
    std::map<TomlPath, std::string> params;
    for (std::size_t axis = 0; axis < sizes.size(); ++axis) {
        const TomlPath param = document.inEffect({"params", document.plainText(axes[axis])});
        const std::string size = sizes[axis].plainText();
        if (!Number::parse(size) || !Number::parse(document.plainText(param)) ||
            params.emplace(param, size).first->second != size)
            return document.set(local, sizesNotation(text));
    }
    for (const auto& [param, size] : params)
        CLYDE_TRY(document.set(param, size));
    return {};
}

Result<Sizes> evaluateSizes(const ExperimentForm& form, const char* key)
{
    Sizes sizes;
    for (const TomlPath& axis : form.document().elementsOf(form.step() / key)) {
        const Number size = CLYDE_TRY(form.evaluate(form.document().plainText(axis)));
        if (size.toWhole().value_or(-1) < 0 || size.toWhole() > UINT64_MAX)
            return fail("{} must be a whole number, 0 or more, not {}", key, size.toString());
        sizes.push_back(static_cast<std::uint64_t>(*size.toWhole()));
    }
    return sizes;
}

Result<LaunchSizes> evaluateLaunchSizes(const ExperimentForm& form)
{
    LaunchSizes sizes;
    sizes.global = CLYDE_TRY(evaluateSizes(form, "global"));
    sizes.local = CLYDE_TRY(evaluateSizes(form, "local"));
    sizes.offset = CLYDE_TRY(evaluateSizes(form, "offset"));
    if (sizes.global.empty() || sizes.global.size() > 3)
        return fail("give one to three global sizes, x first");
    if (sizes.local.empty())
        sizes.local = requiredLocalSize(*form.kernel(), sizes.global.size());
    return sizes;
}

/// The group count and limit; or the rule that the sizes break, with local sizes that would work.
class LaunchVerdict : public QWidget {
public:
    explicit LaunchVerdict(ExperimentForm& form) : m_form(form), m_text(makeNote())
    {
        m_text->setObjectName("launchVerdict");
        m_text->setAlignment(Qt::AlignTop);
        std::vector<Cell> cells;
        for (std::size_t i = 0; i < suggestionsShown; ++i) {
            m_buttons.push_back(makeTextButton("fix", {}, [this, i] {
                m_form.edit([&](ExperimentDocument& document) {
                    return setLocalSize(document, m_form.step(), fmt::format("{}", fmt::join(m_suggestions[i], ", ")));
                });
            }));
            cells.emplace_back(m_buttons.back());
        }
        cells.emplace_back(nullptr, 1);
        m_fixes = makeRow(cells);
        makeColumn(this)->addWidget(m_text);
        layout()->addWidget(m_fixes);
        follow(form, this, [this] { refresh(); });
        connect(
            qApp, &QApplication::focusChanged, this, [this] { refresh(); }, Qt::QueuedConnection);
    }

private:
    bool isTypedBelow() const
    {
        const auto* field = qobject_cast<TextField*>(QApplication::focusWidget());
        return field && field->mapToGlobal(QPoint()).y() > mapToGlobal(QPoint()).y();
    }

    /// It keeps its height while a field below it is in use, so that the field stays where it is.
    void refresh()
    {
        const bool keepsHeight = isVisible() && isTypedBelow();
        setMinimumHeight(keepsHeight ? height() : 0);
        setMaximumHeight(keepsHeight ? height() : QWIDGETSIZE_MAX);
        m_suggestions.clear();
        const Result<std::string> verdict = m_form.kernel() ? judge() : "";
        m_text->setText(QString::fromStdString(verdict ? *verdict : "⚠ " + verdict.error().message));
        m_text->setToolTip(verdict ? "" : plainTip(QString::fromStdString(verdict.error().help)));
        setTextColour(m_text, verdict ? Colour::Muted : Colour::Error);
        m_fixes->setHidden(m_suggestions.empty() || (keepsHeight && m_fixes->isHidden()));
        for (std::size_t i = 0; i < m_buttons.size(); ++i) {
            m_buttons[i]->setHidden(i >= m_suggestions.size());
            if (i < m_suggestions.size())
                m_buttons[i]->setText(QObject::tr("Local %1").arg(formatSizes(m_suggestions[i]).c_str()));
            m_buttons[i]->setAccessibleName(m_buttons[i]->text());
        }
    }

    Result<std::string> judge()
    {
        for (const char* key : {"global", "local", "offset"})
            for (const TomlPath& axis : m_form.document().elementsOf(m_form.step() / key))
                if (m_form.awaitsData(m_form.document().plainText(axis)))
                    return "These sizes follow the data";
        const KernelInfo& kernel = *m_form.kernel();
        const DeviceInfo& device = m_form.program()->device;
        const LaunchSizes sizes = CLYDE_TRY(evaluateLaunchSizes(m_form));
        if (const std::optional<BrokenRule> broken = findBrokenRule(sizes, kernel, device)) {
            if (broken->part != BrokenRule::Part::Offset)
                m_suggestions = suggestLocalSizes(sizes, kernel, device);
            return tl::unexpected(Error{broken->message, {}, broken->help});
        }
        return fmt::format("{} · limit {} per group", describeGroups(sizes), formatCount(groupLimit(kernel, device)));
    }

    ExperimentForm& m_form;
    QLabel* m_text;
    QWidget* m_fixes = nullptr;
    std::vector<QToolButton*> m_buttons;
    std::vector<Sizes> m_suggestions;
};

/// Two rows that share one line where there is room.
class WrappingPair : public QWidget {
public:
    WrappingPair(QWidget* first, QWidget* second) : m_layout(makeColumn(this))
    {
        m_layout->addWidget(first, 5);
        m_layout->addWidget(second, 4);
    }

protected:
    void resizeEvent(QResizeEvent*) override
    {
        const bool isWide = width() >= fontMetrics().horizontalAdvance("0") * 70;
        m_layout->setDirection(isWide ? QBoxLayout::LeftToRight : QBoxLayout::TopToBottom);
        m_layout->setSpacing(isWide ? 8 : 4);
    }

private:
    QBoxLayout* m_layout;
};

QWidget* makeSizeRows(ExperimentForm& form)
{
    const auto bind = [&form](const char* key) {
        return bindItem([&form, key](const ExperimentDocument&) { return form.step() / key; }, sizesNotation);
    };
    FieldBinding local = bind("local");
    local.write = [&form](ExperimentDocument& document, const std::string& text) {
        return setLocalSize(document, form.step(), text);
    };
    auto* localField = new TextField(form, QObject::tr("Local size"), local);

    auto* globalField = new TextField(form, QObject::tr("Global size"), bind("global"), "x, y, z");
    auto* offsetField = new TextField(form, QObject::tr("Offset"), bind("offset"), QObject::tr("none"));

    auto* rows = new QWidget;
    QVBoxLayout* column = makeColumn(rows);
    column->addWidget(new WrappingPair(makeRow({makeSizeCaption(QObject::tr("Global")), {globalField, 1}}),
                                       makeRow({makeSizeCaption(QObject::tr("Local")),
                                                {localField, 2},
                                                new QLabel(QObject::tr("Offset")),
                                                {offsetField, 1}})));
    column->addWidget(makeRow({makeSizeCaption({}), {new LaunchVerdict(form), 1}}));
    follow(form, rows, [&form, rows, localField] {
        rows->setEnabled(!form.step().empty());
        const Sizes required =
            form.kernel() ? requiredLocalSize(*form.kernel(),
                                              std::clamp<std::size_t>(
                                                  form.document().elementsOf(form.step() / "global").size(), 1, 3))
                          : Sizes();
        localField->setPlaceholderText(required.empty() ? QObject::tr("automatic")
                                                        : QObject::tr("%1 (fixed)").arg(formatSizes(required).c_str()));
    });
    return rows;
}

} // namespace

QWidget* makeLaunchPage(ExperimentForm& form)
{
    auto* page = new QWidget;
    QVBoxLayout* column = makeColumn(page);
    column->addWidget(makeKernelRow(form));
    column->addWidget(makeSizeRows(form));
    column->addWidget(makeArgumentRows(form));
    column->addWidget(makeParamRows(form));
    column->addStretch(1);
    return page;
}

} // namespace clyde
