#include "gui/profile/feature.h"

#include "gui/editor/document.h"
#include "gui/editor/editor_area.h"
#include "gui/profile/cost_layer.h"
#include "gui/profile/profile_panel.h"
#include "gui/shell/dock_layout.h"
#include "gui/shell/outcome_presenter.h"
#include "gui/widgets/lazy_page.h"

namespace clyde {
namespace {

bool offers(const Profile& profile, const Fix& fix)
{
    return std::ranges::any_of(profile.advice, [&fix](const Advice& advice) {
        return std::ranges::count(advice.finding.fixes, fix.title, &Fix::title) > 0;
    });
}

void offerBenchAfterFixes(const WindowParts& parts, ProfileController& controller, const BenchAgainst& benchAgainst)
{
    QObject::connect(
        &parts.editors, &EditorArea::fixApplied, &controller,
        [&controller, &banner = parts.presenter.banner(), benchAgainst](const Fix& fix) {
            const ProfileResultPointer result = controller.result();
            if (!result || !result->profile || !offers(*result->profile, fix))
                return;
            banner.tell(
                Severity::Note,
                QObject::tr("The fix is applied. Its gain is for a GPU, so another kind of device may not show it."),
                {{QObject::tr("Bench Before and After"),
                  [benchAgainst, before = textsOf(result->report)] { benchAgainst(before); }},
                 {QObject::tr("Profile Again"), [&controller] { controller.start(); }}});
        });
}

void markAdvice(const WindowParts& parts, ProfileController& controller)
{
    QObject::connect(&controller, &ProfileController::finished, &parts.presenter,
                     [&presenter = parts.presenter](const ProfileResultPointer& result) {
                         presenter.showAdvice(result->fingerprint,
                                              result->profile ? markersOf(*result->profile) : Diagnostics());
                     });
    const auto addLayer = [&controller](Document* document) { new CostLayer(controller, *document); };
    QObject::connect(&parts.editors, &EditorArea::documentOpened, &controller, addLayer);
    std::ranges::for_each(parts.editors.documents(), addLayer);
}

} // namespace

void addProfile(const WindowParts& parts, const BenchAgainst& benchAgainst)
{
    auto* controller = new ProfileController(parts.context);
    auto* page = new LazyPage<ProfilePanel>(
        [controller, &editors = parts.editors] { return new ProfilePanel(*controller, editors); });
    parts.docks.add("profileDock", QObject::tr("Profile"), page, DockLayout::Place::LowerRight, false);

    const CommandSpec command{"profile", "profile", QObject::tr("Pro&file"), Qt::SHIFT | Qt::Key_F7,
                              QObject::tr("Say why the kernel would be slow on a GPU, line by line")};
    parts.workflowButtons.add(needExperiment(
        parts.workflowMenu.add(command, controller, [controller] { controller->start(); }), parts.context));
    QObject::connect(controller, &ProfileController::started, page,
                     [page, &docks = parts.docks] { docks.reveal(page); });
    markAdvice(parts, *controller);
    offerBenchAfterFixes(parts, *controller, benchAgainst);
}

} // namespace clyde
