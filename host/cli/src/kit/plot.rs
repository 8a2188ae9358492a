//! SVG plots: panels of curves, one above another.

use std::ops::Range;
use std::path::Path;

use plotters::coord::Shift;
use plotters::prelude::*;
use serde::Serialize;

use super::error::{Context, Result};
use super::files::{Destination, Force};
use super::output::{grouped, note, printable};
use super::run::fingerprint;
use super::stats::Estimate;

const PANEL_SIZE: (u32, u32) = (860, 400);
const FONT: &str = "sans-serif";
/// Okabe and Ito's colours, which stay apart for colour-blind readers.
const COLOURS: [RGBColor; 5] = [
    RGBColor(0, 114, 178),
    RGBColor(213, 94, 0),
    RGBColor(0, 158, 115),
    RGBColor(204, 121, 167),
    RGBColor(230, 159, 0),
];
/// More points than this in a curve would not show, and would only swell the file.
const MAX_POINTS: usize = 400;

/// One chart.
#[derive(Debug, Default)]
pub(crate) struct Panel {
    pub(crate) title: String,
    pub(crate) x_label: &'static str,
    pub(crate) y_label: &'static str,
    pub(crate) curves: Vec<Curve>,
    /// A horizontal line to compare with, such as "no difference".
    pub(crate) baseline: Option<f64>,
}

/// A line, with a shaded band where it has an interval.
#[derive(Debug, Default)]
pub(crate) struct Curve {
    pub(crate) label: String,
    pub(crate) points: Vec<(f64, f64)>,
    /// An x with its low and high y.
    pub(crate) band: Vec<(f64, [f64; 2])>,
}

impl Curve {
    /// The mean of the first n values against n, with its 95% interval.
    pub(crate) fn running_mean(label: impl Into<String>, values: &[f64]) -> Self {
        // The intervals of the first few values are so wide that they would flatten the rest.
        const STEPS: usize = 100;
        let first_banded = (values.len() / 10).max(4).min(values.len());
        let mut curve = Self { label: label.into(), ..Self::default() };
        for last in spread(values.len(), STEPS) {
            let Some(estimate) = Estimate::of(values[..=last].iter().copied()) else { continue };
            let x = (last + 1) as f64;
            curve.points.push((x, estimate.mean));
            curve
                .band
                .extend(estimate.interval.filter(|_| last + 1 >= first_banded).map(|y| (x, y)));
        }
        curve
    }

    /// The percentage of values above x, against x.
    pub(crate) fn survival(label: impl Into<String>, values: &[f64]) -> Self {
        let mut sorted = values.to_vec();
        sorted.sort_by(f64::total_cmp);
        let mut points = Vec::new();
        let mut above = 100.0;
        for rank in spread(sorted.len(), MAX_POINTS) {
            points.push((sorted[rank], above));
            above = 100.0 * (sorted.len() - rank - 1) as f64 / sorted.len() as f64;
            points.push((sorted[rank], above));
        }
        Self { label: label.into(), points, band: Vec::new() }
    }
}

/// At most `most` evenly spread indices below `len`, the last included.
fn spread(len: usize, most: usize) -> impl Iterator<Item = usize> {
    let steps = len.min(most);
    (1..=steps).map(move |step| step * len / steps - 1)
}

/// The file of `--plot`, if that was given.
#[derive(Debug)]
pub(crate) struct Plot {
    file: Option<Destination>,
    /// The start of the comments that name the format and the run.
    opening: String,
    /// The length of the run's earlier plot, which a shorter one does not replace.
    earlier: u64,
}

impl Plot {
    /// `run` is the command and its settings. A plot of the same run is refreshed, unless its
    /// `length`, in games or steps, was greater.
    pub(crate) fn claim(
        path: Option<&Path>,
        force: Force,
        run: (&str, &impl Serialize),
        length: u64,
    ) -> Result<Self> {
        let run = fingerprint(serde_json::to_vec(&run).context("cannot write JSON")?);
        let opening = format!("<!-- pocketply-plot, version 1 -->\n<!-- run {run} of length ");
        let earlier_length = |found: &[u8]| {
            str::from_utf8(found).ok()?.strip_prefix(&opening)?.split(' ').next()?.parse().ok()
        };
        let mut earlier = None;
        let is_own = |found: &[u8]| {
            earlier =
                earlier_length(found).filter(|&earlier: &u64| earlier <= length && !force.force);
            Ok(earlier.is_some())
        };
        let file = path.map(|path| Destination::claim(path, force, is_own)).transpose()?;
        Ok(Self { file, opening, earlier: earlier.unwrap_or(0) })
    }

    /// `length` is how far the run has come.
    pub(crate) fn draw(&mut self, length: u64, panels: impl FnOnce() -> Vec<Panel>) -> Result {
        let Some(file) = &mut self.file else { return Ok(()) };
        if length < self.earlier {
            note!("{} keeps its plot, which shows more of this run", file.name());
            return Ok(());
        }
        file.write(format!("{}{length} -->\n{}", self.opening, svg(&panels())?).as_bytes())
    }
}

