//! Numbers for people to read.

const MAGNITUDES: [(f64, &str); 4] = [(1e12, "T"), (1e9, "B"), (1e6, "M"), (1e3, "k")];

/// Puts thousands separators, and a true minus sign, in a written number.
pub fn grouped(number: &str) -> String {
    let unsigned = number.trim_start_matches('-');
    let (whole, fraction) = unsigned.split_at(unsigned.find('.').unwrap_or(unsigned.len()));
    let is_negative = number.starts_with('-') && unsigned.bytes().any(|b| (b'1'..=b'9').contains(&b));
    let mut text = String::from(if is_negative { "−" } else { "" });
    for (index, digit) in whole.chars().enumerate() {
        if index > 0 && (whole.len() - index) % 3 == 0 {
            text.push(',');
        }
        text.push(digit);
    }
    text + fraction
}

/// "1 row", "1,200 rows".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{} {noun}{}", grouped(&count.to_string()), if count == 1 { "" } else { "s" })
}

/// How many decimals show a step exactly, up to a limit.
fn decimals(step: f64) -> usize {
    (0..12)
        .find(|&places| {
            let scaled = step * 10f64.powi(places);
            scaled.round() != 0.0 && (scaled - scaled.round()).abs() < 1e-6 * scaled.abs().max(1.0)
        })
        .unwrap_or(12) as usize
}

fn scientific(number: f64) -> String {
    let text = format!("{number:.3e}");
    let (digits, exponent) = text.split_once('e').unwrap_or_default();
    format!("{}e{exponent}", digits.trim_end_matches('0').trim_end_matches('.')).replace('-', "−")
}

/// A tick of an axis whose ticks are `step` apart and reach `greatest` in size. All share a suffix and their decimals.
pub fn tick(number: f64, step: f64, greatest: f64) -> String {
    if number == 0.0 {
        return "0".into();
    } else if !(1e-6..1e15).contains(&greatest) {
        return scientific(number);
    }
    let suits =
        |(size, _): &&(f64, &str)| greatest >= size.max(1e4) && decimals(step / size) <= usize::from(*size > 1e3) * 2;
    let (size, suffix) = MAGNITUDES.iter().find(suits).unwrap_or(&(1.0, ""));
    grouped(&format!("{:.*}", decimals(step / size), number / size)) + suffix
}

/// A value on its own: in full up to a million, and to three or four figures beyond, or where it has a fraction.
pub fn value(number: f64) -> String {
    let size = number.abs();
    if size != 0.0 && !(1e-4..1e15).contains(&size) {
        return scientific(number);
    }
    let (unit, suffix) = MAGNITUDES[..3].iter().find(|(unit, _)| size >= unit * 0.999_999_5).unwrap_or(&(1.0, ""));
    let scaled = size / unit;
    let places =
        if scaled == 0.0 || scaled >= 1000.0 { 0 } else { (2 - scaled.log10().floor() as i32).max(1) as usize };
    let text = format!("{:.places$}", number / unit);
    grouped(if places > 0 { text.trim_end_matches('0').trim_end_matches('.') } else { &text }) + suffix
}

/// Values that stand together, all with the same number of decimals where they are of like size.
pub fn values(numbers: &[f64]) -> Vec<String> {
    let texts: Vec<String> = numbers.iter().map(|&number| value(number)).collect();
    let places = |text: &String| text.split_once('.').map_or(0, |(_, fraction)| fraction.len());
    let greatest = numbers.iter().fold(0.0, |most: f64, number| most.max(number.abs()));
    let needed = if greatest >= 1000.0 { 0 } else { (2 - greatest.log10().floor().max(-9.0) as i32).max(1) as usize };
    let shared = texts.iter().map(places).max().unwrap_or(0).min(needed);
    let loses =
        |number: &f64| *number != 0.0 && number.abs() < 5.0 * 0.1f64.powi(shared as i32) && number.fract() != 0.0;
    if texts.iter().any(|text| text.contains(char::is_alphabetic)) || numbers.iter().any(loses) {
        return texts;
    }
    numbers.iter().map(|number| grouped(&format!("{number:.shared$}"))).collect()
}

/// The round step (1, 2 or 5 times a power of ten) that cuts a span into about `count` parts.
pub fn round_step(span: f64, count: f64) -> f64 {
    let rough = span / count.max(1.0);
    let power = 10f64.powi(rough.log10().floor() as i32);
    power
        * [(7.07, 10.0), (3.16, 5.0), (1.41, 2.0)]
            .iter()
            .find(|(least, _)| rough / power >= *least)
            .map_or(1.0, |step| step.1)
}

/// A computed edge or tick without the noise of binary fractions: 0.3, not 0.30000000000000004.
pub fn clean(number: f64) -> f64 {
    format!("{number:.14e}").parse().unwrap_or(number)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_are_short_and_exact_enough() {
        let cases = [
            (5076.016, "5,076"),
            (-0.004_56, "−0.00456"),
            (1_234_567.0, "1.23M"),
            (999_999.9, "1M"),
            (12.0, "12"),
            (181.25, "181.2"),
            (3e20, "3e20"),
        ];
        for (number, text) in cases {
            assert_eq!(value(number), text);
        }
        assert_eq!(values(&[20.0, 31.26, 7.125]), ["20.0", "31.3", "7.1"]);
        assert_eq!(values(&[5000.0, 0.25]), ["5,000", "0.25"]);
    }

    #[test]
    fn ticks_share_a_form() {
        assert_eq!([0.0, 5e5, 1e6].map(|at| tick(at, 5e5, 1e6)), ["0", "0.5M", "1.0M"]);
        assert_eq!([10_000.0, 10_500.0].map(|at| tick(at, 500.0, 10_500.0)), ["10,000", "10,500"]);
    }
}
