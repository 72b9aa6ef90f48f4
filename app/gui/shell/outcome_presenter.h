#pragma once

#include "gui/editor/notice_bar.h"
#include "gui/shell/background_check.h"
#include "gui/shell/check_notices.h"
#include "workspace/experiment_job.h"

#include <QObject>

namespace clyde {

class DockLayout;
class EditorArea;
class WorkbenchContext;
struct Panels;

/// Passes each answer to the panels that show it, and says plainly when a run went wrong.
/// Only Run, Build and Check bring a panel to the front.
class OutcomePresenter : public QObject {
    Q_OBJECT

public:
    OutcomePresenter(WorkbenchContext& context, EditorArea& editors, NoticeBar& banner, const Panels& panels,
                     DockLayout& docks, const BackgroundCheck& check);

    /// Clang's findings in the present text, which stand until the driver has built that text.
    void showLiveDiagnostics(const Diagnostics& diagnostics);
    /// Markers of a feature's own, which stand beside an answer's for as long as `fingerprint` is current.
    void showAdvice(const Fingerprint& fingerprint, Diagnostics advice);
    NoticeBar& banner() const { return m_banner; }
    /// For a lesson, whose goals tell of the checks that Run finds failed.
    void setQuietAboutChecks(bool quiet) { m_isQuietAboutChecks = quiet; }

signals:
    /// About the first value that failed a check.
    void originAsked(const std::string& buffer, std::uint64_t index, std::optional<std::size_t> column);

private:
    void showActive();
    void showAnswer(const JobAnswerPointer& answer);
    void showDiagnostics(const JobAnswer& answer);
    bool deservesBanner(const JobAnswer& answer) const;
    void showBanner(const JobAnswerPointer& answer);
    void tellOutcome(const JobAnswer& answer);
    void offerOrigin(const Report& report, std::vector<NoticeBar::Choice>& choices);
    void bringForward(const JobAnswer& answer);
    void showChecked();
    void showRun();
    void showStale();

    WorkbenchContext& m_context;
    EditorArea& m_editors;
    NoticeBar& m_banner;
    const Panels& m_panels;
    DockLayout& m_docks;
    const BackgroundCheck& m_check;
    Fingerprint m_advised;
    Diagnostics m_advice;
    CheckNotices m_checkNotices;
    std::weak_ptr<const JobAnswer> m_inBanner;
    QString m_verdict; ///< what the banner says of that answer, until it goes stale
    QString m_staleVerdict;
    std::uint64_t m_liveRevision = 0;
    bool m_hasAdopted = false;
    bool m_isQuietAboutChecks = false;
};

} // namespace clyde