fn svg(panels: &[Panel]) -> Result<String> {
    const FAILURE: &str = "cannot draw the plot";
    let mut svg = String::new();
    let size = (PANEL_SIZE.0, PANEL_SIZE.1 * panels.len() as u32);
    {
        let page = SVGBackend::with_string(&mut svg, size).into_drawing_area();
        page.fill(&WHITE).context(FAILURE)?;
        for (panel, area) in panels.iter().zip(page.split_evenly((panels.len(), 1))) {
            panel.draw(&area).context(FAILURE)?;
        }
        page.present().context(FAILURE)?;
    }
    Ok(svg)
}

impl Panel {
    fn draw(
        &self,
        area: &DrawingArea<SVGBackend<'_>, Shift>,
    ) -> Result<(), DrawingAreaErrorKind<std::io::Error>> {
        let points = || self.curves.iter().flat_map(|curve| &curve.points);
        let bands = self.curves.iter().flat_map(|curve| &curve.band).flat_map(|&(_, y)| y);
        let xs = padded(points().map(|&(x, _)| x), 0.01);
        let ys = padded(points().map(|&(_, y)| y).chain(bands).chain(self.baseline), 0.06);
        let mut chart = ChartBuilder::on(area)
            .caption(printable(&self.title), (FONT, 20))
            .margin(14)
            .margin_right(36)
            .x_label_area_size(44)
            .y_label_area_size(90)
            .build_cartesian_2d(xs.clone(), ys)?;
        chart
            .configure_mesh()
            .max_light_lines(0)
            .bold_line_style(BLACK.mix(0.08))
            .label_style((FONT, 15))
            .x_desc(self.x_label)
            .y_desc(self.y_label)
            .x_label_formatter(&tick_text)
            .y_label_formatter(&tick_text)
            .draw()?;
        if let Some(y) = self.baseline {
            chart.draw_series(LineSeries::new([(xs.start, y), (xs.end, y)], BLACK.mix(0.6)))?;
        }
        for (curve, &colour) in self.curves.iter().zip(COLOURS.iter().cycle()) {
            let lows = curve.band.iter().map(|&(x, [low, _])| (x, low));
            let highs = curve.band.iter().rev().map(|&(x, [_, high])| (x, high));
            chart.draw_series([Polygon::new(
                lows.chain(highs).collect::<Vec<_>>(),
                colour.mix(0.16),
            )])?;
            let style = colour.stroke_width(2);
            let dot = if curve.points.len() == 1 { 3 } else { 0 };
            chart
                .draw_series(LineSeries::new(curve.points.iter().copied(), style).point_size(dot))?
                .label(printable(&curve.label))
                .legend(move |(x, y)| PathElement::new([(x, y), (x + 18, y)], style));
        }
        chart
            .configure_series_labels()
            .position(SeriesLabelPosition::UpperRight)
            .label_font((FONT, 15))
            .background_style(WHITE.mix(0.85))
            .draw()
    }
}

/// A range around `values` that is never empty.
fn padded(values: impl Iterator<Item = f64> + Clone, share: f64) -> Range<f64> {
    let finite = values.filter(|value| value.is_finite());
    let low = finite.clone().reduce(f64::min).unwrap_or(0.0);
    let high = finite.reduce(f64::max).unwrap_or(0.0);
    let margin = if high > low { (high - low) * share } else { 1.0 };
    low - margin..high + margin
}

fn tick_text(value: &f64) -> String {
    // Adding zero turns a negative zero positive.
    grouped((value * 1e4).round() / 1e4 + 0.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_label_stays_text() {
        let curves = vec![Curve::running_mean("<script>&\u{1}", &[1.0, 2.0, 4.0, 8.0, 9.0])];
        let svg = svg(&[Panel { title: "</svg>".into(), curves, ..Panel::default() }]).unwrap();
        assert!(svg.contains("&lt;script&gt;&amp;\\u{1}"));
        assert_eq!(svg.matches("</svg>").count(), 1);
    }

    #[test]
    fn one_value_or_none_can_be_drawn() {
        for values in [&[][..], &[5.0], &[5.0, 5.0]] {
            let curves = vec![Curve::running_mean("a", values), Curve::survival("b", values)];
            assert!(!svg(&[Panel { curves, ..Panel::default() }]).unwrap().contains("NaN"));
        }
    }

    #[test]
    fn long_curves_are_thinned_but_end_where_the_data_does() {
        let values: Vec<f64> = (1..=5001).map(f64::from).collect();
        let curve = Curve::running_mean("", &values);
        assert_eq!((curve.points.len(), curve.points.last()), (100, Some(&(5001.0, 2501.0))));
        assert_eq!(Curve::survival("", &values).points.last(), Some(&(5001.0, 0.0)));
    }
}
