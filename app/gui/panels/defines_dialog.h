#pragma once

#include "plan/report.h"

#include <QDialog>

class QLineEdit;

namespace clyde {

/// A form with a field for each define that a build lacked, beside the line that uses it.
class DefinesDialog : public QDialog {
    Q_OBJECT

public:
    /// `given` are those filled in earlier, which can be corrected here.
    DefinesDialog(const Report& failed, const std::vector<Define>& given, QWidget* parent);

    /// Those that have a value.
    std::vector<Define> defines() const;

private:
    std::vector<std::pair<MissingDefine, QLineEdit*>> m_fields;
};

} // namespace clyde
