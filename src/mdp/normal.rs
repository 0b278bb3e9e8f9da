//! The normal distribution, with the same bits on every platform. Saved agents and links depend on them.

/// The number that a standard normal variable falls below with probability `share`, which is strictly between 0 and 1.
///
/// This is Peter Acklam's rational approximation, whose relative error is about 1e-9. Nineteen times in twenty it
/// needs no logarithm.
#[inline(always)]
pub(super) fn quantile(share: f64) -> f64 {
    const TAIL: f64 = 0.02425;
    const NUMERATOR: [f64; 6] = [
        -3.969683028665376e1,
        2.209460984245205e2,
        -2.759285104469687e2,
        1.38357751867269e2,
        -3.066479806614716e1,
        2.506628277459239,
    ];
    const DENOMINATOR: [f64; 6] = [
        -5.447609879822406e1,
        1.615858368580409e2,
        -1.556989798598866e2,
        6.680131188771972e1,
        -1.328068155288572e1,
        1.0,
    ];
    let offset = share - 0.5;
    if offset.abs() > 0.5 - TAIL {
        return lower_tail(0.5 - offset.abs()).copysign(offset);
    }
    offset * polynomial(&NUMERATOR, offset * offset) / polynomial(&DENOMINATOR, offset * offset)
}

#[cold]
#[inline(never)]
fn lower_tail(share: f64) -> f64 {
    const NUMERATOR: [f64; 6] = [
        -7.784894002430293e-3,
        -3.223964580411365e-1,
        -2.400758277161838,
        -2.549732539343734,
        4.374664141464968,
        2.938163982698783,
    ];
    const DENOMINATOR: [f64; 6] =
        [0.0, 7.784695709041462e-3, 3.224671290700398e-1, 2.445134137142996, 3.754408661907416, 1.0];
    let root = (-2.0 * libm::log(share)).sqrt();
    polynomial(&NUMERATOR, root) / polynomial(&DENOMINATOR, root)
}

/// By Horner's rule, from the highest power down.
#[inline(always)]
fn polynomial(&[a, b, c, d, e, f]: &[f64; 6], x: f64) -> f64 {
    ((((a * x + b) * x + c) * x + d) * x + e) * x + f
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_quantile_inverts_the_distribution_function() {
        for x in (-60..=60).map(|tenths| f64::from(tenths) / 10.0) {
            let share = libm::erfc(-x / std::f64::consts::SQRT_2) / 2.0;
            assert!((super::quantile(share) - x).abs() < 1e-7, "{x}");
        }
    }
}
