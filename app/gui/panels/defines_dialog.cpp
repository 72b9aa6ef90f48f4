#include "gui/panels/defines_dialog.h"

#include "base/text.h"
#include "gui/theme/theme.h"
#include "gui/widgets/controls.h"

#include <QDialogButtonBox>
#include <QGridLayout>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>
#include <QScrollArea>

namespace clyde {
namespace {

QLabel* makeFirstUse(const Report& report, const SourceLocation& place)
{
    constexpr int widestInCharacters = 58;
    auto* label = new QLabel;
    label->setTextFormat(Qt::PlainText);
    label->setFont(monospaceFont());
    setTextColour(label, Colour::Muted);
    if (const SourceFile* file = report.source ? report.source->source.findFile(place.file) : nullptr) {
        const QString use = QString::fromStdString(fmt::format("{}:{}: {}", fileNameOf(place.file), place.line,
                                                               trimmed(LineIndex(file->written()).line(place.line))));
        const QFontMetrics metrics = label->fontMetrics();
        label->setText(
            metrics.elidedText(use.simplified(), Qt::ElideRight, widestInCharacters * metrics.averageCharWidth()));
    }
    return label;
}

} // namespace

DefinesDialog::DefinesDialog(const Report& failed, const std::vector<Define>& given, QWidget* parent) : QDialog(parent)
{
    constexpr int tallestList = 420;
    setWindowTitle(tr("Fill In Defines"));
    for (const Define& define : given)
        m_fields.emplace_back(MissingDefine{define.name}, new QLineEdit(QString::fromStdString(define.value)));
    for (const MissingDefine& missing : failed.missingDefines)
        if (std::ranges::count(given, missing.name, &Define::name) == 0)
            m_fields.emplace_back(missing, new QLineEdit);

    auto* rows = new QWidget;
    auto* grid = new QGridLayout(rows);
    grid->setContentsMargins({});
    grid->setAlignment(Qt::AlignTop);
    grid->setColumnStretch(1, 1);
    for (int row = 0; const auto& [missing, field] : m_fields) {
        auto* name = new QLabel(QString::fromStdString(missing.name));
        name->setBuddy(field);
        field->setAccessibleName(name->text());
        field->setPlaceholderText(QString::fromStdString(missing.role));
        field->setMinimumWidth(22 * fontMetrics().averageCharWidth());
        grid->addWidget(name, row, 0);
        grid->addWidget(field, row, 1);
        grid->addWidget(makeFirstUse(failed, missing.location), row++, 2);
    }
    auto* list = new QScrollArea;
    list->setFrameShape(QFrame::NoFrame);
    list->setFocusPolicy(Qt::NoFocus);
    list->setWidgetResizable(true);
    list->setWidget(rows);
    list->setMinimumSize(rows->sizeHint().width() + style()->pixelMetric(QStyle::PM_ScrollBarExtent),
                         std::min(rows->sizeHint().height(), tallestList));

    QLabel* introduction = makeLabel();
    introduction->setText(
        tr("Give the values that this program's host would pass with -D. They go into the experiment's "
           "[defines]. A field that stays empty defines nothing; write /**/ for an empty macro."));
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Cancel);
    QPushButton* build = buttons->addButton(tr("&Build"), QDialogButtonBox::AcceptRole);
    auto* layout = new QVBoxLayout(this);
    layout->addWidget(introduction);
    layout->addWidget(list, 1);
    layout->addWidget(buttons);
    build->setDefault(true);
    connect(buttons, &QDialogButtonBox::accepted, this, &QDialog::accept);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    if (!m_fields.empty())
        m_fields[given.size() < m_fields.size() ? given.size() : 0].second->setFocus();
}

std::vector<Define> DefinesDialog::defines() const
{
    std::vector<Define> filled;
    for (const auto& [missing, field] : m_fields)
        if (const QString value = field->text().trimmed(); !value.isEmpty())
            filled.push_back({missing.name, value.toStdString()});
    return filled;
}

} // namespace clyde
