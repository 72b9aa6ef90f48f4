#include "gui/forms/number_row.h"

#include "gui/forms/controls.h"

#include <QSlider>

#include <algorithm>
#include <cmath>

namespace clyde {
namespace {

constexpr double maxSliderStops = 100'000;

struct SliderRange {
    double min = 0;
    double max = 1;
    double step = 0.01;

    bool holds(double value) const { return value >= min && value <= max; }
    int stops() const { return static_cast<int>(std::floor((max - min) / step + 1e-6)); }
};

/// Up to the next power of ten.
SliderRange rangeAround(double value, bool isInteger)
{
    const double top = value == 0 ? (isInteger ? 10 : 1) : std::pow(10, std::floor(std::log10(std::fabs(value))) + 1);
    return {value < 0 ? -top : 0, top, isInteger ? std::max(1.0, top / 1000) : top / 1000};
}

class NumberSlider : public QSlider {
public:
    NumberSlider(ExperimentForm& form, const QString& name, NumberSource source)
        : QSlider(Qt::Horizontal), m_form(form), m_source(std::move(source))
    {
        setAccessibleName(QObject::tr("Slider for %1").arg(name));
        scrollPast(this);
        connect(this, &QSlider::sliderReleased, this, [this] { m_gesture = ExperimentForm::newGesture(); });
        connect(this, &QSlider::valueChanged, this, &NumberSlider::commit);
    }

    /// Returns whether there is anything to slide.
    bool refresh()
    {
        if (isSliderDown())
            return true;
        const ExperimentDocument& document = m_form.document();
        const std::optional<Number> value = Number::parse(m_source.binding.read(document));
        if (!value || !std::isfinite(value->toDouble()))
            return false;
        const std::string param = m_source.param(document);
        m_mustBeWhole = m_source.type && !isFloating(*m_source.type);
        m_isWhole = value->isInteger();
        const bool isInteger = m_source.type ? m_mustBeWhole : m_isWhole;
        if (const std::optional<SliderRange> declared = declaredRange(param, isInteger))
            m_range = declared;
        else if (isInteger && !param.empty())
            return false;
        else if (!hasFocus() || !m_range || !m_range->holds(value->toDouble()))
            m_range = rangeAround(value->toDouble(), isInteger);

        const QSignalBlocker quiet(this);
        setRange(0, m_range->stops());
        setPageStep(std::max(1, maximum() / 10));
        setValue(qRound(std::clamp((value->toDouble() - m_range->min) / m_range->step, 0.0, maxSliderStops)));
        setToolTip(QObject::tr("%1 to %2").arg(m_range->min).arg(m_range->max));
        return true;
    }

protected:
    void focusOutEvent(QFocusEvent* event) override
    {
        m_gesture = ExperimentForm::newGesture();
        QSlider::focusOutEvent(event);
    }

private:
    std::optional<SliderRange> declaredRange(const std::string& param, bool isInteger) const
    {
        const auto bound = [&](const char* key) {
            return m_form.evaluate(m_form.document().plainText({"sliders", param, key})).map(&Number::toDouble);
        };
        if (!m_form.document().find({"sliders", param}))
            return std::nullopt;
        const Result<double> min = bound("min");
        const Result<double> max = bound("max");
        if (!min || !max || !(*min < *max) || !std::isfinite(*max - *min))
            return std::nullopt;
        const double step = bound("step").value_or(isInteger ? 1 : (*max - *min) / 1000);
        return SliderRange{*min, *max, std::fmax(step, (*max - *min) / maxSliderStops)};
    }

    void commit(int position)
    {
        const double exact = m_range->min + position * m_range->step;
        const double value = std::fabs(exact) < m_range->step * 1e-6 ? 0 : QString::number(exact, 'g', 12).toDouble();
        const bool hasWholeStops =
            std::trunc(m_range->min) == m_range->min && std::trunc(m_range->step) == m_range->step;
        const std::optional<Int128> whole = Number(std::round(value)).toWhole();
        const Number number = whole && (m_mustBeWhole || (m_isWhole && hasWholeStops)) ? Number(*whole) : Number(value);
        m_form.edit([&](ExperimentDocument& document) { return m_source.binding.write(document, number.toString()); },
                    m_gesture);
    }

