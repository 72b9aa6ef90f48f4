#include "gui/shell/open_files.h"

#include "gui/editor/editor_area.h"
#include "gui/editor/notice_bar.h"
#include "gui/shell/examples.h"

#include <QSettings>

#include <algorithm>

namespace clyde {
namespace {

constexpr auto openFilesKey = "session/files";
constexpr auto currentFileKey = "session/current";
constexpr auto firstExample = "mandelbrot";

void reopenLastSession(EditorArea& editors)
{
    const QSettings settings;
    // Files that have gone since are left out.
    for (const QString& file : settings.value(openFilesKey).toStringList())
        (void)editors.open(file.toStdString(), EditorArea::Tab::Background);
}

} // namespace

void openFirstFiles(EditorArea& editors, const QStringList& files)
{
    if (files.isEmpty())
        reopenLastSession(editors);
    const std::vector<Document*> restored = editors.restoreUnsaved();
    Document* first = nullptr;
    if (files.isEmpty()) {
        first = editors.find(QSettings().value(currentFileKey).toString().toStdString());
        if (!restored.empty() && std::ranges::count(restored, first) == 0)
            first = restored.front();
    }
    for (const QString& file : files) {
        Document* opened = editors.openForUser(absolutePath(file.toStdString()));
        first = first ? first : opened;
    }
    if (first)
        editors.setCurrent(first);
    if (files.isEmpty() && editors.documents().empty())
        openExample(editors, firstExample);
}

void rememberOpenFiles(const EditorArea& editors)
{
    QStringList files;
    for (const Document* document : editors.documents())
        if (document->existsOnDisk())
            files << QString::fromStdString(document->path());
    QSettings settings;
    settings.setValue(openFilesKey, files);
    settings.setValue(currentFileKey, editors.current() ? QString::fromStdString(editors.current()->path()) : "");
}

void openExample(EditorArea& editors, const QString& name)
{
    if (const auto kernel = installExample(name))
        editors.openForUser(kernel->toStdString());
    else
        editors.notice()->tell(kernel.error());
}

} // namespace clyde
