#include "gui/welcome/welcome_page.h"

#include "gui/course/course.h"
#include "gui/editor/editor_area.h"
#include "gui/editor/notice_bar.h"
#include "gui/editor/presentation.h"
#include "gui/editor/recent_files.h"
#include "gui/forms/controls.h"
#include "gui/shell/examples.h"
#include "gui/shell/open_files.h"
#include "gui/theme/accent_button.h"
#include "gui/theme/theme.h"
#include "gui/welcome/kernel_templates.h"
#include "gui/welcome/tiles.h"

#include <QApplication>
#include <QDir>
#include <QKeyEvent>
#include <QMainWindow>
#include <QMenuBar>

namespace clyde {
namespace {

constexpr int mostRecentTiles = 6;

QLabel* makeTitle(const QString& text, double scale)
{
    QLabel* label = makeNote(text, Colour::Text);
    QFont font = label->font();
    font.setPointSizeF(font.pointSizeF() * scale);
    font.setBold(true);
    label->setFont(font);
    label->setWordWrap(false);
    label->setMinimumWidth(0);
    return label;
}

/// A heading with a remark after it, and buttons at the far end.
QLayout* makeSectionHead(const QString& title, const QString& remark, const QList<QPushButton*>& buttons = {})
{
    auto* row = new QHBoxLayout;
    row->setContentsMargins(5, 0, 0, 6);
    row->setSpacing(10);
    row->addStrut(28);
    row->addWidget(makeTitle(title, 1.25));
    row->addWidget(new Caption({}, remark), 1);
    for (QPushButton* button : buttons) {
        button->setAutoDefault(true);
        row->addWidget(button);
    }
    return row;
}

QString withTilde(QString path)
{
    const QString home = QDir::homePath();
    return (path + '/').startsWith(home + '/') ? path.replace(0, home.size(), "~") : path;
}

} // namespace

WelcomePage::WelcomePage(QMainWindow& window, EditorArea& editors, Course& course)
    : QScrollArea(&window), m_window(window), m_editors(editors), m_course(course)
{
    setAccessibleName(tr("Welcome"));
    setFrameShape(NoFrame);
    setWidgetResizable(true);
    setAutoFillBackground(true);
    window.installEventFilter(this);
    editors.notice()->installEventFilter(this);
    connect(qApp, &QApplication::focusChanged, this, [this](const QWidget*, const QWidget* now) {
        if (now && now->window() == &m_window && now != m_window.menuBar() && !isAncestorOf(now))
            hide();
    });
    connect(&Theme::instance(), &Theme::changed, this, [this] {
        if (isVisible())
            present();
    });
}

void WelcomePage::present()
{
    const int unit = fontMetrics().height();
    setFocus();
    auto* sheet = new QWidget;
    sheet->setMaximumWidth(94 * unit);
    auto* right = new QVBoxLayout;
    right->addLayout(makeGallery());
    right->addSpacing(unit * 3 / 2);
    right->addLayout(makeCourse());
    right->addStretch();
    auto* columns = new QHBoxLayout;
    columns->addWidget(makeStartColumn());
    columns->addSpacing(2 * unit);
    columns->addLayout(right, 1);
    auto* layout = new QVBoxLayout(sheet);
    layout->setContentsMargins(2 * unit, 2 * unit, 2 * unit, unit);
    layout->setSpacing(0);
    layout->addLayout(makeHeader());
    layout->addSpacing(unit * 3 / 2);
    layout->addLayout(columns, 1);

    setAlignment(Qt::AlignHCenter);
    setWidget(sheet);
    cover();
    show();
    raise();
    setFocus();
}

void WelcomePage::dismiss()
{
    if (isHidden())
        return;
    m_editors.setFocus();
    hide();
}

QLayout* WelcomePage::makeHeader()
{
    auto* logo = new QLabel;
    logo->setPixmap(icon("logo").pixmap(QSize(1, 1) * fontMetrics().height() * 3.6, devicePixelRatio()));
    auto* words = new QVBoxLayout;
    words->addWidget(makeTitle("Clyde", 2.2));
    words->addWidget(makeNote(tr("Write an OpenCL kernel, press Run, and see its data, its time and its mistakes.")));
    const Document* document = m_editors.current();
    auto* back = new QPushButton(
        icon("left"), document ? tr("Back to %1 (Esc)").arg(asLabel(fileNameOf(document->path()))) : tr("Close (Esc)"));
    back->setAutoDefault(true);
    connect(back, &QPushButton::clicked, this, &WelcomePage::dismiss);

    auto* row = new QHBoxLayout;
    row->setContentsMargins(5, 0, 0, 0);
    row->addWidget(logo);
    row->addSpacing(fontMetrics().height());
    row->addLayout(words, 1);
    row->addWidget(back);
    return row;
}

QWidget* WelcomePage::makeStartColumn()
{
    auto* column = new QWidget;
    column->setFixedWidth(21 * fontMetrics().height());
    auto* layout = new QVBoxLayout(column);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    layout->addLayout(makeSectionHead(tr("New kernel"), {}));
    for (const KernelTemplate& start : kernelTemplates()) {
        auto* tile = new RowTile(start.icon, tr(start.title), tr(start.summary));
        connect(tile, &Tile::clicked, this, [this, &start] { startFromTemplate(m_editors, start); });
        layout->addWidget(tile);
    }

    auto* open = new QPushButton(icon("open"), tr("Open…"));
    connect(open, &QPushButton::clicked, &m_editors, &EditorArea::promptOpen);
    layout->addSpacing(fontMetrics().height());
    layout->addLayout(makeSectionHead(tr("Recent"), {}, {open}));
    const QStringList recent = recentFiles().mid(0, mostRecentTiles);
    for (const QString& path : recent) {
        const QFileInfo file(path);
        auto* tile =
            new RowTile(file.suffix() == "toml" ? "settings" : "code", file.fileName(), withTilde(file.path()));
        tile->setToolTip(asRichText(path));
        connect(tile, &Tile::clicked, this, [this, path] { m_editors.openForUser(path.toStdString()); });
        layout->addWidget(tile);
    }
    if (recent.isEmpty())
        layout->addWidget(makeNote(tr("Files that you open appear here.")));
    layout->addStretch();
    return column;
}

QLayout* WelcomePage::makeGallery()
{
    QList<Tile*> tiles;
    for (const Example& example : bundledExamples()) {
        tiles << new PictureTile(":/thumbnails/" + example.name + ".png", example.title, example.summary);
        connect(tiles.back(), &Tile::clicked, this, [this, name = example.name] { openExample(m_editors, name); });
    }
    auto* section = new QVBoxLayout;
    section->addLayout(makeSectionHead(tr("Examples"), tr("Each opens as your own copy, ready to run")));
    section->addWidget(new TileGrid(tiles, 12));
    return section;
}

QLayout* WelcomePage::makeCourse()
{
    const std::vector<LessonStanding> lessons = m_course.bundledLessons();
    const std::size_t next = nextLessonOf(lessons);
    QList<Tile*> tiles;
    for (std::size_t index = 0; index < lessons.size(); ++index) {
        using State = LessonTile::State;
        tiles << new LessonTile(int(index + 1), lessons[index].title,
                                lessons[index].isDone ? State::Done
                                : index == next       ? State::Next
                                                      : State::Ahead);
        connect(tiles.back(), &Tile::clicked, &m_course,
                [this, folder = lessons[index].folder] { m_course.openLesson(folder); });
    }
    const auto done = std::ranges::count(lessons, true, &LessonStanding::isDone);
    auto* openFolder = new QPushButton(icon("folder"), tr("Open Lesson Folder…"));
    connect(openFolder, &QPushButton::clicked, &m_course, &Course::promptForFolder);
    auto* resume = new AccentButton("lesson", done == 0 ? tr("Start the Course") : tr("Continue the Course"));
    connect(resume, &QPushButton::clicked, &m_course, &Course::resume);

    auto* section = new QVBoxLayout;
    section->addLayout(makeSectionHead(tr("Learn OpenCL"),
                                       done == 0 ? tr("%1 lessons; no GPU needed").arg(lessons.size())
                                                 : tr("%1 of %2 lessons done").arg(done).arg(lessons.size()),
                                       {openFolder, resume}));
    section->addWidget(new TileGrid(tiles, 2));
    return section;
}

void WelcomePage::cover()
{
    setGeometry(m_window.rect().adjusted(0, m_window.menuBar()->height(), 0, 0));
}

/// A notice tells why something did not open, and must be seen.
bool WelcomePage::eventFilter(QObject* watched, QEvent* event)
{
    if (watched == &m_window && event->type() == QEvent::Resize)
        cover();
    if (watched == m_editors.notice() && event->type() == QEvent::Show)
        dismiss();
    return QScrollArea::eventFilter(watched, event);
}

void WelcomePage::keyPressEvent(QKeyEvent* event)
{
    if (event->key() == Qt::Key_Escape)
        dismiss();
    else
        QScrollArea::keyPressEvent(event);
}

/// Tab goes round the page, and never to what it covers.
bool WelcomePage::focusNextPrevChild(bool next)
{
    const QList<QAbstractButton*> buttons = widget()->findChildren<QAbstractButton*>();
    const qsizetype at = buttons.indexOf(QApplication::focusWidget());
    QWidget* target = buttons[next ? (at + 1) % buttons.size() : (at > 0 ? at : buttons.size()) - 1];
    target->setFocus(next ? Qt::TabFocusReason : Qt::BacktabFocusReason);
    ensureWidgetVisible(target);
    return true;
}

} // namespace clyde
