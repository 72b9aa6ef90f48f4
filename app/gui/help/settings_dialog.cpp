#include "gui/help/settings_dialog.h"

#include "gui/editor/editor_area.h"
#include "gui/theme/theme.h"
#include "gui/widgets/controls.h"
#include "gui/widgets/path_field.h"

#include <QAction>
#include <QCheckBox>
#include <QComboBox>
#include <QDialogButtonBox>
#include <QFormLayout>
#include <QLineEdit>
#include <QSettings>
#include <QSpinBox>

namespace clyde {
namespace {

constexpr auto pythonKey = "scripts/python";

} // namespace

void applyPythonSetting()
{
    if (const QString python = QSettings().value(pythonKey).toString();
        !python.isEmpty() && qEnvironmentVariableIsEmpty("CLYDE_PYTHON"))
        qputenv("CLYDE_PYTHON", python.toUtf8());
}

SettingsDialog::SettingsDialog(EditorArea& editors, QAction& checkAfterRun, QWidget* parent) : QDialog(parent)
{
    setWindowTitle(tr("Settings"));
    setAttribute(Qt::WA_DeleteOnClose);
    auto* theme = new QComboBox;
    theme->addItems({tr("As the desktop"), tr("Light"), tr("Dark")});
    theme->setCurrentIndex(int(Theme::instance().mode()));
    connect(theme, &QComboBox::currentIndexChanged, this,
            [](int mode) { Theme::instance().setMode(Theme::Mode(mode)); });

    const int usualSize = monospaceFont().pointSize() + 1;
    auto* size = new QSpinBox;
    size->setRange(usualSize - 4, usualSize + 30);
    size->setSuffix(tr(" pt"));
    size->setValue(usualSize + editors.zoom());
    connect(size, &QSpinBox::valueChanged, &editors,
            [&editors, usualSize](int points) { editors.setZoom(points - usualSize); });

    auto* checks = new QCheckBox(tr("&Check each run on the simulator"));
    checks->setChecked(checkAfterRun.isChecked());
    connect(checks, &QCheckBox::toggled, &checkAfterRun, &QAction::setChecked);

    auto* python = new PathField(tr("Python for scripts"), tr("Python (python*)"));
    python->setPath(QSettings().value(pythonKey).toString().toStdString());
    python->field().setPlaceholderText(tr("python3, from PATH"));
    connect(&python->field(), &QLineEdit::textChanged, this,
            [python] { QSettings().setValue(pythonKey, QString::fromStdString(python->path())); });
    QLabel* note = makeLabel();
    note->setText(tr("Another Python is used from the next start. Indentation follows each file, and Format follows "
                     "the nearest .clang-format."));
    setTextColour(note, Colour::Muted);

    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Close);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::close);
    auto* form = new QFormLayout(this);
    form->addRow(tr("&Theme"), theme);
    form->addRow(tr("&Size of code"), size);
    form->addRow(QString(), checks);
    form->addRow(tr("&Python for scripts"), python);
    form->addRow(note);
    form->addRow(buttons);
    setMinimumWidth(32 * fontMetrics().height());
}

} // namespace clyde
