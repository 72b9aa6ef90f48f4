#include "arrays.h"
#include "data/compare.h"
#include "data/formats/data_file.h"
#include "support/paths.h"
#include "system/files.h"

#include <fmt/ranges.h>
#include <rapidcheck.h>

using namespace clyde;
using namespace clyde::test;

class FormatsTest : public QObject {
    Q_OBJECT

    ScratchFolder m_folder;

    /// `declaration` is a type and perhaps its extents: "float 2 3".
    static QString outcomeOf(const std::string& path, const QString& declaration)
    {
        const QStringList words = declaration.split(' ');
        DataRequest request{typeNamed(words[0].toStdString())};
        Shape shape;
        for (const QString& word : words.mid(1))
            shape.push_back(word.toULongLong());
        if (!shape.empty())
            request.shape = shape;
        const auto array = readDataFile(path, request);
        return array ? textOf(*array) : QString::fromStdString(array.error().message);
    }

    static void addColumns()
    {
        for (const char* name : {"source", "declaration", "expected"})
            QTest::addColumn<QString>(name);
    }

    static void row(const char* name, const QString& source, const QString& declaration, const QString& expected)
    {
        QTest::newRow(name) << source << declaration << expected;
    }

    /// An expectation is the whole array, or part of an error.
    static void expect(const std::string& path)
    {
        QFETCH(QString, declaration);
        QFETCH(QString, expected);
        const QString outcome = outcomeOf(path, declaration);
        QVERIFY2(expected.startsWith('[') ? outcome == expected : outcome.contains(expected), qPrintable(outcome));
    }

private slots:
    void readsText_data()
    {
        addColumns();
        const QString matrix = "[2, 2] 1.5 2 3 4.25";
        row("plain", "1.5,2\n3,4.25", "float", matrix);
        row("BOM, CRLF, empty rows", "\ufeffa,b\r\n\r\n1.5,2\r\n\r\n3,4.25\r\n,\r\n", "float", matrix);
        row("CR", "1.5,2\r3,4.25\r", "float", matrix);
        row("titles", "Run 5; by day, 2024\nExported,2024\n\na,b\n1.5,2\n3,4.25\n", "float", matrix);
        row("savetxt", "# a b\n1.500e+00 2.000e+00\n  3.0e+00\t4.25e+00 # last\n", "float", matrix);
        row("decimal commas", "a;b\n1,5;2\n3;4,25\n", "float", matrix);
        row("tabs with decimal commas", "1,5\t2\n3\t4,25\n", "float", matrix);
        row("quoted decimal commas", "\"1,5\",2\n3,\"4,25\"\n", "float", matrix);
        row("quotes and spaces", "\"a, m\",\"b\"\n\"1.5\", \"2\"\n 3 , 4.25,\n", "float", matrix);
        row("separator line", "sep=;\n1.5;2\n3;4.25\n", "float", matrix);
        row("pandas index", ",a,b\n0,1.5,2\n1,3,4.25\n", "float", matrix);
        row("pandas without names", ",0,1\n0,1.5,2\n1,3,4.25\n", "float", matrix);
        row("starts further right", ",a,b\n,1.5,2\n,3,4.25\n", "float", matrix);
        row("thousands", "1.234,5;2\n", "float", "[2] 1234.5 2");
        row("one column", "value\n1\nnan\n-inf\n-0\n", "float", "[4] 1 nan -inf -0");
        row("one column of decimal commas", "1,5\n2\n3,25\n", "float 3", "[3] 1.5 2 3.25");
        row("whole reals", "1.0e+00\n+2\nTRUE\n", "int", "[3] 1 2 1");
        row("exact longs", "18446744073709551615\n", "ulong", "[1] 18446744073709551615");
        row("vectors", "1,2,3\n4,5,6\n", "float3", "[2] 1 2 3 4 5 6");
        row("components by name", "Y,X\n1,2\n", "int2", "[1] 2 1");
        row("fields by name", "name,id,pos_x,pos_y,pos_z,Flag\nsun,7,1,2,3,1\n", "Body", "[1] 1 1 2 3 7");
        row("names above units", "y,x\nm,-\n1,2\n", "int2", "[1] 2 1");
        row("labels", "a,b,note\n1.5,2,fine\n3,4.25,checked\n", "float", matrix);
        row("word before the first value", "value\nabout 1.5\n2\n", "float", "line 2: 'about 1.5'");
        row("missing in one column", "value\n\"\"\n2\n", "float", "line 2: a value is missing");
        row("empty column", "a,b\n1,\n2,\n", "float", "line 2: there is no value under 'b'");
        row("flat into a shape", "1\n2\n3\n4\n", "int 2 2", "[2, 2] 1 2 3 4");
        row("Fortran's doubles", "  1.5D+00  0.2d1\n 3.0D+00 4.25D+00\n", "float", matrix);
        row("filtered index", ",a,b\n3,1.5,2\n7,3,4.25\n", "float", matrix);
        row("filtered index without names", ",0,1\n3,1.5,2\n7,3,4.25\n", "float", matrix);
        row("old indices", ",Unnamed: 0.1,Unnamed: 0,a,b\n0,4,4,1.5,2\n1,9,9,3,4.25\n", "float", matrix);
        row("old index without names", ",Unnamed: 0,0,1\n0,0,1.5,2\n1,1,3,4.25\n", "float", matrix);
        row("a banner of stars", "****\n 1.5 2\n 3 4.25\n", "float", matrix);
        row("R's row names", "\"a\" \"b\"\n\"1\" 1.5 2\n\"2\" 3 4.25\n", "float", matrix);
        row("years", "name,2019,2020\na,1.5,2\nb,3,4.25\n", "float", matrix);
        row("years over an index", "Sales\n;2020;2019\na;1,5;2\nb;3;4,25\n", "float", matrix);
        row("years over decimal commas", "name;2019;2020\na;1,5;2,0\nb;3,0;4,25\n", "float", matrix);
        row("years over units", "name,2019,2020\n,kg,kg\na,1.5,2\nb,3,4.25\n", "float", "line 2");
        row("years as data", "2019,2020\n2001,2005\n", "int", "[2, 2] 2019 2020 2001 2005");
        row("numbered labels", "run,a,b\nRun #1,1.5,2\nRun #2,3,4.25\n", "float", matrix);
        row("comments among rows", "#A,B\n1.5,2\n#7,8\n#TODO\n########\n#old,9\n3,4.25\n", "float", matrix);
        row("labels above empty rows", "name,x\nann,1.5\nbob,2.5\n,\n,\n", "float", "[2] 1.5 2.5");
        row("counting matrix", "0,1,2\n3,4,5\n", "int", "[2, 3] 0 1 2 3 4 5");
        row("offsets", "0\n2\n7\n", "int", "[3] 0 2 7");
        row("not of pandas", "0,1\n1.5,2\n3,4.25\n", "float", "[3, 2] 0 1 1.5 2 3 4.25");
        row("a shape shows the header", "0,1\n1.5,2.0\n3.0,4.25\n", "float 2 2", matrix);
        row("a shape shows the row", "0,1\n1.5,2.0\n", "float 2 2", "[2, 2] 0 1 1.5 2");
        row("a shape shows labels", "ann,1.5,2\nbob,3,4.25\n", "float 2 2", matrix);
        row("a shape shows a spacer", "1.5,2\n,\n3,4.25\n", "float 2 2", matrix);

        row("German error", "a;b\n1;2\n#WERT!;5\n3;4\n", "float", "line 3: in column 1, '#WERT!' is not");
        row("German N/A", "a\n#NV\n1\n", "float", "line 2: '#NV' is not");
        row("Spanish error", "1\n#\u00a1VALOR!\n", "float", "line 2: '#\u00a1VALOR!' is not");
        row("unknown error", "a;b\n#NIEDOSTEPNE;5\n3;4\n", "float", "line 2: '#NIEDOSTEPNE;5' may be a comment or");
        row("too narrow a column", "1\n###\n2\n", "float", "line 2: '###' may be a comment or a row");
        row("label with a hash", "id,a\nann,1\n#2 bob,2\n", "float", "line 3: '#2 bob,2' may be a comment or");
        row("Calc's error", "a\nErr:502\n1\n3\n", "float", "line 2: 'Err:502' is not");
        row("Calc's error in German", "a;b\nFehler:502;Fehler:511\n1;3\n", "float", "line 2: in column 1, 'Fehler");
        row("Fortran's overflow", "****** ******\n 1.0 2.0\n", "float", "line 1: in column 1, '******' is not");
        row("overflows that run together", "********\n 1.0 2.0\n", "float", "line 1");
        row("fields that run together", " 1.0-2.0\n 3.0 4.0\n", "float", "line 1");
        row("Windows' NaN", "1.#QNAN\n3\n", "float", "line 1: '1.#QNAN' is not a number; write the value, or nan");
        row("typed error", "a;b\n#n/a;1\n2;3\n", "float", "line 2: in column 1, '#n/a' is not");
        row("said to be missing", "value\nmissing\n1\n", "float", "line 2: 'missing' is not");
        row("first label without values", "name,x\nann,\nbob,2\ncy,3\n", "float", "line 2: there is no value under");
        row("first label with a bad value", "name,x\nann,null\nbob,2\n", "float", "line 2: in column 2, 'null'");
        row("later label without values", "name,x\nann,1\nbob,\ncy,3\n", "float", "line 3: this row has 1 value");
        row("later label with a word", "name,x\nann,1\nbob,oops\ncy,3\n", "float", "line 3: in column 2, 'oops'");
        row("row of NaN", "a,b\n1.0,1.0\n,\n3.5,2.0\n", "float", "line 3: this row has only empty cells");
        row("row of NaN in a shape", "1\t2\n\t\n3\t4\n", "float 3 2", "line 2: this row has only empty cells");
        row("first row of NaN", "a,b\n,\n3.5,2.0\n", "float", "line 2: this row has only empty cells");
        row("last row of NaN", "a,b\n3.5,2.0\n,\n", "float", "line 3: this row has only empty cells");
        row("totals", "name,x\nann,1\nbob,2\nTotal,3\n", "float", "line 4: this row may sum up the others");
        row("numbered columns", "0,1,2\n1.5,2.5,3.5\n4.5,5.5,6.5\n", "float", "line 1: '0,1,2' may be a header or");
        row("numbered integers", "0,1\n7,3\n2,9\n", "int", "declare a shape with 2 rows if it is a header, or with 3");
        row("numbered column", "0\n1.5\n2.0\n", "float", "line 1: '0' may be a header or");
        row("bare years", "2019,2020\n1.5,2.5\n", "float", "line 1: '2019,2020' may be a header or");
        row("numbers over labels", "nm,400,500\na,1.5,2.5\n", "float", "line 1: 'nm,400,500' may be a header or");
        row("nameless data", ",a\n0.5,1\n1.5,2\n", "float", "line 2: column 1 has no name");
        row("a name but no unit", "id,x\n,m\n7,1\n9,2\n", "float", "line 3: column 1 has no name");
        row("word", "a,b\n1,2\n\n3,x\n", "float", "line 4: in column 2, 'x' is not a number");
        row("word in the first row", "1,x\n3,4\n", "float", "line 1: in column 2");
        row("typo in the first row", "1.5x\n2\n", "float", "line 1: '1.5x'");
        row("spreadsheet error", "1\n#N/A\n2\n", "float", "line 2: '#N/A'");
        row("missing", "1,2,3\n4,,6\n", "float", "line 2: in column 2, a value is missing");
        row("missing at first", "a,b\n,2\n3,4\n", "float", "line 2: in column 1, a value is missing");
        row("ragged", "1,2\n3,4\n5\n", "float 3 2", "line 3: this row has 1 value");
        row("too large", "1\n300\n", "uchar", "line 2: 300 does not fit in uchar");
        row("not whole", "1.5\n", "int", "line 1: 1.5 is not a whole number");
        row("mixed marks", "1,5;2\n3.5;4\n", "float", "line 2: in column 1, '3.5' does not use ','");
        row("decimals or thousands", "1,234\t5\n", "float", "line 1: the ',' in '1,234' may mark");
        row("one column or two", "value\n1,5\n2,25\n", "float", "line 2: '1,5' may be one number");
        row("count", "1\n2\n3\n", "float 4", "it holds 3 values, but float[4] needs 4");
        row("transposed", "1,2,3\n4,5,6\n", "float 3 2", "its shape is [2, 3]");
        row("missing field", "id,flag\n1,2\n", "Body", "no column for 'pos.x'");
        row("no numbers", "a,b\n", "float", "no row of numbers");
        row("empty", "", "float", "it is empty");
    }

