//! Drawing a suite's leads as bars, on a scale of doublings.

const ROW: f64 = 20.0;
const TOP: f64 = 56.0;
const WIDTH: f64 = 760.0;
/// The bars lie between these, which leaves room for the names and the figures.
const BARS: [f64; 2] = [200.0, 600.0];
const AHEAD: &str = "#2b6cb0";
const BEHIND: &str = "#c05621";

/// The fastest peer's time in a case, divided by Kasuri's.
pub struct Lead {
    pub case: String,
    pub peer: &'static str,
    pub ratio: f64,
}

/// The names in it are the benchmark's own, which need no escaping.
pub fn draw(suite: &str, leads: &[Lead]) -> String {
    let doublings = || leads.iter().map(|lead| lead.ratio.log2());
    let least = doublings().fold(-1.0, f64::min).floor();
    let most = doublings().fold(1.0, f64::max).ceil();
    let place =
        |doublings: f64| BARS[0] + (BARS[1] - BARS[0]) * (doublings - least) / (most - least);
    let bottom = TOP + ROW * leads.len() as f64;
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
    for tick in least as i32..=most as i32 {
        let (x, ratio) = (place(tick.into()), f64::from(tick).exp2());
        let stroke = if tick == 0 { "black" } else { "#ddd" };
        lines.push(format!(r#"<path d="M{x:.1} {TOP}V{bottom}" stroke="{stroke}"/>"#));
        lines.push(format!(
            r#"<text x="{x:.1}" y="{}" text-anchor="middle">{ratio}×</text>"#,
            TOP - 6.0
        ));
    }
    for (Lead { case, peer, ratio }, row) in leads.iter().zip(0..) {
        let (from, to, top) = (place(0.0), place(ratio.log2()), TOP + ROW * f64::from(row));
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
