//! Dates as publishers write them. The parts are recognised wherever they stand, since few keep to a format.

use jiff::{Timestamp, civil::DateTime, tz::Offset};

use Token::{Mark, Number, Word};

const HOUR: i32 = 3600;
const JAPAN: i32 = 9 * HOUR;

/// How each month's name starts in English and the larger European languages.
const MONTHS: [&[&str]; 12] = [
    &["jan", "ene", "gen", "янв"],
    &["feb", "fév", "fev", "фев"],
    &["mar", "mär", "mrz", "mrt", "мар"],
    &["apr", "avr", "abr", "апр"],
    &["may", "mai", "mag", "mei", "maj", "мая", "май"],
    &["jun", "juin", "giu", "июн"],
    &["jul", "juil", "lug", "июл"],
    &["aug", "aoû", "ago", "авг"],
    &["sep", "set", "сен"],
    &["oct", "okt", "ott", "out", "окт"],
    &["nov", "ноя"],
    &["dec", "déc", "dez", "dic", "дек"],
];

/// The moment that `text` names, unless it is ambiguous or a generator's stand-in for "no date".
pub fn parse(text: &str) -> Option<Timestamp> {
    if text.len() > 200 {
        return None;
    }
    let text: String =
        text.trim().replace("元年", "1年").chars().map(narrow).flat_map(char::to_lowercase).collect();
    let moment = match tokens(&text)[..] {
        [Number(seconds, 10)] => Timestamp::from_second(seconds).ok(),
        [Number(milliseconds, 13)] => Timestamp::from_second(milliseconds / 1000).ok(),
        ref tokens => Parts::gather(tokens)?.moment(),
    };
    moment.filter(|moment| moment.as_second() > 86_400)
}

#[derive(Clone, Copy)]
enum Token<'a> {
    /// A value and its count of digits.
    Number(i64, usize),
    Word(&'a str),
    Mark(char),
}

#[derive(Default)]
struct Parts {
    year: Option<i64>,
    month: Option<i64>,
    /// The numbers that nothing has named yet.
    numbers: Vec<i64>,
    year_came_first: bool,
    /// Shown by dots, or by RFC 822's layout with the month translated into a number.
    day_comes_first: bool,
    time: Option<[i64; 3]>,
    /// The hour at which the named half of the day starts.
    half_day: Option<i64>,
    offset: Option<i32>,
    zone: Option<i32>,
}

impl Parts {
    fn gather(mut tokens: &[Token]) -> Option<Self> {
        let mut parts = Self::default();
        while !tokens.is_empty() {
            tokens = &tokens[parts.take_time(tokens).or_else(|| parts.take_date(tokens))?..];
        }
        Some(parts)
    }

    /// Takes a time of day or an offset from the front, and says how many tokens it was.
    fn take_time(&mut self, tokens: &[Token]) -> Option<usize> {
        if self.time.is_none() {
            let (time, length) = match *tokens {
                [
                    Number(h, _),
                    Mark(':' | '時'),
                    Number(m, _),
                    Mark(':' | '分'),
                    Number(s, _),
                    ref after @ ..,
                ] => ([h, m, s], if matches!(after, [Mark('.' | ','), Number(..), ..]) { 7 } else { 5 }),
                [Number(h, _), Mark(':' | '時'), Number(m, _), ..] => ([h, m, 0], 3),
                [Number(h, _), Mark('時'), ..] => ([h, 0, 0], 2),
                [Word("t"), Number(packed, 6), ..] => (unpack(packed), 2),
                _ => return None,
            };
            self.time = Some(time);
            return Some(length);
        }
        let (sign, hours, minutes, length) = match *tokens {
            [Mark(sign @ ('+' | '-')), Number(h, 1 | 2), Mark(':'), Number(m, 2), ..] => (sign, h, m, 4),
            [Mark(sign @ ('+' | '-')), Number(h, 1 | 2), ..] => (sign, h, 0, 2),
            [Mark(sign @ ('+' | '-')), Number(packed, 3 | 4), ..] => (sign, packed / 100, packed % 100, 2),
            _ => return None,
        };
        let seconds = i32::try_from(hours * 3600 + minutes * 60).ok()?;
        self.offset = Some(if sign == '-' { -seconds } else { seconds });
        Some(length)
    }

