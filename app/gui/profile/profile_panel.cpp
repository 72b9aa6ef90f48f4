#include "gui/profile/profile_panel.h"

#include "gui/editor/editor_area.h"
#include "gui/profile/warp_view.h"
#include "gui/theme/empty_state.h"
#include "gui/theme/icons.h"
#include "gui/theme/theme.h"
#include "gui/widgets/controls.h"
#include "gui/widgets/pages.h"
#include "system/files.h"

#include <QLabel>
#include <QPushButton>
#include <QScrollArea>
#include <QStackedLayout>

namespace clyde {
namespace {

QLabel* makeParagraph(const char* name, const std::string& text, Colour ink, bool isBold = false)
{
    QLabel* label = makeLabel(name);
    label->setText(QString::fromStdString(text));
    label->setMinimumWidth(60);
    label->setTextInteractionFlags(Qt::TextSelectableByMouse);
    setTextColour(label, ink);
    if (isBold) {
        QFont font;
        font.setBold(true);
        label->setFont(font);
    }
    return label;
}

} // namespace

ProfilePanel::ProfilePanel(ProfileController& controller, EditorArea& editors)
    : m_controller(controller), m_editors(editors), m_state(makeLabel("profileState", {10, 4, 10, 2})),
      m_pages(new QStackedLayout), m_empty(new EmptyState({}, {}, {})), m_start(m_empty->addButton(tr("Profile"))),
      m_results(new QScrollArea)
{
    setAccessibleName(tr("Profile"));
    m_results->setAccessibleName(tr("Advice"));
    m_results->setWidgetResizable(true);
    m_results->setFrameShape(QFrame::NoFrame);
    m_results->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    stackParts(this, {{m_state}, {m_pages, 1}});
    m_pages->addWidget(m_empty);
    m_pages->addWidget(m_results);
    connect(m_start, &QPushButton::clicked, &controller, &ProfileController::start);
    connect(&controller, &ProfileController::changed, this, &ProfilePanel::refresh);
    refresh();
}

void ProfilePanel::refresh()
{
    const ProfileResultPointer result = m_controller.result();
    const bool hasProfile = result && result->profile;
    if (std::exchange(m_shown, result) != result && hasProfile)
        m_results->setWidget(makePage(*result));
    m_pages->setCurrentWidget(hasProfile ? static_cast<QWidget*>(m_results) : m_empty);
    if (!hasProfile)
        showAbsence();

    const bool isBusy = m_controller.isBusy();
    const Diagnostic* fault = hasProfile ? firstError(result->report.diagnostics) : nullptr;
    m_state->setText(isBusy                   ? tr("Profiling…")
                     : m_controller.isStale() ? tr("Stale: press Shift+F7 to profile again.")
                     : fault != nullptr       ? tr("Its result is wrong: %1").arg(fault->message.c_str())
                                              : QString());
    m_state->setVisible(hasProfile && !m_state->text().isEmpty());
    setTextColour(m_state, isBusy ? Colour::Muted : Colour::Warning);
    setFaded(*m_results, isBusy || m_controller.isStale());
}

void ProfilePanel::showAbsence()
{
    const Diagnostic* error = m_shown ? firstError(m_shown->report.diagnostics) : nullptr;
    m_start->setVisible(!m_controller.isBusy());
    if (m_controller.isBusy())
        m_empty->setContent("profile", tr("Profiling…"), tr("Shift+F5 stops it."));
    else if (error != nullptr)
        m_empty->setContent("error", tr("Cannot profile"), QString::fromStdString(error->message));
    else
        m_empty->setContent("profile", tr("Nothing profiled yet"),
                            tr("Profile (Shift+F7) says why a kernel would be slow on a GPU. It needs no GPU."));
}

QWidget* ProfilePanel::makePage(const ProfileReport& profiled)
{
    const Profile& profile = *profiled.profile;
    auto* page = new QWidget;
    auto* layout = new QVBoxLayout(page);
    layout->setContentsMargins(10, 8, 10, 8);
    layout->setSpacing(8);
    layout->addWidget(makeParagraph("profileVerdict", profile.verdict, Colour::Text, true));
    for (const Advice& advice : profile.advice)
        layout->addWidget(makeCard(advice));
    if (profile.advice.empty())
        layout->addWidget(
            makeParagraph("profileClean", tr("No advice would gain 10% or more.").toStdString(), Colour::Success));
    std::string sources = describeMeasured(profiled) + '\n' + describeModelled(profile);
    for (const KernelOccupancy& kernel : profile.kernels)
        sources += '\n' + describeOccupancy(kernel);
    layout->addWidget(makeParagraph("profileSources", sources, Colour::Muted));
    layout->addStretch();
    return page;
}

QWidget* ProfilePanel::makeCard(const Advice& advice)
{
    const Diagnostic& finding = advice.finding;
    auto* card = new QWidget;
    card->setObjectName("adviceCard");
    setBackgroundColour(card, Colour::Base);
    auto* layout = new QVBoxLayout(card);
    layout->setContentsMargins(8, 6, 8, 6);
    layout->setSpacing(4);

    auto* head = new QHBoxLayout;
    QLabel* gain = makeParagraph("adviceGain", tr("%1 to gain").arg(describeGain(advice.gain).c_str()).toStdString(),
                                 Colour::Accent, true);
    head->addWidget(gain, 1);
    const auto addButton = [head](const char* name, const QIcon& picture, const std::string& text) {
        auto* button = new QPushButton(picture, QString::fromStdString(text).replace('&', "&&"));
        button->setObjectName(name);
        head->addWidget(button);
        return button;
    };
    for (const Fix& fix : finding.fixes) {
        QPushButton* button = addButton("adviceFix", icon("fix"), fix.title);
        const auto enable = [this, button, fix] {
            button->setEnabled(!m_controller.isStale() && m_editors.canApply(fix));
        };
        enable();
        connect(&m_editors, &EditorArea::diagnosticsChanged, button, enable);
        connect(&m_controller, &ProfileController::changed, button, enable);
        connect(button, &QPushButton::clicked, this, [this, fix] { m_editors.applyFix(fix); });
    }
    if (finding.location.line > 0) {
        QPushButton* button = addButton("adviceLine", {}, fmt::format("Line {}", finding.location.line));
        button->setToolTip("<p>" + QString::fromStdString(fileNameOf(finding.location.file)).toHtmlEscaped());
        connect(button, &QPushButton::clicked, this,
                [this, place = finding.location] { m_editors.showDiagnosed(place); });
    }

    auto* picture = new WarpView;
    layout->addLayout(head);
    layout->addWidget(makeParagraph(
        "adviceMessage", char(std::toupper(finding.message.front())) + finding.message.substr(1) + '.', Colour::Text));
    layout->addWidget(picture);
    layout->addWidget(makeParagraph("adviceHelp", finding.help, Colour::Muted));
    picture->present(advice.picture);
    return card;
}

} // namespace clyde
