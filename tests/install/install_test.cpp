#include "support/drivers.h"
#include "support/paths.h"
#include "support/test.h"

#include <QDir>
#include <QProcess>

using namespace clyde::test;

/// Fails, showing what was printed, unless the shell command succeeds and prints `part`.
#define VERIFY_PRINTS(command, part)                                                                                   \
    do {                                                                                                               \
        const std::string printed = shell(command);                                                                    \
        QVERIFY2(printed.ends_with(succeeded) && printed.find(part) != std::string::npos, printed.c_str());            \
    } while (false)

class InstallTest : public QObject {
    Q_OBJECT

    static constexpr auto succeeded = "[succeeded]";

    /// In the scratch folder, with $build naming the build tree.
    std::string shell(const QString& command) const
    {
        QProcess bash;
        bash.setWorkingDirectory(m_folder.path().c_str());
        bash.setProcessChannelMode(QProcess::MergedChannels);
        bash.start("bash", {"-c", "set -eo pipefail; build=$0; " + command, buildPath("").c_str()});
        const bool isFine = bash.waitForFinished(600'000) && bash.exitCode() == 0;
        return bash.readAll().toStdString() + (isFine ? succeeded : "");
    }

    ScratchFolder m_folder;

private slots:
    void initTestCase()
    {
        qputenv("OCL_ICD_VENDORS", driverRegistry({"pocl"}).toUtf8());
        m_folder.write("race.cl", "kernel void race(global int* y) { y[0] = get_global_id(0); }\n");
        m_folder.write("pair.cl", "typedef struct { char c; float f; } Pair;\n"
                                  "kernel void pair(global Pair* p) { p[get_global_id(0)].f = 2; }\n");
        VERIFY_PRINTS(R"(cmake --install "$build" --prefix "$PWD/first"; mv first moved)", "Installing");
    }

    void checksFromAMovedInstallation()
    {
        VERIFY_PRINTS("moved/bin/clyde check race.cl --json || test $? = 1", "faults-found");
        VERIFY_PRINTS("moved/bin/clyde-gui --version", "clyde");
        VERIFY_PRINTS(R"(find moved -xtype l -o -lname '/*' | wc -l | sed s/^/stray=/)", "stray=0");
    }

    void takesALessonFromThere()
    {
        VERIFY_PRINTS("moved/bin/clyde course 1 --goals --json || test $? = 1", "check-failed");
        VERIFY_PRINTS("cd moved/share/clyde/lessons/01-*; $OLDPWD/moved/bin/clyde grade lesson.toml solution.cl",
                      "solution");
    }

    void isFoundByCMake()
    {
        VERIFY_PRINTS(R"(cmake -G Ninja -S moved/share/doc/clyde/docs/library-example -B example \
                             -DCMAKE_PREFIX_PATH="$PWD/moved"
                         cmake --build example
                         example/run-experiment moved/share/clyde/examples/saxpy/saxpy.clyde.toml)",
                      "y: mean 1.0");
    }

    void desktopFilesAreValid()
    {
        VERIFY_PRINTS("desktop-file-validate moved/share/applications/*.desktop", "");
        VERIFY_PRINTS("update-mime-database moved/share/mime; cat moved/share/mime/globs2", "*.clyde.toml");
        // Clyde has no web site to name.
        VERIFY_PRINTS(R"({ appstreamcli validate --no-net moved/share/metainfo/*.xml || true; } |
                         grep -E '^[EW]:|Validation' | grep -v url-homepage-missing | grep -c . | sed s/^/lines=/)",
                      "lines=1\n");
    }

    void theManualAndCompletionsKnowTheCommands()
    {
        VERIFY_PRINTS("man --warnings -l moved/share/man/man1/clyde.1.gz 2>warnings; ! grep . warnings", "--host HOST");
        VERIFY_PRINTS(R"(set +e; . /usr/share/bash-completion/bash_completion
                         . moved/share/bash-completion/completions/clyde
                         COMP_LINE='clyde build --emit p' COMP_POINT=20 COMP_WORDS=(clyde build --emit p) COMP_CWORD=3
                         _clyde; echo "<${COMPREPLY[*]}>")",
                      "<preprocessed>");
    }

    void theTarballsTreeBringsItsOwnLibraries()
    {
        VERIFY_PRINTS(R"(for part in cli bundle; do cmake --install "$build" --prefix "$PWD/tar" --component $part; done
                         tar/bin/clyde run pair.cl --json)",
                      R"("Pair")");
        VERIFY_PRINTS(R"(ldd tar/lib/clyde/bin/clyde{,-language} | grep '=> /' | grep -v "$PWD/tar" |
                         awk '{ print $1 }' | LC_ALL=C sort -u | cut -d. -f1 | xargs echo outside:)",
                      "outside: libc libgcc_s libm libstdc++\n");
    }

    void theDownloadBringsTheWindowAndTheFormatter()
    {
        VERIFY_PRINTS(QString(R"(%1 --from "$build" --unpacked download; mv download elsewhere
                                 ldd elsewhere/lib/clyde/bin/{clyde-gui,clang-format} | grep '=> /' |
                                 grep -v "$PWD/elsewhere" | awk '{ print $1 }' | LC_ALL=C sort -u | cut -d. -f1 |
                                 xargs echo outside:)")
                          .arg(sourcePath("scripts/bundle").c_str()),
                      "outside: libc libgcc_s libm libstdc++\n");
        VERIFY_PRINTS(
            "QT_QPA_PLATFORM=offscreen QT_DEBUG_PLUGINS=1 elsewhere/bin/clyde-gui --version 2>&1 | grep loaded",
            "elsewhere/lib/clyde/plugins/platforms");
        VERIFY_PRINTS(R"(mkdir no-drivers; cd elsewhere/share/clyde/lessons/16-*
                         OCL_ICD_VENDORS=$OLDPWD/no-drivers ../../../../bin/clyde grade lesson.toml solution.cl)",
                      "1 of 1");
    }
};

CLYDE_TEST(InstallTest)
#include "install_test.moc"