    void readsText()
    {
        QFETCH(QString, source);
        expect(m_folder.write("table.CSV", source.toStdString()));
    }

    void noDamageToOneRowChangesTheNumberOfRows()
    {
        QVERIFY(rc::check([this] {
            const std::string separator = *rc::gen::element(",", ";", "\t");
            const bool hasLabels = *rc::gen::arbitrary<bool>();
            const std::size_t width = *rc::gen::inRange(2, 5);
            const std::size_t rows = *rc::gen::inRange(2, 6);
            const std::size_t damaged = *rc::gen::inRange<std::size_t>(0, rows);
            std::string text = *rc::gen::element("", "Results\n", "# by hand\n\n");
            for (std::size_t line = 0; line <= rows; ++line) {
                std::vector<std::string> cells(hasLabels ? 1 : 0, line == 0 ? "name" : "ann");
                while (cells.size() < width)
                    cells.emplace_back(line == 0             ? "size"
                                       : line == damaged + 1 ? *rc::gen::element("", "#NV", "#ZAHL!", "Err:503", "****",
                                                                                 "n/a", "-", "2.5")
                                                             : "1.5");
                text += fmt::format("{}\n", fmt::join(cells, separator));
            }
            RC_LOG(text);
            const auto array = readDataFile(m_folder.write("damaged.csv", text), {typeNamed("float")});
            if (array)
                RC_ASSERT(array->count() == rows * (width - (hasLabels ? 1 : 0)));
            else
                RC_ASSERT(array.error().location.line > 0);
        }));
    }

