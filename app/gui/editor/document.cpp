#include "gui/editor/document.h"

#include "base/hash.h"
#include "base/text.h"
#include "gui/editor/code_editor.h"
#include "gui/editor/highlighting.h"
#include "gui/editor/notice_bar.h"
#include "system/files.h"

#include <QBoxLayout>
#include <QStandardPaths>

#include <filesystem>

namespace clyde {

Result<std::optional<std::string>> readIfExists(const std::string& path)
{
    std::error_code ignored;
    if (std::filesystem::status(path, ignored).type() == std::filesystem::file_type::not_found)
        return std::nullopt;
    return CLYDE_TRY(readFile(path));
}

Document::Document(std::string path, const std::optional<std::string>& diskBytes, QWidget* parent)
    : QWidget(parent), m_path(std::move(path)), m_editor(new CodeEditor), m_notice(new NoticeBar)
{
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    layout->addWidget(m_notice);
    layout->addWidget(m_editor, 1);
    setFocusProxy(m_editor);

    m_editor->setLanguage(languageOf(m_path));
    m_editor->setAccessibleName(name());
    if (diskBytes) {
        m_editor->load(withoutBom(*diskBytes));
        m_hasBom = m_editor->length() != diskBytes->size();
        m_diskHash = hashHex(*diskBytes);
    }
    m_hostHighlighter.update(*m_editor, m_path);
    connect(m_editor, &CodeEditor::textChanged, this, [this] {
        m_hostHighlighter.update(*m_editor, m_path);
        emit textChanged();
    });
    connect(m_editor, &CodeEditor::editedChanged, this, &Document::stateChanged);
}

QString Document::name() const
{
    return QString::fromStdString(fileNameOf(m_path));
}

std::string Document::text() const
{
    return std::string(m_editor->bytes());
}

void Document::replaceText(std::string_view text, const QString& gesture)
{
    m_editor->replaceText(text, gesture);
}

void Document::setDraft(std::string_view text)
{
    m_editor->load(text);
}

void Document::undo()
{
    m_editor->undo();
}

void Document::redo()
{
    m_editor->redo();
}

bool Document::isModified() const
{
    return m_editor->isEdited() || m_isOnlyCopy || m_hasConflict;
}

bool Document::isUntitled() const
{
    return folderOf(m_path) == untitledFolder();
}

std::string Document::untitledFolder()
{
    return resolvePath(QStandardPaths::writableLocation(QStandardPaths::AppLocalDataLocation).toStdString(),
                       "untitled");
}

std::string Document::fileBytes() const
{
    return std::string(m_hasBom ? "\xEF\xBB\xBF" : "").append(m_editor->bytes());
}

Result<> Document::save()
{
    const std::optional<std::string> diskBytes = CLYDE_TRY(readIfExists(m_path));
    if (diskBytes && hashHex(*diskBytes) != m_diskHash) {
        checkDisk();
        if (m_hasConflict)
            return fail("'{}' was not saved, because it has also changed on disk", fileNameOf(m_path));
    }
    // Saving a kernel also saves its experiment, even where the kernel cannot be written and need not be.
    const std::string bytes = fileBytes();
    if (diskBytes != bytes)
        CLYDE_TRY(writeFile(m_path, bytes));
    settle(bytes);
    emit saved();
    return {};
}

Result<> Document::saveAs(const std::string& path)
{
    const std::string bytes = fileBytes();
    CLYDE_TRY(writeFile(absolutePath(path), bytes));
    const std::string oldPath = std::exchange(m_path, absolutePath(path));
    settle(bytes);
    if (oldPath != m_path) {
        m_editor->setLanguage(languageOf(m_path));
        m_hostHighlighter.update(*m_editor, m_path);
        m_editor->setAccessibleName(name());
        emit renamed(oldPath);
    }
    emit saved();
    return {};
}

void Document::checkDisk()
{
    const auto disk = readIfExists(m_path);
    if (!disk)
        return; // A save will say why the file cannot be read.
    if (!*disk)
        return noteDeletion();
    const std::string& bytes = **disk;
    if (hashHex(bytes) == m_diskHash) {
        if (std::exchange(m_hasConflict, false)) {
            m_notice->hide();
            emit stateChanged();
        }
    } else if (m_editor->isEdited() && bytes != fileBytes()) {
        offerChoice(bytes);
    } else {
        reload(bytes);
    }
}

void Document::noteDeletion()
{
    if (!existsOnDisk() && !m_hasConflict)
        return;
    m_diskHash.clear();
    m_isOnlyCopy = true;
    m_hasConflict = false;
    m_notice->tell(Severity::Warning, tr("%1 was deleted or moved on disk. Its text is still here.").arg(name()),
                   {{tr("Save &Again"), [this] { emit saveAsked(); }}});
    emit stateChanged();
}

/// As an undo step, so that the text it replaces can be had back.
void Document::reload(std::string_view diskBytes)
{
    m_hasBom = withoutBom(diskBytes).size() != diskBytes.size();
    m_editor->replaceText(withoutBom(diskBytes));
    m_editor->adoptConventions();
    settle(diskBytes);
}

void Document::offerChoice(const std::string& diskBytes)
{
    std::string hash = hashHex(diskBytes);
    if (m_hasConflict && hash == m_conflictHash && !m_notice->isHidden())
        return;
    m_hasConflict = true;
    m_conflictHash = std::move(hash);
    const auto keepMine = [this] {
        m_diskHash = m_conflictHash;
        m_hasConflict = false;
        m_isOnlyCopy = true;
        emit saveAsked();
    };
    const auto takeTheirs = [this, diskBytes] {
        reload(diskBytes);
        checkDisk();
    };
    m_notice->tell(Severity::Warning, tr("%1 has changed on disk, and has unsaved edits here.").arg(name()),
                   {{tr("Load from &Disk"), takeTheirs}, {tr("&Overwrite with Mine"), keepMine}});
    emit stateChanged();
}

void Document::settle(std::string_view diskBytes)
{
    m_diskHash = hashHex(diskBytes);
    m_hasConflict = m_isOnlyCopy = false;
    m_editor->markUnedited();
    m_notice->hide();
    emit stateChanged();
}

void Document::restore(std::string_view text, const std::string& diskHash)
{
    m_editor->replaceText(text);
    m_editor->adoptConventions();
    m_diskHash = diskHash;
    if (m_editor->isEdited())
        m_notice->tell(Severity::Note, tr("This unsaved text was recovered. Save it to keep it, or undo to drop it."));
    checkDisk();
}

} // namespace clyde
