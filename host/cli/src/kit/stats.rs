//! Means with their uncertainty.

use pocketply_core::random::SplitMix64;
use rand_core::RngCore;
use serde::Serialize;
use statrs::distribution::{Beta, ContinuousCDF, StudentsT};

/// How often equal players may be given a verdict, however few their games.
pub(crate) const ERROR_RATE: f64 = 0.05;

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

    /// For differences between two players on the same seeds. If the players are equal, the interval
    /// leaves out zero at most one time in twenty. It takes six differences to have one at all.
    pub(crate) fn of_differences(differences: &[f64]) -> Option<Self> {
        let estimate = Self::of(differences.iter().copied())?;
        let interval = estimate.interval.zip(subset_interval(differences));
        Some(Self { interval: interval.map(|(by_t, exact)| hull(by_t, exact)), ..estimate })
    }

    /// How many standard errors the mean is above `expected`; `None` if there is no spread.
    pub(crate) fn z(&self, expected: f64) -> Option<f64> {
        self.standard_error.filter(|&error| error > 0.0).map(|error| (self.mean - expected) / error)
    }
}

/// The least interval that holds both.
pub(crate) fn hull(a: [f64; 2], b: [f64; 2]) -> [f64; 2] {
    [a[0].min(b[0]), a[1].max(b[1])]
}

/// Hartigan's interval. If each value is as likely above a centre as below it, the means of the
/// subsets cut the line into parts that are equally likely to hold that centre. Unlike Student's, it
/// needs no bell curve.
fn subset_interval(values: &[f64]) -> Option<[f64; 2]> {
    /// Up to this many values every subset is used, and beyond it as many random ones.
    const BITS: usize = 11;
    let parts = 1_u64 << values.len().min(BITS);
    // The subsets must not be the same for all data, and must be the same for the same data.
    let mut luck = SplitMix64::new(values.iter().fold(0, |seed, it| seed ^ it.to_bits()));
    let mean_of = |subset: u64| loop {
        let (mut sum, mut count) = (0.0, 0);
        for chunk in values.chunks(64) {
            let mut chosen = if values.len() <= BITS { subset } else { luck.next_u64() };
            chosen &= u64::MAX >> (64 - chunk.len());
            while chosen != 0 {
                (sum, count) = (sum + chunk[chosen.trailing_zeros() as usize], count + 1);
                chosen &= chosen - 1;
            }
        }
        if count > 0 {
            break sum / f64::from(count);
        }
    };
    let mut means: Vec<f64> = (1..parts).map(mean_of).collect();
    let outside = ((ERROR_RATE / 2.0 * parts as f64) as usize).checked_sub(1)?;
    let low = *means.select_nth_unstable_by(outside, f64::total_cmp).1;
    Some([low, *means.select_nth_unstable_by(outside, |a, b| b.total_cmp(a)).1])
}

/// Clopper and Pearson's interval for the chance of a win, given that a game is no tie. It leaves
/// out the truth at most `error_rate` of the time.
pub(crate) fn win_interval(wins: usize, losses: usize, error_rate: f64) -> [f64; 2] {
    let least = |wins: usize, losses: usize| {
        let Ok(chance) = Beta::new(wins as f64, (losses + 1) as f64) else { return 0.0 };
        // By halving, because the library's own inverse stops at four digits.
        let halve = |low: f64, step: i32| {
            let middle = low + 0.5_f64.powi(step);
            if chance.cdf(middle) <= error_rate / 2.0 { middle } else { low }
        };
        (1..40).fold(0.0, halve)
    };
    [least(wins, losses), 1.0 - least(losses, wins)]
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
    fn the_interval_of_wins_agrees_with_the_tables() {
        for (wins, losses, wanted) in
            [(0, 10, [0.0, 0.3085]), (3, 7, [0.0667, 0.6525]), (60, 40, [0.4972, 0.6967])]
        {
            let [low, high] = win_interval(wins, losses, 0.05);
            assert!((low - wanted[0]).abs() + (high - wanted[1]).abs() < 1e-4, "{low} to {high}");
        }
        let [low, high] = win_interval(5_000_000, 5_000_000, 0.05);
        assert!((0.4996..0.4998).contains(&low) && (0.5002..0.5004).contains(&high), "{low}");
    }

    #[test]
    fn equal_players_get_a_verdict_at_most_one_time_in_twenty() {
        const TRIALS: usize = 500;
        let mut luck = SplitMix64::new(1);
        let mut unit = || (f64::from(luck.next_u32()) + 1.0) / 2_f64.powi(32);
        let mut verdicts = |games: usize, lead: f64, score: fn(f64) -> f64| {
            let is_verdict = |_: &usize| {
                let differences =
                    Vec::from_iter((0..games).map(|_| lead + score(unit()) - score(unit())));
                let interval = Estimate::of_differences(&differences).unwrap().interval;
                interval.is_some_and(|[low, high]| low > 0.0 || high < 0.0)
            };
            (0..TRIALS).filter(is_verdict).count()
        };
        // Scores with a long tail, and with so few values that Student's t alone errs one time in eight.
        let shapes: [fn(f64) -> f64; 2] = [|unit| -unit.ln(), f64::round];
        for games in [2, 3, 4, 5, 6, 7, 9, 13, 24] {
            for shape in shapes {
                // A true rate of 5% passes this count once in 500 times.
                assert!(verdicts(games, 0.0, shape) <= 40, "{games} games");
            }
        }
        assert!(verdicts(9, 2.5, shapes[0]) > TRIALS * 9 / 10, "a clear lead is not seen");
    }

    #[test]
    fn claims_nothing_from_too_little() {
        assert_eq!(Estimate::of([]), None);
        let interval = |differences| Estimate::of_differences(differences).unwrap().interval;
        assert_eq!([interval(&[1.0; 5]), interval(&[1.0; 6])], [None, Some([1.0; 2])]);
        assert_eq!(Estimate::of([3.0]).unwrap().interval, None);
        assert_eq!(Estimate::of([1.0, 1.0]).unwrap().z(0.5), None);
    }
}