    void aSavedTableIsNeverAmbiguous()
    {
        const std::string path = m_folder.path("saved.csv");
        for (const Array& array : {arrayOf("float", {0, 0.5, 0.25}), arrayOf("int", {0, 1, 7, 3, 2, 9}, {3, 2}),
                                   arrayOf("int", {2019, 2020, 1, 2}, {2, 2})}) {
            QVERIFY(writeDataFile(path, array));
            QCOMPARE(textOf(valueOf(readDataFile(path, {array.type}))), textOf(array));
        }
    }

    void imagesKeepAPicturesColours_data()
    {
        addColumns();
        row("bgra", "bgra 255", "uchar4", "0 51 255 102");
        row("abgr", "abgr 255", "uchar4", "102 0 51 255");
        row("16 bits", "rgba 65535", "ushort4", "65535 13107 0 26214");
        row("signed", "argb 127", "char4", "51 127 25 0");
        row("floats", "bgra 0", "float4", "0 0.2 1 0.4");
        row("integers", "bgra 0", "uint4", "0 51 255 102");
        row("rg", "rg 255", "uchar2", "255 51");
        row("alpha", "a 65535", "ushort", "26214");
        row("grey and alpha", "ya 65535", "ushort2", "27242 26214");
        row("565", "rgb 0 5 6 5", "ushort", QString::number(31 << 11 | 13 << 5));
        row("101010", "rgb 0 10 10 10", "uint", QString::number(1023 << 20 | 205 << 10));
    }

