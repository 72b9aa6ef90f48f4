#include "gui/panels/device_dialog.h"

#include "gui/panels/device_picker.h"

#include <QApplication>
#include <QBoxLayout>
#include <QClipboard>
#include <QDialogButtonBox>
#include <QHeaderView>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>
#include <QTreeWidget>

#include <map>

namespace clyde {
namespace {

QString driverProblemsAsHtml(const std::vector<Error>& problems)
{
    QString html;
    for (const Error& problem : problems)
        html += QString("<p style='white-space: pre-wrap'><b>%1</b><br>%2</p>")
                    .arg(QString::fromStdString(problem.message).toHtmlEscaped(),
                         QString::fromStdString(problem.help).toHtmlEscaped());
    return html;
}

bool hasEveryWord(const DeviceProperty& property, const QStringList& words)
{
    const QString text = QString::fromStdString(
        fmt::format("{} {} {} {}", property.group, property.label, property.query, property.value));
    return std::ranges::all_of(words, [&](const QString& word) { return text.contains(word, Qt::CaseInsensitive); });
}

} // namespace

DeviceDialog::DeviceDialog(QWidget* parent)
    : QDialog(parent), m_picker(new DevicePicker), m_problems(new QLabel), m_search(new QLineEdit),
      m_properties(new QTreeWidget), m_use(new QPushButton(tr("&Use This Device")))
{
    setWindowTitle(tr("Devices"));
    resize(860, 600);
    m_problems->setObjectName("driverProblems");
    m_problems->setTextFormat(Qt::RichText);
    m_problems->setWordWrap(true);
    m_problems->setTextInteractionFlags(Qt::TextSelectableByMouse | Qt::TextSelectableByKeyboard);
    m_search->setPlaceholderText(tr("Search properties, such as local memory or fp64"));
    m_search->setAccessibleName(tr("Search properties"));
    m_search->setClearButtonEnabled(true);
    m_properties->setAccessibleName(tr("Device properties"));
    m_properties->setHeaderLabels({tr("Property"), tr("Value"), tr("OpenCL name")});
    m_properties->setWordWrap(true);
    m_properties->setVerticalScrollMode(QAbstractItemView::ScrollPerPixel);
    m_properties->header()->setStretchLastSection(false);
    m_properties->header()->setSectionResizeMode(QHeaderView::ResizeToContents);
    m_properties->header()->setSectionResizeMode(1, QHeaderView::Stretch);

    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Close);
    QPushButton* refresh = buttons->addButton(tr("&Look Again"), QDialogButtonBox::ResetRole);
    refresh->setObjectName("refreshDevices");
    QPushButton* copy = buttons->addButton(tr("C&opy Rows"), QDialogButtonBox::ResetRole);
    buttons->addButton(m_use, QDialogButtonBox::AcceptRole);

    auto* layout = new QVBoxLayout(this);
    for (QWidget* part : std::initializer_list<QWidget*>{m_problems, m_picker, m_search, m_properties, buttons})
        layout->addWidget(part);
    m_search->setFocus();

    connect(m_picker, &DevicePicker::deviceChosen, this, &DeviceDialog::fill);
    connect(m_search, &QLineEdit::textChanged, this, &DeviceDialog::fill);
    connect(refresh, &QPushButton::clicked, this, &DeviceDialog::refreshRequested);
    connect(copy, &QPushButton::clicked, this, &DeviceDialog::copyRows);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    connect(buttons, &QDialogButtonBox::accepted, this, [this] {
        accept();
        emit deviceChosen(std::string(shownDevice()->id));
    });
}

void DeviceDialog::setDevices(const DeviceList& list, const std::string& currentId)
{
    m_list = list;
    m_picker->setDevices(list, currentId);
    m_problems->setText(driverProblemsAsHtml(list.problems));
    m_problems->setVisible(!list.problems.empty());
    fill();
}

const DeviceInfo* DeviceDialog::shownDevice() const
{
    return m_picker->currentIndex() < 0 ? nullptr : &m_list.devices[static_cast<std::size_t>(m_picker->currentIndex())];
}

void DeviceDialog::fill()
{
    m_properties->clear();
    m_use->setEnabled(shownDevice() != nullptr);
    if (!shownDevice())
        return;
    const QStringList words = m_search->text().split(' ', Qt::SkipEmptyParts);
    QFont bold = font();
    bold.setBold(true);
    std::map<std::string, QTreeWidgetItem*> groups;
    for (const DeviceProperty& property : shownDevice()->properties) {
        if (!hasEveryWord(property, words))
            continue;
        QTreeWidgetItem*& group = groups[property.group];
        if (!group) {
            group = new QTreeWidgetItem(m_properties, {QString::fromStdString(property.group)});
            group->setFont(0, bold);
        }
        auto* row =
            new QTreeWidgetItem(group, {property.label.c_str(), property.value.c_str(), property.query.c_str()});
        row->setToolTip(1, "<p>" + row->text(1).toHtmlEscaped());
    }
    if (groups.empty())
        new QTreeWidgetItem(m_properties, {tr("No property matches.")});
    m_properties->expandAll();
}

void DeviceDialog::copyRows() const
{
    QString text;
    for (QTreeWidgetItemIterator row(m_properties); *row; ++row)
        if ((*row)->parent())
            text += QStringList{(*row)->text(0), (*row)->text(1), (*row)->text(2)}.join('\t') + '\n';
    QApplication::clipboard()->setText(text);
}

} // namespace clyde
