#include "gui/project/feature.h"

#include "gui/assist/code_assistant.h"
#include "gui/editor/editor_area.h"
#include "gui/project/project_folder.h"
#include "gui/project/quick_open.h"
#include "gui/project/search_panel.h"
#include "gui/theme/icons.h"
#include "gui/widgets/lazy_page.h"

#include <QDockWidget>
#include <QFileDialog>
#include <QFileSystemModel>
#include <QTreeView>

namespace clyde {
namespace {

class FolderModel : public QFileSystemModel {
public:
    using QFileSystemModel::QFileSystemModel;

    int columnCount(const QModelIndex& /*parent*/) const override { return 1; }

    QVariant data(const QModelIndex& index, int role) const override
    {
        if (role != Qt::DecorationRole)
            return QFileSystemModel::data(index, role);
        const std::string name = fileName(index).toStdString();
        return icon(isDir(index)             ? "folder"
                    : isKernelFile(name)     ? "code"
                    : isExperimentFile(name) ? "settings"
                                             : "file",
                    Colour::Muted);
    }
};

QTreeView* makeFolderTree(EditorArea& editors, const ProjectFolder& folder)
{
    auto* tree = new QTreeView;
    auto* model = new FolderModel(tree);
    tree->setObjectName("folderTree");
    tree->setAccessibleName(QObject::tr("Files"));
    tree->setFrameShape(QFrame::NoFrame);
    tree->setHeaderHidden(true);
    tree->setUniformRowHeights(true);
    tree->setModel(model);
    const auto follow = [tree, model, &folder] {
        tree->setRootIndex(
            model->setRootPath(folder.path().empty() ? QDir::homePath() : QString::fromStdString(folder.path())));
    };
    QObject::connect(&folder, &ProjectFolder::changed, tree, follow);
    follow();
    for (const auto signal : {&QTreeView::clicked, &QTreeView::activated})
        QObject::connect(tree, signal, &editors, [model, &editors](const QModelIndex& row) {
            if (!model->isDir(row))
                editors.openForUser(model->filePath(row).toStdString());
        });
    return tree;
}

} // namespace

void addProject(const WindowParts& parts, const CodeAssistant& assistant)
{
    EditorArea& editors = parts.editors;
    DockLayout& docks = parts.docks;
    auto* folder = new ProjectFolder(editors, &parts.window);
    auto* files = new LazyPage<QTreeView>([&editors, folder] { return makeFolderTree(editors, *folder); });
    auto* search = new LazyPage<SearchPanel>([&editors, folder] { return new SearchPanel(editors, *folder); });
    docks.add("files", QObject::tr("Files"), files, DockLayout::Place::Left, false);
    docks.add("search", QObject::tr("Search"), search, DockLayout::Place::Bottom, false);
    const auto showFiles = [files, &docks, &window = parts.window] {
        const bool wasHidden = files->parentWidget()->isHidden();
        docks.reveal(files);
        if (wasHidden)
            window.resizeDocks({static_cast<QDockWidget*>(files->parentWidget())}, {13 * files->fontMetrics().height()},
                               Qt::Horizontal);
        files->panel().setFocus();
    };

    const ActionGroup opening{parts.menus.file, editors.commands().recent->menuAction()};
    opening.add({"openFolder", "folder", QObject::tr("Open &Folder…")}, files, [folder, showFiles, &editors] {
        const QString chosen =
            QFileDialog::getExistingDirectory(&editors, QObject::tr("Open Folder"), folder->path().c_str());
        if (chosen.isEmpty())
            return;
        folder->open(chosen.toStdString());
        showFiles();
    });
    opening.add({"quickOpen", {}, QObject::tr("Go to F&ile…"), Qt::CTRL | Qt::Key_P}, files,
                [&editors, folder] { new QuickOpen(editors, *folder); });
    ActionGroup{parts.menus.view, parts.menus.panels->menuAction()}.add(
        {"showFiles", {}, QObject::tr("Fo&lder Tree"), Qt::CTRL | Qt::SHIFT | Qt::Key_E}, files,
        [files, showFiles, &docks] { docks.isInFront(files) ? docks.conceal(files) : showFiles(); });
    ActionGroup{parts.menus.edit, editors.commands().goToLine}.add(
        {"findInFiles", {}, QObject::tr("Find &in Files…"), Qt::CTRL | Qt::SHIFT | Qt::Key_F}, search,
        [search, &docks] {
            docks.reveal(search);
            search->panel().start();
        });
    QObject::connect(&assistant, &CodeAssistant::referencesFound, search,
                     [search, &docks](const QString& name, const std::vector<SourceLocation>& places) {
                         docks.reveal(search);
                         search->panel().showReferences(name, places);
                     });
}

} // namespace clyde
