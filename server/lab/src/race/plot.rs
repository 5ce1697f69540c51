//! The cactus plot: how many specifications each tool decides within a given time for each.

use std::path::Path;
use std::time::Duration;

use plotters::prelude::*;

use super::Row;

/// The bottom of the time axis, in seconds.
const SHORTEST: f64 = 0.001;
/// Each curve is drawn through about this many of its points.
const POINTS: usize = 200;

pub fn draw(path: &Path, rows: &[Row], limit: Duration, peer: &str) -> anyhow::Result<()> {
    let page = SVGBackend::new(path, (720, 400)).into_drawing_area();
    page.fill(&WHITE)?;
    let mut chart = ChartBuilder::on(&page)
        .margin(16)
        .x_label_area_size(44)
        .y_label_area_size(60)
        .build_cartesian_2d(0..rows.len(), (SHORTEST..limit.as_secs_f64()).log_scale())?;
    let mut axes = chart.configure_mesh();
    axes.x_desc("specifications decided").y_desc("seconds for each").label_style(("sans-serif", 15));
    axes.light_line_style(TRANSPARENT).y_label_formatter(&|seconds| format!("{seconds:.3}")).draw()?;
    for (side, (name, colour)) in
        [("ltlsp", RGBColor(0, 114, 178)), (peer, RGBColor(213, 94, 0))].into_iter().enumerate()
    {
        let mut times: Vec<Duration> = rows.iter().filter_map(|row| Some(row.verdicts[side]?.time)).collect();
        times.sort_unstable();
        let points = times.iter().enumerate().map(|(index, time)| (index + 1, time.as_secs_f64().max(SHORTEST)));
        let style = colour.stroke_width(2);
        let curve = chart.draw_series(LineSeries::new(points.rev().step_by(1 + rows.len() / POINTS), style))?;
        curve.label(name).legend(move |(x, y)| PathElement::new([(x, y), (x + 20, y)], style));
    }
    let mut legend = chart.configure_series_labels();
    legend.position(SeriesLabelPosition::UpperLeft).label_font(("sans-serif", 15)).background_style(WHITE).draw()?;
    Ok(page.present()?)
}
