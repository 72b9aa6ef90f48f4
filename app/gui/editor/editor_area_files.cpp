// The part of EditorArea that opens, saves and closes files, and asks the user about them.

#include "experiment/paths.h"
#include "gui/editor/editor_area.h"
#include "gui/editor/notice_bar.h"
#include "gui/editor/recent_files.h"
#include "gui/editor/recovery.h"

#include <QDir>
#include <QFileDialog>
#include <QMessageBox>
#include <QPointer>
#include <QPushButton>

#include <QStandardPaths>
#include <algorithm>
#include <filesystem>

namespace clyde {
namespace {

constexpr std::string_view starterKernel = R"(// Press Run. Clyde makes the buffers and the launch from the signature.
kernel void square(global const float* in, global float* out, int n)
{
    const int i = get_global_id(0);
    if (i < n)
        out[i] = in[i] * in[i];
}
)";

QString fileFilters()
{
    return EditorArea::tr("Kernels and experiments (*.cl *.clh *.ocl *.opencl *.h *.toml);;Host files with kernels in "
                          "strings (*.py *.c *.cc *.cpp *.cxx *.hpp);;All files (*)");
}

QString folderToBrowse(const Document* document)
{
    // Copies of examples and lessons lie in Clyde's own folder, which is hidden.
    const QString own = QStandardPaths::writableLocation(QStandardPaths::GenericDataLocation) + "/clyde/";
    QStringList files = recentFiles();
    if (document && !document->isUntitled())
        files.prepend(QString::fromStdString(document->path()));
    for (const QString& file : std::as_const(files))
        if (!file.startsWith(own))
            return QFileInfo(file).path();
    const QString documents = QStandardPaths::writableLocation(QStandardPaths::DocumentsLocation);
    return QFileInfo(documents).isDir() ? documents : QDir::homePath();
}

bool isBinaryData(const std::string& path)
{
    constexpr std::string_view extensions[] = {".npy", ".npz", ".png", ".jpg", ".jpeg", ".bin", ".spv"};
    return std::ranges::count(extensions, extensionOf(path)) > 0;
}

} // namespace

bool EditorArea::succeeded(const Result<>& result)
{
    if (!result)
        m_notice->tell(result.error());
    return result.has_value();
}

Result<Document*> EditorArea::open(const std::string& path, Tab tab)
{
    Document* document = find(path);
    if (!document)
        return add(path, CLYDE_TRY(readFile(absolutePath(path))), {}, tab);
    if (tab == Tab::Front)
        setCurrent(document);
    return document;
}

Result<Document*> EditorArea::openOrDraft(const std::string& path, std::string_view text, Tab tab)
{
    if (find(path))
        return open(path, tab);
    return add(path, CLYDE_TRY(readIfExists(path)), text, tab);
}

std::string EditorArea::unusedUntitledPath(const std::string& name) const
{
    QDir().mkpath(QString::fromStdString(Document::untitledFolder()));
    const std::size_t dot = std::min(name.find('.'), name.size());
    std::string path = resolvePath(Document::untitledFolder(), name);
    for (int number = 2; find(path) || find(experimentPathFor(path)); ++number)
        path = resolvePath(Document::untitledFolder(),
                           fmt::format("{}-{}{}", name.substr(0, dot), number, name.substr(dot)));
    return path;
}

Document* EditorArea::newKernel()
{
    return add(unusedUntitledPath("untitled.cl"), {}, starterKernel, Tab::Front);
}

Document* EditorArea::openForUser(const std::string& path)
{
    // Two tabs on one file, through a link, would each undo the other's saves.
    const std::vector<Document*> all = documents();
    const auto same = std::ranges::find_if(all, [&path](const Document* document) {
        std::error_code missing;
        return std::filesystem::equivalent(document->path(), path, missing);
    });
    const Result<Document*> opened =
        isBinaryData(path)
            ? fail("'{}' is not text. To use it as data, drop it on one of the kernel's arguments.", fileNameOf(path))
            : open(same == all.end() ? path : (*same)->path());
    if (!succeeded(opened.map([](Document*) {})))
        return nullptr;
    rememberRecentFile(QString::fromStdString(absolutePath(path)));
    return *opened;
}

void EditorArea::promptOpen()
{
    for (const QString& path :
         QFileDialog::getOpenFileNames(this, tr("Open"), folderToBrowse(current()), fileFilters()))
        openForUser(path.toStdString());
}

bool EditorArea::save(Document* document)
{
    if (document->isUntitled())
        return saveAs(document);
    const Result<> result = document->save();
    if (!result && document->hasConflict())
        setCurrent(document);
    else if (!result)
        tellNotSaved(document, result.error());
    return result.has_value();
}

