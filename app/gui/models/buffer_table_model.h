#pragma once

#include "gui/models/buffer_data.h"
#include "gui/models/data_fetcher.h"

#include <QAbstractTableModel>

#include <functional>

namespace clyde {

/// Arrays of one form side by side: a row for each element, and for each of its columns a column from each array.
/// The rows are a window that moves over the elements, since Qt's views spend memory on every row.
class BufferTableModel : public QAbstractTableModel {
    Q_OBJECT

public:
    static constexpr int windowRows = 16384;

    struct Side {
        QString heading;
        ArrayPointer array;
        bool editable = false;
        Reference markedAgainst; ///< cells that differ from its array, if it has one, are marked
    };

    struct Contents {
        std::vector<Side> sides;
        std::optional<ColumnRange> columns;
        bool withDifference = false; ///< adds the last side minus its reference, and shows marks as errors
    };

    using Editor = std::function<Result<>(std::span<const CellEdit>)>;

    explicit BufferTableModel(QObject* parent = nullptr);

    /// Resets the model only if its rows or columns change.
    void setContents(Contents contents);
    void setEditor(Editor editor) { m_editor = std::move(editor); }
    void setHex(bool hex);

    std::uint64_t elementCount() const;
    Shape shape() const;
    std::uint64_t firstElement() const { return m_first; }
    /// Moves the window, as far as it can go.
    void setFirstElement(std::uint64_t element);
    /// The model's column for the last side of an element's column, or the nearest that is shown.
    int sectionOf(std::size_t column) const;
    int firstSectionOf(std::size_t column) const;
    /// The element's column that a column of the model shows.
    std::size_t columnAt(int section) const;
    /// The characters that values in this column usually need.
    int usualLength(int section) const;

    /// Puts lines of values into the input from the first of `cells` on; a single value goes into them all.
    void paste(const QString& text, const QModelIndexList& cells);
    /// As tab-separated lines, without marks.
    QString textOf(QModelIndexList cells) const;

    int rowCount(const QModelIndex& parent = {}) const override;
    int columnCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role = Qt::DisplayRole) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role = Qt::DisplayRole) const override;
    Qt::ItemFlags flags(const QModelIndex& index) const override;
    bool setData(const QModelIndex& index, const QVariant& value, int role = Qt::EditRole) override;

    enum Role { MarkedRole = Qt::UserRole };

signals:
    void fetchFailed(const QString& reason);
    void refused(const QString& reason);

private:
    /// The last element read from an array, since views ask row by row.
    struct CachedElement {
        std::vector<Column> columns;
        std::uint64_t index = UINT64_MAX;
        std::vector<std::byte> scratch;
        const std::byte* bytes = nullptr;
    };

    struct Cell {
        Scalar scalar;
        const std::byte* bytes;
        Number value() const { return loadScalar(scalar, bytes); }
    };

    int sectionsPerColumn() const;
    const Side& sideAt(int section) const;
    bool isDifference(int section) const;
    /// Whether the window's rows of a section can be read. If not, they are fetched from the remote machine.
    bool isHere(int section) const;
    Cell cellOf(const Array& array, const QModelIndex& index) const;
    QString textAt(const QModelIndex& index) const;
    bool isMarked(const QModelIndex& index) const;
    QVariant colourAt(const QModelIndex& index) const;
    QString describe(const QModelIndex& index) const;
    Result<std::vector<CellEdit>> pastedEdits(const std::string& text, const QModelIndexList& cells) const;
    bool commit(const Result<std::vector<CellEdit>>& edits);
    void announceValues();

    Contents m_contents;
    std::vector<Column> m_columns;
    ColumnRange m_shown;
    std::uint64_t m_first = 0;
    bool m_hex = false;
    Editor m_editor;
    mutable DataFetcher m_fetcher;
    mutable std::map<const Array*, CachedElement> m_cache;
};

} // namespace clyde
