#include "gui/project/search_panel.h"

#include "base/units.h"
#include "gui/editor/code_editor.h"
#include "gui/editor/editor_area.h"
#include "gui/project/project_folder.h"
#include "gui/theme/theme.h"
#include "gui/widgets/controls.h"
#include "gui/widgets/pages.h"
#include "gui/widgets/rows_table.h"

#include <QBoxLayout>
#include <QCheckBox>
#include <QHeaderView>
#include <QLineEdit>

namespace clyde {

SearchPanel::SearchPanel(EditorArea& editors, const ProjectFolder& folder)
    : m_editors(editors), m_folder(folder), m_text(new QLineEdit), m_matchesCase(new QCheckBox(tr("Match case"))),
      m_isWord(new QCheckBox(tr("Whole words"))), m_isPattern(new QCheckBox(tr("Regular expression"))),
      m_summary(makeLabel("searchSummary", {8, 0, 8, 2})),
      m_rows(new RowsTable(tr("Matches"), {{tr("Place")}, {tr("Line")}}, 1))
{
    m_text->setAccessibleName(tr("Find in files"));
    m_text->setPlaceholderText(tr("Find in the folder's files"));
    m_rows->setObjectName("searchResults");
    m_rows->horizontalHeader()->hide();
    setTextColour(m_summary, Colour::Muted);
    auto* bar = new QHBoxLayout;
    bar->setContentsMargins(6, 4, 6, 4);
    bar->setSpacing(8);
    bar->addWidget(m_text, 1);
    for (QCheckBox* box : {m_matchesCase, m_isWord, m_isPattern}) {
        bar->addWidget(box);
        connect(box, &QCheckBox::toggled, this, &SearchPanel::search);
    }
    stackParts(this, {{bar}, {m_summary}, {m_rows, 1}});
    connect(m_text, &QLineEdit::textEdited, this, &SearchPanel::search);
    connect(m_text, &QLineEdit::returnPressed, this, &SearchPanel::search);
    for (const auto signal : {&RowsTable::clicked, &RowsTable::activated})
        connect(m_rows, signal, this,
                [this](const QModelIndex& row) { m_editors.showLocation(m_found.at(row.row()).place); });
}

void SearchPanel::start()
{
    if (const Document* document = m_editors.current(); document && document->editor()->selection().size() > 0)
        m_text->setText(QString::fromStdString(document->editor()->bytes(document->editor()->selection()))
                            .section('\n', 0, 0)
                            .trimmed());
    m_text->selectAll();
    m_text->setFocus();
    search();
}

void SearchPanel::search()
{
    const QString core = m_isPattern->isChecked() ? m_text->text() : QRegularExpression::escape(m_text->text());
    const QRegularExpression pattern(m_isWord->isChecked() ? "(?<!\\w)(?:" + core + ")(?!\\w)" : core,
                                     m_matchesCase->isChecked() ? QRegularExpression::NoPatternOption
                                                                : QRegularExpression::CaseInsensitiveOption);
    m_searching.cancel();
    if (m_folder.path().empty())
        return present(tr("Choose a folder with File > Open Folder."), {});
    const QString place = QString::fromStdString(m_folder.path());
    if (core.isEmpty() || !pattern.isValid())
        return present(core.isEmpty() ? tr("In %1").arg(place)
                                      : tr("Not a regular expression: %1").arg(pattern.errorString()),
                       {});
    m_searching.start([this, pattern, place, unsaved = m_editors.overlay()](const std::stop_token& stop) {
        const std::vector<std::string> files = filesBelow(place.toStdString(), stop);
        std::vector<FoundText> found = searchFiles(files, unsaved, pattern, stop);
        const bool isCut = found.size() >= mostMatchesListed || files.size() >= mostFilesListed;
        const QString summary =
            (isCut ? tr("The first %1 in %2") : tr("%1 in %2")).arg(formatCount(found.size(), "line").c_str(), place);
        return [this, summary, found = std::move(found)] { present(summary, found); };
    });
}

void SearchPanel::showReferences(const QString& name, const std::vector<SourceLocation>& places)
{
    m_searching.cancel();
    m_searching.start([this, name, places, unsaved = m_editors.overlay()](const std::stop_token&) {
        return [this, name, found = withLines(places, unsaved)] {
            present(tr("%1 to %2").arg(formatCount(found.size(), "reference").c_str(), name), found);
        };
    });
}

void SearchPanel::present(const QString& summary, std::vector<FoundText> found)
{
    m_summary->setText(summary);
    m_found = std::move(found);
    // The folder may change with the tab, and the names must not.
    QStringList places;
    for (const FoundText& one : m_found)
        places << m_folder.nameOf(one.place.file) + ':' + QString::number(one.place.line);
    m_rows->setRows(m_found.size(), [this, places](int row, int column) {
        return column == 1 ? RowsTable::Cell{m_found.at(row).line} : RowsTable::Cell{places.at(row), Colour::Muted};
    });
}

} // namespace clyde
