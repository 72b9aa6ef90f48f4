#include "support/paths.h"
#include "support/test.h"
#include "teaching/handed_in.h"

#include <filesystem>

using namespace clyde;

class HandedInTest : public QObject {
    Q_OBJECT

private slots:
    void everyStudentHasARow_data()
    {
        for (const char* name : {"files", "given", "rows", "leftOut"})
            QTest::addColumn<QString>(name);
        const auto row = [](const char* name, const char* files, const char* given, const char* rows,
                            const char* leftOut) { QTest::newRow(name) << files << given << rows << leftOut; };
        row("a folder each",
            "c/ann/add.cl c/ann/report.pdf c/ann/add.cl.bak c/ann/._add.cl c/bob/add.cl.txt c/cy/ADD.CL c/dee/add.c "
            "c/eve/report.pdf c/fay/.add.cl c/gil/src/add.cl c/__MACOSX/ann/add.cl c/marks.csv",
            "c", "c/ann/add.cl c/bob/add.cl.txt c/cy/ADD.CL c/dee/add.c c/eve c/fay c/gil/src/add.cl", "c/marks.csv");
        row("a file each", "c/ann.cl c/ann.cl~ c/bob.cl.txt c/cy.zip c/dee.docx c/eve.c c/notes.txt c/.DS_Store", "c",
            "c/ann.cl c/bob.cl.txt c/cy.zip c/dee.docx c/eve.c", "c/ann.cl~ c/notes.txt");
        row("groups", "c/a/ann/k.cl c/a/bob/k.cl c/a/cy/k.pdf c/b/dee/k.cl c/b/eve/k.pdf", "c",
            "c/a/ann/k.cl c/a/bob/k.cl c/a/cy c/b/dee/k.cl", "c/b/eve");
        row("students named one by one", "ann/k.cl ann/report.pdf bob/report.pdf", "ann bob", "ann/k.cl bob", "");
    }

    void everyStudentHasARow()
    {
        QFETCH(QString, files);
        QFETCH(QString, given);
        const test::ScratchFolder folder;
        for (const QString& file : files.split(' '))
            folder.write(file.toStdString(), file.endsWith("notes.txt") ? "" : "__kernel void k() {}");
        std::vector<std::string> paths;
        for (const QString& path : given.split(' '))
            paths.push_back(folder.path(path.toStdString()));
        const auto listed = [&folder](const std::vector<std::string>& found) {
            QStringList names;
            for (const std::string& path : found)
                names << QString::fromStdString(std::filesystem::path(path).lexically_relative(folder.path()));
            return names.join(' ');
        };
        const HandedIn handedIn = test::valueOf(findSubmissions(paths));
        QTEST(listed(handedIn.submissions), "rows");
        QTEST(listed(handedIn.leftOut), "leftOut");
    }
};

CLYDE_TEST(HandedInTest)
#include "handed_in_test.moc"
