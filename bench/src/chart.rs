//! Draws a suite's speedups as a bar chart with a base-2 logarithmic scale.

const ROW: f64 = 20.0;
const TOP: f64 = 56.0;
const WIDTH: f64 = 760.0;
/// The range of x that the bars use. The rest of the width is for the labels.
const BARS: [f64; 2] = [200.0, 600.0];
const AHEAD: &str = "#2b6cb0";
const BEHIND: &str = "#c05621";

/// The fastest peer's time in a case, divided by Kasuri's.
pub struct Speedup {
    pub case: String,
    pub peer: &'static str,
    pub ratio: f64,
}

/// Returns the chart as SVG. All names come from the benchmark's source, so none needs escaping.
pub fn draw(suite: &str, speedups: &[Speedup]) -> String {
    let exponents = || speedups.iter().map(|speedup| speedup.ratio.log2());
    let min = exponents().fold(-1.0, f64::min).floor();
    let max = exponents().fold(1.0, f64::max).ceil();
    let x_of = |exponent: f64| BARS[0] + (BARS[1] - BARS[0]) * (exponent - min) / (max - min);
    let bottom = TOP + ROW * speedups.len() as f64;
    let height = bottom + 12.0;
    let mut lines = vec![
        format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{height}" font-family="sans-serif" font-size="12">"#
        ),
        format!(r#"<rect width="{WIDTH}" height="{height}" fill="white"/>"#),
        format!(
            r#"<text x="12" y="22" font-size="14"><tspan font-weight="bold">{suite}</tspan>: the fastest peer's time divided by Kasuri's. Left of 1×, the peer wins.</text>"#
        ),
    ];
    for tick in min as i32..=max as i32 {
        let (x, ratio) = (x_of(tick.into()), f64::from(tick).exp2());
        let stroke = if tick == 0 { "black" } else { "#ddd" };
        lines.push(format!(r#"<path d="M{x:.1} {TOP}V{bottom}" stroke="{stroke}"/>"#));
        lines.push(format!(
            r#"<text x="{x:.1}" y="{}" text-anchor="middle">{ratio}×</text>"#,
            TOP - 6.0
        ));
    }
    for (Speedup { case, peer, ratio }, row) in speedups.iter().zip(0..) {
        let (from, to, top) = (x_of(0.0), x_of(ratio.log2()), TOP + ROW * f64::from(row));
        let (left, width, baseline) = (from.min(to), (to - from).abs(), top + 14.0);
        let fill = if *ratio < 1.0 { BEHIND } else { AHEAD };
        lines.extend([
            format!(r#"<text x="12" y="{baseline}">{case}</text>"#),
            format!(
                r#"<rect x="{left:.1}" y="{}" width="{width:.1}" height="14" fill="{fill}"/>"#,
                top + 3.0
            ),
            format!(
                r#"<text x="{:.1}" y="{baseline}">{ratio:.1}× {peer}</text>"#,
                from.max(to) + 6.0
            ),
        ]);
    }
    lines.join("\n") + "\n</svg>\n"
}
