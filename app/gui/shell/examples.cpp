#include "gui/shell/examples.h"

#include "system/files.h"

#include <QCoreApplication>
#include <QDir>
#include <QDirIterator>
#include <QJsonArray>
#include <QJsonDocument>
#include <QStandardPaths>

namespace clyde {
namespace {

QDir originalExamples()
{
    return {QCoreApplication::applicationDirPath() + "/../share/clyde/examples"};
}

} // namespace

QList<Example> bundledExamples()
{
    const std::string text = readFile(originalExamples().filePath("examples.json").toStdString()).value_or("");
    const QJsonArray listed = QJsonDocument::fromJson(text.c_str()).array();
    QList<Example> examples;
    for (const QJsonValue example : listed)
        examples.append({example["name"].toString(), example["title"].toString(), example["summary"].toString()});
    return examples;
}

QString exampleCopiesFolder()
{
    return QStandardPaths::writableLocation(QStandardPaths::GenericDataLocation) + "/clyde/examples/";
}

Result<QString> installExample(const QString& name)
{
    const QDir from(originalExamples().filePath(name));
    const QDir to(exampleCopiesFolder() + name);
    if (!from.exists())
        return fail("the example {} is missing from {}", name.toStdString(), originalExamples().path().toStdString());
    for (QDirIterator files(from.path(), QDir::Files, QDirIterator::Subdirectories); files.hasNext();) {
        const QString original = files.next();
        const QFileInfo copy(to.filePath(from.relativeFilePath(original)));
        if (copy.exists())
            continue;
        QDir().mkpath(copy.path());
        const std::string bytes = CLYDE_TRY(readFile(original.toStdString()));
        CLYDE_TRY(writeFile(copy.filePath().toStdString(), bytes));
    }
    return to.filePath(name + ".cl");
}

} // namespace clyde
