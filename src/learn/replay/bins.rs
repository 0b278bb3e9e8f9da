//! Ranges that turn a column of numbers into a few labels, such as `<2.5`, `2.5–4` and `≥4`.

use serde::{Deserialize, Serialize};

/// The most bins of one column.
pub const MAX_BINS: usize = 1000;

/// Ranges that cover all numbers. Each includes its lower edge and excludes its upper one.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Vec<f64>", into = "Vec<f64>")]
pub struct Bins {
    edges: Vec<f64>,
    labels: Vec<String>,
}

impl Bins {
    /// Up to `count` bins with round edges, each with about as many of the finite `values`. Equal values are never
    /// parted, so a column with few different values gets fewer bins.
    pub fn by_count(values: impl IntoIterator<Item = f64>, count: usize) -> Self {
        let mut sorted = Vec::from_iter(values.into_iter().filter(|value| value.is_finite()).map(|value| value + 0.0));
        sorted.sort_unstable_by(f64::total_cmp);
        let count = count.clamp(1, MAX_BINS);
        let steps = || sorted.windows(2).filter(|pair| pair[0] < pair[1]);
        if steps().nth(count - 1).is_none() {
            return Self::with_edges(steps().map(|pair| roundest(pair[0], pair[1], pair[1])).collect());
        }
        // An edge may move past this many rows to be round.
        let slack = sorted.len() / count / 20;
        let (mut edges, mut start) = (Vec::new(), 0);
        for left in (2..=count).rev() {
            // The rows that are left are shared anew, in case one value has filled more than its bin.
            let rest = &sorted[start..];
            let wanted = (rest.len() + left / 2) / left;
            let Some(&value) = rest.get(wanted) else { break };
            let cuts = [rest.partition_point(|&it| it < value), rest.partition_point(|&it| it <= value)];
            let cuts = cuts.into_iter().filter(|cut| (1..rest.len()).contains(cut));
            let Some(cut) = cuts.min_by_key(|cut| cut.abs_diff(wanted)) else { break };
            let (low, high) = (rest[(cut - 1).saturating_sub(slack)], rest[(cut + slack).min(rest.len() - 1)]);
            let edge = roundest(low, high, rest[cut]);
            start += rest.partition_point(|&it| it < edge);
            edges.push(edge);
        }
        Self::with_edges(edges)
    }

    fn with_edges(edges: Vec<f64>) -> Self {
        let label = |bin: usize| match (bin.checked_sub(1).map(|below| edges[below]), edges.get(bin).copied()) {
            (None, None) => "all".to_owned(),
            (None, Some(high)) => format!("<{}", written(high)),
            (Some(low), None) => format!("≥{}", written(low)),
            (Some(low), Some(high)) => {
                format!("{}{}{}", written(low), if low < 0.0 { " to " } else { "–" }, written(high))
            }
        };
        Self { labels: (0..=edges.len()).map(label).collect(), edges }
    }

    /// The numbers at which one bin stops and the next starts, in rising order.
    pub fn edges(&self) -> &[f64] {
        &self.edges
    }

    /// A label for each bin, from the lowest up.
    pub fn labels(&self) -> &[String] {
        &self.labels
    }

    /// The bin of `value`, counted from 0.
    #[inline]
    pub fn index(&self, value: f64) -> usize {
        self.edges.partition_point(|&edge| edge <= value)
    }

    /// The label of the bin of `value`.
    #[inline]
    pub fn label(&self, value: f64) -> &str {
        &self.labels[self.index(value)]
    }
}

impl TryFrom<Vec<f64>> for Bins {
    type Error = String;

    /// The bins with these `edges`, and one more at each side.
    fn try_from(edges: Vec<f64>) -> Result<Self, String> {
        if edges.len() >= MAX_BINS {
            return Err(format!("a column can have at most {MAX_BINS} bins"));
        }
        if !edges.iter().all(|edge| edge.is_finite()) || !edges.is_sorted_by(|a, b| a < b) {
            return Err("the edges of bins must be finite numbers, each larger than the last".to_owned());
        }
        Ok(Self::with_edges(edges))
    }
}

impl From<Bins> for Vec<f64> {
    fn from(bins: Bins) -> Self {
        bins.edges
    }
}

/// The number with the fewest digits that is above `low` and at most `high`. Of several, the nearest to `near`.
fn roundest(low: f64, high: f64, near: f64) -> f64 {
    let largest = libm::log10(low.abs().max(high.abs())).ceil() as i32;
    let steps = (largest - 15..=largest).rev().flat_map(|power| [(10, power - 1), (5, power - 1)]);
    let mut multiples = steps.flat_map(|(digits, power)| {
        let nearest = (near / (f64::from(digits) * libm::exp10(f64::from(power)))).round() as i64;
        // Parsing gives the float that prints as these digits, which multiplying does not.
        [0, -1, 1].map(|step| format!("{}e{power}", (i128::from(nearest) + step) * i128::from(digits)).parse::<f64>())
    });
    multiples.find_map(|edge| edge.ok().filter(|&edge| low < edge && edge <= high)).unwrap_or(near)
}

/// An edge in a label. It has a true minus sign, because a spreadsheet takes a leading hyphen for a formula.
fn written(edge: f64) -> String {
    let size = edge.abs();
    let digits = if size == 0.0 || (1e-6..1e15).contains(&size) { size.to_string() } else { format!("{size:e}") };
    if edge < 0.0 { format!("−{digits}") } else { digits }
}

/// The number by which a `word` of a label sorts, if it is a number or starts a bin's label.
pub(super) fn lower_edge(word: &str) -> Option<f64> {
    let edge = word.strip_prefix(['<', '≥']).unwrap_or(word).split('–').next()?;
    let edge = edge.strip_prefix('−').map_or(edge.parse::<f64>(), |size| size.parse::<f64>().map(|size| -size)).ok()?;
    edge.is_finite().then(|| if word.starts_with('<') { edge.next_down() } else { edge })
}
