#include "gui/tune/tune_options_form.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QLabel>
#include <QSpinBox>

namespace clyde {

QWidget* makeTuneOptionsForm(TuneController::Settings& settings, const std::function<void()>& changed)
{
    auto* subject = new QComboBox;
    subject->setObjectName("tuneSubject");
    subject->addItems({QObject::tr("[tune] values, if any"), QObject::tr("Local size")});
    subject->setToolTip(QObject::tr("An experiment without [tune.values] has its local size searched"));
    QObject::connect(subject, &QComboBox::currentIndexChanged, [&settings, changed](int index) {
        settings.localSizes = index == 1;
        changed();
    });

    auto* budget = new QSpinBox;
    budget->setObjectName("tuneBudget");
    budget->setRange(0, mostTuneTrials);
    budget->setSingleStep(50);
    budget->setSpecialValueText(QObject::tr("All"));
    budget->setToolTip(QObject::tr("How many configurations to try. Results guide the choice of the next."));
    QObject::connect(budget, &QSpinBox::valueChanged, [&settings](int count) {
        settings.budget = count > 0 ? std::optional<std::uint64_t>(count) : std::nullopt;
    });

    auto* timeout = new QSpinBox;
    timeout->setObjectName("tuneTimeout");
    timeout->setRange(1, 3600);
    timeout->setSuffix(QObject::tr(" s"));
    timeout->setValue(static_cast<int>(settings.timeout.count()));
    timeout->setToolTip(QObject::tr("A configuration whose run takes longer has timed out"));
    QObject::connect(timeout, &QSpinBox::valueChanged,
                     [&settings](int seconds) { settings.timeout = std::chrono::seconds(seconds); });

    auto* form = new QWidget;
    auto* layout = new QHBoxLayout(form);
    layout->setContentsMargins(8, 0, 8, 4);
    for (const auto& [title, field] : {std::pair<QString, QWidget*>(QObject::tr("Search"), subject),
                                       {QObject::tr("Budget"), budget},
                                       {QObject::tr("Time limit"), timeout}}) {
        field->setAccessibleName(title);
        layout->addWidget(new QLabel(title));
        layout->addWidget(field);
    }
    layout->addStretch();
    return form;
}

} // namespace clyde
