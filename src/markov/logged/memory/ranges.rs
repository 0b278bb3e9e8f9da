//! Cutting rewards into a few ranges, so that they can be counted whatever their distribution.

/// Up to so many distinct rewards are each a cluster of their own.
pub const DISTINCT: usize = 6;
/// The fewest rewards in a cluster.
const FEWEST: usize = 3;
/// How often a cluster may be split again.
const DEPTH: usize = 3;
/// From so many rewards on, they are cut into quarters and not halves.
const MANY: usize = 600;

/// The cuts between the clusters of `sorted` rewards, in rising order. A rare payment that stands apart from the noise
/// is a cluster, though no quantile would find it.
pub fn clusters(sorted: &[f64]) -> Vec<f64> {
    let mut cuts = Vec::new();
    if rises(sorted).nth(DISTINCT - 1).is_none() {
        cuts.extend(rises(sorted).map(|place| cut_at(sorted, place)));
    } else {
        split(sorted, DEPTH, &mut cuts);
    }
    cuts
}

/// The cuts between the halves or quarters of `sorted` rewards, as near as equal rewards allow.
pub fn quantiles(sorted: &[f64]) -> Vec<f64> {
    let parts = if sorted.len() < MANY { 2 } else { 4 };
    let nearest = |part: usize| rises(sorted).min_by_key(|place| place.abs_diff(sorted.len() * part / parts));
    let mut cuts = Vec::from_iter((1..parts).filter_map(nearest).map(|place| cut_at(sorted, place)));
    cuts.dedup();
    cuts
}

/// The number of the range that `reward` lies in.
pub fn range(cuts: &[f64], reward: f64) -> u32 {
    cuts.partition_point(|&cut| cut < reward) as u32
}

/// The places of the rewards that exceed the one before.
fn rises(sorted: &[f64]) -> impl Iterator<Item = usize> {
    (1..sorted.len()).filter(|&place| sorted[place - 1] < sorted[place])
}

/// Splits `sorted` where two normal clusters of equal spread fit best, if they fit better than one or it is skewed.
fn split(sorted: &[f64], depth: usize, cuts: &mut Vec<f64>) {
    let (rows, mean) = (sorted.len() as f64, sorted.iter().sum::<f64>() / sorted.len() as f64);
    let deviations = || sorted.iter().map(|reward| reward - mean);
    let squares: f64 = deviations().map(|it| it * it).sum();
    let (mut sum, mut summed, mut best) = (0.0, 0, None);
    for place in rises(sorted).filter(|&place| depth > 0 && place >= FEWEST && place + FEWEST <= sorted.len()) {
        sum += sorted[summed..place].iter().map(|reward| reward - mean).sum::<f64>();
        summed = place;
        let (below, above) = (place as f64 / rows, 1.0 - place as f64 / rows);
        let within = (1.0 - sum * sum / (squares * rows * below * above)).max(f64::MIN_POSITIVE);
        let gain = below * libm::log(below) + above * libm::log(above) - libm::log(within) / 2.0;
        if best.is_none_or(|(_, best)| gain > best) {
            best = Some((place, gain));
        }
    }
    // The square of the skewness, in standard errors.
    let cubes: f64 = deviations().map(|it| it * it * it).sum();
    let is_skewed = depth == DEPTH && cubes * cubes * rows * rows / (squares * squares * squares) / 6.0 > 6.0;
    if let Some((place, _)) = best.filter(|best| best.1 * rows > 2.0 || is_skewed) {
        split(&sorted[..place], depth - 1, cuts);
        cuts.push(cut_at(sorted, place));
        split(&sorted[place..], depth - 1, cuts);
    }
}

/// A number between the reward at `place` and the one before. It has few digits, since a rule may quote it.
fn cut_at(sorted: &[f64], place: usize) -> f64 {
    let (low, high) = (sorted[place - 1], sorted[place]);
    let middle = low.midpoint(high);
    let scales = std::iter::successors(Some(1.0), |scale| Some(scale * 10.0)).take(16);
    let mut rounded = scales.map(|scale: f64| (middle * scale).round() / scale + 0.0);
    rounded.find(|cut| (cut - middle).abs() < (high - low) / 4.0).unwrap_or(low)
}
