#include "gui/project/quick_open.h"

#include "gui/editor/editor_area.h"
#include "gui/editor/recent_files.h"
#include "gui/project/folder_search.h"
#include "gui/project/project_folder.h"
#include "gui/theme/colours.h"

#include <QLineEdit>
#include <QTreeWidget>

namespace clyde {
namespace {

constexpr int mostFilesOffered = 100;

bool hasInOrder(QStringView text, QStringView letters)
{
    qsizetype at = 0;
    return std::ranges::all_of(
        letters, [&](QChar letter) { return (at = text.indexOf(letter, at, Qt::CaseInsensitive) + 1) > 0; });
}

/// Lower is better; 3 is no match.
int closenessOf(const QString& name, const QString& typed)
{
    const QStringView file = QStringView(name).mid(name.lastIndexOf('/') + 1);
    return !hasInOrder(name, typed)                      ? 3
           : file.startsWith(typed, Qt::CaseInsensitive) ? 0
           : hasInOrder(file, typed)                     ? 1
                                                         : 2;
}

} // namespace

QuickOpen::QuickOpen(EditorArea& editors, const ProjectFolder& folder)
    : FilterPopup(&editors, tr("File name"), tr("Files")), m_editors(editors), m_folder(folder.path())
{
    field().setPlaceholderText(tr("Some letters of a file's name; add :12 for a line"));
    for (const Document* document : editors.documents())
        m_names << folder.nameOf(document->path());
    for (const QString& file : recentFiles())
        m_names << folder.nameOf(file.toStdString());
    m_names.removeDuplicates();
    popUp(320);
    m_listing.start([this, names = m_names, path = m_folder](const std::stop_token& stop) {
        QStringList all = names;
        for (const std::string& file : path.empty() ? std::vector<std::string>() : filesBelow(path, stop))
            all << QString::fromStdString(file.substr(path.size() + (path == "/" ? 0 : 1)));
        all.removeDuplicates();
        return [this, all] {
            m_names = all;
            list().clear();
            fill(field().text());
        };
    });
}

void QuickOpen::fill(const QString& filter)
{
    const QString typed = filter.section(':', 0, 0).remove(' ');
    std::array<QStringList, 4> byCloseness;
    for (const QString& name : std::as_const(m_names))
        byCloseness.at(closenessOf(name, typed)) << name;
    for (const QString& name : (byCloseness[0] + byCloseness[1] + byCloseness[2]).mid(0, mostFilesOffered)) {
        auto* row = new QTreeWidgetItem(&list(), {name.section('/', -1), name.section('/', 0, -2)});
        row->setData(0, Qt::UserRole, name);
        row->setForeground(1, colour(Colour::Muted));
    }
    list().setCurrentItem(list().topLevelItem(0));
    list().resizeColumnToContents(0);
    list().resizeColumnToContents(1);
}

void QuickOpen::pick(const QTreeWidgetItem& row)
{
    if (const Document* opened =
            m_editors.openForUser(resolvePath(m_folder, row.data(0, Qt::UserRole).toString().toStdString())))
        m_editors.showLocation({opened->path(), field().text().section(':', 1, 1).toInt()});
}

} // namespace clyde
