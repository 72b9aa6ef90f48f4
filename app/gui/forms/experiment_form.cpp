#include "gui/forms/experiment_form.h"

#include "base/text.h"
#include "plan/scope.h"

#include "experiment/step_argument.h"
#include <algorithm>

namespace clyde {
namespace {

/// Longer text is read after a pause in typing, not at each key.
constexpr std::size_t maxTextReadAtOnce = 32 << 10;
constexpr std::chrono::milliseconds pauseBeforeReading{300};

ExperimentDocument emptyDocument()
{
    return *ExperimentDocument::open({}, {});
}

} // namespace

ExperimentForm::ExperimentForm(ExperimentContext& context, QObject* parent)
    : QObject(parent), m_context(context), m_document(emptyDocument())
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
    if (m_context.experimentPath() == m_path && text.size() > maxTextReadAtOnce && text != m_document.text())
        m_pause.start(pauseBeforeReading);
    else
        read();
}

void ExperimentForm::read()
{
    m_pause.stop();
    const bool isAnother = std::exchange(m_path, m_context.experimentPath()) != m_context.experimentPath();
    if (isAnother) {
        m_document = emptyDocument();
        m_scope.clear();
        m_step.clear();
        m_offer.reset();
    }
    const std::string text = m_context.experimentText();
    if (isAnother || !m_isReadable || text != m_document.text() || m_context.variant() != m_document.variant())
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
    Result<ExperimentDocument> opened = ExperimentDocument::open(m_path, text, m_context.variant());
    m_isReadable = opened.has_value();
    if (!opened)
        return m_textProblems.push_back({.message = fmt::format("line {} of the experiment: {}",
                                                                opened.error().location.line, opened.error().message),
                                         .help = opened.error().help});
    m_document = std::move(*opened);
    settleStep();
    if (text.empty())
        return;
    if (auto experiment = m_document.read())
        m_experiment = std::move(*experiment);
    else
        m_textProblems = experiment.error();
}

void ExperimentForm::readScope()
{
    if (m_experiment && program()) {
        Result<Scope> scope = applyOverrides(*m_experiment, {m_context.variant()}).and_then([this](Experiment used) {
            NameSet sizes = namesIn(bufferSizesUsed(used));
            std::erase_if(sizes, [this](const std::string& size) { return program()->constants.contains(size); });
            m_awaited = withDependents(std::move(sizes), used);
            std::erase_if(used.params, [this](const ParamSpec& param) { return m_awaited.contains(param.name.text); });
            return evaluateScope(used, program()->device, program()->constants);
        });
        if (scope)
            m_scope = std::move(*scope);
        else
            m_problems.push_back(toDiagnostic(scope.error()));
    }
    if (m_problems.empty() && m_prepared && !m_prepared->plan && m_prepared->experimentText == m_document.text())
        m_problems = m_prepared->diagnostics;
    std::erase_if(m_problems, [](const Diagnostic& problem) { return problem.severity != Severity::Error; });
}

void ExperimentForm::settleStep()
{
    const TomlPath list = m_document.steps();
    if (m_step.size() > list.size() && std::equal(list.begin(), list.end(), m_step.begin()) && m_document.find(m_step))
        return;
    const std::vector<TomlPath> steps = m_document.kernelStepsIn(list);
    const auto timed = std::ranges::find_if(
        steps, [this](const TomlPath& step) { return m_document.plainText(step / "timed") != "false"; });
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
    const auto found =
        std::ranges::find(program()->kernels, m_document.plainText(m_step / "kernel"), &KernelInfo::name);
    return found == program()->kernels.end() ? nullptr : &*found;
}

const Plan* ExperimentForm::plan() const
{
    return m_prepared && m_prepared->experimentText == m_document.text() ? m_prepared->plan.get() : nullptr;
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
    const Counters counters = countersAt(m_document, m_step);
    return CLYDE_TRY(Expression::parse(expression)).evaluate(m_scope, &counters);
}

bool ExperimentForm::awaitsData(const std::string& expression) const
{
    return usesAnyOf(Expression::parse(expression).value_or(Expression()), m_awaited);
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
    const Result<std::string> edited = ExperimentDocument::open(m_path, m_beforeGesture, m_context.variant())
                                           .and_then([&](ExperimentDocument document) {
                                               return change(document).map([&] { return document.text(); });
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
    return m_offer && m_textOfOffer == m_document.text() ? &*m_offer : nullptr;
}

void ExperimentForm::complain(Error error)
{
    error.location = {};
    m_problems.insert(m_problems.begin(), toDiagnostic(std::move(error)));
    emit changed();
}

const Diagnostic* ExperimentForm::problemAt(const TomlPath& path) const
{
    const Value* item = m_problems.empty() || path.empty() ? nullptr : m_document.find(path);
    if (!item || !item->isInline())
        return nullptr;
    const LineIndex lines(m_document.text());
    const auto found = std::ranges::find_if(m_problems, [&](const Diagnostic& problem) {
        const std::size_t offset = lines.offsetOf(problem.location.line, problem.location.column);
        return problem.location.file == m_path && offset >= item->begin && offset < item->end;
    });
    return found == m_problems.end() ? nullptr : &*found;
}

} // namespace clyde
