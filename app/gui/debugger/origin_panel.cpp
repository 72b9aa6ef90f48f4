#include "gui/debugger/origin_panel.h"

#include "gui/debugger/debugger.h"
#include "gui/debugger/wording.h"
#include "gui/theme/theme.h"
#include "gui/widgets/controls.h"
#include "gui/widgets/pages.h"
#include "gui/widgets/rows_table.h"

#include <QBoxLayout>
#include <QPushButton>

namespace clyde {
namespace {

enum ReadColumn { TargetColumn, ValueColumn, LineColumn, FollowColumn };

QLabel* makeWrappedLabel(const char* name)
{
    QLabel* label = makeLabel(name);
    label->setTextInteractionFlags(Qt::TextSelectableByMouse);
    label->setMinimumWidth(60);
    return label;
}

} // namespace

OriginPanel::OriginPanel(Debugger& debugger)
    : m_debugger(debugger), m_chain(makeTabBar("originChain", tr("Values followed so far"))),
      m_answer(makeWrappedLabel("originAnswer")), m_code(makeWrappedLabel("originCode")),
      m_end(makeWrappedLabel("originEnd")), m_show(new QPushButton),
      m_reads(new RowsTable(tr("The reads that fed it, newest first"),
                            {{tr("Made from")}, {tr("Value")}, {tr("Line")}, {}}, ValueColumn))
{
    m_chain->setElideMode(Qt::ElideNone);
    m_reads->setObjectName("originReads");
    m_code->setFont(monospaceFont());
    setTextColour(m_code, Colour::Note);
    setTextColour(m_end, Colour::Muted);

    auto* answer = new QVBoxLayout;
    answer->setContentsMargins(10, 0, 10, 6);
    answer->setSpacing(6);
    answer->addWidget(m_answer);
    answer->addWidget(m_code);
    answer->addWidget(m_end);
    answer->addStretch();
    answer->addWidget(m_show, 0, Qt::AlignLeft);
    auto* body = new QHBoxLayout;
    body->addLayout(answer, 1);
    body->addWidget(m_reads, 1);
    stackParts(this, {{m_chain}, {body, 1}})->setSpacing(4);

    connect(m_chain, &QTabBar::currentChanged, this, [this](int index) { m_debugger.chooseLink(index); });
    connect(m_show, &QPushButton::clicked, this, [this] {
        const OriginLink& link = m_debugger.chain()[m_debugger.chosenLink()];
        link.recording ? m_debugger.chooseLink(m_debugger.chosenLink())
                       : m_debugger.showInEditor(link.provenance.location);
    });
    connect(m_reads, &RowsTable::activated, this, &OriginPanel::follow);
    connect(m_reads, &RowsTable::clicked, this, [this](const QModelIndex& index) {
        if (index.column() == FollowColumn)
            follow(index);
    });
    connect(&debugger, &Debugger::chainChanged, this, &OriginPanel::refresh);
    refresh();
}

void OriginPanel::follow(const QModelIndex& read)
{
    m_debugger.followRead(m_debugger.chain()[m_debugger.chosenLink()].provenance.reads[read.row()]);
}

void OriginPanel::refresh()
{
    const std::vector<OriginLink>& chain = m_debugger.chain();
    if (chain.empty())
        return m_reads->setRows(0, {});
    const QSignalBlocker blocker(m_chain);
    const auto count = static_cast<int>(chain.size());
    while (m_chain->count() > count)
        m_chain->removeTab(count);
    for (int index = 0; index < count; ++index) {
        const QString name = (index > 0 ? "←  " : "") + toQt(chain[index].provenance.target);
        index < m_chain->count() ? m_chain->setTabText(index, name) : void(m_chain->addTab(name));
    }
    m_chain->setCurrentIndex(static_cast<int>(m_debugger.chosenLink()));

    const Provenance& provenance = chain[m_debugger.chosenLink()].provenance;
    const Plan& plan = *m_debugger.report()->plan;
    const std::optional<Error> unset = findUnsetSource(provenance, plan);
    m_answer->setText(toQt(describeProvenance(provenance, plan) + '.' + (unset ? '\n' + unset->message + '.' : "")));
    setTextColour(m_answer, unset ? Colour::Warning : Colour::Text);
    m_code->setText(TracedText(*m_debugger.report()).lineAt(provenance.location));
    m_show->setText(tr("Go to %1").arg(describePlace(provenance.location).replace('&', "&&")));
    m_show->setVisible(provenance.location.line > 0);
    m_end->setText(provenance.source == Provenance::Source::Write
                       ? tr("The trail ends here: no read of memory fed it. Variables shows what that work-item knew.")
                       : tr("The trail ends here."));
    // The way back is among the tabs.
    if (provenance.reads.empty() && m_reads->hasFocus())
        m_chain->setFocus();
    m_end->setVisible(provenance.reads.empty());
    m_reads->setHidden(provenance.reads.empty());
    showReads();
}

void OriginPanel::showReads()
{
    const Provenance& provenance = m_debugger.chain()[m_debugger.chosenLink()].provenance;
    m_reads->setRows(
        provenance.reads.size(), [trace = provenance.trace, reads = provenance.reads](int row, int column) {
            const MemoryAccess& read = trace->accesses[reads[row]];
            switch (column) {
            case TargetColumn:
                return RowsTable::Cell{toQt(describeTarget(*trace, read))};
            case ValueColumn:
                return RowsTable::Cell{toQt(describeValue(*trace, read)), read.isValid ? Colour::Text : Colour::Error};
            case LineColumn:
                return RowsTable::Cell{QString::number(trace->locationOf(read).line), Colour::Muted};
            default:
                return RowsTable::Cell{tr("Follow back"), Colour::Accent};
            }
        });
    m_reads->setCurrentIndex(m_reads->model()->index(0, 0));
}

} // namespace clyde