void EditorArea::tellNotSaved(Document* document, const Error& error)
{
    setCurrent(document);
    document->notice()->tell(Severity::Error,
                             tr("Not saved: %1. Your text is still here.").arg(QString::fromStdString(error.message)),
                             {{tr("Save &As…"), [this, document] { saveAs(document); }}});
}

bool EditorArea::saveAs(Document* document)
{
    const QPointer<Document> stillOpen = document;
    const QString folder = folderToBrowse(document);
    QFileDialog dialog(this, tr("Save As"), QFileInfo(folder).isWritable() ? folder : QDir::homePath(), fileFilters());
    dialog.setAcceptMode(QFileDialog::AcceptSave);
    dialog.setDefaultSuffix(QFileInfo(document->name()).suffix());
    dialog.selectFile(document->name());
    if (dialog.exec() != QDialog::Accepted || !stillOpen)
        return false;

    const std::string path = dialog.selectedFiles().constFirst().toStdString();
    Document* other = find(path) == document ? nullptr : find(path);
    Result<> result;
    if (other && other->isModified())
        result = fail("'{}' is open with unsaved edits, so save or close it first", fileNameOf(path));
    else if (other)
        discard(other);
    if (result)
        result = document->saveAs(path);
    if (!result) {
        tellNotSaved(document, result.error());
        return false;
    }
    rememberRecentFile(QString::fromStdString(path));
    return true;
}

bool EditorArea::saveAll()
{
    bool savedAll = true;
    for (Document* document : documents()) {
        // Saving one document may close another, such as the draft that went with its old name.
        if (std::ranges::count(documents(), document) > 0 && document->isModified() && !save(document))
            savedAll = false;
    }
    return savedAll;
}

bool EditorArea::offerToSave(const std::vector<Document*>& candidates)
{
    QStringList names;
    for (const Document* document : candidates)
        if (document->isModified())
            names << document->name();
    if (names.isEmpty())
        return true;
    QMessageBox question(QMessageBox::Question, tr("Unsaved Changes"),
                         tr("Save the changes to %1?").arg(names.join(", ")),
                         QMessageBox::Save | QMessageBox::Discard | QMessageBox::Cancel, this);
    question.setTextFormat(Qt::PlainText);
    question.button(QMessageBox::Discard)->setText(tr("&Don't Save"));
    question.setDefaultButton(QMessageBox::Save);
    const int answer = question.exec();
    if (answer != QMessageBox::Save)
        return answer == QMessageBox::Discard;
    return candidates.size() == 1 ? save(candidates.front()) : saveAll();
}

bool EditorArea::closeTab(Document* document)
{
    const QPointer<Document> first = document;
    const QPointer<Document> partner = sharerOfTab(document);
    if (!partner)
        return closeDocument(document);
    if (!offerToSave({document, partner}))
        return false;
    for (const QPointer<Document>& one : {first, partner})
        if (one)
            discard(one);
    return true;
}

bool EditorArea::closeDocument(Document* document)
{
    if (!offerToSave({document}))
        return false;
    discard(document);
    return true;
}

bool EditorArea::confirmQuit()
{
    if (!offerToSave(documents()))
        return false;
    m_recovery->clear();
    return true;
}

std::vector<Document*> EditorArea::restoreUnsaved()
{
    std::vector<Document*> restored;
    const QStringList damaged = m_recovery->adopt([&](const Recovery::Unsaved& unsaved) {
        Document* document = openOrDraft(unsaved.path, {}).value_or(nullptr);
        if (document && (!document->isModified() || document->text() == unsaved.text)) {
            document->restore(unsaved.text, unsaved.diskHash);
        } else {
            // Its file cannot be read, or other unsaved text already stands for it.
            document = add(unusedUntitledPath("recovered-" + fileNameOf(unsaved.path)), {}, {}, Tab::Front);
            document->restore(unsaved.text, {});
        }
        restored.push_back(document);
    });
    const auto openDamaged = [this, damaged] {
        for (const QString& path : damaged)
            openForUser(path.toStdString());
    };
    if (!damaged.isEmpty())
        m_notice->tell(Severity::Warning,
                       tr("A copy of unsaved text is damaged. What is left of it is in %1").arg(damaged.join(", ")),
                       {{tr("Open"), openDamaged}});
    return restored;
}

void EditorArea::tellOfRecovery(const QString& failure)
{
    if (!failure.isEmpty()) {
        m_recoveryWarning = tr("Unsaved text would not survive a crash: no copy can be kept in %1 (%2).")
                                .arg(Recovery::folder(), failure);
        m_notice->tell(Severity::Warning, m_recoveryWarning);
    } else {
        m_notice->withdraw(m_recoveryWarning);
    }
}

} // namespace clyde
