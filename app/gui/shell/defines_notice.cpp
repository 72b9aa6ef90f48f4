#include "gui/shell/defines_notice.h"

#include "base/units.h"
#include "gui/editor/notice_bar.h"
#include "gui/panels/defines_dialog.h"
#include "gui/shell/workbench_context.h"

namespace clyde {

bool offerDefinesForm(const JobAnswer& answer, WorkbenchContext& context, NoticeBar& banner)
{
    const std::size_t missing = answer.report->missingDefines.size();
    if (answer.report->status != Status::BuildFailed || (missing == 0 && context.draftDefines().empty()))
        return false;

    const auto showForm = [answer, &context, &banner] {
        auto* dialog = new DefinesDialog(*answer.report, context.draftDefines(), banner.window());
        dialog->setAttribute(Qt::WA_DeleteOnClose);
        QObject::connect(dialog, &QDialog::finished, &context, [answer, dialog, &context, &banner](int result) {
            if (answer.job.experiment != context.experimentPath())
                return;
            if (result != QDialog::Accepted)
                offerDefinesForm(answer, context, banner);
            else if (const Result<> built = context.buildWithDefines(dialog->defines()); !built)
                banner.tell(built.error());
        });
        dialog->open();
    };
    if (missing > 0)
        banner.tell(Severity::Warning,
                    DefinesDialog::tr("This program lacks %1 that its host would pass.")
                        .arg(formatCount(missing, "define").c_str()),
                    {{DefinesDialog::tr("Fill In Defines…"), showForm}});
    else
        banner.tell(Severity::Note, DefinesDialog::tr("The program does not build with the defines that you gave."),
                    {{DefinesDialog::tr("Change Defines…"), showForm}});
    return true;
}

} // namespace clyde