    /// Takes any other part from the front, and says how many tokens it was.
    fn take_date(&mut self, tokens: &[Token]) -> Option<usize> {
        let dated = self.year.is_some() && self.numbers.len() + usize::from(self.month.is_some()) >= 2;
        match *tokens {
            [Mark(era @ ('令' | '平')), Mark('和' | '成'), Number(year, 1 | 2), ..] => {
                self.year = Some(year + if era == '令' { 2018 } else { 1988 });
                return Some(3);
            }
            [Mark('午'), Mark('前'), ..] | [Word("am"), ..] | [Word("a"), Mark('.'), Word("m"), ..] => {
                self.half_day = Some(0);
            }
            [Mark('午'), Mark('後'), ..] | [Word("pm"), ..] | [Word("p"), Mark('.'), Word("m"), ..] => {
                self.half_day = Some(12);
            }
            [Mark('年' | '月' | '日' | '火' | '水' | '木' | '金' | '土'), ..] => {
                self.zone = self.zone.or(Some(JAPAN))
            }
            [Word(word), ..] => match zone(word) {
                Some(zone) => self.zone = Some(zone),
                // The last name wins, as `mar` is also Tuesday in three languages.
                None if !dated => self.month = month(word).or(self.month),
                None => {}
            },
            [Number(..), ..] if dated => {}
            // After a day, 月 is Monday.
            [Number(month, _), Mark('月'), ..] if self.year.is_none() || self.numbers.is_empty() => {
                self.month = Some(month)
            }
            [Number(packed, digits @ (8 | 14)), ..] => {
                let [year, month, day] = unpack(if digits == 8 { packed } else { packed / 1_000_000 });
                (self.year, self.month, self.numbers) = (Some(year), Some(month), vec![day]);
                self.time = (digits == 14).then(|| unpack(packed % 1_000_000));
            }
            [Number(year, 4), ..] if self.year.is_none() => {
                (self.year, self.year_came_first) = (Some(year), self.numbers.is_empty());
            }
            [Number(number, 1 | 2), ref after @ ..] => {
                self.day_comes_first |=
                    matches!(after, [Mark('.'), ..] | [Number(_, 1 | 2), Number(_, 4), ..]);
                self.numbers.push(number);
            }
            [Number(..), ..] => return None,
            _ => {}
        }
        Some(1)
    }

    fn moment(self) -> Option<Timestamp> {
        let (year, month, day) = match (self.year, self.month, &self.numbers[..]) {
            (Some(year), Some(month), &[day]) => (year, month, day),
            (None, Some(month), &[day, year]) => (year + if year < 70 { 2000 } else { 1900 }, month, day),
            (Some(year), None, &[month, day]) if self.year_came_first || day > 12 => (year, month, day),
            (Some(year), None, &[day, month]) if self.day_comes_first || day > 12 || day == month => {
                (year, month, day)
            }
            _ => return None,
        };
        let [hour, minute, second] = self.time.unwrap_or_default();
        let hour = self.half_day.filter(|_| hour <= 12).map_or(hour, |start| start + hour % 12);
        if hour > 24 || minute > 59 || second > 60 {
            return None;
        }
        let midnight =
            DateTime::new(year.try_into().ok()?, month.try_into().ok()?, day.try_into().ok()?, 0, 0, 0, 0);
        let offset = Offset::from_seconds(self.offset.or(self.zone).unwrap_or(0)).ok()?;
        let midnight = offset.to_timestamp(midnight.ok()?).ok()?;
        Timestamp::from_second(midnight.as_second() + hour * 3600 + minute * 60 + second).ok()
    }
}

fn tokens(mut text: &str) -> Vec<Token<'_>> {
    let is_letter = |character: char| character.is_alphabetic() && character < '\u{3000}';
    let mut tokens = Vec::with_capacity(16);
    while let Some(first) = text.chars().next() {
        let mut length = first.len_utf8();
        if first.is_ascii_digit() {
            length = text.bytes().take_while(u8::is_ascii_digit).count();
            tokens.push(Number(text[..length].parse::<i64>().unwrap_or(0).min(1 << 50), length));
        } else if is_letter(first) {
            length = text.find(|character| !is_letter(character)).unwrap_or(text.len());
            tokens.push(Word(&text[..length]));
        } else if !first.is_whitespace() {
            tokens.push(Mark(first));
        }
        text = &text[length..];
    }
    tokens
}

/// Full-width digits and signs as ASCII.
fn narrow(character: char) -> char {
    match character {
        '！'..='～' => char::from_u32(u32::from(character) - 0xfee0).unwrap_or(character),
        '−' => '-',
        _ => character,
    }
}

/// `20261228` or `180000` as three numbers.
fn unpack(packed: i64) -> [i64; 3] {
    [packed / 10_000, packed / 100 % 100, packed % 100]
}

fn month(word: &str) -> Option<i64> {
    (1..)
        .zip(MONTHS)
        .find(|(_, names)| names.iter().any(|name| word.starts_with(name)))
        .map(|(month, _)| month)
}

/// Where a name is shared, RFC 822's meaning holds: `CST` is Chicago.
fn zone(name: &str) -> Option<i32> {
    Some(match name {
        "z" | "ut" | "utc" | "gmt" | "wet" => 0,
        "bst" | "cet" | "met" | "mez" | "west" => HOUR,
        "cest" | "mest" | "mesz" | "eet" | "sast" => 2 * HOUR,
        "eest" | "msk" => 3 * HOUR,
        "ist" => 5 * HOUR + 1800,
        "ict" | "wib" => 7 * HOUR,
        "hkt" | "sgt" | "awst" | "pht" => 8 * HOUR,
        "jst" | "kst" | "tokyo" => JAPAN,
        "acst" => 9 * HOUR + 1800,
        "aest" => 10 * HOUR,
        "acdt" => 10 * HOUR + 1800,
        "aedt" => 11 * HOUR,
        "nzst" => 12 * HOUR,
        "nzdt" => 13 * HOUR,
        "adt" | "brt" => -3 * HOUR,
        "ast" | "edt" => -4 * HOUR,
        "est" | "cdt" => -5 * HOUR,
        "cst" | "mdt" => -6 * HOUR,
        "mst" | "pdt" => -7 * HOUR,
        "pst" | "akdt" => -8 * HOUR,
        "akst" => -9 * HOUR,
        "hst" => -10 * HOUR,
        _ => return None,
    })
}