    void imagesKeepAPicturesColours()
    {
        QFETCH(QString, source);
        QFETCH(QString, declaration);
        QFETCH(QString, expected);
        const QStringList words = source.split(' ');
        const std::string channels = words[0].toStdString();
        const auto bits = [&words](int index) { return std::uint8_t(words.value(index).toUInt()); };
        const DataRequest request{typeNamed(declaration.toStdString()),
                                  {},
                                  PixelLayout{channels, words[1].toUInt(), {bits(2), bits(3), bits(4)}}};
        const std::string path = m_folder.path("orange.png");
        QVERIFY(writeDataFile(path, arrayOf("uchar", {255, 51, 0, 102}, {1, 1, 4})));
        const Array image = valueOf(readDataFile(path, request));
        QCOMPARE(textOf(image), "[1, 1] " + expected);
        QVERIFY(writeDataFile(path, image, request.pixels));
        QCOMPARE(textOf(valueOf(readDataFile(path, request))), textOf(image));
    }

    void aDeepPictureIsRoundedIntoAShallowImage()
    {
        const DataRequest request{typeNamed("uchar"), {}, PixelLayout{"y", 255}};
        QCOMPARE(textOf(valueOf(readDataFile(sourcePath("tests/data/formats/grey16.png"), request))), "[1, 3] 0 4 255");
    }

