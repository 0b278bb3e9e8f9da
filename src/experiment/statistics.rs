//! A mean over seeds, and how far to trust it.

/// What a sample says about its mean.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Estimate {
    /// The mean.
    pub mean: f64,
    /// The sample's standard deviation: 0 for a single value.
    pub deviation: f64,
    /// Half the width of the mean's 95% confidence interval, by Student's t: 0 for a single value.
    pub margin: f64,
}

impl Estimate {
    /// The estimate from `values`, if there are any.
    pub fn of(values: impl IntoIterator<Item = f64>) -> Option<Self> {
        let values: Vec<f64> = values.into_iter().collect();
        let (first, count) = (*values.first()?, values.len() as f64);
        // Summing differences keeps the mean of equal values exact.
        let mean = first + values.iter().map(|value| value - first).sum::<f64>() / count;
        let squares: f64 = values.iter().map(|value| (value - mean).powi(2)).sum();
        let deviation = (squares / (count - 1.0).max(1.0)).sqrt();
        Some(Self { mean, deviation, margin: student_t(values.len().max(2) - 1) * deviation / count.sqrt() })
    }
}

/// The 97.5th percentile of Student's t, to three decimals: a table, then the Cornish–Fisher series.
fn student_t(degrees: usize) -> f64 {
    const TABLE: [f64; 9] = [12.706, 4.303, 3.182, 2.776, 2.571, 2.447, 2.365, 2.306, 2.262];
    let inverse = 1.0 / degrees as f64;
    TABLE
        .get(degrees - 1)
        .copied()
        .unwrap_or(1.959964 + inverse * (2.372272 + inverse * (2.822499 + inverse * 2.555850)))
}
