#include "gui/course/course.h"

#include "gui/editor/editor_area.h"
#include "gui/editor/notice_bar.h"
#include "gui/editor/recent_files.h"
#include "gui/shell/examples.h"
#include "gui/shell/workbench_context.h"

#include <QFileDialog>
#include <QMessageBox>
#include <QPushButton>

namespace clyde {
namespace {

std::vector<LessonStanding> standingsOf(const std::vector<Lesson>& lessons)
{
    std::vector<LessonStanding> standings;
    standings.reserve(lessons.size());
    for (const Lesson& lesson : lessons)
        standings.push_back(
            {lesson.folder, QString::fromStdString(lesson.title), StudentWork(lesson).progress().isPassed});
    return standings;
}

/// Such as that of the first start. The lesson leaves little room for tabs.
void closeUntouchedExamples(EditorArea& editors)
{
    std::vector<Document*> examples = editors.documents();
    std::erase_if(examples, [folder = exampleCopiesFolder().toStdString()](const Document* open) {
        return !open->path().starts_with(folder);
    });
    if (std::ranges::none_of(examples, &Document::isModified))
        for (Document* example : examples)
            editors.discard(example);
}

} // namespace

std::size_t nextLessonOf(const std::vector<LessonStanding>& lessons)
{
    auto next = std::find_if(lessons.rbegin(), lessons.rend(), std::mem_fn(&LessonStanding::isDone)).base();
    if (next == lessons.end())
        next = std::ranges::find(lessons, false, &LessonStanding::isDone);
    return next == lessons.end() ? 0 : next - lessons.begin();
}

Course::Course(EditorArea& editors, WorkbenchContext& context)
    : QObject(&context), m_editors(editors), m_context(context)
{
    connect(&context, &WorkbenchContext::activeChanged, this, &Course::followExperiment);
}

std::vector<LessonStanding> Course::bundledLessons() const
{
    return standingsOf(readCourse(bundledCourseFolder()).value_or(std::vector<Lesson>()));
}

std::size_t Course::position() const
{
    return std::ranges::find(m_lessons, m_work->lesson().folder, &LessonStanding::folder) - m_lessons.begin();
}

void Course::followExperiment()
{
    const std::string path = m_context.experimentPath();
    std::optional<StudentWork> work = path.empty() ? std::nullopt : StudentWork::owning(path);
    if (!work && !m_work)
        return;
    if (m_work && (!work || work->folder() != m_work->folder()))
        save(*m_work);
    m_work = std::move(work);
    m_lessons.clear();
    if (m_work) {
        const Lesson& lesson = m_work->lesson();
        m_lessons = standingsOf(readCourse(folderOf(lesson.folder)).value_or(std::vector<Lesson>()));
        if (position() == m_lessons.size())
            m_lessons = standingsOf({lesson});
    }
    emit lessonChanged();
}

void Course::openLesson(const std::string& folder)
{
    const Result<std::vector<Lesson>> lessons = readCourse(folder);
    if (!lessons)
        return tell(lessons.error());
    const StudentWork work(lessons->at(nextLessonOf(standingsOf(*lessons))));
    if (const Result<> started = work.start(); !started)
        return tell(started.error());

    const std::optional<StudentWork> left = m_work && m_work->folder() != work.folder() ? m_work : std::nullopt;
    const bool mayClose = left && save(*left);
    if (const auto opened = m_editors.open(work.kernelPath()); !opened)
        return tell(opened.error());
    // The welcome page lists the bundled lessons anyway.
    if (folderOf(work.lesson().folder) != bundledCourseFolder())
        rememberRecentFile(QString::fromStdString(work.kernelPath()));
    closeUntouchedExamples(m_editors);
    if (mayClose)
        for (Document* document : documentsOf(*left))
            m_editors.discard(document);
    emit lessonOpened();
}

void Course::promptForFolder()
{
    auto* dialog = new QFileDialog(m_editors.window(), tr("Open a Lesson, or a Folder of Lessons"), QDir::homePath());
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setFileMode(QFileDialog::Directory);
    connect(
        dialog, &QFileDialog::fileSelected, this, [this](const QString& path) { openLesson(path.toStdString()); },
        Qt::QueuedConnection);
    dialog->open();
}

void Course::askToReset()
{
    auto* question = new QMessageBox(QMessageBox::Question, tr("Reset Lesson"),
                                     tr("Start “%1” again?").arg(QString::fromStdString(m_work->lesson().title)),
                                     QMessageBox::Cancel, m_editors.window());
    question->setAttribute(Qt::WA_DeleteOnClose);
    question->setTextFormat(Qt::PlainText);
    question->setInformativeText(tr("The kernel and its experiment go back to how they began. "
                                    "A copy of what you wrote is kept."));
    connect(
        question->addButton(tr("&Reset"), QMessageBox::DestructiveRole), &QPushButton::clicked, this,
        [this, work = *m_work] { reset(work); }, Qt::QueuedConnection);
    question->setDefaultButton(QMessageBox::Cancel);
    question->open();
}

void Course::reset(const StudentWork& work)
{
    if (!save(work))
        return;
    const Result<std::string> kept = work.reset();
    if (!kept)
        return tell(kept.error());
    for (Document* document : documentsOf(work))
        document->checkDisk();
    followExperiment();
    if (!kept->empty())
        m_editors.notice()->tell(Severity::Note, tr("Your earlier work is in %1").arg(QString::fromStdString(*kept)));
}

bool Course::hasHintLeft() const
{
    return m_work && m_work->progress().hintsShown < m_work->lesson().hints.size();
}

void Course::showNextHint()
{
    if (const Result<> noted = m_work->showNextHint(); !noted)
        tell(noted.error());
    emit progressChanged();
}

void Course::notePass()
{
    save(*m_work);
    m_lessons[position()].isDone = true;
    emit progressChanged();
}

std::vector<Document*> Course::documentsOf(const StudentWork& work) const
{
    std::vector<Document*> documents = m_editors.documents();
    std::erase_if(documents, [&work](const Document* open) { return !open->path().starts_with(work.folder() + '/'); });
    return documents;
}

bool Course::save(const StudentWork& work)
{
    return std::ranges::all_of(documentsOf(work),
                               [this](Document* open) { return !open->isModified() || m_editors.save(open); });
}

void Course::tell(const Error& error)
{
    const SourceLocation& at = error.location;
    const std::string place = at.file.empty() ? "" : at.file + (at.line > 0 ? fmt::format(":{}: ", at.line) : ": ");
    m_editors.notice()->tell(
        Severity::Error, QString::fromStdString(fmt::format("{}{}\n{}", place, error.message, error.help)).trimmed());
}

} // namespace clyde