    void locatesAMistakeDeepInALargeFile()
    {
        std::string text = "x\r\n";
        for (int i = 0; i < 400000; ++i)
            text += std::to_string(i) + "\r\n";
        const Array array = valueOf(readDataFile(m_folder.write("long.txt", text), {typeNamed("int")}));
        QCOMPARE(array.valueAt(399999, {.scalar = Scalar::Int}), Number(399999));
        QVERIFY(array.stored.sharedHandle());
        const std::string path = m_folder.write("long.txt", text + "?\r\n");
        QCOMPARE(readDataFile(path, {typeNamed("int")}).error().location, (SourceLocation{path, 400002}));
    }

    void readsFilesOfOtherPrograms_data()
    {
        addColumns();
        QString counting;
        for (int i = 0; i < 24; ++i)
            counting += QString(" %1").arg(i);
        for (const char* name : {"c_f4.npy", "big_endian_f8.npy", "fortran_i8.npy", "fortran_big_endian_f2.npy",
                                 "version2.npy", "version3.npy"})
            row(name, name, "float", "[2, 3, 4]" + counting);
        row("last axis", "fortran_i8.npy", "short4", "[2, 3]" + counting);
        row("padded", "c_f4.npy", "float3 8", "its shape is [2, 3, 4]");
        row("wrong last axis", "c_f4.npy", "float2", "needs a last axis of 2");
        row("complex", "complex.npy", "float2", "[2] 1 2 3 4");
        row("records", "records.npy", "Body", "[2] 1 1 2 3 7 -1 4 5 6.5 8");
        row("strings", "strings.npy", "float", "NumPy type '<U1'");
        row("too large", "large_values.npy", "uchar", "at element [1, 0], 300 does not fit in uchar");
        row("colour", "rgb.png", "uchar4 6",
            "[6] 255 0 0 255 0 255 0 255 0 0 255 255 0 0 0 255 51 51 51 255 255 255 255 255");
        row("grey", "rgb.png", "int", "[2, 3] 76 150 29 0 51 255");
        row("unit range", "interlaced_palette.png", "float3", "[2, 3] 1 0 0 0 1 0 0 0 1 0 0 0 0.2 0.2 0.2 1 1 1");
        row("channel axis", "rgb.png", "float 2 3 3", "[2, 3, 3] 1 0 0 0 1 0 0 0 1 0 0 0 0.2 0.2 0.2 1 1 1");
        row("16 bits", "grey16.png", "ushort", "[1, 3] 0 1000 65535");
        row("16 bits into 8", "grey16.png", "uchar", "65535 does not fit in uchar");
        row("width first", "rgb.png", "float 3 2", "rows before columns");
        row("JPEG", "grey.jpg", "uchar", "[8, 16]" + QString(" 128").repeated(128));
        row("absent", "absent.npy", "float", "no such file");
        row("extension", "data.xlsx", "float", "data files end in");
    }

