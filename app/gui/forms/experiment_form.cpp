#include "gui/forms/experiment_form.h"

#include "base/text.h"
#include "plan/draft_step_fitter.h"
#include "plan/scope.h"

#include <algorithm>

namespace clyde {
namespace {

/// Longer text is read after a pause in typing, not at each key.
constexpr std::size_t maxTextReadAtOnce = 32 << 10;
constexpr std::chrono::milliseconds pauseBeforeReading{300};

Sheet emptySheet()
{
    return {*TomlEditor::open(""), ""};
}

} // namespace

ExperimentForm::ExperimentForm(ExperimentContext& context, QObject* parent)
    : QObject(parent), m_context(context), m_sheet(emptySheet())
{
    m_pause.setSingleShot(true);
    connect(&m_pause, &QTimer::timeout, this, &ExperimentForm::read);
    connect(&context, &ExperimentContext::textChanged, this, &ExperimentForm::followText);
    connect(&context, &ExperimentContext::preparedChanged, this, &ExperimentForm::followText);
    connect(&context, &ExperimentContext::runChanged, this, &ExperimentForm::changed);
    connect(&context, &ExperimentContext::staleChanged, this, &ExperimentForm::changed);
    read();
}

void ExperimentForm::followText()
{
    const std::string text = m_context.experimentText();
    if (m_context.experimentPath() == m_path && text.size() > maxTextReadAtOnce && text != m_sheet.text())
        m_pause.start(pauseBeforeReading);
    else
        read();
}

void ExperimentForm::read()
{
    m_pause.stop();
    const bool isAnother = std::exchange(m_path, m_context.experimentPath()) != m_context.experimentPath();
    if (isAnother) {
        m_sheet = emptySheet();
        m_scope.clear();
        m_step.clear();
        m_offer.reset();
    }
    const std::string text = m_context.experimentText();
    if (isAnother || !m_isReadable || text != m_sheet.text() || m_context.variant() != m_sheet.variant())
        parse(text);
    m_prepared = m_context.prepared();
    m_problems = m_textProblems;
    if (m_isReadable && !text.empty())
        readScope();
    emit changed();
}

void ExperimentForm::parse(const std::string& text)
{
    m_experiment.reset();
    m_textProblems.clear();
    Result<TomlEditor> editor = TomlEditor::open(text);
    m_isReadable = editor.has_value();
    if (!editor)
        return m_textProblems.push_back(toDiagnostic(editor.error()));
    m_sheet = Sheet(std::move(*editor), m_context.variant());
    settleStep();
    if (text.empty())
        return;
    if (auto experiment = parseExperiment(m_path, text))
        m_experiment = std::move(*experiment);
    else
        m_textProblems = experiment.error();
}

void ExperimentForm::readScope()
{
    if (m_experiment && program()) {
        Result<Scope> scope =
            applyOverrides(*m_experiment, {m_context.variant()}).and_then([this](const Experiment& used) {
                return evaluateScope(used, program()->device);
            });
        if (scope)
            m_scope = std::move(*scope);
        else
            m_problems.push_back(toDiagnostic(scope.error()));
    }
    if (m_problems.empty() && m_prepared && !m_prepared->plan && m_prepared->experimentText == m_sheet.text())
        m_problems = m_prepared->diagnostics;
    std::erase_if(m_problems, [](const Diagnostic& problem) { return problem.severity != Severity::Error; });
}

void ExperimentForm::settleStep()
{
    const TomlPath list = m_sheet.steps();
    if (m_step.size() > list.size() && std::equal(list.begin(), list.end(), m_step.begin()) && m_sheet.find(m_step))
        return;
    const std::vector<TomlPath> steps = drafting::kernelStepsIn(m_sheet, list);
    const auto timed = std::ranges::find_if(
        steps, [this](const TomlPath& step) { return m_sheet.plainText(step / "timed") != "false"; });
    m_step = steps.empty() ? TomlPath() : timed == steps.end() ? steps.front() : *timed;
}

void ExperimentForm::showStep(TomlPath step)
{
    m_step = std::move(step);
    settleStep();
    emit changed();
}

const KernelInfo* ExperimentForm::kernel() const
{
    if (!program() || m_step.empty())
        return nullptr;
    const auto found = std::ranges::find(program()->kernels, m_sheet.plainText(m_step / "kernel"), &KernelInfo::name);
    return found == program()->kernels.end() ? nullptr : &*found;
}

const Plan* ExperimentForm::plan() const
{
    return m_prepared && m_prepared->experimentText == m_sheet.text() ? m_prepared->plan.get() : nullptr;
}

const BufferPlan* ExperimentForm::plannedBuffer(const std::string& name) const
{
    if (!m_prepared || !m_prepared->plan)
        return nullptr;
    const auto found = std::ranges::find(m_prepared->plan->buffers, name, &BufferPlan::name);
    return found == m_prepared->plan->buffers.end() ? nullptr : &*found;
}

Result<Number> ExperimentForm::evaluate(const std::string& expression) const
{
    return CLYDE_TRY(Expression::parse(expression)).evaluate(m_scope, 0);
}

QString ExperimentForm::newGesture()
{
    static int count = 0;
    return QStringLiteral("form %1").arg(++count);
}

bool ExperimentForm::isDueTo(const QString& gesture) const
{
    return !gesture.isEmpty() && gesture == m_gesture && m_context.experimentText() == m_afterGesture;
}

bool ExperimentForm::edit(const Change& change, const QString& gesture)
{
    const std::string present = m_context.experimentText();
    if (!isDueTo(gesture))
        m_beforeGesture = present;
    const Result<std::string> edited = TomlEditor::open(m_beforeGesture).and_then([&](TomlEditor editor) {
        Sheet sheet(std::move(editor), m_context.variant());
        return change(sheet).map([&] { return sheet.text(); });
    });
    if (!edited) {
        complain(edited.error());
        return false;
    }
    m_gesture = gesture;
    m_afterGesture = *edited;
    if (*edited != present)
        m_context.editExperiment(*edited, gesture);
    if (gesture.isEmpty() && m_pause.isActive())
        read();
    return true;
}

void ExperimentForm::makeOffer(Offer offer)
{
    m_offer = std::move(offer);
    m_textOfOffer = m_context.experimentText();
    emit changed();
}

const ExperimentForm::Offer* ExperimentForm::offer() const
{
    return m_offer && m_textOfOffer == m_sheet.text() ? &*m_offer : nullptr;
}

void ExperimentForm::complain(Error error)
{
    error.location = {};
    m_problems.insert(m_problems.begin(), toDiagnostic(std::move(error)));
    emit changed();
}

const Diagnostic* ExperimentForm::problemAt(const TomlPath& path) const
{
    const TomlItem* item = m_problems.empty() || path.empty() ? nullptr : m_sheet.find(path);
    if (!item || !item->isInline())
        return nullptr;
    const LineIndex lines(m_sheet.text());
    const auto found = std::ranges::find_if(m_problems, [&](const Diagnostic& problem) {
        const std::size_t offset = lines.offsetOf(problem.location.line, problem.location.column);
        return problem.location.file == m_path && offset >= item->begin && offset < item->end;
    });
    return found == m_problems.end() ? nullptr : &*found;
}

} // namespace clyde
