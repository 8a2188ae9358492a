//! Durations, sizes and counts as people type them. The parsers suit clap's `value_parser`.

use std::time::Duration;

const DURATIONS: &[(&str, f64)] = &[
    ("us", 1e-6),
    ("µs", 1e-6),
    ("ms", 1e-3),
    ("s", 1.0),
    ("m", 60.0),
    ("min", 60.0),
    ("h", 3600.0),
];
const BINARY_SIZES: [(&str, u64); 4] =
    [("GiB", 1 << 30), ("MiB", 1 << 20), ("KiB", 1 << 10), ("B", 1)];
const DECIMAL_SIZES: [(&str, u64); 4] =
    [("GB", 1_000_000_000), ("MB", 1_000_000), ("kB", 1000), ("", 1)];

/// Far from overflowing an `Instant`, and longer than anyone waits.
const MAX_SECONDS: f64 = 365.0 * 24.0 * 3600.0;
/// Every whole number up to this is exact as a JSON number in any reader.
const MAX_COUNT: u64 = 1 << 53;

fn number_and_unit(text: &str) -> Option<(f64, &str)> {
    let text = text.trim();
    let end = text.find(|c: char| !c.is_ascii_digit() && c != '.').unwrap_or(text.len());
    Some((text[..end].parse().ok()?, text[end..].trim_start()))
}

/// A time above zero, such as `30ms` or `1.5s`.
pub(crate) fn duration(text: &str) -> Result<Duration, String> {
    let seconds = number_and_unit(text)
        .and_then(|(number, unit)| {
            let found = DURATIONS.iter().find(|(name, _)| name.eq_ignore_ascii_case(unit));
            found.map(|(_, seconds)| number * seconds)
        })
        .ok_or("expected a number and a unit (us, ms, s, m or h), such as 30ms or 2s")?;
    if !(1e-6..=MAX_SECONDS).contains(&seconds) {
        return Err("a time must be between 1us and a year".into());
    }
    Ok(Duration::from_nanos((seconds * 1e9).round() as u64))
}

/// A number of bytes, such as `4096`, `128KiB` or `1.5MB`.
pub(crate) fn size(text: &str) -> Result<u64, String> {
    let bytes = number_and_unit(text)
        .and_then(|(number, unit)| {
            let mut units = BINARY_SIZES.iter().chain(&DECIMAL_SIZES);
            let found = units.find(|(name, _)| name.eq_ignore_ascii_case(unit));
            found.map(|&(_, bytes)| number * bytes as f64)
        })
        .ok_or("expected bytes, or a number and a unit (KiB, MiB or GiB), such as 128KiB")?;
    if bytes > MAX_COUNT as f64 {
        return Err("too large a size".into());
    }
    Ok(bytes.round() as u64)
}

/// `bytes` in the largest unit that divides it, which [`size`] reads back.
pub(crate) fn size_text(bytes: u64) -> String {
    let whole = BINARY_SIZES.iter().find(|&&(_, unit)| bytes >= unit && bytes.is_multiple_of(unit));
    whole.map_or_else(|| "0B".into(), |(name, unit)| format!("{}{name}", bytes / unit))
}

/// A whole number, such as `3200000`, `3,200,000` or `3_200_000`.
pub(crate) fn count(text: &str) -> Result<u64, String> {
    let groups: Vec<&str> = text.trim().split([',', '_']).collect();
    let digits = groups.concat();
    // `1,5` is a decimal fraction in much of the world, so only groups of three are thousands.
    let in_threes = !groups[0].is_empty() && groups[1..].iter().all(|group| group.len() == 3);
    if !in_threes || !digits.bytes().all(|byte| byte.is_ascii_digit()) {
        return Err("expected a whole number, such as 3200000 or 3,200,000".into());
    }
    digits
        .parse()
        .ok()
        .filter(|&count| count <= MAX_COUNT)
        .ok_or_else(|| "too large a number".into())
}

/// A parser of a [`count`] from `least` to `most`.
pub(crate) fn count_in<T: TryFrom<u64>>(
    least: u64,
    most: u64,
) -> impl Fn(&str) -> Result<T, String> + Clone {
    move |text| {
        Some(count(text)?)
            .filter(|count| (least..=most).contains(count))
            .and_then(|count| T::try_from(count).ok())
            .ok_or_else(|| {
                format!("it must be from {least} to {}", crate::kit::output::grouped(most))
            })
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn reads_what_people_type() {
        assert_eq!(duration("30ms"), Ok(Duration::from_millis(30)));
        assert_eq!(duration("1.5 S"), Ok(Duration::from_millis(1500)));
        assert_eq!(size("128KiB"), Ok(131_072));
        assert_eq!(size("1.5mb"), Ok(1_500_000));
        assert_eq!(count("3,200,000"), Ok(3_200_000));
    }

    #[test]
    fn refuses_what_is_ambiguous_or_impossible() {
        for text in ["30", "0s", "-1s", "1e9h", "99999999h", "ms", "1,5s", ""] {
            assert!(duration(text).is_err(), "{text}");
        }
        for text in ["1,5", "1.5", "-1", "+1", ",100", "", "99999999999999999999"] {
            assert!(count(text).is_err(), "{text}");
        }
        assert!(count_in::<u8>(1, 8)("9").unwrap_err().contains("from 1 to 8"));
    }

    proptest! {
        #![proptest_config(crate::property_tests())]

        #[test]
        fn sizes_and_counts_read_back(number in 0..1u64 << 22, shift in 0..31) {
            let number = number << shift;
            prop_assert_eq!(size(&size_text(number)), Ok(number));
            prop_assert_eq!(count(&crate::kit::output::grouped(number)), Ok(number));
        }

        #[test]
        fn an_accepted_duration_is_usable(text in "[0-9.]{0,24} ?(us|µs|ms|s|h|\\PC)?") {
            if let Ok(time) = duration(&text) {
                prop_assert!(!time.is_zero() && std::time::Instant::now().checked_add(time).is_some());
            }
        }
    }
}
