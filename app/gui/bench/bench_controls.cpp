#include "gui/bench/bench_controls.h"

#include "experiment/document.h"
#include "gui/models/experiment_context.h"
#include "gui/shell/device_selection.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QLineEdit>
#include <QMenu>
#include <QPushButton>

namespace clyde {
namespace {

constexpr BenchEffort thoroughEffort{.warmUpSeconds = 1, .budgetSeconds = 10, .precision = 0.002};

QAction* addTick(QMenu* menu, const std::string& text, bool ticked, const std::function<void(bool)>& changed)
{
    QAction* action = menu->addAction(QString::fromStdString(text).replace('&', "&&"));
    action->setCheckable(true);
    action->setChecked(ticked);
    QObject::connect(action, &QAction::toggled, menu, changed);
    return action;
}

void setMember(std::set<std::string>& set, const std::string& name, bool isMember)
{
    if (isMember)
        set.insert(name);
    else
        set.erase(name);
}

/// Nothing for text that has a mistake.
std::optional<QStringList> sweepableNames(const std::string& path, const std::string& text)
{
    const auto parsed = parseExperiment(path, text);
    if (!parsed)
        return std::nullopt;
    QStringList names;
    for (const ParamSpec& param : parsed->params)
        names << QString::fromStdString(param.name.text);
    for (const DefineSpec& define : parsed->defines)
        if (std::holds_alternative<Quantity>(define.value))
            names << QString::fromStdString(define.name.text);
    return names;
}

} // namespace

BenchControls::BenchControls(ExperimentContext& context, DeviceSelection& devices)
    : m_context(context), m_devices(devices), m_sweepName(new QComboBox), m_sweepValues(new QLineEdit)
{
    auto* compare = new QPushButton(tr("Compare"));
    compare->setObjectName("benchCompare");
    compare->setToolTip(tr("Choose the variants and devices to time in turns"));
    auto* menu = new QMenu(compare);
    compare->setMenu(menu);
    connect(menu, &QMenu::aboutToShow, this, [this, menu] { fillComparisons(menu); });

    m_sweepName->setObjectName("benchSweepName");
    m_sweepName->setAccessibleName(tr("Param to sweep"));
    m_sweepName->setToolTip(tr("Time each of several values of a param or a define"));
    m_sweepName->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    m_sweepName->setMaximumWidth(180);
    m_sweepValues->setObjectName("benchSweepValues");
    m_sweepValues->setAccessibleName(tr("Values to sweep"));
    m_sweepValues->setToolTip(
        tr("A list: 8, 24, 40\nA range that doubles: 64..4096\nOther steps: 1..1000:x10, 0..100:+25"));
    connect(m_sweepName, &QComboBox::currentIndexChanged, this, &BenchControls::proposeSweep);
    connect(m_sweepValues, &QLineEdit::returnPressed, this, &BenchControls::submitted);
    connect(&context, &ExperimentContext::preparedChanged, this, &BenchControls::readSweepNames);

    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(4);
    layout->addWidget(compare);
    layout->addWidget(m_sweepName);
    layout->addWidget(m_sweepValues, 1);
    layout->addStretch();
    listSweepNames({}, {});
    readSweepNames();
}

std::vector<std::string> BenchControls::variantNames() const
{
    std::vector<std::string> names{""};
    if (const auto document = ExperimentDocument::open(m_context.experimentPath(), m_context.experimentText()))
        std::ranges::move(document->keysOf({"variants"}), std::back_inserter(names));
    return names;
}

void BenchControls::fillComparisons(QMenu* menu)
{
    menu->clear();
    const std::vector<std::string> variants = variantNames();
    for (const std::string& name : variants)
        addTick(menu,
                name.empty() ? tr("The experiment as it stands").toStdString() : tr("Variant ").toStdString() + name,
                !m_variantsLeftOut.contains(name), [this, name](bool on) { setMember(m_variantsLeftOut, name, !on); });
    if (variants.size() == 1)
        menu->addAction(tr("Add variants under Launch > Compare"))->setEnabled(false);
    menu->addSeparator();
    for (const DeviceInfo& device : m_devices.list().devices) {
        const bool isChosen = device.id == m_devices.currentId();
        addTick(menu, device.name, isChosen || m_otherDevices.contains(device.id), [this, id = device.id](bool on) {
            setMember(m_otherDevices, id, on);
        })->setEnabled(!isChosen);
    }
    menu->addSeparator();
    addTick(menu, tr("Thorough: up to %1 s for each").arg(thoroughEffort.budgetSeconds).toStdString(), m_isThorough,
            [this](bool on) { m_isThorough = on; });
}

void BenchControls::readSweepNames()
{
    const std::string path = m_context.experimentPath();
    m_reading.cancel();
    if (path != m_listedPath)
        listSweepNames({}, {});
    m_reading.start([this, path, text = m_context.experimentText()](const std::stop_token&) {
        return [this, path, names = sweepableNames(path, text)] {
            // Half-typed text must not cost the user's choice.
            if (names)
                listSweepNames(path, *names);
        };
    });
}

void BenchControls::listSweepNames(const std::string& path, const QStringList& names)
{
    m_sweeps[std::exchange(m_listedPath, path)] = {m_sweepName->currentData(), m_sweepValues->text()};
    const Sweep& chosen = m_sweeps[path];
    if (chosen.values != m_sweepValues->text())
        m_sweepValues->setText(chosen.values);
    const QSignalBlocker blocker(m_sweepName);
    m_sweepName->clear();
    m_sweepName->addItem(tr("No sweep"));
    for (const QString& name : names)
        m_sweepName->addItem(tr("Sweep %1").arg(name), name);
    m_sweepName->setCurrentIndex(std::max(0, m_sweepName->findData(chosen.name)));
    m_sweepValues->setVisible(m_sweepName->currentIndex() > 0);
}

/// Halvings of a whole number, which stay within what the present value needs.
void BenchControls::proposeSweep()
{
    m_sweepValues->setVisible(m_sweepName->currentIndex() > 0);
    const ReportPointer prepared = m_context.prepared();
    const std::string name = m_sweepName->currentData().toString().toStdString();
    if (!prepared || !prepared->plan || !prepared->plan->scope.contains(name))
        return m_sweepValues->clear();
    const Number present = prepared->plan->scope.at(name);
    Int128 least = present.isInteger() ? *present.toWhole() : 0;
    for (int halvings = 0; halvings < 5 && least > 1 && least % 2 == 0; ++halvings)
        least /= 2;
    const bool isRange = least > 0 && Number(least) != present;
    m_sweepValues->setText(
        QString::fromStdString((isRange ? Number(least).toString() + ".." : "") + present.toString()));
}

Result<BenchRequest> BenchControls::request() const
{
    BenchRequest request{.effort = m_isThorough ? thoroughEffort : BenchEffort()};
    if (const auto variants = m_variantsLeftOut.empty() ? std::vector<std::string>() : variantNames();
        variants.size() > 1) {
        std::ranges::copy_if(variants, std::back_inserter(request.variants),
                             [this](const std::string& name) { return !m_variantsLeftOut.contains(name); });
        if (request.variants.empty())
            return fail("Tick at least one variant under Compare.");
    }
    for (const DeviceInfo& device : m_devices.list().devices)
        if (m_otherDevices.contains(device.id))
            request.devices.push_back(device.id);
    if (m_sweepName->currentIndex() > 0) {
        std::vector<Number> values = CLYDE_TRY(parseSweepValues(m_sweepValues->text().toStdString()));
        request.sweep = {m_sweepName->currentData().toString().toStdString(), std::move(values)};
    }
    return request;
}

} // namespace clyde
