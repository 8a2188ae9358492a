//! Means with their uncertainty.

use serde::Serialize;
use statrs::distribution::{ContinuousCDF, StudentsT};

/// What a sample says about its mean. One value says nothing of spread, hence the options.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub(crate) struct Estimate {
    pub(crate) mean: f64,
    /// With Bessel's correction.
    pub(crate) standard_deviation: Option<f64>,
    pub(crate) standard_error: Option<f64>,
    /// The 95% interval of the mean, by Student's t.
    pub(crate) interval: Option<[f64; 2]>,
    pub(crate) median: f64,
    pub(crate) min: f64,
    pub(crate) max: f64,
}

impl Estimate {
    /// `None` if there are no values. Sums run in the order given, so equal input gives equal bits.
    pub(crate) fn of(values: impl IntoIterator<Item = f64>) -> Option<Self> {
        let mut values: Vec<f64> = values.into_iter().collect();
        let count = values.len();
        let mean = values.iter().sum::<f64>() / count as f64;
        let squares: f64 = values.iter().map(|value| (value - mean) * (value - mean)).sum();
        let standard_deviation = (count > 1).then(|| (squares / (count - 1) as f64).sqrt());
        let standard_error = standard_deviation.map(|deviation| deviation / (count as f64).sqrt());
        let interval = standard_error.and_then(|error| {
            let margin = error * critical_t(count - 1)?;
            Some([mean - margin, mean + margin])
        });
        values.sort_by(f64::total_cmp);
        let (&min, &max) = (values.first()?, values.last()?);
        let median = f64::midpoint(values[(count - 1) / 2], values[count / 2]);
        Some(Self { mean, standard_deviation, standard_error, interval, median, min, max })
    }

    /// How many standard errors the mean is above `expected`; `None` if there is no spread.
    pub(crate) fn z(&self, expected: f64) -> Option<f64> {
        self.standard_error.filter(|&error| error > 0.0).map(|error| (self.mean - expected) / error)
    }
}

/// The 97.5th percentile of Student's t.
fn critical_t(freedom: usize) -> Option<f64> {
    // Past this the percentile moves by under 0.002%, and the inverse loses precision.
    const MAX_FREEDOM: usize = 100_000;
    Some(StudentsT::new(0.0, 1.0, freedom.min(MAX_FREEDOM) as f64).ok()?.inverse_cdf(0.975))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn agrees_with_a_worked_example() {
        let estimate = Estimate::of([9.0, 2.0, 4.0, 4.0, 4.0, 5.0, 5.0, 7.0]).unwrap();
        assert_eq!(
            (estimate.mean, estimate.median, estimate.min, estimate.max),
            (5.0, 4.5, 2.0, 9.0)
        );
        assert!((estimate.standard_error.unwrap() - 0.755_929).abs() < 1e-6);
        assert!((estimate.interval.unwrap()[1] - 6.787_488).abs() < 1e-5);
        assert!((estimate.z(3.0).unwrap() - 2.645_751).abs() < 1e-6);
    }

    #[test]
    fn percentiles_agree_with_the_tables() {
        for (freedom, t) in [(1, 12.7062), (30, 2.0423), (1000, 1.9623), (10_000_000, 1.96)] {
            assert!((critical_t(freedom).unwrap() - t).abs() < 1e-4, "{freedom}");
        }
    }

    #[test]
    fn claims_nothing_from_too_little() {
        assert_eq!(Estimate::of([]), None);
        assert_eq!(Estimate::of([3.0]).unwrap().interval, None);
        assert_eq!(Estimate::of([1.0, 1.0]).unwrap().z(0.5), None);
    }
}