    void readsFilesOfOtherPrograms()
    {
        QFETCH(QString, source);
        expect(sourcePath("tests/data/formats/" + source.toStdString()));
    }

    void refusesTruncatedAndSurvivesDamagedFiles()
    {
        for (const std::string name : {"records.npy", "fortran_i8.npy", "rgb.png", "grey.jpg"}) {
            const std::string bytes = valueOf(readFile(sourcePath("tests/data/formats/" + name)));
            const DataRequest request{typeNamed(name == "records.npy" ? "Body" : "float")};
            const std::size_t trailer = name == "rgb.png" ? 16 : 2;
            for (std::size_t at = 0; at + trailer < bytes.size(); ++at) {
                QVERIFY2(!readDataFile(m_folder.write(fmt::format("cut{}{}", at, name), bytes.substr(0, at)), request),
                         name.c_str());
                const auto damaged = readDataFile(
                    m_folder.write(fmt::format("bad{}{}", at, name), std::string(bytes).replace(at, 1, "(")), request);
                QVERIFY(!damaged || damaged->stored.size() == damaged->byteSize());
            }
        }
    }

    void everyTypeSurvivesEveryFormat()
    {
        QVERIFY(rc::check([] {
            const ScratchFolder folder;
            const std::string type = *rc::gen::element("char", "ulong2", "half", "float", "float3", "double16", "Body");
            const Shape shape =
                *rc::gen::container<Shape>(*rc::gen::inRange(1, 4), rc::gen::inRange<std::uint64_t>(1, 6));
            const Array array = randomArray(type, shape, 0, 127, *rc::gen::arbitrary<std::uint64_t>());
            const std::string path =
                folder.path(std::string("saved") + *rc::gen::element(".npy", ".csv", ".tsv", ".txt", ".bin"));
            RC_ASSERT(writeDataFile(path, array).has_value());
            const auto declared = path.ends_with(".npy") ? std::nullopt : std::optional(shape);
            RC_ASSERT(textOf(valueOf(readDataFile(path, {array.type, declared}))) == textOf(array));
        }));
    }

    void savesPictures()
    {
        const std::string path = m_folder.path("saved.png");
        for (const Array& array : {randomArray("uchar4", {5, 7}, 0, 255), randomArray("ushort", {5, 7}, 0, 65535),
                                   randomArray("int3", {2, 2}, 0, 999)}) {
            QVERIFY(writeDataFile(path, array));
            QCOMPARE(textOf(valueOf(readDataFile(path, {array.type}))), textOf(array));
        }
        QVERIFY(writeDataFile(path, arrayOf("float", {-1, 0.2, 7}, {1, 3})));
        CLYDE_VERIFY_CONTAINS(writeDataFile(path, arrayOf("int", {-1}, {1, 1})).error().message, "0 to 65535");
        CLYDE_VERIFY_CONTAINS(writeDataFile(path, arrayOf("int", {1})).error().message, "[height, width]");
        QCOMPARE(outcomeOf(path, "uchar"), "[1, 3] 0 51 255");
    }
};

CLYDE_TEST(FormatsTest)
#include "formats_test.moc"
