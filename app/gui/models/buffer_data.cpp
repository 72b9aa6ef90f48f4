#include "gui/models/buffer_data.h"

#include "base/text.h"
#include "data/cell_text.h"
#include "experiment/cells.h"
#include "gui/models/background_job.h"
#include "plan/image_formats.h"

#include <algorithm>

namespace clyde {
namespace {

/// Keeps `owner` alive for the sake of `array`.
ArrayPointer arrayWithin(std::shared_ptr<const void> owner, const Array& array)
{
    return {&array, [owner = std::move(owner)](const Array*) mutable { releaseInBackground(std::move(owner)); }};
}

ArrayPointer editedArray(const Array& array, std::span<const CellEdit> edits)
{
    const auto edited = std::make_shared<const Array>(withEdits(array, edits));
    return arrayWithin(edited, *edited);
}

bool haveOneForm(const Array& a, const Array& b)
{
    const auto same = [](const Column& x, const Column& y) {
        return x.name == y.name && x.offset == y.offset && x.scalar == y.scalar;
    };
    return a.shape == b.shape && a.type.size == b.type.size &&
           std::ranges::equal(columnsOf(a.type), columnsOf(b.type), same);
}

/// One buffer of a run whose data was fetched.
struct RanBuffer {
    ReportPointer report;
    const RunResult* run = nullptr;
    std::size_t index = 0;
    ArrayPointer before;
    ArrayPointer after;
};

RanBuffer findRanBuffer(const ReportPointer& report, const std::string& name)
{
    if (!report || !report->plan || !report->run)
        return {};
    const auto& planned = report->plan->buffers;
    const std::size_t index = std::ranges::find(planned, name, &BufferPlan::name) - planned.begin();
    if (index >= report->run->buffers.size())
        return {};
    const BufferResult& result = report->run->buffers[index];
    if (!result.before || !result.after)
        return {};
    return {report, &*report->run, index, arrayWithin(report, *result.before), arrayWithin(report, *result.after)};
}

std::vector<NamedReference> checkedReferences(const RanBuffer& ran)
{
    std::vector<NamedReference> references;
    for (std::size_t i = 0; i < ran.run->checks.size(); ++i) {
        const CheckPlan& check = ran.report->plan->checks[i];
        const CheckResult& result = ran.run->checks[i];
        const auto columns = findColumns(ran.after->type, check.field);
        if (check.buffer != ran.index || !result.expected || !columns ||
            result.expected->count() != ran.after->count() ||
            columnsOf(result.expected->type).size() != columnsOf(ran.after->type).size())
            continue;
        references.push_back({{arrayWithin(ran.report, *result.expected), result.tolerance, *columns},
                              BufferList::tr("Expected (line %1)").arg(check.location.line),
                              BufferList::tr("Expected"),
                              !result.passed});
    }
    return references;
}

void addResults(BufferData& data, const RanBuffer& ran, const RanBuffer& previous)
{
    data.before = ran.before;
    data.output = ran.after;
    data.outputStatistics = ran.run->buffers[ran.index].statistics;
    data.changed = ran.run->buffers[ran.index].changed;
    for (std::size_t i = 0; i < ran.run->checks.size(); ++i)
        if (ran.report->plan->checks[i].buffer == ran.index)
            data.passes = data.passes.value_or(true) && ran.run->checks[i].passed;
    data.references = checkedReferences(ran);
    if (previous.after && !previous.after->stored.isLost() && haveOneForm(*previous.after, *ran.after))
        data.references.push_back({{previous.after}, BufferList::tr("Previous run"), BufferList::tr("Previous")});
    data.references.push_back({{ran.before}, BufferList::tr("Input"), BufferList::tr("Input")});
}

BufferData describeBuffer(const ExperimentContext& context, const ReportPointer& planned, const ReportPointer& partial,
                          const BufferPlan& buffer)
{
    BufferData data{.name = buffer.name,
                    .input = arrayWithin(planned->plan, buffer.contents),
                    .editable = !buffer.uninitialized,
                    .pixels = pixelLayoutOf(buffer)};
    if (buffer.uninitialized)
        data.note = BufferList::tr("The input is left uninitialized; its values here mean nothing.");
    const RanBuffer early = findRanBuffer(partial, buffer.name);
    const RanBuffer ran = early.after ? early : findRanBuffer(context.lastRun(), buffer.name);
    if (!ran.after) {
        if (!buffer.formulas.empty())
            data.note = BufferList::tr("Its formula is computed on the device: run to see the values.");
        return data;
    }
    addResults(data, ran, findRanBuffer(early.after ? context.lastRun() : context.previousRun(), buffer.name));
    data.stale = context.isStale() && !early.after;
    if (!haveOneForm(buffer.contents, *ran.after)) {
        data.input = ran.before;
        data.editable = false;
        data.note = BufferList::tr("Its type or shape has changed: run to see the new data.");
    } else if (!buffer.formulas.empty()) {
        data.input = editedArray(*ran.before, buffer.contents.edits);
    }
    return data;
}

} // namespace

QString BufferData::describeType() const
{
    return QString::fromStdString(fmt::format("{}[{}]", input->type.name, fmt::join(input->shape, ", ")));
}

Result<BufferData> viewedAs(const BufferData& buffer, const ElementType& type)
{
    std::map<const Array*, ArrayPointer> converted{{nullptr, nullptr}};
    const auto convert = [&](const ArrayPointer& array) -> Result<ArrayPointer> {
        if (!converted.contains(array.get())) {
            const auto other = std::make_shared<const Array>(CLYDE_TRY(reinterpreted(*array, type)));
            converted[array.get()] = arrayWithin(other, *other);
        }
        return converted[array.get()];
    };
    BufferData viewed{.name = buffer.name,
                      .passes = buffer.passes,
                      .changed = buffer.changed,
                      .stale = buffer.stale,
                      .note = buffer.note};
    for (const auto side : {&BufferData::input, &BufferData::before, &BufferData::output})
        viewed.*side = CLYDE_TRY(convert(buffer.*side));
    for (const NamedReference& reference : buffer.references)
        if (reference.array->byteSize() == buffer.output->byteSize())
            viewed.references.push_back(
                {{CLYDE_TRY(convert(reference.array))}, reference.name, reference.heading, reference.failed});
    return viewed;
}

BufferList::BufferList(ExperimentContext& context, QObject* parent) : QObject(parent), m_context(context)
{
    connect(&context, &ExperimentContext::ranInPart, this, [this](const ReportPointer& partial) {
        m_partial = partial;
        update();
    });
    connect(&context, &ExperimentContext::runChanged, this, [this] { m_partial.reset(); });
    connect(&context, &ExperimentContext::runningChanged, this, [this] {
        if (std::exchange(m_partial, nullptr))
            update();
    });
    for (const auto signal :
         {&ExperimentContext::preparedChanged, &ExperimentContext::runChanged, &ExperimentContext::staleChanged})
        connect(&context, signal, this, &BufferList::update);
    connect(&context, &ExperimentContext::textChanged, this, &BufferList::forgetOvertakenEdits);
    update();
}

const BufferData* BufferList::find(const std::string& name) const
{
    const auto found = std::ranges::find(m_buffers, name, &BufferData::name);
    return found == m_buffers.end() ? nullptr : &*found;
}

const BufferData* BufferList::mostTelling() const
{
    const auto interest = [](const BufferData& data) {
        const bool failed = data.passes == false;
        const bool checked = !data.references.empty() && data.references.front().columns;
        // Of buffers that changed, the last is usually the result; otherwise the first is the main input.
        return std::tuple(failed, data.changed, data.changed && data.input->shape.size() > 1, data.input->count() > 1,
                          checked, data.changed ? &data : nullptr);
    };
    return m_buffers.empty() ? nullptr : &*std::ranges::max_element(m_buffers, {}, interest);
}

Result<> BufferList::edit(const std::string& name, std::span<const CellEdit> cells)
{
    const BufferData* data = find(name);
    if (data == nullptr || !data->editable)
        return fail("the input of '{}' cannot be edited now", name);
    const std::string text = CLYDE_TRY(setCells(m_context.experimentText(), name, data->input->type, cells));
    m_editedText = text;
    m_recentEdits[name].insert(m_recentEdits[name].end(), cells.begin(), cells.end());
    m_context.editExperiment(text);
    update();
    return {};
}

void BufferList::forgetOvertakenEdits()
{
    if (m_recentEdits.empty() || withoutBom(m_context.experimentText()) == withoutBom(m_editedText))
        return;
    m_recentEdits.clear();
    update();
}

void BufferList::update()
{
    ReportPointer planned = m_context.prepared();
    if (!planned || !planned->plan)
        planned = m_context.lastRun();
    std::vector<BufferData> buffers;
    for (std::size_t i = 0; planned && planned->plan && i < planned->plan->buffers.size(); ++i) {
        BufferData& data =
            buffers.emplace_back(describeBuffer(m_context, planned, m_partial, planned->plan->buffers[i]));
        const auto edits = m_recentEdits.find(data.name);
        const BufferData* old = find(data.name);
        if (edits != m_recentEdits.end() && old != nullptr && haveOneForm(*old->input, *data.input))
            data.input = editedArray(*data.input, edits->second);
        else
            m_recentEdits.erase(data.name);
    }
    m_buffers = std::move(buffers);
    emit changed();
}

} // namespace clyde
