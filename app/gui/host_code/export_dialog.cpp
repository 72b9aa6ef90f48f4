#include "gui/host_code/export_dialog.h"

#include "gui/editor/notice_bar.h"
#include "gui/widgets/controls.h"
#include "gui/widgets/pages.h"
#include "gui/widgets/path_field.h"

#include <QApplication>
#include <QClipboard>
#include <QComboBox>
#include <QDialogButtonBox>
#include <QFormLayout>
#include <QPushButton>

namespace clyde {

ExportDialog::ExportDialog(Request request, const std::string& experimentPath, HostLanguage language, Engine& engine,
                           QWidget* parent)
    : QDialog(parent), m_request(std::move(request)), m_experimentPath(experimentPath), m_engine(engine),
      m_language(new QComboBox), m_folder(new PathField(tr("Folder for the program"))), m_outcome(new NoticeBar)
{
    setWindowTitle(tr("Export Host Program"));
    setAttribute(Qt::WA_DeleteOnClose);
    m_request.timeout = std::chrono::minutes(2);
    QLabel* introduction = makeLabel();
    introduction->setText(tr("Writes a program that runs %1 on the same data, and applies its checks, without Clyde.")
                              .arg(QString::fromStdString(fileNameOf(experimentPath))));
    m_language->addItems({tr("C++, with OpenCL-CLHPP and CMake"), tr("Python, with PyOpenCL")});
    m_language->setCurrentIndex(static_cast<int>(language));
    m_language->setAccessibleName(tr("Host language"));
    m_folder->setPath(usualFolder(language));
    auto* buttons = new QDialogButtonBox;
    buttons->addButton(tr("&Export"), QDialogButtonBox::AcceptRole);
    buttons->addButton(QDialogButtonBox::Close);

    auto* form = new QFormLayout;
    form->addRow(tr("&Language"), m_language);
    form->addRow(tr("&Folder"), m_folder);
    auto* rows = new QVBoxLayout(this);
    rows->addWidget(introduction);
    rows->addLayout(form);
    rows->addWidget(m_outcome);
    rows->addStretch();
    rows->addWidget(buttons);
    resize(640, 200);

    connect(m_language, &QComboBox::currentIndexChanged, this, [this] {
        if (m_folder->path() == usualFolder(HostLanguage::Cpp) || m_folder->path() == usualFolder(HostLanguage::Python))
            m_folder->setPath(usualFolder(this->language()));
    });
    connect(buttons, &QDialogButtonBox::accepted, this, [this] { save(false); });
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
}

HostLanguage ExportDialog::language() const
{
    return static_cast<HostLanguage>(m_language->currentIndex());
}

std::string ExportDialog::usualFolder(HostLanguage language) const
{
    const std::string name = fileNameOf(m_experimentPath);
    return resolvePath(folderOf(m_experimentPath),
                       name.substr(0, name.find('.')) + (language == HostLanguage::Cpp ? "-cpp" : "-python"));
}

void ExportDialog::save(bool overwrite)
{
    const std::string folder = m_folder->path();
    if (folder.empty())
        return m_outcome->tell(Severity::Error, tr("Give a folder."));
    m_outcome->tell(Severity::Note, tr("Exporting…"));
    // The value is a file that stands in the way, if one does.
    const auto job = [request = m_request, language = language(), folder,
                      overwrite](Session& session) -> Result<std::string> {
        const std::vector<HostFile> files = CLYDE_TRY(hostFilesFor(session, request, language));
        std::string endangered = overwrite ? "" : findEndangeredFile(files, folder);
        if (endangered.empty())
            CLYDE_TRY(saveHostProgram(files, folder, {request.files, request.overrides, request.unsaved}));
        return endangered;
    };
    m_engine.submit({}, job, this, [this, command = commandToRun(language(), folder)](const auto& answer) {
        const Result<std::string> endangered = answer.value_or(fail("it was stopped"));
        const QString text = QString::fromStdString(command);
        if (!endangered)
            m_outcome->tell(Severity::Error,
                            tr("Not exported: %1").arg(QString::fromStdString(endangered.error().message)));
        else if (endangered->empty())
            m_outcome->tell(Severity::Note, tr("Exported. To run it:\n%1").arg(text),
                            {{tr("Copy Command"), [text] { QApplication::clipboard()->setText(text); }}});
        else
            m_outcome->tell(Severity::Warning,
                            tr("%1 holds work that would be lost, so nothing was written.")
                                .arg(QString::fromStdString(*endangered)),
                            {{tr("Overwrite"), [this] { save(true); }}});
        orderTabs(*this);
        resize(width(), std::max(height(), heightForWidth(width())));
    });
}

} // namespace clyde