    ExperimentForm& m_form;
    NumberSource m_source;
    std::optional<SliderRange> m_range;
    bool m_mustBeWhole = false;
    bool m_isWhole = false;
    QString m_gesture = ExperimentForm::newGesture();
};

/// "min, max, step" of the param's slider.
FieldBinding bindSliderRange(const NumberSource& source)
{
    static constexpr std::array keys{"min", "max", "step"};
    const auto path = [source](const ExperimentDocument& document) {
        return TomlPath{"sliders", source.param(document)};
    };
    const auto read = [path](const ExperimentDocument& document) {
        std::string text;
        for (const char* key : keys)
            if (document.find(path(document) / key))
                text += (text.empty() ? "" : ", ") + document.typedText(path(document) / key);
        return text;
    };
    const auto write = [path](ExperimentDocument& document, const std::string& text) -> Result<> {
        if (listNotation(text).empty())
            return document.remove(path(document));
        const TomlEditor typed = CLYDE_TRY(TomlEditor::open("range = " + listNotation(text)));
        TomlEntries range;
        for (std::size_t i = 0; i < keys.size() && typed.find({"range", i}); ++i)
            range.emplace_back(keys[i], typed.notationOf(*typed.find({"range", i})));
        return document.set(path(document), tomlTable(range));
    };
    return {read, write, path};
}

void addSliderDetails(QVBoxLayout& rows, ExperimentForm& form, const QString& name, const NumberSource& source)
{
    auto* range = new TextField(form, QObject::tr("Slider range of %1").arg(name), bindSliderRange(source));
    rows.addWidget(makeRow({makeRowCaption({}, QObject::tr("   Slider")), {range, 1}}));
    follow(form, range, [&form, range, source] {
        range->setEnabled(!source.param(form.document()).empty());
        range->setPlaceholderText(range->isEnabled() ? QObject::tr("min, max, step")
                                                     : QObject::tr("only a param can have its own range"));
    });
}

} // namespace

NumberSource paramSource(const std::string& name)
{
    const auto path = [name](const ExperimentDocument& document) { return document.inEffect({"params", name}); };
    const auto notation = [](std::string_view typed) { return tomlExpression(typed); };
    return {bindItem(path, notation), [name](const ExperimentDocument&) { return name; }};
}

QWidget* makeNumberRow(ExperimentForm& form, const QString& name, const QString& note, const NumberSource& source)
{
    Caption* caption = makeRowCaption(name, note);
    auto* field = new TextField(form, name, source.binding, QObject::tr("value"));
    auto* slider = new NumberSlider(form, name, source);
    auto* remark = new Caption;
    QWidget* beside = makeRow({{slider, 1}, {remark, 1}});
    beside->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    QWidget* row = makeFoldingRow(name, {caption, {field, 1}, {beside, 2}}, [&form, name, source](QVBoxLayout& rows) {
        addSliderDetails(rows, form, name, source);
    });
    follow(form, row, [&form, slider, remark, source, name] {
        const bool slides = slider->refresh();
        slider->setVisible(slides);
        remark->setVisible(!slides);
        const std::string text = source.binding.read(form.document());
        const QString param = QString::fromStdString(source.param(form.document()));
        const Result<Number> value = form.evaluate(text);
        QStringList remarks;
        if (value && !Number::parse(text))
            remarks << "= " + QString::fromStdString(value->toString());
        if (!param.isEmpty() && param != name)
            remarks << QObject::tr("the param %1").arg(param);
        remark->setText({}, remarks.join(", "));
    });
    return row;
}

} // namespace clyde
